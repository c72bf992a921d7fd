"""Which column of an HTML table a cell stands in, with merged cells counted, and that column's header."""

from typing import NamedTuple

from debye.pages.html import Element
from debye.pages.text import whole_text

_HEADER_ROW = "thead > tr, tr:not(:has(> td))"
_MAX_COLSPAN = 1000  # as in the HTML standard


class Cell(NamedTuple):
    """`is_shifted` says that merged cells have moved it from the column of its rank in the row."""

    column: int
    header: str
    is_shifted: bool


def span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1


def _has_digit(row: Element) -> bool:
    return any(map(str.isdigit, row.text))


def lay_out(table: Element) -> dict[Element, Cell]:
    """The header is the last full row of `th` above a cell, or else the table's first row if it has no digits."""
    cells: dict[Element, Cell] = {}
    headers: dict[int, str] = {}
    unmerged: list[Cell] = []
    merged = set(table.select("[colspan], [rowspan]"))
    taken_until: dict[int, int] = {}
    group, is_first = None, True
    for number, row in enumerate(table.select(":scope > * > tr")):
        if row.parent is not group:
            group, taken_until = row.parent, {}
        members = row.select(":scope > td, :scope > th")
        is_header = len(members) > 1 and (row.matches(_HEADER_ROW) or (is_first and not _has_digit(row)))
        is_first = is_first and len(members) < 2
        if not (is_header or taken_until) and merged.isdisjoint(members):
            unmerged += [
                Cell(column, headers.get(column, ""), False) for column in range(len(unmerged) + 1, len(members) + 1)
            ]
            cells.update(zip(members, unmerged, strict=False))
            continue
        column = 1
        for rank, cell in enumerate(members, 1):
            while taken_until.get(column, 0) > number:
                column += 1
            width = min(span(cell, "colspan"), _MAX_COLSPAN) if cell in merged else 1
            if cell in merged and (rows := span(cell, "rowspan")) > 1:
                taken_until |= dict.fromkeys(range(column, column + width), number + rows)
            if is_header:
                headers |= dict.fromkeys(range(column, column + width), whole_text(cell))
                unmerged = []
            cells[cell] = Cell(column, "" if is_header else headers.get(column, ""), column != rank)
            column += width
    return cells
