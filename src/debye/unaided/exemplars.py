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
    """The columns of the records chosen are added to `shown`."""
    left = {at: set(_paths(record, above)) for at, record in enumerate(records)}
    chosen: dict[int, Record] = {}
    while left:
        best = max(left, key=lambda at: (len(left[at] - shown), len(left[at])))
        if left.pop(best) <= shown and len(chosen) >= fewest:
            break
        chosen[best] = {name: _shortened(value, (*above, name), shown) for name, value in records[best].items()}
    return [chosen[at] for at in sorted(chosen)]


def _shortened(value: object, path: Path, shown: set[Path]) -> object:
    shown.add(path)
    if not isinstance(value, list):
        return value
    return _showing(value, path, shown, _FEWEST_ITEMS) if is_table(value) else value[:_FEWEST_ITEMS]
