"""Stretches of a page's source, and the values that they spell."""

import html
import re
from bisect import bisect_right
from functools import cached_property
from html.entities import html5
from typing import NamedTuple

from debye.model.records import Placed, well_formed
from debye.pages.document import Document
from debye.pages.text import BLOCKS
from debye.wrapper.text_rules import Route

# Whatever is left open runs to the end, so that no stretch is scanned twice.
MARKUP = (
    r"<!--.*?(?:-->|\Z)|<(?P<raw>script|style)\b.*?(?:</(?P=raw)\s*>|\Z)"
    r"""|</?(?P<tag>[a-z][a-z0-9]*)(?:"[^"<]*"|'[^'<]*'|[^>])*+(?:>|\Z)"""
)
ENTITY = r"&#?\w{1,32}+(?:;|(?![\w=]))"
_CODED = re.compile(f"{MARKUP}|{ENTITY}", re.DOTALL | re.IGNORECASE)


class Hit(NamedTuple):
    """A stretch of source that holds a value of the column at `route`."""

    start: int
    end: int
    route: Route


def decoded(entity: str) -> str:
    """As in an address, "&region" is no "®ion"."""
    return html.unescape(entity) if entity[1] == "#" or entity[1:] in html5 else entity


def _visible(match: re.Match[str]) -> str:
    return decoded(match[0]) if match[0][0] == "&" else " " * ((match["tag"] or "").lower() in BLOCKS)


class Source:
    def __init__(self, document: Document) -> None:
        self.text, self.is_html, self.name = document.source, document.is_html, document.page.name
        # A line break is often a delimiter, and the last line may lack its own.
        if not self.is_html and not self.text.endswith("\n"):
            self.text += "\n"

    def read(self, hit: Hit) -> str:
        """As a reader sees it."""
        stretch = self.text[hit.start : hit.end]
        return " ".join(well_formed(_CODED.sub(_visible, stretch) if self.is_html else stretch).split())

    def placed(self, hit: Hit) -> Placed | None:
        if not (text := self.read(hit)):
            return None
        stretch = self.text[hit.start : hit.end]
        start, end = hit.end - len(stretch.lstrip()), hit.start + len(stretch.rstrip())
        line = bisect_right(self._line_starts, start)
        column = start - self._line_starts[line - 1] + 1
        return Placed(text=text, page=well_formed(self.name), line=line, column=column, start=start, end=end)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]
