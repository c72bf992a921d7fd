"""Learning a table: try the framings, learn the columns under the promising ones, and keep the best whole."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from debye.learning import css
from debye.learning.bitsets import Segments
from debye.learning.evidence import Case, Found
from debye.learning.examples import Name
from debye.learning.folding import same
from debye.learning.framing import Framing, carried_sets, framings, hull_of
from debye.learning.lists import Lists
from debye.learning.outliers import outlier_verdicts
from debye.learning.placeholders import placeholders_of, refusing
from debye.learning.placement import Placed
from debye.learning.single_values import SingleValues, Trial
from debye.learning.site import Site
from debye.learning.starts import Starts, learn_starts
from debye.pages.grid import span
from debye.pages.shapes import kind
from debye.wrapper.patterns import Column, Table

_FRAMINGS_TRIED = 3
_CARRY_DISCOUNT = 0.55
_SIBLINGS_DISCOUNT = 0.75


@dataclass
class Learned:
    """A table, what it finds in each of its records, and how many of the examples' demands it misses."""

    table: Table
    records: Segments
    cells: dict[Name, dict[int, Found]] = field(default_factory=dict)
    misses: int = 0
    score: float = 0.0
    rivals: dict[Name, list[Trial]] = field(default_factory=dict)
    inner: dict[Name, "Learned"] = field(default_factory=dict)
    borderline: int | None = None


class _Task(NamedTuple):
    name: Name
    above: Name
    outer: Segments
    examples: Sequence[Placed]
    barred: set[int]


