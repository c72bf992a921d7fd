"""How alike two texts look."""

import re
from functools import lru_cache
from math import log
from typing import NamedTuple

from debye.pages.shapes import kind, shape

_WORDS = re.compile(r"a(?: a)+")


class _Look(NamedTuple):
    shape: str
    kind: str
    signs: frozenset[str]
    first: str
    words: int
    balanced: bool


@lru_cache(maxsize=1 << 15)
def _look(text: str) -> _Look:
    outline = shape(text[:300])
    balanced = all(text.count(opening) == text.count(closing) for opening, closing in ("()", "[]"))
    first = "A" if text[0].isupper() else outline[0]
    return _Look(outline, kind(text[:300]), frozenset(outline) - {"a", " "}, first, outline.count(" ") + 1, balanced)


@lru_cache(maxsize=1 << 15)
def looks(text: str) -> tuple[tuple[str, object], ...]:
    """Coarse classes of a text: how it begins, and its length on two overlapping scales."""
    size = log(len(text) + 2, 4)
    return ("shape", _WORDS.sub("a", shape(text[:60]))[:12]), ("length", int(size)), ("breadth", round(size))


@lru_cache(maxsize=1 << 16)
def likeness(first: str, second: str) -> float:
    """From 0 to 1."""
    if first == second:
        return 1.0
    if not first or not second:
        return 0.0
    one, other = _look(first), _look(second)
    signs = len(one.signs & other.signs) / len(one.signs | other.signs) if one.signs or other.signs else 1.0
    score = 0.25 * (one.kind == other.kind) + 0.1 * (one.shape == other.shape) + 0.15 * signs
    score += 0.15 * (one.first == other.first) + 0.1 * (one.shape[-1] == other.shape[-1])
    score += 0.08 * min(len(first), len(second)) / max(len(first), len(second))
    score += 0.07 * min(one.words, other.words) / max(one.words, other.words)
    return score if one.balanced == other.balanced else score / 2
