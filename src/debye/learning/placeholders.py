"""Texts such as "n/a" that a site shows in place of a value."""

from collections.abc import Collection

from msgspec.structs import replace

from debye.pages.shapes import kind
from debye.wrapper.conditions import Condition
from debye.wrapper.patterns import Column, Table

_LONGEST = 14


def is_placeholder(text: str) -> bool:
    return len(text) <= _LONGEST and kind(text) in ("words", "signs")


def placeholders_of(table: Table) -> list[Condition]:
    patterns = (pattern for column in table.columns if isinstance(column, Column) for pattern in column.patterns)
    return list(dict.fromkeys(c for pattern in patterns for c in pattern.where if c.test == "is" and c.negated))


def refusing(column: Column, placeholders: Collection[Condition]) -> Column:
    patterns = [replace(p, where=tuple(dict.fromkeys([*p.where, *placeholders]))) for p in column.patterns]
    return replace(column, patterns=tuple(patterns))
