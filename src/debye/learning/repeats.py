"""Learning rules that may match many times: the starts of records, and the items of lists."""

from collections.abc import Callable, Collection, Mapping, Sequence
from math import pow, sqrt
from typing import NamedTuple

from debye.learning.bitsets import Gains, Segments, members, to_mask
from debye.learning.features import Feature
from debye.learning.resemblance import Candidates, highest
from debye.learning.search import Rule, search

THRESHOLD = 0.55
_JUST_LIKE = 0.85
_MODELS = 6
_RIVALS = 4


class Repeats(NamedTuple):
    """Rules from best to worst, and how much each candidate resembles the examples."""

    rules: list[Rule]
    like: dict[int, float]


def learn_repeats(
    candidates: Candidates,
    groups: Segments,
    describe: Callable[[int], list[Feature]],
    wanted: Sequence[int],
    unwanted: Collection[int],
    verdicts: Mapping[int, float],
    count_fit: Callable[[int], float] | None = None,
    unsaid: Collection[int] = (),
) -> Repeats:
    """Rules that match the first wanted element, no unwanted one, and whatever resembles the wanted ones.

    `verdicts` overrule resemblance where something better is known about a candidate. `count_fit` says, from 0 to 1,
    how well the number of a rule's matches suits the user's count. `unsaid` elements lie in examples that do not
    mention the column, and are unwanted unless they are just like the wanted ones.
    """

    wanted = [at for at in wanted if at in candidates.positions]
    forbidden = sorted(at for at in unwanted if at in candidates.positions and at not in wanted)
    wanted_mask, forbidden_mask = to_mask(wanted), to_mask(forbidden)

    def resemblance(at: int) -> dict[int, float]:
        strangers = forbidden_mask if at in wanted else wanted_mask
        return candidates.like_its_kin(
            candidates.traits(at, describe(at), many=True), at, groups, strangers, at in wanted
        )

    like = resemblance(wanted[0])
    for _ in range(_MODELS):
        if like[strangest := min(wanted, key=like.__getitem__)] > 0.93:
            break
        like = highest([like, resemblance(strangest)])
    if doubtful := [at for at in unsaid if THRESHOLD < like.get(at, 0.0) < _JUST_LIKE]:
        return learn_repeats(candidates, groups, describe, wanted, {*unwanted, *doubtful}, verdicts, count_fit)
    bar = dict.fromkeys(like, THRESHOLD)
    features = list(describe(wanted[0]))
    for _ in range(_RIVALS):
        rivals = [at for at in forbidden if like[at] > THRESHOLD - 0.1 and bar[at] < 0.95]
        if not rivals:
            break
        rival = max(rivals, key=lambda at: (like[at], -at))
        bar = highest([bar, resemblance(rival)])
        features += [negation for feature in describe(rival) if (negation := feature.negation())]
    by_element = {at: min(score - THRESHOLD, 0.1 + 1.5 * (score - bar[at])) for at, score in like.items()}
    overruled = {at: gain for at, gain in verdicts.items() if at in by_element and at not in wanted}
    for at in sorted(overruled, key=lambda at: (overruled[at], -like[at]))[:2]:
        if overruled[at] < 0 < by_element[at] + 0.2:
            features += [negation for feature in describe(at) if (negation := feature.negation())]
    gains = Gains(by_element | overruled)
    scale = pow(max(1, sum(gain > 0 for gain in by_element.values())), 0.3)

    def earns(mask: int) -> float:
        errors = (mask & forbidden_mask).bit_count()
        penalty = (3 + sqrt(min(errors, 50))) * scale**2 if errors else 0.0
        if count_fit:
            penalty += (1 - count_fit(mask)) * (2 + pow(scale, 2.4))
        return gains.total(mask) / scale + 0.8 * (mask & wanted_mask).bit_count() - penalty

    priced = candidates.priced(features, groups)
    # The plainest rule may let a look-alike in, and so fall out of the beam before a negation can mend it.
    has_rivals = any(like[at] > THRESHOLD for at in forbidden)
    seeds = search(candidates, priced, wanted[0], lambda mask: earns(mask & ~forbidden_mask))[:1] if has_rivals else []
    return Repeats(search(candidates, priced, wanted[0], earns, seeds), like)


def uncovered(wanted: Sequence[int], rule: Rule) -> list[int]:
    covered = set(members(rule.mask))
    return [at for at in wanted[1:] if at not in covered]
