"""The evidence for an offer as a column of some records: its values, its labels, known records and its witness."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log, log2
from statistics import fmean

from debye.indexing.bitsets import Segments, members, union
from debye.learning.candidates.column_rule import ColumnRule, ColumnTask
from debye.learning.ranking.evidence import Evidence, faults
from debye.repairing.groups import Groups
from debye.repairing.known import Row
from debye.repairing.model import off
from debye.repairing.offers import Offer, reading_evidence
from debye.repairing.sought import Sought
from debye.wrapper.conditions import label
from debye.wrapper.dissent import dissent
from debye.wrapper.landmarks import mark_of
from debye.wrapper.sighting import spread
from debye.wrapper.traits import TRAITS

ODD = 0.4
_VALUES_WEIGHED = 30
_CONTEXTS = 6
UNSHOWN = ("meta", "title", "json")
_UNLIKELIEST = 4.0


@dataclass(eq=False)
class Filling:
    """What an offer gives in some records."""

    sought: Sought
    offer: Offer
    records: Segments
    outer: Segments

    @cached_property
    def rule(self) -> ColumnRule:
        sought = self.sought
        task = ColumnTask(sought.old.name, self.records, self.records, self.outer, (), sought.many, sought.old.carry)
        return ColumnRule(task, self.offer.parts, self.offer.once)

    @cached_property
    def picks(self) -> list[int]:
        """For each part, the elements that give the values."""
        return self.rule.picks(self.outer if self.sought.old.carry else self.records)

    @cached_property
    def mask(self) -> int:
        return union(self.picks)

    @cached_property
    def filled(self) -> int:
        """The set of the records that have a value of their own."""
        return self.records.holding(self.mask)

    @cached_property
    def key(self) -> tuple[object, ...]:
        return tuple((mask, part.values) for mask, part in zip(self.picks, self.offer.parts, strict=True) if mask)

    def cell(self, index: int) -> list[str]:
        values = [value for cell in self.rule.given(self.records.ranges[index]) for value in cell.values]
        return ["\n".join(values)] if values and self.sought.old.joined else values


@dataclass(eq=False)
class Looked:
    """Some of a filling's elements and values, how many values it has in all, and the evidence of them alone."""

    elements: list[int]
    values: tuple[str, ...]
    count: float
    evidence: dict[str, float]


class Weigher:
    def __init__(self, groups: Groups) -> None:
        self._groups, self.site = groups, groups.site
        self._looked: dict[object, Looked] = {}
        self._marks_left: dict[frozenset[str], float] = {}

    def marks_left(self, marks: frozenset[str]) -> float:
        """The share of the template's named elements that the pages still have."""
        if marks not in self._marks_left:
            named = {mark for mark in marks if not mark.isalnum() and not mark.startswith("'")}
            left = named.intersection(map(mark_of, self.site.elements))
            self._marks_left[marks] = len(left) / len(named) if named else 1.0
        return self._marks_left[marks]

    def looked(self, filling: Filling) -> Looked:
        """Many frames deal out the same elements, so this is remembered."""
        if (key := (filling.sought, filling.key)) not in self._looked:
            self._looked[key] = self._look(filling)
        return self._looked[key]

    def _look(self, filling: Filling) -> Looked:
        sought, site, parts = filling.sought, self.site, filling.offer.parts
        picked = sorted((at, number) for number, mask in enumerate(filling.picks) for at in members(mask))
        # Neighbours are read too, since a list may alternate between items and something else.
        chosen = sorted({*spread(picked, _VALUES_WEIGHED), *picked[:2]})
        cells = [parts[number].values.at(at) for at, number in chosen]
        values = spread([value for cell in cells for value in cell], _VALUES_WEIGHED) or [""]
        if sought.old.joined:
            homes = dict.fromkeys(filling.records.index(at) or 0 for at, _ in spread(picked, _CONTEXTS))
            values = [text for index in homes for text in filling.cell(index)] or values
        elements = [at for at, _ in chosen]
        firsts = members(filling.records.firsts(filling.mask)) if sought.many and not sought.old.carry else elements
        contexts = [self._groups.context(at, parts[0].values.read) for at in spread(firsts or elements, _CONTEXTS)]
        evidence = _value_evidence(sought, [value or " " for value in values]) | sought.label_evidence(contexts)
        evidence |= reading_evidence(sought, parts[0].values.read, parts[0].values.cuts)
        evidence |= self._groups.statements.evidence(sought.name, values)
        was_shown = sought.profile.mark.partition(".")[0] not in UNSHOWN
        evidence["element: no longer shown"] = was_shown * fmean(site.tags[at] in UNSHOWN for at in elements)
        labels = {context.header or context.label for context in contexts}
        is_labelled = len(contexts) > 1 == len(labels) and not evidence.get("label: the same")
        evidence["label: another constant one"] = float(is_labelled and bool(sought.labels) and labels != {""})
        for name, mask in (("hidden", site.hidden), ("struck out", site.struck), ("in a menu", site.furniture)):
            evidence[f"element: {name}"] = (filling.mask & mask).bit_count() / len(picked)
        evidence["element: a main heading"] = fmean(site.tags[at] == "h1" for at in elements)
        evidence["element: size (log)"] = fmean(log2(site.size(at)) for at in elements) / 2
        evidence["element: in several places (log)"] = log2(len({site.paths[at] for at in elements}))
        return Looked(elements, tuple(values), len(picked) * fmean(map(len, cells)), evidence)

    def in_records(self, filling: Filling, count: int, rows: Mapping[int, Row], witness: Filling | None) -> Evidence:
        """`count` is how many of the records have anything in them, and `rows` are those that are known."""
        sought, records = filling.sought, filling.records
        filled = filling.filled.bit_count()
        now, then = min(1.0, filled / max(1, count)), sought.usual_fill
        if sought.old.carry:
            now = fmean(bool(filling.cell(index)) for index in spread(list(range(len(records))), _CONTEXTS))
        evidence = {"fill: less": max(0.0, 1 - now / then) if then else 0.0, "fill: more": max(0.0, now - then)}
        evidence["fill: gaps where there were none"] = float(then == 1 > now)
        if sought.profile.is_always_filled and not sought.old.carry and records is not filling.outer:
            having, possible = (filling.outer.holding(one).bit_count() for one in (filling.mask, records.start_mask))
            evidence |= faults("fill: pages or outer records without it", possible - having, possible)
        if sought.many and filled:
            evidence |= off("items", self.looked(filling).count / filled, sought.length)
        elif sought.old.carry:
            evidence |= off("items", filling.mask.bit_count() / len(self.site.documents), sought.per_page)
        else:
            matches = (union(part.selection.mask for part in filling.offer.parts) & records.inside).bit_count()
            evidence["fill: the first of several (log)"] = min(4.0, log2(max(1, matches / max(1, filled))))
        pairs = ((row, filling.cell(index)) for index, row in rows.items())
        if shares := [own for row, cell in pairs if (own := row.agreement(sought.key, cell)) is not None]:
            evidence |= known_evidence(sought, sum(shares), len(shares))
        if witness and witness.mask:
            agreeing = witness_agreement(filling, witness)
            evidence |= (
                {"witness: agrees": fmean(agreeing), "witness: differs": 1 - fmean(agreeing)} if agreeing else {}
            )
        return evidence


