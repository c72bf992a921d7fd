"""Learning a column that has one value in a record."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log2, pow
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from debye.learning.bitsets import Gains, Segments, members, range_mask, to_mask
from debye.learning.css import Step
from debye.learning.cutting import Sample, best_programs
from debye.learning.evidence import Case, Found, readings_in
from debye.learning.examples import Name
from debye.learning.features import Feature, compound, features_of, place_in_record, text_features
from debye.learning.folding import same
from debye.learning.likeness import likeness
from debye.learning.naming import named_in
from debye.learning.placeholders import refusals
from debye.learning.readings import Reading
from debye.learning.resemblance import Candidates, highest
from debye.learning.search import Rule, search, to_pattern
from debye.learning.site import Site
from debye.pages.shapes import TOKEN, kind
from debye.wrapper.conditions import label
from debye.wrapper.cuts import After, Before, cut_values
from debye.wrapper.patterns import Pattern

_THRESHOLD = 0.42
_SEEDS = 5
_SEED_MARGIN = 0.34
_RIVALS = 3
_WRONG = 6.0
_FULL_WORTH = 1.4
_COVERING = 1.2
_NAMED = 0.3
CLOSE = 0.2


class Trial(NamedTuple):
    """A pattern, what it finds in each record, and the examples that it gets right and wrong."""

    score: float
    pattern: Pattern
    found: dict[int, Found]
    right: int
    wrong: tuple[Case, ...]
    rule_cost: float = 0.0


class SingleValues:
    def __init__(
        self,
        site: Site,
        records: Segments,
        name: Name,
        cases: Sequence[Case],
        start_selector: str,
        taken: Mapping[int, str],
    ) -> None:
        """`taken` has, for elements that other columns read, the value that they take from each."""
        self.taken = taken
        self.start_selector = start_selector
        self.site, self.records, self.name = site, records, name
        self.cases = list(cases)
        self._values = [case.values[0] for case in cases if case.values]
        self._readings = {case: readings_in(records, case, 0, name) for case in cases if case.values}
        self._open = records
        self._resemblances: dict[tuple[int, str], dict[int, float]] = {}
        self._candidates: dict[tuple[str, str], Candidates] = {}
        self.rivals: list[Trial] = []

    def learn(self) -> list[Trial]:
        """One pattern after another, until every example is covered."""
        chosen: list[Trial] = []
        while wanted := [case for case in self.cases if case.values]:
            trials: list[Trial] = []
            for case in wanted[:3]:
                for is_dear, seed in self._seeds(case):
                    is_settled = any(trial.right and not _is_constant(trial.found) for trial in trials)
                    can_win = all(trial.score < _COVERING + _FULL_WORTH + CLOSE - seed.cost for trial in trials)
                    if can_win and not (is_dear and is_settled):
                        trials += self._trials(case, seed)
                if any(trial.right == len(wanted) and not trial.wrong for trial in trials):
                    break
            trials = sorted(_with_consensus([trial for trial in trials if trial.right]), key=lambda trial: -trial.score)
            if not trials:
                break
            trials = _whole_first(trials)
            self.rivals = self.rivals or trials
            chosen.append(trials[0])
            self.cases = [case for case in self.cases if case.record not in trials[0].found]
            filled = {self.records.ranges[index] for index in trials[0].found}
            self._open = Segments(bounds for bounds in self._open.ranges if bounds not in filled)
            self._resemblances.clear()
            self._candidates.clear()
        return chosen

    def _seeds(self, case: Case) -> list[tuple[bool, Reading]]:
        """Readings to grow a rule from, cheapest over all the examples first, and whether each is dear."""
        others = [self._readings[other] for other in self.cases if other.values and other is not case]

        def price(seed: Reading) -> float:
            kin = [[reading.cost for reading in found if self._same_kind(seed, reading)] for found in others]
            return fmean([seed.cost, *(min(costs, default=0.8) for costs in kin)])

        seeds: dict[tuple[int, str], Reading] = {}
        ranked = sorted(self._readings[case], key=price)
        for seed in ranked:
            same_text = any((other.anchor, other.text) == (seed.anchor, seed.text) for other in seeds.values())
            if not same_text or seed.read == "first line":
                seeds.setdefault((seed.anchor, seed.read), seed)
        return [(price(seed) > price(ranked[0]) + _SEED_MARGIN, seed) for seed in list(seeds.values())[:_SEEDS]]

    def _same_kind(self, seed: Reading, other: Reading) -> bool:
        return seed.read == other.read and self.site.sort(seed.anchor) == self.site.sort(other.anchor)

    def _features(self, reading: Reading) -> list[Feature]:
        wording = text_features(reading.text, [reading.span], self.name)
        return self._describe(reading.anchor, reading.read, self.name) + [
            feature for feature in wording if not self._quotes_a_value(feature)
        ]

    def _quotes_a_value(self, feature: Feature) -> bool:
        words = TOKEN.findall(feature.condition.text) if feature.condition and feature.condition.test != "kind" else []
        return any(word.isalnum() and label(word) in self.site.shown for word in words)

    def _describe(self, at: int, read: str, name: Name) -> list[Feature]:
        start = self.records.floor(at)
        return features_of(self.site, at, read, name, start) + place_in_record(
            self.site, at, start, self.start_selector
        )

    def _resemblance(self, candidates: Candidates, anchor: int, features: list[Feature]) -> dict[int, float]:
        if (anchor, candidates.read) not in self._resemblances:
            traits = candidates.traits(anchor, features, many=False)
            self._resemblances[anchor, candidates.read] = candidates.like_one_per_record(traits, self._open)
        return self._resemblances[anchor, candidates.read]

    def _trials(self, case: Case, seed: Reading) -> Iterator[Trial]:
        site = self.site
        kind = site.sort(seed.anchor), seed.read
        if kind not in self._candidates:
            self._candidates[kind] = Candidates(site, *kind, self._open.inside)
        candidates = self._candidates[kind]
        if seed.anchor not in candidates.positions:
            return
        right = {
            other: [reading for reading in self._readings.get(other, ()) if self._same_kind(seed, reading)]
            for other in self.cases
        }
        right[case] = [seed]
        features = self._features(seed)
        like_seed = self._resemblance(candidates, seed.anchor, features)
        models = [max(found, key=lambda r: like_seed.get(r.anchor, 0)) for found in right.values() if found]
        models = [model for model in models if 0.3 < like_seed.get(model.anchor, 0) < 0.9][:3]
        like = highest([like_seed, *(self._resemblance(candidates, m.anchor, self._features(m)) for m in models)])
        gains, negations = self._gains(candidates, like, right)
        features = candidates.priced(features, self._open)
        rules = search(candidates, features + negations, seed.anchor, self._objective(gains, right))
        for rule in self._distinct(rules):
            trials = self._finish(candidates, rule, seed, right, like)
            # A runner-up has already lost on resemblance, and its values alone must not overturn that.
            yield from (trial._replace(score=trial.score - 0.1 * (rule is not rules[0])) for trial in trials)
            if trials and trials[0].wrong and case not in trials[0].wrong:
                # No cut suits those examples too, so this pattern must keep out of them.
                apart = {other: [] if other in trials[0].wrong else found for other, found in right.items()}
                gains, negations = self._gains(candidates, like, apart)
                retry = search(candidates, features + negations, seed.anchor, self._objective(gains, apart))
                yield from self._finish(candidates, retry[0], seed, apart, like)

    def _distinct(self, rules: list[Rule]) -> list[Rule]:
        """The best rule, and the next that picks other elements if it is nearly as good."""
        firsts = self._open.firsts(rules[0].mask)
        rivals = (rule for rule in rules[1:30] if self._open.firsts(rule.mask) != firsts)
        return [rules[0], *[rule for rule in rivals if rule.score > rules[0].score - 0.15][:1]]

    def _gains(
        self, candidates: Candidates, like: dict[int, float], right: dict[Case, list[Reading]]
    ) -> tuple[Gains, list[Feature]]:
        """An element earns for being more like the examples' values than like the other things in their records."""
        accepted = {reading.anchor for case in right for reading in self._readings.get(case, ())}
        inside = self.records.mask_of(case.record for case in right)
        rejected = [at for at in members(inside & candidates.mask) if at not in accepted]
        # Where nothing else in the examples could be mistaken for the value, a fainter likeness will do.
        threshold = min(_THRESHOLD, max([0.27, *(like[at] + 0.15 for at in rejected)]))
        unlike = [dict.fromkeys(like, threshold)]
        negations: list[Feature] = []
        has_absence = not all(right.values())
        is_unclear = any(threshold < score < 0.85 for score in like.values())
        for at in sorted(rejected, key=lambda at: -like[at])[:_RIVALS]:
            if like[at] > _THRESHOLD - 0.15 and (has_absence or is_unclear):
                features = self._describe(at, candidates.read, ()) + text_features(candidates.texts[at], (), ())
                unlike.append(self._resemblance(candidates, at, features))
                negations += [negation for feature in features if (negation := feature.negation())]
        bar = highest(unlike)
        gains = {at: min(score - threshold, 0.1 + 1.5 * (score - bar[at])) for at, score in like.items()}
        gains |= {at: -0.4 for at, value in self.taken.items() if at in gains and value == candidates.texts[at]}
        absences = self.records.mask_of(case.record for case in self.cases if not case.values)
        stand_ins = [candidates.texts[at] for at in members(absences & candidates.mask) if like[at] > _THRESHOLD]
        negations += refusals(self.site, stand_ins, [reading for found in right.values() for reading in found])
        if not has_absence:
            # Without a null to explain, only a class is a sound reason to pass an element over.
            forms = (
                compound(self.site, at).partition(".") for at in sorted(rejected, key=lambda at: -like[at])[:_RIVALS]
            )
            negations = [Feature(0.22, 0.0, (Step(0, test=f":not(.{name})"),)) for _, _, name in forms if name]
        return Gains(gains), negations

    def _objective(self, gains: Gains, right: dict[Case, list[Reading]]) -> Callable[[int], float]:
        records, scale = self._open, pow(len(self._open), 0.3)
        checks = [
            (range_mask(*self.records.ranges[case.record]), to_mask([reading.anchor for reading in found]))
            for case, found in right.items()
        ]

        def earns(mask: int) -> float:
            firsts = records.firsts(mask)
            score = (gains.total(firsts) - 0.12 * records.firsts(mask ^ firsts).bit_count()) / scale
            for inside, accepted in checks:
                if firsts & accepted:
                    score += 0.6
                elif firsts & inside:
                    score -= _WRONG * scale
                if surplus := (mask & inside & ~accepted).bit_count():
                    score -= (0.3 if firsts & accepted else 1.0) * log2(1 + surplus) / len(checks)
            return score

        return earns

    def _finish(
        self,
        candidates: Candidates,
        rule: Rule,
        seed: Reading,
        right: dict[Case, list[Reading]],
        like: dict[int, float],
    ) -> list[Trial]:
        """Add a cut to the rule, and judge the whole by the values that it gives."""
        site, firsts = self.site, members(self._open.firsts(rule.mask))
        samples, costs = [Sample(seed.text, (seed.span,))], [seed.cost]
        for at in firsts:
            for case, found in right.items():
                if self.records.index(at) == case.record and at != seed.anchor:
                    used = [reading for reading in found if reading.anchor == at][:1]
                    samples.append(Sample(site.text(at, seed.read), tuple(reading.span for reading in used)))
                    costs += [reading.cost for reading in used]
        programs = best_programs(samples, [site.text(at, seed.read) for at in firsts], many=False, name=self.name)
        trials = []
        for merit, program in programs[:1]:
            pattern = _without_implied(replace(to_pattern(candidates, rule), cut=program.cuts))
            cost = (
                -_NAMED * _naming(pattern, self.name)
                + rule.cost
                + (fmean(costs) + max(costs)) / 2
                + 0.3 * program.cost
                + 0.5 * (programs[0][0] - merit)
            )
            trials.append(self._judge(pattern, members(rule.mask), like, cost)._replace(rule_cost=rule.cost))
        return trials

    def _worth(self, value: Found, is_cut: bool) -> float:
        """From -1 to 1. A whole text may be of any kind, but a cut that gives words for numbers has gone astray."""
        text, trust = value.values[0], min(1.0, 2.2 * (value.resemblance - _THRESHOLD + 0.17))
        if text in self.taken.get(value.at, ""):
            return -abs(trust)
        if is_cut and all((kind(text) == "words") != (kind(known) == "words") for known in self._values):
            return min(0.0, trust)
        return trust * (0.6 + 0.4 * max(likeness(text, known) for known in self._values[:4]))

    def _judge(self, pattern: Pattern, matches: list[int], like: dict[int, float], cost: float) -> Trial:
        found: dict[int, Found] = {}
        doubled = set()
        for at in matches:
            index = self.records.index(at)
            if index in found:
                doubled.add(index)
            elif index is not None and (values := cut_values(pattern.cut, self.site.text(at, pattern.read))):
                found[index] = Found(at, values[:1], like[at])
        answered = [case for case in self.cases if case.record in found]
        right = [case for case in answered if case.values and same(case.values[0], found[case.record].values[0])]
        wrong = tuple(case for case in answered if case not in right)
        worth = sum(self._worth(value, bool(pattern.cut)) for value in found.values())
        score = (_FULL_WORTH * worth - 0.3 * len(doubled)) / len(self._open) - cost
        score -= 0.9 * (_is_constant(found) and _naming(pattern, self.name) < 1)
        score += _COVERING * len(right) / sum(bool(case.values) for case in self.cases)
        return Trial(score - _WRONG * len(wrong), pattern, found, len(right), wrong)


