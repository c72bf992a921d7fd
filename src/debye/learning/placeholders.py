"""Texts such as "n/a" that a site shows in place of a value."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from debye.learning.evidence import Found
from debye.learning.examples import Name
from debye.learning.features import Feature
from debye.learning.readings import Reading
from debye.learning.site import Site
from debye.pages.shapes import kind
from debye.wrapper.conditions import Condition, label
from debye.wrapper.patterns import Column

_LONGEST = 14


class _Filled(Protocol):
    column: Column
    cells: dict[int, Found]


def refusals(site: Site, stand_ins: Iterable[str], readings: Sequence[Reading]) -> list[Feature]:
    """Features that pass over what an example without the value has in its place: a whole text, or its end."""
    found = []
    for text in stand_ins:
        leads = [reading.text[: reading.span[0] - 1] for reading in readings]
        lead = max((lead for lead in leads if text.startswith(lead)), key=len, default="")
        rest = text[len(lead) :].strip()
        if rest and len(rest) <= _LONGEST and kind(rest) in ("words", "signs") and label(rest) not in site.shown:
            found.append(Feature(0.02, 0.0, condition=Condition("ends" if lead else "is", rest, negated=True)))
    return found


def without_placeholders(columns: Mapping[Name, _Filled]) -> dict[Name, Column]:
    """A text that stands for "no value" in one column does so in every column that has it, or that holds numbers."""
    tests = (test for found in columns.values() for pattern in found.column.patterns for test in pattern.where)
    placeholders = dict.fromkeys(test for test in tests if test.test in ("is", "ends") and test.negated)
    cleared = {}
    for name, found in columns.items():
        values = [value for cell in found.cells.values() for value in cell.values]
        is_numeric = 2 * sum(kind(value) in ("number", "mixed") for value in values) > len(values)
        met = [test for test in placeholders if (is_numeric and test.test == "is") or test.text in values]
        patterns = [replace(p, where=tuple(dict.fromkeys([*p.where, *met]))) for p in found.column.patterns]
        cleared[name] = replace(found.column, patterns=tuple(patterns))
    return cleared
