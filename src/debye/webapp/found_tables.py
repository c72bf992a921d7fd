"""The tables that "Find data for me" lists, and where their values are in a page. No rules are learned for that."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate

from msgspec import Struct

from debye.model.errors import PageError
from debye.model.records import paths_and_texts
from debye.pages.document import Document
from debye.pages.html import Element
from debye.unaided.discovery import no_records, survey
from debye.unaided.found_table import FoundTable
from debye.unaided.raw import RawTable
from debye.webapp.data_view import DataView
from debye.webapp.display import shown_elements
from debye.webapp.shelf import Held
from debye.webapp.spots import IN_ATTRIBUTE, TOP
from debye.wrapper.wrapper import Wrapper

_LONGEST_CELL = 100
_NOT_SHOWN = "head, script, meta, link, title, json"
# From an element, a value that it holds and whether that is its text, to the value's spot.
_Spotter = Callable[[Element, str, bool], tuple[int, int] | None]


class Entry(Struct):
    """`preview` has a text for each column, and `pages` are those of the sample that have its records."""

    kind: str
    title: str
    size: int
    columns: list[str]
    more_columns: int
    preview: list[list[str]]
    pages: list[int]


class Listing(Struct):
    """`pages` were given, `alike` of them are known to share a template, and `sampled` were searched."""

    tables: list[Entry]
    pages: list[int]
    sampled: int
    alike: int
    templates: int


class Lights(Struct):
    """The elements that are records, and each value with its column's rank and its spot as in `spots`."""

    starts: list[int]
    values: list[tuple[int, str, int, int]]


class FoundTables:
    def __init__(self, pages: Sequence[Held], *, all_columns: bool) -> None:
        self._given = [held.number for held in pages]
        self._survey = survey([held.page for held in pages], all_columns=all_columns)
        if not self._survey.ranking:
            raise no_records(self._survey.sample)
        self._site = self._survey.sample.site
        numbers = {id(held.page): held.number for held in pages}
        self._sampled = [numbers[id(document.page)] for document in self._site.documents]
        self._spotter = cache(_spotter_for)

    def listing(self) -> Listing:
        classes = self._survey.sample.classes
        entries = [self._entry(self._table(rank), found) for rank, found in enumerate(self._survey.tables())]
        return Listing(entries, self._given, len(self._sampled), len(classes[0]), len(classes))

    def wrapper(self, rank: int) -> Wrapper:
        return self._survey.wrapper(self._table(rank))

    def lights(self, rank: int, page: int) -> Lights:
        table, site, lights = self._table(rank), self._site, Lights([], [])
        if page not in self._sampled:
            return lights
        own = self._sampled.index(page)
        spot = self._spotter(site.documents[own])
        for column_rank, (_, column) in enumerate(table.named_columns()):
            for record, at in column.holders.items():
                value = column.values.get(record)
                if value and site.page_of(at) == own and (found := spot(site.elements[at], value, column.is_text)):
                    lights.values.append((column_rank, value, *found))
        # An outline around the first of a record's several elements would mislead.
        places = ((table.starts[record], at) for column in table.columns for record, at in column.holders.items())
        is_whole = all(start <= at < site.ends[start] for start, at in places)
        starts = (table.starts[record] for record in sorted(table.filled) if is_whole and table.owners[record] == own)
        spots = (spot(site.elements[at], "", False) for at in starts)
        lights.starts += [found[0] for found in spots if found and found[0] != TOP]
        return lights

    def _table(self, rank: int) -> RawTable:
        if not 0 <= rank < len(self._survey.ranking):
            raise PageError("There is no such table. Press “Find data for me” again.")
        return self._survey.ranking[rank][1].table

    def _entry(self, table: RawTable, found: FoundTable) -> Entry:
        preview = [
            ["; ".join(text for path, text in texts if path == name)[:_LONGEST_CELL] for name in found.columns]
            for texts in (list(paths_and_texts(record)) for record in found.preview)
        ]
        pages = [self._sampled[own] for own in sorted({table.owners[record] for record in table.filled})]
        return Entry(found.kind, found.title, found.size, found.columns, found.more_columns, preview, pages)


def _spotter_for(document: Document) -> _Spotter:
    return (_in_data if document.preparation.syntax else _in_text if document.is_text else _in_markup)(document)


def _in_markup(document: Document) -> _Spotter:
    numbers = {element: number for number, element in enumerate(shown_elements(document))}

    def spot(element: Element, value: str, is_text: bool) -> tuple[int, int] | None:
        if not is_text:
            return (numbers[element], IN_ATTRIBUTE) if element in numbers else None
        if element.closest(_NOT_SHOWN) is not None:
            return None
        shown = next(own for own in _lineage(element) if own in numbers or own.tag in ("body", "html"))
        return numbers.get(shown, TOP), _distance(shown, value)

    return spot


def _in_text(document: Document) -> _Spotter:
    lines = document.tree.select("body > *")
    starts = dict(zip(lines, accumulate((_length(line.text) for line in lines), initial=0), strict=False))

    def spot(element: Element, value: str, _: bool) -> tuple[int, int] | None:
        line = next((own for own in _lineage(element) if own in starts), None)
        return TOP, _distance(element, value) if line is None else starts[line] + _distance(line, value, element)

    return spot


def _in_data(document: Document) -> _Spotter:
    placed = Document(document.page, document.preparation, places=True)
    view = DataView(placed)

    def spot(element: Element, _value: str, _is_text: bool) -> tuple[int, int] | None:
        span = placed.spans.get(placed.elements[document.position[element]])
        return (TOP, view.distance(span.start)) if span else None

    return spot


def _lineage(element: Element) -> Iterator[Element]:
    own: object = element
    while isinstance(own, Element):
        yield own
        own = own.parent


def _distance(element: Element, value: str, child: Element | None = None) -> int:
    """From the element's start to the value, which is not before the `child` if it has that."""
    nodes = list(element)
    before = nodes[: nodes.index(child)] if child is not None and child in nodes else []
    text, skipped = _squeezed(element.text), len(_squeezed("".join(node.text for node in before)))
    return _length(text[: max(skipped, text.find(_squeezed(value), skipped))])


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _length(text: str) -> int:
    """As JavaScript counts it, in UTF-16."""
    return len(_squeezed(text).encode("utf-16-le", "replace")) // 2
