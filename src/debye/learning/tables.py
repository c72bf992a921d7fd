"""Learning a table: try the framings, learn the columns under the promising ones, and keep the best whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from debye.learning import css
from debye.learning.bitsets import Segments
from debye.learning.evidence import Case, Found
from debye.learning.examples import Name
from debye.learning.folding import same
from debye.learning.framing import Framing, carried_sets, framings, hull_of
from debye.learning.lists import Lists
from debye.learning.outliers import outlier_verdicts
from debye.learning.placement import Placed
from debye.learning.single_values import SingleValues, Trial
from debye.learning.site import Site
from debye.learning.starts import Starts, learn_starts
from debye.pages.grid import span
from debye.wrapper.patterns import Column, Table

_FRAMINGS_TRIED = 3
_CARRY_DISCOUNT = 0.55
_WHOLE_PAGE_BONUS = 1.3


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


@dataclass
class TableLearner:
    """`barred` holds, for each table's full name, the positions at which none of its records may start."""

    site: Site
    barred: Mapping[Name, set[int]]
    count: int | None

    def learn(self, name: Name, above: Name, outer: Segments, examples: Sequence[Placed], barred: set[int]) -> Learned:
        barred = barred | self.barred.get(above + name, set())
        options: list[tuple[float, Framing | None, Starts | None]] = []
        whole = self._fit_whole(outer, examples) and not name
        if whole:
            options.append((_WHOLE_PAGE_BONUS * len(outer), None, None))
        plain_count = len(outer) if whole else 0.0
        for carried in carried_sets(examples):
            for framing in framings(self.site, examples, carried):
                if carried and not self._may_carry(examples, framing, plain_count):
                    continue
                starts = learn_starts(self.site, outer, name, examples, framing, barred, {})
                promise = sum(starts.like.values()) * (_CARRY_DISCOUNT if carried else 1.0) - starts.cost
                promise *= 0.95 if framing.extent == "siblings" else 1.0
                promise *= 0.3 ** self._cut_off(examples, framing, starts.records)
                if not carried:
                    plain_count = max(plain_count, promise)
                if not (whole and len({outer.index(start) for start in starts.records.starts}) == len(starts.records)):
                    options.append((promise, framing, starts))
        options.sort(key=lambda option: -option[0])
        if not options:
            options.append((0.0, None, None))
        tried: list[Learned] = []
        counts = set()
        for promise, framing, starts in options:
            settled = any(not learned.misses for learned in tried)
            count = len(starts.records) if starts else -1
            if len(tried) >= _FRAMINGS_TRIED + (starts is None) or (settled and count in counts):
                continue
            if settled and 0.55 * promise < max(learned.score for learned in tried if not learned.misses):
                continue
            counts.add(count)
            tried.append(self._learn_framed(name, above, outer, examples, framing, starts, barred))
        return max(tried, key=lambda learned: (-learned.misses, learned.score))

    def _fit_whole(self, outer: Segments, examples: Sequence[Placed]) -> bool:
        """Whether each example could be a whole page: no two that differ share one."""
        seen: dict[tuple[int, Name], list[str]] = {}
        for placed in examples:
            for name, values in placed.example.values.items():
                if name not in placed.example.lists and seen.setdefault((placed.page.page, name), values) != values:
                    return False
        return True

    def _may_carry(self, examples: Sequence[Placed], framing: Framing, plain_count: float) -> bool:
        """Carrying needs the carried values outside a record, and far more records than there are without it."""
        site = self.site
        outside = False
        for start, placed in zip(framing.starts, examples, strict=True):
            end = site.ends[start if framing.extent == "element" else site.parents[start]]
            anchors = [placed.spots[name][0].anchor for name in framing.carried if name in placed.spots]
            outside = outside or any(not start <= anchor < end for anchor in anchors)
        own_columns = max(len(placed.spots.keys() - framing.carried) + len(placed.tables) for placed in examples)
        if not outside or (own_columns < 2 and plain_count and len(examples) < 2):
            return False
        path = " > ".join(css.name(tag) for tag in site.path(framing.starts[0])[:4][::-1])
        return _CARRY_DISCOUNT * len(site.select(path).positions) > plain_count

    def _cut_off(self, examples: Sequence[Placed], framing: Framing, records: Segments) -> int:
        hulls = (hull_of(self.site, placed, framing.carried) for placed in examples)
        return sum(hull is None or records.index(hull.first) != records.index(hull.last) for hull in hulls)

    def _learn_framed(
        self,
        name: Name,
        above: Name,
        outer: Segments,
        examples: Sequence[Placed],
        framing: Framing | None,
        starts: Starts | None,
        barred: set[int],
    ) -> Learned:
        if framing is None or starts is None:
            learned = self._learn_columns(above + name, outer, outer, examples, frozenset())
            learned.table = Table(learned.table.columns, name)
            learned.score *= _WHOLE_PAGE_BONUS
            return learned
        learned = self._learn_columns(above + name, outer, starts.records, examples, framing.carried)
        if verdicts := outlier_verdicts(self.site, starts.records, learned.cells, framing.starts):
            again = learn_starts(self.site, outer, name, examples, framing, barred, verdicts)
            if again.records.starts != starts.records.starts:
                relearned = self._learn_columns(above + name, outer, again.records, examples, framing.carried)
                if relearned.misses <= learned.misses:
                    starts, learned = again, relearned
        learned.table = Table(learned.table.columns, name, starts.patterns, framing.extent)
        learned.misses += len(barred.intersection(starts.records.starts))
        learned.score *= _CARRY_DISCOUNT if framing.carried else 1.0
        return learned

    def _learn_columns(
        self, full_name: Name, outer: Segments, records: Segments, examples: Sequence[Placed], carried: frozenset[Name]
    ) -> Learned:
        learned = Learned(Table(()), records)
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
        learned.table = Table(tuple(columns))
        own = [cells for name, cells in learned.cells.items() if name not in carried]
        for index in {index for cells in own for index in cells}:
            learned.score += fmean(cells[index].resemblance if index in cells else 0.0 for cells in own) - 0.35
        return learned

    def _inner_table(self, name: Name, above: Name, learned: Learned, homes: dict[Placed, int]) -> Table:
        records = learned.records
        rows = [row for placed in homes for row in placed.tables.get(name, ())]
        barred: set[int] = set()
        for placed, index in homes.items():
            if placed.example.lacks(name) or name in placed.spots:
                barred.update(range(*records.ranges[index]))
            others = [row for other, table in placed.tables.items() if other != name for row in table]
            barred.update(hull.root for row in others if (hull := hull_of(self.site, row, frozenset())))
            barred.update(spot.element for spots in placed.spots.values() for spot in spots)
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
            learner = SingleValues(site, records, name, cases)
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
