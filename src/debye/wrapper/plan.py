"""A wrapper's rules, compiled once, so that each page costs only the work that depends on it."""

from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from debye.wrapper.conditions import Condition, Subject, judge, subject
from debye.wrapper.patterns import Column, Pattern, Table


class Selection(Struct, eq=False):
    """The elements that match a selector."""

    select: str


class Filtered(Struct, eq=False):
    """Those elements of the `source` whose fact on the `subject` meets a condition."""

    source: "Selection | Filtered"
    subject: Subject
    holds: Callable[[str], bool]


Search = Selection | Filtered


class ColumnPlan(Struct):
    """Each of the column's patterns comes with the search for its elements."""

    rule: Column
    patterns: tuple[tuple[Pattern, Search], ...]
    witness: "ColumnPlan | None"


class TablePlan(Struct):
    """In a table that `is_flat`, each column has a single name, which no other has."""

    rule: Table
    starts: tuple[Search, ...]
    columns: tuple["ColumnPlan | TablePlan", ...]
    mandatory: tuple[tuple[str, ...], ...]
    is_flat: bool
    has_carried: bool


def table_plan(table: Table) -> TablePlan:
    names = [column.name for column in table.columns]
    return TablePlan(
        table,
        tuple(map(search_for, table.starts)),
        tuple(table_plan(own) if isinstance(own, Table) else column_plan(own) for own in table.columns),
        tuple(column.name for column in table.columns if column.mandatory),
        is_flat=len({name for name in names if len(name) == 1}) == len(names),
        has_carried=any(isinstance(column, Column) and column.carry for column in table.columns),
    )


@lru_cache(maxsize=4096)
def column_plan(column: Column) -> ColumnPlan:
    patterns = tuple((pattern, search_for(pattern)) for pattern in column.patterns)
    return ColumnPlan(column, patterns, column_plan(column.witnessed) if column.witness else None)


def search_for(pattern: Pattern) -> Search:
    """Patterns that begin alike get the very same searches, and a page runs each search once."""
    search: Search = _selection(pattern.select)
    for condition in pattern.where:
        search = _filtered(search, subject(condition, pattern.read), condition)
    return search


_selection = lru_cache(maxsize=4096)(Selection)


@lru_cache(maxsize=4096)
def _filtered(source: Search, about: Subject, condition: Condition) -> Filtered:
    holds = judge(condition)
    # Endings are slow to compare, and a site's labels recur from page to page.
    return Filtered(source, about, lru_cache(maxsize=256)(holds) if condition.inflected else holds)
