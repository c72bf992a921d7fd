"""Records as a nested table on the terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from debye.cli.terminal import printable
from debye.model.fill import fill_counts
from debye.model.records import Record, is_table
from debye.model.scheme import Scheme

_ROWS = 5
_INNER_ROWS = 3
_CHARACTERS = 60
_NARROWEST_COLUMN = 11


def show_preview(records: Sequence[Record], scheme: Scheme) -> None:
    console = Console()
    if records:
        console.print(_table(records, _ROWS, console.width))
    rates = Table("column", "filled", "", box=box.SIMPLE_HEAD)
    rates.columns[1].justify = "right"
    for name, filled, total in fill_counts(records, scheme):
        # Rounded down, so that 100% means every record.
        rates.add_row(_text(name), f"{100 * filled // total if total else 0}%", f"{filled:,} of {total:,}")
    console.print(rates)


def _table(records: Sequence[Record], limit: int, width: int) -> Table:
    shown = records[:limit]
    names = list(dict.fromkeys(name for record in sorted(shown, key=len, reverse=True) for name in record))
    more = f"… and {len(records) - limit:,} more" if len(records) > limit else None
    table = Table(box=box.SQUARE, show_lines=limit == _ROWS, caption=more, caption_justify="left")
    if _columns_across(shown) * _NARROWEST_COLUMN > width:
        # Too many columns to stand side by side: each record becomes a block of named lines.
        table.show_header, table.show_lines = False, True
        for record in shown:
            block = Table.grid(padding=(0, 2))
            for name, value in record.items():
                block.add_row(_text(name, "bold"), _cell(value, width - 20))
            table.add_row(block)
        return table
    for name in names:
        table.add_column(_text(name), overflow="fold")
    for record in shown:
        table.add_row(*(_cell(record.get(name, ""), width) for name in names))
    return table


def _columns_across(records: Sequence[Record]) -> int:
    widths: dict[str, int] = {}
    for name, value in (item for record in records for item in record.items()):
        inner = [value] if isinstance(value, dict) else value[:_INNER_ROWS] if is_table(value) else []
        widths[name] = max(widths.get(name, 1), _columns_across(inner))
    return sum(widths.values())


def _cell(value: object, width: int) -> RenderableType:
    if isinstance(value, dict):
        return _table([value], _INNER_ROWS, width)
    if isinstance(value, list) and is_table(value):
        return _table(value, _INNER_ROWS, width)
    if isinstance(value, list):
        more = [f"… and {len(value) - _ROWS:,} more"] if len(value) > _ROWS else []
        return Text("\n").join(_text(_spelled(item)) for item in [*value[:_ROWS], *more])
    return _text(_spelled(value))


def _spelled(value: object) -> str:
    return "null" if value is None else str(value)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text if len(text) <= _CHARACTERS else f"{text[: _CHARACTERS - 1]}…"), style)
