"""From signs to chances, by two logistic models: that a suspect is wrong, and that a claim is right on new pages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from math import exp, log, log2
from typing import NamedTuple

from debye.learning.candidates.candidate import Candidate
from debye.learning.candidates.space import Space
from debye.learning.candidates.table_rule import TableRule
from debye.learning.ranking.evidence import Evidence, Setting, Weights, weights_of
from debye.learning.review.replay import Replay
from debye.learning.trust.cell_signs import CellSigns
from debye.learning.trust.claims import Claim, Suspect, grouped
from debye.learning.trust.left_out import LeftOut
from debye.learning.trust.record_signs import RecordSigns
from debye.learning.trust.view import View
from debye.model.doubts import Confidence
from debye.model.records import Record, texts

# No chance is stated as surer than the corpus could show.
_LEAST_CHANCE = 0.01


class Trust(NamedTuple):
    suspects: Weights
    claims: Weights

    @classmethod
    def of(cls, tables: Mapping[str, Mapping[str, Mapping[str, float]]]) -> "Trust":
        return cls(Weights(tables["suspects"]), Weights(tables["claims"]))


@cache
def shipped_trust() -> Trust:
    return Trust.of(weights_of(__package__))


def claims_of(space: Space, chosen: Candidate[TableRule], replay: Replay, rejected: Sequence[Record]) -> list[Claim]:
    """Each table's records come before its columns."""
    views = (view for view in View.of(space, chosen, replay).walk() if view.rows and view.judge.hulls)
    return [claim for view in views for claim in _claims(view, [set(texts(record)) for record in rejected])]


def _claims(view: View, rejected: list[set[str]]) -> Iterator[Claim]:
    signs = RecordSigns(view)
    context, count = signs.context(), len(view.sample)
    suspects = grouped("record", signs.instances(), count, context)
    for suspect in grouped("left out", LeftOut(view, signs.rivals).instances(), count, context):
        # To reject one of these is to answer for them all.
        values = (set(texts(view.record(one.at, one.own))) for one in suspect.instances)
        suspects += [] if any(own >= reject for own in values for reject in rejected) else [suspect]
    page: Setting | None = "page" if view.rule.records is view.site.pages else None
    settings: list[Setting | None] = [
        view.space.medium(view.judge.hulls[0].first),
        page,
        "inner" if view.outer else None,
    ]
    yield Claim(view, None, settings, context, suspects)
    for name in view.rule.columns.texts:
        view.site.check_time()
        yield CellSigns(view, name, signs.signs).claim()


def chance(log_odds: float) -> float:
    return 1 / (1 + exp(-max(-30.0, min(30.0, log_odds))))


def risks(claim: Claim, weights: Weights) -> list[tuple[float, Suspect]]:
    """Each suspect with the chance that it is wrong."""
    scale = weights.scale(*claim.settings)
    return [(chance(scale(suspect.evidence)), suspect) for suspect in claim.suspects]


def risk_evidence(claims: Iterable[tuple[bool, Sequence[tuple[float, float]]]]) -> Iterator[Evidence]:
    """For each claim, given whether it is of records, and each suspect's chance of being wrong and share of them.

    A column is also at risk from its table's records, whose claim comes before it.
    """
    of_records: dict[str, float] = {}
    for is_of_records, suspects in claims:
        if is_of_records:
            of_records = _summary(suspects, "its records")
        yield _summary(suspects, "records") if is_of_records else _summary(suspects, "column") | of_records


def _summary(suspects: Sequence[tuple[float, float]], title: str) -> dict[str, float]:
    worst, share = max((own for own, _ in suspects), default=0.0), sum(own * part for own, part in suspects)
    worst, share = (min(1 - _LEAST_CHANCE, max(_LEAST_CHANCE / 4, own)) for own in (worst, share))
    return {
        f"{title}: chance of the worst suspect": worst,
        f"{title}: chance of the worst suspect (log)": log(worst / _LEAST_CHANCE),
        f"{title}: share expected to be wrong": share,
        f"{title}: share expected to be wrong (log)": log(share / _LEAST_CHANCE),
    }


def sample_evidence(claim: Claim) -> Evidence:
    """What the sample pages do not show may still come, and the less they show the likelier that is."""
    view, title = claim.view, "records" if claim.name is None else "column"
    unshown = len(view.rows) - len(view.shown)
    return {
        f"{title}: any": 1.0,
        f"{title}: from one page": len(view.site.pages) == 1,
        f"{title}: pages (log)": log2(len(view.site.pages)),
        f"{title}: records (log)": log2(1 + max(0, unshown)) / 2,
        f"{title}: no records but the examples": unshown <= 0,
        f"{title}: in an inner table": view.outer is not None,
    }


def confidence_in(claims: Sequence[Claim], trust: Trust) -> Confidence:
    chances: dict[str, float] = {}
    at_risk = ((one.name is None, [(risk, own.share) for risk, own in risks(one, trust.suspects)]) for one in claims)
    for claim, evidence in zip(claims, risk_evidence(at_risk), strict=True):
        right = chance(trust.claims.scale(*claim.settings)({**claim.evidence, **sample_evidence(claim), **evidence}))
        right = round(min(1 - _LEAST_CHANCE, max(_LEAST_CHANCE, right)), 2)
        chances[claim.column] = min(right, chances.get(claim.column, right))
    return Confidence(records=chances.pop("", _LEAST_CHANCE), columns=chances)
