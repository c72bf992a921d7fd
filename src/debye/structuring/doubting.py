"""What stays unsure about the chosen reading becomes a doubt, and lowers the confidence."""

import dataclasses
from collections.abc import Iterator, Sequence
from math import exp

from msgspec.structs import replace

from debye.learning.review.replay import shortfall
from debye.model.doubts import Doubt, name_of
from debye.model.records import Record
from debye.model.scheme import scheme_of
from debye.model.wording import quoted
from debye.pages.page import Page
from debye.structuring.readings import shape_of
from debye.structuring.trials import Trial
from debye.wrapper.wrapper import Wrapper, contents_of, making_of

# A reading whose score is no further behind than this may as well be the true one.
_CLOSE = 1.0


def with_doubts(trials: Sequence[Trial], pages: Sequence[Page]) -> Wrapper:
    """The wrapper of the first of the trials, which is the best."""
    best, contents = trials[0], contents_of(trials[0].wrapper)
    disputes = [(rival, doubt) for rival in trials[1:] if (doubt := _dispute(best, rival, pages))]
    close = [doubt for rival, doubt in disputes if _may_be_meant(rival, best)]
    if confidence := contents.confidence:
        share = 1 / (1 + sum(exp(rival.score - best.score) for rival, _ in disputes))
        confidence = dataclasses.replace(confidence, records=max(0.01, round(confidence.records * share, 2)))
    doubts = (*_lost_values(best, pages), *close[:1], *_strained_rules(best, pages), *contents.doubts)
    return Wrapper(replace(contents, confidence=confidence, doubts=doubts), making=making_of(best.wrapper))


def _may_be_meant(rival: Trial, best: Trial) -> bool:
    """It is close behind, or it suits the values far better and only no good rules were found for it."""
    return rival.score > best.score - _CLOSE or rival.reading.score > best.reading.score + _CLOSE


def _lost_values(best: Trial, pages: Sequence[Page]) -> Iterator[Doubt]:
    """The first of each column."""
    for value in {one.column: one for one in reversed(best.lost)}.values():
        page = pages[value.page].name
        message = (
            f"On {page}, the value {quoted(value.text)} of column {value.column!r} is in no record. "
            "Check it, or give the other values of its record too."
        )
        yield Doubt(message=message, column=value.column, page=page, record={value.column: value.text})


def _strained_rules(best: Trial, pages: Sequence[Page]) -> Iterator[Doubt]:
    for name in best.singling[:1]:
        example = best.wrapper.examples[0]
        message = (
            f"The rule for {repr(name) if name else 'the records'} singles out a record or two, perhaps because "
            "values were paired wrongly. Check the result, or give whole records to `learn`."
        )
        yield Doubt(message=message, column=name, page=_page_of(example, best, pages), record=example)


def _dispute(best: Trial, rival: Trial, pages: Sequence[Page]) -> Doubt | None:
    ours, theirs = (str(scheme_of(one.wrapper.examples)) for one in (best, rival))
    if shape_of(best.wrapper.examples) != shape_of(rival.wrapper.examples):
        message = (
            f"The values were taken to nest as {ours}, but they may be meant as {theirs}. "
            "If so, give a record of that form to `learn`."
        )
        example = best.wrapper.examples[0]
        return Doubt(message=message, column="", page=_page_of(example, best, pages), record=example)
    others = [record for own in rival.records for record in own]
    for example in (example for example in best.wrapper.examples if shortfall(example, others)):
        page = _page_of(example, best, pages)
        message = f"On {page}, is {name_of(example, in_full=True)} a record? Its values may be of different ones."
        return Doubt(message=message, column="", page=page, record=example, kind="record")
    return None


def _page_of(example: Record, trial: Trial, pages: Sequence[Page]) -> str:
    return min(zip(pages, trial.records, strict=True), key=lambda pair: len(shortfall(example, pair[1])))[0].name
