"""A deterministic beam search for the conjunction of features that scores best."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from debye.learning import css
from debye.learning.bitsets import members
from debye.learning.css import Step
from debye.learning.features import Feature, compound
from debye.learning.resemblance import Candidates
from debye.wrapper.patterns import Pattern

_REDUNDANT_IS = re.compile(r"^(\w+):is\(\1([.\[][^ ()]*)\)$")
_BEAM = 4
_MAX_FEATURES = 4


class Rule(NamedTuple):
    score: float
    cost: float
    mask: int
    features: tuple[Feature, ...]


def search(
    candidates: Candidates,
    features: Sequence[Feature],
    keep: int,
    earns: Callable[[int], float],
    seeds: Sequence[Rule] = (),
) -> list[Rule]:
    """Rules that match the element `keep`, best first, one for each set of matches. `seeds` are extended too."""
    cheapest: dict[int, Feature] = {}
    for feature in sorted(features, key=lambda feature: feature.cost):
        matches = feature.matches(candidates.site, candidates.tag, candidates.read)
        if keep in matches.positions:
            cheapest.setdefault(matches.mask & candidates.mask, feature)
    beam = [Rule(earns(candidates.mask), 0.0, candidates.mask, ())]
    rules = {candidates.mask: beam[0]}
    best = beam[0].score
    beam += seeds
    for depth in range(_MAX_FEATURES):
        grown: dict[int, Rule] = {}
        for rule in beam:
            for feature_mask, feature in cheapest.items():
                mask, cost = rule.mask & feature_mask, rule.cost + feature.cost
                known = rules.get(mask)
                if known is None or cost < known.cost:
                    earned = earns(mask) if known is None else known.score + known.cost
                    rules[mask] = grown[mask] = Rule(earned - cost, cost, mask, (*rule.features, feature))
        beam = sorted(grown.values(), key=lambda rule: -rule.score)[:_BEAM]
        if not beam or (depth and beam[0].score <= best):
            break
        best = max(best, beam[0].score)
    return sorted(rules.values(), key=lambda rule: -rule.score)


def to_pattern(candidates: Candidates, rule: Rule) -> Pattern:
    steps = [Step(0, candidates.tag), *(step for feature in rule.features for step in feature.steps)]
    if any(
        feature.condition and feature.condition.test in ("label", "after", "before", "contains")
        for feature in rule.features
    ):
        steps += _narrowing(candidates, rule, css.chain(*steps))
    ancestors = [feature.ancestor for feature in rule.features if feature.ancestor]
    tests = [Step(0, test=f":is({ancestor} *)") for ancestor in ancestors]
    selector = css.chain(*steps, *tests)
    if ancestors:
        # The usual spelling says slightly more: that the ancestor is above the whole chain.
        usual = f"{ancestors[0]} {css.chain(*steps, *tests[1:])}"
        if candidates.site.select(usual) == candidates.site.select(selector):
            selector = usual
    selector = _REDUNDANT_IS.sub(r"\1\2", selector)
    conditions = tuple(feature.condition for feature in rule.features if feature.condition)
    return Pattern(selector, conditions, candidates.read)


def _narrowing(candidates: Candidates, rule: Rule, selector: str) -> list[Step]:
    """Finding a label costs time for each element selected, so name what all the matches have in common anyway."""
    site, matches = candidates.site, members(rule.mask)
    if len(site.select(selector).positions) < 3 * len(matches) + 10 * len(site.pages) or candidates.tag == "line":
        return []
    steps = []
    for level in range(3):
        forms = {compound(site, site.lineage(at)[: level + 1][-1]) for at in matches}
        if len(forms) == 1:
            tag, dot, name = forms.pop().partition(".")
            steps.append(Step(level, tag, dot + name))
    return steps
