"""A cell's column and headers, as in `debye.pages.grid`."""

from functools import lru_cache
from itertools import takewhile
from typing import Any

from parsel import Selector

from debye.exporting.helpers.reading import flow


def rows_of(table: Any) -> list[tuple[Any, list[Any]]]:
    """The table's own rows, each with its cells."""
    rows = [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]
    return [(row, [cell for cell in row.iter("td", "th") if next(cell.iterancestors("tr")) is row]) for row in rows]


def size(cell: Any, name: str) -> int:
    value = cell.get(name, "").strip()
    return max(1, int(value)) if value.isdecimal() and len(value) < 6 else 1


def cell_text(cell: Any) -> str:
    return " ".join(flow(cell.text, cell).split())


@lru_cache(maxsize=16)
def lay_out(table: Any) -> dict[Any, tuple[str, str]]:
    """Each cell's column and header. The header is the last row of th above it, or a first row without digits."""
    found: dict[Any, tuple[str, str]] = {}
    titles: dict[int, str] = {}
    taken: dict[tuple[Any, int], int] = {}
    is_first = True
    for number, (row, cells) in enumerate(rows_of(table)):
        group, at = next(row.iterancestors("thead", "tbody", "tfoot", "table")), 1
        is_marked = group.tag == "thead" or all(cell.tag == "th" for cell in cells)
        is_header = len(cells) > 1 and (is_marked or (is_first and not any(map(str.isdigit, row.text_content()))))
        is_first = is_first and len(cells) < 2
        for cell in cells:
            while taken.get((group, at), 0) > number:
                at += 1
            found[cell] = str(at), "" if is_header else titles.get(at, "")
            covered = range(at, at + min(size(cell, "colspan"), 1000))
            if size(cell, "rowspan") > 1:
                taken.update({(group, one): number + size(cell, "rowspan") for one in covered})
            if is_header:
                titles.update(dict.fromkeys(covered, cell_text(cell)))
            at = covered.stop
    return found


def look_up(node: Selector, layout: Any) -> Any:
    """What a layout of its table says of the cell that the node is in."""
    for cell in node.root.xpath("ancestor-or-self::*[self::td or self::th][1][ancestor::table]"):
        return layout(next(cell.iterancestors("table"))).get(cell, ("", ""))
    return "", ""


def column_of(node: Selector) -> Any:
    return look_up(node, lay_out)[0]


def header_of(node: Selector) -> Any:
    return look_up(node, lay_out)[1][:80]


def slots_of(table: Any) -> list[list[Any]]:
    """The cell at each place of each row, so that a merged cell stands at several."""
    rows = rows_of(table)
    slots: list[list[Any]] = [[] for _ in rows]
    for number, (row, cells) in enumerate(rows):
        at = 0
        for cell in cells:
            while at < len(slots[number]) and slots[number][at] is not None:
                at += 1
            width = min(size(cell, "colspan"), 100)
            for below in range(number, min(len(rows), number + size(cell, "rowspan"))):
                if rows[below][0].getparent() is row.getparent():
                    slots[below] += [None] * (at + width - len(slots[below]))
                    slots[below][at : at + width] = [cell] * width
            at += width
    return slots


def joined_texts(cells: list[Any]) -> str:
    return " / ".join(filter(None, (cell_text(cell) for cell in dict.fromkeys(cells) if cell is not None)))


@lru_cache(maxsize=16)
def name_cells(table: Any) -> dict[Any, tuple[str, str]]:
    """For each cell, the latest run of header rows above it, and the headers at the start of its row."""
    found: dict[Any, tuple[str, str]] = {}
    top: list[list[Any]] = []
    was_header = False
    for (row, cells), slots in zip(rows_of(table), slots_of(table), strict=True):
        data = [cell for cell in cells if cell.tag == "td"]
        has_corner = data and cells[-1].tag == "th" and not any(cell.text_content().strip() for cell in data)
        is_header = bool(row.getparent().tag == "thead" or not data or has_corner)
        if is_header and len(set(slots)) > 1:
            top = [*top, slots] if was_header else [slots]
        elif not is_header:
            side = list(takewhile(lambda cell: cell is not None and cell.tag == "th", slots)) or slots[:1]
            for at, cell in enumerate(slots):
                above = joined_texts([line[at] for line in top if at < len(line)])
                found.setdefault(cell, (above, "" if cell in side else joined_texts(side)))
        was_header = is_header and len(set(slots)) > 1
    return found


def headers_above(node: Selector) -> Any:
    return look_up(node, name_cells)[0]


def headers_beside(node: Selector) -> Any:
    return look_up(node, name_cells)[1]
