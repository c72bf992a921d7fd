"""The pages that the studio has in hand. It reads no location that is not in the work."""

import html
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from threading import RLock
from typing import Any

from debye.formats.files import read_bytes
from debye.model.errors import PageError
from debye.pages import limits
from debye.pages.fetching import fetch
from debye.pages.html import decode
from debye.pages.locations import STANDARD_INPUT, find_sources, is_url
from debye.pages.page import Page, charset_of
from debye.pages.reading import open_source
from debye.pages.unpacking import unpack
from debye.webapp.advice import plainly
from debye.webapp.assets import Assets, saved_with
from debye.webapp.work import Copy, Work
from debye.wrapper.places import visible_text

MOST_PAGES = 1_000
MOST_BYTES = 300_000_000
# What the location of a page from the live browser begins with.
TAKEN = "taken:"
# One page of a folder or archive is located by its source's location, this, and its own name.
_WITHIN = "\n"
_HOST = re.compile(r"www\.|[\w-]+(\.[\w-]+)+(:\d+)?/")


@dataclass(eq=False)
class Held:
    """A page, the file that it came from, and the folder in which its styles and pictures may be.

    `member` is its path inside the file, if that is an archive.
    """

    number: int
    page: Page
    file: Path
    root: Path | None
    member: str

    @cached_property
    def assets(self) -> Assets:
        return saved_with(self.file, self.root, self.member)

    @cached_property
    def wording(self) -> str:
        """Its text and then its source, in lower case and without white space, to look for values in."""
        source = decode(self.page.content, charset_of(self.page))
        return (visible_text(source, True) + visible_text(html.unescape(source), False)).casefold()


@dataclass
class Source:
    """What one location gave."""

    location: str
    name: str
    pages: list[Held] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def listed(self) -> dict[str, Any]:
        pages = [{"number": held.number, "name": held.page.name, "url": held.page.url} for held in self.pages]
        problems = list(map(plainly, self.problems))
        return {"location": self.location, "name": self.name, "pages": pages, "problems": problems}


