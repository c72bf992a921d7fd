"""Whether the records that the given values make alone are true ones, by what the values around them show."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import permutations
from statistics import fmean
from typing import Any

from debye.indexing.site import Site
from debye.learning.ranking.evidence import Evidence
from debye.model.records import Record, is_table, without_tables
from debye.structuring.occurrences import Located, depth_of

# The table and number of each record that a value is in, from the outermost.
_Way = tuple[tuple[str, int], ...]


class Pairing:
    """`whole` are the records that all the `located` values make. The cells of all records here are located values."""

    def __init__(self, site: Site, whole: Sequence[Record], located: Sequence[Located]) -> None:
        self._site, self._ways, self._columns = site, dict(_ways(whole)), dict[str, list[Located]]()
        for value in located:
            self._columns.setdefault(value.column, []).append(value)

    def refutes(self, records: Sequence[Record]) -> bool:
        """Whether two values of a record each share a smaller element with another value of the other's column."""
        pairs = (pair for _, row in rows_in(records) for pair in permutations(_single(row), 2))
        return any(self._has_closer(one, other) and self._has_closer(other, one) for one, other in pairs)

    def evidence(self, records: Sequence[Record]) -> Evidence:
        """Where the markup refutes nothing, the order of the values may still speak against a share of the records."""
        apart, crossed, is_raised = list[bool](), list[float](), False
        for _, row in rows_in(records):
            if pairs := [(value, other) for value in _single(row) for other in values_in(row) if other != value]:
                parted = [pair for pair in pairs if self._are_apart(*pair)]
                apart.append(bool(parted))
                passed = {value.column for value, other in parted if self._is_past_another(value, other)}
                crossed.append(len(passed) / len(_single(row)))
                is_raised |= any(
                    self._are_of_one_table(*pair) for pair in parted if pair[1] not in values_in(without_tables(row))
                )
        return {
            "examples: an outer value is of one inner record among all values": is_raised,
            "examples: paired otherwise among all values": fmean(apart or [0]),
            "examples: paired past another value of the column": fmean(crossed or [0]),
        }

    def _has_closer(self, value: Located, partner: Located) -> bool:
        column, depth = self._columns[partner.column], depth_of(self._site, value, partner)
        beside = column[max(0, (at := bisect_left(column, value)) - 1) : at + 1]
        return any(other.page == value.page and depth_of(self._site, value, other) > depth for other in beside)

    def _are_apart(self, first: Located, second: Located) -> bool:
        steps = zip(self._ways.get(first, ()), self._ways.get(second, ()), strict=False)
        return next((ours[0] == theirs[0] for ours, theirs in steps if ours != theirs), False)

    def _are_of_one_table(self, first: Located, second: Located) -> bool:
        return self._ways[first][-1][0] == self._ways[second][-1][0]

    def _is_past_another(self, value: Located, partner: Located) -> bool:
        column, (first, last) = self._columns[value.column], sorted((value, partner))
        return bisect_left(column, last) > bisect_right(column, first)


def rows_in(records: Sequence[Record], table: str = "") -> Iterator[tuple[str, Record]]:
    """The records at any depth, each with its table's name."""
    for record in records:
        yield table, record
        for name, cell in record.items():
            yield from rows_in(cell, name) if is_table(cell) else ()


def values_in(cell: Any) -> Iterator[Located]:
    if isinstance(cell, Located):
        yield cell
    else:
        for inner in cell.values() if isinstance(cell, dict) else cell:
            yield from values_in(inner)


def _single(row: Record) -> list[Located]:
    return [cell for cell in row.values() if isinstance(cell, Located)]


def _ways(records: Sequence[Record], table: str = "", above: _Way = ()) -> Iterator[tuple[Located, _Way]]:
    for number, record in enumerate(records):
        way = (*above, (table, number))
        for name, cell in record.items():
            yield from _ways(cell, name, way) if is_table(cell) else ((one, way) for one in values_in(cell))
