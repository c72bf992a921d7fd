"""The query that is written in the example table's skeleton."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from debye.model.errors import ColumnError, QueryError
from debye.model.layout import Layout
from debye.model.records import Record
from debye.querying.answering import Answer, Report, answer
from debye.querying.question import Reader
from debye.querying.skeleton import read_filled
from debye.querying.sources import loaded
from debye.webapp.desk import Column, walk


def filled_skeleton(columns: Sequence[Column]) -> str:
    """As `debye query --file` takes it, with only the columns that are asked something. Empty if none is."""
    lines = (
        f'{"    " * (len(path) - 1)}"{column.name.replace(chr(34), chr(34) * 2)}": {" ".join(column.ask.split())}'
        for path, column in walk(columns)
        if any(own.ask.strip() for _, own in walk([column]))
    )
    return "".join(f"{line.rstrip()}\n" for line in lines)


@contextmanager
def answered(records: Sequence[Record], layout: Layout, columns: Sequence[Column], report: Report) -> Iterator[Answer]:
    with loaded(records, layout) as source:
        reader = Reader(source.columns.paths)
        try:
            read_filled(filled_skeleton(columns), "The query", reader)
        except (ColumnError, QueryError) as error:
            # The user sees cells, and no lines to count.
            raise QueryError(str(error.__cause__ or error)) from error
        yield answer(source, reader.question, report)
