"""Mechanical redesigns: each alters a parsed page in place, as a site's developers might."""

import zlib
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from turbohtml import Element

from debye.pages.document import Document
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column, Table

_TABLE_PARTS = {"table": "grid", "thead": "", "tbody": "", "tfoot": "", "tr": "grid-row", "td": "box", "th": "box"}
_UNWRAPPABLE = {*_TABLE_PARTS, "html", "head", "body", "li", "dt", "dd", "option", "script", "style", "col", "colgroup"}
_BLOCKS = {"div", "p", "ul", "ol", "dl", "section", "article", "h1", "h2", "h3", "h4", "h5", "h6", "form", "center"}
# For each column, the element of its value in each record, by the record's start.
Holders = dict[str, dict[int, Element]]


class Change(NamedTuple):
    apply: Callable[[Document, Holders], None]
    removed: str = ""


def holders_in(document: Document, table: Table) -> Holders:
    """The name of a list, or of a value that stands beside its element, begins with a star."""
    extraction = Extraction(document)
    extraction.records(table)
    found: Holders = {}
    for path, column, bounds, cells, _, _ in extraction.fillings:
        if isinstance(column, Column):
            inside = all(p.read not in ("next text", "rest of line", "section") for p in column.patterns)
            pairs = ((bounds.starts[at], e) for at in cells for e in extraction.holders(column, bounds, [at]))
            found["*" * (column.many or column.carry or not inside) + ".".join(path)] = dict(pairs)
    return found


def changes_for(pages: list[Holders]) -> Iterator[tuple[str, Change]]:
    yield "rename classes", Change(_rename_classes)
    yield "add wrappers", Change(_add_wrappers)
    yield "tables to divs", Change(_tables_to_divs)
    names = sorted(
        {name for page in pages for name in page if name[0] != "*" and _stands_alone(name, pages)}, key=_chance
    )
    pairs = [pair for pair in combinations(names, 2) if len({name.rpartition(".")[0] for name in pair}) == 1]
    if pairs:
        yield "swap columns", Change(lambda _, holders: _swap_places(holders, *pairs[0]))
        yield "swap values", Change(lambda _, holders: _swap_contents(holders, *pairs[-1]))
    if names and len({name for page in pages for name in page}) > 1:
        yield "remove a column", Change(lambda _, holders: _remove(holders, names[0]), names[0])


def _chance(text: str) -> int:
    return zlib.crc32(text.encode())


def _stands_alone(name: str, pages: list[Holders]) -> bool:
    """Whether its elements have text, and neither hold nor are in another column's."""
    for page in pages:
        own = set(page.get(name, {}).values())
        others = {element for other in page if other != name for element in page[other].values()}
        if any(not one.text.strip() or others & {one, *one.ancestors, *one.descendants} for one in own):
            return False
    return any(page.get(name) for page in pages)


def _rename_classes(document: Document, _: Holders) -> None:
    for element in document.elements:
        for key in {"class", "id"}.intersection(element.attrs):
            names = (
                f"{_chance(name):x}".translate(str.maketrans("0123456789", "ghjkmnpqrs"))
                for name in _words(element, key)
            )
            element.attrs[key] = " ".join(names)


def _words(element: Element, key: str) -> list[str]:
    return (element.attr(key) or "").split()


def _add_wrappers(document: Document, _: Holders) -> None:
    """Half of the kinds of element get one around them, or inside them if they cannot move."""
    for element in document.tree.select("body *"):
        if _chance(" ".join([element.tag, *_words(element, "class")[:1]])) % 2 or element.closest("svg, select"):
            continue
        if element.tag in ("td", "li", "dd"):
            element.wrap_children(Element("div", {"class": "inner"}))
        elif element.tag not in _UNWRAPPABLE and element.tag != "br":
            element.wrap(Element("div" if element.tag in _BLOCKS else "span", {"class": "outer"}))


def _tables_to_divs(document: Document, _: Holders) -> None:
    for element in reversed(document.tree.select(",".join(_TABLE_PARTS))):
        box = Element("div", {"class": " ".join([_TABLE_PARTS[element.tag], *_words(element, "class")])})
        box.extend(list(element.children))
        element.replace_with(box)


def _pairs(holders: Holders, first: str, second: str) -> Iterator[tuple[Element, Element]]:
    return ((one, holders[second][at]) for at, one in holders.get(first, {}).items() if at in holders.get(second, {}))


def _swap_places(holders: Holders, first: str, second: str) -> None:
    """The two branches change places with their classes and labels, and in a table with their headers."""
    done = set()
    for one, other in _pairs(holders, first, second):
        above = set(other.ancestors)
        parent = next(ancestor for ancestor in one.ancestors if ancestor in above)
        branches = [next(e for e in (element, *element.ancestors) if e.parent == parent) for element in (one, other)]
        ranks = [_cells(parent).index(branch) for branch in branches] if parent.tag == "tr" else []
        for row in _rows_like(parent) if ranks else ():
            if row not in done:
                done.add(row)
                _exchange(*(_cells(row)[rank] for rank in ranks))
        if not ranks:
            _exchange(*branches)


def _cells(row: Element) -> list[Element]:
    return row.select(":scope > *")


def _rows_like(row: Element) -> list[Element]:
    return [other for other in row.closest("table").select(":scope > * > tr") if len(_cells(other)) == len(_cells(row))]


def _exchange(one: Element, other: Element) -> None:
    marker = Element("span")
    one.insert_before(marker)
    other.insert_before(one)
    marker.replace_with(other)


def _swap_contents(holders: Holders, first: str, second: str) -> None:
    """The markup and the labels stay as they were."""
    for one, other in _pairs(holders, first, second):
        ours, theirs = list(one.children), list(other.children)
        one.extend(theirs)
        other.extend(ours)


def _remove(holders: Holders, name: str) -> None:
    """A table's column goes with its header."""
    elements = list(holders.get(name, {}).values())
    cells = [
        cell for element in elements if (cell := element.closest("td")) and cell.text.strip() == element.text.strip()
    ]
    doomed = set(elements)
    if len(cells) == len(elements) > 1:
        doomed = {_cells(row)[_cells(cell.parent).index(cell)] for cell in cells[:1] for row in _rows_like(cell.parent)}
        doomed.update(cells)
    for element in doomed:
        element.extract()
