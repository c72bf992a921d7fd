"""Learning a column whose values are taken wherever they match: a list, or a value that is carried down."""

from collections.abc import Collection, Sequence
from functools import reduce
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from debye.learning import css
from debye.learning.bitsets import Segments, members, range_mask, to_mask
from debye.learning.cutting import Sample, best_programs, gives
from debye.learning.evidence import Case, Found
from debye.learning.examples import Name
from debye.learning.features import Feature, features_of, text_features
from debye.learning.readings import Reading, readings
from debye.learning.repeats import learn_repeats
from debye.learning.resemblance import Candidates
from debye.learning.search import to_pattern
from debye.learning.site import Site
from debye.wrapper.cuts import cut_values
from debye.wrapper.patterns import Pattern

_KINDS_TRIED = 3
Item = list[Reading]


class Gathering(NamedTuple):
    score: float
    pattern: Pattern
    found: list[Found]
    left: list[Item]


class Lists:
    """`barred` are elements that must give no value. With `many` false, each match gives one value."""

    def __init__(self, site: Site, scope: Segments, name: Name, many: bool, barred: Collection[int]) -> None:
        self.site, self.scope, self.name, self.many, self.barred = site, scope, name, many, barred

    def learn(self, cases: Sequence[Case]) -> list[Gathering]:
        items = [
            inside
            for case in cases
            for spot in case.spots
            if (inside := [r for r in readings(case.page, spot) if self.scope.index(r.anchor) is not None])
        ]
        chosen: list[Gathering] = []
        free = self.scope.inside
        while items:
            options = [option for seed in self._seeds(items) if (option := self._gather(seed, items, cases, free))]
            if not options:
                items = items[1:]
                continue
            best = max(options, key=lambda option: option.score)
            chosen.append(best)
            items = best.left
            free &= ~to_mask([found.at for found in best.found])
        return chosen

    def _kin(self, seed: Reading, item: Item) -> Reading | None:
        tag = self.site.tags[seed.anchor]
        return next((r for r in item if r.read == seed.read and self.site.tags[r.anchor] == tag), None)

    def _seeds(self, items: list[Item]) -> list[Reading]:
        def price(seed: Reading) -> float:
            return fmean(kin.cost if (kin := self._kin(seed, item)) else 0.6 for item in items)

        ranked = sorted(items[0], key=price)
        return [seed for seed in ranked[:_KINDS_TRIED] if price(seed) < price(ranked[0]) + 0.2]

    def _gather(self, seed: Reading, items: list[Item], cases: Sequence[Case], free: int) -> Gathering | None:
        site = self.site
        candidates = Candidates(site, css.name(site.tags[seed.anchor]), seed.read, free)
        if seed.anchor not in candidates.positions:
            return None
        spans: dict[int, set[tuple[int, int]]] = {seed.anchor: {seed.span}}
        for item in items[1:]:
            if kin := self._kin(seed, item):
                spans.setdefault(kin.anchor, set()).add(kin.span)
        samples = {at: Sample(site.text(at, seed.read), tuple(sorted(found))) for at, found in spans.items()}

        def describe(at: int) -> list[Feature]:
            name, own = (self.name, samples[at].spans) if at in samples else ((), ())
            return features_of(site, at, seed.read, name) + text_features(candidates.texts[at], own, name)

        unwanted = {*self.barred, *self._other_columns(candidates, cases)}
        rules, like = learn_repeats(candidates, self.scope, describe, list(samples), unwanted, {})
        matches = members(rules[0].mask)
        covered = [sample for at, sample in samples.items() if rules[0].mask >> at & 1]
        programs = best_programs(covered, [site.text(at, seed.read) for at in matches], self.many)
        if not programs:
            return None
        merit, program = programs[0]
        pattern = replace(to_pattern(candidates, rules[0]), cut=program.cuts)
        found = [Found(at, cut_values(program.cuts, site.text(at, seed.read)), like[at]) for at in matches]
        found = [value for value in found if value.values]
        done = {at for at, sample in samples.items() if rules[0].mask >> at & 1 and gives(program.cuts, sample, self.many)}
        left = [item for item in items[1:] if not ((kin := self._kin(seed, item)) and kin.anchor in done)]
        filled = len({self.scope.index(value.at) for value in found}) / len(self.scope)
        mistakes = sum(value.at in unwanted and value.at not in samples for value in found)
        score = filled + merit - rules[0].cost - seed.cost - 0.5 * len(left) ** 0.5 - 2 * bool(mistakes)
        return Gathering(score, pattern, found, left)

    def _other_columns(self, candidates: Candidates, cases: Sequence[Case]) -> list[int]:
        """Elements that hold other columns' values, and all those of a record that lacks this column."""
        found: list[int] = []
        for case in cases:
            if case.values:
                others = (reading for spot in case.claimed for reading in readings(case.page, spot))
                found += [reading.anchor for reading in others if reading.read == candidates.read]
                found += self._strays(candidates, case) if self.many else ()
            elif self.many:
                found += members(candidates.mask & range_mask(*self.scope.ranges[case.record]))
        return found

    def _strays(self, candidates: Candidates, case: Case) -> list[int]:
        """A list may be partial, but what it leaves out follows the items shown, or stands among them."""
        site = self.site
        shown = {reading.anchor for spot in case.spots for reading in readings(case.page, spot)} & candidates.positions
        root = reduce(site.common_ancestor, (spot.element for spot in case.spots))
        if root in (spot.element for spot in case.spots):
            root = site.lineage(min(shown, default=root))[:2][-1]
        paths = {site.path(at) for at in shown}
        return [
            at
            for at in members(candidates.mask & range_mask(*self.scope.ranges[case.record]))
            if not root <= at < site.ends[root] and (at < root or site.path(at) not in paths)
        ]
