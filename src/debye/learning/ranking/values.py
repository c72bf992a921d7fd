"""Evidence from the look of values: whether they, and what their cuts leave over, are like the examples'."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from debye.indexing.likeness import likeness
from debye.learning.ranking.evidence import faults
from debye.pages.forms import form
from debye.pages.shapes import TOKEN, is_wordy, kind, shape
from debye.wrapper.cuts import Span

_MODELS = 6
_TIMES_AS_LONG = 4
_RUNS_OF_WORDS = re.compile(r"a(?: a)+")
_SPACED_COLON = re.compile(r" ?: ?$")
_IN_A_NUMBER = re.compile(r"\d[.,]\d")
_PARTING_SIGNS = frozenset(":;,=|()[]")


class _Look(NamedTuple):
    """Each field is a fault for a value that differs in it from all the examples."""

    figure_or_words: bool
    kind: str
    form: str
    shape: str
    first_sign: str
    last_sign: str
    single_word: bool


@lru_cache(maxsize=1 << 15)
def _look(value: str) -> _Look:
    outline = _RUNS_OF_WORDS.sub("a", shape(value[:80]))
    last = value[-1] if not value[-1].isalnum() else ""
    first = "A" if value[0].isupper() else outline[0]
    return _Look(is_wordy(value), kind(value[:200]), form(value[:80]), outline[:10], first, last, " " not in value)


_FAULTS = (
    *(f"values: other {name.replace('_', ' ')}" for name in _Look._fields),
    "values: much longer",
    "values: much shorter",
    "values: a new parting sign",
    "values: brackets unbalanced",
    "values: no letter or digit",
)


class Resemblance:
    """How values compare with those of the examples."""

    def __init__(self, shown: Sequence[str]) -> None:
        distinct = list(dict.fromkeys(shown))
        self._models = distinct[:: 1 + len(distinct) // _MODELS]
        self._looks = [set(column) for column in zip(*map(_look, distinct), strict=True)]
        self._lengths = min(map(len, distinct), default=0), max(map(len, distinct), default=0)
        self._signs = _PARTING_SIGNS.difference(*distinct)
        self._shown = frozenset(distinct)
        self._known: dict[str, tuple[float, ...]] = {}

    def _measures(self, value: str) -> tuple[float, ...]:
        if value not in self._known:
            is_new = value not in self._shown
            self._known[value] = (
                1 - max(likeness(value[:300], model[:300]) for model in self._models) if is_new else 0.0,
                *(own not in seen for own, seen in zip(_look(value), self._looks, strict=True)),
                len(value) > _TIMES_AS_LONG * self._lengths[1] + 4,
                _TIMES_AS_LONG * len(value) + 4 < self._lengths[0],
                not self._signs.isdisjoint(value),
                is_new and any(value.count(opening) != value.count(closing) for opening, closing in ("()", "[]")),
                is_new and not any(map(str.isalnum, value)),
            )
        return self._known[value]

    def unlikeness(self, value: str) -> float:
        return self._measures(value)[0] if self._models else 0.0

    def faults(self, value: str) -> list[str]:
        return list(compress(_FAULTS, self._measures(value)[1:])) if self._models else []

    def evidence(self, values: Sequence[str]) -> dict[str, float]:
        if not values or not self._models:
            return {}
        unlikeness, *counts = map(sum, zip(*map(self._measures, values), strict=True))
        evidence = {"values: unlike the examples": unlikeness / len(values)}
        for name, count in zip(_FAULTS, counts, strict=True):
            if count:
                evidence |= faults(name, int(count), len(values))
        if len(values) > 2:
            shapes = Counter(_look(value).shape for value in values)
            evidence["values: unlike each other"] = 1 - max(shapes.values()) / len(values)
        return evidence


class Leftover(NamedTuple):
    """What a cut leaves on each side of a value. Each field is a fault for one that differs from all the examples."""

    edge_before: str
    edge_after: str
    word_before: str
    word_after: str
    number_of_words_before: int
    number_of_words_after: int
    cut_inside_a_word: bool
    cut_inside_a_number: bool
    ending: bool


def leftover(padded: str, spans: Sequence[Span]) -> Leftover:
    start, end = spans[0][0], spans[-1][1]
    start, end = start + (padded[start] == " "), end - (padded[end - 1] == " ")
    head, tail = padded[max(0, start - 200) : start], padded[end : end + 200]
    head = _SPACED_COLON.sub(":", head)
    before, after = head.split(), tail.split()
    is_inside = any(
        len(pair) == 2 and TOKEN.fullmatch(pair) for pair in (padded[start - 1 : start + 1], padded[end - 1 : end + 1])
    )
    return Leftover(
        shape(head[-2:]),
        shape(tail[:2]),
        _as_template(before[-1]) if before else "",
        _as_template(after[0]) if after else "",
        min(len(before), 12),
        min(len(after), 12),
        is_inside,
        any(_IN_A_NUMBER.match(padded, edge - 1) for _, edge in spans[:8]),
        not after,
    )


@lru_cache(maxsize=1 << 14)
def _as_template(word: str) -> str:
    return shape(word) if any(map(str.isdigit, word)) else word.lower().removesuffix("s")


def _is_fixed(word: str, values: Collection[str]) -> bool:
    return kind(word) == "words" and len(word) > 1 and not any(word in value.lower() for value in values)


def leftover_evidence(
    found: Sequence[Leftover], shown: Sequence[Leftover], values: Collection[str]
) -> dict[str, float]:
    """`values` are the examples', of any column."""
    evidence: dict[str, float] = {}
    if found and shown:
        for name, own, seen in zip(Leftover._fields, zip(*found, strict=True), zip(*shown, strict=True), strict=True):
            if others := len(own) - sum(map(own.count, set(seen))):
                evidence[f"left over: other {name.replace('_', ' ')}"] = others / len(own)
                # A word that is beside the value in many records is the template's, and names what follows it.
                is_fixed = (
                    name.startswith("word") and len(own) - others > 1 and all(_is_fixed(one, values) for one in seen)
                )
                evidence |= faults(f"left over: not the fixed {name.replace('_', ' ')}", others * is_fixed, len(own))
    return evidence
