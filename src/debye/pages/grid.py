"""Which column of an HTML table a cell stands in, with merged cells counted, and that column's header."""

from typing import NamedTuple

from debye.pages.html import Element
from debye.pages.text import whole_text

_MAX_COLSPAN = 1000  # as in the HTML standard


class Cell(NamedTuple):
    """`is_shifted` says that merged cells have moved it from the column of its rank in the row."""

    column: int
    header: str
    is_shifted: bool


def span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1


def _children(element: Element, *tags: str) -> list[Element]:
    return [child for child in element if type(child) is Element and child.tag in tags]


def _has_digit(row: Element) -> bool:
    return any(map(str.isdigit, row.text))


def lay_out(table: Element) -> dict[Element, Cell]:
    """The header is the last full row of `th` above a cell, or else the table's first row if it has no digits."""
    cells: dict[Element, Cell] = {}
    headers: dict[int, str] = {}
    cells_seen = False
    for group in _children(table, "thead", "tbody", "tfoot"):
        taken_until: dict[int, int] = {}
        for number, row in enumerate(_children(group, "tr")):
            members = _children(row, "td", "th")
            all_th = all(cell.tag == "th" for cell in members)
            is_header = len(members) > 1 and (all_th or group.tag == "thead" or not (cells_seen or _has_digit(row)))
            cells_seen = cells_seen or len(members) > 1
            column = 1
            for rank, cell in enumerate(members, 1):
                while taken_until.get(column, 0) > number:
                    column += 1
                covered = range(column, column + min(span(cell, "colspan"), _MAX_COLSPAN))
                if (rows := span(cell, "rowspan")) > 1:
                    taken_until |= dict.fromkeys(covered, number + rows)
                if is_header:
                    headers |= dict.fromkeys(covered, whole_text(cell))
                cells[cell] = Cell(column, "" if is_header else headers.get(column, ""), column != rank)
                column = covered.stop
    return cells