def known_evidence(sought: Sought, agreeing: float, compared: int) -> dict[str, float]:
    """Figures change from day to day, and words seldom do."""
    kind = "words" if sought.is_wordy else "figures"
    return {
        "known: agree": agreeing / (compared + 0.5),
        "known: all agree": float(agreeing == compared),
        "known: none agrees": float(not agreeing) * log(1 + compared) / 2,
        f"known: {kind} differ": (compared - agreeing) / (compared + 0.5),
    }


def witness_agreement(filling: Filling, witness: Filling) -> list[bool]:
    """For some of the records in which both have a value, from different elements."""
    if filling.mask & witness.mask:
        return []
    indexes = spread(list(range(len(filling.records))), _CONTEXTS)
    pairs = ((filling.cell(index), witness.cell(index)) for index in indexes)
    return [not dissent({0: ours}, {0: theirs}) for ours, theirs in pairs if ours and theirs]


def _value_evidence(sought: Sought, values: Sequence[str]) -> dict[str, float]:
    looks, (shortest, longest) = [sought.typicality([value]) for value in values], sought.profile.lengths
    own, sameness, familiar = sought.likelihood(values), sought.sameness(values), sought.familiarity(values)
    best_other = max((other.likelihood(values) for other in sought.others), default=own)
    outside = (max(0.0, log((shortest + 2) / (len(v) + 2)), log((len(v) + 2) / (longest + 2))) for v in values)
    unlikely = min(_UNLIKELIEST, max(0.0, sought.likelihood.usual - own) / len(TRAITS))
    return {
        "values: typical": fmean(looks),
        "values: odd": fmean(look < ODD for look in looks),
        "values: unlikely": unlikely,
        "values: unlikely, after few": unlikely / sought.profile.values**0.5,
        "values: likelier in another column": min(_UNLIKELIEST, max(0.0, best_other - own) / len(TRAITS)),
        "values: of another length (log)": min(2.0, fmean(outside)),
        "values: repeat more" if sameness > 0 else "values: repeat less": abs(sameness),
        "values: all the same, where they varied": float(sameness == 1),
        "values: known": familiar,
        "values: known in another column": max([0.0, *(one.familiarity(values) - familiar for one in sought.others)]),
        "values: known words": sought.known_words(values),
        "values: end as a label does": fmean(value.endswith(":") for value in values),
        "values: a label": fmean(
            any(label(value) in one.labels for one in (sought, *sought.others)) for value in values
        ),
    }
