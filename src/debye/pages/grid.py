"""Which column of an HTML table a cell stands in, with merged cells counted, and that column's header."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import NamedTuple

from msgspec import Struct

from debye.pages.html import Element, Selector, children_of
from debye.pages.text import read_all, whole_text

CELLS = Selector("td,th")
_HEADER_ROW = "thead > tr, tr:not(:has(> td))"
_HEADER_ROWS = Selector(_HEADER_ROW)
_MERGED = Selector("[colspan], [rowspan]")
_MAX_COLSPAN = 1000  # as in the HTML standard
_WIDEST_SLOTS = 100
BETWEEN_HEADERS = " / "


class Cell(Struct, frozen=True, gc=False):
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
    return any(map(str.isdigit, chain.from_iterable(row.stripped_strings)))


def _with_cells(rows: list[Element], cells: list[Element]) -> Iterator[tuple[Element, list[Element]]]:
    """Each row with its own cells. Most are as wide as the one before, which two looks can tell."""
    start, width, count = 0, 0, len(cells)
    for row in rows:
        end = start + width
        if end > count or (width and cells[end - 1].parent is not row):
            end = start
        while end < count and cells[end].parent is row:
            end += 1
        yield row, cells[start:end]
        start, width = end, end - start


def lay_out(table: Element) -> dict[Cell, list[Element]]:
    """The cells that stand alike, in page order.

    The header is the last full row of `th` above a cell, or else the table's first row if it has no digits.
    """
    columns: dict[Cell, list[Element]] = defaultdict(list)
    headers: dict[int, str] = {}
    rows = children_of([table], "*", "tr")
    cells = children_of(rows, CELLS.pattern)
    merged, header_rows = set(_MERGED.filter(cells)), set(_HEADER_ROWS.filter(rows))
    taken_until: dict[int, int] = {}
    plain: list[list[Element]] = []  # the latest rows, which are equally wide and have nothing merged

    def end_plain_rows() -> None:
        for column, own in enumerate(zip(*plain, strict=True), 1):
            columns[Cell(column, headers.get(column, ""), False)] += own
        plain.clear()

    group, is_first, free_from = None, True, 0
    for number, (row, members) in enumerate(_with_cells(rows, cells)):
        if taken_until and (number >= free_from or row.parent is not group):
            taken_until = {}
        is_header = len(members) > 1 and (row in header_rows or (is_first and not _has_digit(row)))
        is_first = is_first and len(members) < 2
        is_plain = not (is_header or taken_until or (merged and not merged.isdisjoint(members)))
        if plain and not (is_plain and len(members) == len(plain[0])):
            end_plain_rows()
        if is_plain:
            plain.append(members)
            continue
        column, group = 1, row.parent
        texts = read_all("text", members) if is_header else []
        for rank, cell in enumerate(members, 1):
            while taken_until.get(column, 0) > number:
                column += 1
            width = min(span(cell, "colspan"), _MAX_COLSPAN) if cell in merged else 1
            if cell in merged and (height := span(cell, "rowspan")) > 1:
                taken_until |= dict.fromkeys(range(column, column + width), number + height)
                free_from = max(free_from, number + height)
            for own in range(column, column + width) if is_header else ():
                headers[own] = texts[rank - 1]
            columns[Cell(column, "" if is_header else headers.get(column, ""), column != rank)].append(cell)
            column += width
    end_plain_rows()
    return columns
