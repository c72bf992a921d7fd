"""Which column of an HTML table a cell stands in, with merged cells counted, and that column's header."""

from itertools import groupby, takewhile
from operator import attrgetter
from typing import NamedTuple

from debye.pages.html import Element, Selector, children_of
from debye.pages.text import whole_text

_HEADER_ROW = "thead > tr, tr:not(:has(> td))"
_HEADER_ROWS = Selector(_HEADER_ROW)
_MERGED = Selector("[colspan], [rowspan]")
_MAX_COLSPAN = 1000  # as in the HTML standard
_WIDEST_SLOTS = 100
BETWEEN_HEADERS = " / "


class Cell(NamedTuple):
    """`is_shifted` says that merged cells have moved it from the column of its rank in the row."""

    column: int
    header: str
    is_shifted: bool


class Names(NamedTuple):
    """The headers of all the rows above a cell, and those down the side of its row."""

    above: str = ""
    side: str = ""


def span(cell: Element, name: str) -> int:
    value = (cell.attr(name) or "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1


def slots_of(table: Element) -> list[list[Element | None]]:
    """The cell at each place of each row, so that a merged one stands at several."""
    rows = table.select(":scope > * > tr")
    slots: list[list[Element | None]] = [[] for _ in rows]
    merged = set(table.select(_MERGED.pattern))
    for number, row in enumerate(rows):
        column = 0
        for cell in row.select(":scope > td, :scope > th"):
            while column < len(slots[number]) and slots[number][column] is not None:
                column += 1
            if column == len(slots[number]) and cell not in merged:
                slots[number].append(cell)
                continue
            width = min(span(cell, "colspan"), _WIDEST_SLOTS)
            for below in range(number, min(len(rows), number + span(cell, "rowspan"))):
                if rows[below].parent == row.parent:
                    slots[below] += [None] * (column + width - len(slots[below]))
                    slots[below][column : column + width] = [cell] * width
            column += width
    return slots


def name_cells(table: Element) -> dict[Element, Names]:
    """Of each cell outside the header, which is the latest run of header rows above it."""
    names: dict[Element, Names] = {}
    header, was_header = list[list[Element | None]](), False
    above: dict[int, str] = {}
    for row, slots in zip(table.select(":scope > * > tr"), slots_of(table), strict=True):
        own = row.select(":scope > td, :scope > th")
        # A corner above the headers down the side is often an empty `td`.
        is_header = row.matches(_HEADER_ROW) or (
            row.select_one("th") is not None
            and all(c.tag == "th" or not c.text.strip() for c in own)
            and own[-1].tag == "th"
        )
        if is_header and len(set(slots)) > 1:
            header, above = [*header, slots] if was_header else [slots], {}
        elif not is_header:
            side = list(takewhile(lambda cell: cell is not None and cell.tag == "th", slots)) or slots[:1]
            label = _joined(side)
            for column, cell in enumerate(slots):
                if column not in above:
                    above[column] = _joined([cells[column] for cells in header if column < len(cells)])
                if cell is not None:
                    names.setdefault(cell, Names(above[column], label if cell not in side else ""))
        was_header = is_header and len(set(slots)) > 1
    return names


def _joined(cells: list[Element | None]) -> str:
    return BETWEEN_HEADERS.join(
        text for cell in dict.fromkeys(cells) if cell is not None and (text := whole_text(cell))
    )


def _has_digit(row: Element) -> bool:
    return any(map(str.isdigit, "".join(row.text.split())))


def lay_out(table: Element) -> dict[Element, Cell]:
    """The header is the last full row of `th` above a cell, or else the table's first row if it has no digits."""
    cells: dict[Element, Cell] = {}
    headers: dict[int, str] = {}
    unmerged: list[Cell] = []
    rows = children_of(children_of([table]), "tr")
    in_rows = children_of(rows, "td, th")
    by_row = {row: list(own) for row, own in groupby(in_rows, attrgetter("parent"))}
    merged, header_rows = set(_MERGED.filter(in_rows)), set(_HEADER_ROWS.filter(rows))
    taken_until: dict[int, int] = {}
    group, is_first = None, True
    for number, row in enumerate(rows):
        if merged and row.parent is not group:
            group, taken_until = row.parent, {}
        members = by_row.get(row, ())
        is_header = len(members) > 1 and (row in header_rows or (is_first and not _has_digit(row)))
        is_first = is_first and len(members) < 2
        if not (is_header or taken_until or (merged and not merged.isdisjoint(members))):
            while len(unmerged) < len(members):
                unmerged.append(Cell(column := len(unmerged) + 1, headers.get(column, ""), False))
            cells.update(zip(members, unmerged, strict=False))
            continue
        column = 1
        for rank, cell in enumerate(members, 1):
            while taken_until.get(column, 0) > number:
                column += 1
            width = min(span(cell, "colspan"), _MAX_COLSPAN) if cell in merged else 1
            if cell in merged and (height := span(cell, "rowspan")) > 1:
                taken_until |= dict.fromkeys(range(column, column + width), number + height)
            if is_header:
                headers |= dict.fromkeys(range(column, column + width), whole_text(cell))
                unmerged = []
            cells[cell] = Cell(column, "" if is_header else headers.get(column, ""), column != rank)
            column += width
    return cells
