"""Learning a wrapper from example records."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from debye.formats.files import FilePath
from debye.indexing.garbage import collector_paused
from debye.learning.choosing import learn_tree_rules
from debye.learning.examples.answers import Answer
from debye.learning.examples.lessons import Lessons, Pointed, checked_pins, checked_selector, gather, on_top_of
from debye.learning.examples.respelling import Speller, respell
from debye.learning.examples.sampling import sample
from debye.learning.review.revision import revision
from debye.model.column_types import check_types
from debye.model.doubts import Doubt
from debye.model.errors import ExampleError
from debye.model.records import paths_and_texts, texts
from debye.pages.document import Document
from debye.pages.locations import Pages
from debye.pages.page import Page, charset_named
from debye.pages.preparation import AS_IT_IS, Preparation, with_steps
from debye.pages.reading import read_pages
from debye.pages.sieve import Sieve
from debye.pages.syntax import opened
from debye.wrapper.extractor import records_by_page
from debye.wrapper.file import Contents
from debye.wrapper.patterns import walk_columns
from debye.wrapper.profiling import with_profile
from debye.wrapper.wrapper import Making, Wrapper, contents_of, load, making_of

Records = Mapping[str, object] | Sequence[Mapping[str, object]] | FilePath
Learner = Callable[[list[Document], Lessons], Wrapper]


@collector_paused()
def learn(
    pages: Pages,
    examples: Records = (),
    *,
    reject: Records = (),
    mandatory: str | Iterable[str] = (),
    count: int | None = None,
    base: Wrapper | FilePath | None = None,
    types: Mapping[str, str] | str | None = None,
    locale: str | None = None,
    base_url: str | None = None,
    encoding: str | None = None,
    within: str | None = None,
    pins: Mapping[str, str] | None = None,
    learner: Learner = learn_tree_rules,
    is_classic: bool = False,
    pointed: Pointed | None = None,
    answer: Answer | None = None,
) -> Wrapper:
    """`debye.learn`, with the `learner` that finds the rules in place of its method's name.

    `pointed` says which occurrence of a value is meant, as the studio knows from a click. An `answer` settles a doubt
    of the base. A learner that `is_classic` reads the source, so JSON and XML are not made trees for it.
    """
    answer = answer or Answer()
    unwanted = {name: tuple(items) for name, items in answer.unwanted.items()}
    lessons = gather(examples, reject, mandatory, count)
    lessons = replace(lessons, pointed=pointed or Pointed(), answer=answer, unwanted=unwanted)
    earlier = contents_of(base if isinstance(base, Wrapper) else load(base)) if base else None
    pinned = (earlier.pins if earlier else {}) | checked_pins(pins or {})
    lessons = replace(lessons, pins={name: pin for name, pin in pinned.items() if pin})
    if not (lessons.examples or lessons.pins or (earlier and earlier.examples)):
        if earlier and earlier.doubts and not lessons.rejected:
            # A repair may leave questions and no example, and then the answers are the first.
            asked = sample(read_pages(pages, Sieve(earlier.syntax)), lambda page: Speller(Document(page, earlier)), ())
            return Wrapper(earlier, making=Making(pages=tuple(one.document.page for one in asked)))
        raise ExampleError('There is no example with a value. Give at least one record, such as {"title": "Dune"}.')
    locale = (earlier.locale if earlier else "") if locale is None else locale
    base_url = (earlier.base_url if earlier else "") if base_url is None else base_url
    check_types({}, locale, base_url, ())
    shown = [*(earlier.examples if earlier else ()), *lessons.examples, *lessons.rejected]
    steps = _steps_asked(earlier, encoding, within)
    if is_classic and (steps.within or lessons.pins):
        raise ExampleError("The published methods read no selectors. Leave out --within and --pin.")

    def speller(page: Page) -> Speller:
        document = Document(page, steps) if is_classic else opened(page, steps, keeps_syntax=earlier is not None)
        return Speller(document, locale, base_url)

    spellers = sample(
        read_pages(pages, Sieve(earlier.syntax if earlier else None, besides=(examples, reject))), speller, shown
    )
    if steps.within and not any(one.document.is_reached for one in spellers):
        raise ExampleError(f"Nothing on the pages matches `{steps.within}`, which they were limited to. Check it.")
    lessons, links = _as_spelled(lessons, spellers)
    documents = [speller.document for speller in spellers]
    sampled, taught = [document.page for document in documents], [*lessons.examples, *lessons.rejected]
    if earlier:
        before = records_by_page(earlier, sampled)
        lessons = on_top_of(earlier, lessons, [record for records in before for record in records])
        if not lessons.examples:
            raise ExampleError("Every example of the wrapper is now rejected. Give a new example too.")
    scattered = frozenset(value for value in texts(lessons.examples) if not any(one.has(value) for one in spellers))
    wrapper = learner(documents, replace(lessons, scattered=scattered))
    columns = {".".join(path) for path, _ in walk_columns(contents_of(wrapper).records)}
    kept = dict.fromkeys(links, "url") | (earlier.types if earlier else {})
    kept = {name: spelled for name, spelled in kept.items() if name in columns}
    contents = structs.replace(
        with_profile(structs.replace(contents_of(wrapper), encoding=steps.encoding), sampled),
        doubts=tuple(doubt for doubt in (*wrapper.doubts, *_untouched(lessons)) if doubt.key not in lessons.settled),
        settled=lessons.settled,
        unwanted=dict(lessons.unwanted),
    )
    if earlier and earlier.confidence and _is_as_before(contents, earlier):
        contents = structs.replace(contents, confidence=earlier.confidence, doubts=earlier.doubts)
    making = making_of(wrapper)._replace(pages=tuple(sampled))
    if earlier:
        pairs = list(zip(before, records_by_page(contents, sampled), strict=True))
        making = making._replace(revision=tuple(revision(earlier.records, contents.records, pairs, taught)))
    return Wrapper(structs.replace(contents, types=kept), making=making).with_types(
        types, locale=locale, base_url=base_url
    )


def _steps_asked(earlier: Contents | None, encoding: str | None, within: str | None) -> Preparation:
    """An empty text undoes what the earlier wrapper was told."""
    told = {
        "encoding": encoding and charset_named(encoding),
        "within": within and checked_selector(within, "The part to keep within"),
    }
    return with_steps(earlier or AS_IT_IS, **{step: own for step, own in told.items() if own is not None})


def _untouched(lessons: Lessons) -> list[Doubt]:
    """The earlier doubts about columns that no example has, whose rules stay as they were."""
    taught = {name for name, _ in paths_and_texts(lessons.examples)}
    earlier = lessons.earlier.doubts if lessons.earlier else ()
    return [doubt for doubt in earlier if doubt.kind == "value" and doubt.column not in taught]


def _is_as_before(new: Contents, old: Contents) -> bool:
    """With nothing new taught or seen, the questions that were open are still the ones to ask."""
    parts = ("records", "profile", "examples", "rejected", "count", "settled")
    return all(getattr(new, part) == getattr(old, part) for part in parts)


def _as_spelled(lessons: Lessons, spellers: Sequence[Speller]) -> tuple[Lessons, list[str]]:
    """The lessons in the pages' own spelling, and the columns whose links were given as absolute."""
    examples = [respell(record, spellers) for record in lessons.examples]
    rejected = [respell(record, spellers).record for record in lessons.rejected]
    links = sorted({column for example in examples for column in example.links})
    return replace(lessons, examples=[example.record for example in examples], rejected=rejected), links
