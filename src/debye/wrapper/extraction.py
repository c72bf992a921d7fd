"""Bottom-up extraction: find each column's values, then deal them out to records by position.

The dissertation assembles records from the order of the values alone, which moves values between records when
a column is optional. Here assembly is cut at the record boundaries.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, compress
from typing import Any, NamedTuple

from msgspec import Struct

from debye.model.records import Record
from debye.pages.document import Document
from debye.pages.html import Element
from debye.wrapper.bounds import WHOLE_PAGE, Bounds, Dealt, Started
from debye.wrapper.deadline import STEP, Deadline
from debye.wrapper.matching import Matcher
from debye.wrapper.patterns import Column, Pattern, Table
from debye.wrapper.plan import ColumnPlan, Search, TablePlan, column_plan, search_for, table_plan
from debye.wrapper.values import PlainValues, Values, joined

__all__ = ["WHOLE_PAGE", "Bounds", "Extraction", "Filling", "Row", "carried_from", "holds", "store"]


class Row(NamedTuple):
    """A record, where it starts, which outer record holds it, and the rows of its inner tables."""

    record: Record
    start: int
    owner: int
    inner: dict[tuple[str, ...], list["Row"]]


class Filling(NamedTuple):
    """A column's cell in each record that has one, of so many records, and how many elements its patterns matched."""

    path: tuple[str, ...]
    column: Column | Table
    bounds: Bounds
    cells: dict[int, Any]
    records: int
    matches: int


# A column, its cells, and which of the searches were for it.
_Done = tuple[Column | Table, dict[int, Any], int, int]


class _Filled(Struct):
    bounds: Bounds
    records: list[Record]
    kept: Sequence[int]
    inner: dict[tuple[str, ...], "_Filled"]

    def by_owner(self) -> dict[int, Any]:
        tables: dict[int, list[Record]] = {}
        owners, records = self.bounds.owners, self.records
        for index in self.kept:
            tables.setdefault(owners[index], []).append(records[index])
        return tables

    def rows(self) -> list[Row]:
        rows = {i: Row(self.records[i], self.bounds.starts[i], self.bounds.owners[i], {}) for i in self.kept}
        for name, table in self.inner.items():
            for row in table.rows():
                if row.owner in rows:
                    rows[row.owner].inner.setdefault(name, []).append(row)
        return list(rows.values())


