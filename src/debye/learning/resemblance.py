"""How much each element resembles an example's, from 0 to 1.

This stands in for labels that the user never gave: a rule earns for matching what resembles the examples.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from debye.learning.bitsets import Segments, members, to_mask
from debye.learning.features import Feature
from debye.learning.site import Matches, Site
from debye.pages.shapes import shape

_KIN_MARGIN = 0.2
_POSITION_AMONG_MANY = 0.2


class Trait(NamedTuple):
    """Features that hold of exactly the same candidates, counted as one with diminishing weight."""

    matches: Matches
    weight: float


class Candidates:
    """The elements of one tag, read in one way, among which a rule chooses."""

    def __init__(self, site: Site, tag: str, read: str, inside: int, need_text: bool = True) -> None:
        self.site, self.tag, self.read = site, tag, read
        self.texts = site.sketches(tag, read) if need_text else {}
        found = to_mask([at for at, text in self.texts.items() if text]) if need_text else site.select(tag).mask
        self.mask = found & inside
        self.positions = frozenset(members(self.mask))

    def traits(self, anchor: int, features: Sequence[Feature], many: bool) -> list[Trait]:
        weighted = [
            (feature.matches(self.site, self.tag, self.read), feature.weight * damping)
            for feature in features
            if (damping := _POSITION_AMONG_MANY if many and feature.positional else 1.0)
        ]
        groups: dict[int, tuple[Matches, list[float]]] = {}
        for matches, weight in [*weighted, *self._looks(anchor)]:
            if anchor in matches.positions:
                groups.setdefault(matches.mask & self.mask, (matches, []))[1].append(weight)
        return [
            Trait(Matches(matches.positions & self.positions, mask), _combined(weights))
            for mask, (matches, weights) in groups.items()
        ]

    def _looks(self, anchor: int) -> list[tuple[Matches, float]]:
        """Likenesses of the text itself, which count as evidence although no rule tests them."""
        if not (text := self.texts.get(anchor)):
            return []
        texts, outline = self.texts, _outline(text)
        same_shape = Matches.of([at for at in self.positions if _outline(texts[at]) == outline])
        same_length = Matches.of([at for at in self.positions if len(text) / 3 < len(texts[at]) < 3 * len(text) + 3])
        return [(same_shape, 1.0), (same_length, 0.5)]

    def _scores(self, traits: Sequence[Trait], weigh: Callable[[Trait], float]) -> dict[int, float]:
        weights = [weigh(trait) for trait in traits]
        total = sum(weights)
        if not total:
            return dict.fromkeys(self.positions, 1.0)
        # Counting the absences of a common trait is quicker than counting its presences.
        common = [2 * len(trait.matches.positions) > len(self.positions) for trait in traits]
        base = sum(weight for weight, is_common in zip(weights, common, strict=True) if is_common) / total
        scores = dict.fromkeys(self.positions, base)
        for trait, weight, is_common in zip(traits, weights, common, strict=True):
            if share := (-weight if is_common else weight) / total:
                for at in self.positions - trait.matches.positions if is_common else trait.matches.positions:
                    scores[at] += share
        return scores

    def like_one_per_record(self, traits: Sequence[Trait], records: Segments) -> dict[int, float]:
        """A trait counts if many records have it, and have it once."""
        possible = records.firsts(self.mask).bit_count()

        def weigh(trait: Trait) -> float:
            having = records.firsts(trait.matches.mask).bit_count()
            recurrence = (having - 0.9) / (possible - 0.9)
            return float(trait.weight * max(0.0, recurrence) ** 0.7 * (having / len(trait.matches.positions)) ** 0.7)

        return self._scores(traits, weigh)

    def like_its_kin(self, traits: Sequence[Trait], anchor: int) -> dict[int, float]:
        """A trait counts if the element's nearest kin have it, and the rest do not."""
        rough = self._scores(traits, lambda trait: trait.weight * (len(trait.matches.positions) > 1))
        nearest = sorted((score for at, score in rough.items() if at != anchor), reverse=True)[:3]
        floor = max(0.5, (nearest[-1] if nearest else 1.0) - _KIN_MARGIN)
        kin = to_mask([anchor, *(at for at, score in rough.items() if score >= floor)])
        size, rest = kin.bit_count(), max(1, (self.mask & ~kin).bit_count())

        def weigh(trait: Trait) -> float:
            among_kin = (trait.matches.mask & kin).bit_count()
            rarity = 1 - (len(trait.matches.positions) - among_kin) / rest
            return trait.weight * ((among_kin - 0.5) / (size - 0.5)) ** 2 * (0.3 + 0.7 * rarity)

        return self._scores(traits, weigh)


def _combined(weights: list[float]) -> float:
    return sum(weight * 0.5**rank for rank, weight in enumerate(sorted(weights, reverse=True)))


@lru_cache(maxsize=1 << 15)
def _outline(text: str) -> str:
    return re.sub(r"a(?: a)+", "a", shape(text[:60]))[:12]


def highest(scores: Sequence[dict[int, float]]) -> dict[int, float]:
    if len(scores) == 1:
        return scores[0]
    return {at: max([score[at] for score in scores]) for at in scores[0]}
