"""Narrowing a text to a value, as in `debye.wrapper.cuts`. An empty text is no value."""

import re

NUMBER = r"(?:(?<![\w-])[-+\u2212])?(?<!\d)\d+(?:[.,]\d+)*"


def padded(value: str) -> str:
    """With a space at each end, so that a mark such as " by " is found there too."""
    return f" {value} "


def after(value: str, mark: str) -> str:
    return value.partition(mark)[2]


def before(value: str, mark: str) -> str:
    return value.partition(mark)[0] if mark in value else ""


def cut(value: str, side: str, mark: str, nth: int = 1, optional: bool = False, inclusive: bool = False) -> str:
    """The text on one side of the nth mark, counted from 1 or back from -1. An optional mark may be missing."""
    parts = value.split(mark, nth) if nth > 0 else value.rsplit(mark, -nth)
    if not 0 < abs(nth) < len(parts):
        return value if optional else ""
    at, kept = max(nth, 1), mark if inclusive else ""
    return kept + mark.join(parts[at:]) if side == "after" else mark.join(parts[:at]) + kept


def words(value: str, start: int, stop: int, unit: str = r"\S+") -> str:
    """The words from start to stop, counted from 1 or back from -1."""
    found = list(re.finditer(unit, value))
    start, stop = (number - 1 if number > 0 else len(found) + number for number in (start, stop))
    return value[found[start].start() : found[stop].end()] if 0 <= start <= stop < len(found) else ""


def some_lines(value: str, start: int, stop: int) -> str:
    return words(value, start, stop, r"\S(?:[^\n]*\S)?")


def find_all(value: str, pattern: str, behind: str = "") -> list[str]:
    return re.compile(pattern).findall(behind + value, len(behind))


def find(value: str, pattern: str, nth: int = 1, behind: str = "") -> str:
    """The nth match, counted from 1 or back from -1."""
    found = find_all(value, pattern, behind)
    return found[nth - 1 if nth > 0 else nth] if abs(nth) <= len(found) else ""


def pieces(value: str, *separators: str) -> list[str]:
    """Split at the separators that are outside a pair of brackets."""
    edges, opened = [0], []
    for found in re.finditer("|".join([*map(re.escape, separators), r"([()\[\]])"]), value):
        if not found[1]:
            edges += found.span()
        elif found[1] in "([":
            opened.append(len(edges))
        elif opened:
            del edges[opened.pop() :]
    return [value[start:end] for start, end in zip(edges[::2], [*edges[1::2], len(value)], strict=True)]
