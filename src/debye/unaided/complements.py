"""Two columns that fill each other's gaps, such as a price and the price of an offer, as one."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from debye.unaided.raw import RawColumn
from debye.unaided.value_kinds import kind_of_values

_MOST_COMPARED = 40
_FULL = 0.9
_TIMES_AS_LONG = 3


def complements(columns: Sequence[RawColumn], records: int) -> Iterator[RawColumn]:
    """Only where a column has just one such partner, since a choice among several would be a guess."""
    gappy = [one for one in columns if len(one.values) < records][:_MOST_COMPARED]
    sorts = {one: (one.is_text or one.read, one.label, kind_of_values(list(one.values.values()))) for one in gappy}
    lengths = {one: fmean(map(len, one.values.values())) for one in gappy}

    def fill(first: RawColumn, second: RawColumn) -> bool:
        shorter, longer = sorted((lengths[first], lengths[second]))
        is_alike = sorts[first] == sorts[second] and longer <= _TIMES_AS_LONG * shorter
        is_full = len(first.values) + len(second.values) >= _FULL * records
        return is_alike and is_full and first.values.keys().isdisjoint(second.values)

    for at, first in enumerate(gappy):
        partners = {tuple(one.values.items()): one for one in gappy if fill(first, one)}
        if len(partners) == 1 and (second := partners.popitem()[1]) in gappy[at:]:
            values, holders = dict(sorted((first.values | second.values).items())), first.holders | second.holders
            marks = {name: min(amount, second.marks.get(name, 0.0)) for name, amount in first.marks.items()}
            marks["found: two that fill each other's gaps"] = 1.0
            yield RawColumn(values, holders, first.read, first.label, marks, origin=(*first.origin, *second.origin))
