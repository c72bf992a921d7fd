"""Readings: guesses at the records that the given values belong to, each as a few examples for the learner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from debye.indexing.site import Site
from debye.learning.ranking.evidence import Evidence
from debye.model.records import Record, is_table
from debye.structuring.evidence import reading_scale
from debye.structuring.hot_cycles import assemble
from debye.structuring.occurrences import Located, sequences
from debye.structuring.pairing import Pairing, rows_in, values_in

_MOST_RECORDS = 6
_MOST_ITEMS = 12
_FEWEST_ITEMS = 2


class Reading(NamedTuple):
    examples: list[Record]
    evidence: Evidence

    @property
    def score(self) -> float:
        return reading_scale()(self.evidence)

    def lesser(self) -> Iterator["Reading"]:
        """Without each of its guesses in turn, for when one of them may be false."""
        evidence = {**self.evidence, "examples: with less in them": 1.0}
        for at in range(len(self.examples)) if self.examples[1:] else ():
            yield Reading(self.examples[:at] + self.examples[at + 1 :], evidence)


def readings(site: Site, located: Sequence[Located]) -> list[Reading]:
    """The likeliest first."""
    found = list(_readings(site, located, {}))
    if any(one.spans_rows for one in located):
        # No rule may be able to tell where the groups of rows begin.
        rowwise = [one._replace(spans_rows=False) for one in located]
        found += _readings(site, rowwise, {"examples: a cell that spans rows is one row's": 1.0})
    distinct = {repr(one.examples): one for one in sorted(found, key=lambda one: one.score)}
    return sorted(distinct.values(), key=lambda one: -one.score)


def _readings(site: Site, located: Sequence[Located], evidence: Evidence) -> Iterator[Reading]:
    """The given values are sure, but they make true records only if they are of the same ones.

    The values that were found between them show that, and what repeats, but they may have strays among them.
    """
    given, whole = [one for one in located if one.is_given], _assembled(site, located)
    completed, adds_little = _holding_given(whole, 1, _MOST_RECORDS), False
    if len({one.column for one in given}) < len(given):
        own, pairing = _assembled(site, given), Pairing(site, whole, located)
        if not pairing.refutes(own):
            against = pairing.evidence(own)
            yield _reading(_holding_given(own, 1, _MOST_RECORDS), given, {**evidence, **against})
            adds_little = shape_of(own) == shape_of(completed) and not any(against.values())
    guessed = {"examples: from all the values": 1.0, "examples: more guesses for the same records": adds_little}
    yield _reading(completed, given, {**evidence, **guessed})


def shape_of(records: Sequence[Record]) -> frozenset[object]:
    """The columns, the lists and the inner tables, whatever their order and the tables' names."""
    cells = [(name, cell) for record in records for name, cell in record.items()]
    tables = {name for name, cell in cells if is_table(cell)}
    inner = (shape_of([row for name, cell in cells if name == table for row in cell]) for table in tables)
    return frozenset([*inner, *((name, isinstance(cell, list)) for name, cell in cells if name not in tables)])


def _assembled(site: Site, located: Sequence[Located]) -> list[Record]:
    return [record for page in assemble(sequences(site, located)) for record in page]


def _reading(records: Sequence[Record], given: Sequence[Located], evidence: Evidence) -> Reading:
    held, rows = list(values_in(list(records))), list(rows_in(records))
    widths = Counter(table for table, _ in {(table, name) for table, row in rows for name in row})
    kinds = {(table, frozenset(row)) for table, row in rows}
    shares = [len(a & b) / len(a | b) for (table, a), (other, b) in combinations(kinds, 2) if table == other]
    own = {
        "examples: columns that two records of a table do not share": 1 - min(shares, default=1.0),
        "examples: values that were not given": sum(not one.is_given for one in held) / len(held),
        "examples: given values left out": len(set(given).difference(held)) / max(1, len(given)),
        "examples: empty cells": 1 - sum(len(row) for _, row in rows) / sum(widths[table] for table, _ in rows),
    }
    return Reading([_spelled(record) for record in records], {**own, **evidence})


def _spelled(cell: Any) -> Any:
    if isinstance(cell, dict):
        return {name: _spelled(inner) for name, inner in cell.items()}
    return cell.text if isinstance(cell, Located) else list(map(_spelled, cell))


def _holding_given(items: Sequence[Any], fewest: int, most: int) -> list[Any]:
    """A few records or items of a list: first those with given values of new columns, and then with most of them."""
    values = [list(values_in(item)) for item in items]
    given = [{one.column for one in own if one.is_given} for own in values]
    columns, shown, chosen = [{one.column for one in own} for own in values], set[str](), list[int]()
    left = list(range(len(items)))
    while left:
        best = max(left, key=lambda at: (len(given[at] - shown), len(given[at]), len(columns[at])))
        if (not given[best] and len(chosen) >= fewest) or (given[best] <= shown and len(chosen) >= most):
            break
        chosen.append(best)
        left.remove(best)
        shown |= given[best]
    return [_trimmed(items[at]) for at in sorted(chosen)]


def _trimmed(cell: Any) -> Any:
    if isinstance(cell, dict):
        return {name: _trimmed(inner) for name, inner in cell.items()}
    if isinstance(cell, list):
        return _holding_given(cell, _FEWEST_ITEMS, _MOST_RECORDS if is_table(cell) else _MOST_ITEMS)
    return cell