@dataclass
class TableLearner:
    """`barred` holds, for each table's full name, the positions at which none of its records may start."""

    site: Site
    barred: Mapping[Name, set[int]]
    count: int | None

    def learn(self, name: Name, above: Name, outer: Segments, examples: Sequence[Placed], barred: set[int]) -> Learned:
        barred = barred | self.barred.get(above + name, set())
        task = _Task(name, above, outer, examples, barred)
        may_be_whole = not name and self._fit_whole(outer, examples)
        tried = self._try(task, framings(self.site, examples, frozenset()), may_be_whole)
        is_beaten = any(not learned.misses and learned.score > 0.5 * len(outer) * _whole_bonus(learned) for learned in tried)
        if (may_be_whole and not is_beaten) or not tried:
            tried.append(self._learn_whole(task))
        plain = max(tried, key=_rank)
        carrying = [framing for carried in carried_sets(examples)[1:] for framing in framings(self.site, examples, carried)]
        tried += self._try(task, [f for f in carrying if self._may_carry(examples, f, plain)], may_be_whole, plain)
        return max(tried, key=_rank)

    def _try(self, task: _Task, options: list[Framing], may_be_whole: bool, rival: Learned | None = None) -> list[Learned]:
        """Learn the starts for every framing, and the columns for those that could win."""
        promising = []
        for framing in options:
            starts = learn_starts(self.site, task.outer, task.name, task.examples, framing, task.barred, {})
            promise = sum(starts.like.values()) * _discount(framing) - 0.1 * starts.cost
            promise *= 0.3 ** self._cut_off(task.examples, framing, starts.records)
            one_per_page = len({task.outer.index(start) for start in starts.records.starts}) == len(starts.records)
            if not (may_be_whole and one_per_page):
                promising.append((promise, framing, starts))
        tried: list[Learned] = []
        for promise, framing, starts in sorted(promising, key=lambda option: -option[0])[:_FRAMINGS_TRIED]:
            settled = [learned for learned in [*tried, rival] if learned and not learned.misses]
            if not any(0.5 * promise < other.score or len(other.records) == len(starts.records) for other in settled):
                tried.append(self._learn_framed(task, framing, starts))
        return tried

    def _fit_whole(self, outer: Segments, examples: Sequence[Placed]) -> bool:
        """Whether each example could be a whole page: no two that differ share one."""
        seen: dict[tuple[int, Name], list[str]] = {}
        for placed in examples:
            for name, values in placed.example.values.items():
                if name not in placed.example.lists and seen.setdefault((placed.page.page, name), values) != values:
                    return False
        return True

    def _may_carry(self, examples: Sequence[Placed], framing: Framing, plain: Learned) -> bool:
        """Either two examples share a value, or carrying it would give far more records of several columns."""
        site, anchors, outside = self.site, [], False
        for start, placed in zip(framing.starts, examples, strict=True):
            end = site.ends[start if framing.extent == "element" else site.parents[start]]
            own = [placed.spots[name][0] for name in framing.carried if name in placed.spots]
            outside = outside or any(not start <= spot.anchor < end for spot in own)
            anchors += [(spot, start) for spot in own]
        is_shared = len({spot for spot, _ in anchors}) < len(set(anchors))
        if not outside or is_shared:
            return outside
        own_columns = max(len(placed.spots.keys() - framing.carried) for placed in examples)
        path = " > ".join(css.name(tag) for tag in site.path(framing.starts[0])[:4][::-1])
        return own_columns > 1 and _CARRY_DISCOUNT * len(site.select(path).positions) > len(plain.records)

    def _cut_off(self, examples: Sequence[Placed], framing: Framing, records: Segments) -> int:
        hulls = (hull_of(self.site, placed, framing.carried) for placed in examples)
        return sum(hull is None or records.index(hull.first) != records.index(hull.last) for hull in hulls)

    def _learn_whole(self, task: _Task) -> Learned:
        learned = self._learn_columns(task, Starts((), task.outer, {}, 0.0), frozenset())
        learned.table = Table(learned.table.columns, task.name)
        learned.score *= _whole_bonus(learned)
        return learned

    def _learn_framed(self, task: _Task, framing: Framing, starts: Starts) -> Learned:
        learned = self._learn_columns(task, starts, framing.carried)
        if verdicts := outlier_verdicts(self.site, starts.records, learned.cells, framing.starts):
            again = learn_starts(self.site, task.outer, task.name, task.examples, framing, task.barred, verdicts)
            if again.records.starts != starts.records.starts:
                relearned = self._learn_columns(task, again, framing.carried)
                if relearned.misses <= learned.misses:
                    starts, learned = again, relearned
        learned.table = Table(learned.table.columns, task.name, starts.patterns, framing.extent)
        learned.misses += len(task.barred.intersection(starts.records.starts))
        learned.score *= _discount(framing)
        return learned

    def _learn_columns(self, task: _Task, starts: Starts, carried: frozenset[Name]) -> Learned:
        records, examples, outer, full_name = starts.records, task.examples, task.outer, task.above + task.name
        learned = Learned(Table((), starts=starts.patterns), records)
        homes: dict[Placed, int] = {}
        for placed in examples:
            hull = hull_of(self.site, placed, carried)
            index = records.index(hull.first) if hull else None
            if index is None:
                learned.misses += len(list(placed.all_spots()))
            else:
                homes[placed] = index
        columns: list[Column | Table] = []
        for name in dict.fromkeys(name for placed in examples for name in placed.example.names):
            if any(name in placed.tables for placed in homes):
                columns.append(self._inner_table(name, full_name, learned, homes))
            if any(name in placed.spots for placed in homes):
                columns.append(self._text_column(name, outer, learned, homes, name in carried))
        learned.table = Table(tuple(self._without_placeholders(columns, learned, examples)))
        learned.score = _score(learned, examples, carried)
        return learned

    def _without_placeholders(
        self, columns: list[Column | Table], learned: Learned, examples: Sequence[Placed]
    ) -> Iterator[Column | Table]:
        """A text that stands for "no value" in one column does so in the others."""
        shown = {value for placed in examples for _, value in placed.example.leaves()}
        placeholders = [found for found in placeholders_of(Table(tuple(columns))) if found.text not in shown]
        for column in columns:
            values = [value for found in learned.cells.get(column.name, {}).values() for value in found.values]
            is_numeric = 2 * sum(kind(value) in ("number", "mixed") for value in values) > len(values)
            met = [found for found in placeholders if is_numeric or found.text in values]
            yield refusing(column, met) if isinstance(column, Column) else column

    def _inner_table(self, name: Name, above: Name, learned: Learned, homes: dict[Placed, int]) -> Table:
        records = learned.records
        rows = [row for placed in homes for row in placed.tables.get(name, ())]
        barred: set[int] = set()
        for placed, index in homes.items():
            if placed.example.lacks(name) or name in placed.spots:
                barred.update(range(*records.ranges[index]))
            others = [row for other, table in placed.tables.items() if other != name for row in table]
            barred.update(hull.root for row in others if (hull := hull_of(self.site, row, frozenset())))
            inner_spots = [spot.anchor for row in placed.tables.get(name, ()) for spot in row.all_spots()]
            for at in {at for spots in placed.spots.values() for spot in spots for at in self.site.lineage(spot.element)}:
                if not any(at <= inner < self.site.ends[at] for inner in inner_spots):
                    barred.add(at)
        inner = learned.inner[name] = self.learn(name, above, records, rows, barred)
        learned.misses += inner.misses
        filled = sorted({index for cells in inner.cells.values() for index in cells})
        starts = [inner.records.starts[index] for index in filled]
        learned.cells[name] = {index: Found(at, [], 1.0) for at in starts if (index := records.index(at)) is not None}
        return inner.table

    def _text_column(
        self, name: Name, outer: Segments, learned: Learned, homes: dict[Placed, int], carry: bool
    ) -> Column:
        site, records = self.site, learned.records
        cases = [
            Case(
                index,
                placed.page,
                placed.example.values.get(name, []),
                placed.spots.get(name, []),
                frozenset(placed.all_spots(frozenset([name]))),
            )
            for placed, index in homes.items()
            if name in placed.spots or placed.example.lacks(name)
        ]
        many = any(name in placed.example.lists for placed in homes)
        cells = learned.cells.setdefault(name, {})
        if carry:
            between = {at for case in cases if case.spots for at in _between(case, records)}
            gathered = Lists(site, outer, name, many, between).learn([case for case in cases if case.spots])
            learned.misses += (not gathered) + sum(value.at in between for part in gathered for value in part.found)
            return Column(name, tuple(part.pattern for part in gathered), many, carry=True)
        if many:
            gathered = Lists(site, records, name, True, ()).learn(cases)
            for value in sorted(value for part in gathered for value in part.found):
                if (index := records.index(value.at)) is not None:
                    cells.setdefault(index, value._replace(values=[])).values.extend(value.values)
            patterns = tuple(part.pattern for part in gathered)
        else:
            learner = SingleValues(site, records, name, cases, _start_selector(learned.table))
            trials = learner.learn()
            learned.rivals[name] = learner.rivals
            for trial in trials:
                cells.update(trial.found)
            patterns = tuple(trial.pattern for trial in trials)
            carry = self._spans_rows(records, cells)
        for case in cases:
            found = cells[case.record].values if case.record in cells else []
            shown = all(any(same(value, other) for other in found) for value in case.values)
            learned.misses += not (shown if case.values else not found)
        return Column(name, patterns, many, carry)

    def _spans_rows(self, records: Segments, cells: dict[int, Found]) -> bool:
        """Whether the values are in merged cells that reach down into records that have none."""
        site = self.site
        for index, value in cells.items():
            cell = site.elements[value.at].closest("td,th")
            if cell is not None and index + 1 < len(records) and index + 1 not in cells:
                rows, number = site.siblings(site.parents[site.position[cell]])
                if records.starts[index + 1] in rows[number + 1 : number + span(cell, "rowspan")]:
                    return True
        return False


