"""Which suspects to ask about, and in what words."""

from collections.abc import Iterator, Sequence
from math import prod

from debye.learning.ranking.evidence import Weights
from debye.learning.review.replay import value_at
from debye.learning.trust.claims import Claim, Instance, Suspect
from debye.learning.trust.confidence import risks
from debye.model.doubts import Choice, Doubt, name_of
from debye.model.records import Record, rows_at
from debye.model.wording import counted, quoted, some

# The learner is sure when the chance that something it has not asked about is wrong on its pages falls below this.
_TOLERATED_RISK = 0.3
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
    "tie": "In the example, another column has the same value.",
    "record": "It is unlike the examples.",
    "record: starts: hidden": "It is hidden on the page.",
    "record: starts: in a hidden pane": "It is hidden on the page.",
}


def weight_of(risk: float, share: float) -> float:
    """A mistake in few of many records counts for less, unless it is nearly certain."""
    return risk * max(min(1.0, share / _TELLING_SHARE), risk / 2)


def questions(claims: Sequence[Claim], weights: Weights, settled: Sequence[str]) -> Iterator[Doubt]:
    """The likeliest mistakes first, one for each column, until those left are unlikely even taken together."""
    worst: list[tuple[float, Doubt]] = []
    for claim in claims:
        own = sorted(risks(claim, weights), key=lambda pair: -weight_of(pair[0], pair[1].share))
        for kind in dict.fromkeys(suspect.kind for _, suspect in own):
            doubts = (
                (weight_of(risk, one.share), _doubt(claim, one, weights)) for risk, one in own if one.kind == kind
            )
            worst += [pair for pair in [next((p for p in doubts if p[1].key not in settled), None)] if pair]
    worst.sort(key=lambda pair: -pair[0])
    for asked, (_, doubt) in enumerate(worst[:_MOST_QUESTIONS]):
        if 1 - prod(1 - risk for risk, _ in worst[asked:]) < _TOLERATED_RISK:
            return
        yield doubt


def _doubt(claim: Claim, suspect: Suspect, weights: Weights) -> Doubt:
    view, (instance, *others) = claim.view, suspect.instances
    page, record = view.site.documents[view.site.page_of(instance.at)].page.name, view.record(instance.at, instance.own)
    own = (rows_at([record], view.path) or [{}])[0]
    noun = f"a record of {'.'.join(view.path)}" if view.path else "a record"
    likes = f" There {'is 1' if len(others) == 1 else f'are {len(others):,}'} more like it." if others else ""
    choices: list[Choice] = []
    if suspect.kind == "value" and claim.name:
        given = value_at(own, claim.name)
        choices = [given, *(one for one in claim.choices(instance.at) if one != given)]
        subject = f"for {name}" if (name := name_of(record, without=claim.column)) else "in its record"
        message = f"On {page}, {_about_value(claim.column, subject, choices)}{_reason(claim, suspect, weights)}"
    elif suspect.kind == "record":
        message = f"On {page}, is {name_of(own) or name_of(record)} {noun}?{_reason(claim, suspect, weights)}{likes}"
    elif name := name_of(_unlike(own, rows_at([view.record(instance.at)], view.path))) or name_of(own):
        message = f"On {page}, is {name} {noun} of its own? It is left out now.{likes}"
    else:
        message = f"Does {page} have a record? It gives none now."
    is_inside = "left out: inside a record" in instance.signs
    return Doubt(
        message=message,
        column=claim.column,
        page=page,
        record=record,
        choices=tuple(choices),
        kind=suspect.kind,
        beside=view.record(instance.at) if is_inside else {},
    )


def _unlike(record: Record, others: Sequence[Record]) -> Record:
    return {name: value for name, value in record.items() if all(other.get(name) != value for other in others)}


def _about_value(column: str, subject: str, choices: Sequence[Choice]) -> str:
    ours, theirs = choices[0], choices[1] if len(choices) > 1 else None
    if ours is None:
        other = "" if theirs is None else f", or {some([theirs] if isinstance(theirs, str) else theirs)}"
        return f"is {column} {subject} absent{other}?"
    if isinstance(ours, str):
        other = "" if len(choices) == 1 else f", or {quoted(str(theirs)) if theirs else 'absent'}"
        return f"is {column} {subject} {quoted(ours)}{other}?"
    if added := [value for value in theirs or () if value not in ours]:
        return f"should {column} {subject} have {quoted(added[0])}?"
    if theirs and (surplus := [value for value in ours if value not in theirs]):
        return f"does {quoted(surplus[0])} belong to {column} {subject}?"
    return f"is {column} {subject} right with {counted(len(ours), 'item')}: {some(ours)}?"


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
