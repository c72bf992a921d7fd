"""The tables of some pages, as a list on the terminal."""

import json
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from debye.cli.terminal import printable
from debye.model.records import Record, paths_and_texts
from debye.model.wording import counted, quoted
from debye.unaided.found_table import FoundTable

_KINDS = {
    "list": "Repeated items",
    "table": "Table",
    "page": "Each page as a record",
    "labels": "Labels and values",
    "JSON-LD": "JSON-LD data",
    "microdata": "Microdata",
    "JSON": "JSON data",
    "XML": "XML data",
}
_INDENT = 4
_GAP = "  "
_WIDEST_CELL = 60
_NARROWED_CELL = 18


def print_tables(tables: Sequence[FoundTable]) -> None:
    console = Console(highlight=False)

    def indented(line: str, style: str = "") -> None:
        for part in Text(line, style).wrap(console, max(1, console.width - _INDENT)):
            part.rstrip()
            console.print(Text(" " * _INDENT) + part)

    for number, table in enumerate(tables, 1):
        title = f" {quoted(_on_one_line(table.title))}" if table.title else ""
        heading = f"{f'{number}.':<{_INDENT - 1}} {_KINDS.get(table.kind, table.kind)}{title}"
        console.print(Text(f"{heading}: {counted(table.size, 'record')}", "bold"))
        more = f" ({table.more_columns:,} more with --all-columns)" if table.more_columns else ""
        indented(f"{counted(len(table.columns), 'column')}: {_on_one_line(', '.join(table.columns))}{more}")
        for rank, line in enumerate(_preview(table.columns, table.preview, console.width - _INDENT - 2)):
            indented(f"│ {line}", "" if rank else "dim")
        console.print()


def print_tables_as_json(tables: Sequence[FoundTable]) -> None:
    """In ASCII, so that every control character is an escape."""
    facts = ("kind", "title", "size", "columns", "more_columns", "preview")
    listed = [{"number": at} | {name: getattr(one, name) for name in facts} for at, one in enumerate(tables, 1)]
    print(json.dumps(listed, indent=2))


def _preview(names: Sequence[str], records: Sequence[Record], width: int) -> Iterator[str]:
    """A line of names and one for each record, with as many columns as fit."""
    texts = [list(paths_and_texts(record)) for record in records]
    columns = [
        [_on_one_line(name), *(_on_one_line("; ".join(text for path, text in own if path == name)) for own in texts)]
        for name in names
    ]
    columns = [column for column in columns if any(column[1:])]
    widths = _widths([max(map(cell_len, column)) for column in columns], width)
    for row in zip(*columns, strict=True):
        yield _GAP.join(map(_fitted, row, widths)).rstrip()


def _widths(wanted: Sequence[int], room: int) -> list[int]:
    """Of the first columns that fit when they are narrowed. The room that is left goes to the long ones."""

    def capped(cap: int, count: int) -> list[int]:
        return [min(own, cap) for own in wanted[:count]]

    def fits(widths: Sequence[int]) -> bool:
        return sum(widths) + len(_GAP) * (len(widths) - 1) <= room

    count = next((own for own in range(len(wanted), 1, -1) if fits(capped(_NARROWED_CELL, own))), 1)
    return capped(next((cap for cap in range(_WIDEST_CELL, 1, -1) if fits(capped(cap, count))), 1), count)


def _fitted(text: str, width: int) -> str:
    return set_cell_size(text, width) if cell_len(text) <= width else f"{set_cell_size(text, width - 1)}…"


def _on_one_line(text: str) -> str:
    return printable(" ".join(text.split()))
