"""Two columns that fill each other's gaps, such as a price and the price of an offer, as one."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from debye.unaided.raw import RawColumn
from debye.unaided.value_kinds import kind_of_values

_MOST_COMPARED = 40
_FULL = 0.9
_TIMES_AS_LONG = 3


def complements(columns: Sequence[RawColumn], records: int) -> Iterator[RawColumn]:
    gappy = [one for one in columns if len(one.values) < records][:_MOST_COMPARED]
    sorts = {one: (one.is_text or one.read, one.label, kind_of_values(list(one.values.values()))) for one in gappy}
    lengths = {one: fmean(map(len, one.values.values())) for one in gappy}
    for pair in combinations(gappy, 2):
        fewer, more = sorted(pair, key=lambda one: len(one.values))
        shorter, longer = sorted(map(lengths.__getitem__, pair))
        is_alike = sorts[fewer] == sorts[more] and longer <= _TIMES_AS_LONG * shorter
        is_full = len(fewer.values) + len(more.values) >= _FULL * records
        if is_alike and is_full and fewer.values.keys().isdisjoint(more.values):
            values, holders = dict(sorted((more.values | fewer.values).items())), more.holders | fewer.holders
            marks = {name: min(amount, fewer.marks.get(name, 0.0)) for name, amount in more.marks.items()}
            marks["found: two that fill each other's gaps"] = 1.0
            yield RawColumn(values, holders, more.read, more.label, marks, origin=(*more.origin, *fewer.origin))
