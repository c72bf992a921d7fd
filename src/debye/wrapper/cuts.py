"""Cuts: steps that narrow an element's text to a value. Each runs in time linear in the text."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress, repeat
from typing import Annotated

from msgspec import Meta, Struct

from debye.pages.forms import Form, form

Span = tuple[int, int]
Mark = Annotated[str, Meta(min_length=1)]
_WORD = re.compile(r"\S+")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_NUMBER = r"(?:(?<![\w-])[-+\u2212])?(?<!\d)\d++(?:[.,]\d++)*+"
_SHAPE_PARTS = {"9": r"\d++", "a": r"[^\W\d_]++"}


class _Step(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="keep", tag=str.lower):
    pass


class _Marked(_Step, frozen=True):
    """`nth` counts occurrences of the mark from 1, or back from -1. If `optional`, a text without it stays whole."""

    mark: Mark
    nth: int = 1
    optional: bool = False
    inclusive: bool = False

    def find(self, text: str, start: int, end: int) -> int:
        found = -1
        for _ in range(abs(self.nth)):
            if self.nth > 0:
                found = text.find(self.mark, start, end)
                start = found + len(self.mark)
            else:
                found = end = text.rfind(self.mark, start, end)
            if found < 0:
                break
        return found

    def parted(self, texts: list[str]) -> Iterable[tuple[str, str, str]]:
        """What is before the mark, the mark if it is found, and what is after it."""
        if abs(self.nth) == 1:
            return map(str.partition if self.nth == 1 else str.rpartition, texts, repeat(self.mark))
        found = [(text, self.find(text, 0, len(text))) for text in texts]
        return [
            (text[:at], self.mark, text[at + len(self.mark) :]) if at >= 0 else (text, "", "") for text, at in found
        ]


class After(_Marked, frozen=True):
    def narrow(self, text: str, start: int, end: int) -> list[Span]:
        found = text.find(self.mark, start, end) if self.nth == 1 else self.find(text, start, end)
        if found < 0:
            return [(start, end)] if self.optional else []
        return [(found if self.inclusive else found + len(self.mark), end)]

    def apply(self, texts: list[str]) -> list[str]:
        kept, optional = self.mark * self.inclusive, self.optional
        return [kept + after if mark else (before + after) * optional for before, mark, after in self.parted(texts)]


class Before(_Marked, frozen=True):
    def narrow(self, text: str, start: int, end: int) -> list[Span]:
        found = text.find(self.mark, start, end) if self.nth == 1 else self.find(text, start, end)
        if found < 0:
            return [(start, end)] if self.optional else []
        return [(start, found + len(self.mark) if self.inclusive else found)]

    def apply(self, texts: list[str]) -> list[str]:
        kept, optional = self.mark * self.inclusive, self.optional
        return [before + kept if mark else (before + after) * optional for before, mark, after in self.parted(texts)]


class Words(_Step, frozen=True):
    """The words from `first` to `last`, counted from 1, or back from -1."""

    first: int = 1
    last: int = -1

    def narrow(self, text: str, start: int, end: int) -> list[Span]:
        return _from_to(word_spans(text, start, end), self.first, self.last)

    def apply(self, texts: list[str]) -> list[str]:
        if self.first == self.last != 0:
            index, needed = self.first - (self.first > 0), abs(self.first)
            return [words[index] if len(words) >= needed else "" for words in map(str.split, texts)]
        return list(map(self._kept, texts))

    def _kept(self, text: str) -> str:
        count = len(text.split())
        if not (ends := _indexes(count, self.first, self.last)):
            return ""
        return text.split(None, ends[0])[-1].rsplit(None, count - 1 - ends[1])[0]


class Lines(_Step, frozen=True):
    """The lines from `first` to `last`, counted from 1, or back from -1."""

    first: int = 1
    last: int = -1

    def narrow(self, text: str, start: int, end: int) -> list[Span]:
        return _from_to(line_spans(text, start, end), self.first, self.last)

    def apply(self, texts: list[str]) -> list[str]:
        return list(map(self._kept, texts))

    def _kept(self, text: str) -> str:
        lines = text.split("\n")
        filled = list(compress(range(len(lines)), map(str.strip, lines)))
        ends = _indexes(len(filled), self.first, self.last)
        return "\n".join(lines[filled[ends[0]] : filled[ends[1]] + 1]).strip() if ends else ""


class Match(_Step, frozen=True):
    """The `nth` number, or stretch of a shape such as "9:9 a"; every one if `nth` is 0."""

    shape: Annotated[str, Meta(min_length=1, max_length=100)]
    nth: int = 1

    def narrow(self, text: str, start: int, end: int) -> list[Span]:
        if self.nth == 1:
            return [found.span()] if (found := _shape_pattern(self.shape).search(text, start, end)) else []
        spans = [match.span() for match in _shape_pattern(self.shape).finditer(text, start, end)]
        if self.nth == 0:
            return spans
        return [spans[self.nth - (self.nth > 0)]] if abs(self.nth) <= len(spans) else []


class Pieces(_Step, frozen=True):
    """Every piece between the separators. A separator inside brackets does not count, if they close."""

    separators: Annotated[tuple[Mark, ...], Meta(min_length=1)]

    def narrow(self, text: str, start: int, end: int) -> list[Span]:
        edges = [start]
        opened: list[int] = []
        for match in _separator_pattern(self.separators).finditer(text, start, end):
            if match[0] in self.separators:
                edges += match.span()
            elif match[0] in "([":
                opened.append(len(edges))
            elif opened:
                del edges[opened.pop() :]
        return list(zip(edges[::2], [*edges[1::2], end], strict=True))

    def split(self, text: str) -> list[str]:
        if len(self.separators) == 1 and "(" not in text and "[" not in text:
            return text.split(self.separators[0])
        return [text[a:b] for a, b in self.narrow(text, 0, len(text))]


class Only(_Step, frozen=True):
    """The text, if it has one of the forms."""

    forms: Annotated[tuple[Form, ...], Meta(min_length=1)]

    def narrow(self, text: str, start: int, end: int) -> list[Span]:
        return [(start, end)] if form(text[start:end].strip()) in self.forms else []


Cut = After | Before | Words | Lines | Match | Pieces | Only


def gives_several(cut: Cut) -> bool:
    return isinstance(cut, Pieces) or (isinstance(cut, Match) and cut.nth == 0)


def word_spans(text: str, start: int, end: int) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text, start, end)]


def line_spans(text: str, start: int, end: int) -> list[Span]:
    return [line.span() for line in _LINE.finditer(text, start, end)]


def _indexes(count: int, first: int, last: int) -> tuple[int, int] | None:
    """Counted from 0, if so many parts have both."""
    first, last = first - 1 if first > 0 else count + first, last - 1 if last > 0 else count + last
    return (first, last) if 0 <= first <= last < count else None


def _from_to(parts: list[Span], first: int, last: int) -> list[Span]:
    ends = _indexes(len(parts), first, last)
    return [(parts[ends[0]][0], parts[ends[1]][1])] if ends else []


@lru_cache(maxsize=1024)
def _shape_pattern(shape: str) -> re.Pattern[str]:
    if shape == "number":
        return re.compile(_NUMBER)
    edge = {"9": r"(?<!\d)", "a": r"(?<![^\W\d_])"}.get(shape[0], "")
    return re.compile(edge + "".join(_SHAPE_PARTS.get(sign) or re.escape(sign) for sign in shape))


@lru_cache(maxsize=1024)
def _separator_pattern(separators: tuple[str, ...]) -> re.Pattern[str]:
    longest_first = sorted(separators, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, [*longest_first, *"()[]"])))


def pad(text: str) -> str:
    """Cuts see a space at each end, so that the mark " by " finds the word at the start too."""
    return f" {text} "


def cut_spans(cuts: Sequence[Cut], padded: str) -> list[Span]:
    spans = [(0, len(padded))]
    for cut in cuts:
        if len(spans) == 1:
            spans = cut.narrow(padded, *spans[0])
        else:
            spans = [piece for span in spans for piece in cut.narrow(padded, *span)]
    return spans


def cut_values(cuts: Sequence[Cut], text: str) -> list[str]:
    return _values_in(cuts, pad(text))


def _values_in(cuts: Sequence[Cut], padded: str) -> list[str]:
    return [value for a, b in cut_spans(cuts, padded) if (value := padded[a:b].strip().replace(" \n ", " "))]


def first_values(cuts: Sequence[Cut], texts: list[str]) -> list[str]:
    """The first of `cut_values` for each text, or ""."""
    rest, texts = _cut_together(cuts, texts)
    if rest:
        return [values[0] if values else "" for values in map(_values_in, repeat(rest), texts)]
    return [text.strip().replace(" \n ", " ") for text in texts]


def all_values(cuts: Sequence[Cut], texts: list[str]) -> list[list[str]]:
    """The `cut_values` of each text."""
    rest, texts = _cut_together(cuts, texts)
    if len(rest) == 1 and isinstance(cut := rest[0], Pieces):
        return [[own.replace(" \n ", " ") for own in map(str.strip, cut.split(text)) if own] for text in texts]
    return list(map(_values_in, repeat(rest), texts))


def _cut_together(cuts: Sequence[Cut], texts: list[str]) -> tuple[Sequence[Cut], list[str]]:
    """A whole column is cut a step at a time, which is far quicker. It gives the cuts that cannot be made so."""
    texts = [f" {text} " for text in texts]
    # A shape depends on the sign before it, even if that is cut away.
    if Match in map(type, cuts):
        return cuts, texts
    for done, cut in enumerate(cuts):
        if not isinstance(cut, (After, Before, Words, Lines)):
            return cuts[done:], texts
        texts = cut.apply(texts)
    return (), texts
