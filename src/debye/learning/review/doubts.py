"""Finding what the learner is unsure of, and which example would settle it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from typing import TypeVar

from msgspec.structs import replace

from debye.indexing.bitsets import lowest
from debye.learning.candidates.candidate import Candidate
from debye.learning.candidates.column_rule import ColumnRule
from debye.learning.candidates.table_rule import TableRule
from debye.learning.examples.example import Example, Name
from debye.learning.examples.lessons import Lessons, valueless_columns
from debye.learning.placement.placed import Placed
from debye.learning.review.replay import Replay
from debye.model.doubts import Doubt
from debye.model.records import Record, is_table
from debye.model.scheme import merge_connected
from debye.pages.shapes import kind
from debye.wrapper.extraction import Row
from debye.wrapper.patterns import Table

# Scores are log-odds, so a rival this close is right at least a third as often as the chosen rule.
_CLOSE = log(3)
# Of two places with an example's value one must be taken, but the example does not say which.
_TIE_BREAKERS = ("spot: not where it was placed", "spot: a later copy")
Rule = TypeVar("Rule")


class Doubter:
    def __init__(self, replay: Replay, lessons: Lessons) -> None:
        self.site, self._replay, self._lessons = replay.site, replay, lessons

    def doubts(self, chosen: Candidate[TableRule]) -> Iterator[Doubt]:
        lessons, placed = self._lessons, chosen.rule.task.examples
        page = placed[0].page.page
        yield from self.unreproduced(placed, lessons.examples)
        yield from self.inside_words(placed, lessons.examples)
        yield from valueless_columns(lessons.examples, self._replay.table, self._page_name(page))
        yield from (unrelated := list(self.unrelated_columns([one.example for one in placed], page)))
        # A kept rejection may have been of a mistake that the examples have since put right.
        yield from self.idle_rejections(lessons.rejected[lessons.kept_rejections :], chosen)
        yield from self.miscount(lessons.count, page)
        offenders = [start for reject in lessons.rejected for start in self._replay.rejected_starts(reject)]
        yield from (self.still_extracted(name, start) for name, start in offenders[:3])
        # While it is not known what a record is, every rule is a guess.
        yield from () if unrelated else self.wavering(chosen)

    def _page_name(self, page: int) -> str:
        return self.site.documents[page].page.name

    def unreproduced(self, placed: Sequence[Placed], records: Sequence[Record]) -> Iterator[Doubt]:
        for number, (example, record) in enumerate(zip(placed, records, strict=True), 1):
            page = self._page_name(example.page.page)
            for name, shown, got in self._replay.shortfall(example)[:3]:
                column = ".".join(name)
                message = (
                    f"Example {number} does not come back as shown: on {page}, column {column!r} gives {_spell(got)} "
                    f"and not {_spell(shown)}. Check that value, or add an example like this one."
                )
                yield Doubt(message=message, column=column, page=page, record=record, choices=(got, shown))

    def inside_words(self, placed: Sequence[Placed], records: Sequence[Record]) -> Iterator[Doubt]:
        for number, (example, record) in enumerate(zip(placed, records, strict=True), 1):
            for name, value, spot in example.placed_values():
                if spot.is_inside_word and not spot.read:
                    page, column = self._page_name(example.page.page), ".".join(name)
                    message = (
                        f"Example {number}, column {column!r}: {_spell(value)} is on {page} only as part of "
                        f"{_spell(self.site.text(spot.element))}. If the whole is meant, give it as the page shows it."
                    )
                    yield Doubt(message=message, column=column, page=page, record=record)

    def unrelated_columns(self, examples: Sequence[Example], page: int, above: Name = ()) -> Iterator[Doubt]:
        """Examples with no column in common do not show how their columns stand in one record."""
        shown = [{*example.names, *example.absent} for example in examples]
        groups = merge_connected(filter(None, shown), lambda names: names, set.union)
        if len(groups) > 1:
            one, other = (".".join(above + min(group)) for group in groups[:2])
            message = (
                f"No example shows columns {one!r} and {other!r} together, so how they pair up is a guess. "
                "Give both in one record."
            )
            yield Doubt(message=message, column=other, page=self._page_name(page), record={})
        for name in dict.fromkeys(name for example in examples for name in example.tables):
            rows = [row for example in examples for row in example.tables.get(name, ())]
            yield from self.unrelated_columns(rows, page, above + name)

    def idle_rejections(self, rejected: Sequence[Record], chosen: Candidate[TableRule]) -> Iterator[Doubt]:
        """Those that neither the earlier wrapper, nor the best table that pays them no heed, would give."""
        if not rejected:
            return
        earlier = [self._lessons.earlier.records] if self._lessons.earlier else []
        replays = [Replay(self.site, table) for table in [*_unheeding(chosen), *earlier]]
        for record in (one for one in rejected if not any(replay.rejected_starts(one) for replay in replays)):
            message = (
                f"The rejected record {_spell(record)} is none that was extracted, so it teaches nothing. "
                "Copy it from the output."
            )
            yield Doubt(message=message, column="", page="", record=record)

    def still_extracted(self, name: Name, start: int) -> Doubt:
        page, record = self._record_at(name, start)
        message = (
            f"The rejected record {_spell(record)} on {page} still comes out: no rule tells it from the examples. "
            "Add an example, or make a column mandatory."
        )
        return Doubt(message=message, column=".".join(name), page=page, record=record)

    def wavering(self, chosen: Candidate[TableRule], above: Name = ()) -> Iterator[Doubt]:
        rule = chosen.rule
        if rival := next((one.rule for one in _close_rivals(chosen) if _disputed(rule, one.rule)), None):
            at = lowest(_disputed(rule, rival))
            is_taken = bool(rule.firsts >> at & 1)
            doubt = self._borderline(above, (rule if is_taken else rival).records.around(at)[0], is_taken)
            # A record that lacks a mandatory column is left out either way.
            yield from [doubt] if doubt.record or not is_taken else []
        for name, text in rule.columns.texts.items():
            if name not in rule.columns.tables:
                yield from filter(None, [self._between(rule, above, text) or self._odd_value(rule, above, text.rule)])
        for name, inner in rule.columns.tables.items():
            yield from self.wavering(inner, above + name)

    def _borderline(self, name: Name, start: int, is_taken: bool) -> Doubt:
        page, record = self._record_at(name, start)
        table = f"a record of {'.'.join(name)!r}" if name else "a record"
        if is_taken:
            message = (
                f"On {page}, {_spell(record)} is taken for {table}, but is unlike the examples. "
                "Reject it if it is none."
            )
        else:
            record = record if name else {}
            text = _spell(self.site.text(start))
            message = f"On {page}, {text} is left out, but may be {table}. Give it as an example if it is one."
        return Doubt(message=message, column=".".join(name), page=page, record=record)

    def _between(self, table: TableRule, above: Name, chosen: Candidate[ColumnRule]) -> Doubt | None:
        """The first record on which a rule nearly as good as the best disagrees with the wrapper."""
        rivals, column = list(_close_rivals(chosen)), ".".join(above + chosen.rule.task.name)
        cells = chosen.rule.cells(table.records) if rivals and not chosen.rule.task.many else {}
        for rival in (one.rule.cells(table.records) for one in rivals if cells):
            for index in sorted(rival.keys() | cells.keys()):
                ours, theirs = (found[index].values[0] if index in found else None for found in (cells, rival))
                if ours != theirs and table.filled >> table.records.ranges[index][1] - 1 & 1:
                    page, record = self._record_at(above, table.records.starts[index])
                    message = (
                        f"Column {column!r} is in doubt: on {page} it gives {_spell(ours)}, but could be "
                        f"{_spell(theirs)}. To settle it, give this record as an example: {_spell(record)}"
                    )
                    return Doubt(message=message, column=column, page=page, record=record, choices=(ours, theirs))
        return None

    def _odd_value(self, table: TableRule, above: Name, rule: ColumnRule) -> Doubt | None:
        """Two numbers run together in a column of single ones, or one address standing in for many that differ."""
        shown = {value for case in rule.task.cases for value in case.values}
        values = {index: cell.values[0] for index, cell in rule.cells(table.records).items() if len(cell.values) == 1}
        counts = Counter(values.values())
        singles = sum(kind(value) == "number" and " " not in value for value in values.values())
        reads_source = rule.parts[0].values.read == "@src"
        for index, value in values.items():
            is_double = singles >= 0.6 * len(values) and kind(value) == "number" and " " in value
            if is_double or (reads_source and counts[value] > 1 and sum(n == 1 for n in counts.values()) > 1):
                page, record = self._record_at(above, table.records.starts[index])
                column = ".".join(above + rule.task.name)
                message = (
                    f"Column {column!r} is in doubt: on {page} it gives {_spell(value)}, which is unlike its other "
                    f"values. If that is wrong, correct this record and give it as an example: {_spell(record)}"
                )
                doubt = Doubt(message=message, column=column, page=page, record=record, choices=(value,))
                return None if value in shown else doubt
        return None

    def miscount(self, count: int | None, page: int) -> Iterator[Doubt]:
        if count and not count / 2 <= len(self._replay.rows(page)) <= count * 2:
            name = self._page_name(page)
            message = (
                f"The count is {count}, but no rule finds about that many records on {name}: the best finds "
                f"{len(self._replay.rows(page))}. Check the count, or add an example of a record that is missing."
            )
            yield Doubt(message=message, column="", page=name, record={})

    def _record_at(self, name: Name, start: int) -> tuple[str, Record]:
        """The page, and the record of a table at a position, inside its outer records' own values."""
        page = self.site.page_of(start)
        return self._page_name(page), _way_to(self._replay.rows(page), name, start - self.site.pages.starts[page])


