"""Learning a wrapper from example records."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from debye.learning.doubts import Doubter
from debye.learning.examples import Name, take_apart
from debye.learning.learned import Learned
from debye.learning.lessons import Lessons, gather, on_top_of, with_mandatory
from debye.learning.placement import Placed
from debye.learning.replay import rejected_starts, replay
from debye.learning.sampling import sample
from debye.learning.site import Site
from debye.learning.staging import Stage, prepare
from debye.learning.tables import TableLearner
from debye.model.errors import ExampleError
from debye.pages.locations import Pages, read_pages
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Table, all_patterns
from debye.wrapper.wrapper import Wrapper, contents_of, extract_page, load

Records = Mapping[str, object] | Sequence[Mapping[str, object]]
_REJECTION_ROUNDS = 4
_CLOSE_PLACEMENT = 1.5


class _Attempt(NamedTuple):
    learned: Learned
    placed: list[Placed]


def learn(
    pages: Pages,
    examples: Records = (),
    *,
    reject: Records = (),
    mandatory: str | Iterable[str] = (),
    count: int | None = None,
    base: Wrapper | str | os.PathLike[str] | None = None,
) -> Wrapper:
    """Learn to extract records like the examples, each of which is looked for on all the pages.

    `reject` lists records that must not come out; of a nested one, the innermost record is meant. A record that lacks
    a `mandatory` column ("books.title" for an inner one) is dropped. `count` is about how many records the first
    example's page has. With `base`, all this adds to what that wrapper was taught.
    """
    lessons = gather(examples, reject, mandatory, count)
    earlier = contents_of(base if isinstance(base, Wrapper) else load(base)) if base else None
    if not lessons.examples and not (earlier and earlier.examples):
        raise ExampleError('There is no example with a value. Give at least one record, such as {"title": "Dune"}.')
    shown = [*(earlier.examples if earlier else ()), *lessons.examples, *lessons.rejected]
    documents = sample(read_pages(pages), [take_apart(record) for record in shown])
    if earlier:
        extracted = [record for document in documents for record in extract_page(earlier, document.page)[0]]
        lessons = on_top_of(earlier, lessons, extracted)
        if not lessons.examples:
            raise ExampleError("Every example of the wrapper is now rejected. Give a new example too.")
    stage = prepare(documents, lessons)
    return _finish(stage, _best_attempt(stage.site, stage.options, lessons), lessons)


def _best_attempt(site: Site, options: list[tuple[float, list[Placed]]], lessons: Lessons) -> _Attempt:
    """Where the values could be placed in several ways, the finished wrappers decide."""
    ranked: list[tuple[float, _Attempt]] = []
    for cost, placed in options:
        extra = cost - options[0][0]
        if ranked and extra > _CLOSE_PLACEMENT and not min(attempt.learned.misses for _, attempt in ranked):
            break
        learned = _learn_table(site, placed, lessons, {})
        ranked.append((learned.rank**0.35 * 0.75**extra, _Attempt(learned, placed)))
    return max(ranked, key=lambda pair: pair[0])[1]


def _learn_table(site: Site, placed: list[Placed], lessons: Lessons, barred: Mapping[Name, set[int]]) -> Learned:
    return TableLearner(site, barred, lessons.count).learn(placed)


def _finish(stage: Stage, attempt: _Attempt, lessons: Lessons) -> Wrapper:
    """Learn again while rejected records come out, with their starts barred."""
    site = stage.site
    learned, barred = attempt.learned, dict[Name, set[int]]()
    # A kept rejection may have been of a mistake that the examples have since put right.
    idle = lessons.rejected[lessons.kept_rejections :]
    for rounds_left in reversed(range(_REJECTION_ROUNDS)):
        table = with_mandatory(learned.table, lessons.mandatory)
        rows = replay(site, table)
        meant = [list(rejected_starts(site, rows, reject)) for reject in lessons.rejected]
        idle = [reject for reject, found in zip(lessons.rejected, meant, strict=True) if reject in idle and not found]
        offenders = [start for found in meant for start in found]
        new = [(name, start) for name, start in offenders if start not in barred.get(name, ())]
        if not new or not rounds_left:
            break
        for name, start in new:
            barred.setdefault(name, set()).add(start)
        learned = _learn_table(site, attempt.placed, lessons, barred)
    doubter = Doubter(site, rows)
    doubts = [
        *doubter.unreproduced(attempt.placed, lessons.examples),
        *doubter.inside_words(attempt.placed, lessons.examples),
        *doubter.idle_rejections(idle),
        *doubter.miscount(lessons.count, attempt.placed[0].page.page),
        *(doubter.still_extracted(name, start) for name, start in offenders[:3]),
        *doubter.wavering(learned),
    ]
    taught = tuple(lessons.examples), tuple(lessons.rejected), lessons.count
    return Wrapper(Contents(table, _json_paths(site, table), stage.lines, *taught), doubts)


def _json_paths(site: Site, table: Table) -> tuple[str, ...]:
    matched = (site.elements[at] for pattern in all_patterns(table) for at in site.select(pattern.select).positions)
    return tuple(sorted({element.attr("path") or "" for element in matched if element.tag == "json"}))
