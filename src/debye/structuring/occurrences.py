"""From a few placed values of each column to the sequence of all the columns' values on each page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from debye.indexing.folding import fold, same
from debye.indexing.site import Site
from debye.learning.candidates.candidate import Breadth
from debye.learning.candidates.column_rule import Case, ColumnTask
from debye.learning.candidates.columns import ColumnSearch
from debye.learning.candidates.space import Space
from debye.learning.placement.placed import Placed, order_of
from debye.learning.placement.spots import PageText
from debye.learning.ranking.evidence import shipped_weights
from debye.pages.grid import span
from debye.pages.text import OUTSIDE_READERS
from debye.structuring.hot_cycles import Occurrence
from debye.structuring.placing import Value, spot_of
from debye.structuring.strays import Routes
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column


class _Located(NamedTuple):
    """`offset` counts in the page's visible text, `element` holds the value, and `match` is what it was read from."""

    offset: int
    is_visible: bool
    element: int
    value: Value
    match: int


def occurrences(placed: Mapping[Value, Placed], pages: Sequence[PageText]) -> list[list[Occurrence]]:
    site = pages[0].site
    space = Space(site, (value.text for value in placed), shipped_weights(), Breadth())
    columns = [_column(space, name, placed, pages) for name in dict.fromkeys(value.column for value in placed)]
    found = [list(_matches(page, columns)) for page in pages]
    matches: dict[str, list[int]] = {column.name[0]: [] for column in columns}
    for located in (located for own in found for located in own):
        matches[located.value.column].append(located.match)
    given: dict[str, list[int]] = {name: [] for name in matches}
    unmatched: list[list[_Located]] = [[] for _ in pages]
    for value, one in placed.items():
        own, page = _as_located(value, one), one.page
        copies = [o for o in found[page.page] if o.value.column == value.column and same(o.value.text, value.text)]
        if copies:
            nearest = min(copies, key=lambda copy: (abs(copy.offset - own.offset), abs(copy.element - own.element)))
            given[value.column].append(nearest.match)
        else:
            unmatched[page.page].append(own)
    kept = Routes(site).kept(matches, given)
    return [
        _sequence(site, [*rest, *(located for located in own if located.match in kept[located.value.column])])
        for own, rest in zip(found, unmatched, strict=True)
    ]


def given_occurrences(placed: Mapping[Value, Placed], pages: Sequence[PageText]) -> list[list[Occurrence]]:
    return [
        _sequence(page.site, [_as_located(v, one) for v, one in placed.items() if one.page is page]) for page in pages
    ]


def _as_located(value: Value, placed: Placed) -> _Located:
    spot = spot_of(placed)
    offset = placed.page.text_start(spot.element) if spot.read else spot.start
    return _Located(offset, not spot.read, spot.element, value, spot.anchor)


def _column(space: Space, name: str, placed: Mapping[Value, Placed], pages: Sequence[PageText]) -> Column:
    """A rule for values like those given, anywhere on a page. A text gives several only if two given ones share it."""
    cases = []
    for page in pages:
        here = sorted(
            ((spot_of(one), value) for value, one in placed.items() if one.page is page), key=lambda p: order_of(p[0])
        )
        own = list(dict.fromkeys((spot, value.text) for spot, value in here if value.column == name))
        others = {spot: value.text for spot, value in here if value.column != name}
        if own:
            texts, spots = [text for _, text in own], [spot for spot, _ in own]
            cases.append(
                Case(
                    space.site.pages.ranges[page.page],
                    page,
                    texts,
                    spots,
                    frozenset(others),
                    frozenset(others.values()),
                )
            )
    site, holders = pages[0].site, [(spot.anchor, spot.read) for case in cases for spot in case.spots]
    splits = len(set(holders)) < len(holders)
    task = ColumnTask((name,), site.pages, site.pages, site.pages, cases, many=True, splits=splits, is_partial=True)
    options = ColumnSearch(space, task).options()
    return options[0].rule.column if options else Column((name,), (), many=True)


def _matches(page: PageText, columns: list[Column]) -> Iterator[_Located]:
    extraction, start = Extraction(page.site.documents[page.page]), page.site.pages.starts[page.page]
    for column in columns:
        for at, texts in extraction.values_by_position(column).items():
            yield from _located(page, start + at, column, texts)


def _sequence(site: Site, found: list[_Located]) -> list[Occurrence]:
    found = sorted({(*located[:3], *located.value[:2]): located for located in found}.values())
    holders = [_holder(site, located.element) for located in found]
    depths = [len(site.lineage(site.common_ancestor(*pair))) for pair in pairwise(holders[:1] + holders)]
    return [
        Occurrence(located.value.column, located.value.text, depth)
        for located, depth in zip(found, depths, strict=True)
    ]


def _holder(site: Site, at: int) -> int:
    """A cell that spans rows is no more the first row's than the others'."""
    cell = site.elements[at].closest("td,th")
    return site.parents[site.parents[site.position[cell]]] if cell is not None and span(cell, "rowspan") > 1 else at


def _located(page: PageText, at: int, column: Column, texts: list[str]) -> Iterator[_Located]:
    visible, site = page.visible, page.site
    pattern = next(pattern for pattern in column.patterns if site.select(pattern.select) >> at & 1)
    offset, end = page.text_start(at), page.text_end(at)
    if pattern.read in OUTSIDE_READERS:
        offset, end = end, page.text_end(site.parents[at])
    for text in texts:
        found = -1 if pattern.read.startswith("@") else visible.text.find(fold(text), offset, end)
        if found < 0:
            yield _Located(offset, False, at, Value(column.name[0], text), at)
        else:
            last = visible.pieces[visible.piece_at(found + max(0, len(fold(text)) - 1))].element
            holder = site.common_ancestor(visible.pieces[visible.piece_at(found)].element, last)
            yield _Located(found, True, holder, Value(column.name[0], text), at)
            offset = found + 1
