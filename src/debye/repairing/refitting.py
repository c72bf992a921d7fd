"""Fitting a table to changed pages: choosing its records and an offer for each column together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import log1p
from statistics import fmean

from debye.indexing.bitsets import Segments, members, to_mask, union
from debye.learning.candidates.candidate import Candidate, choose
from debye.learning.candidates.space import Space
from debye.learning.ranking.evidence import Evidence
from debye.repairing.filling import Filled, Filler, Option, Wanted
from debye.repairing.frames import Frame, by_keys, by_rules, distinct
from debye.repairing.known import Row, plain
from debye.repairing.model import Model, chances, off, scored
from debye.repairing.offers import OLD, Offer, Offers
from debye.repairing.past import Name, Past, PastTable
from debye.repairing.sought import Sought
from debye.repairing.weighing import ODD, Filling, Weigher
from debye.wrapper.conditions import label
from debye.wrapper.patterns import Column, Table, walk_columns

_KEY_COLUMNS = 3
_KEY_OFFERS = 4
_KEYS_JOINED = 2
_OFFERS_DRAFTED = 5
_COLUMNS_DRAFTED = 6
_OFFERS_SEARCHED = 14
_MOST_MATCHES = 5_000
# How many drafts are filled, for a table at each depth, and how far behind the best they may be.
_FILLED = (4, 3, 2)
_MARGIN = 4.0
_SURELY_FOUND = 0.98
_FEWER = 0.5
_ROWS_DRAFTED = 4
_MOVED_OUT = "records: a column's old rule matches only outside them"
_AVERAGED = (
    *("fill: less", "fill: more", "fill: the first of several (log)", "values: typical", "values: odd"),
    *("known: agree", "label: the same", "element: hidden", "element: in a menu", "values: repeat more"),
    *("others: in another order", "others: the same value", "others: distance (log)", "items: fewer (log)"),
)


@dataclass(eq=False)
class Fit:
    """`drafts` are the frames that the chosen one was first compared with."""

    past: PastTable
    filled: Filled
    inner: dict[Name, Candidate["Fit"]] = field(default_factory=dict)
    drafts: list[Candidate["Fit"]] = field(default_factory=list)

    @property
    def records(self) -> int:
        """The set of the records that have a value or an inner record."""
        own = self.filled.frame.records
        return self.filled.records | union(own.holding(one.rule.records) for one in self.inner.values())

    def all_fillings(self) -> Iterator[Filling]:
        yield from self.filled.fillings
        for inner in self.inner.values():
            yield from inner.rule.all_fillings()


class Refitter:
    def __init__(self, space: Space, model: Model, past: Past) -> None:
        self.space, self._site, self._model, self._past = space, space.site, model, past
        self.offers = Offers(space, model, past.columns)
        self.weigher = Weigher(self.offers.groups)
        self._learned: dict[Name, Column | Table] = {}
        self._wanted: dict[Name, tuple[Wanted, dict[int, set[str]]]] = {}
        self._fits: dict[object, Candidate[Fit]] = {}
        self._finalists: dict[object, list[Frame]] = {}

    def fit(self, learned: Table | None = None) -> Candidate[Fit]:
        """The rules that were `learned` from known records compete with the others."""
        self._learned = {(): learned, **dict(reversed(list(walk_columns(learned))))} if learned else {}
        self._wanted, self._fits = {}, {}
        return self._table(self._past.root, self._site.pages)

    def _table(self, past: PastTable, outer: Segments) -> Candidate[Fit]:
        if (key := (past.path, outer.start_mask, outer.every)) not in self._fits:
            drafts = self._drafts(past, outer, self._finalists.get(key))
            close = [one for one in drafts if one.score > drafts[0].score - _MARGIN]
            close = close[: _FILLED[min(len(past.path), len(_FILLED) - 1)]]
            # If its own columns are gone, a table can only be judged by its inner ones.
            is_lost = past.inner and close[0].evidence.get("columns: found", 0.0) < _SURELY_FOUND
            close += [
                one
                for one in drafts
                if one not in close and (frame := one.rule.filled.frame).starts is not None
                if is_lost or (not past.inner and OLD in frame.origin)
            ]
            fits = [self._fit(past, one.rule.filled.frame) for one in close]
            pruned = {one.key: one for one in self._pruned(max(fits, key=lambda fit: fit.score).rule)}
            self._fits[key] = choose(fits + [self._fit(past, frame) for frame in pruned.values()])
            self._fits[key].rule.drafts = drafts
            self._finalists[key] = [one.rule.filled.frame for one in close]
        return self._fits[key]

    def _drafts(self, past: PastTable, outer: Segments, earlier: Sequence[Frame] | None) -> list[Candidate[Fit]]:
        """Best first. Records are not looked for anew if the old ones do, or if they were looked for `earlier`."""
        site, learned = self._site, self._learned.get(past.path)
        given = list(by_rules(site, past.old, learned if isinstance(learned, Table) else None, outer))
        drafts = {one.key: self._draft(past, one) for one in distinct([*given, *(earlier or ())])}
        if earlier is None and (past.old.starts or self._past.is_new) and not self._holds(drafts.get(given[0].key)):
            opening = site.select("body") if outer.start_mask == site.pages.start_mask else outer.start_mask
            keys = list(_keys(self._wanted_in(past)[0], outer))
            found = distinct([*given, *by_keys(site, outer, keys, opening if past.path and past.old.starts[1:] else 0)])
            drafts = {one.key: self._draft(past, one) for one in found}
        return sorted(drafts.values(), key=lambda draft: draft.rank) or [self._draft(past, given[0])]

    def _holds(self, old: Candidate[Fit] | None) -> bool:
        """Whether most of the old rules do as well as ever in the old records."""
        if old is None or any(one.column in ("", old.rule.past.name) for one in self._past.findings):
            return False
        if old.evidence.get(_MOVED_OUT):
            return False
        past = old.rule.past
        is_whole = (
            all(map(self._site.matches, past.old.starts)) and old.evidence.get("records: fewer (log)", 0) < _FEWER
        )
        kept = sum(OLD in one.evidence and not sought.is_faulted for sought, one in old.rule.filled.columns.items())
        return is_whole and sum(one.is_faulted for one in past.columns) <= 1 < kept >= len(old.rule.filled.columns) - 2

    def _wanted_in(self, past: PastTable) -> tuple[Wanted, dict[int, set[str]]]:
        """With the known values that each element may give."""
        if past.path not in self._wanted:
            offers, witnesses, known = {}, {}, dict[int, set[str]]()
            for sought in past.columns:
                learned = self._learned.get(past.names[sought])
                offers[sought] = self.offers.of(sought, [learned] if isinstance(learned, Column) else [])
                if sought.old.witness:
                    witnesses[sought] = self.offers.of_rule(sought, sought.old.witnessed, "origin: the witness")
                    offers[sought].insert(1, witnesses[sought])
                for part in (part for offer in offers[sought][:_OFFERS_SEARCHED] for part in offer.parts):
                    is_searched = sought.vocabulary and part.selection.mask.bit_count() < _MOST_MATCHES
                    for at in members(part.selection.mask) if is_searched and not sought.old.carry else ():
                        if own := sought.vocabulary.intersection(map(plain, part.values.at(at))):
                            known.setdefault(at, set()).update(own)
            self._wanted[past.path] = Wanted(offers, witnesses, self._past.is_sound), known
        return self._wanted[past.path]

    def _rows(self, past: PastTable, records: Segments) -> Mapping[int, Row]:
        values: dict[int, set[str]] = {}
        for at, own in sorted(self._wanted_in(past)[1].items()):
            if (index := records.index(at)) is not None:
                values.setdefault(index, set()).update(own)
        rows = {index: row for index, own in values.items() if (row := past.known.recognise(frozenset(own)))}
        # Among many records, one or two are like a known one by chance.
        return rows if len(rows) >= min(3, len(records) / 8) else {}

    def _draft(self, past: PastTable, frame: Frame) -> Candidate[Fit]:
        wanted = self._wanted_in(past)[0]
        usual = sorted(wanted.offers, key=lambda sought: -sought.usual_fill)[:_COLUMNS_DRAFTED]
        few = Wanted({one: wanted.offers[one] for one in usual}, {}, wanted.is_sound)
        filler = Filler(self.weigher, self._model, few, frame, self._rows(past, frame.records))
        return self._scored(Fit(past, filler.draft(_OFFERS_DRAFTED, _ROWS_DRAFTED)), is_draft=True)

    def _fit(self, past: PastTable, frame: Frame) -> Candidate[Fit]:
        filler = Filler(self.weigher, self._model, self._wanted_in(past)[0], frame, self._rows(past, frame.records))
        inner = {name: self._table(table, frame.records) for name, table in past.inner.items()}
        return self._scored(Fit(past, filler.fill(), inner), is_draft=False)

    def _scored(self, fit: Fit, *, is_draft: bool) -> Candidate[Fit]:
        scale = self._model.scale(
            "records",
            "draft" if is_draft else None,
            "inner" if fit.past.path else None,
            "new" if self._past.is_new else None,
        )
        return scored(fit, scale, fit.filled.frame.origin, self._records_evidence(fit), _columns_evidence(fit))

    def _records_evidence(self, fit: Fit) -> Evidence:
        frame, past, rows, filled = fit.filled.frame, fit.past, fit.filled.rows, fit.records
        count, holding = filled.bit_count(), frame.outer.holding(filled).bit_count()
        evidence = off("records", count / max(1, holding), past.per_outer) | {
            f"extent: {frame.extent if frame.starts != () else 'the outer record'}": 1.0,
            "extent: as before": float(
                frame.extent == past.old.extent and (frame.starts == ()) != bool(past.old.starts)
            ),
            "records: none": float(not count),
            "records: number (log)": log1p(count / max(1, len(frame.outer))),
            "records: outer ones with none": max(0.0, past.usual_fill - holding / max(1, len(frame.outer))),
            "records: starts that hold nothing": 1 - count / max(1, len(frame.records)),
            "known: records (log)": log1p(different := len(set(map(id, rows.values())))),
            "known: records twice": 1 - different / len(rows) if rows else 0.0,
        }
        if rows:
            # Where many records are known, the unknown ones may be headers and the like.
            there = frame.outer.spread(frame.outer.holding(to_mask([frame.records.starts[index] for index in rows])))
            evidence["known: others beside them"] = max(0.0, 1 - len(rows) / max(1, (filled & there).bit_count()))
        singles = [one for one in fit.filled.fillings if not one.sought.old.carry]
        outside = (_matches(one.offer) & frame.outer.inside for one in singles)
        shares = ((own & ~frame.records.inside).bit_count() / own.bit_count() for own in outside)
        evidence["records: matches left outside"] = fmean([*shares] or [0.0])
        offers = (own for one, own in self._wanted_in(past)[0].offers.items() if one.is_faulted and not one.old.carry)
        old = (_matches(one) & frame.outer.inside for own in offers for one in own if OLD in one.origin)
        evidence[_MOVED_OUT] = float(any(own and not own & frame.records.inside for own in old))
        starts = [frame.records.around(last)[0] for last in members(filled)]
        evidence["records: in several places (log)"] = log1p(max(0, len({self._site.paths[at] for at in starts}) - 1))
        return evidence

    def _pruned(self, fit: Fit) -> Iterator[Frame]:
        """Without the records that the user rejected, and those that look like headers, totals and the like."""
        frame = fit.filled.frame
        if frame.starts == () or not (fillings := [one for one in fit.filled.fillings if not one.sought.old.carry]):
            return
        cells = {one: {at: cell.values for at, cell in one.rule.cells(frame.records).items()} for one in fillings}
        odd: dict[int, float] = {}
        for index in {index for own in cells.values() for index in own}:
            faults = [own for one in fillings if (own := _is_odd(one, cells[one].get(index))) is not None]
            values = {plain(value) for own in cells.values() for value in own.get(index, ())}
            odd[index] = 1.0 if any(own <= values for own in fit.past.rejected) else fmean(faults or [0.0])
        for origin, least in (("wholly", 0.99), ("mostly", 0.49), ("partly", 0.0)):
            if 0 < len(starts := [frame.records.starts[at] for at, share in odd.items() if share > least]) < len(odd):
                yield frame.without(self._site, to_mask(starts), f"origin: without records that are {origin} odd")


def _is_odd(filling: Filling, values: Sequence[str] | None) -> bool | None:
    sought = filling.sought
    if not values:
        return True if sought.profile.is_always_filled else None
    return sought.typicality(values[:1]) < ODD or label(values[0]) in {*sought.labels, sought.key}


def _matches(offer: Offer) -> int:
    return union(part.selection.mask for part in offer.parts)


def _keys(wanted: Wanted, outer: Segments) -> Iterator[int]:
    """The likeliest elements for the first columns that every record had, and for the most telling one."""
    singles = sorted((one for one in wanted.offers if not one.old.carry), key=lambda one: one.profile.rank)
    usual = [one for one in singles if one.profile.is_always_filled and not one.many] or singles

    def telling(one: Sought) -> int:
        return one.profile.distinct * min(30, one.profile.lengths[0])

    for key in dict.fromkeys([*usual[: _KEY_COLUMNS - 1], *sorted(usual, key=telling)[-1:]]):
        offers = [one for one in wanted.offers[key] if 0 < (_matches(one) & outer.inside).bit_count() < _MOST_MATCHES]
        masks = (union(part.values.giving(part.selection.mask & outer.inside) for part in one.parts) for one in offers)
        found: dict[int, None] = {}
        for mask in masks:
            found |= {mask: None} if mask else {}
            if len(found) == _KEY_OFFERS + sum(not one.is_group for one in offers) // 2:
                break
        yield from found
        # Only some records may have changed.
        old = union(_matches(one) for one in offers if OLD in one.origin) & outer.inside
        yield from [mask | old for mask in found if old and not mask & old][:_KEYS_JOINED]


def _presence(option: Option) -> float:
    """The chance that the column is in these records at all."""
    options = [option, *option.rivals]
    return sum(chance for chance, one in zip(chances(options), options, strict=True) if one.rule)


def _columns_evidence(fit: Fit) -> Evidence:
    options = list(fit.filled.columns.values())
    found = [option.evidence for option in options if option.rule]
    evidence = {f"columns: {name}": fmean([own.get(name, 0.0) for own in found] or [0.0]) for name in _AVERAGED}
    if options:
        gone = [next((one.score for one in (option, *option.rivals) if not one.rule), 0.0) for option in options]
        evidence["columns: found"] = fmean(map(_presence, options))
        evidence["columns: ahead of being gone"] = fmean(a.score - b for a, b in zip(options, gone, strict=True)) / 4
    if inner := list(fit.inner.values()):
        own = [one.evidence for one in inner]
        for name in (
            "columns: found",
            "known: records (log)",
            "records: outer ones with none",
            "records: number (log)",
        ):
            evidence[f"inner: {name}"] = fmean(one.get(name, 0.0) for one in own)
        evidence["inner: score"] = fmean(one.score for one in inner) / 4
        evidence["inner: in all (log)"] = fmean(log1p(one.rule.records.bit_count()) for one in inner)
    return evidence
