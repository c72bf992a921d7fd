"""Texts such as "n/a" that a site shows in place of a value."""

from collections.abc import Mapping
from typing import Protocol

from msgspec.structs import replace

from debye.learning.evidence import Found
from debye.learning.examples import Name
from debye.learning.site import Site
from debye.pages.shapes import kind
from debye.wrapper.conditions import label
from debye.wrapper.patterns import Column

_LONGEST = 14


class _Filled(Protocol):
    column: Column
    cells: dict[int, Found]


def is_placeholder(site: Site, text: str) -> bool:
    return len(text) <= _LONGEST and kind(text) in ("words", "signs") and label(text) not in site.shown


def without_placeholders(columns: Mapping[Name, _Filled]) -> dict[Name, Column]:
    """A text that stands for "no value" in one column does so in every column that has it, or that holds numbers."""
    tests = (test for found in columns.values() for pattern in found.column.patterns for test in pattern.where)
    placeholders = dict.fromkeys(test for test in tests if test.test == "is" and test.negated)
    cleared = {}
    for name, found in columns.items():
        values = [value for cell in found.cells.values() for value in cell.values]
        is_numeric = 2 * sum(kind(value) in ("number", "mixed") for value in values) > len(values)
        met = [test for test in placeholders if is_numeric or test.text in values]
        patterns = [replace(p, where=tuple(dict.fromkeys([*p.where, *met]))) for p in found.column.patterns]
        cleared[name] = replace(found.column, patterns=tuple(patterns))
    return cleared
