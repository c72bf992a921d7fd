"""Known records: reading them, and recognising one although some of its values have changed."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from debye.formats.examples import read_examples
from debye.indexing.folding import canonical, fold
from debye.learning.examples.meanings import figures_in, meanings
from debye.model.records import Loose, Record, paths_and_texts
from debye.pages.shapes import is_wordy
from debye.storage.locations import is_store

MOST_BYTES = 100_000_000
MOST_RECORDS = 5_000
_MOST_ROWS = 20_000
_TELLING_LENGTH, _LONG = 6, 30
_TELLING_COLUMNS = 2.5
_MOST_NAMESAKES, _COMMON = 3, 30
_ITEMS_TYPED = 5


def read_known(given: object, columns: Iterable[str] = ()) -> list[Record]:
    """The last are the latest. Of a store, the current records count. Names are respelled as the dotted `columns`."""
    if isinstance(given, str | os.PathLike) and is_store(given):
        from debye.querying.query import last_records

        given = last_records(given, None, MOST_RECORDS)
    if not isinstance(given, str | os.PathLike | Mapping | list | tuple) and hasattr(given, "__iter__"):
        given = list(given)
    spellings: dict[str, set[str]] = {}
    for steps in (column.split(".") for column in columns):
        for at, step in enumerate(steps):
            spellings.setdefault(_bare(".".join(steps[: at + 1])), set()).add(step)
    records = read_examples(given, "known record", MOST_BYTES)[-MOST_RECORDS:]
    return _renamed(records, "", spellings) if spellings else records


def _bare(name: str) -> str:
    """A header "Unit Price" means the column unit_price."""
    return re.sub("[_-]", "", canonical(name))


def _renamed(value: Any, above: str, spellings: dict[str, set[str]]) -> Any:
    if isinstance(value, list):
        return [_renamed(item, above, spellings) for item in value]
    if not isinstance(value, dict):
        return value
    record = {}
    for name, inner in value.items():
        path = above + _bare(name)
        meant, *others = spellings.get(path, {name})
        is_open = others or meant in value or meant in record
        record[name if is_open else meant] = _renamed(inner, f"{path}.", spellings)
    return record


class Row(NamedTuple):
    """A known record with its own values, by dotted name. Unless it `is_whole`, it may leave out some that it had.

    Only of the `kept` columns does it say that they were empty.
    """

    record: Record
    cells: dict[str, list[str]]
    is_whole: bool
    kept: Container[str] = ()

    def agreement(self, column: str, values: Sequence[str]) -> float | None:
        """From 0 to 1, or None if the record says nothing of them."""
        own = self.cells.get(column, [])
        if self.is_whole or not own:
            return shared(own, values) if own or (values and column in self.kept) else None
        given = set(map(plain, values))
        return sum(plain(value) in given or is_among(value, values[:_ITEMS_TYPED]) for value in own) / len(own)


def values_by_name(record: Record, columns: Container[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for name, text in paths_and_texts(record):
        if name in columns:
            values.setdefault(name, []).append(text)
    return values


class KnownRows:
    """The known records of one table, to be recognised by the values that few of them share."""

    def __init__(self, examples: Sequence[Record], records: Sequence[Record], columns: frozenset[str]) -> None:
        rows = [Row(one, values_by_name(one, columns), False) for one in examples]
        rows += [Row(one, values_by_name(one, columns), True) for one in records[-_MOST_ROWS:]]
        self.columns, kept = columns, {name for row in rows if row.is_whole for name in row.cells}
        unique = {tuple((name, *cell) for name, cell in row.cells.items()): row for row in rows}
        self.rows = [row._replace(kept=kept if row.is_whole else ()) for row in unique.values()]
        self._holders: dict[str, set[int]] = {}
        for at, row in enumerate(self.rows):
            for value in (value for values in row.cells.values() for value in values):
                self._holders.setdefault(plain(value), set()).add(at)
        self.recognise = cache(self._recognise)

    def like(self, cells: Mapping[str, list[str]]) -> Row | None:
        return self.recognise(frozenset(plain(value) for cell in cells.values() for value in cell))

    def _recognise(self, values: frozenset[str]) -> Row | None:
        """`values` are plain. Of records that fit equally well, the latest is taken."""
        votes = Counter[int]()
        for value in values:
            if 0 < len(holders := self._holders.get(value, ())) <= _COMMON:
                votes.update(dict.fromkeys(holders, min(len(value), _LONG) * _COMMON // len(holders)))
        for at in sorted(votes, key=lambda at: (-votes[at], not self.rows[at].is_whole, -at))[:_MOST_NAMESAKES]:
            if self._is_there(self.rows[at], values):
                return self.rows[at]
        return None

    def _is_there(self, row: Row, values: frozenset[str]) -> bool:
        """A book by a known author is not yet a known book."""
        weights, telling = [0.0, 0.0], 0.0
        for cell in row.cells.values():
            own = [one for one in map(plain, cell) if len(self._holders[one]) <= _COMMON and "://" not in one]
            for value in own:
                weights[value in values] += min(len(value), 2 * _LONG) / len(own)
            rare = (one for one in own if one in values and len(self._holders[one]) <= _MOST_NAMESAKES)
            telling += max((min(1.0, len(one) / _TELLING_LENGTH) for one in rare), default=0.0)
        return telling >= _TELLING_COLUMNS or (telling >= 1 and weights[True] > weights[False])


@lru_cache(maxsize=1 << 16)
def plain(value: str) -> str:
    """A new template may set the same words with other signs between them. In a figure, the signs count."""
    return "".join(filter(str.isalnum, fold(value))) if is_wordy(value) and "://" not in value else fold(value)


def shared(known: Sequence[str], values: Sequence[str]) -> float:
    """From 0 to 1: how far two cells hold the same."""
    own = set(map(plain, values))
    same = sum(plain(value) in own or is_among(value, values[:_ITEMS_TYPED]) for value in known)
    return 2 * min(same, len(values)) / (len(values) + len(known))


def is_among(known: str, values: Sequence[str]) -> bool:
    """A known value may have been given a type: a number or date in its own spelling, or an absolute address."""
    if isinstance(known, Loose) and (meant := meanings(known, "")):
        return any(meant & meanings(figure, "") for value in values for _, figure in figures_in(value[:60]))
    return "://" in known and any(len(value) > 3 and fold(known).endswith(fold(value).lstrip(".")) for value in values)
