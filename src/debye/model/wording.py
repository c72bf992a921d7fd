"""Small pieces of messages."""

import json
from collections.abc import Iterable

_LONGEST_QUOTE = 50


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def quoted(text: str) -> str:
    return json.dumps(text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…", ensure_ascii=False)


def some(texts: Iterable[str], most: int = 2) -> str:
    return ", ".join(map(quoted, list(dict.fromkeys(texts))[:most]))
