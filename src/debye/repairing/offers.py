"""The sets of elements that might fill a column: by its old rule, by the learner's, and by the look of groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from debye.indexing.bitsets import members, to_mask
from debye.learning.candidates.candidate import Candidate
from debye.learning.candidates.column_rule import Part
from debye.learning.candidates.feature import Selection
from debye.learning.candidates.space import Space, Values
from debye.learning.ranking.evidence import Evidence
from debye.repairing.groups import Group, Groups
from debye.repairing.mending import mended
from debye.repairing.model import Model, off, scored
from debye.repairing.sought import Sought
from debye.wrapper.cuts import After, Before, Cut, cut_values
from debye.wrapper.patterns import Column, Pattern
from debye.wrapper.sighting import spread

OLD, LEARNED = "origin: the old rule", "origin: learned from known records"
_GROUPS_COMPARED = 60
# Of the elements that are expected, since only some records may have changed.
_SMALLEST_SHARE = 0.3
# A page may have far fewer results than those of the profile had.
_FEWEST_RESULTS = 0.05
_GROUPS_OFFERED = 24
_GROUPS_WITH_CONDITIONS = 8
_VALUES_CONFIRMING, _FAMILIAR, _ENOUGH = 30, 0.3, 0.8
_ITEMS_READ = 3
_PLAIN_READINGS = ("text", "own text", "next text")
Reading = tuple[str, tuple[Cut, ...]]


@dataclass(eq=False)
class Offer:
    """A part whose selection `is_whole` keeps its pattern. The others get theirs from the learner, if chosen."""

    parts: tuple[Part, ...]
    origin: Evidence
    once: bool = False
    joined: bool = False

    @property
    def is_group(self) -> bool:
        return any(name.startswith("group:") for name in self.origin)


class Read(NamedTuple):
    group: Group
    values: Values


class Offers:
    def __init__(self, space: Space, model: Model, columns: Sequence[Sought]) -> None:
        self._space, self._site, self._model = space, space.site, model
        self.groups = Groups(space.site, {text for one in columns if one.profile.header for text in one.labels})
        self.compared: dict[Sought, list[Candidate[Read]]] = {}
        self._samples: dict[Reading, tuple[dict[int, tuple[tuple[str, ...], float]], dict[int, list[str]]]] = {}

    def of(self, sought: Sought, learned: Sequence[Column]) -> list[Offer]:
        """The likeliest first, before anything is known of the records."""
        old = sought.old
        offers = [self.of_rule(sought, rule, LEARNED) for rule in learned]
        offers[:0] = [self.of_rule(sought, old, OLD)]
        for name, patterns in mended(old.patterns):
            parts = tuple(self._part(sought, pattern, is_whole=False) for pattern in patterns)
            offers.append(Offer(parts, {f"origin: the old rule, with any {name}": 1.0}, old.once, old.joined))
        if self._is_confirmed(sought, offers[0]):
            return offers
        if sought not in self.compared:
            self.compared[sought] = self._best_groups(sought, _readings(sought))
        best = self.compared[sought][:_GROUPS_OFFERED]
        if new := [one for one in _readings_of(learned) if one not in _readings(sought)]:
            best = sorted(best + self._best_groups(sought, new)[:_GROUPS_WITH_CONDITIONS], key=lambda one: one.rank)
        for number, (group, values) in enumerate(one.rule for one in best):
            base, mask = Pattern(self._site.sort(group.members[0]), read=values.read), to_mask(group.members)
            own = [Selection(base, (), mask)]
            for where in dict.fromkeys(p.where for p in old.patterns if p.where and number < _GROUPS_WITH_CONDITIONS):
                own.append(Selection(pattern := replace(base, where=where), (), mask & self._site.matches(pattern)))
            for selection in reversed(own):
                origin = {**group.kinds, "origin: the old conditions": float(bool(selection.base.where))}
                offers.append(Offer((Part(selection, values, (), {}),), origin, old.once, old.joined))
        return [offer for offer in offers if any(part.selection.mask for part in offer.parts)]

    def _is_confirmed(self, sought: Sought, old: Offer) -> bool:
        """The check has no fault to find with the old rule, and it gives many of the column's known values."""
        found = [(at, part.values) for part in old.parts for at in members(part.selection.mask)]
        values = [value for at, own in spread(found, _VALUES_CONFIRMING) for value in own.at(at)]
        expected = sought.per_page * len(self._site.documents)
        if sought.is_faulted or not values or not _ENOUGH * expected <= len(found) <= expected / _ENOUGH**2:
            return False
        return sought.familiarity(values) > max([_FAMILIAR, *(other.familiarity(values) for other in sought.others)])

    def of_rule(self, sought: Sought, rule: Column, origin: str) -> Offer:
        parts = tuple(self._part(sought, pattern, is_whole=True) for pattern in rule.patterns)
        return Offer(parts, {origin: 1.0}, rule.once, rule.joined)

    def _part(self, sought: Sought, pattern: Pattern, *, is_whole: bool) -> Part:
        values = self._space.values(pattern.read, pattern.cut, sought.many)
        return Part(Selection(pattern, (), self._site.matches(pattern), is_whole), values, (), {})

    def _best_groups(self, sought: Sought, readings: Sequence[Reading]) -> list[Candidate[Read]]:
        scale = self._model.scale("groups", "list" if sought.many else None, None if sought.old.patterns else "new")
        pages, hows = len(self._site.documents), {one: reading_evidence(sought, *one) for one in readings}
        fewest = _SMALLEST_SHARE * max(
            pages * sought.usual_fill, 0 if sought.many else pages * sought.per_page * _FEWEST_RESULTS
        )

        @cache
        def look(texts: tuple[str, ...]) -> tuple[Evidence, float]:
            own = [" ".join(texts)] if sought.old.joined else texts
            evidence = {"values: typical": sought.typicality(own), "values: known": sought.familiarity(texts)}
            evidence["values: repeat more"] = max(0.0, sought.sameness(own))
            evidence |= self.groups.statements.evidence(sought.name, texts)
            return evidence, scale(evidence)

        @cache
        def naming(*words: str) -> tuple[Evidence, float]:
            return (evidence := sought.words_evidence(*words)), scale(evidence)

        @cache
        def size(count: int, share: float, kinds: tuple[str, ...]) -> tuple[Evidence, float]:
            evidence = off("elements", count * share / pages, sought.per_page) | dict.fromkeys(kinds, 1.0)
            evidence["elements: not on every page"] = float(count < pages * sought.usual_fill)
            evidence["elements: give nothing"] = 1 - share
            return evidence, scale(evidence)

        found: list[tuple[float, Group, Reading, tuple[Evidence, ...]]] = []
        scores = {reading: scale(how) for reading, how in hows.items()}
        for group in (group for group in self.groups.all if len(group.members) >= fewest):
            seen: set[tuple[str, ...]] = {()}
            for reading in readings:
                texts, share = self._sampled(group, reading)
                if texts not in seen:
                    seen.add(texts)
                    near = self.groups.context(group.sample[-1], reading[0])
                    (a, x), (b, y) = look(texts), naming(near.label, near.header, near.mark, near.name)
                    c, z = size(len(group.members), share, tuple(group.kinds))
                    found.append((x + y + z + scores[reading], group, reading, (a, b, c, hows[reading])))
        return [
            scored(Read(group, self._space.values(*reading, sought.many)), scale, *terms)
            for _, group, reading, terms in nlargest(_GROUPS_COMPARED, found, key=lambda one: one[0])
        ]

    def _sampled(self, group: Group, reading: Reading) -> tuple[tuple[str, ...], float]:
        """A few of its values, and the share of its members that give one."""
        samples, cells = self._samples.get(reading) or self._samples.setdefault(reading, ({}, {}))
        if (found := samples.get(id(group))) is None:
            read, cuts = reading
            for at in group.sample:
                if at not in cells:
                    text = self._site.text(at, read)
                    is_cut = text and (cuts or read == "lines")
                    cells[at] = cut_values(cuts, text)[:_ITEMS_READ] if is_cut else [text][: bool(text)]
            own = [cells[at] for at in group.sample if cells[at]]
            found = samples[id(group)] = tuple(chain.from_iterable(own)), len(own) / len(group.sample)
        return found


