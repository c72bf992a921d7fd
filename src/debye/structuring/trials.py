"""Trying a reading: what the learner makes of its examples, and the evidence against that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from math import log
from operator import and_
from statistics import fmean
from typing import NamedTuple

from debye.indexing.folding import fold
from debye.learning.candidates.candidate import Breadth
from debye.learning.candidates.feature import Feature, Selection
from debye.learning.choosing import search_tables, wrapper_of
from debye.learning.examples.example import Name
from debye.learning.examples.lessons import Lessons
from debye.learning.learn import learn
from debye.learning.ranking.evidence import Evidence, shipped_weights
from debye.learning.review.replay import shortfall
from debye.learning.trust.confidence import shipped_trust
from debye.learning.trust.view import View
from debye.model.records import Record, leaves
from debye.pages.document import Document
from debye.pages.page import Page
from debye.structuring.evidence import reading_scale
from debye.structuring.occurrences import Located
from debye.structuring.readings import Reading
from debye.wrapper.extractor import records_by_page
from debye.wrapper.patterns import columns_by_name
from debye.wrapper.wrapper import Wrapper, contents_of

_QUOTING_TESTS = ("contains", "starts", "ends", "is", "after", "before", "label")
_SINGLED_OUT = 2


@dataclass(frozen=True, eq=False)
class Trial:
    """`records` are the wrapper's on each sample page, and `lost` the given values that are not among them.

    `singling` names the columns and tables whose rules single out a record.
    """

    reading: Reading
    wrapper: Wrapper
    records: list[list[Record]]
    lost: list[Located]
    singling: list[str]
    evidence: Evidence
    effort: int

    @property
    def score(self) -> float:
        return self.reading.score + reading_scale()(self.evidence)

    @property
    def is_strained(self) -> bool:
        """Whether the learner had to bend its rules to an example, or could not."""
        return bool(self.evidence["wrapper: singles out a record"] or self.evidence["wrapper: misses an example"])


class _Learned(NamedTuple):
    wrapper: Wrapper
    singling: list[str]
    effort: int


def _learned(pages: Sequence[Page], examples: list[Record]) -> _Learned:
    views: list[View] = []

    def learner(documents: list[Document], lessons: Lessons) -> Wrapper:
        searched = search_tables(documents, lessons, shipped_weights(), Breadth())
        wrapper, claims = wrapper_of(searched, lessons, shipped_trust())
        views.extend(claim.view for claim in claims if claim.name is None)
        return wrapper

    wrapper = learn(pages, examples, learner=learner)
    singling = [".".join(name) for view in views for name in _singling(view)]
    return _Learned(wrapper, singling, max((view.space.effort for view in views), default=0))


def tried(reading: Reading, pages: Sequence[Page], located: Sequence[Located]) -> Trial:
    wrapper, singling, effort = _learned(pages, reading.examples)
    records = records_by_page(contents_of(wrapper), pages)
    every = [record for own in records for record in own]
    extracted = [{(name, fold(text)) for one in own for name, text in leaves(one) if text} for own in records]
    anywhere = set[tuple[str, str]]().union(*extracted)
    given = [one for one in located if one.is_given]
    lost = [one for one in given if (one.column, fold(one.text)) not in anywhere]
    missed = [one for one in located if (one.column, fold(one.text)) not in extracted[one.page]]
    columns = columns_by_name(contents_of(wrapper).records).values()
    evidence: dict[str, float] = {
        "wrapper: given values not extracted": _share(lost, given),
        "wrapper: found values not extracted": _share(missed, located),
        "wrapper: carries an outer value into records": any(column.carry for column in columns),
        "wrapper: misses an example": any(shortfall(example, every) for example in wrapper.examples),
        "wrapper: singles out a record": bool(singling),
    }
    if confidence := wrapper.confidence:
        evidence["wrapper: confidence in the records (log)"] = log(confidence.records)
        evidence["wrapper: confidence in the columns (log)"] = fmean(map(log, confidence.columns.values() or [1]))
    return Trial(reading, wrapper, records, lost, singling, evidence, effort)


def _share(some: Sequence[Located], among: Sequence[Located]) -> float:
    """Each column counts alike, however many values it has."""
    parts, wholes = (Counter(one.column for one in own) for own in (some, among))
    return fmean(parts[column] / count for column, count in wholes.items())


def _singling(view: View) -> Iterator[Name]:
    """The table, and those of its columns, whose rules single out a record."""
    columns = view.rule.columns.texts.items()
    rules = {(): view.rule.starts, **{name: [part.selection for part in own.rule.parts] for name, own in columns}}
    for name, selections in rules.items():
        if any(_singles_out(one, view, len(selections) > 1) for one in selections):
            yield view.path + name


def _singles_out(selection: Selection, view: View, is_one_of_several: bool) -> bool:
    """Whether words are quoted, or a rank is counted, only to take or drop a record or two."""
    site, scope = view.site, view.rule.task.outer.inside
    taken = (selection.mask & scope).bit_count()
    is_one_a_page = site.pages.holding(selection.mask & scope).bit_count() == taken < len(view.rows)

    def drops_few(feature: Feature) -> bool:
        if not (feature.condition and feature.condition.negated and feature.condition.test in _QUOTING_TESTS):
            return False
        others = (other.mask for other in selection.features if other is not feature)
        return 0 < reduce(and_, others, site.select(selection.base.select) & scope).bit_count() - taken <= _SINGLED_OUT

    is_pointed = any("rank" in one.kind or one.qualities.get("rule: quotes a value") for one in selection.features)
    return any(map(drops_few, selection.features)) or (is_one_of_several and is_one_a_page and is_pointed)
