"""From what a user names (files, folders, globs, pages in hand) to single pages."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from debye.model.errors import PageError
from debye.pages.page import HTML_ENDINGS, TEXT_ENDINGS, Page, read_file

Location = str | os.PathLike[str]
Pages = Page | Location | Iterable[Page | Location]
_PAGE_ENDINGS = (*HTML_ENDINGS, *TEXT_ENDINGS, ".php", ".asp", ".aspx", ".jsp", ".cfm", ".cgi")


def find_pages(pages: Pages) -> Iterator[Page | Location]:
    """Each page in order, still unread, so that one unreadable file need not stop the rest."""
    if isinstance(pages, Page):
        yield pages
    elif isinstance(pages, str | os.PathLike):
        yield from _expand(os.fspath(pages))
    elif isinstance(pages, Iterable) and not isinstance(pages, bytes | bytearray):
        for item in pages:
            yield from find_pages(item)
    else:
        raise PageError(f"Pages are paths or debye.Page objects, not {type(pages).__name__}. Use debye.Page(markup).")


def read_page(found: Page | Location) -> Page:
    return found if isinstance(found, Page) else read_file(found)


def read_pages(pages: Pages) -> Iterator[Page]:
    return map(read_page, find_pages(pages))


def _expand(location: str) -> list[str]:
    if os.path.isfile(location):  # noqa: PTH113 - unlike Path, this takes markup given by mistake
        return [location]
    if os.path.isdir(location):  # noqa: PTH112
        return _pages_in(location)
    if "<" in location or "\n" in location:
        raise PageError("A string is taken as a path. Pass markup as debye.Page(markup).")
    if not any(sign in location for sign in "*?["):
        return [location]
    matches = sorted(glob.glob(os.path.expanduser(location), recursive=True), key=_natural)  # noqa: PTH111, PTH207
    files = [match for match in matches if Path(match).is_file()]
    files = files or [page for folder in matches for page in _pages_in(folder)]
    if not files:
        raise PageError(f"No file matches {location}. Check the pattern and the current folder.")
    return files


def _pages_in(folder: str) -> list[str]:
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [str(Path(parent, name)) for name in files if _is_page_name(name.lower())]
    if not found:
        raise PageError(f"{folder} holds no .html or .txt pages. Name the files themselves if they end otherwise.")
    return sorted(found, key=_natural)


def _is_page_name(name: str) -> bool:
    name = name.partition("?")[0]
    return not name.startswith(".") and (name.endswith(_PAGE_ENDINGS) or "." not in name)


def _natural(name: str) -> list[tuple[str, int]]:
    """Sorts page2 before page10."""
    return [*((text, int(number or -1)) for text, number in re.findall(r"(\D*)(\d*)", name)), (name, 0)]
