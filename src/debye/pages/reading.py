"""From a source to its pages."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from debye.model.errors import PageError
from debye.pages import limits, remote
from debye.pages.locations import STANDARD_INPUT, Pages, Source, find_sources, is_url
from debye.pages.names import is_archive_name
from debye.pages.page import Page
from debye.pages.sieve import Sieve, sought
from debye.pages.sniffing import Found, is_packed, page_from

_READ_AT_ONCE = 10_000_000


def read_pages(pages: Pages, sieve: Sieve | None = None) -> Iterator[Page]:
    """Raises at the first that cannot be read."""
    for source in find_sources(pages, sieve):
        for found in open_source(source, sieve):
            if isinstance(found, PageError):
                raise found
            yield found


def open_source(source: Source, sieve: Sieve | None = None, origin: str = "") -> Found:
    """Each page, or in its place the reason why it cannot be read. A relative path counts from `origin`."""
    if not isinstance(source, str):
        yield source
        return
    is_empty = True
    try:
        for found in _pages_at(source, sieve, origin):
            is_empty = False
            yield found
    except PageError as error:
        yield error
    except OSError as error:
        yield PageError(f"Cannot read {source}: {error.strerror}. Check the path and its permissions.")
    else:
        if is_empty:
            yield PageError(f"{source} holds no {sought(sieve)}. Check that it is the right archive.")


def _pages_at(location: str, sieve: Sieve | None, origin: str) -> Found:
    if location == STANDARD_INPUT:
        if sys.stdin is None:
            raise PageError("Standard input is closed. Pipe a page into it, or name a file.")
        yield from _unpack(sieve, sys.stdin.buffer, "standard input")
    elif is_url(location):
        from debye.pages.fetching import fetch

        download = fetch(location)
        with download.body:
            yield from _unpack(sieve, *download)
    elif remote.is_remote(location):
        with remote.open_file(location) as stream:
            yield from _unpack(sieve, stream, location)
    else:
        # A Path costs as much as parsing a small page.
        with io.FileIO(Path(origin, location) if origin else location) as file:
            yield from _pages_in_file(file, location, sieve)


def _pages_in_file(file: io.FileIO, name: str, sieve: Sieve | None) -> Found:
    status = os.fstat(file.fileno())
    if stat.S_ISREG(status.st_mode):
        # One byte more than it has shows in the same call that there is no more.
        content = file.read(status.st_size + 1 if status.st_size <= _READ_AT_ONCE else 512)
        if not is_packed(content) and not is_archive_name(name):
            limits.check_page_size(status.st_size, name)
            yield page_from(content if len(content) == status.st_size else content + file.read(), name)
            return
        file.seek(0)
    yield from _unpack(sieve, io.BufferedReader(file), name)


def _unpack(sieve: Sieve | None, stream: IO[bytes], name: str, url: str | None = None, content_type: str = "") -> Found:
    # The readers of archives take longer to load than a page takes to extract.
    from debye.pages.unpacking import unpack

    return unpack(stream, name, url, content_type, sieve)
