"""Learning one column of plain text, given the records."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from typing import NamedTuple

from debye.learning.bitsets import Segments, members, range_mask, to_mask
from debye.learning.evidence import Found
from debye.learning.examples import Name
from debye.learning.folding import same
from debye.learning.plain.filters import Filter
from debye.learning.plain.fit import Fit, Instance
from debye.learning.plain.rules import Drafter, Hit, Reader, Rule
from debye.learning.plain.sheet import Sheet
from debye.learning.plain.shown import Model, Shown, naming
from debye.learning.single_values import Trial
from debye.pages.forms import form
from debye.wrapper.cuts import Only, Span
from debye.wrapper.extraction import carried_from

_COST = 0.25
_COST_MARGIN = 0.8
_RIVALS = 4
_FURTHER = 0.6
_CLOSE = 0.05
_FILTERS_KEPT = 8
_SEEDS = 4
_SEEDS_IF_NEEDED = 12
_JUDGED = 90
_SHORTLIST = 20
_ELEMENTS_A_RECORD = 200
_RECORDS_JUDGED = 8, 60


class Demand(NamedTuple):
    """The values that an example wants from the lines of its record. None, if it says that it has none."""

    shown: Shown
    bounds: tuple[int, int]
    values: tuple[str, ...]
    record: tuple[int, int]


class Choice(NamedTuple):
    score: float
    rule: Rule
    hits: dict[int, list[Hit]]
    left: list[Demand]


@dataclass
class Outcome:
    """A column's rules, what they find in each record and each line, and what that earns."""

    rules: list[Rule] = field(default_factory=list)
    cells: dict[int, Found] = field(default_factory=dict)
    spans: dict[int, list[Span]] = field(default_factory=dict)
    gains: dict[Hit, float] = field(default_factory=dict)
    rivals: list[Trial] = field(default_factory=list)
    misses: int = 0
    strain: float = 0.0


