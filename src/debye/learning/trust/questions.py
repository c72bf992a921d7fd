"""Which suspects to ask about, and in what words."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from debye.learning.ranking.evidence import Weights
from debye.learning.review.replay import value_at
from debye.learning.trust.claims import Claim, Instance, Suspect
from debye.learning.trust.confidence import risks
from debye.learning.trust.view import View
from debye.model.doubts import Choice, Doubt, name_of
from debye.model.records import rows_at, texts
from debye.model.wording import counted, quoted, some
from debye.pages.html import Element

# The learner is sure when the chance that something it has not asked about is wrong on its pages falls below this.
_TOLERATED_RISK = 0.25
# Every cell has a little risk with no sign at all, which is no reason to ask, however many columns there are.
_BACKGROUND_RISK = 0.04
# From this share of the records on, a mistake matters in full.
_TELLING_SHARE = 0.05
_MOST_QUESTIONS = 8
_REASONS = {
    "rival": "Two rules fit the examples, and they differ here.",
    "values": "It is unlike the examples.",
    "shared": "Another column has it too.",
    "element": "It stands in another place than in the examples.",
    "element: hidden": "It is hidden on the page.",
    "element: struck out": "It is struck out.",
    "element: one of several with other values": "The record has several such values.",
    "left over": "The text around it is unlike the examples'.",
    "holder": "It is not just what stands in the column's place.",
    "empty": "The record has text in that place.",
    "list": "The list is unlike the examples'.",
    "list: has more than its example": "The example showed fewer items.",
    "column: the same in every record": "Every record has the same value.",
    "column: read where another is": "It always equals another column.",
    "tie": "In the example, another column has the same value.",
    "record": "It is unlike the examples.",
    "record: starts: hidden": "It is hidden on the page.",
    "record: starts: in a hidden pane": "It is hidden on the page.",
}


class Asked(NamedTuple):
    """`twins` counts the records with the same values that stand before the doubt's own on its page."""

    doubt: Doubt
    twins: int
    element: Element


def weight_of(risk: float, share: float) -> float:
    """A mistake in few of many records counts for less, unless it is nearly certain."""
    return risk * max(min(1.0, share / _TELLING_SHARE), risk / 2)


def questions(claims: Sequence[Claim], weights: Weights, settled: Sequence[str]) -> list[Asked]:
    """The likeliest mistakes first, one for each column, until those left are unlikely even taken together."""
    worst: list[tuple[float, Doubt]] = []
    places: dict[str, tuple[View, int]] = {}
    for claim in claims:
        own = [pair for pair in risks(claim, weights) if pair[0] > _BACKGROUND_RISK]
        own.sort(key=lambda pair: -weight_of(pair[0], pair[1].share))
        kinds = set[str]()
        for risk, suspect in own:
            if suspect.kind not in kinds and (doubt := _doubt(claim, suspect, weights)).key not in settled:
                kinds.add(suspect.kind)
                places[doubt.key] = claim.view, suspect.instances[0].at
                worst.append((weight_of(risk, suspect.share), doubt))
    worst.sort(key=lambda pair: -pair[0])
    left = (1 - prod(1 - risk for risk, _ in worst[count:]) for count in range(_MOST_QUESTIONS))
    asked = [doubt for risk, (_, doubt) in zip(left, worst, strict=False) if risk >= _TOLERATED_RISK]
    # Where several values of a record are odd, first ask whether it is one.
    odd = [doubt.record for doubt in asked if doubt.kind == "value"]
    first = [doubt for _, doubt in worst if doubt.kind == "record" and odd.count(doubt.record) > 2][:1]
    asked = [*first, *(doubt for doubt in asked if doubt not in first)]
    return [_placed(doubt, *places[doubt.key]) for doubt in asked]


def _placed(doubt: Doubt, view: View, at: int) -> Asked:
    return Asked(doubt, _twins_before(view, at, doubt) if doubt.kind != "left out" else 0, view.site.elements[at])


def _twins_before(view: View, at: int, doubt: Doubt) -> int:
    top, start = view.site.pages.around(at)[0], view.rule.records.around(at)[0]
    return sum(top <= other < start and view.record(other) == doubt.record for other in view.rows)


def _doubt(claim: Claim, suspect: Suspect, weights: Weights) -> Doubt:
    view, (instance, *others) = claim.view, suspect.instances
    page, record = view.site.documents[view.site.page_of(instance.at)].page.name, view.record(instance.at, instance.own)
    own = (rows_at([record], view.path) or [{}])[0]
    noun = f"a record of {'.'.join(view.path)}" if view.path else "a record"
    likes = f" There {'is 1' if len(others) == 1 else f'are {len(others):,}'} more like it." if others else ""
    choices, common = list[Choice](), view.common_values
    beside = view.record(instance.at) if "left out: inside a record" in instance.signs else {}
    if suspect.kind == "value" and claim.name:
        given = value_at(own, claim.name)
        choices = [given, *(one for one in claim.choices(instance.at) if one != given)]
        subject = f"for {name}" if (name := name_of(record, claim.column, common)) else "here"
        message = f"On {page}, {_about_value(claim.column, subject, choices)}{_reason(claim, suspect, weights)}"
    elif suspect.kind == "record":
        name = name_of(own, common=common) or name_of(record)
        message = f"On {page}, is {name} {noun}?{_reason(claim, suspect, weights)}{likes}"
    elif name := name_of(own, common={*common, *texts(beside)}):
        state = f"It is part of {name_of(beside, common=common)} now." if beside else "It is left out now."
        message = f"On {page}, is {name} {noun}? {state}{likes}"
    else:
        message = f"Does {page} have a record? It gives none now."
    return Doubt(
        message=message,
        column=claim.column,
        page=page,
        record=record,
        choices=tuple(choices),
        kind=suspect.kind,
        beside=beside,
    )


def _about_value(column: str, subject: str, choices: Sequence[Choice]) -> str:
    """Never as a question of yes or no, since "no" would not say what is right."""
    ours, theirs = choices[0], choices[1] if len(choices) > 1 else None
    if not isinstance(ours, list):
        spelled = [some(texts(choice)) or "absent" for choice in choices[:2]]
        return f"what is {column} {subject}" + (
            f": {' or '.join(spelled)}?" if spelled[1:] else f"? Now it is {spelled[0]}."
        )
    if added := [value for value in theirs or () if value not in ours]:
        now = f"it lacks {quoted(added[0])}"
    elif theirs and (surplus := [value for value in ours if value not in theirs]):
        now = f"it has {quoted(surplus[0])}"
    else:
        now = (
            f"it has {counted(len(ours), 'item')}, from {quoted(ours[0])}" if ours[1:] else f"it has only {some(ours)}"
        )
    return f"what belongs in {column} {subject}? Now {now}."


def _reason(claim: Claim, suspect: Suspect, weights: Weights) -> str:
    """In words, the sign that weighs most."""
    weighed = weights.scale(*claim.settings).weights
    names = [*_signs(suspect.instances[0]), *(name for name in _REASONS if suspect.evidence.get(name))]
    for name in sorted(names, key=lambda name: -weighed.get(name, 0.0)):
        if weighed.get(name, 0.0) > 0 and (reason := _REASONS.get(name) or _REASONS.get(name.partition(":")[0])):
            return f" {reason}"
    return ""


def _signs(instance: Instance) -> list[str]:
    return sorted(sign for sign in instance.signs if not sign.startswith(("empty: any", "empty: no")))