class Shelf:
    def __init__(self, work: Work) -> None:
        self._work, self._numbers, self._changing = work, count(), RLock()
        self.sources: dict[str, Source] = {}
        self.held: dict[int, Held] = {}
        self._located: dict[str, list[Held]] = {}

    def start(self, given: Sequence[str]) -> None:
        """Pages that are given take the place of those given last time."""
        state = self._work.state
        before, state.given = state.given, [self._take(location) for location in given] or state.given
        for location in (*state.given, *state.opened):
            self._shelve(self.sources.get(location) or self._read(location))
        if given and not any(self.sources[location].pages for location in state.given):
            raise PageError(self.sources[state.given[0]].problems[0])
        sheets = state.desk.sheets
        placed = {source_of(location) for sheet in sheets for location in (*sheet.pages, *sheet.checks)}
        sheets[0].pages += [location for location in dict.fromkeys(state.given) if location not in {*before, *placed}]
        for sheet in sheets:
            sheet.pages, sheet.checks = (
                [own for own in some if source_of(own) in self.sources] for some in (sheet.pages, sheet.checks)
            )
        self._work.save()

    def refresh(self) -> None:
        """Files may have changed. A page that has not keeps its number."""
        with self._changing:
            for location in [own for own in self.sources if own not in self._work.state.copies]:
                self._shelve(self._read(location))

    def open(self, location: str) -> Source:
        """A path or an address. An address is fetched anew each time, so that a changed site can be checked."""
        if is_url(location):
            return self._add_copy(self._fetched(location))
        if location in ("", STANDARD_INPUT) or location in self._work.state.copies:
            raise PageError("Give a page's address, or the path of a file or folder.")
        if _HOST.match(location) and not Path(location.partition("/")[0]).exists():
            raise PageError(f"There is no such file. If it is on the web, give the whole address: https://{location}")
        return self._add(os.path.expanduser(location))  # noqa: PTH111 - it may be a pattern

    def drop(self, content: bytes, name: str) -> Source:
        if twin := next((held for held in self.held.values() if held.page.content == content), None):
            raise PageError(f"{name} is open already, as {twin.page.name}. Pages… says what it is used for.")
        return self._add_copy(self._work.keep_copy(content, name))

    def add_taken(self, content: bytes, address: str) -> Source:
        """Its copy has no `url`, since fetching that would not give the same page."""
        copy = self._work.keep_copy(content, address)
        # Pages behind a login are for their owner alone.
        (self._work.folder / copy.file).chmod(0o600)
        return self._add_copy(copy, TAKEN)

    def remove(self, location: str) -> None:
        """A copy is deleted. The user's own files stay where they are."""
        with self._changing:
            state = self._work.state
            self.sources.pop(location, None)
            self._index()
            state.given, state.opened = (
                [own for own in some if own != location] for some in (state.given, state.opened)
            )
            copy = state.copies.pop(location, None)
            self._work.save()
            if copy and all(own.file != copy.file for own in state.copies.values()):
                with suppress(OSError):
                    (self._work.folder / copy.file).unlink()
                    (self._work.folder / copy.file).parent.rmdir()

    def pages(self, locations: Iterable[str]) -> list[Held]:
        """A page that two locations share counts once."""
        return list({held.number: held for own in locations for held in self._located.get(own, ())}.values())

    def location_of(self, held: Held) -> str:
        return next(own for own, pages in self._located.items() if _WITHIN in own and held in pages)

    def arguments(self, locations: Iterable[str]) -> list[str]:
        """How a command names these pages."""
        own = (self._argument(one) for one in locations if self.pages([one]))
        return [f"./{name}" if name.startswith("-") else name for name in dict.fromkeys(own)]

    def _argument(self, location: str) -> str:
        copy = self._work.state.copies.get(location)
        if _WITHIN in location:
            held = self._located[location][0]
            if held.root:
                return str(held.file)
            # No command can name one page of an archive.
            content = held.page.content
            copy = self._work.keep_copy(content if isinstance(content, bytes) else content.encode(), held.page.name)
        if copy is None:
            return location
        return copy.name if copy.url else str(self._work.folder / copy.file)

    def _take(self, location: str) -> str:
        """An address is fetched once, so that the examples stay true when the site moves on."""
        copies = self._work.state.copies
        if location == STANDARD_INPUT:
            content = sys.stdin.buffer.read(limits.PAGE_BYTES + 1)
            limits.check_page_size(len(content), "standard input")
            copies[location] = self._work.keep_copy(content, "standard input")
        elif is_url(location) and (location := without_login(address := location)) not in copies:
            copies[location] = self._fetched(address)
        return location

    def _fetched(self, address: str) -> Copy:
        download = fetch(address)
        with download.body:
            content = download.body.read(limits.PAGE_BYTES + 1)
        limits.check_page_size(len(content), download.name)
        return self._work.keep_copy(content, download.name, download.url, download.content_type)

    def _add_copy(self, copy: Copy, kind: str = "copy:") -> Source:
        self._work.state.copies[location := kind + copy.file] = copy
        try:
            return self._add(location)
        except PageError:
            del self._work.state.copies[location]
            (self._work.folder / copy.file).unlink()
            raise

    def _add(self, location: str) -> Source:
        with self._changing:
            source, state = self._read(location), self._work.state
            if not source.pages:
                raise PageError(source.problems[0])
            self._shelve(source)
            state.opened += [location] * (location not in (*state.given, *state.opened))
            self._work.save()
            return source

    def _shelve(self, source: Source) -> None:
        self.sources[source.location] = source
        self._index()

    def _index(self) -> None:
        located = {own.location: own.pages for own in self.sources.values()}
        for own in self.sources.values():
            for held in own.pages:
                located.setdefault(f"{own.location}{_WITHIN}{held.page.name}", []).append(held)
        self._located = located
        self.held = {held.number: held for own in self.sources.values() for held in own.pages}

    def _read(self, location: str) -> Source:
        copy = self._work.state.copies.get(location)
        source = Source(location, copy.name if copy else location)
        others = [held.page for own in self.sources.values() if own.location != location for held in own.pages]
        size = sum(len(page.content) for page in others)
        known = {(Path(held.page.name).absolute(), held.page.content): held for held in self.held.values()}
        for found, file, root in self._in_copy(copy) if copy else _on_disk(location):
            if isinstance(found, PageError):
                source.problems.append(str(found))
                continue
            twin = known.get((Path(found.name).absolute(), found.content))
            member = found.name.removeprefix(copy.name if copy else str(file)).removeprefix("/")
            source.pages.append(twin or Held(next(self._numbers), found, file, root, member))
            size += len(found.content)
            if len(others) + len(source.pages) > MOST_PAGES or size > MOST_BYTES:
                raise PageError(
                    f"With {source.name}, there would be more than {MOST_PAGES:,} pages or {MOST_BYTES // 10**6} MB, "
                    "the studio's limit. Open a sample, and run the command that the studio gives on them all."
                )
        return source

    def _in_copy(self, copy: Copy) -> Iterator[tuple[Page | PageError, Path, None]]:
        file = self._work.folder / copy.file
        try:
            pages = unpack(io.BytesIO(read_bytes(file, PageError)), copy.name, copy.url, copy.content_type)
        except PageError as error:
            pages = iter([error])
        yield next(pages, PageError(f"{copy.name} holds no .html or .txt pages.")), file, None
        yield from ((page, file, None) for page in pages)


def _on_disk(location: str) -> Iterator[tuple[Page | PageError, Path, Path | None]]:
    for source in find_sources(location):
        file = Path(source if isinstance(source, str) else location)
        root = Path(location) if Path(location).is_dir() else file.parent
        for found in open_source(source):
            yield found, file, root if isinstance(found, Page) and found.name == source else None


def source_of(location: str) -> str:
    return location.partition(_WITHIN)[0]


def without_login(location: str) -> str:
    return re.sub(r"^(https?://)[^/]*@", r"\1", location, flags=re.IGNORECASE)
