"""Learning the text columns of a table whose records are known."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from debye.learning.bitsets import Segments
from debye.learning.evidence import Case, Found
from debye.learning.examples import Name
from debye.learning.folding import same
from debye.learning.learned import strain
from debye.learning.lists import Lists
from debye.learning.placement import Placed
from debye.learning.single_values import SingleValues, Trial
from debye.learning.site import Site
from debye.pages.grid import span
from debye.wrapper.extraction import carried_from
from debye.wrapper.patterns import Column


@dataclass
class LearnedColumn:
    """A column, what it finds in each record, and how many examples it gets wrong."""

    column: Column
    cells: dict[int, Found] = field(default_factory=dict)
    misses: int = 0
    rivals: list[Trial] = field(default_factory=list)
    strain: float = 0.0


@dataclass
class ColumnLearner:
    """`homes` has the index of each example's record. `start_selector` may be empty."""

    site: Site
    outer: Segments
    records: Segments
    homes: Mapping[Placed, int]
    start_selector: str

    def learn(self, carried: frozenset[Name]) -> dict[Name, LearnedColumn]:
        names = dict.fromkeys(name for placed in self.homes for name in placed.spots)
        learned = {name: self._carried(name) if name in carried else self._own(name, {}) for name in names}
        for name in names:
            if not learned[name].column.many and (taken := dict(self._taken(name, learned))):
                again = self._own(name, taken)
                if again.misses <= learned[name].misses:
                    learned[name] = again
        return learned

    def _cases(self, name: Name) -> list[Case]:
        return [
            Case(
                index,
                placed.page,
                placed.example.values.get(name, []),
                placed.spots.get(name, []),
                frozenset(placed.all_spots(frozenset([name]))),
                frozenset(value for other, value in placed.example.leaves() if other != name),
            )
            for placed, index in self.homes.items()
            if name in placed.spots or placed.example.lacks(name)
        ]

    def _is_list(self, name: Name) -> bool:
        return any(name in placed.example.lists for placed in self.homes)

    def _own(self, name: Name, taken: Mapping[int, str]) -> LearnedColumn:
        cases = self._cases(name)
        if self._is_list(name):
            learned = learn_list(self.site, self.records, name, cases)
        else:
            learner = SingleValues(self.site, self.records, name, cases, self.start_selector, taken)
            trials = learner.learn()
            cells = {index: value for trial in trials for index, value in trial.found.items()}
            column = Column(name, tuple(trial.pattern for trial in trials), carry=self._spans_rows(cells))
            learned = LearnedColumn(
                column, cells, rivals=[] if column.carry else learner.rivals, strain=strain(t.rule_cost for t in trials)
            )
        learned.misses = count_misses(cases, learned.cells)
        return learned

    def _carried(self, name: Name) -> LearnedColumn:
        cases = [case for case in self._cases(name) if case.spots]
        between = {at for case in cases for at in self._between(case)}
        parts = Lists(self.site, self.outer, name, self._is_list(name), between).learn(cases)
        found = {value.at: value for part in parts for value in part.found}
        cells = {}
        for index in self.homes.values():
            bounds = self.records.ranges[index]
            outer = self.outer.ranges[self.outer.index(bounds[0]) or 0]
            at = carried_from(sorted(at for at in found if outer[0] <= at < outer[1]), bounds, outer)
            if at is not None:
                cells[index] = found[at]
        column = Column(name, tuple(part.pattern for part in parts), self._is_list(name), carry=True)
        return LearnedColumn(
            column, misses=count_misses(self._cases(name), cells), strain=strain(p.rule_cost for p in parts)
        )

    def _between(self, case: Case) -> range:
        """Where another match would take the place of a carried value."""
        start, end = self.records.ranges[case.record]
        spot = case.spots[-1]
        if start <= spot.anchor < end:
            return range(start, min(spot.anchor, spot.element))
        return range(max(spot.anchor, spot.element) + 1, end) if spot.anchor < end else range(start, spot.element)

    def _taken(self, name: Name, learned: Mapping[Name, LearnedColumn]) -> Iterator[tuple[int, str]]:
        """The elements at which this column repeats another's value with less right, unless the examples do so too."""
        cells, ends = learned[name].cells, self.site.ends
        shown = {index for placed, index in self.homes.items() if name in placed.spots}
        for other, rival in learned.items():
            clashes = {
                index: (ours, theirs)
                for index, ours in cells.items()
                if other != name
                and (theirs := rival.cells.get(index))
                and ours.values[0] in theirs.values[0]
                and (ours.at <= theirs.at < ends[ours.at] or theirs.at <= ours.at < ends[theirs.at])
                and (ours.at != theirs.at or self._reads_once(ours, learned[name].column))
            }
            if shown.isdisjoint(clashes):
                for ours, theirs in clashes.values():
                    is_weaker = ours.resemblance <= theirs.resemblance or ours.values != theirs.values
                    if ours.at < theirs.at or (is_weaker and (ours.at == theirs.at or ours.values != theirs.values)):
                        yield ours.at, theirs.values[0]

    def _reads_once(self, value: Found, column: Column) -> bool:
        return self.site.text(value.at, column.patterns[0].read).count(value.values[0]) == 1

    def _spans_rows(self, cells: dict[int, Found]) -> bool:
        """Whether the values are in merged cells that reach down into records that have none."""
        site, records = self.site, self.records
        for index, value in cells.items():
            if index + 1 < len(records) and index + 1 not in cells:
                cell = site.elements[value.at].closest("td,th")
                if cell is not None:
                    rows, number = site.siblings(site.parents[site.position[cell]])
                    if records.starts[index + 1] in rows[number + 1 : number + span(cell, "rowspan")]:
                        return True
        return False


def learn_list(site: Site, records: Segments, name: Name, cases: list[Case]) -> LearnedColumn:
    parts = Lists(site, records, name, True, ()).learn(cases)
    cells: dict[int, Found] = {}
    for value in sorted(value for part in parts for value in part.found):
        if (index := records.index(value.at)) is not None:
            cells.setdefault(index, value._replace(values=[])).values.extend(value.values)
    return LearnedColumn(
        Column(name, tuple(part.pattern for part in parts), many=True),
        cells,
        strain=strain(part.rule_cost for part in parts),
    )


def count_misses(cases: list[Case], cells: Mapping[int, Found]) -> int:
    misses = 0
    for case in cases:
        found = cells[case.record].values if case.record in cells else []
        is_shown = all(any(same(value, other) for other in found) for value in case.values)
        misses += not (is_shown if case.values else not found)
    return misses
