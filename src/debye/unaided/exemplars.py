"""Examples from many records: a few that show every column, and the lack of each."""

from collections.abc import Collection, Iterator, Sequence

from debye.model.records import Record, is_table

_FEWEST_ITEMS = 2
_MOST_RECORDS = 6
# A column's dotted name, with a value that is wanted, or None for any value, or "" for none.
_Sight = tuple[str, str | None]


def exemplars(records: Sequence[Record], wanted: Collection[tuple[str, str]] = ()) -> list[Record]:
    """They also show the `wanted` values, each with its column's dotted name."""
    return _showing(records, "", set(), wanted)


def _sights(record: Record, above: str, wanted: Collection[tuple[str, str]]) -> Iterator[_Sight]:
    for name, value in record.items():
        yield above + name, None
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                yield from _sights(item, f"{above}{name}.", wanted)
            elif (above + name, item) in wanted:
                yield above + name, item


def _showing(
    records: Sequence[Record], above: str, shown: set[_Sight], wanted: Collection[tuple[str, str]]
) -> list[Record]:
    """What the chosen records show is added to `shown`."""
    names = dict.fromkeys(name for record in records for name in record)
    left: dict[int, set[_Sight]] = {
        at: {*_sights(record, above, wanted), *((above + name, "") for name in names if name not in record)}
        for at, record in enumerate(records)
    }
    chosen: dict[int, Record] = {}
    while left and len(chosen) < _MOST_RECORDS:
        best = max(left, key=lambda at: (sum(1 + (own != "") for _, own in left[at] - shown), len(records[at])))
        if (offer := left.pop(best)) <= shown and len(chosen) >= _FEWEST_ITEMS:
            break
        chosen[best] = {name: _shortened(records[best].get(name), above + name, shown, wanted) for name in names}
        shown.update(sight for sight in offer if sight[0].removeprefix(above) in names)
    return [chosen[at] for at in sorted(chosen)]


def _shortened(value: object, name: str, shown: set[_Sight], wanted: Collection[tuple[str, str]]) -> object:
    if not isinstance(value, list):
        return value
    if is_table(value):
        return _showing(value, f"{name}.", shown, wanted)
    return [
        item for at, item in enumerate(value) if at < _FEWEST_ITEMS or at == len(value) - 1 or (name, item) in wanted
    ]
