"""Where in a page's source text a value could stand."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from debye.indexing.folding import INVISIBLE, fold, spellings
from debye.pages.document import Document
from debye.wrapper.textual.source import ENTITY, MARKUP, Hit, Source, decoded

_WORD = rf"[^\s<&{INVISIBLE}]+|[<&]"
_VISIBLE = re.compile(rf"(?P<markup>{MARKUP})|(?P<entity>{ENTITY})|{_WORD}", re.DOTALL | re.IGNORECASE)
_RAW = re.compile(rf"(?P<entity>{ENTITY})|{_WORD}")
_PLAIN = re.compile(_WORD)
TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)[^<>]*>")
_OPENING_BEFORE = re.compile(r"<([a-zA-Z][a-zA-Z0-9]*)[^<>]*>\Z")
_LOOKED_BACK = 500
_IN_MARKUP, _IN_A_SENTENCE, _RESPELLED, _IN_A_WORD = 0.6, 0.5, 1.0, 8.0


class Spot(NamedTuple):
    """`cost` is 0 for all the text between two tags, and grows as the spot is less likely to be meant."""

    start: int
    end: int
    cost: float = 0.0
    is_in_markup: bool = False


class _View:
    """The folded text of some of the source's tokens, and the way back from it."""

    def __init__(self, text: str, tokens: re.Pattern[str]) -> None:
        self._tokens = [token for token in tokens.finditer(text) if token.lastgroup != "markup"]
        pieces = [fold(decoded(token[0]) if token.lastgroup else token[0]) for token in self._tokens]
        self._folded, self._starts = "".join(pieces), list(accumulate(map(len, pieces), initial=0))

    def find(self, value: str) -> list[tuple[int, int]]:
        found = []
        for form in spellings(value):
            at = -1
            while (at := self._folded.find(form, at + 1)) >= 0:
                found.append((self._span(at)[0], self._span(at + len(form) - 1)[1]))
        return found

    def _span(self, at: int) -> tuple[int, int]:
        index = bisect_right(self._starts, at) - 1
        token = self._tokens[index]
        start = token.start() + at - self._starts[index]
        return token.span() if token.lastgroup else (start, start + 1)


class Finder(Source):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._spots: dict[str, list[Spot]] = {}

    @cached_property
    def _views(self) -> list[_View]:
        return [_View(self.text, tokens) for tokens in ([_VISIBLE, _RAW] if self.is_html else [_PLAIN])]

    def spots(self, value: str) -> list[Spot]:
        """In page order."""
        if value not in self._spots:
            seen, *raw = (set(view.find(value)) for view in self._views)
            self._spots[value] = sorted(self._spot(value, *span, span not in seen) for span in seen.union(*raw))
        return self._spots[value]

    def _spot(self, value: str, start: int, end: int, is_in_markup: bool) -> Spot:
        text, edges = self.text, "\"'=<>" if is_in_markup else "<>" if self.is_html else "\n"
        cost = _IN_MARKUP * is_in_markup + _RESPELLED * (self.read(Hit(start, end, ())) != value)
        for inner, outer in (
            (text[start], text[max(0, start - 40) : start][::-1]),
            (text[end - 1], text[end : end + 40]),
        ):
            if inner.isalnum() and outer[:1].isalnum():
                cost += _IN_A_WORD
            elif (outer.lstrip() if self.is_html else outer.lstrip(" \t"))[:1] not in edges:
                cost += _IN_A_SENTENCE
        return Spot(*(self._balanced(start, end) if self.is_html else (start, end)), cost, is_in_markup)

    def _balanced(self, start: int, end: int) -> tuple[int, int]:
        """A value whose first or last word is in bold takes that tag in."""
        opened = list[str]()
        for is_closing, name in (map(str.lower, tag) for tag in TAG.findall(self.text, start, end)):
            if not is_closing:
                opened.append(name)
            elif name in opened:
                opened.remove(name)
            elif (before := self.opening_before(start)) and before[1].lower() == name:
                start = before.start()
        while (after := TAG.match(self.text, end)) and after[1] and after[2].lower() in opened:
            opened.remove(after[2].lower())
            end = after.end()
        return start, end

    def opening_before(self, start: int) -> re.Match[str] | None:
        return _OPENING_BEFORE.search(self.text, max(0, start - _LOOKED_BACK), start)