def _with_consensus(trials: list[Trial]) -> list[Trial]:
    """Patterns that find the same values in different places bear one another out."""

    def support(trial: Trial) -> float:
        elsewhere = [other for other in trials if other.found.keys() & trial.found.keys()]
        agreeing = [
            fmean(
                index in other.found and other.found[index].values == value.values and other.found[index].at != value.at
                for index, value in trial.found.items()
            )
            for other in elsewhere
        ]
        return max(agreeing, default=0.0)

    return [trial._replace(score=trial.score + 0.15 * support(trial)) for trial in trials]


def _whole_first(trials: list[Trial]) -> list[Trial]:
    """A cut is the likeliest part to fail, so a plain pattern that gives the same values without one is better."""
    best = trials[0]
    values = {index: value.values for index, value in best.found.items()}
    for other in trials if best.pattern.cut and len(values) > 2 else ():
        is_plain = not other.pattern.cut and other.rule_cost < 0.45
        if is_plain and values == {index: value.values for index, value in other.found.items()}:
            return [other._replace(score=best.score), *(trial for trial in trials if trial is not other)]
    return trials


def _is_constant(found: Mapping[int, Found]) -> bool:
    """A value that never changes is more likely part of the template."""
    return len(found) > 2 and Counter(value.values[0] for value in found.values()).most_common(1)[0][1] > 0.7 * len(
        found
    )


def _naming(pattern: Pattern, name: Name) -> float:
    marks = [cut.mark for cut in pattern.cut if isinstance(cut, After | Before) and not cut.optional]
    return named_in(
        name, " ".join([pattern.select, *marks, *(test.text for test in pattern.where if not test.negated)])
    )


def _without_implied(pattern: Pattern) -> Pattern:
    """A cut already passes over a text that lacks its mark."""
    marks = [cut.mark for cut in pattern.cut if isinstance(cut, After | Before) and not cut.optional]
    implied = [c for c in pattern.where if c.test == "contains" and not c.negated and any(c.text in m for m in marks)]
    return replace(pattern, where=tuple(condition for condition in pattern.where if condition not in implied))
