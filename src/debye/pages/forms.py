"""The forms that values take in plain text: numbers, addresses, times and so on."""

import re
from functools import lru_cache
from typing import Literal, cast

Form = Literal["mac", "ip", "time", "number", "word", "code", "sign", "phrase"]
_HEX = "[0-9a-fA-F]"
_FORMS = {
    "mac": rf"(?:(?:{_HEX}{{4}}[.-]){{2}}{_HEX}{{4}}|(?:{_HEX}{{2}}[:-]){{5}}{_HEX}{{2}}|{_HEX}{{6}}-{_HEX}{{6}})\b",
    "ip": rf"\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b|(?:{_HEX}{{1,4}}:){{7}}{_HEX}{{1,4}}\b"
    rf"|(?:{_HEX}{{1,4}}(?::{_HEX}{{1,4}}){{0,6}})?::(?:{_HEX}{{1,4}}(?::{_HEX}{{1,4}}){{0,6}})?(?![\w:])",
    "time": r"\d{1,3}:\d\d(?::\d\d)?(?:\.\d++)?\b",
    "number": r"\d++(?:\.\d++)?+(?!\w|\.\d)",
    "word": r"[^\W\d]++(?:[-'][^\W\d]++)*+(?!\d|[-.]\w)",
    "code": r"\w++(?:[-.]\w++|(?<=\d)[/:]\d++)*+",
    "sign": r"\.++|-++|=++|;++|\S",
}
# The smallest stretch of a line that means something. The group's name is its form.
ATOM = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _FORMS.items()))
_OUTLINED = 12


@lru_cache(maxsize=1 << 14)
def form(text: str) -> Form:
    if (atom := ATOM.match(text)) and atom.end() == len(text):
        return cast("Form", atom.lastgroup)
    return "phrase" if " " in text else "code"


@lru_cache(maxsize=1 << 14)
def _word_outline(word: str) -> str:
    return " ".join(atom[0][0] if atom.lastgroup == "sign" else str(atom.lastgroup) for atom in ATOM.finditer(word))


def outline(words: list[str]) -> str:
    """The forms of a line's first words, with signs as themselves: "up 10.0.0.1/8" is "word ip / number"."""
    return " ".join(map(_word_outline, words[:_OUTLINED]))
