"""Giving each column of a frame its likeliest offer, or none, in the light of the other columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import log, log2
from statistics import fmean, median

from debye.indexing.bitsets import lowest, union
from debye.learning.candidates.candidate import Candidate, choose
from debye.learning.ranking.evidence import Evidence, Scale
from debye.repairing.frames import Frame
from debye.repairing.known import Row
from debye.repairing.model import Model, chances, scored
from debye.repairing.offers import OLD, Offer
from debye.repairing.sought import Sought
from debye.repairing.weighing import Filling, Weigher
from debye.wrapper.sighting import spread

# One that has no filling says that the column is gone.
Option = Candidate[Filling | None]
_RECONSIDERED = 10
_ROWS_COMPARED = 14
_PAIRED = 8
_RECORDS_COMPARED = 5
_WORKING = 0.5
_FAR_LONGER = 2.5
_AGAINST = ("known: words differ", "known: figures differ", "fill: gaps where there were none")


@dataclass(eq=False)
class Wanted:
    """A table's columns with their offers. `is_sound` says that the check has no fault to find with the old rules."""

    offers: dict[Sought, list[Offer]]
    witnesses: dict[Sought, Offer]
    is_sound: bool


@dataclass(eq=False)
class Filled:
    """The option chosen for each column, with its rivals. `rows` are the known records, by index in the frame."""

    frame: Frame
    rows: Mapping[int, Row]
    columns: dict[Sought, Option] = field(default_factory=dict)

    @property
    def fillings(self) -> list[Filling]:
        return [option.rule for option in self.columns.values() if option.rule]

    @property
    def records(self) -> int:
        """The set of those that have a value."""
        return union(one.filled for one in self.fillings if not one.sought.old.carry)


