"""From a few placed values of each column to all of the columns' values, in the order of the pages."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from debye.indexing.bitsets import union
from debye.indexing.folding import fold, same
from debye.indexing.site import Site
from debye.learning.candidates.candidate import Candidate
from debye.learning.candidates.column_rule import Case, ColumnRule, ColumnTask
from debye.learning.candidates.columns import ColumnSearch
from debye.learning.candidates.space import Space
from debye.learning.placement.placed import Placed, order_of
from debye.learning.placement.spots import PageText, Spot
from debye.pages.grid import span
from debye.pages.text import OUTSIDE_READERS
from debye.structuring.hot_cycles import Occurrence
from debye.structuring.placing import offset_of
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column

_LEVELS_UP = 4


class Located(NamedTuple):
    """A value where it stands. `offset` counts in the page's visible text, and `match` is what it was read from."""

    page: int
    offset: int
    is_visible: bool
    element: int
    column: str
    text: str
    match: int
    is_given: bool = False
    spans_rows: bool = False

    @property
    def end(self) -> int:
        return self.offset + len(fold(self.text))


class _Given(NamedTuple):
    page: PageText
    column: str
    text: str
    spot: Spot


def locate(space: Space, placed: Sequence[Placed], pages: Sequence[PageText]) -> list[Located]:
    """The given values, and those that the learner's rule for each column finds among their kin."""
    given = [_Given(one.page, name[0], text, spot) for one in placed for name, text, spot in one.placed_values()]
    given = sorted(dict.fromkeys(given), key=lambda one: order_of(one.spot))
    extractions, located = [Extraction(document) for document in space.site.documents], list[Located]()
    for name in dict.fromkeys(one.column for one in given):
        column = _rule(space, name, given)
        found = [
            one
            for page, extraction in zip(pages, extractions, strict=True)
            for at, texts in extraction.values_by_position(column).items()
            for one in _in_match(page, space.site.pages.starts[page.page] + at, column, texts)
        ]
        own = [_as_located(one, found) for one in given if one.column == name]
        kin = union(space.kinship.of(one.match, [one.text]).close for one in own)
        kept = sorted({one[:6]: one for one in [*(one for one in found if kin >> one.match & 1), *own]}.values())
        spans_rows = _spans_rows(space.site, kept)
        located += (one._replace(spans_rows=spans_rows) for one in kept)
    return sorted(located)


def sequences(site: Site, located: Sequence[Located]) -> list[list[Occurrence]]:
    """For Hot Cycles, a sequence a page."""
    pages = []
    for _, group in groupby(located, lambda one: one.page):
        own = list(group)
        pairs = pairwise(own[:1] + own)
        pages.append([Occurrence(one.column, one, depth_of(site, before, one)) for before, one in pairs])
    return pages


def depth_of(site: Site, first: Located, second: Located) -> int:
    """That of the innermost element which holds both."""
    return len(site.lineage(site.common_ancestor(_holder(site, first), _holder(site, second))))


def _rule(space: Space, name: str, given: Sequence[_Given]) -> Column:
    """For values like those given, anywhere on a page. A text gives several only if two given ones share it."""
    site, cases = space.site, []
    for page, group in groupby(given, lambda one: one.page):
        here = list(group)
        others = {one.spot: one.text for one in here if one.column != name}
        if own := [one for one in here if one.column == name]:
            texts, spots = [one.text for one in own], [one.spot for one in own]
            claimed = frozenset(others), frozenset(others.values())
            cases.append(Case(site.pages.ranges[page.page], page, texts, spots, *claimed))
    holders = [(spot.anchor, spot.read) for case in cases for spot in case.spots]
    splits = len(set(holders)) < len(holders)
    task = ColumnTask((name,), site.pages, site.pages, site.pages, cases, many=True, splits=splits, is_partial=True)
    options = ColumnSearch(space, task).options()
    spots = [spot for case in cases for spot in case.spots]

    def reached(option: Candidate[ColumnRule]) -> int:
        picks = union(option.rule.picks(site.pages))
        return sum(any(picks >> at & 1 for at in _readers(site, spot)) for spot in spots)

    # A rule that reads a copy of the values elsewhere would put them out of their order.
    best = max(options, key=reached, default=None)
    return best.rule.column if best and reached(best) else Column((name,), (), many=True)


def _readers(site: Site, spot: Spot) -> list[int]:
    """The elements that a rule may read a spot from."""
    return [spot.anchor, *site.lineage(spot.element)[:_LEVELS_UP]]


def _as_located(given: _Given, found: Sequence[Located]) -> Located:
    """As the rule finds it, if it does so in that place."""
    page, spot = given.page, given.spot
    offset = offset_of(page, spot)
    own = Located(page.page, offset, not spot.read, spot.element, given.column, given.text, spot.anchor, True)
    readers = _readers(page.site, spot)
    copies = (one for one in found if one.match in readers and same(one.text, own.text))
    nearest = min(copies, key=lambda one: (abs(one.offset - offset), abs(one.element - own.element)), default=own)
    return nearest._replace(text=given.text, is_given=True)


def _spans_rows(site: Site, column: Sequence[Located]) -> bool:
    """Whether the column's cells are merged with those below, or open their rows and have blank ones below."""
    cells = [cell for one in column if (cell := site.elements[one.element].closest("td,th")) is not None]
    if len(cells) < len(column):
        return False
    if any(span(cell, "rowspan") > 1 for cell in cells):
        return True

    def is_beside_blank(cell: int, step: int) -> bool:
        rows, index = site.siblings(site.parents[cell])
        beside = site.children(rows[index + step]) if 0 <= index + step < len(rows) else []
        return len(beside) == len(site.siblings(cell)[0]) and site.size(beside[0]) == 1 and not site.text(beside[0])

    places = [site.position[cell] for cell in cells]
    # A mark that some rows have, such as "new", is the same in each, and need not be in the first.
    is_heading = len({one.text for one in column}) > len(column) / 2 > 0.5 and not is_beside_blank(places[0], -1)
    blanks = sum(is_beside_blank(at, 1) for at in places)
    return is_heading and not any(site.ranks[at] for at in places) and blanks >= len(places) / 3


def _holder(site: Site, value: Located) -> int:
    """A cell that spans rows is no more the first row's than the others'."""
    cell = site.elements[value.element].closest("td,th") if value.spans_rows else None
    return value.element if cell is None else site.above(site.position[cell], 2)


def _in_match(page: PageText, at: int, column: Column, texts: list[str]) -> Iterator[Located]:
    visible, site = page.visible, page.site
    pattern = next(pattern for pattern in column.patterns if site.select(pattern.select) >> at & 1)
    offset, end = page.text_start(at), page.text_end(at)
    if pattern.read in OUTSIDE_READERS:
        offset, end = end, page.text_end(site.parents[at])
    for text in texts:
        found = -1 if pattern.read.startswith("@") else visible.text.find(fold(text), offset, end)
        if found < 0:
            yield Located(page.page, offset, False, at, column.name[0], text, at)
        else:
            last = visible.pieces[visible.piece_at(found + max(0, len(fold(text)) - 1))].element
            holder = site.common_ancestor(visible.pieces[visible.piece_at(found)].element, last)
            yield Located(page.page, found, True, holder, column.name[0], text, at)
            offset = found + 1
