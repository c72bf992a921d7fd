"""Mechanical redesigns: each alters a parsed page in place, as a site's developers might."""

import zlib
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from turbohtml import Element, Text

from debye.pages.document import Document
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column, Table

_TABLE_PARTS = {"table": "grid", "thead": "", "tbody": "", "tfoot": "", "tr": "grid-row", "td": "box", "th": "box"}
_UNWRAPPABLE = {*_TABLE_PARTS, "html", "head", "body", "li", "dt", "dd", "option", "script", "style", "col", "colgroup"}
_BLOCKS = {"div", "p", "ul", "ol", "dl", "section", "article", "h1", "h2", "h3", "h4", "h5", "h6", "form", "center"}
_OTHER_TAGS = {"h1": "h2", "h2": "h3", "h3": "h4", "h4": "h5", "b": "strong", "strong": "b", "i": "em", "em": "i"}
_OTHER_TAGS |= {"span": "bdi", "font": "span", "div": "section", "section": "div", "article": "div", "p": "div"}
_OTHER_TAGS |= {"ul": "div", "ol": "div", "li": "div", "dl": "div", "dt": "div", "dd": "div"}
# No weight is fitted on these.
HELD_OUT = ("drop classes", "flatten", "reword labels", "move a column")
# For each column, the element of its value in each record, by the record's start.
Holders = dict[str, dict[int, Element]]


class Change(NamedTuple):
    apply: Callable[[Document, Holders], None]
    removed: str = ""
    needs_holders: bool = True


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
    yield "rename classes", Change(_rename_classes, needs_holders=False)
    yield "add wrappers", Change(_add_wrappers, needs_holders=False)
    yield "tables to divs", Change(_tables_to_divs, needs_holders=False)
    yield "new template", Change(_new_template, needs_holders=False)
    yield "drop classes", Change(_drop_classes, needs_holders=False)
    yield "flatten", Change(_flatten, needs_holders=False)
    yield "reword labels", Change(_reword_labels, needs_holders=False)
    names = sorted(
        {name for page in pages for name in page if name[0] != "*" and _stands_alone(name, pages)}, key=_chance
    )
    pairs = [pair for pair in combinations(names, 2) if len({name.rpartition(".")[0] for name in pair}) == 1]
    if pairs:
        yield "swap columns", Change(lambda _, holders: _swap_places(holders, *pairs[0]))
        yield "swap values", Change(lambda _, holders: _swap_contents(holders, *pairs[-1]))
    if names and len({name for page in pages for name in page}) > 1:
        yield "remove a column", Change(lambda _, holders: _remove(holders, names[0]), names[0])
        yield "insert a field", Change(lambda _, holders: _insert_field(holders, names[-1]))
        yield "some records", Change(lambda document, holders: _restyle_some(document, holders, names[-1]))
        yield "move a column", Change(lambda _, holders: _move_up(holders, names[len(names) // 2]))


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


def _retag(element: Element, tag: str, attributes: dict[str, str]) -> None:
    other = Element(tag, attributes)
    other.extend(list(element.children))
    element.replace_with(other)


def _new_template(document: Document, holders: Holders) -> None:
    """Other classes, other nesting and other tags, all at once."""
    _add_wrappers(document, holders)
    _rename_classes(document, holders)
    for element in reversed(document.tree.select(",".join(_OTHER_TAGS))):
        _retag(element, _OTHER_TAGS[element.tag], {key: element.attr(key) or "" for key in element.attrs})


def _drop_classes(document: Document, _: Holders) -> None:
    for element in document.elements:
        for key in {"class", "id"}.intersection(element.attrs):
            del element.attrs[key]


def _flatten(document: Document, _: Holders) -> None:
    """Boxes that only hold one other element go."""
    for element in reversed(document.tree.select("div, span, font, center")):
        if len(inner := _cells(element)) == 1 and inner[0].text.strip() == element.text.strip():
            element.replace_with(inner[0])


def _reword_labels(document: Document, _: Holders) -> None:
    """Headers, and short texts that end in a colon, get a further word."""
    for element in document.tree.select("body *"):
        for node in element.children:
            words = node.data.strip() if isinstance(node, Text) else ""
            if 2 < len(words) < 30 and (words.endswith(":") or element.closest("th, dt") is not None):
                node.data = f"{words.removesuffix(':')} info{':' * words.endswith(':')} "


def _insert_field(holders: Holders, name: str) -> None:
    """Before the column comes a new one in the same markup. In a table it has a header."""
    done = set()
    for number, element in enumerate(holders.get(name, {}).values()):
        cell = element.closest("td")
        if cell is None or len(holders[name]) == 1:
            _put_before(element, f"Ref {_chance(element.text) % 9000}-{number}")
        elif cell.parent not in done:
            rank, rows = _cells(cell.parent).index(cell), _rows_like(cell.parent)
            done.update(rows)
            for at, other in enumerate(_cells(row)[rank] for row in rows):
                _put_before(other, f"R{_chance(other.text) % 9000}-{at}" if at else "Ref")


def _put_before(element: Element, text: str) -> None:
    new = Element(element.tag, {"class": element.attr("class")} if element.attr("class") else {})
    new.append(Text(text))
    element.insert_before(new)


def _restyle_some(document: Document, holders: Holders, name: str) -> None:
    """In about half of the records, one column has another element."""
    for at, element in holders.get(name, {}).items():
        if _chance(f"{document.page.name} {at}") % 2 and element.tag not in {*_TABLE_PARTS, "a", "img", "meta"}:
            _retag(element, "aside" if element.tag in _BLOCKS else "mark", {"class": "fresh"})


def _move_up(holders: Holders, name: str) -> None:
    """The column's element leaves its parent, and stands after it."""
    for element in holders.get(name, {}).values():
        if element.tag not in _UNWRAPPABLE and element.parent.tag not in _UNWRAPPABLE:
            element.parent.insert_after(element)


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
