"""Telling a record's other fields from other records, when an example is one value and so frames nothing.

A feature marks a field if the elements that have it come in a unit with some that lack it, again and again.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from statistics import median

from debye.learning.bitsets import members
from debye.learning.features import Feature
from debye.learning.resemblance import Candidates
from debye.learning.site import Matches, Site
from debye.pages.shapes import kind

_FEWEST_UNITS = 2
_LONGEST_RUN = 4
_USUALLY = 0.7


def other_fields(candidates: Candidates, matched: int, shown: Sequence[int], features: Sequence[Feature]) -> set[int]:
    """Those of the matched elements that are not of the shown ones' field."""
    site, fewest, kept = candidates.site, float(_FEWEST_UNITS), matched
    having = [(feature, feature.matches(site, candidates.tag, candidates.read)) for feature in features]
    having = [(feature, own) for feature, own in having if own.positions.issuperset(shown)]
    while True:
        counts = ((_count_units(site, feature, own, kept, shown[0]), own.mask) for feature, own in having)
        count, mask = max(counts, key=lambda pair: pair[0], default=(0, 0))
        if count < fewest:
            return set(members(matched & ~kept))
        # A further feature may part the same units, but not find fewer and larger ones.
        fewest, kept = max(fewest, _USUALLY * count), kept & mask


def _count_units(site: Site, feature: Feature, having: Matches, elements: int, shown: int) -> int:
    """In how many units the feature tells a field from others. None, unless it does so as a rule."""
    if not (lacking := elements & ~having.mask):
        return 0
    runs = [list(run) for has, run in groupby(members(elements), having.positions.__contains__) if has]
    own = [at for run in runs for at in run]
    if len(own) > _LONGEST_RUN * len(runs):
        return 0
    beside = [mates for unit in _units(site, runs) if (mates := _within(site, unit, lacking))]
    if len(beside) < _USUALLY * len(runs):
        return 0
    if _names_field(site, feature, shown):
        return len(beside)
    # Each page of a list has a first item and equally many others, so a page is no unit.
    recurs = len(beside) >= 2 * len({site.page_of(at) for at in own})
    is_regular = recurs and max(Counter(map(len, beside)).values()) >= _USUALLY * len(own)
    return len(beside) if is_regular and _look_unlike(site, own, [at for mates in beside for at in mates]) else 0


def _units(site: Site, runs: list[list[int]]) -> list[int]:
    """The largest element around each run's first that holds no other run."""
    befores, afters = [-1, *(run[-1] for run in runs)], [*(run[0] for run in runs[1:]), len(site.elements)]
    return [
        min((at for at in site.lineage(run[0]) if before < at and site.ends[at] <= after), default=run[0])
        for before, run, after in zip(befores, runs, afters, strict=False)
    ]


def _within(site: Site, unit: int, mask: int) -> list[int]:
    return [unit + at for at in members(mask >> unit & (1 << site.size(unit)) - 1)]


def _names_field(site: Site, feature: Feature, shown: int) -> bool:
    if feature.condition and feature.condition.test == "header":
        table = site.elements[shown].closest("table")
        return table is not None and table.select_one(":scope > * > tr > th + th") is not None
    return feature.role == "name"


def _look_unlike(site: Site, own: list[int], others: list[int]) -> bool:
    """A list that is laid out in a grid has units too, but the same sort of text in every place."""
    ours, theirs = ([site.text(at) for at in some] for some in (own, others))
    shares = [sum(kind(text) == kind(ours[0]) for text in texts) / len(texts) for texts in (ours, theirs)]
    shorter, longer = sorted(median(map(len, texts)) for texts in (ours, theirs))
    return len(own) > 2 and ((shares[0] > 0.9 and shares[1] < 0.6) or longer > 2 * shorter)
