"""Table cells whose rank in the row does not say which column they are in."""

from collections.abc import Sequence

from debye.unaided.nodes import Node
from debye.wrapper.conditions import label

_MOST_HEADED = 0.9


def table_columns(nodes: Sequence[Node]) -> dict[Node, str]:
    """Each cell's header if the columns change places, or its number if merged cells shift them; else nothing."""
    cells = {node: cell for node in nodes if node.tag in ("td", "th") and (cell := node.document.cell(node.element))}
    # In a cell that holds a table, a condition would speak of the inner one.
    if len(cells) < len(nodes) or any(node.element.select_one("table") for node in nodes):
        return {}
    rows: dict[Node | None, list[str]] = {}
    for node, cell in cells.items():
        rows.setdefault(node.parent, []).append(label(cell.header))
    places = {(label(cell.header), cell.column) for cell in cells.values()}
    is_headed = sum(all(row) and len(set(row)) == len(row) for row in rows.values()) >= _MOST_HEADED * len(rows)
    if is_headed and len({header for header, _ in places if header}) < sum(bool(header) for header, _ in places):
        return {node: label(cell.header) for node, cell in cells.items()}
    if len({(node.rank, cell.column) for node, cell in cells.items()}) > len({node.rank for node in cells}):
        return {node: str(cell.column) for node, cell in cells.items()}
    return {}