class ColumnSearch:
    """For a carried column the `records` are the pages, in which every match counts."""

    def __init__(
        self, sheet: Sheet, name: Name, records: Segments, demands: Sequence[Demand], start: Filter | None, carry: bool
    ) -> None:
        self.sheet, self.name, self.records, self.demands, self.carry = sheet, name, records, demands, carry
        self.many = any(name in demand.shown.placed.example.lists for demand in demands)
        places = [place for demand in demands for place in demand.shown.places.get(name, ())]
        self._drafter = Drafter(sheet, name, self.many, places, records.inside, start)
        shown = [records.index(demand.bounds[0]) or 0 for demand in demands]
        self._samples = [_sample(records, size) | records.mask_of(() if carry else shown) for size in _RECORDS_JUDGED]
        self._taken: Mapping[int, list[tuple[Span, float]]] = {}
        self._fits: dict[Instance, Fit] = {}
        self._forms = tuple(dict.fromkeys(form(value) for demand in demands for value in demand.values))

    def learn(self, taken: Mapping[int, list[tuple[Span, float]]]) -> Outcome:
        """One rule after another, until every example is covered. `taken` is what the other columns have."""
        self._taken = taken
        outcome, fits = Outcome(), dict[Rule, Fit]()
        demands, free = list(self.demands), self.sheet.mask & self.records.inside
        while wanted := [demand for demand in demands if demand.values]:
            choices, found = self._choices(wanted, demands, free)
            fits |= found
            if not choices:
                outcome.misses += 1
                demands.remove(wanted[0])
                continue
            outcome.strain += 0.3 * bool(outcome.rules)
            outcome.rivals = [] if outcome.rules or self.many else self._trials(choices, free)
            free = self._adopt(outcome, choices[0].rule, fits[choices[0].rule], free)
            demands = choices[0].left
        if not self.carry and (rule := self._further(outcome, fits, free)):
            self._adopt(outcome, rule, fits[rule], free)
        return outcome

    def _found(self, hits: list[Hit]) -> Found:
        return Found(hits[0][0], [self.sheet.lines[at].text[slice(*span)] for at, span in hits], 1.0)

    def _trials(self, choices: list[Choice], free: int) -> list[Trial]:
        """The best rule, and the next that finds something else if it is nearly as good."""
        close = [choice for choice in choices if choice.score > choices[0].score - _CLOSE]
        others = [choice for choice in close if choice.hits != choices[0].hits][:1]
        return [
            Trial(c.score, c.rule.pattern(), {i: self._found(h) for i, h in self._hits(c.rule, free).items()}, 1, ())
            for c in [choices[0], *others]
        ]

    def _adopt(self, outcome: Outcome, rule: Rule, fit: Fit, free: int) -> int:
        """Add a rule to the outcome, and give the lines that are left for later ones."""
        outcome.rules.append(rule)
        hits = self._hits(rule, free)
        for index, found in hits.items():
            outcome.cells.setdefault(index, self._found(found))
            for at, span in found:
                outcome.spans.setdefault(at, []).append(span)
            outcome.gains |= {hit: fit.gain(self.sheet.lines[hit[0]], hit[1]) for hit in found}
        if self.many or self.carry:
            return free & ~to_mask([at for found in hits.values() for at, _ in found])
        return free & ~self.records.mask_of(hits)

    def _further(self, outcome: Outcome, fits: Mapping[Rule, Fit], free: int) -> Rule | None:
        """Another rule for the examples that also finds good values in the records that are still without."""
        empty = [index for index in range(len(self.records)) if index not in outcome.cells]
        sample = self.records.mask_of(empty[:: 1 + len(empty) // _RECORDS_JUDGED[0]])
        best, best_score = None, _FURTHER
        for rule, fit in fits.items() if empty else ():
            if self.many and any(rule.reader.cell != other.reader.cell for other in outcome.rules):
                continue
            gains = [self._gain(fit, hit) for found in self._hits(rule, free & sample).values() for hit in found]
            score = sum(gains) / (len(gains) + 0.5) + 0.02 * len(gains) ** 0.5 - _COST * rule.cost - max(0, rule.price)
            if score > best_score and min(gains) > _FURTHER and self._left(rule, self._absences, free) is not None:
                best, best_score = rule, score
        return best

    @property
    def _absences(self) -> list[Demand]:
        return [demand for demand in self.demands if not demand.values]

    def _choices(self, wanted: list[Demand], demands: list[Demand], free: int) -> tuple[list[Choice], dict[Rule, Fit]]:
        seeds = sorted((self._seeds(demand, free) for demand in wanted), key=lambda found: len(found) or 99)
        usable: list[tuple[Rule, list[Demand]]] = []
        fits: dict[Rule, Fit] = {}
        best = 0
        turns = [(rank, *seed) for found in seeds[:3] for rank, seed in enumerate(found[:_SEEDS_IF_NEEDED])]
        for rank, price, seed in turns:
            is_covered = best == sum(len(demand.values) for demand in wanted)
            if is_covered and (rank >= _SEEDS or price > min(rule.price for rule in fits) + 0.25):
                continue
            for rule, left in self._sound(seed, price, demands, free):
                usable.append((rule, left))
                fits[rule] = self._fit(seed)
                best = max(best, _count(demands) - _count(left))
        for sample, kept in zip(self._samples, (_SHORTLIST, None), strict=True):
            choices = self._ranked(usable, fits, demands, free, sample)
            usable = [(choice.rule, choice.left) for choice in choices[:kept]]
        return choices, fits

    def _ranked(
        self,
        usable: list[tuple[Rule, list[Demand]]],
        fits: dict[Rule, Fit],
        demands: list[Demand],
        free: int,
        sample: int,
    ) -> list[Choice]:
        judged = {rule: self._hits(rule, free & sample) for rule, _ in usable}
        gains = {
            rule: [self._gain(fits[rule], hit) for found in hits.values() for hit in found]
            for rule, hits in judged.items()
        }
        scale = max([1, *(sum(gain > 0 for gain in found) for found in gains.values())])
        choices = []
        for rule, left in usable:
            score = (
                sum(gains[rule]) / scale
                - rule.price
                - _COST * rule.cost
                - self._surplus(rule, fits[rule], demands, free)
            )
            score += (0.8 if self.many else 1.5) * (_count(demands) - _count(left)) / _count(demands) + 0.4 * (
                not _count(left)
            )
            choices.append(Choice(score, rule, judged[rule], left))
        return sorted(choices, key=lambda choice: -choice.score)

    def _gain(self, fit: Fit, hit: Hit) -> float:
        at, (start, end) = hit
        gain = fit.gain(self.sheet.lines[at], hit[1])
        is_taken = any(start < b and a < end and theirs > gain + 0.05 for (a, b), theirs in self._taken.get(at, ()))
        gain = min(gain, -0.4) if is_taken and not self._is_shared else gain
        # Finding a value at all counts for more than how well it fits.
        return gain + min(gain, 0.35)

    @cached_property
    def _is_shared(self) -> bool:
        """Whether an example has this column's value inside another's, or around it."""
        return any(
            line is theirs and span[0] < other[1] and other[0] < span[1]
            for demand in self.demands
            for line, span in demand.shown.places.get(self.name, ())[:1]
            for name, found in demand.shown.places.items()
            if name != self.name
            for theirs, other in found
        )

    def _surplus(self, rule: Rule, fit: Fit, demands: list[Demand], free: int) -> float:
        """A further match in an example's record suggests that the rule is too wide."""
        extra = [
            max(0, len(self._within(rule, demand.bounds, free)) - len(demand.values)) / len(demand.values)
            for demand in demands
            if demand.values and not self.carry
        ]
        if self.many and any(extra):
            hits = (hit for demand in demands for hit in self._within(rule, demand.bounds, free))
            if any(fit.gain(self.sheet.lines[at], span) < 0.15 for at, span in hits):
                return 1.5
        return (0.4 if self.many else 0.12) * min(1.0, sum(extra) / len(extra)) ** 0.5 if extra else 0.0

    def _fit(self, seed: Instance) -> Fit:
        if seed not in self._fits:
            placed = [
                Instance(demand.shown.model(line), span)
                for demand in self.demands
                for line, span in demand.shown.places.get(self.name, ())
            ]
            is_placed = seed in placed
            like = self.sheet.likeness(seed.model.line, seed.model.values)
            others = [other for other in placed if is_placed or like[other.model.line.at] > 0.7]
            spread = others[:: 1 + len(others) // 6]
            instances = list(dict.fromkeys([seed, *spread]))
            self._fits[seed] = Fit(self.sheet, instances, self._rivals(seed, others), self.name, self.many)
        return self._fits[seed]

    def _rivals(self, seed: Instance, others: list[Instance]) -> list[Model]:
        """The lines of the seed's record that have no value of this column, but are somewhat like one that has."""
        line, lines = seed.model.line, self.sheet.lines
        shown, _, _, record = next(d for d in self.demands if d.bounds[0] <= line.at < d.bounds[1])
        own, like = {line, *(other.model.line for other in others)}, self.sheet.likeness(line, seed.model.values)
        near = {*shown.lines(), *range(record[0], min(record[1], shown.lines()[-1] + _ELEMENTS_A_RECORD))}
        # A list may be partial, and a carried value's line recurs.
        most = 0.8 if self.many or self.carry else 1.0
        rivals = [at for at in sorted(near) if at in lines and lines[at] not in own and like[at] <= most]
        return [shown.model(lines[at]) for at in sorted(rivals, key=lambda at: -like[at])[:_RIVALS]]

    def _seeds(self, demand: Demand, free: int) -> list[tuple[float, Instance]]:
        """The occurrences of the first value, each with its price. Where it was placed has a head start."""
        placed, value = demand.shown.placed, demand.values[0]
        own = demand.shown.places[self.name]
        spots = [
            spot
            for spot, text in zip(placed.spots[self.name], placed.example.values[self.name], strict=True)
            if text == value
        ]
        claimed = [place for name, found in demand.shown.places.items() if name != self.name for place in found]
        found, inside = [], free & range_mask(*demand.bounds)
        scope = (own[0][0].at, self.sheet.site.ends[own[-1][0].at]) if self.carry else demand.bounds
        for spot in dict.fromkeys([*spots, *placed.page.within(value, *scope, 60)]):
            place = self.sheet.locate(placed.page, spot)
            if place and inside >> place[0].at & 1 and (place in own or spot.penalty <= spots[0].penalty + 2.5):
                price = 0.08 * (spot.penalty - spots[0].penalty) - 0.45 * naming(self.name, *place)
                price += 0.0 if place in own else 0.6 if place in claimed else 0.06 if _is_telling(value) else 0.2
                found.append((price, Instance(demand.shown.model(place[0], place[1]), place[1])))
        return sorted(found, key=lambda seed: seed[0])

    def _sound(
        self, seed: Instance, price: float, demands: list[Demand], free: int
    ) -> Iterator[tuple[Rule, list[Demand]]]:
        """The cheapest rules that get no example wrong, and the demands that each leaves unmet."""
        kept, cheapest = Counter[Reader](), inf
        for draft in self._drafter.drafts(seed, price):
            # The cheapest programs are worth trying with more filters.
            if kept[draft.reader] >= (_FILTERS_KEPT if len(kept) < 4 or draft.reader in list(kept)[:3] else 2):
                continue
            is_first = not kept[draft.reader]
            for rule in self._mended(draft, demands, free) if is_first else [draft]:
                left = self._left(rule, demands, free)
                if left is not None and _count(left) < _count(demands):
                    kept[draft.reader] += 1
                    yield rule, left
                    if not _count(left):
                        cheapest = min(cheapest, rule.cost)
            if kept.total() >= _JUDGED or draft.cost > cheapest + _COST_MARGIN:
                return

    def _mended(self, rule: Rule, demands: list[Demand], free: int) -> Iterator[Rule]:
        """The rule, and narrower ones: to the forms of the examples' values, or away from what they show is wrong."""
        yield rule
        sheet, reader = self.sheet, rule.reader
        if not any(isinstance(cut, Only) for cut in reader.cuts):
            yield self._drafter.guarded(rule, self._forms)
        wrong = [hit for demand in demands if not demand.values for hit in self._within(rule, demand.bounds, free)[:1]]
        values = {sheet.lines[at].text[slice(*span)] for at, span in wrong}
        if 0 < len(values) < 3 and not any(character.isdigit() for value in values for character in value):
            yield self._drafter.refusing(rule, wrong)

    def _within(self, rule: Rule, bounds: tuple[int, int], free: int) -> list[Hit]:
        mask = (rule.filter.mask & rule.reader.mask & free) >> bounds[0] & range_mask(0, bounds[1] - bounds[0])
        lines = [bounds[0] + offset for offset in members(mask)]
        return [(at, span) for at in lines for span in rule.reader.spans(at)[: None if self.many else 1]]

    def _left(self, rule: Rule, demands: list[Demand], free: int) -> list[Demand] | None:
        """What the examples still want after the rule, or None if it gives one a wrong value."""
        left = []
        for demand in demands:
            hits = self._within(rule, demand.bounds, free)
            if self.carry:
                hits = self._carried(hits, demand)
            found = [self.sheet.lines[at].text[slice(*span)] for at, span in hits[: None if self.many else 1]]
            unmet = list(demand.values)
            for value in found:
                match = next((wanted for wanted in unmet if same(value, wanted)), None)
                if match is not None:
                    unmet.remove(match)
                elif not (self.many and self.name in demand.shown.places):
                    return None
            if unmet or not demand.values:
                left.append(demand._replace(values=tuple(unmet)))
        return left

    def _carried(self, hits: list[Hit], demand: Demand) -> list[Hit]:
        positions = sorted({at for at, _ in hits})
        at = carried_from(positions, demand.record, demand.bounds)
        return [hit for hit in hits if hit[0] == at]

    def _hits(self, rule: Rule, free: int) -> dict[int, list[Hit]]:
        hits: dict[int, list[Hit]] = {}
        starts, is_open = self.records.starts, self.many or self.carry
        mask, read = rule.filter.mask & rule.reader.mask & free, rule.reader.spans
        if not is_open:
            # A record's first match nearly always has its value.
            firsts = members(self.records.firsts(mask))
            hits = {bisect_right(starts, at) - 1: [(at, spans[0])] for at in firsts if (spans := read(at))}
            if len(hits) == len(firsts):
                return hits
        for at in members(mask):
            index = bisect_right(starts, at) - 1
            if (is_open or index not in hits) and (spans := read(at)):
                hits.setdefault(index, []).extend([(at, span) for span in spans] if self.many else [(at, spans[0])])
        return hits


def _sample(records: Segments, size: int) -> int:
    """Some of the records, and of very long ones the beginning."""
    chosen = records.ranges[:: 1 + len(records) // size]
    return sum(range_mask(start, min(end, start + _ELEMENTS_A_RECORD * size // len(chosen))) for start, end in chosen)


def _is_telling(value: str) -> bool:
    """Whether two occurrences of a value are likely to be one fact."""
    return len(value) > 3 and form(value) not in ("word", "number")


def _count(demands: Sequence[Demand]) -> int:
    return sum(len(demand.values) for demand in demands)