def reading_evidence(sought: Sought, read: str, cuts: tuple[Cut, ...]) -> Evidence:
    old = sought.old.patterns
    is_old_cut = any(pattern.cut == cuts for pattern in old)
    return {
        "read: as before": float(any(pattern.read == read for pattern in old)),
        "read: the whole text": float(read == "text"),
        "cut: as before": float(is_old_cut and bool(cuts)),
        "cut: dropped": float(bool(old) and not is_old_cut and not cuts),
        # A cut that looks for a word is as good as a label.
        "cut: at the old word": float(is_old_cut and any(map(_is_at_a_word, cuts))),
    }


def _readings(sought: Sought) -> list[Reading]:
    old = list(_readings_of([sought.old]))
    if "address" in sought.profile.traits.get("kind", {}):
        return list(dict.fromkeys([*old, ("@href", ()), ("@src", ()), ("text", ())]))
    # Markup that changes around a text leaves the cuts in it as they were.
    cuts = list(dict.fromkeys([*(cut for read, cut in old if not read.startswith("@")), ()]))[-3:]
    return list(dict.fromkeys([*old, *((read, cut) for cut in cuts for read in _PLAIN_READINGS)]))


def _readings_of(rules: Sequence[Column]) -> Iterator[Reading]:
    return ((pattern.read, pattern.cut) for rule in rules for pattern in rule.patterns)


def _is_at_a_word(cut: Cut) -> bool:
    return isinstance(cut, After | Before) and not cut.optional and sum(map(str.isalpha, cut.mark)) > 2
