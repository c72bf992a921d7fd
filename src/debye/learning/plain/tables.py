"""Learning a flat table from plain text: try a few framings in full, and keep the one that explains the most."""

from collections.abc import Collection, Mapping, Sequence
from math import inf

from debye.learning.bitsets import Segments
from debye.learning.examples import Name
from debye.learning.learned import Learned
from debye.learning.placement import Placed
from debye.learning.plain.columns import ColumnSearch, Demand, Outcome
from debye.learning.plain.filters import Filter
from debye.learning.plain.framing import Framing, discount, framings
from debye.learning.plain.sheet import Sheet
from debye.learning.plain.shown import Shown, as_lines
from debye.learning.plain.starts import Block, LineStarts, learn_line_starts, records_from
from debye.learning.site import Site
from debye.wrapper.cuts import Span
from debye.wrapper.patterns import Column, Table

_WHOLE_PAGE_BONUS = 1.15


def learn_from_lines(site: Site, examples: Sequence[Placed], barred: Collection[int]) -> Learned | None:
    """Nothing unless the pages are plain text, and the examples are flat and have each value in one line."""
    if any(document.is_html for document in site.documents):
        return None
    sheet = Sheet(site)
    shown = [found for placed in examples if (found := as_lines(sheet, placed))]
    if len(shown) < len(examples):
        return None
    if best := _best(sheet, shown, barred):
        return best
    # An example whose values were placed among another's must not spoil what the rest teach.
    for spared in reversed(shown) if len(shown) > 1 else ():
        if best := _best(sheet, [other for other in shown if other is not spared], barred):
            best.misses += 1
            return best
    return None


def _best(sheet: Sheet, examples: Sequence[Shown], barred: Collection[int]) -> Learned | None:
    best = None
    for framing in framings(sheet, examples):
        learned = _Attempt(sheet, examples, framing, barred, best).learn()
        if learned and (best is None or learned.rank > best.rank):
            best = learned
    return best


