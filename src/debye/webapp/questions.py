"""What the learner doubts and what stands out among the records, as questions that a click answers."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from debye.checking.outliers import outliers_in
from debye.learning.review.replay import shortfall
from debye.model.doubts import Choice, Doubt
from debye.model.records import Record, is_table, paths_and_texts, rows_at, texts, without_tables
from debye.model.wording import counted, some
from debye.webapp.advice import plainly
from debye.webapp.desk import Path, Row, Sheet, walk
from debye.webapp.left_out import Landmark, landmark_of, rows_that_teach
from debye.webapp.sheets import records_of
from debye.webapp.spots import Route
from debye.webapp.teaching import Taught
from debye.webapp.work import digest
from debye.wrapper.extractor import Outcome
from debye.wrapper.patterns import column_paths, columns_by_name
from debye.wrapper.profiling import profile_of_records
from debye.wrapper.wrapper import Wrapper, contents_of

_MOST_OF_A_KIND = 12
# Enough to show a column's range.
_RECORDS_COMPARED = 2_000


class Question(Struct):
    """It is about the `value` or the `record` at a route among a page's records, or else a `note` with no answer.

    One about a `repair` is about a value that stands for its column. One about what is `left out` has the `rows` that
    would teach it, and a `landmark`. The `key` stays when the answer changes the value, or the question its words.
    """

    text: str
    about: Literal["value", "record", "left out", "repair", "note"] = "note"
    page: int | None = None
    route: Route = ()
    choices: tuple[Choice, ...] = ()
    rows: list[Row] = []
    landmark: Landmark | None = None
    key: str = ""


def questions(taught: Taught, sheet: Sheet, outcomes: dict[int, Outcome]) -> list[Question]:
    """`outcomes` have the records of each page, by its number, as the pages spell them."""
    # One note tells of all the pages that gave nothing. It comes first if the learner doubts that they have nothing.
    doubts = [own for own in taught.wrapper.doubts if own.kind != "left out" or any(texts(own.record))]
    empty, is_urgent = list(_empty_pages(outcomes)), len(doubts) < len(taught.wrapper.doubts)
    # The repair's own doubts are asked as questions about its columns.
    unsure = {".".join(path) for path, column in walk(sheet.columns) if column.unsure}
    doubts = [doubt for doubt in doubts if doubt.column not in unsure]
    found = [_from_doubt(doubt, taught, sheet, outcomes) for doubt in doubts]
    doubted, examples = {(question.page, question.route) for question in found}, records_of(sheet.rows, sheet.columns)
    odd = (
        question
        for question in _outliers(taught.wrapper, outcomes)
        if (question.page, question.route) not in doubted and not _is_shown(question, outcomes, examples)
    )
    asked = [_keyed(question, outcomes) for question in (*found, *islice(odd, _MOST_OF_A_KIND))]
    asked = [*empty, *asked] if is_urgent else [*asked, *empty]
    every = [*_repairs(sheet, outcomes), *asked, *_miscounts(sheet, outcomes), *_losses(outcomes)]
    return [_without_folder(own, outcomes[own.page].page) if own.page is not None else own for own in every]


def _without_folder(question: Question, page: str) -> Question:
    return question if "://" in page else replace(question, text=question.text.replace(page, PurePath(page).name))


def _from_doubt(doubt: Doubt, taught: Taught, sheet: Sheet, outcomes: dict[int, Outcome]) -> Question:
    contents, is_value = contents_of(taught.wrapper), doubt.kind == "value"
    path = column_paths(contents.records).get(doubt.column, ())
    pages = [number for number, outcome in outcomes.items() if outcome.page == doubt.page]
    text = plainly(doubt.message.removeprefix(f"On {doubt.page}, "))
    text = text[0].upper() + text[1:]
    if doubt.kind == "left out" and pages:
        rows, element = rows_that_teach(doubt, contents, sheet.columns), taught.making.left_out.get(doubt.key)
        landmark = None if element is None else landmark_of(element)
        return Question(text, "left out", pages[0], rows=rows, landmark=landmark, key=doubt.key)
    for number in pages if doubt.kind in ("value", "record") else ():
        if routes := list(_routes_to(outcomes[number].records, doubt.record, path[:-1] if is_value else path)):
            route = routes[min(taught.making.twins.get(doubt.key, 0), len(routes) - 1)]
            if is_value:
                return Question(text, "value", number, (*route, path[-1]), doubt.choices)
            return Question(text, "record", number, route)
    return Question(plainly(doubt.message), page=next(iter(pages), None))


def _routes_to(rows: Sequence[Record] | Record, wanted: Record, table: tuple[str, ...]) -> Iterator[Route]:
    """To the records of an inner table that are as `wanted` shows one, inside its outer records' own values."""

    def own(record: Record) -> Record:
        return {name: value for name, value in without_tables(record).items() if value and name not in table[:1]}

    for step, row in [((), rows)] if isinstance(rows, dict) else (((at,), row) for at, row in enumerate(rows)):
        if not isinstance(row, dict) or own(row) != own(wanted):
            continue
        if not table:
            yield step
        for inner in rows_at([wanted], table[:1])[:1] if table else ():
            yield from ((*step, table[0], *rest) for rest in _routes_to(row.get(table[0]) or [], inner, table[1:]))


