"""Hot Cycles (dissertation, section 4.4): from each page's sequence of values to nested records.

A cycle is a stretch between two occurrences of one symbol in which nothing repeats. The innermost hot one becomes a
list or a table, which is a new symbol, until no cycle is left. Only cycles that occur are tried, so this is polynomial.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import Any, NamedTuple

from debye.model.records import Record, is_table

# A cycle rarer than this, for its symbols, is taken for a missed or a stray value.
_HOT = 0.04
_MOST = 0.8


class Occurrence(NamedTuple):
    """`depth` is that of the innermost element which holds it and the occurrence before it."""

    symbol: str
    value: Any
    depth: int = 0


Sequences = Sequence[Sequence[Occurrence]]
Cycle = frozenset[str]


class _Gap(NamedTuple):
    """What stands between two stretches of a cycle's symbols, and the depth of each joint from one to the other."""

    symbols: list[str]
    depths: list[int]
    is_first: bool
    is_last: bool


def assemble(pages: Sequences) -> list[list[Record]]:
    """The records of each page."""
    taken = {found.symbol for page in pages for found in page}
    while members := _next_table(pages):
        is_list = len(members) == 1 and all(
            not isinstance(found.value, list) for page in pages for found in page if found.symbol in members
        )
        name = min(members) if is_list else _fresh_name(taken)
        edges = None if is_list else _edges(pages, members)
        pages = [list(_collapsed(page, members, name, edges)) for page in pages]
    records = [_record(page) for page in pages]
    _zip_lists(records, taken)
    if len(names := {name for record in records for name in record}) > 1:
        return [[record] if record else [] for record in records]
    return [[row for name in names for row in _rows(name, record.get(name, []))] for record in records]


def _zip_lists(records: Sequence[Record], taken: set[str]) -> None:
    """Lists that are as long as each other in every record are the columns of one table, laid out side by side."""
    by_lengths: dict[tuple[int, ...], list[str]] = {}
    for name in dict.fromkeys(name for record in records for name in record):
        cells = [record.get(name, []) for record in records]
        if any(map(is_table, cells)):
            _zip_lists([row for cell in cells if is_table(cell) for row in cell], taken)
        elif all(isinstance(cell, list) for cell in cells):
            by_lengths.setdefault(tuple(map(len, cells)), []).append(name)
    for lengths, names in by_lengths.items():
        # One length throughout may only say how many values the user gave.
        if len(names) > 1 and len(set(lengths) - {0}) > 1:
            table = _fresh_name(taken)
            for record in (record for record in records if names[0] in record):
                rows = zip(*(record.pop(name) for name in names), strict=True)
                record[table] = [dict(zip(names, row, strict=True)) for row in rows]


def _rows(name: str, value: Any) -> list[Record]:
    items = value if isinstance(value, list) else [value]
    return [item if isinstance(item, dict) else {name: item} for item in items]


def _fresh_name(taken: set[str]) -> str:
    names = ("items" if number == 1 else f"items_{number}" for number in range(1, len(taken) + 2))
    taken.add(name := next(name for name in names if name not in taken))
    return name


def _next_table(pages: Sequences) -> Cycle | None:
    """The symbols of the shortest hot cycle, with those that are optional in it."""
    counts = Counter(found.symbol for page in pages for found in page)
    cycles = _cycles(pages)
    for cycle in sorted(cycles, key=lambda cycle: (len(cycle), -len(cycles[cycle]), sorted(cycle))):
        if len(cycles[cycle]) >= _HOT * min(counts[symbol] for symbol in cycle):
            gaps = [gap for page in pages for gap in _gaps(page, cycle)]
            having = sum(any(found.symbol in cycle for found in page) for page in pages)
            between, within = (median(joints[at] for joints in cycles[cycle]) for at in (0, -1))
            optional = _optional(cycle, gaps, having, between, is_flat=within == between)
            holding = [own for gap in gaps if (own := [symbol for symbol in gap.symbols if symbol in optional])]
            inner = sum(len(set(own)) < len(own) for own in holding)
            # What repeats inside a record has a cycle of its own, which must come first.
            if inner <= (1 - _MOST) * len(holding):
                return cycle | optional
    return None


def _cycles(pages: Sequences) -> dict[Cycle, list[list[int]]]:
    """For each time that a cycle is seen, the depths of its two loosest joints. A record ends at the first."""
    cycles: dict[Cycle, list[list[int]]] = {}
    for page in pages:
        latest, clear_from = dict[str, int](), 0
        for at, found in enumerate(page):
            if (earlier := latest.get(found.symbol, -1)) >= clear_from:
                stretch = page[earlier + 1 : at + 1]
                joints = sorted(o.depth for o in stretch)[:2]
                cycles.setdefault(frozenset(o.symbol for o in stretch), []).append(joints)
                clear_from = earlier + 1
            latest[found.symbol] = at
    return cycles


