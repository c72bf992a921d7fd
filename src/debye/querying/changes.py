"""What was added, removed and changed between two runs of a store."""

import logging
from collections.abc import Iterator, Sequence

from debye.formats.files import FilePath
from debye.model.errors import StoreError
from debye.model.records import OUTLIERS, PAGE_COLUMNS, Record
from debye.model.wording import counted
from debye.querying.answering import Report, Source, answer
from debye.querying.columns import Columns
from debye.querying.question import Question
from debye.storage.catalog import load_catalog
from debye.storage.database import Database, connect
from debye.storage.keys import key_columns, keyed_part
from debye.storage.runs import ACCEPTED, runs_in, table_of

_LOG = logging.getLogger("debye")
_Keyed = dict[tuple[object, ...], list[Record]]


def changes(
    store: FilePath,
    *,
    table: str | None = None,
    key: str | Sequence[str] = (),
    since: int | None = None,
    until: int | None = None,
    report: Report = _LOG.warning,
) -> list[Record]:
    """Compare the table as it stood after two runs, by default the last two that were accepted.

    `_change` is "added", "removed" or "changed". A changed record comes once for each `_column`, with its
    `_old` and `_new` value.
    """
    with connect(store) as database:
        database.start_reading()
        given = [table_of(database, run) for run in (since, until) if run is not None]
        catalog = load_catalog(database, table or next(iter(given), None))
        if set(given) - {catalog.name}:
            raise StoreError(f"Not all of these runs are of the table {catalog.name}. `debye runs` lists them.")
        if not (names := key_columns(catalog, key) if key else catalog.key):
            raise StoreError(f"{catalog.name} has no key. Give --key and the columns that tell its records apart.")
        columns, runs = Columns(catalog, has_origins=False), _runs(database, catalog.name, since, until)
        old, new = (_keyed(Source(database, columns, run), names) for run in runs)
    if shared := [values for state in (old, new) for values, own in state.items() if len(own) > 1 or None in values]:
        report(
            f"The key does not tell all records apart. Shared or lacking: {counted(len(set(shared)), 'key')}, such as "
            f"{', '.join(map(str, shared[0]))}. Their changes show as removed and added."
        )
    return [change for values in new | old for change in _compared(old.get(values, []), new.get(values, []), names)]


def _runs(database: Database, table: str, since: int | None, until: int | None) -> tuple[int, int]:
    accepted = [run.number for run in runs_in(database, table) if run.state == ACCEPTED]
    last = until or next(reversed(accepted), 0)
    if not (first := since or max((number for number in accepted if number < last), default=0)) or not last:
        raise StoreError(f"{table} has no two accepted runs to compare. `debye runs` lists its runs.")
    return first, last


def _keyed(source: Source, key: Sequence[str]) -> _Keyed:
    """The records of the table that the key is in, with their outer values. An exact copy counts once."""
    question = Question(unnest=".".join(keyed_part(source.columns.catalog, key).path) or None)
    keyed: _Keyed = {}
    for nested in answer(source, question, _LOG.warning).records:
        record = {name: value for name, value in _spread(nested, "") if name not in (*PAGE_COLUMNS, OUTLIERS)}
        is_childless = question.unnest and not any(name.startswith(f"{question.unnest}.") for name in record)
        if not is_childless and record not in (own := keyed.setdefault(tuple(map(record.get, key)), [])):
            own.append(record)
    return keyed


def _spread(record: Record, above: str) -> Iterator[tuple[str, object]]:
    for name, value in record.items():
        yield from _spread(value, f"{above}{name}.") if isinstance(value, dict) else [(above + name, value)]


def _compared(old: list[Record], new: list[Record], key: Sequence[str]) -> Iterator[Record]:
    if len(old) == len(new) == 1 and all(new[0].get(name) is not None for name in key):
        for name in (name for name in old[0] | new[0] if old[0].get(name) != new[0].get(name)):
            sides = {side: own[0][name] for side, own in (("_old", old), ("_new", new)) if own[0].get(name) is not None}
            yield {"_change": "changed", **{part: new[0][part] for part in key}, "_column": name, **sides}
    else:
        yield from ({"_change": "removed", **record} for record in old if record not in new)
        yield from ({"_change": "added", **record} for record in new if record not in old)
