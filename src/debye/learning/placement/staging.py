"""Preparing the pages so that the examples have elements to be in."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from debye.indexing.bitsets import union
from debye.indexing.folding import fold
from debye.indexing.site import Site
from debye.indexing.time_limit import TimeLimit
from debye.learning.candidates.candidate import Breadth
from debye.learning.candidates.framings import hull_of
from debye.learning.examples.example import Example, take_all_apart
from debye.learning.examples.lessons import Lessons
from debye.learning.placement.arranging import Arrangement, arrangements
from debye.learning.placement.not_found import not_found
from debye.learning.placement.placed import Placed
from debye.learning.placement.remedies import ANY_SCRIPT, REMEDIES, Attempt, selector_of
from debye.learning.placement.spots import PageText, Spot
from debye.learning.ranking.evidence import Weights
from debye.model.errors import ExampleError
from debye.model.records import texts
from debye.pages.document import Document
from debye.pages.json_tree import ALL, LINKED_DATA, ROOT, root_of
from debye.pages.preparation import Preparation
from debye.pages.syntax import steps_for
from debye.wrapper.patterns import Column, walk_columns

_FEWEST_LINES = 3
Arrange = Callable[[Sequence[PageText], Sequence[Example], Lessons, Breadth], list[Arrangement]]


class Stage(NamedTuple):
    """`scripts` selects those whose JSON has become elements."""

    site: Site
    arrangements: list[Arrangement]
    steps: Preparation
    scripts: str
    pages: Sequence[PageText]


def prepare(
    documents: Sequence[Document], lessons: Lessons, weights: Weights, breadth: Breadth, arrange: Arrange | None = None
) -> Stage:
    """A remedy is kept if it brings missing values to light, or places the examples better by its margin."""
    limit = TimeLimit(documents, sum(1 for _ in texts([*lessons.examples, *lessons.rejected])))
    examples = take_all_apart(lessons.examples, lessons.pointed.examples)

    def attempt(steps: Preparation, scripts: str) -> Attempt:
        own = [one if one.preparation == steps else Document(one.page, steps, scripts=scripts) for one in documents]
        site = Site(own, limit.check)
        pages = [PageText(site, number, weights, lessons.pinned) for number in range(len(own))]
        missing = [min((_missing(example, page) for page in pages), key=len) for example in examples]
        found = [] if any(missing) else (arrange or _arrangements)(pages, examples, lessons, breadth)
        return Attempt(steps, scripts, pages, examples, missing, found)

    best = attempt(*_first_steps(documents, lessons))
    for remedy in REMEDIES:
        for proposal in remedy(best, breadth):
            new = attempt(proposal.steps, proposal.scripts or best.scripts)
            fewer = sum(map(len, best.missing)) - sum(map(len, new.missing))
            if fewer > 0 or (fewer == 0 and new.score >= best.score + proposal.margin):
                best = new
    for index in (index for index, own in enumerate(best.missing) if own):
        raise not_found(lessons.title(index), examples[index], best.pages, is_kept=index < lessons.kept)
    for index, placed in enumerate(best.placed):
        for name, value, spot in placed.placed_values():
            if (pin := lessons.pinned.get(name)) and not placed.page.is_pinned(pin, spot):
                raise ExampleError(
                    f"{lessons.title(index)}, column {'.'.join(name)!r}: {value!r} is not in `{pin.select}`, to which "
                    "the column is pinned. Correct the value or the pin."
                )
    if not best.steps.lines and (lines := ", ".join(dict.fromkeys(unmarked_lines(best.site, best.placed)))):
        with_lines = attempt(replace(best.steps, lines=lines), best.scripts)
        best = with_lines if with_lines.arrangements else best
    return Stage(best.site, best.arrangements, best.steps, best.scripts, best.pages)


def _first_steps(documents: Sequence[Document], lessons: Lessons) -> tuple[Preparation, str]:
    steps, earlier = steps_for(documents), lessons.earlier
    roots = {root_of(path) for path in (*steps.json_paths, *(earlier.json_paths if earlier else ()))}
    scripts = LINKED_DATA if ROOT not in roots and _is_linked_data(documents, lessons) else ANY_SCRIPT
    paths = tuple(sorted(root + ALL for root in (roots | {ROOT} if scripts == LINKED_DATA else roots)))
    return replace(steps, json_paths=paths, lines=earlier.lines if earlier else ""), scripts


def _is_linked_data(documents: Sequence[Document], lessons: Lessons) -> bool:
    """Whether JSON-LD, which changes less than the markup does, seems to state a value too."""
    data = "".join(fold(script.text) for document in documents for script in document.tree.select(LINKED_DATA))
    return bool(data) and any(f'"{fold(value)[:30]}' in data for value in texts(lessons.examples) if len(value) > 3)


def _missing(example: Example, page: PageText) -> list[str]:
    return [value for _, value in example.leaves() if not page.count(value)]


def _arrangements(
    pages: Sequence[PageText], examples: Sequence[Example], lessons: Lessons, breadth: Breadth
) -> list[Arrangement]:
    old, site = walk_columns(lessons.earlier.records) if lessons.earlier else (), pages[0].site
    read_before = {name: union(map(site.matches, one.patterns)) for name, one in old if isinstance(one, Column)}
    return arrangements(pages, examples, read_before, breadth)


def unmarked_lines(site: Site, examples: Sequence[Placed]) -> Iterator[str]:
    """Selectors for the elements of many lines in which a record begins with bare text."""
    for placed in examples:
        for rows in placed.tables.values():
            yield from unmarked_lines(site, rows)
        first = min(placed.all_spots(), key=lambda spot: _text_offset(placed, spot))
        hull = hull_of(site, placed, frozenset())
        if hull is None or first.read or site.tags[hull.root] in ("line", "json"):
            continue
        element = site.elements[hull.root]
        if element.closest("pre") is not None:
            breaks = element.text.count("\n")
        else:
            breaks = sum(site.tags[at] == "br" for at in site.children(hull.root))
        # An element that is just this record needs no further ones.
        is_filled = sum(spot.end - spot.start for spot in placed.all_spots()) >= len(fold(element.text))
        if breaks + 1 >= _FEWEST_LINES and first.element == hull.root and not is_filled:
            yield selector_of(element)


def _text_offset(placed: Placed, spot: Spot) -> float:
    return placed.page.text_start(spot.element) - 0.5 if spot.read else spot.start
