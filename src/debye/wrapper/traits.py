"""The traits of a value: coarse looks that one column's values tend to share, whatever they say."""

import re
from functools import lru_cache
from math import log2

from debye.pages.shapes import is_wordy, kind, shape

TRAITS = ("kind", "outline", "length", "words", "opening", "ending", "case")
KINDS = {"number": "numbers", "words": "words", "code": "letters and digits", "address": "addresses", "signs": "signs"}
_ADDRESS = re.compile(r"(?:[a-z]+://|\.{0,2}/|www\.|mailto:|#|\?)\S+|\S+\.(?:html?|php|aspx?|jpe?g|png|gif|pdf)\b\S*")
_GROUPED = re.compile(r"(?<![\d.])\d{1,3}(?:(?:[,' ]\d{3})+(?!\d)|(?:\.\d{3}){1,2}(?![\d.]))")
_SIGNED = re.compile(r"^[-+−]")
_WORDS = re.compile(r"a(?: a)+")
_DIGITS = re.compile(r"\d+")
_LOOKED_AT = 80


@lru_cache(maxsize=1 << 14)
def traits_of(value: str) -> tuple[str, ...]:
    """In the order of TRAITS. A number keeps its outline when it passes a thousand or turns negative."""
    start = value[:_LOOKED_AT]
    own = _kind(start)
    outline = own if own in ("words", "address") else _WORDS.sub("a", shape(_SIGNED.sub("", _ungrouped(start))))
    case = "upper" if start.isupper() else "lower" if start.islower() else "title" if start.istitle() else "mixed"
    ends = (_DIGITS.sub("9", value[:3])[:2], _DIGITS.sub("9", value[-3:])[-2:])
    return own, outline[:12], str(int(2 * log2(len(value)))), str(int(log2(value.count(" ") + 1))), *ends, case


def _ungrouped(text: str) -> str:
    return _GROUPED.sub(lambda number: "".join(filter(str.isdigit, number[0])), text)


def _kind(text: str) -> str:
    if _ADDRESS.fullmatch(text):
        return "address"
    own = kind(text)
    return own if own != "mixed" else "words" if is_wordy(text) else "code"


def skeleton(outline: str) -> str:
    """Without its signs, so that "$9.9" is like "9,9 €"."""
    return re.sub("a+", "a", "".join(filter(str.isalnum, outline)))


def magnitude(value: str) -> int:
    """How many digits the whole part of its first number has."""
    figure = _DIGITS.search(_ungrouped(value[:_LOOKED_AT]))
    return len(figure[0].lstrip("0")) if figure else 0