def _between(case: Case, records: Segments) -> range:
    """Where another match would take the place of a carried value."""
    start, end = records.ranges[case.record]
    spot = case.spots[-1]
    return range(max(spot.anchor, spot.element) + 1, end) if spot.anchor < end else range(start, spot.element)


def _rank(learned: Learned) -> tuple[int, float]:
    return -learned.misses, learned.score


def _discount(framing: Framing) -> float:
    return (_CARRY_DISCOUNT if framing.carried else 1.0) * (1.0 if framing.extent == "element" else _SIBLINGS_DISCOUNT)


def _whole_bonus(learned: Learned) -> float:
    """The fewer the columns, the likelier it is that something else on a page looks like a record."""
    return float(1 + 1 / max(1, len(learned.cells)) ** 1.5)


def _start_selector(table: Table) -> str:
    return table.starts[0].select if len(table.starts) == 1 and not table.starts[0].where else ""


def _score(learned: Learned, examples: Sequence[Placed], carried: frozenset[Name]) -> float:
    """Each record earns for the columns that it has, above all those that every example has."""
    weights = {
        name: 1.0 if all(name in placed.example.names for placed in examples) else 0.2
        for name in learned.cells
        if name not in carried
    }
    score = 0.0
    for index in {index for name in weights for index in learned.cells[name]}:
        found = ((weight, learned.cells[name].get(index)) for name, weight in weights.items())
        fullness = sum(weight * min(1.0, value.resemblance + 0.15) for weight, value in found if value)
        score += max(-0.05, fullness / sum(weights.values()) - 0.5)
    return score
