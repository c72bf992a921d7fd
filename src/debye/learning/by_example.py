"""Learning a wrapper from example records."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from debye.formats.files import FilePath
from debye.learning.doubts import Doubter
from debye.learning.examples import Name
from debye.learning.grafting import keeping_rules
from debye.learning.learned import Learned
from debye.learning.lessons import Lessons, Pointed, gather, on_top_of, valueless_columns, with_mandatory
from debye.learning.placement import Placed
from debye.learning.replay import rejected_starts, replay
from debye.learning.respelling import Speller, respell
from debye.learning.sampling import sample
from debye.learning.site import Site
from debye.learning.staging import Stage, prepare
from debye.learning.tables import TableLearner
from debye.model.column_types import check_types
from debye.model.errors import ExampleError
from debye.model.records import Record
from debye.pages.document import Document
from debye.pages.locations import Pages
from debye.pages.reading import read_pages
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Table, all_patterns, walk_columns
from debye.wrapper.profiling import with_profile
from debye.wrapper.wrapper import Wrapper, contents_of, load

Records = Mapping[str, object] | Sequence[Mapping[str, object]] | FilePath
Learner = Callable[[list[Document], Lessons], Wrapper]
_REJECTION_ROUNDS = 4
_CLOSE_PLACEMENT = 1.5


class _Attempt(NamedTuple):
    learned: Learned
    placed: list[Placed]


def learn_tree_rules(documents: list[Document], lessons: Lessons) -> Wrapper:
    stage = prepare(documents, lessons)
    return _finish(stage, _best_attempt(stage.site, stage.options, lessons), lessons)


def learn(
    pages: Pages,
    examples: Records = (),
    *,
    reject: Records = (),
    mandatory: str | Iterable[str] = (),
    count: int | None = None,
    base: Wrapper | FilePath | None = None,
    types: Mapping[str, str] | None = None,
    locale: str | None = None,
    base_url: str | None = None,
    learner: Learner = learn_tree_rules,
    pointed: Pointed | None = None,
) -> Wrapper:
    """`debye.learn`, with the `learner` that finds the rules in place of its method's name.

    `pointed` says which occurrence of a value is meant, as the studio knows from a click.
    """
    lessons = replace(gather(examples, reject, mandatory, count), pointed=pointed or {})
    earlier = contents_of(base if isinstance(base, Wrapper) else load(base)) if base else None
    if not lessons.examples and not (earlier and earlier.examples):
        raise ExampleError('There is no example with a value. Give at least one record, such as {"title": "Dune"}.')
    locale = (earlier.locale if earlier else "") if locale is None else locale
    base_url = (earlier.base_url if earlier else "") if base_url is None else base_url
    check_types({}, locale, base_url, ())
    shown = [*(earlier.examples if earlier else ()), *lessons.examples, *lessons.rejected]
    spellers = sample((Speller(Document(page), locale, base_url) for page in read_pages(pages)), shown)
    lessons, links = _as_spelled(lessons, spellers)
    documents = [speller.document for speller in spellers]
    taught, extracted = lessons, list[Record]()
    if earlier:
        extractor = Extractor(earlier)
        extracted = [record for document in documents for record in extractor.texts(document.page).records]
        lessons = on_top_of(earlier, lessons, extracted)
        if not lessons.examples:
            raise ExampleError("Every example of the wrapper is now rejected. Give a new example too.")
    wrapper = learner(documents, lessons)
    if earlier and earlier.template and not contents_of(wrapper).classic:
        wrapper = keeping_rules(earlier, extracted, replace(taught, mandatory=lessons.mandatory), wrapper, documents)
    columns = {".".join(path) for path, _ in walk_columns(contents_of(wrapper).records)}
    kept = dict.fromkeys(links, "url") | (earlier.types if earlier else {})
    kept = {name: spelled for name, spelled in kept.items() if name in columns}
    wrapper = Wrapper(with_profile(contents_of(wrapper), (document.page for document in documents)), wrapper.doubts)
    return wrapper.with_types(kept | dict(types or {}), locale=locale, base_url=base_url)


def _as_spelled(lessons: Lessons, spellers: Sequence[Speller]) -> tuple[Lessons, list[str]]:
    """The lessons in the pages' own spelling, and the columns whose links were given as absolute."""
    examples = [respell(record, spellers) for record in lessons.examples]
    rejected = [respell(record, spellers).record for record in lessons.rejected]
    links = sorted({column for example in examples for column in example.links})
    return replace(lessons, examples=[example.record for example in examples], rejected=rejected), links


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
        *valueless_columns(lessons.examples, table, site.documents[attempt.placed[0].page.page].page.name),
        *doubter.unrelated_columns([placed.example for placed in attempt.placed], attempt.placed[0].page.page),
        *doubter.idle_rejections(idle),
        *doubter.miscount(lessons.count, attempt.placed[0].page.page),
        *(doubter.still_extracted(name, start) for name, start in offenders[:3]),
        *doubter.wavering(learned),
    ]
    examples, rejected, paths = tuple(lessons.examples), tuple(lessons.rejected), json_paths_in(site, table)
    contents = Contents(table, paths, stage.lines, examples=examples, rejected=rejected, count=lessons.count)
    return Wrapper(contents, doubts)


def json_paths_in(site: Site, table: Table) -> tuple[str, ...]:
    matched = (site.elements[at] for pattern in all_patterns(table) for at in site.select(pattern.select).positions)
    return tuple(sorted({element.attr("path") or "" for element in matched if element.tag == "json"}))
