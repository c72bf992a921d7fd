"""Querying a store, a file of records or a view."""

import logging
import os
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from debye.formats.files import FilePath, read_bytes
from debye.model.errors import QueryError
from debye.model.records import Record
from debye.pages.html import decode
from debye.querying.answering import Answer, Report, Source, answer
from debye.querying.question import Question, Reader, Words
from debye.querying.skeleton import read_filled, skeleton_of
from debye.querying.sources import Records, loaded, opened
from debye.querying.view_file import is_view, read_view
from debye.querying.views import work_out

_LOG = logging.getLogger("debye")
_MOST_BYTES = 1_000_000


def query(
    source: Records,
    *,
    where: Words = (),
    select: Words = (),
    sort: Words = (),
    limit: int | None = None,
    unnest: str | None = None,
    nest: Mapping[str, Words] | Words = (),
    file: FilePath | None = None,
    table: str | None = None,
    run: int | None = None,
    report: Report = _LOG.warning,
) -> list[Record]:
    """The records of a store, a file, a view or a list that meet the conditions, such as "books.price < 20".

    `file` is a filled-in skeleton, to which the other arguments add. `report` is told of values that a comparison
    had to leave out, and of a view's unmatched and doubtful records.
    """
    with asking(source, table, run, report) as opened_source:
        return list(ask(opened_source, where, select, sort, limit, unnest, nest, file, report).records)


def skeleton(source: Records, *, table: str | None = None) -> str:
    """The columns as an empty query, to fill in."""
    with asking(source, table, None, lambda _: None) as found:
        return skeleton_of(found.columns)


def matches(view: FilePath) -> list[Record]:
    """What a view's join left unmatched, found doubtful, or found in conflict."""
    return work_out(view, _LOG.warning).remarks


def files_of(source: FilePath) -> list[FilePath]:
    """It, and what it reads if it is a view."""
    sources = read_view(source).sources.values() if is_view(source) else ()
    return [source, *(Path(source).parent / own.location for own in sources)]


def last_records(store: FilePath, table: str | None, count: int) -> list[Record]:
    with opened(store, table) as source:
        return list(deque(answer(source, Question(), _LOG.warning).records, count))


@contextmanager
def asking(source: Records, table: str | None, run: int | None, report: Report) -> Iterator[Source]:
    if not is_view(source) or table or run is not None:
        with opened(source, table, run) as found:
            yield found
        return
    path = cast(FilePath, source)
    records, layout, remarks = work_out(path, report)
    if counts := Counter(remark["kind"] for remark in remarks):
        listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items()).replace("conflict", "in conflict")
        report(f"Of the sources' records: {listed}. `debye matches {os.fspath(path)}` lists them.")
    with loaded(records, layout) as found:
        yield found


def ask(
    source: Source,
    where: Words,
    select: Words,
    sort: Words,
    limit: int | None,
    unnest: str | None,
    nest: Mapping[str, Words] | Words,
    file: FilePath | None,
    report: Report,
) -> Answer:
    if not source.columns.catalog.order:
        report("There are no records, and so no columns to ask about.")
        return Answer([], {})
    reader = Reader(source.columns.paths)
    if file is not None:
        if len(content := read_bytes(file, QueryError)) > _MOST_BYTES:
            raise QueryError(f"{os.fspath(file)} is larger than 1 MB, the limit for a query. Is it one?")
        read_filled(decode(content), os.fspath(file), reader)
    reader.where(where)
    reader.select(select)
    reader.sort(sort)
    reader.limit(limit)
    reader.unnest(unnest)
    reader.nest(nest)
    return answer(source, reader.question, report)
