"""Small pieces of messages."""

import json
from collections.abc import Collection, Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 50


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def no_such_column(name: str, columns: Collection[str]) -> str:
    near = [known for known in columns if known.endswith(f".{name}")] or get_close_matches(name, columns, 1, 0.5)
    advice = f"Did you mean {near[0]!r}?" if near else f"The columns are {', '.join(columns) or 'none'}."
    return f"There is no column {name!r}. {advice}"


def quoted(text: str, most: int = _LONGEST_QUOTE) -> str:
    return json.dumps(text if len(text) <= most else f"{text[: most - 1]}…", ensure_ascii=False)


def some(texts: Iterable[str], most: int = 2) -> str:
    return ", ".join(map(quoted, list(dict.fromkeys(texts))[:most]))
