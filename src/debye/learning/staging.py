"""Preparing the pages so that the examples have elements to be in: JSON grafted from scripts, and lines wrapped."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from debye.learning.arranging import arrangements
from debye.learning.examples import take_apart
from debye.learning.features import compound
from debye.learning.framing import hull_of
from debye.learning.lessons import Lessons
from debye.learning.not_found import not_found
from debye.learning.placement import Placed
from debye.learning.site import Site
from debye.learning.spots import PageText, Spot
from debye.model.errors import ExampleError
from debye.model.records import texts
from debye.pages.document import Document

_POOR_SPOT = 4.0
_FEWEST_LINES = 3


class Stage(NamedTuple):
    site: Site
    options: list[tuple[float, list[Placed]]]
    lines: str


def prepare(documents: Sequence[Document], lessons: Lessons) -> Stage:
    stage = None
    json_paths: tuple[()] | None = ()
    try:
        stage = _arranged(documents, lessons, "")
    except ExampleError:
        if all(document.tree.select_one("script") is None for document in documents):
            raise
    if stage is None or any(
        spot.penalty >= _POOR_SPOT for placed in stage.options[0][1] for spot in placed.all_spots()
    ):
        stage, json_paths = _arranged([Document(d.page, json_paths=None) for d in documents], lessons, ""), None
    if lines := ", ".join(dict.fromkeys(unmarked_lines(stage.site, stage.options[0][1]))):
        return _arranged([Document(d.page, json_paths=json_paths, lines=lines) for d in documents], lessons, lines)
    return stage


def _arranged(documents: Sequence[Document], lessons: Lessons, lines: str) -> Stage:
    site = Site(documents, texts(lessons.examples))
    pages = [PageText(site, number, lessons.pointed) for number in range(len(documents))]
    examples = [take_apart(record) for record in lessons.examples]
    for index, example in enumerate(examples):
        if not any(all(page.count(value) for _, value in example.leaves()) for page in pages):
            raise not_found(lessons.title(index), example, pages, is_kept=index < lessons.kept)
    return Stage(site, arrangements(site, pages, examples), lines)


def unmarked_lines(site: Site, examples: Sequence[Placed]) -> Iterator[str]:
    """Selectors for the elements of many lines in which a record begins with bare text."""
    for placed in examples:
        for rows in placed.tables.values():
            yield from unmarked_lines(site, rows)
        first, hull = (
            min(placed.all_spots(), key=lambda spot: _text_offset(placed, spot)),
            hull_of(site, placed, frozenset()),
        )
        if hull is None or first.read or site.tags[hull.root] in ("line", "json"):
            continue
        element = site.elements[hull.root]
        is_preformatted = element.closest("pre") is not None
        breaks = (
            element.text.count("\n")
            if is_preformatted
            else sum(site.tags[at] == "br" for at in site.children(hull.root))
        )
        if breaks + 1 >= _FEWEST_LINES and first.element == hull.root:
            yield " > ".join(compound(site, at) for at in site.lineage(hull.root)[:2][::-1])


def _text_offset(placed: Placed, spot: Spot) -> float:
    return placed.page.text_start(spot.element) - 0.5 if spot.read else spot.start