def _close_rivals(chosen: Candidate[Rule]) -> Iterator[Candidate[Rule]]:
    def merit(candidate: Candidate[Rule]) -> float:
        return candidate.score - sum(candidate.weighed().get(name, 0.0) for name in _TIE_BREAKERS)

    rivals = () if chosen.is_earlier else chosen.rivals
    return (one for one in rivals if one.misses <= chosen.misses and merit(one) > merit(chosen) - _CLOSE)


def _unheeding(chosen: Candidate[TableRule]) -> Iterator[Table]:
    """The table with each of its broadest rules for starts, outer and inner."""
    best = max(
        [chosen, *chosen.rivals], key=lambda one: (one.rule.columns is chosen.rule.columns, one.rule.filled.bit_count())
    )
    yield best.rule.table
    for name, inner in chosen.rule.columns.tables.items():
        for table in _unheeding(inner):
            own = chosen.rule.table
            yield replace(
                own, columns=tuple(table if isinstance(one, Table) and one.name == name else one for one in own.columns)
            )


def _disputed(ours: TableRule, theirs: TableRule) -> int:
    """The first values of the records that only one of two tables has."""
    if not ours.starts or not theirs.starts or ours.filled.bit_count() == theirs.filled.bit_count():
        return 0
    larger, smaller = sorted((ours, theirs), key=lambda rule: -rule.filled.bit_count())
    firsts = larger.firsts
    return firsts & ~smaller.records.inside or firsts & ~smaller.records.firsts(firsts)


def _way_to(rows: Sequence[Row], name: Name, start: int) -> Record:
    row = next((row for row in reversed(rows) if row.start <= start), None)
    if row is None or (not name and row.start != start):
        return {}
    record = {column: value for column, value in row.record.items() if not is_table(value)}
    for inner, inner_rows in row.inner.items():
        if name[: len(inner)] == inner and (found := _way_to(inner_rows, name[len(inner) :], start)):
            nested: object = [found]
            for part in inner[:0:-1]:
                nested = {part: nested}
            record[inner[0]] = nested
    return record


def _spell(value: object) -> str:
    text = "nothing" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 200 else f"{text[:199]}…"
