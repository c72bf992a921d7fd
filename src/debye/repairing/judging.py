"""Judging a repaired wrapper by what it really gives, against the old profile and the known records."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import log2
from statistics import fmean

from debye.checking.findings import Finding
from debye.learning.candidates.candidate import Candidate
from debye.learning.ranking.evidence import Evidence, Scale
from debye.learning.trust.confidence import chance
from debye.model.records import Record, rows_at
from debye.model.wording import counted
from debye.repairing.filling import Option, chance_of
from debye.repairing.known import Row, values_by_name
from debye.repairing.model import Model, chances, log_odds, off
from debye.repairing.offers import OLD
from debye.repairing.past import PastTable
from debye.repairing.refitting import Fit
from debye.repairing.sought import Sought
from debye.repairing.weighing import Weigher
from debye.repairing.writing import Writer
from debye.wrapper.sighting import spread

HIGH, MEDIUM = 0.97, 0.6
# No chance is stated as surer than the corpus could show, and none as even medium where something is lost.
_SUREST, _WITH_A_LOSS = 0.99, 0.5
# What counts as a loss: against the very same records, and against the profile, whose pages had other data.
_OF_THE_SAME, _OF_OTHERS = 0.8, 0.5
_SETTLED = 0.8
_AMPLE = 7
_FEWEST_MISSED = 3
_ROWS_COMPARED = 500


@dataclass(eq=False)
class Verdict:
    """Of a column that was found. `losses` are in words."""

    option: Option
    scale: Scale
    evidence: Evidence
    basis: str
    losses: list[str] = field(default_factory=list)

    @property
    def chance(self) -> float:
        return max(1 - _SUREST, min(_WITH_A_LOSS if self.losses else _SUREST, chance(self.scale(self.evidence))))

    @property
    def is_settled(self) -> bool:
        """Whether the learner would have nothing to add."""
        return self.chance >= _SETTLED or (not self.losses and self.evidence["result: known records agree"] >= _SETTLED)

    @property
    def confidence(self) -> str:
        return "high" if self.chance >= HIGH else "medium" if self.chance >= MEDIUM else "low"

    @property
    def reason(self) -> str:
        return self.basis + (f", but {', and '.join(self.losses)}" if self.losses else "")


@dataclass
class Judge:
    """`pages` has each page's records, and `findings` are the check's on the new rules, by the old profile."""

    model: Model
    weigher: Weigher
    writer: Writer
    pages: Sequence[Sequence[Record]]
    findings: Sequence[Finding]
    is_new: bool

    def verdicts(self, chosen: Candidate[Fit], lost: list[str]) -> dict[str, Verdict]:
        """What is `lost` counts against every column."""
        return dict(self._table(chosen, [(list(page), None) for page in self.pages], {}, lost))

    def _table(
        self,
        chosen: Candidate[Fit],
        holders: list[tuple[list[Record], Record | None]],
        above: Evidence,
        lost: list[str],
    ) -> Iterator[tuple[str, Verdict]]:
        """`holders` has the rows of each page or outer record, with the known record that that is."""
        fit, past = chosen.rule, chosen.rule.past
        rows = [row for own, _ in holders for row in own]
        cells = [values_by_name(row, past.known.columns) for row in rows]
        known = {
            at: row for at in spread(list(range(len(rows))), _ROWS_COMPARED) if (row := past.known.like(cells[at]))
        }
        known = known if fit.filled.rows else {}
        evidence, losses = self._records(chosen, holders, above)
        losses += lost
        for sought, option in fit.filled.columns.items():
            own = [one.get(sought.key, []) for one in cells]
            if option.rule and any(own):
                yield sought.name, self._column(sought, option, own, known, evidence, losses)
        whole = {at: row.record for at, row in known.items() if row.is_whole}
        for name, inner in fit.inner.items():
            owners = [(rows_at([row], name), whole.get(at)) for at, row in enumerate(rows)]
            yield from self._table(inner, owners, evidence, losses)

    def _records(
        self, chosen: Candidate[Fit], holders: list[tuple[list[Record], Record | None]], above: Evidence
    ) -> tuple[dict[str, float], list[str]]:
        fit, past, own = chosen.rule, chosen.rule.past, chosen.evidence
        options, written = [chosen, *chosen.rivals], self.writer.starts[past.name]
        outputs = [[one.mask for one in option.rule.filled.fillings] for option in options]
        sure = sum(share for share, output in zip(chances(options), outputs, strict=True) if output == outputs[0])
        counts = [len(rows) for rows, _ in holders if rows]
        evidence = off("records", fmean(counts or [0]), 0 if self.is_new else past.per_outer) | {
            "records: chance (log odds)": log_odds(sure) / 2,
            "records: in an inner table": float(bool(past.path)),
            "records: the old rule": own.get(OLD, 0.0),
            "records: the rule misses": written.misses,
            "records: further patterns": max(0, len(written.patterns) - max(1, len(past.old.starts))),
            "records: columns that are gone": fmean([not one.rule for one in fit.filled.columns.values()] or [0]),
            "records: the check faults them": float(any(one.column == past.name for one in self.findings)),
        }
        for name in ("known: others beside them", "records: matches left outside", "records: outer ones with none"):
            evidence[name] = own.get(name, 0.0)
        evidence["records: odd values"] = own.get("columns: values: odd", 0.0)
        evidence["records: gaps"] = own.get("columns: fill: less", 0.0)
        evidence["records: outer ones unsure"] = 1 - chance(2 * above.get("records: chance (log odds)", 3.0))
        return evidence, [] if self.is_new else list(self._record_losses(past, holders, OLD in own))

    def _record_losses(
        self, past: PastTable, holders: list[tuple[list[Record], Record | None]], is_old: bool
    ) -> Iterator[str]:
        counts, noun = [len(rows) for rows, _ in holders if rows], "record" if past.path else "page"
        what = f"records of {past.name}" if past.path else "records"
        pairs = [(len(rows), len(rows_at([known], past.old.name))) for rows, known in holders if known]
        now, then = sum(now for now, _ in pairs), sum(then for _, then in pairs)
        if _is_emptier(len(counts), len(holders), past.usual_fill) or any(then and not now for now, then in pairs):
            yield f"{what} are missing in {len(holders) - len(counts):,} of {counted(len(holders), noun)}"
        elif now < _OF_THE_SAME * then:
            yield f"{what} number {now:,} where the known records had {then:,}"
        elif counts and not pairs and not is_old and fmean(counts) < _OF_OTHERS * past.per_outer:
            yield f"{what} number {fmean(counts):.0f} a {noun} where there were {past.per_outer:.0f}"
        elif any(one.kind == "records" and one.column == past.name for one in self.findings):
            yield f"some {what} seem to be lost"

    def _column(
        self,
        sought: Sought,
        option: Option,
        cells: Sequence[list[str]],
        known: Mapping[int, Row],
        of_records: Evidence,
        lost: list[str],
    ) -> Verdict:
        own, written = option.evidence, self.writer.columns[sought.name]
        shares = [one for at, row in known.items() if (one := row.agreement(sought.key, cells[at])) is not None]
        pairs = [(row.cells.get(sought.key, []), cells[at]) for at, row in known.items() if row.is_whole]
        agreeing, filled = sum(shares), sum(map(bool, cells))
        gone = next((one.score for one in option.rivals if not one.rule), option.score - 8)
        evidence = {**own, **of_records} | {
            "column: any": 1.0,
            "column: chance (log odds)": log_odds(chance_of(option, self.weigher)) / 2,
            "column: ahead of being gone": min(3.0, (option.score - gone) / 4),
            "column: the learner's score for the rule": max(-3.0, written.score / 3),
            "column: the rule misses": min(1.0, written.misses),
            "column: further patterns": max(0, len(written.patterns) - max(1, len(sought.old.patterns))),
            "column: the check faults it": float(any(sought.name in (f.column, f.other_column) for f in self.findings)),
            "column: values seen before (log)": log2(min(32, sought.profile.values)) / 4,
            "column: values seen now (log)": log2(min(32, filled)) / 4,
            "result: less filled": max(0.0, 1 - filled / len(cells) / sought.usual_fill) if sought.usual_fill else 0.0,
            "result: known records agree": agreeing / (len(shares) + 1),
            "result: known records that agree (log)": log2(1 + min(_AMPLE, agreeing)),
            f"result: known {'words' if sought.is_wordy else 'figures'} differ": (len(shares) - agreeing)
            / (len(shares) + 1),
        }
        scale = self.model.scale("confidence", "known" if shares else None, "new" if self.is_new else None)
        losses = [] if self.is_new else list(_column_losses(sought, cells, pairs))
        return Verdict(option, scale, evidence, _basis(own, agreeing, len(shares)), [*lost, *losses])


def _is_emptier(filled: int, among: int, usual: float) -> bool:
    """What was never missing may not be now. What often was may be so more often, within reason."""
    if usual >= 1:
        return filled < among and among - filled >= 0.05 * among
    return filled < _OF_OTHERS * usual * among and usual * among - filled >= _FEWEST_MISSED


def _column_losses(
    sought: Sought, cells: Sequence[list[str]], pairs: Sequence[tuple[list[str], list[str]]]
) -> Iterator[str]:
    filled, then = [cell for cell in cells if cell], sought.profile
    had, missed = sum(bool(old) for old, _ in pairs), sum(bool(old) and not new for old, new in pairs)
    if missed > (1 - _OF_THE_SAME) * had:
        yield f"it is empty in {missed:,} of {counted(had, 'known record')} that had it"
    elif _is_emptier(len(filled), len(cells), sought.usual_fill):
        now_filled = f"{len(filled):,} of {counted(len(cells), 'record')}"
        yield f"it is filled in {now_filled}, and was in {then.filled:,} of {then.records:,}"
    both = [(len(old), len(new)) for old, new in pairs if old and new]
    before, now = (fmean(own) for own in zip(*both, strict=True)) if both else (sought.length, fmean(map(len, filled)))
    least = _OF_THE_SAME if both else _OF_OTHERS
    if sought.length and min(now / before, before / now) < least and abs(now - before) >= 1:
        yield f"its lists have {counted(round(now), 'item')} where they had {round(before):,}"


def _basis(evidence: Evidence, agreeing: float, compared: int) -> str:
    """The most telling of what speaks for a column."""
    if compared and 3 * agreeing >= compared:
        return f"{round(agreeing):,} of {counted(compared, 'known record')} {'agrees' if compared == 1 else 'agree'}"
    words = {
        "witness: agrees": "the page's second place for it says the same",
        "label: the same": "it has the same label",
        "cut: at the old word": "it follows the same words",
        OLD: "its rule still finds values",
        "element: the same class": "its element is the same",
        "values: known": "most of its values are known ones",
        "label: like the name or the old one": "its label is like the column's",
        "element: named like the column": "its class is like the column's name",
    }
    basis = next((text for name, text in words.items() if evidence.get(name, 0.0) >= 0.5), None)
    return (basis or "only the look and place of its values speak for it") + bool(compared) * " (known records differ)"
