"""Learning a column whose values are taken wherever they match: a list, or a value that is carried down."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce
from math import log2
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from debye.learning.bitsets import Segments, members, to_mask
from debye.learning.cutting import Sample, best_programs, gives
from debye.learning.evidence import Case, Found, readings_in
from debye.learning.examples import Name
from debye.learning.features import Feature, features_of, text_features
from debye.learning.folding import fold
from debye.learning.readings import Reading, readings
from debye.learning.repeats import learn_repeats
from debye.learning.resemblance import Candidates
from debye.learning.search import Rule, search, to_pattern
from debye.learning.site import Site
from debye.pages.shapes import is_wordy, kind
from debye.pages.text import OUTSIDE_READERS
from debye.wrapper.cuts import cut_values
from debye.wrapper.patterns import Pattern

_KINDS_TRIED = 5
Item = list[Reading]


class Gathering(NamedTuple):
    score: float
    pattern: Pattern
    found: list[Found]
    left: list[Item]
    rule_cost: float


class Lists:
    """`barred` are elements that must give no value. With `many` false, each match gives one value."""

    def __init__(self, site: Site, scope: Segments, name: Name, many: bool, barred: Collection[int]) -> None:
        self.site, self.scope, self.name, self.many, self.barred = site, scope, name, many, barred

    def learn(self, cases: Sequence[Case]) -> list[Gathering]:
        items = [
            found if self.many else _placed(case, item, found)
            for case in cases
            for item in range(len(case.spots))
            if (found := readings_in(self.scope, case, item, self.name))
        ]
        items = [item for item in items if item]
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
        """The reading of an item that is of the seed's kind, and if possible on its path."""
        site, path = self.site, self.site.path(seed.anchor)
        alike = [
            reading
            for reading in item
            if reading.read == seed.read and site.sort(reading.anchor) == site.sort(seed.anchor)
        ]
        kin = [reading._replace(cost=reading.cost + 0.3 * (site.path(reading.anchor) != path)) for reading in alike]
        return min(
            (r for r in kin if r.cost < item[0].cost + 0.33 + 0.3 * (r.is_whole)), key=lambda r: r.cost, default=None
        )

    def _seeds(self, items: list[Item]) -> list[Reading]:
        def price(seed: Reading) -> float:
            return fmean([seed.cost, *(kin.cost if (kin := self._kin(seed, item)) else 0.8 for item in items[1:])])

        ranked = sorted(items[0][:30], key=price)
        seeds: dict[tuple[int, str, bool], Reading] = {}
        for seed in ranked:
            if price(seed) < price(ranked[0]) + 0.3:
                seeds.setdefault((seed.anchor, seed.text, seed.read == "lines"), seed)
        return list(seeds.values())[:_KINDS_TRIED]

    def _gather(self, seed: Reading, items: list[Item], cases: Sequence[Case], free: int) -> Gathering | None:
        site = self.site
        candidates = Candidates(site, site.sort(seed.anchor), seed.read, free)
        if seed.anchor not in candidates.positions:
            return None
        spans: dict[int, set[tuple[int, int]]] = {seed.anchor: {seed.span}}
        for item in items[1:]:
            if kin := self._kin(seed, item):
                spans.setdefault(kin.anchor, set()).add(kin.span)
        samples = {at: self._sample(at, seed.read, sorted(found), cases) for at, found in spans.items()}

        def describe(at: int) -> list[Feature]:
            name, own = (self.name, samples[at].spans) if at in samples else ((), ())
            return features_of(site, at, seed.read, name, self.scope.floor(at)) + text_features(
                candidates.texts[at], own, name
            )

        unwanted = {
            *self.barred,
            *self._other_columns(candidates, cases),
            *self._strays(candidates, list(samples), describe(seed.anchor)),
        }
        rules, like = learn_repeats(candidates, self.scope, describe, list(samples), unwanted, {})
        rules[0] = self._as_complete(candidates, describe, rules[0], list(samples))
        matches = members(rules[0].mask)
        covered = [sample for at, sample in samples.items() if rules[0].mask >> at & 1]
        programs = best_programs(covered, [site.text(at, seed.read) for at in matches], self.many, self.name)
        if not programs:
            return None
        merit, program = programs[0]
        pattern = replace(to_pattern(candidates, rules[0]), cut=program.cuts)
        found = [Found(at, cut_values(program.cuts, site.text(at, seed.read)), like[at]) for at in matches]
        found = [value for value in found if value.values]
        done = {
            at for at, sample in samples.items() if rules[0].mask >> at & 1 and gives(program.cuts, sample, self.many)
        }
        left = [item for item in items[1:] if not ((kin := self._kin(seed, item)) and kin.anchor in done)]
        filled = len({self.scope.index(value.at) for value in found}) / len(self.scope)
        mistakes = sum(value.at in unwanted and value.at not in samples for value in found)
        homes = {self.scope.index(at) for at in samples}
        unshown = sum(self.scope.index(value.at) in homes and value.at not in samples for value in found)
        mistakes += sum(value.at in samples and value.at not in done for value in found)
        resemblance = fmean([value.resemblance for value in found] or [0.0])
        score = (
            resemblance
            - self._is_constant(found)
            - _astray(found, [value for case in cases for value in case.values])
            - 0.15 * log2(1 + unshown / len(homes)) * self.many
            + filled
            - 0.5 * program.cost
            + merit
            - rules[0].cost
            - seed.cost
            - 0.5 * len(left) ** 0.5
            - 2 * bool(mistakes)
        )
        return Gathering(score, pattern, found, left, rules[0].cost)

    def _sample(self, at: int, read: str, spans: list[tuple[int, int]], cases: Sequence[Case]) -> Sample:
        """One item is no evidence of a list in the text, if what would be the next item is another column's."""
        sample = Sample(self.site.text(at, read), tuple(spans))
        others = {value for case in cases if case.record == self.scope.index(at) for value in case.others}
        return sample._replace(foreign=frozenset(others - set(sample.values))) if len(spans) == 1 else sample

    def _is_constant(self, found: list[Found]) -> bool:
        """A list that every record has word for word is a menu."""
        lists: dict[int | None, list[str]] = {}
        for value in found:
            lists.setdefault(self.scope.index(value.at), []).extend(value.values)
        return len(lists) > 1 and len(found) > len(lists) and len(set(map(tuple, lists.values()))) == 1

    def _as_complete(
        self, candidates: Candidates, describe: Callable[[int], list[Feature]], rule: Rule, shown: list[int]
    ) -> Rule:
        """Narrow the rule to the items shown, if they are most of their lists and the rest differ in more than rank."""
        homes = self.scope.mask_of(self.scope.index(at) or 0 for at in shown)
        wanted = rule.mask & to_mask(shown)
        unshown = members(rule.mask & homes ^ wanted)
        if not self.many or not 0 < len(unshown) <= 2 * len(shown):
            return rule
        filled = self.scope.firsts(rule.mask).bit_count()
        features = [feature for feature in describe(shown[0]) if _tells_apart(feature, filled)]
        features += [found for at in unshown[:3] for f in describe(at) if f.role == "name" and (found := f.negation())]

        def earns(mask: int) -> float:
            mask &= rule.mask
            is_complete = mask & homes == wanted and self.scope.firsts(mask).bit_count() >= 0.9 * filled
            return 2.0 * is_complete - 0.01 * (mask & homes).bit_count() if mask & wanted == wanted else -1.0

        best = search(candidates, features, shown[0], earns)[0]
        if best.score < 1:
            return rule
        return Rule(rule.score, rule.cost + best.cost / 2, rule.mask & best.mask, rule.features + best.features)

    def _other_columns(self, candidates: Candidates, cases: Sequence[Case]) -> Iterator[int]:
        """Elements that hold other columns' values, and all those of a record that lacks this column."""
        for case in cases:
            if not case.values:
                yield from members(candidates.mask & self.scope.mask_of([case.record])) if self.many else ()
                continue
            if candidates.read.startswith("@"):
                yield from (spot.element for spot in case.claimed if spot.read == candidates.read)
                continue
            claimed = sorted(spot.start for spot in case.claimed if not spot.read)
            home = self.scope.mask_of([self.scope.index(case.spots[0].anchor) or 0])
            for at in members(candidates.mask & home) if claimed else ():
                start = case.page.text_end(at) if candidates.read in OUTSIDE_READERS else case.page.text_start(at)
                if bisect_left(claimed, start) < bisect_left(claimed, start + len(fold(candidates.texts[at]))):
                    yield at

    def _strays(self, candidates: Candidates, shown: list[int], features: list[Feature]) -> Iterator[int]:
        """What a partial list leaves out stands among the items shown, or follows them under their label."""
        site = self.site
        labels = [f for f in features if f.condition and f.condition.test in ("inside", "under") and f.role != "quote"]
        under = [f.matches(site, candidates.tag, candidates.read).positions for f in labels]
        under = [positions for positions in under if positions.issuperset(shown)]
        for home in dict.fromkeys(map(self.scope.index, shown)) if self.many else ():
            here = [at for at in shown if self.scope.index(at) == home]
            root = reduce(site.common_ancestor, here) if len(here) > 1 else site.lineage(here[0])[:2][-1]
            paths = set(map(site.path, here))
            # The one item shown need not be its list's first.
            first = site.lineage(root)[:2][-1] if len(here) == 1 and site.tags[root] == "li" else root
            yield from (outer for at in here if candidates.read == "text" for outer in site.lineage(at)[1:])
            for at in members(candidates.mask & self.scope.mask_of([home or 0])):
                if not root <= at < site.ends[root] and (
                    at < first or site.path(at) not in paths or any(at not in label for label in under)
                ):
                    yield at


def _astray(found: list[Found], shown: list[str]) -> float:
    """The share of the values that are words, where every example is a figure."""
    if not found or any(map(is_wordy, shown)):
        return 0.0
    return 2 * fmean(is_wordy(value.values[0]) for value in found)


def _tells_apart(feature: Feature, records: int) -> bool:
    """Whether a feature says what an item is. A quoted word or address does if other records bear it out."""
    is_wordless = feature.condition is not None and kind(feature.condition.text) != "words"
    return feature.role in ("name", "label") or (feature.role == "quote" and records > 2 and not is_wordless)


def _placed(case: Case, item: int, found: Item) -> Item:
    """A carried value is read only where it was placed: its copies elsewhere belong to other records."""
    own = {(reading.anchor, reading.read) for reading in readings(case.page, case.spots[item])}
    return [reading for reading in found if (reading.anchor, reading.read) in own]