class Extraction:
    """One table applied to one page. `dropped` counts the records that lacked each mandatory column."""

    def __init__(self, document: Document, values: Values | None = None, deadline: Deadline | None = None) -> None:
        self.document = document
        self.dropped: dict[str, int] = {}
        self._done: list[tuple[tuple[str, ...], Bounds, int, list[_Done]]] = []
        self._values, self._deadline = values or PlainValues(), deadline
        self._matcher = Matcher(document, deadline)
        # Those of all the patterns so far. Their matches are counted only for whoever asks.
        self._searches: list[Search] = []

    @property
    def fillings(self) -> list[Filling]:
        """Of each column so far, inner tables' columns first."""
        matches = [0, *accumulate(map(len, map(self._matcher.find, self._searches)))]
        return [
            Filling(above + column.name, column, bounds, cells, records, matches[last] - matches[first])
            for above, bounds, records, own in self._done
            for column, cells, first, last in own
        ]

    def records(self, table: Table | TablePlan) -> list[Record]:
        """For more than a few pages, make the table's plan once."""
        filled = self._fill(table_plan(table) if isinstance(table, Table) else table, WHOLE_PAGE)
        return list(map(filled.records.__getitem__, filled.kept))

    def rows(self, table: Table) -> list[Row]:
        return self._fill(table_plan(table), WHOLE_PAGE).rows()

    def matches(self, pattern: Pattern) -> list[Element]:
        return self._matcher.matches(pattern)

    def bounds(self, table: Table, outer: Bounds) -> Bounds:
        return self._bounds(table_plan(table), outer)

    def cells(self, column: Column, bounds: Bounds, outer: Bounds) -> dict[int, Any]:
        """The value of each record that has one, by the record's index."""
        return self._cells(column_plan(column), bounds, outer)

    def count_in(self, pattern: Pattern, bounds: Bounds) -> int:
        """How many of its matches are in the records."""
        return len(self._deal(search_for(pattern), bounds)[0])

    def values_by_position(self, column: Column) -> dict[int, list[Any]]:
        position = self.document.position
        return {position[element]: values for element, _, values in self._found(column_plan(column), WHOLE_PAGE)}

    def holders(self, column: Column, bounds: Bounds, records: Sequence[int]) -> list[Element]:
        """For those of these records that have one, the first element that gives the column a value."""
        found: dict[int, Element] = {}
        for pattern, search in column_plan(column).patterns:
            elements, indexes = self._deal(search, bounds)
            for index in records:
                own = elements[bisect_left(indexes, index) : bisect_left(indexes, index + 1)]
                is_sure = len(own) == len(column.patterns) == 1
                for element in own:
                    if index in found:
                        break
                    if is_sure or PlainValues().first(pattern, [element])[0]:
                        found[index] = element
        return [found[index] for index in sorted(found)]

    def _fill(self, table: TablePlan, outer: Bounds, above: tuple[str, ...] = ()) -> _Filled:
        lists: dict[Column, dict[int, Any]] = {}
        if table.rule.extent == "values":
            bounds, lists = self._zipped(table, outer)
        else:
            bounds = self._bounds(table, outer)
        records: list[Record] = [{} for _ in bounds.owners]
        inner: dict[tuple[str, ...], _Filled] = {}
        own: list[_Done] = []
        for column in table.columns if records else ():
            name, first = column.rule.name, len(self._searches)
            if isinstance(column, TablePlan):
                inner[name] = self._fill(column, bounds, above + name)
                cells = inner[name].by_owner()
            else:
                cells = lists[column.rule] if lists else self._cells(column, bounds, outer)
            last = len(self._searches)
            if len(cells) < len(records) and isinstance(column, ColumnPlan) and column.witness and not lists:
                cells = dict(sorted((self._cells(column.witness, bounds, outer) | cells).items()))
            if table.is_flat:
                key = name[0]
                for index, value in cells.items():
                    records[index][key] = value
            else:
                store(records, name, cells)
            own.append((column.rule, cells, first, last))
        kept = list(compress(range(len(records)), records))
        if table.has_carried:
            # A carried value alone does not make a record.
            uncarried = (cells for rule, cells, *_ in own if isinstance(rule, Table) or not rule.carry)
            kept = sorted(set().union(*uncarried))
        self._done.append((above, bounds, len(kept), own))
        for name in table.mandatory:
            complete = [index for index in kept if holds(records[index], name)]
            if len(complete) < len(kept):
                self.dropped[".".join((*above, *name))] = len(kept) - len(complete)
            kept = complete
        return _Filled(bounds, records, kept, inner)

    def _bounds(self, table: TablePlan, outer: Bounds) -> Bounds:
        if not table.starts:
            return outer.each_within_itself()
        found = list(map(self._matcher.find, table.starts))
        # Saved profiles count the first of several starts twice.
        self._searches += table.starts + table.starts[: len(found) > 1]
        return Started(self.document, self.document.in_page_order(found), table.rule.extent, outer)

    def _zipped(self, table: TablePlan, outer: Bounds) -> tuple[Bounds, dict[Column, dict[int, Any]]]:
        """The nth value of each column in an outer record goes to its nth inner one."""
        lists = {own.rule: self._lists(own, outer) for own in table.columns if isinstance(own, ColumnPlan)}
        starts, owners = list[int](), list[int]()
        cells: dict[Column, dict[int, Any]] = {column: {} for column in lists}
        for owner, start in enumerate(outer.starts):
            for column, values in lists.items():
                cells[column].update(enumerate(values.get(owner, ()), len(owners)))
            count = max((len(values.get(owner, ())) for values in lists.values()), default=0)
            starts += [start] * count
            owners += [owner] * count
        return Bounds(starts, starts, owners), cells

    def _cells(self, column: ColumnPlan, bounds: Bounds, outer: Bounds) -> dict[int, Any]:
        if column.rule.carry:
            return self._carried(column.rule, bounds, outer)
        if column.rule.joined:
            return {index: joined(values) for index, values in self._lists(column, bounds).items()}
        if column.rule.many:
            return self._lists(column, bounds)
        return self._single(column) if bounds is WHOLE_PAGE else self._singles(column, bounds)

    def _deal(self, search: Search, bounds: Bounds) -> Dealt:
        self._searches.append(search)
        return bounds.deal(self.document, self._matcher.find(search))

    def _read(
        self, reading: Callable[[Pattern, list[Element]], list[Any]], pattern: Pattern, elements: list[Element]
    ) -> list[Any]:
        if self._deadline and len(elements) > STEP:
            return self._deadline.in_steps(partial(reading, pattern), elements)
        return reading(pattern, elements) if elements else []

    def _single(self, column: ColumnPlan) -> dict[int, Any]:
        """For a page's own record, the search ends at the first match, if that has a value."""
        self._searches += [search for _, search in column.patterns]
        first = self._values.first
        for pattern, search in column.patterns:
            if elements := self._matcher.first(search):
                if value := first(pattern, elements)[0]:
                    return {0: value}
                for value in filter(None, self._read(first, pattern, self._matcher.find(search)[1:])):
                    return {0: value}
        return {}

    def _singles(self, column: ColumnPlan, bounds: Bounds) -> dict[int, Any]:
        cells: dict[int, Any] = {}
        first = self._values.first
        for pattern, search in column.patterns:
            elements, indexes = self._deal(search, bounds)
            if type(indexes) is range:
                values = self._read(first, pattern, elements)
                found = dict(enumerate(values))
            elif len(set(indexes)) == len(indexes):
                values = self._read(first, pattern, elements)
                found = dict(zip(reversed(indexes), reversed(values), strict=True))
            else:
                # A record's first match nearly always has its value, so the later ones are read only if it has none.
                firsts = dict(zip(reversed(indexes), reversed(elements), strict=True))
                values = self._read(first, pattern, list(firsts.values()))
                found = dict(zip(firsts, values, strict=True))
            if not all(values):
                found = dict(compress(found.items(), found.values()))
                if len(values) < len(elements):
                    rest = [index not in found for index in indexes]
                    values = self._read(first, pattern, list(compress(elements, rest)))
                    found.update(reversed(list(compress(zip(compress(indexes, rest), values, strict=True), values))))
            cells = found | cells if cells else found
        return cells

    def _found(self, column: ColumnPlan, bounds: Bounds) -> list[tuple[Element, int, list[Any]]]:
        """In page order, each match with its record and the values of the first pattern that gets any from it."""
        by_pattern = []
        for pattern, search in column.patterns:
            elements, indexes = self._deal(search, bounds)
            values = self._read(self._values.every, pattern, elements)
            by_pattern.append(list(compress(zip(elements, indexes, values, strict=True), values)))
        if len(by_pattern) == 1:
            return by_pattern[0]
        found = {own[0]: own for matches in reversed(by_pattern) for own in matches}
        ordered = self.document.in_page_order([[own[0] for own in matches] for matches in by_pattern])
        return list(map(found.__getitem__, ordered))

    def _lists(self, column: ColumnPlan, bounds: Bounds) -> dict[int, Any]:
        cells: dict[int, list[Any]] = {}
        for _, index, values in self._found(column, bounds):
            if index not in cells:
                cells[index] = list(values)
            elif not column.rule.once:
                cells[index] += values
        return cells

    def _carried(self, column: Column, bounds: Bounds, outer: Bounds) -> dict[int, Any]:
        found = self.values_by_position(column)
        positions = list(found)
        cells: dict[int, Any] = {}
        for index, (start, end, owner) in enumerate(zip(bounds.starts, bounds.ends, bounds.owners, strict=True)):
            at = carried_from(positions, (start, end), (outer.starts[owner], outer.ends[owner]))
            if at is not None:
                cells[index] = list(found[at]) if column.many else found[at][0]
                if column.many and self._deadline:
                    self._deadline.check()
        return cells


def carried_from(positions: list[int], record: tuple[int, int], outer: tuple[int, int]) -> int | None:
    """The record's own first match, or else the last one above it in the outer record."""
    following = bisect_left(positions, record[0])
    below = [at for at in positions[following : following + 1] if at < outer[1]]
    above = [at for at in positions[max(0, following - 1) : following] if at >= outer[0]]
    # Only a page's sole value may come from below: the next heading is not this record's.
    nearest = [at for at in below if at < record[1]] or above or (below if len(positions) == 1 else [])
    return nearest[0] if nearest else None


def store(records: list[Record], name: tuple[str, ...], cells: dict[int, Any]) -> None:
    """Of a column's variants, the first that finds something stands."""
    outer_names, last = name[:-1], name[-1]
    if not outer_names:
        for index, value in cells.items():
            if last not in (record := records[index]):
                record[last] = value
        return
    for index, value in cells.items():
        record = records[index]
        for outer_name in outer_names:
            record = record.setdefault(outer_name, {})
            if type(record) is not dict:
                break
        else:
            record.setdefault(last, value)


def holds(record: Any, name: tuple[str, ...]) -> bool:
    for part in name:
        if not isinstance(record, dict) or part not in record:
            return False
        record = record[part]
    return True
