"""The chosen tables, with their records as real extraction gives them."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from debye.indexing.bitsets import Segments, union
from debye.learning.candidates.candidate import Candidate
from debye.learning.candidates.column_rule import Cell
from debye.learning.candidates.space import Space
from debye.learning.candidates.table_rule import TableRule
from debye.learning.examples.example import Name
from debye.learning.ranking.records import RecordJudge
from debye.learning.review.replay import Replay
from debye.model.records import Record, without_tables
from debye.wrapper.extraction import Row, store

_RECORDS_LOOKED_AT = 300


class View:
    """One table. `rows` are by the position at which they start, and `sample` has some of them and the examples'."""

    def __init__(self, space: Space, chosen: Candidate[TableRule], rows: dict[int, Row], outer: "View | None") -> None:
        self.space, self.site, self.chosen, self.rule, self.outer = space, space.site, chosen, chosen.rule, outer
        self.path: Name = (outer.path if outer else ()) + chosen.rule.task.name
        self.judge = RecordJudge(space, self.rule.task, self.rule.framing)
        self.rows, records = rows, self.rule.records
        self.extracted = Segments(ranges := [own for own in records.ranges if own[0] in rows])
        shown = {records.around(hull.first) for hull in self.judge.hulls if records.index(hull.first) is not None}
        self.sample = Segments(sorted({*shown, *ranges[:: 1 + len(ranges) // _RECORDS_LOOKED_AT], *ranges[-1:]}))
        self.shown = {index for index, own in enumerate(self.sample.ranges) if own in shown}

    @classmethod
    def of(cls, space: Space, chosen: Candidate[TableRule], replay: Replay) -> "View":
        pages = enumerate(space.site.pages.starts)
        return cls(space, chosen, {start + row.start: row for page, start in pages for row in replay.rows(page)}, None)

    def walk(self) -> Iterator["View"]:
        """This table, and those inside it."""
        yield self
        for name, inner in self.rule.columns.tables.items():
            rows = {at - row.start + own.start: own for at, row in self.rows.items() for own in row.inner.get(name, ())}
            yield from View(self.space, inner, rows, self).walk()

    @cached_property
    def cells(self) -> dict[Name, dict[int, Cell]]:
        """For each text column, by index in the sample."""
        return {name: chosen.rule.cells(self.sample) for name, chosen in self.rule.columns.texts.items()}

    @cached_property
    def row_values(self) -> list[dict[str, list[Name]]]:
        """For each record of the sample, the columns that have each value."""
        rows: list[dict[str, list[Name]]] = [{} for _ in self.sample.starts]
        for name, cells in self.cells.items():
            for index, cell in cells.items():
                for value in dict.fromkeys(cell.values):
                    rows[index].setdefault(value, []).append(name)
        return rows

    @cached_property
    def common_values(self) -> set[str]:
        """Those that several records have, so that they name none."""
        counts = Counter(value for row in self.row_values for value in row)
        return {value for value, count in counts.items() if count > 1}

    @cached_property
    def taken(self) -> int:
        """The elements that any column of the whole wrapper reads."""
        return self.outer.taken if self.outer else _picks(self.rule)

    def record(self, at: int, own: Record | None = None) -> Record:
        """The record at a position, or `own` in its place, inside the outer records' own values."""
        if own is None:
            row = self.rows.get(self.rule.records.around(at)[0])
            own = without_tables(row.record) if row else {}
        if not self.outer:
            return own
        row = self.outer.rows.get(self.outer.rule.records.around(at)[0])
        around = without_tables(row.record) if row else {}
        store([around], self.rule.task.name, {0: [own]})
        return self.outer.record(at, around)


def _picks(rule: TableRule) -> int:
    own = (one.rule for one in rule.columns.texts.values())
    texts = union(union(one.picks(rule.task.outer if one.task.carry else rule.records)) for one in own)
    return texts | union(_picks(inner.rule) for inner in rule.columns.tables.values())
