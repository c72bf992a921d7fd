"""Finding what the learner is unsure of, and which example would settle it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence

from debye.learning.examples import Example, Name
from debye.learning.learned import Learned
from debye.learning.placement import Placed
from debye.learning.replay import differences
from debye.learning.single_values import CLOSE, Trial
from debye.learning.site import Site
from debye.learning.spots import INSIDE_WORD
from debye.model.doubts import Doubt
from debye.model.records import Record, is_table
from debye.model.scheme import merge_connected
from debye.pages.shapes import kind
from debye.wrapper.conditions import label
from debye.wrapper.extraction import Row


class Doubter:
    def __init__(self, site: Site, pages: Sequence[list[Row]]) -> None:
        self.site, self.pages = site, pages

    def _page_name(self, page: int) -> str:
        return self.site.documents[page].page.name

    def unreproduced(self, placed: Sequence[Placed], records: Sequence[Record]) -> Iterator[Doubt]:
        for number, (example, record) in enumerate(zip(placed, records, strict=True), 1):
            page = self._page_name(example.page.page)
            for name, shown, got in self._nearest_differences(example.example, example.page.page)[:3]:
                column = ".".join(name)
                message = (
                    f"Example {number} does not come back as shown: on {page}, column {column!r} gives {_spell(got)} "
                    f"and not {_spell(shown)}. Check that value, or add an example like this one."
                )
                yield Doubt(message=message, column=column, page=page, record=record, choices=(got, shown))

    def inside_words(self, placed: Sequence[Placed], records: Sequence[Record]) -> Iterator[Doubt]:
        for number, (example, record) in enumerate(zip(placed, records, strict=True), 1):
            for name, value, spot in example.placed_values():
                if spot.penalty >= INSIDE_WORD - 1.5 and not spot.read:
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

    def idle_rejections(self, rejected: Sequence[Record]) -> Iterator[Doubt]:
        for record in rejected:
            message = (
                f"The rejected record {_spell(record)} is none that was extracted, so it teaches nothing. "
                "Copy it from the output."
            )
            yield Doubt(message=message, column="", page="", record=record)

    def _nearest_differences(self, example: Example, page: int) -> list[tuple[Name, str | None, str | None]]:
        records = [row.record for row in self.pages[page]] or [{}]
        return min((differences(example, record) for record in records), key=len)

    def still_extracted(self, name: Name, start: int) -> Doubt:
        page, record = self._record_at(name, start)
        message = (
            f"The rejected record {_spell(record)} on {page} still comes out: no rule tells it from the examples. "
            "Add an example, or make a column mandatory."
        )
        return Doubt(message=message, column=".".join(name), page=page, record=record)

    def wavering(self, learned: Learned, above: Name = ()) -> Iterator[Doubt]:
        if learned.borderline is not None:
            yield self._borderline(above, learned.borderline, learned.borderline in learned.records.starts)
        for name, trials in learned.rivals.items():
            if doubt := self._between(learned, above, name, trials) or self._odd_value(learned, above, name):
                yield doubt
        for name, inner in learned.inner.items():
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

    def _between(self, learned: Learned, above: Name, name: Name, trials: list[Trial]) -> Doubt | None:
        """The first record on which a rule nearly as good as the best disagrees with the wrapper."""
        cells, column = learned.cells[name], ".".join(above + name)
        for rival in (trial for trial in trials[1:] if trial.score > trials[0].score - CLOSE):
            for index in sorted(rival.found.keys() | trials[0].found.keys()):
                ours, theirs = (found[index].values[0] if index in found else None for found in (cells, rival.found))
                if ours != theirs:
                    page, record = self._record_at(above, learned.records.starts[index])
                    message = (
                        f"Column {column!r} is in doubt: on {page} it gives {_spell(ours)}, but could be "
                        f"{_spell(theirs)}. To settle it, give this record as an example: {_spell(record)}"
                    )
                    return Doubt(message=message, column=column, page=page, record=record, choices=(ours, theirs))
        return None

    def _odd_value(self, learned: Learned, above: Name, name: Name) -> Doubt | None:
        """Two numbers run together in a column of single ones, or one address standing in for many that differ."""
        values = {index: cell.values[0] for index, cell in learned.cells[name].items() if len(cell.values) == 1}
        counts = Counter(values.values())
        singles = sum(kind(value) == "number" and " " not in value for value in values.values())
        reads_source = any(trial.pattern.read == "@src" for trial in learned.rivals[name][:1])
        for index, value in values.items():
            is_double = singles >= 0.6 * len(values) and kind(value) == "number" and " " in value
            if is_double or (reads_source and counts[value] > 1 and sum(n == 1 for n in counts.values()) > 1):
                page, record = self._record_at(above, learned.records.starts[index])
                column = ".".join(above + name)
                message = (
                    f"Column {column!r} is in doubt: on {page} it gives {_spell(value)}, which is unlike its other "
                    f"values. If that is wrong, correct this record and give it as an example: {_spell(record)}"
                )
                is_shown = label(value) in self.site.shown
                return (
                    None
                    if is_shown
                    else Doubt(message=message, column=column, page=page, record=record, choices=(value,))
                )
        return None

    def miscount(self, count: int | None, page: int) -> Iterator[Doubt]:
        if count and not count / 2 <= len(self.pages[page]) <= count * 2:
            name = self._page_name(page)
            message = (
                f"The count is {count}, but no rule finds about that many records on {name}: the best finds "
                f"{len(self.pages[page])}. Check the count, or add an example of a record that is missing."
            )
            yield Doubt(message=message, column="", page=name, record={})

    def _record_at(self, name: Name, start: int) -> tuple[str, Record]:
        """The page, and the record of a table at a position, inside its outer records' own values."""
        page = self.site.page_of(start)
        return self._page_name(page), _way_to(self.pages[page], name, start - self.site.pages.starts[page])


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