def _gaps(page: Sequence[Occurrence], cycle: Cycle) -> Iterator[_Gap]:
    places = [at for at, found in enumerate(page) if found.symbol in cycle]
    for before, after in pairwise([-1, *places, len(page)] if places else []):
        if between := page[before + 1 : after]:
            depths = [found.depth for found in page[before + 1 : after + 1]]
            yield _Gap([found.symbol for found in between], depths, before < 0, after == len(page))


def _optional(cycle: Cycle, gaps: list[_Gap], pages: int, between_records: float, is_flat: bool) -> set[str]:
    """The symbols around a cycle that belong to its records, and not to an outer one.

    The markup decides if it binds a symbol to a record more, or less, tightly than one record to the next.
    Otherwise it is outer if it opens the pages, or closes a list, or never parts two records without one that does.
    """
    bonds: dict[str, list[int]] = {}
    for gap in gaps:
        for at, symbol in enumerate(gap.symbols):
            back = -1 if gap.is_first else min(gap.depths[: at + 1])
            bonds.setdefault(symbol, []).append(max(back, -1 if gap.is_last else min(gap.depths[at + 1 :])))
    inside = {symbol for symbol, depths in bonds.items() if median(depths) > between_records}
    outside = {symbol for symbol, depths in bonds.items() if median(depths) < between_records}
    middle = [gap for gap in gaps if not gap.is_first and not gap.is_last]
    opening = Counter(symbol for gap in gaps if gap.is_first for symbol in set(gap.symbols))
    closing = Counter(symbol for gap in gaps if gap.is_last for symbol in set(gap.symbols))
    only_closing = closing.keys() - opening.keys() - {symbol for gap in middle for symbol in gap.symbols}
    framing = opening | Counter({s: n for s, n in closing.items() if len(cycle) == 1 or (s in only_closing and n > 1)})
    outside |= {symbol for symbol, count in framing.items() if count >= _MOST * pages} - inside
    alone = Counter(symbol for gap in middle if outside.isdisjoint(gap.symbols) for symbol in gap.symbols)
    last = {s for gap in gaps if gap.is_last and outside.isdisjoint(gap.symbols) for s in gap.symbols} & only_closing
    parting = {symbol for symbol, count in alone.items() if count >= (1 - _MOST) * len(bonds[symbol])}
    if len(cycle) == 1 and between_records:
        # What the markup sets among a list's items, as if it were one, is a heading.
        return inside
    return inside | parting | (last if is_flat else set())


def _runs(page: Sequence[Occurrence], members: Cycle) -> Iterator[tuple[bool, list[Occurrence]]]:
    return ((is_member, list(run)) for is_member, run in groupby(page, lambda found: found.symbol in members))


class _Edges(NamedTuple):
    """For each symbol, the shares of the runs with it that begin with it, and that end with it."""

    opens: dict[str, float]
    closes: dict[str, float]


def _edges(pages: Sequences, members: Cycle) -> _Edges:
    runs = [run for page in pages for is_member, run in _runs(page, members) if is_member]
    having = Counter(symbol for run in runs for symbol in {found.symbol for found in run})
    counts = (Counter(run[end].symbol for run in runs) for end in (0, -1))
    return _Edges(*({symbol: own[symbol] / count for symbol, count in having.items()} for own in counts))


def _collapsed(page: Sequence[Occurrence], members: Cycle, name: str, edges: _Edges | None) -> Iterator[Occurrence]:
    """Each run of the members as one table, or without `edges` as one list."""
    for is_member, run in _runs(page, members):
        if not is_member:
            yield from run
        elif edges is None:
            yield Occurrence(name, [found.value for found in run], run[0].depth)
        else:
            yield Occurrence(name, [_record(row) for row in _tuples(run, edges)], run[0].depth)


def _tuples(run: list[Occurrence], edges: _Edges) -> Iterator[list[Occurrence]]:
    """When a symbol recurs, a record has ended since.

    It ends at the loosest joint; else between what tends to close one and to open one; else before a list's heading.
    """

    def merit(cut: int) -> tuple[int, float, bool, int]:
        before, after = run[cut - 1], run[cut]
        is_heading = isinstance(before.value, list) and not isinstance(after.value, list)
        return -after.depth, edges.closes[before.symbol] + edges.opens[after.symbol], is_heading, cut

    start, latest = 0, dict[str, int]()
    for at, found in enumerate(run):
        if (earlier := latest.get(found.symbol, -1)) >= start:
            end = max(range(earlier + 1, at + 1), key=merit)
            yield run[start:end]
            start = end
        latest[found.symbol] = at
    yield run[start:]


def _record(row: Sequence[Occurrence]) -> Record:
    record: Record = {}
    for found in row:
        if isinstance(record.setdefault(found.symbol, found.value), list) and record[found.symbol] is not found.value:
            record[found.symbol] = [*record[found.symbol], *found.value]
    return record
