"""Learning a table: try the framings, learn the columns under the promising ones, and keep the best whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from debye.learning.bitsets import Segments, members
from debye.learning.columns import ColumnLearner
from debye.learning.evidence import Found
from debye.learning.examples import Name
from debye.learning.framing import (
    Framing,
    carried_sets,
    fits_whole_pages,
    framings,
    hull_of,
    may_carry,
    onward_framing,
    reaches_back,
)
from debye.learning.learned import Learned, score, strain
from debye.learning.outliers import outlier_verdicts
from debye.learning.parallel import learn_parallel, share_elements
from debye.learning.placeholders import without_placeholders
from debye.learning.placement import Placed
from debye.learning.plain.tables import learn_from_lines
from debye.learning.second_thoughts import better_starts, borderline_start, with_continuation_lines
from debye.learning.site import Site
from debye.learning.starts import Starts, learn_starts
from debye.wrapper.patterns import Column, Table

_FRAMINGS_TRIED = 3
# Any stretch can be made a run of siblings by a contrived enough rule, so the dearer ones are discounted.
_PLAIN_START = 0.35
_CARRY_DISCOUNT = 0.55
_EXTENT_DISCOUNTS = {"element": 1.0, "siblings": 0.75, "onward": 0.5}


class _Task(NamedTuple):
    """No record may start at a `barred` position, and none is likely to at a `suspect` one.

    `unsaid` positions lie in examples that do not mention the table.
    """

    name: Name
    above: Name
    outer: Segments
    examples: Sequence[Placed]
    barred: set[int]
    suspect: set[int]
    unsaid: set[int]


@dataclass
class TableLearner:
    """`barred` holds, for each table's full name, the positions at which none of its records may start.

    `count` is about how many top-level records the first example's page has.
    """

    site: Site
    barred: Mapping[Name, set[int]]
    count: int | None

    def learn(self, examples: Sequence[Placed]) -> Learned:
        barred = self.barred.get((), set())
        by_lines = None if self.count else learn_from_lines(self.site, examples, barred)
        if by_lines:
            return by_lines
        learned = self._learn(_Task((), (), self.site.pages, examples, barred, set(), set()))
        learned.table = with_continuation_lines(self.site, learned)
        return learned

    def _learn(self, task: _Task) -> Learned:
        site, (name, _, outer, examples, *_) = self.site, task
        may_be_whole = not name and fits_whole_pages(examples)
        tried = self._try(task, framings(site, examples, frozenset()), may_be_whole, None)
        if share_elements(examples):
            tried.append(learn_parallel(site, outer, name, examples))
        is_beaten = any(
            not table.misses and table.strain < 0.3 and table.score > 0.5 * len(outer) * _whole_bonus(table)
            for table in tried
        )
        if (may_be_whole and not is_beaten) or not tried:
            tried.append(self._learn_whole(task))
        plain = max(tried, key=lambda table: table.rank)
        if plain.misses or plain.inner:
            to_beat = 0 if plain.misses else 4 * plain.score
            tried += self._try(task, onward_framing(site, examples, to_beat), may_be_whole, plain)
            plain = max(tried, key=lambda table: table.rank)
        carrying = [framing for carried in carried_sets(examples) for framing in framings(site, examples, carried)]
        to_beat = len(plain.records) / _CARRY_DISCOUNT
        tried += self._try(task, [f for f in carrying if may_carry(site, examples, f, to_beat)], may_be_whole, plain)
        return max(tried, key=lambda table: table.rank)

    def _try(self, task: _Task, options: list[Framing], may_be_whole: bool, rival: Learned | None) -> list[Learned]:
        """Learn the starts for every framing, and the columns for those that could win."""
        promising = []
        for framing in options:
            starts = self._starts(task, framing, {})
            promise = sum(starts.like.values()) * self._discount(task, framing) - 0.1 * starts.cost
            promise *= 0.3 ** self._cut_off(task.examples, framing, starts.records) * self._count_fit(
                task, starts.records
            )
            one_per_page = len({task.outer.index(start) for start in starts.records.starts}) == len(starts.records)
            if not (may_be_whole and one_per_page):
                promising.append((promise, framing, starts))
        tried: list[Learned] = []
        for promise, framing, starts in sorted(promising, key=lambda option: -option[0])[:_FRAMINGS_TRIED]:
            settled = [
                learned
                for learned in [*tried, rival]
                if learned and not learned.misses and learned.strain < 1 + 0.1 * len(learned.cells)
            ]
            if not any(0.5 * promise < other.score or len(other.records) == len(starts.records) for other in settled):
                tried.append(self._learn_framed(task, framing, starts))
        return tried

    def _starts(self, task: _Task, framing: Framing, verdicts: Mapping[int, float]) -> Starts:
        def count_fit(mask: int) -> float:
            return self._fit(task, (mask & self.site.pages.mask_of([task.examples[0].page.page])).bit_count())

        fit = count_fit if self.count and not task.name else None
        return learn_starts(
            self.site,
            task.outer,
            task.name,
            task.examples,
            framing,
            task.barred,
            {**verdicts, **dict.fromkeys(sorted(task.suspect), -0.6)},
            fit,
            task.unsaid,
        )

    def _count_fit(self, task: _Task, records: Segments) -> float:
        page = task.examples[0].page.page
        return self._fit(task, sum(self.site.page_of(start) == page for start in records.starts))

    def _fit(self, task: _Task, found: int) -> float:
        """1 if there are about as many records as the user said, and toward 0 the further off they are."""
        if task.name or self.count is None:
            return 1.0
        return min(1.0, 1.15 * min(found, self.count) / max(found, self.count)) ** 3

    def _discount(self, task: _Task, framing: Framing) -> float:
        """The plainer framing wins unless another explains much more."""
        discount = _EXTENT_DISCOUNTS[framing.extent]
        if framing.carried:
            is_evident = reaches_back(self.site, task.examples, framing)
            discount *= (0.8 if is_evident else _CARRY_DISCOUNT) * 0.9 ** (len(framing.carried) - 1)
        return discount

    def _cut_off(self, examples: Sequence[Placed], framing: Framing, records: Segments) -> int:
        hulls = (hull_of(self.site, placed, framing.carried) for placed in examples)
        return sum(hull is None or records.index(hull.first) != records.index(hull.last) for hull in hulls)

    def _learn_whole(self, task: _Task) -> Learned:
        learned = self._learn_columns(task, Starts((), task.outer, {}, 0.0), frozenset())
        learned.score *= _whole_bonus(learned) * self._count_fit(task, task.outer)
        return learned

    def _learn_framed(self, task: _Task, framing: Framing, starts: Starts) -> Learned:
        learned = self._learn_columns(task, starts, framing.carried)
        if framing.extent != "element" and (other := better_starts(self.site, starts, learned, task.examples)):
            relearned = self._learn_columns(task, other, framing.carried)
            if relearned.rank > 0.9 * learned.rank:
                starts, learned = other, relearned
        if verdicts := outlier_verdicts(self.site, starts.records, learned.cells, framing.starts):
            other = self._starts(task, framing, verdicts)
            if other.records.starts != starts.records.starts:
                relearned = self._learn_columns(task, other, framing.carried)
                if relearned.misses <= learned.misses:
                    starts, learned = other, relearned
        learned.table = replace(learned.table, extent=framing.extent)
        learned.misses += not task.barred.isdisjoint(set(starts.records.starts).difference(framing.starts))
        learned.score *= self._discount(task, framing) * self._count_fit(task, starts.records)
        learned.score *= (
            0.3 ** max(0.0, starts.cost / len(starts.patterns) - _PLAIN_START) if framing.extent != "element" else 1
        )
        if len(starts.patterns) > 1 and not task.name and fits_whole_pages(task.examples):
            # Examples on different pages in unlike places are likelier whole pages than items of one list.
            learned.score *= 0.15
        learned.borderline = borderline_start(self.site, starts, learned, {*task.barred, *task.suspect, *verdicts})
        return learned

    def _learn_columns(self, task: _Task, starts: Starts, carried: frozenset[Name]) -> Learned:
        learned = Learned(
            Table(()), starts.records, strain=strain(starts.cost / len(starts.patterns) for _ in starts.patterns)
        )
        homes: dict[Placed, int] = {}
        for placed in task.examples:
            hull = hull_of(self.site, placed, carried)
            index = starts.records.index(hull.first) if hull else None
            if index is None:
                learned.misses += len(placed.example.names)
            else:
                homes[placed] = index
        selector = starts.patterns[0].select if len(starts.patterns) == 1 and not starts.patterns[0].where else ""
        texts = ColumnLearner(self.site, task.outer, starts.records, homes, selector).learn(carried)
        cleared = without_placeholders(texts)
        columns: list[Column | Table] = []
        learned.cells = {name: column.cells for name, column in texts.items()}
        for name in dict.fromkeys(name for placed in task.examples for name in placed.example.names):
            if any(name in placed.tables for placed in homes):
                columns.append(self._inner_table(name, task.above + task.name, learned, homes))
            if name in texts:
                columns.append(cleared[name])
                learned.cells[name] = texts[name].cells | learned.cells.get(name, {})
                learned.rivals[name] = [] if name in learned.inner else texts[name].rivals
                learned.misses += texts[name].misses
                learned.strain += texts[name].strain
        learned.table = Table(tuple(columns), task.name, starts.patterns)
        learned.score = score(learned, task.examples, carried)
        return learned

    def _inner_table(self, name: Name, above: Name, learned: Learned, homes: dict[Placed, int]) -> Table:
        records = learned.records
        rows = [row for placed in homes for row in placed.tables.get(name, ())]
        barred = {at for placed, index in homes.items() for at in self._not_of(name, placed, records.ranges[index])}
        suspect = self._suspect(learned, homes, barred)
        unsaid = set(members(records.mask_of(index for placed, index in homes.items() if name not in placed.tables)))
        barred |= self.barred.get(above + name, set())
        # Where a structure recurs inside itself, a record is not its own first inner record.
        barred.update(start for start in records.starts if barred.issuperset(records.starts[i] for i in homes.values()))
        inner = learned.inner[name] = self._learn(_Task(name, above, records, rows, barred, suspect, unsaid))
        learned.misses += inner.misses
        learned.strain += inner.strain
        starts = [inner.records.starts[index] for index in inner.filled()]
        learned.cells[name] = {index: Found(at, [], 1.0) for at in starts if (index := records.index(at)) is not None}
        return inner.table

    def _suspect(self, learned: Learned, homes: dict[Placed, int], barred: set[int]) -> set[int]:
        """In the other records, the parts that hold what the barred parts hold in the examples."""
        site, suspect = self.site, set[int]()
        for name, cells in learned.cells.items():
            shown = [
                cells[index].at for placed, index in homes.items() if index in cells and name in placed.example.names
            ]
            height = min((len(list(takewhile(barred.__contains__, site.lineage(at)))) for at in shown), default=0)
            for found in cells.values() if height else ():
                if found.resemblance > 0.7:
                    top = site.lineage(found.at)[:height][-1]
                    suspect.update(range(top, site.ends[top]))
        return suspect

    def _not_of(self, name: Name, placed: Placed, bounds: tuple[int, int]) -> set[int]:
        """The parts of an example that are not of an inner table: all of it, or those that hold its other values."""
        if placed.example.lacks(name) or name in placed.spots:
            return set(range(*bounds))
        site = self.site
        inner = [spot.anchor for row in placed.tables.get(name, ()) for spot in row.all_spots()]
        others = {spot for spots in placed.spots.values() for spot in spots}
        others.update(
            spot for key, rows in placed.tables.items() if key != name for row in rows for spot in row.all_spots()
        )
        barred: set[int] = set()
        for spot in others:
            apart = [
                at
                for at in site.lineage(spot.element)
                if at >= bounds[0] and not any(at <= own < site.ends[at] for own in inner)
            ]
            # Where the example shows none of the table, only the value's own element is known not to be of it.
            top = apart[-1:] if inner else apart[:1]
            barred.update(*(range(at, site.ends[at]) for at in top))
        return barred


def _whole_bonus(learned: Learned) -> float:
    """The fewer the columns, the likelier it is that something else on a page looks like a record."""
    return float(1 + 1 / max(1, len(learned.cells)) ** 1.5)
