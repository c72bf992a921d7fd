"""Pairing extracted records with labelled ones, so that each record and cell can be called right or wrong."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from corpus import Record
from metrics import f1, is_table, own_cells
from running import Result

RIGHT = 0.98


class Pairing(NamedTuple):
    """For each extracted record the labelled one that it stands for, if any, and the labelled ones that are left."""

    meant: list[Record | None]
    missed: list[Record]


def pair(extracted: list[Record], expected: list[Record]) -> Pairing:
    """Those that share most cells first. An only record stands for the only labelled one, whatever it holds."""
    if len(extracted) == len(expected) == 1:
        return Pairing([expected[0]], [])
    keys = [own_cells(record) or ((),) for record in expected]
    equals, holders = dict[object, list[int]](), dict[object, list[int]]()
    for number, key in reversed(list(enumerate(keys))):
        equals.setdefault(key, []).append(number)
    own = [own_cells(record) or ((),) for record in extracted]
    found = {at: equals[key].pop() for at, key in enumerate(own) if equals.get(key)}
    free = set(range(len(expected))) - set(found.values())
    for number in sorted(free):
        for cell in keys[number]:
            holders.setdefault(cell, []).append(number)
    shares = [
        (-count, abs(at - number), at, number)
        for at, key in enumerate(own)
        if at not in found
        for number, count in Counter(number for cell in key for number in holders.get(cell, ())).most_common(20)
    ]
    for _, _, at, number in sorted(shares):
        if at not in found and number in free:
            found[at] = number
            free.remove(number)
    return Pairing(
        [expected[found[at]] if at in found else None for at in range(len(own))], [expected[n] for n in sorted(free)]
    )


def table_in(record: Record | None, name: str) -> list[Record]:
    return record[name] if record and is_table(record.get(name)) else []


def rightness(results: list[Result]) -> dict[str, bool]:
    """By dotted name, whether each column's cells and each table's records are right. The outermost table is ""."""
    tallies: dict[str, list[int]] = {}
    for _, expected, extracted in results:
        for name, *counts in _tallies(extracted, expected, ""):
            tallies[name] = list(map(sum, zip(tallies.get(name, (0, 0, 0)), counts, strict=True)))
    return {name: f1(*counts) >= RIGHT for name, counts in tallies.items()}


def _tallies(extracted: list[Record], expected: list[Record], above: str) -> Iterator[tuple[str, int, int, int]]:
    """How many are right, wanted and given."""
    meant, missed = pair(extracted, expected)
    for got, want in [*zip(extracted, meant, strict=True), *((None, one) for one in missed)]:
        yield above[:-1], bool(got and want), bool(want), bool(got)
        ours, theirs = (dict(own_cells(record or {})) for record in (got, want))
        for name in ours.keys() | theirs.keys():
            yield above + name, ours.get(name) == theirs.get(name), name in theirs, name in ours
        for name in {name for record in (got, want) for name in record or () if table_in(record, name)}:
            yield from _tallies(table_in(got, name), table_in(want, name), f"{above}{name}.")