class _Attempt:
    """Learning under one framing, which is given up as soon as it cannot improve on the `rival`."""

    def __init__(
        self, sheet: Sheet, examples: Sequence[Shown], framing: Framing, barred: Collection[int], rival: Learned | None
    ) -> None:
        self.sheet, self.examples, self.framing, self.barred, self.rival = sheet, examples, framing, barred, rival
        self.names = list(dict.fromkeys(name for shown in examples for name in shown.placed.example.names))
        self.lists = {name for shown in examples for name in shown.placed.example.lists}
        self.is_one_line = not self.lists - framing.carried and (
            [shown.lines(framing.carried) for shown in examples] == [[first] for first in framing.firsts]
        )

    def learn(self) -> Learned | None:
        (carried, firsts, promise), pages, rival = self.framing, self.sheet.site.pages, self.rival
        if not firsts:
            is_beaten = rival and rival.rank > len(self.names) * len(pages) and len(rival.records) > 2 * len(pages)
            return None if is_beaten else self._filled(None)
        if rival and carried and promise * rival.score < 0.9 * rival.rank:
            return None
        starts = self._starts({})
        is_settled = rival and not rival.misses and rival.strain < 0.1 * len(self.names)
        if rival and is_settled and starts.mask.bit_count() <= len(rival.records):
            return None
        learned = self._filled(starts)
        if learned and (verdicts := self._verdicts(learned, starts)):
            other = self._starts(verdicts)
            learned = learned if other.mask == starts.mask else self._filled(other)
        return learned

    def _verdicts(self, learned: Learned, starts: LineStarts) -> dict[int, float]:
        """Gains for the starts that are not just like the examples', and have few of their columns."""
        usual = [name for name in learned.cells if all(name in shown.places for shown in self.examples)]
        verdicts = {}
        for index, at in enumerate(learned.records.starts if len(usual) > 1 else ()):
            fullness = sum(index in learned.cells[name] for name in usual) / len(usual)
            if at not in self.framing.firsts and starts.gains[at] < (0.3 if fullness < 0.35 else 0) and fullness <= 0.5:
                verdicts[at] = -0.8
        return verdicts

    def _starts(self, verdicts: Mapping[int, float]) -> LineStarts:
        lines, carried = self.sheet.lines, self.framing.carried
        blocks = [
            Block(
                shown.model(lines[first]),
                [shown.model(lines[at]) for at in shown.lines(carried | self.lists) if at != first],
                shown.lines(carried)[-1],
            )
            for shown, first in zip(self.examples, self.framing.firsts, strict=True)
        ]
        return learn_line_starts(self.sheet, blocks, self.barred, verdicts)

    def _search(self, name: Name, records: Segments, start: Filter | None) -> ColumnSearch:
        pages, carry = self.sheet.site.pages, name in self.framing.carried
        demands = []
        for shown in self.examples:
            example, first = shown.placed.example, shown.lines(self.framing.carried)[0]
            if name in example.values or example.lacks(name):
                record = records.ranges[records.index(first) or 0]
                bounds = pages.ranges[shown.placed.page.page] if carry else record
                demands.append(Demand(shown, bounds, tuple(example.values.get(name, ())), record))
        return ColumnSearch(self.sheet, name, pages if carry else records, demands, start, carry)

    def _filled(self, starts: LineStarts | None) -> Learned | None:
        sheet, is_one_line = self.sheet, self.is_one_line
        records = records_from(sheet, starts.mask, is_one_line) if starts else sheet.site.pages
        start = None if is_one_line else starts.filters[0] if starts else Filter(0.0, 0)
        searches = {name: self._search(name, records, start) for name in self.names}
        outcomes = _outcomes(searches, self.rival.misses + self.rival.strain + 1.5 if self.rival else inf)
        if outcomes is None:
            return None
        columns = tuple(
            Column(name, tuple(rule.pattern() for rule in outcomes[name].rules), search.many, search.carry)
            for name, search in searches.items()
        )
        patterns = tuple(option.pattern() for option in starts.filters) if starts else ()
        table = Table(columns, (), patterns, "siblings" if starts and not is_one_line else "element")
        learned = Learned(table, records, strain=0.5 * len(patterns[1:]))
        learned.misses = any(at in self.barred and at not in self.framing.firsts for at in records.starts)
        for name, outcome in outcomes.items():
            learned.misses += outcome.misses
            # A list counts once, or a record that swallowed others would lose nothing by it.
            share = len(outcome.cells) / max(1, len(outcome.gains)) if name in self.lists else 1.0
            learned.score += share * sum(outcome.gains.values())
            learned.strain += outcome.strain
            if not searches[name].carry:
                learned.cells[name], learned.rivals[name] = outcome.cells, outcome.rivals
        learned.score *= discount(self.framing.carried, len(self.names)) if starts else _WHOLE_PAGE_BONUS
        learned.borderline = _borderline(learned, starts, self.barred) if starts else None
        return learned


def _outcomes(searches: Mapping[Name, ColumnSearch], most_misses: float) -> dict[Name, Outcome] | None:
    """Each column is learned alone, and again if it has taken what another has."""
    outcomes: dict[Name, Outcome] = {}
    for name, search in searches.items():
        outcomes[name] = search.learn({})
        if sum(outcome.misses + outcome.strain for outcome in outcomes.values()) > most_misses:
            return None
    for name, search in searches.items():
        own = {at for at, _ in outcomes[name].gains}
        others = [outcome.gains for other, outcome in outcomes.items() if other != name]
        shared = [(at, span) for gains in others for at, span in gains if at in own]
        if any(_overlap(span, theirs) for at, span in shared for theirs in outcomes[name].spans.get(at, ())):
            taken: dict[int, list[tuple[Span, float]]] = {}
            for (at, span), gain in (item for gains in others for item in gains.items()):
                taken.setdefault(at, []).append((span, gain))
            outcomes[name] = search.learn(taken)
    return outcomes


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _borderline(learned: Learned, starts: LineStarts, barred: Collection[int]) -> int | None:
    """A record that is unlike the examples, or else a line that is like their first and was left out."""
    filled = [learned.records.starts[index] for index in learned.filled()]
    strange = [at for at in filled if starts.gains[at] < -0.2 and not _is_full(learned, at)]
    left_out = [at for at, gain in starts.gains.items() if gain > 0.2 and learned.records.index(at) is None]
    return next((at for at in [*strange, *left_out] if at not in barred), None)


def _is_full(learned: Learned, start: int) -> bool:
    index = learned.records.index(start)
    return 2 * sum(index in cells for cells in learned.cells.values()) > len(learned.cells)
