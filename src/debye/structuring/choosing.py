"""Choosing examples from assembled records: a few that hold the values which the user gave."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from debye.indexing.folding import fold
from debye.model.records import Record, is_table, leaves
from debye.structuring.placing import Value

_MOST_RECORDS = 6
_FEWEST_ITEMS = 2


def examples_from(records: Sequence[Record], given: Collection[Value]) -> list[Record]:
    return _covering(records, Counter(Value(value.column, fold(value.text)) for value in given), 1)


def without_repeats(examples: Sequence[Record]) -> list[Record]:
    """A value that an earlier example has too is easily taken from the wrong record."""
    return [
        {name: value for name, value in record.items() if all(other.get(name) != value for other in examples[:at])}
        for at, record in enumerate(examples)
    ]


def values_in(record: Record) -> Iterator[Value]:
    return (Value(name, fold(text)) for name, text in leaves(record) if text is not None)


def _covering(records: Sequence[Record], wanted: Counter[Value], fewest: int) -> list[Record]:
    """What the records chosen hold is taken from `wanted`."""
    left = {at: set(values_in(record)) for at, record in enumerate(records)}
    chosen: dict[int, Record] = {}
    while left and len(chosen) < _MOST_RECORDS:
        best = max(left, key=lambda at: (len(left[at] & wanted.keys()), len({value.column for value in left[at]})))
        if left.pop(best).isdisjoint(wanted) and len(chosen) >= fewest:
            break
        chosen[best] = {name: _trimmed(name, value, wanted) for name, value in records[best].items()}
    return [chosen[at] for at in sorted(chosen)]


def _trimmed(name: str, value: object, wanted: Counter[Value]) -> object:
    if isinstance(value, list):
        rows = _covering(value if is_table(value) else [{name: text} for text in value], wanted, _FEWEST_ITEMS)
        return rows if is_table(value) else [row[name] for row in rows]
    wanted -= Counter([Value(name, fold(str(value)))])
    return value
