"""Tables that a page lays out as such, in HTML or in plain text. Those with the same headers are one."""

from collections import Counter
from collections.abc import Hashable, Iterator

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.pages.grid import slots_of
from debye.pages.shapes import kind
from debye.pages.text import whole_text
from debye.unaided.nodes import LONGEST_LABEL
from debye.unaided.raw import RawColumn, RawTable

_FEWEST_ROWS = 2
_LONGEST_CELL = 2000
_ADDRESSES = (("a[href]", "@href"), ("img[src]", "@src"))
# A row's position, and for each column's header and number the position of its cell.
_Row = tuple[int, dict[tuple[str, int], int]]


def grids(site: Site) -> Iterator[RawTable]:
    alike: dict[Hashable, tuple[str, list[_Row]]] = {}
    for key, caption, rows in (*_of_markup(site), *_of_text(site)):
        alike.setdefault(key, (caption, []))[1].extend(rows)
    for caption, rows in alike.values():
        if len(rows) >= _FEWEST_ROWS and len((table := _tabulated(site, rows, caption)).members) > 1:
            yield table


def _of_markup(site: Site) -> Iterator[tuple[Hashable, str, list[_Row]]]:
    for at in members(site.select("table:not(:has(table))")):
        table, document = site.elements[at], site.documents[site.page_of(at)]
        rows: list[_Row] = []
        for row, slots in zip(table.select(":scope > * > tr"), slots_of(table), strict=True):
            cells = {cell: number for number, cell in reversed(list(enumerate(slots))) if cell is not None}
            if len(cells) > 1 and not row.matches("thead > tr, tr:not(:has(> td:not(:empty)))"):
                headers = [(document.names(cell).above, number) for cell, number in cells.items()]
                rows.append(
                    (site.position[row], dict(zip(headers, map(site.position.__getitem__, cells), strict=True)))
                )
        rows = _under_the_first(site, rows) if _opens_with_names(site, rows) else rows
        if columns := sorted({column for _, cells in rows for column in cells}, key=lambda column: column[::-1]):
            names = frozenset(header for header, _ in columns if header)
            caption = table.select_one(":scope > caption")
            key = names or (site.paths[at], site.names[at], len(columns))
            yield key, "" if caption is None else whole_text(caption), rows


def _opens_with_names(site: Site, rows: list[_Row]) -> bool:
    """Whether a first row of plain cells is a header: it has only words, and is set apart from the rest."""
    if len(rows) <= _FEWEST_ROWS or any(header for _, cells in rows for header, _ in cells):
        return False

    def look(row: _Row) -> Hashable:
        element = site.elements[row[0]]
        marks = (element.select_one(selector) is None for selector in ("a[href]", "b, strong"))
        cells = (site.names[at] for at in row[1].values())
        return any(map(str.isdigit, element.text)), site.names[row[0]], element.attr("bgcolor"), *marks, *cells

    names = [site.text(at) for at in rows[0][1].values()]
    is_named = all(kind(name) != "number" and len(name) <= LONGEST_LABEL for name in names) and 2 * sum(
        map(bool, names)
    ) > len(names)
    return (
        is_named
        and not any(name.endswith(":") for name in names[:1] if not names[-1].endswith(":"))
        and look(rows[0]) not in map(look, rows[1:6])
    )


def _under_the_first(site: Site, rows: list[_Row]) -> list[_Row]:
    names = {number: site.text(at) for (_, number), at in rows[0][1].items()}
    return [(at, {(names.get(number, ""), number): cell for (_, number), cell in own.items()}) for at, own in rows[1:]]


def _of_text(site: Site) -> Iterator[tuple[Hashable, str, list[_Row]]]:
    for at in members(site.select("line[table]")):
        yield site.elements[at].attr("table"), "", [(at, {(site.names[own], 0): own for own in site.children(at)})]


def _tabulated(site: Site, rows: list[_Row], caption: str) -> RawTable:
    """Columns go by their headers, unless those repeat, so that they may change places from table to table."""
    cells: dict[tuple[str, int], dict[int, int]] = {}
    for record, (_, own) in enumerate(rows):
        seen = Counter[str]()
        for (header, number), at in sorted(own.items(), key=lambda pair: pair[0][1]):
            cells.setdefault((header, seen[header] if header else number), {})[record] = at
            seen[header] += 1
    table = RawTable("table", [site.page_of(at) for at, _ in rows], [at for at, _ in rows], label=caption)
    layouts = Counter(tuple(number for _, number in own) for _, own in rows)
    for (header, _), holders in cells.items():
        marks = {"found: a table's cell": 1.0, "found: under a header": float(bool(header))}
        marks["found: in rows of other layouts"] = 0.0 if header else 1 - max(layouts.values()) / len(rows)
        table.members += _read(site, holders, "text", header, marks, is_declared=True)
        for selector, read in _ADDRESSES:
            found = ((record, site.elements[at].select(selector)) for record, at in holders.items())
            inside = {record: site.position[own[0]] for record, own in found if len(own) == 1}
            table.members += _read(site, inside, read, "", {}) if 2 * len(inside) > len(holders) else []
    return table


def _read(
    site: Site, holders: dict[int, int], read: str, label: str, marks: dict[str, float], *, is_declared: bool = False
) -> list[RawColumn]:
    values = {record: text for record, at in holders.items() if 0 < len(text := site.text(at, read)) < _LONGEST_CELL}
    holders = {record: holders[record] for record in values}
    return [RawColumn(values, holders, read, label, marks, is_declared)] if values else []
