"""The beam over conjunctions of features, for the starts of records and for columns alike."""

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from debye.learning.candidates.candidate import Breadth, Candidate
from debye.learning.candidates.feature import FURTHER_FEATURES, Feature, Selection
from debye.learning.examples.example import Name
from debye.learning.ranking.evidence import Evidence, Scale

Rule = TypeVar("Rule")
_USUAL_FEATURES = 2
_MOST_FEATURES = 4
_MOST_PATTERNS = 8
_HOPELESS = -sys.float_info.max


class Verdict(NamedTuple):
    """What a set of matches gives. `offenders` are matches that it would be better without."""

    terms: tuple[Evidence, ...]
    score: float
    wrong: int = 0
    missing: int = 0
    offenders: tuple[int, ...] = ()


class Scored(NamedTuple):
    selection: Selection
    verdict: Verdict
    rule_score: float

    @property
    def score(self) -> float:
        return self.rule_score + self.verdict.score

    @property
    def rank(self) -> tuple[int, int, float]:
        return self.verdict.wrong, self.verdict.missing, -self.score


class Selector:
    """Searches for selections that keep one element. `against` gives the features that an offender lacks."""

    def __init__(
        self,
        keep: int,
        features: Sequence[Feature],
        against: Callable[[int], list[Feature]],
        name: Name,
        scale: Scale,
        breadth: Breadth,
    ) -> None:
        self._keep, self._against, self._name, self._scale, self._breadth = keep, against, name, scale, breadth
        self._features = self._priced(features)
        self._negations: dict[int, list[tuple[float, Feature]]] = {}

    def _priced(self, features: Sequence[Feature]) -> list[tuple[float, Feature]]:
        true = (feature for feature in features if feature.mask >> self._keep & 1)
        return sorted(((self._scale(one.evidence(self._name)), one) for one in true), key=lambda pair: -pair[0])

    def search(
        self, base: Selection, scope: int, judge: Callable[[int], Verdict], hope: Callable[[int], float]
    ) -> list[Scored]:
        """Best first. Only the matches in `scope` tell selections apart. `hope` bounds a verdict's score."""
        verdicts = {base.mask & scope: judge(base.mask)}
        beam = [Scored(base, verdicts[base.mask & scope], 0.0)]
        found = {base.mask & scope: [beam[0]._replace(rule_score=sum(map(self._scale, base.evidence(self._name))))]}
        whole = found[base.mask & scope][0].rule_score if base.is_whole else 0.0
        best = found[base.mask & scope][0]
        to_beat = _HOPELESS if best.verdict.wrong or best.verdict.missing else best.score - self._breadth.slack
        further = self._scale({FURTHER_FEATURES: 1.0})
        for depth in range(1, _MOST_FEATURES + 1):
            grown, leaders = [], [beam[0], *(one for one in beam if one.verdict.wrong)][:2] if beam else []
            for known in beam:
                own, start = known.selection, known.rule_score + further if depth > 1 else whole
                for price, feature in self._features + (self._mends(known) if known in leaders else []):
                    mask = own.mask & feature.mask
                    # A first feature that narrows nothing here may still do so on other pages.
                    if (key := mask & scope) == own.mask & scope and (depth > 1 or own.is_whole):
                        continue
                    equals = found.setdefault(key, [])
                    if len(equals) >= self._breadth.features_a_set and start + price <= equals[-1].rule_score:
                        continue
                    if key not in verdicts:
                        if start + price + hope(key) < to_beat:
                            continue
                        verdicts[key] = judge(mask)
                    selection = Selection(own.base, (*own.features, feature), mask, own.is_whole)
                    grown.append(Scored(selection, verdicts[key], start + price))
                    if not verdicts[key].wrong and not verdicts[key].missing:
                        to_beat = max(to_beat, grown[-1].score - self._breadth.slack)
                    equals[:] = sorted([*equals, grown[-1]], key=lambda one: -one.rule_score)
                    del equals[self._breadth.features_a_set :]
            beam, before = self._beam(grown, scope), best
            best = min([best, *beam], key=lambda one: one.rank)
            if depth >= _USUAL_FEATURES and (best is before or depth > _USUAL_FEATURES) and not best.verdict.wrong:
                break
        return sorted((one for equals in found.values() for one in equals), key=lambda one: one.rank)

    def _beam(self, grown: list[Scored], scope: int) -> list[Scored]:
        """The best that fit the examples, and the best that a further feature might make fit."""
        distinct: dict[int, Scored] = {}
        for one in sorted(grown, key=lambda one: (one.verdict.missing, -one.score)):
            distinct.setdefault(one.selection.mask & scope, one)
        fit, unfit = ([one for one in distinct.values() if bool(one.verdict.wrong) == side] for side in (False, True))
        width = self._breadth.selectors
        return fit[:width] + unfit[: 1 if fit else width]

    def _mends(self, known: Scored) -> list[tuple[float, Feature]]:
        """Negations, for the best of the beam alone: each offender's features are dear to find."""
        for at in known.verdict.offenders:
            if at not in self._negations:
                self._negations[at] = self._priced(self._against(at))
        return [pair for at in known.verdict.offenders for pair in self._negations[at]]


def cover(
    options: list[Candidate[Rule]], extend: Callable[[Candidate[Rule]], list[Candidate[Rule]]]
) -> list[Candidate[Rule]]:
    """The options, and the best of them with further patterns for the examples that they give nothing for."""
    pool, latest = list(options), options
    for _ in range(_MOST_PATTERNS):
        sound = [option for option in latest if not option.wrong]
        whole = max((option.score for option in pool if not option.misses), default=None)
        short = [option for option in sound if option.missing and (whole is None or option.score > whole)]
        if not short:
            break
        leaders = [min(short, key=lambda option: option.rank), max(short, key=lambda option: option.score)]
        latest = [more for one in dict.fromkeys(leaders) for more in extend(one) if more.missing < one.missing]
        pool += latest
    return pool
