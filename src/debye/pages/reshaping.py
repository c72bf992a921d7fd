"""Changing a page's tree so that its records and values are where patterns can take them."""

import re
from collections.abc import Iterable
from copy import copy, deepcopy
from itertools import chain, zip_longest
from typing import cast

from debye.pages.grid import slots_of
from debye.pages.html import Element, Node, Text, Tree

_KEPT_OUTSIDE = ("class", "id", "lang", "path")
_CENTS = re.compile(r"\s*(?P<currency>[$€£]?)(?:(?P<digits>\d\d)|[-–—]{1,2})(?![\w.,])")
# The currency may stand between the units and the cents, as in "34€95".
_UNITS = re.compile(r"\d(?P<between>\s*[^\w\s.,]?\s*)\Z")
_Column = tuple[Element | None, ...]


def keep_within(tree: Tree, selector: str) -> bool:
    """Whether anything matches. All else is emptied but keeps its place, for selectors that count siblings."""
    kept = set[Node](tree.select(selector))
    ways = {above for element in kept for above in element.ancestors}
    pending = tree.select("*")[:1]
    while pending:
        if (element := pending.pop()) in kept:
            continue
        for name in [name for name in element.attrs if name not in _KEPT_OUTSIDE]:
            if element not in ways and element.tag != "base":
                del element.attrs[name]
        for child in element.children:
            if type(child) is Element and (element in ways or child.tag in ("head", "base", "body")):
                pending.append(child)
            else:
                child.extract()
    return bool(kept)


def units_before(element: Element) -> Text | None:
    """The text that ends with a price's whole units, if the element holds its cents."""
    return _number_before(element) if _CENTS.match(element.text) else None


def _number_before(element: Element) -> Text | None:
    texts = (node for node in element.preceding if type(node) is Text and node.data.strip())
    nearest = next(texts, None)
    if nearest is not None and len(sign := nearest.data.strip()) == 1 and not sign.isalnum() and sign not in ".,":
        nearest = next(texts, None)
    return nearest if nearest is not None and _UNITS.search(nearest.data) else None


def join_cents(elements: Iterable[Element], sign: str) -> None:
    """`34<sup>95</sup>` becomes `34.95<sup></sup>`. Other digits there, as of a footnote, are kept apart."""
    for element in elements:
        own = next((node for node in element.descendants if type(node) is Text and node.data.strip()), None)
        if own is None or (units := _number_before(element)) is None:
            continue
        if cents := _CENTS.match(own.data):
            at, digits = next(_UNITS.finditer(units.data)).start("between"), cents["digits"] or "00"
            units.data = units.data[:at] + sign + digits + units.data[at:].rstrip()
            own.data = cents["currency"] + own.data[cents.end() :]
        elif own.data[0].isdecimal():
            own.data = f" {own.data}"


def transpose(tree: Tree, selector: str) -> None:
    """Each table's columns become its rows, and so do those of an object of JSON that has an array for each."""
    for table in tree.select(selector):
        (_transpose_arrays if table.tag == "json" else _transpose_table)(table)


def _transpose_arrays(holder: Element) -> None:
    arrays = [(one, one.select(':scope > [path$="[]"]')) for one in holder.select(":scope > json")]
    for items in zip_longest(*(items for _, items in arrays)):
        holder.append(row := Element("json", {"path": f"{holder.attr('path')}#"}))
        row.extend([item for item in items if item is not None])


def _transpose_table(table: Element) -> None:
    """A merged cell is repeated, and the headers down the side come on top."""
    columns, used = list(zip_longest(*slots_of(table))), set[Element]()
    groups = table.select(":scope > :is(thead, tbody, tfoot)")
    table.extend([head := Element("thead"), body := Element("tbody")])
    for number, run in enumerate(_runs_of(columns)):
        (body if number else head).append(row := Element("tr"))
        for cells in zip(*run, strict=True):
            own = [deepcopy(cell) if cell in used else cell for cell in dict.fromkeys(cells) if cell is not None]
            used.update(own)
            row.append(first := own[0] if own else Element("td"))
            first.extend([node for other in own[1:] for node in other.children])
            for name in {"colspan", "rowspan"}.intersection(first.attrs):
                del first.attrs[name]
    for group in groups:
        group.extract()


def _runs_of(columns: list[_Column]) -> list[list[_Column]]:
    """Accounts give the currency a column of its own, under the same header as the amount."""
    runs: list[list[_Column]] = []
    for column in columns:
        pairs = [pair for pair in zip(runs[-1][-1], column, strict=True) if pair != (None, None)] if runs[1:] else []
        is_shared = any(ours == theirs and _has_words(ours) for ours, theirs in pairs)
        if is_shared and not any(ours != theirs and _has_words(ours) and _has_words(theirs) for ours, theirs in pairs):
            runs[-1].append(column)
        else:
            runs.append([column])
    return runs


def _has_words(cell: Element | None) -> bool:
    return cell is not None and any(map(str.isalnum, cell.text))


def header_rows(slots: list[list[Element | None]]) -> int:
    """How many there are at the top of a table; at least one."""
    is_data = ([cell for cell in row if cell is not None and cell.text.strip() and cell.tag == "td"] for row in slots)
    return max(1, next((at for at, cells in enumerate(is_data) if cells and not cells[0].closest("thead")), 1))


def _crossing(headers: list[Element | None]) -> Element:
    """With copies of the headers, and an empty cell."""
    holders = [
        Element("div", {"class": f"header-{'i' * level}"}, deepcopy(above).children if above is not None else ())
        for level, above in enumerate(headers, 1)
    ]
    return Element("div", {"class": "crossing"}, [*holders, Element("div", {"class": "cell"})])


def put_headers_in_cells(tree: Tree, selector: str) -> None:
    """For tables whose cells are the records: the header rows go, and each cell opens with the headers above it."""
    for table in tree.select(selector):
        slots, done = slots_of(table), set[Element]()
        headers = slots[: header_rows(slots)]
        in_headers, blanks = set(chain.from_iterable(headers)), dict[int, Element]()
        for column, cell in (pair for row in slots[len(headers) :] for pair in enumerate(row)):
            if cell is not None and column and cell.tag == "td" and cell not in done and len(cell):
                done.add(cell)
                if column not in blanks:
                    blanks[column] = _crossing([row[column] if column < len(row) else None for row in headers])
                cell.insert_before(record := copy(blanks[column]))
                cast("Element", record[-1]).extend(cell.children)
                cell.extract()
                # It reached down from the header, and is now empty.
                if cell in in_headers:
                    blanks.clear()
        for line in table.select(":scope > * > tr")[: len(headers)]:
            line.extract()
