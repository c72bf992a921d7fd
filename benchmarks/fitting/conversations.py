"""Playing a user who answers the learner's questions, and noting how right each claim and each suspect was."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from corpus import Record, read_source
from examples import next_example, next_rejection
from metrics import flatten, own_cells
from running import OutOfTime, Result, run, time_limit
from trust import f1_of, first_answer, first_example

import debye
from debye.learning.candidates.candidate import Breadth
from debye.learning.choosing import search_tables, wrapper_of
from debye.learning.examples.lessons import Lessons
from debye.learning.learn import learn
from debye.learning.ranking.evidence import Evidence, Weights
from debye.learning.trust.claims import Claim, Instance, Suspect
from debye.learning.trust.confidence import Trust, sample_evidence
from debye.pages.document import Document
from debye.wrapper.extraction import Row
from debye.wrapper.file import Contents
from debye.wrapper.wrapper import contents_of
from fitting.alignment import RIGHT, pair, rightness, table_in
from fitting.lessons import Course, courses

_MOST_STEPS = 4
_INSTANCES_LABELLED = 30
# Where a source has no other pages, a claim is judged on the learner's own. No real lesson has this evidence.
ON_OWN_PAGES = "judged on the learner's own pages"


class NotedSuspect(NamedTuple):
    """`wrong` is the share of its instances that are."""

    kind: str
    share: float
    evidence: Evidence
    wrong: float


class NotedClaim(NamedTuple):
    column: str
    is_of_records: bool
    settings: tuple[str, ...]
    evidence: Evidence
    suspects: list[NotedSuspect]
    held: bool


class Step(NamedTuple):
    """A wrapper after so many answers, with its record F1 on its own pages and on the `unseen` ones."""

    source: str
    draw: int
    answers: int
    claims: list[NotedClaim]
    own_f1: float
    unseen_f1: float
    contents: Contents
    unseen: list[Path]


def steps_of(folder: Path, weights: Weights, trust: Trust, draws: range) -> list[Step]:
    """Even draws are on all the columns and half of the pages, and odd ones on what the ranking is fitted on."""
    source, steps = read_source(folder), []
    for draw in draws:
        course = next(courses(folder, range(draw + 2, draw + 3)), None)
        if draw % 2 == 0 and course and folder.joinpath("pages").exists():
            first = first_example(run(lambda _: [], source.training, source), draw + 2)
            course = Course(source, source.training, source.test, [first], adds=draw % 4 == 2)
        steps += _converse(course, draw, weights, trust) if course else ()
    return steps


def _converse(course: Course, draw: int, weights: Weights, trust: Trust) -> Iterator[Step]:
    """A wrapper that is wrong and asks nothing is corrected all the same, so that later steps are seen too."""
    given, wrapper, claims = list(course.first), None, list[Claim]()

    def learner(documents: list[Document], lessons: Lessons) -> debye.Wrapper:
        own, claims[:] = wrapper_of(search_tables(documents, lessons, weights, Breadth()), lessons, trust)
        return own

    for answers in range(_MOST_STEPS):
        base = wrapper if course.adds else None
        wanted, unwanted = (
            [one.record for one in given[-bool(base) :] if one.rejected == side] for side in (False, True)
        )
        try:
            with time_limit():
                pages = [page.path for page in course.seen]
                wrapper = learn(pages, wanted, reject=unwanted, count=course.count, base=base, learner=learner)
                own, unseen = (run(wrapper.extract, pages, course.source) for pages in (course.seen, course.unseen))
        except (debye.Error, OutOfTime):
            return
        truth, held = _Truth(claims, own), rightness(unseen)
        noted = [truth.noted(claim, held.get(claim.column, True), course.seen == course.unseen) for claim in claims]
        paths = [page.path for page in course.unseen]
        yield Step(course.source.name, draw, answers, noted, f1_of(own), f1_of(unseen), contents_of(wrapper), paths)
        further = first_answer(wrapper, own, given)
        if f1_of(own) < RIGHT:
            further = further or next_example(own, given, given) or next_rejection(own, given)
        if not further:
            return
        given.append(further)


class _Truth:
    """For each row, by its table and start, what was extracted and what was meant; and what each table misses."""

    def __init__(self, claims: list[Claim], results: list[Result]) -> None:
        self._pairs: dict[tuple[tuple[str, ...], int], tuple[Record, Record | None]] = {}
        self._missed: dict[tuple[tuple[str, ...], int], list[Record]] = {}
        by_name = {str(path): (extracted, expected) for path, expected, extracted in results}
        for view in (claim.view for claim in claims[:1]):
            for document, (start, end) in zip(view.site.documents, view.site.pages.ranges, strict=True):
                rows = [row for at, row in view.rows.items() if start <= at < end]
                self._note((), start, start, rows, *by_name[document.page.name])

    def _note(
        self, path: tuple[str, ...], page: int, outer: int, rows: list[Row], got: list[Record], want: list[Record]
    ) -> None:
        meant, self._missed[path, outer] = pair(got, want)
        for row, ours, theirs in zip(rows, got, meant, strict=False):
            self._pairs[path, page + row.start] = ours, theirs
            for name in {*row.inner, *(tuple(key.split(".")) for key in theirs or () if table_in(theirs, key))}:
                tables = (table_in(record, ".".join(name)) for record in (ours, theirs))
                self._note(path + name, page, page + row.start, row.inner.get(name, []), *tables)

    def noted(self, claim: Claim, held: bool, is_on_own_pages: bool) -> NotedClaim:
        suspects = [NotedSuspect(one.kind, one.share, one.evidence, self._wrong(claim, one)) for one in claim.suspects]
        evidence = {**claim.evidence, **sample_evidence(claim), ON_OWN_PAGES: is_on_own_pages}
        return NotedClaim(
            claim.column, claim.name is None, tuple(filter(None, claim.settings)), evidence, suspects, held
        )

    def _wrong(self, claim: Claim, suspect: Suspect) -> float:
        return mean(self._is_wrong(claim, one) for one in suspect.instances[:_INSTANCES_LABELLED])

    def _is_wrong(self, claim: Claim, instance: Instance) -> bool:
        view = claim.view
        if instance.own is not None:
            outer = (view.outer.rule.records if view.outer else view.site.pages).around(instance.at)[0]
            cells = set(own_cells(flatten(instance.own)))
            return any(not cells or cells & set(own_cells(one)) for one in self._missed.get((view.path, outer), ()))
        got, want = self._pairs.get((view.path, instance.at), ({}, None))
        if want is None or claim.name is None:
            return want is None
        name = ".".join(claim.name)
        return dict(own_cells(got)).get(name) != dict(own_cells(want)).get(name)
