"""The default learner: place the examples, search the tables, and take the best that does what it was told."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple

from debye.indexing.bitsets import members, union
from debye.indexing.site import Site
from debye.learning.candidates.candidate import Breadth, Candidate
from debye.learning.candidates.json_features import linked_data_paths
from debye.learning.candidates.space import Space
from debye.learning.candidates.table_rule import Rejection, TableRule, TableTask
from debye.learning.examples.example import Reach, take_all_apart
from debye.learning.examples.lessons import Lessons, with_mandatory
from debye.learning.examples.passages import Passages
from debye.learning.examples.pins import with_pins
from debye.learning.placement.pointed import place_of
from debye.learning.placement.staging import Stage, prepare
from debye.learning.ranking.evidence import Weights, shipped_weights
from debye.learning.review.explanation import explain
from debye.learning.review.notes import Notes
from debye.learning.review.replay import Replay
from debye.learning.search import Outcome, search
from debye.learning.trust.claims import Claim
from debye.learning.trust.confidence import Trust, claims_of, confidence_in, shipped_trust
from debye.learning.trust.questions import questions
from debye.model.records import texts
from debye.pages.document import Document
from debye.pages.json_tree import ALL, IN_STRING, LINKED_DATA
from debye.pages.preparation import Preparation, steps_of
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Table, all_patterns
from debye.wrapper.wrapper import Making, Wrapper, contents_of, making_of

_TABLES_REPLAYED = 6


class Searched(NamedTuple):
    stage: Stage
    space: Space
    outcome: Outcome
    rejections: Sequence[Rejection]


def search_tables(documents: Sequence[Document], lessons: Lessons, weights: Weights, breadth: Breadth) -> Searched:
    stage = prepare(documents, lessons, weights, breadth)
    space = Space(stage.site, texts(lessons.examples), weights, breadth, lessons.unwanted)
    rejected = take_all_apart(lessons.rejected, lessons.pointed.rejected)
    reaches: Iterable[Reach] = chain(lessons.pointed.reaches, repeat("any"))
    rejections = [
        Rejection(one, place=place_of(stage.pages, one), reach=reach)
        for one, reach in zip(rejected, reaches, strict=False)
    ]
    earlier = lessons.earlier.records if lessons.earlier else None
    tasks = [
        TableTask((), stage.site.pages, one.examples, rejections, earlier, lessons.count, placement=evidence)
        for one in stage.arrangements
        for evidence in [{"placement: behind the best": stage.arrangements[0].score - one.score}]
    ]
    return Searched(stage, space, search(space, tasks), rejections)


def learn_tree_rules(
    documents: list[Document], lessons: Lessons, weights: Weights | None = None, trust: Trust | None = None
) -> Wrapper:
    makings: list[Making] = []

    def learned(given: Lessons) -> Contents:
        passages = Passages(documents, given)
        searched = search_tables(documents, passages.lessons, weights or shipped_weights(), Breadth())
        wrapper = wrapper_of(searched, passages.lessons, trust or shipped_trust())[0]
        makings.append(making_of(wrapper))
        return passages.joined(contents_of(wrapper))

    return Wrapper(with_pins(learned, documents, lessons), making=makings[-1])


def wrapper_of(searched: Searched, lessons: Lessons, trust: Trust) -> tuple[Wrapper, list[Claim]]:
    site, steps, tables = searched.stage.site, searched.stage.steps, searched.outcome.tables
    chosen, replay = _best_that_obeys(site, tables, lessons, [one.place for one in searched.rejections])
    chosen.rivals = [other for other in tables if other is not chosen]
    is_kept = lessons.earlier is not None and chosen.rule.keeps_earlier_records
    notes = Notes(replay, lessons, chosen.rule.task.examples)
    claims = claims_of(searched.space, chosen, replay, lessons.rejected)
    # While it is not known what a record is, every rule is a guess.
    asked = [] if any(notes.unrelated_columns()) else questions(claims, trust.suspects, lessons.settled)
    contents = Contents(
        replay.table,
        **steps_used(site, replay.table, steps, lessons.earlier.json_paths if lessons.earlier else ()),
        pins=dict(lessons.pins),
        examples=tuple(lessons.examples),
        rejected=tuple(lessons.rejected),
        count=lessons.count,
        template=lessons.earlier.template if lessons.earlier and is_kept else None,
        confidence=confidence_in(claims, trust),
        doubts=(*notes, *(one.doubt for one in asked)),
    )
    twins = {one.doubt.key: one.twins for one in asked}
    left_out = {one.doubt.key: one.element for one in asked if one.doubt.kind == "left out"}
    return Wrapper(contents, making=Making(explain(chosen), twins=twins, left_out=left_out)), claims


def _best_that_obeys(
    site: Site, tables: list[Candidate[TableRule]], lessons: Lessons, places: Sequence[int]
) -> tuple[Candidate[TableRule], Replay]:
    """The search's count of misses is an estimate. Real extraction has the last word."""
    tried: list[tuple[int, Candidate[TableRule], Replay]] = []
    framings: set[object] = set()
    if tables[0].rule.task.spares_records:
        tables = [option for option in tables if option.rank[:2] == tables[0].rank[:2]]
    for option in tables:
        if len(tried) >= _TABLES_REPLAYED // 2 and id(option.rule.columns) in framings:
            continue
        framings.add(id(option.rule.columns))
        replay = Replay(site, with_mandatory(option.rule.table, lessons.mandatory), places)
        tried.append((misses := replay.misses(option.rule.task.examples, lessons.rejected), option, replay))
        if not misses or len(tried) == _TABLES_REPLAYED:
            break
    return min(tried, key=lambda one: one[0])[1:]


def steps_used(site: Site, table: Table, steps: Preparation, earlier: Sequence[str] = ()) -> dict[str, Any]:
    """With only the JSON that the rules read, but all that is in strings, where the way to it varies."""
    selectors = [*(pattern.select for pattern in all_patterns(table)), *filter(None, (steps.within, steps.markup))]
    matched = members(union(map(site.select, selectors)) & site.select("json"))
    paths = {IN_STRING + ALL if path.startswith(IN_STRING) else path for path in map(site.names.__getitem__, matched)}
    for path in {site.names[at] for at in matched if site.elements[at].closest(LINKED_DATA) is not None}:
        paths.update(linked_data_paths(path))
    used = {"json_paths": tuple(sorted(paths.union(earlier) if paths else ()))}
    return steps_of(steps) | used | ({} if paths else {"json_maps": ()})
