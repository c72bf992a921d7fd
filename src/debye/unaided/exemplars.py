"""Examples for a discovered wrapper, from which `learn` can go on: a few records that show every column."""

from collections.abc import Iterator, Sequence

from debye.model.records import Record, is_table

_FEWEST_ITEMS = 2
Path = tuple[str, ...]


def exemplars(records: Sequence[Record]) -> list[Record]:
    return _showing(records, (), set(), _FEWEST_ITEMS)


def _paths(record: Record, above: Path) -> Iterator[Path]:
    for name, value in record.items():
        yield (*above, name)
        for row in value if is_table(value) else ():
            yield from _paths(row, (*above, name))


def _showing(records: Sequence[Record], above: Path, shown: set[Path], fewest: int) -> list[Record]:
    """The columns of the records chosen are added to `shown`, and so is the lack of each that they lack."""
    names = dict.fromkeys(name for record in records for name in record)
    left = {
        at: {*_paths(record, above), *((*above, name, "") for name in names if name not in record)}
        for at, record in enumerate(records)
    }
    chosen: dict[int, Record] = {}
    while left:
        best = max(left, key=lambda at: (len(left[at] - shown), len(left[at])))
        if (offer := left.pop(best)) <= shown and len(chosen) >= fewest:
            break
        chosen[best] = {name: _shortened(records[best].get(name), (*above, name), shown) for name in names}
        shown.update(path for path in offer if not path[-1])
    return [chosen[at] for at in sorted(chosen)]


def _shortened(value: object, path: Path, shown: set[Path]) -> object:
    shown.update([path] if value else [])
    if not isinstance(value, list):
        return value
    return _showing(value, path, shown, _FEWEST_ITEMS) if is_table(value) else value[:_FEWEST_ITEMS]
