"""What a repaired wrapper keeps besides its rules: examples, doubts, a confidence and a profile."""

from collections.abc import Collection, Iterator, Sequence
from math import floor
from typing import Any

from msgspec.structs import replace

from debye.indexing.bitsets import members
from debye.model.doubts import Choice, Confidence, Doubt, name_of
from debye.model.records import Record, is_table, paths_and_texts, rows_at, texts, without_tables
from debye.model.wording import some
from debye.pages.page import Page
from debye.repairing.judging import Verdict
from debye.repairing.known import shared, values_by_name
from debye.repairing.locating import without_nulls
from debye.repairing.past import Name, Past, PastTable
from debye.repairing.relearning import Relearned
from debye.unaided.exemplars import exemplars
from debye.wrapper.file import Contents
from debye.wrapper.patterns import column_paths, columns_by_name
from debye.wrapper.profiling import with_profile

_RECORDS_VOUCHED = 60
_RIVALS_OFFERED = 2
_UNKNOWN = 0.01


def finished(past: Past, result: Relearned, pages: Sequence[Page], gone: Collection[str] = ()) -> Contents:
    old, new = columns_by_name(past.old.records), columns_by_name(result.contents.records)
    contents = replace(
        result.contents,
        examples=_examples(past, result.records),
        pins={name: pin for name, pin in past.old.pins.items() if name in new and new[name] == old.get(name)},
        count=None,
        template=None,
        confidence=_confidence(past, result),
        doubts=tuple(_doubts(result, pages, gone)),
        settled=(),
    )
    return with_profile(contents, pages)


def _examples(past: Past, records: Sequence[Record]) -> tuple[Record, ...]:
    """Only values that are on the new pages and that a known record or an old example vouches for."""
    found: list[Record] = []
    for record in records:
        found += filter(None, [_vouched(past.root, record)])
        if len(found) == _RECORDS_VOUCHED:
            break
    return tuple(map(without_nulls, exemplars(found)))


def _vouched(table: PastTable, record: Record) -> Record:
    known = table.known.like(values_by_name(record, table.known.columns))

    def kept(value: Any, path: Name) -> Any:
        if path in table.inner and is_table(value):
            return [own for row in value if (own := _vouched(table.inner[path], row))]
        if isinstance(value, dict):
            return {name: own for name, inner in value.items() if (own := kept(inner, (*path, name)))}
        if isinstance(value, list):
            return [own for item in value if (own := kept(item, path))]
        return value if known and any(shared([old], [value]) for old in known.cells.get(".".join(path), ())) else None

    vouched: Record = kept(record, ())
    return vouched


def _confidence(past: Past, result: Relearned) -> Confidence:
    """A column can be right only if its records are, so they are as likely right as their surest column."""
    chances = {name: floor(100 * verdict.chance) / 100 for name, verdict in result.verdicts.items()}
    for table in reversed(past.tables()):
        own = [*(one.name for one in table.columns), *(one.name for one in table.inner.values())]
        chances[table.name] = max((chances[name] for name in own if name in chances), default=_UNKNOWN)
    known = column_paths(result.contents.records)
    return Confidence(records=chances[""], columns={name: own for name, own in chances.items() if name in known})


def _doubts(result: Relearned, pages: Sequence[Page], gone: Collection[str]) -> Iterator[Doubt]:
    for name in gone:
        message = f"The repair found no {name}. If the pages have it, give an example with it."
        yield Doubt(message=message, column=name, page=pages[0].name, record={})
    paths = column_paths(result.contents.records)
    for name, verdict in sorted(result.verdicts.items(), key=lambda pair: pair[1].chance):
        if verdict.confidence != "high" and name in paths:
            rows = ((page, record) for page, own in zip(pages, result.pages, strict=True) for record in own)
            page, record = next((page, own) for page, record in rows if (own := _way_to(record, paths[name])))
            values = [text for own, text in paths_and_texts(record) if own == name]
            given: Choice = values if columns_by_name(result.contents.records)[name].many else values[0]
            subject = f" for {words}" if (words := name_of(record, name)) else ""
            message = (
                f"On {page.name}, what belongs in {name}{subject}? Now it has {some(values)}. "
                f"The repair is not sure of it: {verdict.reason}."
            )
            choices = (given, *_rivals(verdict, values, isinstance(given, list)))
            yield Doubt(message=message, column=name, page=page.name, record=record, choices=choices, kind="value")


def _way_to(record: Record, path: Name) -> Record | None:
    """The record's own values, and beneath them only the first inner record that has the column."""
    if len(path) == 1:
        return without_tables(record) if any(texts(without_tables(record).get(path[0]))) else None
    inner = next(filter(None, (_way_to(row, path[1:]) for row in rows_at([record], path[:1]))), None)
    return inner and without_tables(record) | {path[0]: [inner] if is_table(record[path[0]]) else inner}


def _rivals(verdict: Verdict, values: list[str], is_list: bool) -> list[Choice]:
    """What the next best offers give in the same record."""
    if not (chosen := verdict.option.rule):
        return []
    homes = (chosen.records.index(last) or 0 for last in members(chosen.filled))
    home = next((index for index in homes if chosen.cell(index) == values), None)
    cells = (one.rule.cell(home) for one in verdict.option.rivals if one.rule and home is not None)
    others = list(dict.fromkeys(tuple(cell) for cell in cells if cell and cell != values))[:_RIVALS_OFFERED]
    return [list(cell) if is_list else cell[0] for cell in others]
