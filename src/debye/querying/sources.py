"""Opening whatever can be asked: a store, a file of records, records in hand, or a view."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from debye.formats.files import FilePath
from debye.formats.input import read_records
from debye.model.errors import QueryError, StoreError
from debye.model.layout import Layout
from debye.model.records import Record
from debye.querying.answering import Source
from debye.querying.columns import Columns
from debye.storage.catalog import load_catalog, sql_name
from debye.storage.database import connect
from debye.storage.locations import is_store, shown
from debye.storage.runs import table_of
from debye.storage.writing import RunWriter, StoredPage
from debye.wrapper.file import FORMAT

Records = FilePath | Iterable[Record]


@contextmanager
def opened(source: Records, table: str | None = None, run: int | None = None) -> Iterator[Source]:
    if not isinstance(source, str | os.PathLike) or not is_store(source):
        if table or run is not None:
            name = shown(source) if isinstance(source, str | os.PathLike) else "A list of records"
            raise QueryError(f"{name} is no store, so it has no tables or runs to choose from.")
        with loaded(_read(source) if isinstance(source, str | os.PathLike) else source, {}) as found:
            yield found
        return
    with connect(source) as database:
        database.start_reading()
        own = table if run is None else table_of(database, run)
        if table and own and sql_name(table) != sql_name(own):
            raise StoreError(f"Run {run} is of the table {own}, and not of {table}.")
        yield Source(database, Columns(load_catalog(database, own), has_origins=True), run)


def _read(path: FilePath) -> list[Record]:
    records = read_records(path)
    if len(records) == 1 and records[0].get("format") == FORMAT:
        raise QueryError(f"{os.fspath(path)} is a wrapper. Query the records that `debye extract` writes with it.")
    return records


@contextmanager
def loaded(records: Iterable[Record], layout: Layout) -> Iterator[Source]:
    """In a temporary store, so that there is one way to answer a query."""
    with connect(None) as database:
        writer = RunWriter(database, "records", layout, (), None, replace=False)
        writer.write([StoredPage("page", None, list(records))])
        writer.finish()
        yield Source(database, Columns(load_catalog(database, None), has_origins=False))