def _subject(question: Question, outcome: Outcome) -> tuple[Record, Path]:
    """The own values of the record that is asked about, and the names that lead to the column or table."""
    record: Any = outcome.records
    for step in question.route[:-1] if question.about == "value" else question.route:
        record = record[step]
    return without_tables(record), tuple(step for step in question.route if isinstance(step, str))


def _keyed(question: Question, outcomes: dict[int, Outcome]) -> Question:
    if question.page is None or not question.route:
        return question
    record, names = _subject(question, outcome := outcomes[question.page])
    column, table = (names[-1], names[:-1]) if question.about == "value" else ("", names)

    def name_of(row: Record) -> str:
        """Its first other value, which stays when further columns are added."""
        return next((text for name, text in paths_and_texts(without_tables(row)) if name != column), "")

    alike = [route for route, row in _rows_at(outcome.records, table) if name_of(row) == name_of(record)]
    rank = sum(route < question.route[: len(route)] for route in alike)
    subject = [question.about, names, PurePath(outcome.page).name, name_of(record), rank]
    return replace(question, key=digest(msgspec.json.encode(subject)))


def _is_shown(question: Question, outcomes: dict[int, Outcome], examples: Sequence[Record]) -> bool:
    """Whether an example has the value that stands out, in the same record."""
    record, names = _subject(question, outcomes[question.page or 0])
    rows = rows_at(examples, names[:-1])
    return any(names[-1] in row and not shortfall(without_tables(row), [record]) for row in rows)


def _repairs(sheet: Sheet, outcomes: dict[int, Outcome]) -> Iterator[Question]:
    for path, column in (pair for pair in walk(sheet.columns) if pair[1].unsure):
        name, key = ".".join(path), f"repair {column.id}"
        rows = ((page, *own) for page, outcome in outcomes.items() for own in _rows_at(outcome.records, path[:-1]))
        for page, route, row in (own for own in rows if without_tables(own[2]).get(column.name)):
            text = f"The repair is not sure of {name}: {column.unsure}. Is {some(texts(row[column.name]))} right here?"
            yield Question(text, "repair", page, (*route, column.name), (row[column.name],), key=key)
            break
        else:
            yield Question(f"The repair found no {name}. If the pages have it, point at it in an example.", key=key)


def _rows_at(value: Any, table: Path) -> Iterator[tuple[Route, Record]]:
    """The records of an inner table, each with its route."""
    if is_table(value):
        yield from (((at, *rest), own) for at, row in enumerate(value) for rest, own in _rows_at(row, table))
    elif isinstance(value, dict) and table:
        yield from (((table[0], *rest), own) for rest, own in _rows_at(value.get(table[0]), table[1:]))
    elif isinstance(value, dict):
        yield (), value


def _outliers(wrapper: Wrapper, outcomes: dict[int, Outcome]) -> Iterator[Question]:
    """The wrapper's profile takes all these records for normal, so each half is held against the other."""
    rules = contents_of(wrapper).records
    paths, values = column_paths(rules), columns_by_name(rules)
    records = [(page, at, record) for page, outcome in outcomes.items() for at, record in enumerate(outcome.records)]
    others = [profile_of_records([record for *_, record in records[half:_RECORDS_COMPARED:2]]) for half in (1, 0)]
    for rank, (page, at, record) in enumerate(records):
        for outlier in outliers_in(record, others[rank % 2], ""):
            rows = _rows_at(record, paths[outlier.column][:-1])
            route = next((own for own, row in rows if without_tables(row) == without_tables(outlier.record)), None)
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


def _empty_pages(outcomes: dict[int, Outcome]) -> Iterator[Question]:
    if empty := [page for page, outcome in outcomes.items() if not outcome.records]:
        text = f"{counted(len(empty), 'page')} gave no records, such as {outcomes[empty[0]].page}."
        yield Question(f"{text} If it has some, add one as an example.", page=empty[0])


def _losses(outcomes: dict[int, Outcome]) -> Iterator[Question]:
    for name in dict.fromkeys(name for outcome in outcomes.values() for name in outcome.dropped):
        count = sum(outcome.dropped.get(name, 0) for outcome in outcomes.values())
        yield Question(f"Left out, because {name} is mandatory: {counted(count, 'record')}.")
    failures = {one.column: (page, one) for page in reversed(outcomes) for one in reversed(outcomes[page].unconverted)}
    for column, (page, failure) in failures.items():
        yield Question(f"Not converted: {failure}. Such texts are kept in {column}_raw.", page=page)
