"""What a text looks like, apart from what it says."""

import re

# Scripts written without spaces: any of their characters may begin or end a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
TOKEN = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+|\d+|\n|\S")
COLONS = (":", "：")
_LETTERS = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")


def shape(text: str) -> str:
    """Each run of letters as "a" and of digits as "9": "Eth1/10" is "a9/9"."""
    return _DIGITS.sub("9", _LETTERS.sub("a", text))


def kind(text: str) -> str:
    if _DIGITS.search(text):
        return "mixed" if _LETTERS.search(text) else "number"
    return "words" if _LETTERS.search(text) else "signs"


def is_wordy(text: str) -> bool:
    """A title with a year in it is still words."""
    return 4 * sum(map(str.isdigit, text)) <= sum(map(str.isalpha, text)) or len(text) >= 30
