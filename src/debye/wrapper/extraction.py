"""Bottom-up extraction: find each column's values, then deal them out to records by position.

The dissertation assembles records from the order of the values alone, which moves values between records when
a column is optional. Here assembly is cut at the record boundaries.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from debye.model.records import Record
from debye.pages.document import Document
from debye.pages.html import Element
from debye.pages.text import reader
from debye.wrapper.cuts import cut_values
from debye.wrapper.matching import Matcher
from debye.wrapper.patterns import Column, Pattern, Table

ValuesOf = Callable[[Pattern], Callable[[Element], list[Any]]]


class Bounds(NamedTuple):
    """Records as disjoint ranges of element positions, and the index of the outer record that holds each."""

    starts: list[int]
    ends: list[int]
    owners: list[int]


class Row(NamedTuple):
    """A record, where it starts, which outer record holds it, and the rows of its inner tables."""

    record: Record
    start: int
    owner: int
    inner: dict[tuple[str, ...], list["Row"]]


class _Filled(NamedTuple):
    bounds: Bounds
    records: list[Record]
    kept: list[int]
    inner: dict[tuple[str, ...], "_Filled"]

    def by_owner(self) -> dict[int, Any]:
        tables: dict[int, list[Record]] = {}
        for index in self.kept:
            tables.setdefault(self.bounds.owners[index], []).append(self.records[index])
        return tables

    def rows(self) -> list[Row]:
        rows = {i: Row(self.records[i], self.bounds.starts[i], self.bounds.owners[i], {}) for i in self.kept}
        for name, table in self.inner.items():
            for row in table.rows():
                if row.owner in rows:
                    rows[row.owner].inner.setdefault(name, []).append(row)
        return list(rows.values())


def plain_values(pattern: Pattern) -> Callable[[Element], list[str]]:
    read, cuts = reader(pattern.read), pattern.cut
    if cuts or pattern.read == "lines":
        return lambda element: cut_values(cuts, read(element))
    return lambda element: [text] if (text := read(element)) else []


class Extraction:
    """One table applied to one page. `dropped` counts the records that lacked each mandatory column."""

    def __init__(self, document: Document, values_of: ValuesOf = plain_values) -> None:
        self.document = document
        self.dropped = Counter[str]()
        self._matcher = Matcher(document)
        self._values_of = values_of
        self._page = Bounds([0], [len(document.elements)], [0])

    def records(self, table: Table) -> list[Record]:
        filled = self._fill(table, self._page)
        return [filled.records[index] for index in filled.kept]

    def rows(self, table: Table) -> list[Row]:
        return self._fill(table, self._page).rows()

    def _fill(self, table: Table, outer: Bounds) -> _Filled:
        lists: dict[Column | Table, dict[int, Any]] = {}
        if table.extent == "values":
            bounds, lists = self._zipped(table, outer)
        else:
            bounds = self._bounds(table, outer)
        records: list[Record] = [{} for _ in bounds.starts]
        inner: dict[tuple[str, ...], _Filled] = {}
        # A carried value alone does not make a record.
        filled: set[int] = set()
        for column in table.columns if records else ():
            if isinstance(column, Table):
                inner[column.name] = self._fill(column, bounds)
                cells = inner[column.name].by_owner()
            elif lists:
                cells = lists[column]
            elif column.carry:
                cells = self._carried(column, bounds, outer)
            else:
                cells = self._lists(column, bounds) if column.many else self._singles(column, bounds)
            if isinstance(column, Table) or not column.carry:
                filled.update(cells)
            _store(records, column.name, cells)
        kept = sorted(filled)
        for column in table.columns:
            if column.mandatory:
                complete = [index for index in kept if _holds(records[index], column.name)]
                self.dropped[".".join(column.name)] += len(kept) - len(complete)
                kept = complete
        return _Filled(bounds, records, kept, inner)

    def _bounds(self, table: Table, outer: Bounds) -> Bounds:
        if not table.starts:
            return Bounds(outer.starts, outer.ends, list(range(len(outer.starts))))
        position, end_of = self.document.position, self.document.end
        starts, ends, owners = bounds = Bounds([], [], [])
        parent, parent_end = None, 0
        for element, _ in self._matcher.union(table.starts):
            start = position[element]
            owner = bisect_right(outer.starts, start) - 1
            if owner < 0 or start >= outer.ends[owner] or (starts and starts[-1] == start):
                continue
            if ends and ends[-1] > start:
                ends[-1] = start
            end = outer.ends[owner]
            if table.extent == "element":
                end = min(end, end_of(element))
            else:
                if element.parent is not parent:
                    parent = element.parent
                    parent_end = end if parent is None else end_of(parent)
                end = min(end, parent_end)
            starts.append(start)
            ends.append(end)
            owners.append(owner)
        return bounds

    def _zipped(self, table: Table, outer: Bounds) -> tuple[Bounds, dict[Column | Table, dict[int, Any]]]:
        """The nth value of each column in an outer record goes to its nth inner one."""
        lists = {column: self._lists(column, outer) for column in table.columns if isinstance(column, Column)}
        bounds = Bounds([], [], [])
        cells: dict[Column | Table, dict[int, Any]] = {column: {} for column in lists}
        for owner, start in enumerate(outer.starts):
            for column, values in lists.items():
                cells[column].update(enumerate(values.get(owner, ()), len(bounds.owners)))
            count = max((len(values.get(owner, ())) for values in lists.values()), default=0)
            for part, value in zip(bounds, (start, start, owner), strict=True):
                part.extend([value] * count)
        return bounds, cells

    def _singles(self, column: Column, bounds: Bounds) -> dict[int, Any]:
        position, (starts, ends, _) = self.document.position, bounds
        cells: dict[int, Any] = {}
        for pattern in column.patterns:
            values_in = self._values_of(pattern)
            for element in self._matcher.matches(pattern):
                at = position[element]
                index = bisect_right(starts, at) - 1
                if index >= 0 and at < ends[index] and index not in cells and (values := values_in(element)):
                    cells[index] = values[0]
        return cells

    def values_by_position(self, column: Column) -> dict[int, list[Any]]:
        """All values by position. The first pattern that gets something from an element has it."""
        found: dict[int, list[Any]] = {}
        readers = {pattern: self._values_of(pattern) for pattern in column.patterns}
        for element, pattern in self._matcher.union(column.patterns):
            at = self.document.position[element]
            if at not in found and (values := readers[pattern](element)):
                found[at] = values
        return found

    def _lists(self, column: Column, bounds: Bounds) -> dict[int, Any]:
        cells: dict[int, list[Any]] = {}
        for at, values in self.values_by_position(column).items():
            index = bisect_right(bounds.starts, at) - 1
            if index >= 0 and at < bounds.ends[index]:
                cells.setdefault(index, []).extend(values)
        return cells

    def _carried(self, column: Column, bounds: Bounds, outer: Bounds) -> dict[int, Any]:
        found = self.values_by_position(column)
        positions = list(found)
        cells: dict[int, Any] = {}
        for index, (start, end, owner) in enumerate(zip(*bounds, strict=True)):
            at = carried_from(positions, (start, end), (outer.starts[owner], outer.ends[owner]))
            if at is not None:
                cells[index] = list(found[at]) if column.many else found[at][0]
        return cells


def carried_from(positions: list[int], record: tuple[int, int], outer: tuple[int, int]) -> int | None:
    """The record's own first match, or else the last one above it in the outer record."""
    following = bisect_left(positions, record[0])
    below = [at for at in positions[following : following + 1] if at < outer[1]]
    above = [at for at in positions[max(0, following - 1) : following] if at >= outer[0]]
    # Only a page's sole value may come from below: the next heading is not this record's.
    nearest = [at for at in below if at < record[1]] or above or (below if len(positions) == 1 else [])
    return nearest[0] if nearest else None


def _store(records: list[Record], name: tuple[str, ...], cells: dict[int, Any]) -> None:
    """Of a column's variants, the first that finds something stands."""
    *outer_names, last = name
    for index, value in cells.items():
        record = records[index]
        for outer_name in outer_names:
            record = record.setdefault(outer_name, {})
            if type(record) is not dict:
                break
        else:
            if last not in record:
                record[last] = value


def _holds(record: Any, name: tuple[str, ...]) -> bool:
    for part in name:
        if not isinstance(record, dict) or part not in record:
            return False
        record = record[part]
    return True
