"""From what a user names (files, folders, globs, addresses, pages in hand) to single sources of pages."""

import glob
import os
from collections.abc import Iterable, Iterator, Sized
from pathlib import Path

from debye.model.errors import PageError
from debye.pages import remote
from debye.pages.listing import in_natural_order
from debye.pages.names import is_archive_name, is_asset_name, is_wanted, owners
from debye.pages.page import Page
from debye.pages.responses import Response, is_response, page_of
from debye.pages.sieve import Sieve, sought

STANDARD_INPUT = "-"
_One = Page | PageError | Response | str | os.PathLike[str]
Pages = _One | Iterable[_One]
# A page, a place to read one or several from, or the reason why a place gives none.
Source = Page | str | PageError


def is_url(location: str) -> bool:
    return location[:8].lower().startswith(("http://", "https://"))


def find_sources(pages: Pages, sieve: Sieve | None = None, is_one_of_several: bool = False) -> Iterator[Source]:
    """Each source in order, still unread, so that one unreadable file need not stop the rest."""
    sieve = sieve or Sieve()
    if isinstance(pages, (Page, PageError)):
        yield pages
    elif isinstance(pages, (str, Path, os.PathLike)):
        location = os.fspath(pages)
        if not (is_one_of_several and (_is_asset(location) or sieve.is_own(location))):
            yield from _expand(location, sieve)
    elif is_response(pages):
        yield page_of(pages)
    elif isinstance(pages, Iterable) and not isinstance(pages, bytes | bytearray):
        for item in pages:
            yield from find_sources(item, sieve, not isinstance(pages, Sized) or len(pages) > 1)
    else:
        raise PageError(f"Pages are paths or debye.Page objects, not {type(pages).__name__}. Use debye.Page(markup).")


def count_pages(locations: Iterable[str]) -> int | None:
    """None if that cannot be told without reading them."""
    count = 0
    for source in find_sources(locations, Sieve(report=lambda _: None)):
        if not isinstance(source, str) or source == STANDARD_INPUT or is_archive_name(source):
            return None
        count += 1
    return count


def _is_asset(location: str) -> bool:
    """A shell turns `pages/*` into every name in the folder, with the pictures and the folders of pages' parts."""
    if any(Path(owner).is_file() for owner in owners(f"{location.rstrip('/')}/")[-4:]) and Path(location).is_dir():
        return True
    if is_wanted(location) or is_url(location):
        return False
    return is_asset_name(location) and Path(location).is_file()


def _expand(location: str, sieve: Sieve) -> Iterable[Source]:
    if location == STANDARD_INPUT or is_url(location) or os.path.isfile(location):  # noqa: PTH113 - takes any text
        return [location]
    nothing = f"{location} holds no {sought(sieve)}, and no archives. Name the files themselves if they end otherwise."
    if os.path.isdir(location):  # noqa: PTH112
        return _or_else(sieve.sifted(_files_in(location), location, on_disk=True), nothing)
    if "<" in location or "\n" in location:
        raise PageError("A string is taken as a path. Pass markup as debye.Page(markup).")
    if remote.is_remote(location):
        names, are_meant = remote.files_at(location)
        return _or_else(in_natural_order(names) if are_meant else sieve.sifted(names, location), nothing)
    if not glob.has_magic(location):
        return [location]
    no_match = f"No file matches {location}. Check the pattern and the current folder."
    if location.endswith(("*", "/")):
        return _or_else(sieve.sifted(_matches(location), location, on_disk=True), no_match)
    return _or_else(in_natural_order(_named_by(location, sieve)), no_match)


def _or_else(locations: Iterator[str], problem: str) -> Iterator[Source]:
    yield next(locations, PageError(problem))
    yield from locations


def _glob(pattern: str) -> Iterator[str]:
    return glob.iglob(os.path.expanduser(pattern), recursive=True)  # noqa: PTH111, PTH207


def _matches(pattern: str) -> Iterator[str]:
    for match in _glob(pattern):
        yield from _files_in(match) if Path(match).is_dir() else [match]


def _named_by(pattern: str, sieve: Sieve) -> Iterator[str]:
    """A pattern with an ending says what the pages are."""
    for match in _glob(pattern):
        if Path(match).is_dir():
            yield from sieve.sifted(_files_in(match), match, on_disk=True)
        elif not sieve.is_own(match):
            yield match


def _files_in(folder: str) -> Iterator[str]:
    try:
        with os.scandir(Path(folder)) as entries:
            for entry in entries:
                if entry.is_dir():
                    yield from () if entry.name.startswith(".") or entry.is_symlink() else _files_in(entry.path)
                else:
                    yield entry.path.removeprefix("./")
    except OSError:
        # Reading it fails in turn, and is reported like any page that cannot be read.
        yield f"{folder.rstrip('/')}/"
