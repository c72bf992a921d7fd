"""Whether a column and its witness say the same."""

import re
from html import unescape
from typing import Any

from debye.pages.shapes import UNSPACED

_TOKEN = re.compile(rf"(\d++(?:[.,']\d{{3}}(?!\d))*+)(?:[.,](\d++))?|[{UNSPACED}]|[^\W\d_{UNSPACED}]++")


def dissent(ours: dict[int, Any], theirs: dict[int, Any]) -> list[str] | None:
    """Of a page's cells: two that differ if most pairs do, none if not, and None if there is no pair."""
    pairs = [(_texts(ours[index]), _texts(cell)) for index, cell in theirs.items() if index in ours]
    strays = [[", ".join(own), ", ".join(other)] for own, other in pairs if not _agree(own, other)]
    return None if not pairs else strays[0] if 2 * len(strays) > len(pairs) else []


def _texts(cell: Any) -> list[str]:
    values = cell if type(cell) is list else [cell]
    return list(dict.fromkeys(value if type(value) is str else value["text"] for value in values))


def _agree(ours: list[str], theirs: list[str]) -> bool:
    """Two places may spell a value differently, and one may leave words out or break one off, but no digits."""
    shorter, longer = sorted((_plain(ours), _plain(theirs)), key=len)
    return len(ours) == len(theirs) and shorter + " " * shorter[-1:].isdigit() in f"{longer} "


def _plain(values: list[str]) -> str:
    """Words and numbers, each after a space, with 1,299.50 as 1299.5."""
    tokens = _TOKEN.finditer(unescape(" ".join(values)).casefold())
    return "".join(f" {_number(*token.groups('')) if token[1] else token[0]}" for token in tokens)


def _number(whole: str, fraction: str) -> str:
    return f"{''.join(filter(str.isdigit, whole)).lstrip('0') or 0}.{fraction}".rstrip("0").removesuffix(".")
