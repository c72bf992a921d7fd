"""What the learner doubts and what stands out among the records, as questions that a click answers."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal

from msgspec import Struct

from debye.checking.outliers import outliers_in
from debye.model.doubts import Doubt
from debye.model.records import Record, is_table, rows_at
from debye.model.wording import counted
from debye.webapp.desk import Sheet, walk
from debye.webapp.spots import Route
from debye.wrapper.extractor import Outcome
from debye.wrapper.patterns import column_paths, columns_by_name
from debye.wrapper.profiling import profile_of_records
from debye.wrapper.wrapper import Wrapper, contents_of

_MOST_OF_A_KIND = 12
# Enough to show a column's range.
_RECORDS_COMPARED = 2_000


class Question(Struct):
    """It is about the `value` or the `record` at a route among a page's records, or else a `note` with no answer."""

    text: str
    about: Literal["value", "record", "note"] = "note"
    page: int | None = None
    route: Route = ()
    choices: tuple[str | None, ...] = ()


def questions(wrapper: Wrapper, sheet: Sheet, outcomes: dict[int, Outcome]) -> list[Question]:
    """`outcomes` have the records of each page, by its number, as the pages spell them."""
    found = [_from_doubt(doubt, wrapper, outcomes) for doubt in wrapper.doubts]
    doubted = {(question.page, question.route) for question in found}
    odd = (question for question in _outliers(wrapper, outcomes) if (question.page, question.route) not in doubted)
    return [*found, *islice(odd, _MOST_OF_A_KIND), *_miscounts(sheet, outcomes), *_losses(outcomes)]


def _from_doubt(doubt: Doubt, wrapper: Wrapper, outcomes: dict[int, Outcome]) -> Question:
    path, is_value = column_paths(contents_of(wrapper).records).get(doubt.column, ()), doubt.kind == "value"
    pages = [number for number, outcome in outcomes.items() if outcome.page == doubt.page]
    text = doubt.message.removeprefix(f"On {doubt.page}, ")
    for number in pages if doubt.kind in ("value", "record") else ():
        if route := _route_to(outcomes[number].records, doubt.record, path[:-1] if is_value else path):
            if not is_value:
                return Question(text[0].upper() + text[1:], "record", number, route)
            # A list is corrected by pointing at its items.
            choices = tuple(choice for choice in doubt.choices if not isinstance(choice, list))
            return Question(text[0].upper() + text[1:], "value", number, (*route, path[-1]), choices)
    return Question(doubt.message, page=next(iter(pages), None))


def _route_to(rows: Sequence[Record] | Record, wanted: Record, table: tuple[str, ...]) -> Route | None:
    """To the record of an inner table, which `wanted` shows inside its outer records' own values."""
    own = {name: value for name, value in wanted.items() if not is_table(value) and name not in table[:1]}
    for step, row in [((), rows)] if isinstance(rows, dict) else (((at,), row) for at, row in enumerate(rows)):
        if not isinstance(row, dict) or any(row.get(name) != value for name, value in own.items()):
            continue
        if not table:
            return step
        for inner in rows_at([wanted], table[:1])[:1]:
            if (rest := _route_to(row.get(table[0]) or [], inner, table[1:])) is not None:
                return (*step, table[0], *rest)
    return None


def _outliers(wrapper: Wrapper, outcomes: dict[int, Outcome]) -> Iterator[Question]:
    """The wrapper's profile takes all these records for normal, so each half is held against the other."""
    rules = contents_of(wrapper).records
    paths, values = column_paths(rules), columns_by_name(rules)
    records = [(page, at, record) for page, outcome in outcomes.items() for at, record in enumerate(outcome.records)]
    others = [profile_of_records([record for *_, record in records[half:_RECORDS_COMPARED:2]]) for half in (1, 0)]
    for rank, (page, at, record) in enumerate(records):
        for outlier in outliers_in(record, others[rank % 2], ""):
            wanted = outlier.record
            for name in reversed(paths[outlier.column][:-1]):
                wanted = {name: [wanted]}
            route = _route_to(record, wanted, paths[outlier.column][:-1])
            if route is not None and outlier.column in values:
                reason = outlier.reason if outlier.value else "is missing, although nearly all other records have it"
                route = (at, *route, paths[outlier.column][-1])
                yield Question(f"{outlier.column} {reason}.", "value", page, route, (outlier.value,))


def _miscounts(sheet: Sheet, outcomes: dict[int, Outcome]) -> Iterator[Question]:
    for path, column in (pair for pair in walk(sheet.columns) if pair[1].count and len(pair[0]) > 1):
        counts = [
            sum(len(cell) if isinstance(cell := row.get(path[-1], []), list) else 1 for row in rows)
            for rows in (rows_at(outcome.records, path[:-1]) for outcome in outcomes.values())
        ]
        nearest = min(counts, key=lambda found: abs(found - column.count), default=0)
        if not column.count / 2 <= nearest <= column.count * 2:
            yield Question(
                f"You expect about {column.count:,} of {'.'.join(path)} on a page, but the nearest is {nearest:,}. "
                "Point at one that is missed or wrong."
            )


def _losses(outcomes: dict[int, Outcome]) -> Iterator[Question]:
    if empty := [page for page, outcome in outcomes.items() if not outcome.records]:
        text = f"{counted(len(empty), 'page')} gave no records, such as {outcomes[empty[0]].page}."
        yield Question(f"{text} If it has some, add one as an example.", page=empty[0])
    for name in dict.fromkeys(name for outcome in outcomes.values() for name in outcome.dropped):
        count = sum(outcome.dropped.get(name, 0) for outcome in outcomes.values())
        yield Question(f"Left out, because {name} is mandatory: {counted(count, 'record')}.")
    failures = {one.column: (page, one) for page in reversed(outcomes) for one in reversed(outcomes[page].unconverted)}
    for column, (page, failure) in failures.items():
        yield Question(f"Not converted: {failure}. Such texts are kept in {column}_raw.", page=page)