class Filler:
    def __init__(self, weigher: Weigher, model: Model, wanted: Wanted, frame: Frame, rows: Mapping[int, Row]) -> None:
        self._weigher, self._model, self._wanted, self._frame, self._rows = weigher, model, wanted, frame, rows
        self._count, self._compared = len(frame.records), dict(spread(list(rows.items()), _ROWS_COMPARED))
        self._working: dict[Sought, bool] = {}
        self._labelled: dict[Sought, list[int]] = {}

    def draft(self, offers: int, rows: int) -> Filled:
        """From the first few offers and known records, with no regard for the other columns."""
        self._compared = dict(spread(list(self._rows.items()), rows))
        options = self._options(offers)
        for sought, own in options.items() if self._frame.starts is None else ():
            own += self._pairs(sought, own, 1) if any(one.rule and OLD in one.terms[2] for one in own) else ()
        return Filled(self._frame, self._rows, {sought: choose(own) for sought, own in options.items()})

    def fill(self) -> Filled:
        options = self._options(None)
        for sought, own in options.items():
            own += self._pairs(sought, own, _PAIRED)
            own.sort(key=lambda option: option.rank)
            own[:] = [option for rank, option in enumerate(own) if rank < _RECONSIDERED or not option.rule]
        chosen = {sought: own[0] for sought, own in options.items()}
        surer: list[Filling] = []
        for sought in sorted(options, key=lambda one: -_lead(options[one])):
            others = [option.rule for one, option in chosen.items() if option.rule and one is not sought]
            for option in options[sought]:
                option.note(self._among(option.rule, surer, others) if option.rule else {})
            chosen[sought] = choose(options[sought])
            surer += filter(None, [chosen[sought].rule])
        return Filled(self._frame, self._rows, chosen)

    def _filling(self, sought: Sought, offer: Offer) -> Filling:
        return Filling(sought, offer, self._frame.records, self._frame.outer)

    def _options(self, most: int | None) -> dict[Sought, list[Option]]:
        fillings = {sought: self._distinct(sought, own, most) for sought, own in self._wanted.offers.items()}
        for sought, own in fillings.items():
            if sought.old.patterns:
                old = (self._weigher.looked(one).evidence for one, origin in own if OLD in origin)
                self._working[sought] = any(evidence["values: typical"] > _WORKING for evidence in old)
            self._labelled[sought] = [one.mask for one, _ in own if self._label_share(one) == 1]
        options = self._weighed(fillings)
        # Starts that hold no value give no record, so they do not count against a column's fill.
        best = (max(own, key=lambda option: option.score).rule for own in options.values())
        count = union(one.filled for one in best if one and not one.sought.old.carry).bit_count()
        if self._frame.starts != () and 0 < count < self._count:
            self._count = count
            return self._weighed(fillings)
        return options

    def _distinct(
        self, sought: Sought, offers: Sequence[Offer], most: int | None
    ) -> list[tuple[Filling, dict[str, float]]]:
        """Of offers that give the same, the first stands for all, and has the origins of all."""
        found: dict[object, tuple[Filling, dict[str, float]]] = {}
        for filling in (self._filling(sought, offer) for offer in offers):
            if len(found) == most:
                break
            if filling.mask:
                origins = found.setdefault((filling.mask, self._weigher.looked(filling).values), (filling, {}))[1]
                origins |= {name: amount for name, amount in filling.offer.origin.items() if amount}
        return list(found.values())

    def _weighed(self, fillings: dict[Sought, list[tuple[Filling, dict[str, float]]]]) -> dict[Sought, list[Option]]:
        options = {sought: [self._option(*pair) for pair in own] for sought, own in fillings.items()}
        for sought, own in options.items():
            evidence = {"gone": 1.0, "gone: was optional": 1 - sought.usual_fill}
            evidence["gone: while the other rules work"] = self._intact(sought)
            own.append(scored(None, self._scale(sought), evidence))
        return options

    def _scale(self, sought: Sought) -> Scale:
        return self._model.scale(
            "columns",
            "known" if self._rows else None,
            "page" if self._frame.starts == () else None,
            "list" if sought.many else None,
            None if sought.old.patterns else "new",
        )

    def _label_share(self, filling: Filling) -> float:
        return self._weigher.looked(filling).evidence.get("label: the same", 0.0)

    def _intact(self, sought: Sought) -> float:
        """How far the template is as it was. Rules that go by labels work in a new one too."""
        working = fmean([works for other, works in self._working.items() if other is not sought] or [0.0])
        return working * self._weigher.marks_left(sought.marks)

    def _option(self, filling: Filling, origin: Evidence) -> Option:
        sought, looked = filling.sought, self._weigher.looked(filling)
        witness = self._filling(sought, offer) if (offer := self._wanted.witnesses.get(sought)) else None
        own = self._weigher.in_records(filling, self._count, self._compared, witness)
        if OLD in origin:
            past = {
                "past: the check faults it": float(sought.is_faulted),
                "past: the other rules work": self._intact(sought),
            }
        else:
            past = {"past: a lost label, while the other rules work": looked.evidence.get("label: lost", 0.0)}
            past["past: another element, while the other rules work"] = 1 - looked.evidence.get(
                "element: the same tag", 0.0
            )
            for name in ("was there before", "new"):
                past[f"past: element {name}, while the other rules work"] = looked.evidence.get(f"element: {name}", 0.0)
            past["past: a column's element, while the other rules work"] = looked.evidence.get("element: a column's", 0)
            past = {name: amount * self._intact(sought) for name, amount in past.items()}
        # Values that change their form where they always stood, such as to a decimal comma, are still the column's.
        is_in_place = OLD in origin or looked.evidence.get("element: the same class", 0.0) == 1
        is_foreign = min(1.0, looked.evidence["values: likelier in another column"])
        past["past: unlikely values in its old place"] = (
            is_in_place * looked.evidence["values: unlikely"] * (1 - is_foreign)
        )
        # A new template may spell a value in a new way. In the old one, a label that lost its value has another.
        past["past: the same label, in a new template"] = self._label_share(filling) * (1 - self._intact(sought))
        is_part = any(mask != filling.mask and not filling.mask & ~mask for mask in self._labelled[sought])
        past["fill: a part of what has its label"] = float(is_part and not sought.many)
        option: Option = scored(filling, self._scale(sought), looked.evidence, own, origin, past)
        # A rule stands for as long as nothing is against it: the check, a known record, a gap, or a far longer list.
        option.is_earlier = self._wanted.is_sound and OLD in origin and not any(map(own.get, _AGAINST))
        option.is_earlier &= own.get("items: more (log)", 0.0) < log(_FAR_LONGER)
        return option

    def _pairs(self, sought: Sought, options: list[Option], most: int) -> Iterator[Option]:
        """A column may need two patterns: as it did before, or because only some records have changed."""
        ranked = [(option.rule, option) for option in sorted(options, key=lambda one: one.rank) if option.rule]
        old, pages = [pair for pair in ranked[1:] if OLD in pair[1].terms[2]], self._weigher.site.pages
        for first, option in ranked[:1] + old if not sought.old.carry else ():
            is_short = first.filled.bit_count() < self._count or (sought.many and len(sought.old.patterns) > 1)
            fresh = (one for one, _ in ranked if not one.mask & first.mask)
            seconds = [one for one in fresh if sought.many or one.filled & ~first.filled][:most] if is_short else []
            for second in seconds:
                offer = Offer(first.offer.parts + second.offer.parts, {}, first.offer.once, first.offer.joined)
                pair = self._filling(sought, offer)
                added = self._weigher.looked(self._only_added(pair, len(first.offer.parts))).evidence
                is_apart = sought.usual_fill == 1 and not pages.holding(first.mask) & pages.holding(second.mask)
                origin = {name: amount for name, amount in option.terms[2].items() if name != OLD} | {
                    "pair: any": 1.0,
                    "pair: with the old rule": float(OLD in option.terms[2]),
                    "pair: as before": float(len(sought.old.patterns) > 1),
                    "pair: never both in a record": float(not first.filled & second.filled),
                    "pair: on pages that the old rule has lost": float(OLD in option.terms[2] and is_apart),
                    "pair: the second's values are typical": added["values: typical"],
                    "pair: the second is new": added.get("element: new", 0.0),
                    "pair: the second has lost the label": added.get("label: lost", 0.0),
                }
                yield self._option(pair, origin)

    def _only_added(self, pair: Filling, first: int) -> Filling:
        own = zip(pair.offer.parts[first:], pair.picks[first:], strict=True)
        parts = tuple(part._replace(selection=part.selection._replace(mask=mask)) for part, mask in own)
        return self._filling(pair.sought, Offer(parts, {})) if any(pair.picks[first:]) else pair

    def _among(self, filling: Filling, surer: Sequence[Filling], others: Sequence[Filling]) -> Evidence:
        records, sought = self._frame.records, filling.sought
        homes = [records.index(at) or 0 for at in spread(self._weigher.looked(filling).elements, _RECORDS_COMPARED)]
        cells = {index: cell for index in homes if (cell := filling.cell(index))}
        same, around, taken = 0.0, 0.0, 0.0
        for other in surer if cells else ():
            pairs = [(cell, theirs) for index, cell in cells.items() if (theirs := other.cell(index))]
            if other.sought.key in sought.overlapping:
                continue
            same = max(same, sum(ours[0] == theirs[0] for ours, theirs in pairs) / len(cells))
            around = max(around, sum(_holds(a[0], b[0]) or _holds(b[0], a[0]) for a, b in pairs) / len(cells))
            if filling.offer.parts[0].values is other.offer.parts[0].values:
                taken = max(taken, (filling.mask & other.mask).bit_count() / filling.mask.bit_count())
        evidence = {"others: the same value": same, "others: within or around a value": around}
        evidence["others: the same element"] = taken
        gaps = [(other, gap) for other in others if (gap := _gap(filling, other, homes)) is not None]
        if gaps:
            crossed = ((gap > 0) != (other.sought.profile.rank > sought.profile.rank) for other, gap in gaps if gap)
            evidence["others: in another order"] = sum(crossed) / len(gaps)
            if OLD not in filling.offer.origin:
                evidence["others: distance (log)"] = log2(1 + min(abs(gap) for _, gap in gaps)) / 4
        return evidence


def chance_of(chosen: Option, weigher: Weigher) -> float:
    """Rivals that give the same values from other elements are no rivals."""
    options = [chosen, *chosen.rivals]
    outputs = [one.rule and (weigher.looked(one.rule).values, one.rule.filled) for one in options]
    return sum(chance for chance, output in zip(chances(options), outputs, strict=True) if output == outputs[0])


def _lead(options: Sequence[Option]) -> float:
    """How far the best filling is ahead of the column's being gone."""
    gone = next((option.score for option in options if not option.rule), options[-1].score)
    return max((option.score for option in options if option.rule), default=gone) - gone


def _holds(outer: str, inner: str) -> bool:
    return 3 < len(inner) < len(outer) and inner in outer


def _gap(filling: Filling, other: Filling, homes: Sequence[int]) -> float | None:
    """How many elements further on the other column usually stands."""
    gaps = []
    for start, end in (filling.records.ranges[index] for index in homes):
        ours, theirs = (one.mask >> start & (1 << end - start) - 1 for one in (filling, other))
        gaps += [lowest(theirs) - lowest(ours)] if ours and theirs else []
    return median(gaps) if gaps else None
