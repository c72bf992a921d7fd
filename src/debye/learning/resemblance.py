"""How much each element resembles an example's, from 0 to 1.

This stands in for labels that the user never gave: a rule earns for matching what resembles the examples.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from debye.learning import css
from debye.learning.bitsets import Segments, members, to_mask
from debye.learning.features import Feature, Role
from debye.learning.likeness import looks
from debye.learning.site import Matches, Site

_FEWEST_KIN = 3
_POSITION_AMONG_MANY = 0.2


class Trait(NamedTuple):
    """Features that hold of exactly the same candidates, counted as one with diminishing weight."""

    matches: Matches
    weight: float
    roles: frozenset[Role]
    content: float


class Candidates:
    """The elements of one tag, read in one way, among which a rule chooses."""

    def __init__(self, site: Site, tag: str, read: str, inside: int, need_text: bool = True) -> None:
        self.site, self.tag, self.read = site, tag, read
        self.texts = site.sketches(tag, read) if need_text else {}
        found = to_mask([at for at, text in self.texts.items() if text]) if need_text else site.select(tag).mask
        self.mask = found & inside
        self.positions = frozenset(members(self.mask))

    def traits(self, anchor: int, features: Sequence[Feature], many: bool) -> list[Trait]:
        described = [(feature.matches(self.site, self.tag, self.read), feature) for feature in features]
        groups: dict[int, tuple[Matches, list[Feature]]] = {}
        for matches, feature in [*described, *self._looks(anchor)]:
            if anchor in matches.positions:
                groups.setdefault(matches.mask & self.mask, (matches, []))[1].append(feature)
        return [
            Trait(
                Matches(matches.positions & self.positions, mask),
                _combined([f.weight * (_POSITION_AMONG_MANY if many and f.role == "position" else 1) for f in alike]),
                frozenset(feature.role for feature in alike),
                sum(feature.weight for feature in alike if feature.role == "content"),
            )
            for mask, (matches, alike) in groups.items()
        ]

    def _looks(self, anchor: int) -> list[tuple[Matches, Feature]]:
        """Likenesses of the text itself, which count as evidence although no rule tests them."""
        text = self.texts.get(anchor)
        groups = self.site.outlines(self.tag, self.read) if text else {}
        return (
            [(groups[look], Feature(0.0, 1.0 if look[0] == "shape" else 0.3)) for look in looks(text)] if text else []
        )

    def priced(self, features: Sequence[Feature], groups: Segments) -> list[Feature]:
        """A feature that holds in few of the groups is likelier to quote the example than to describe the template."""
        possible = groups.firsts(self.mask).bit_count()
        priced = []
        for feature in features:
            if possible > 1 and feature.role in ("quote", "label"):
                having = groups.firsts(feature.matches(self.site, self.tag, self.read).mask & self.mask).bit_count()
                doubt = (1 - having / possible) / max(1, having) ** 0.5
                feature = feature._replace(cost=feature.cost + doubt * (0.7 if feature.role == "quote" else 0.4))
            priced.append(feature)
        return priced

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

    def like_its_kin(
        self, traits: Sequence[Trait], anchor: int, groups: Segments, strangers: int, is_wanted: bool
    ) -> dict[int, float]:
        """A trait counts if the element's kin have it, and the rest do not."""
        kin = _without(self._kin(traits, anchor, groups), strangers, traits, 1.0 if is_wanted else -0.1)
        size, rest = kin.bit_count(), max(1, (self.mask & ~kin).bit_count())
        spread = groups.firsts(kin).bit_count()

        def weigh(trait: Trait) -> float:
            among_kin = (trait.matches.mask & kin).bit_count()
            share = min((among_kin - 0.5) / (size - 0.5), groups.firsts(trait.matches.mask & kin).bit_count() / spread)
            rarity = 1 - (len(trait.matches.positions) - among_kin) / rest
            return (trait.weight + trait.content) * share**2 * (0.3 + 0.7 * rarity)

        scores = self._scores(traits, weigh)
        if is_wanted and any(trait.content for trait in traits):
            # The same markup with some of the content is a record that lacks optional columns.
            markup = self._scores(traits, lambda trait: 0.0 if trait.content else weigh(trait))
            content = self._scores(traits, lambda trait: trait.content)
            scores |= {at: max(scores[at], 0.7 * markup[at]) for at, share in content.items() if share > 0.3}
        return scores

    def _kin(self, traits: Sequence[Trait], anchor: int, groups: Segments) -> int:
        """The elements with the anchor's path and most of its content, and with its names and recurring labels."""
        content = self._scores(traits, lambda trait: trait.content)
        filled = to_mask([at for at, share in content.items() if share >= 0.5])
        path = [css.name(tag) for tag in self.site.path(anchor)]
        for length in (len(path), 4, 2):
            kin = self.site.select(" > ".join(path[:length][::-1])).mask & filled
            if kin.bit_count() >= _FEWEST_KIN:
                break
        for trait in sorted(traits, key=lambda trait: -trait.weight):
            narrower = kin & trait.matches.mask
            having, possible = groups.firsts(narrower).bit_count(), groups.firsts(kin).bit_count()
            recurs = having >= max(2, min(3, possible))
            if narrower.bit_count() > 1 and (
                ("name" in trait.roles and (recurs or possible == 1)) or ("label" in trait.roles and recurs)
            ):
                kin = narrower
        return kin | 1 << anchor


def _without(kin: int, strangers: int, traits: Sequence[Trait], breadth: float) -> int:
    """Narrow the kin by the weightiest traits that shut the strangers out.

    A positive `breadth` favours traits that keep many others in: records are many, and an intruder may be alone.
    """
    for _ in range(3):
        if not (inside := (kin & strangers).bit_count()):
            break

        def use(trait: Trait, kin: int = kin, inside: int = inside) -> float:
            kept = kin & trait.matches.mask
            shut_out = 1 - (kept & strangers).bit_count() / inside
            return float(
                shut_out**2 * (trait.weight + trait.content) ** 0.5 * ((kept & ~strangers).bit_count() - 0.9) ** breadth
            )

        if use(best := max(traits, key=use)) <= 0:
            break
        kin &= best.matches.mask
    return kin


def _combined(weights: list[float]) -> float:
    return sum(weight * 0.5**rank for rank, weight in enumerate(sorted(weights, reverse=True)))


def highest(scores: Sequence[dict[int, float]]) -> dict[int, float]:
    if len(scores) == 1:
        return scores[0]
    # Scores over the same candidates list them in the same order.
    return dict(zip(scores[0], map(max, *(score.values() for score in scores)), strict=True))
