"""From a question on a stored table to its records."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from debye.formats.json_records import to_json
from debye.model.errors import ColumnError, QueryError
from debye.model.layout import Layout, layout_of
from debye.model.records import Record
from debye.model.wording import counted, no_such_column, quoted
from debye.querying.columns import Columns
from debye.querying.filtering import Filter
from debye.querying.listing import Listing
from debye.querying.question import Question
from debye.querying.totals import Totals, groups_of
from debye.storage.catalog import Part
from debye.storage.database import Database
from debye.storage.numbers import number_in

Report = Callable[[str], None]


class Source(NamedTuple):
    """A table to ask. With a `run`, as it stood after that."""

    database: Database
    columns: Columns
    run: int | None = None


class Answer(NamedTuple):
    records: Iterable[Record]
    layout: Layout


def answer(source: Source, question: Question, report: Report) -> Answer:
    """The records can be read while the database is open."""
    database, columns, run = source
    chain = columns.catalog.lineage(_unnested(columns, question.unnest))
    has_totals = any(shown.total for shown in question.shown)
    opened = [*chain, *(home.part for home in (groups_of(question, columns).values() if has_totals else ()))]
    kept = Filter(database, columns, run, question.tests, opened)

    @cache
    def numbers(column: str) -> tuple[int, int, str]:
        found = [database.connection.execute(counts).one() for counts in kept.unlike_numbers(column)]
        return sum(own[0] for own in found), sum(own[1] for own in found), next((o[2] for o in found if o[2]), "")

    def is_numeric(column: str) -> bool:
        return 2 * numbers(column)[1] > numbers(column)[0]

    compared = [
        t.column
        for t in question.tests
        if t.operator[0] in "<>" and not t.values[0].is_quoted and number_in(t.values[0].text) is not None
    ]
    added = [
        s.column for s in question.shown if s.total == "sum" or (s.total in ("min", "max") and is_numeric(s.column))
    ]
    for column in dict.fromkeys([*compared, *added]):
        if any("text" in form for form in columns.forms(column)) and (
            others := numbers(column)[0] - numbers(column)[1]
        ):
            report(
                f"{column} has {counted(others, 'value')} that cannot be read as a number, such as "
                f"{quoted(numbers(column)[2])}, and {'is' if others == 1 else 'are'} left out. A column type may help."
            )
    limit = None if question.nest else question.limit
    if has_totals:
        records = list(Totals(database, kept, question, chain[-1], is_numeric).records(limit))
        found = Answer(records, layout_of([dict.fromkeys(shown.name for shown in question.shown), *records]))
    elif totals := [shown.name for shown, _ in question.order if shown.total]:
        raise QueryError(f"To sort by {totals[0]}, select it too.")
    else:
        listing = Listing(database, kept, question, chain)
        found = Answer(listing.records(limit), listing.layout())
    if not question.nest:
        return found
    records = list(islice(_nested(found, question.nest), question.limit))
    return Answer(records, layout_of(records))


def _unnested(columns: Columns, name: str | None) -> Part:
    if name is None:
        return columns.top
    parts = [part for part in columns.catalog.parts if ".".join(part.path) == name]
    if len(parts) != 1 or len(columns.holders(name)) != 1:
        raise QueryError(f"{name} is not simply an inner table or a list, so it cannot be unnested.")
    return parts[0]


def _nested(found: Answer, tables: dict[str, list[str]]) -> Iterator[Record]:
    """Records that agree in all other columns become one. An inner column loses the dotted name of its old table."""
    inner = {column for columns in tables.values() for column in columns}
    if unknown := sorted(inner - found.layout.keys()):
        raise ColumnError(
            f"Only the answer's outermost columns can be nested. {no_such_column(unknown[0], found.layout)}"
        )
    if taken := sorted(tables.keys() & found.layout.keys() - inner):
        raise ColumnError(f"The answer has a column {taken[0]!r} already. Give the new table another name.")
    groups: dict[str, Record] = {}
    for record in found.records:
        outer = {name: value for name, value in record.items() if name not in inner}
        group = groups.setdefault(to_json(sorted(outer.items(), key=lambda pair: pair[0])), outer)
        for table, columns in tables.items():
            short = [column.rpartition(".")[2] for column in columns]
            names = short if len(set(short)) == len(short) else columns
            if row := {name: record[column] for name, column in zip(names, columns, strict=True) if column in record}:
                group.setdefault(table, []).append(row)
    return iter(groups.values())
