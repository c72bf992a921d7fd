"""Records as a nested table on the terminal."""

from collections.abc import Sequence
from dataclasses import asdict

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from debye.cli.terminal import printable
from debye.formats.json_records import to_json
from debye.model.records import Record, is_table
from debye.model.wording import quoted
from debye.wrapper.preview import FIRST_ROWS, INNER_ROWS, percent, preview_of
from debye.wrapper.sample_types import notation_notes, suggested_types
from debye.wrapper.wrapper import Wrapper, contents_of, making_of

_CHARACTERS = 60
_NARROWEST_COLUMN = 11
_LONGEST_SAMPLE = 20


def show_preview(wrapper: Wrapper, records: Sequence[Record]) -> None:
    console, preview, sure = Console(), preview_of(contents_of(wrapper), records), wrapper.confidence
    if records:
        console.print(_table(records, FIRST_ROWS, console.width))
    if preview.unlike:
        console.print("Least like the examples:")
        console.print(_table(preview.unlike, FIRST_ROWS, console.width))
    columns = Table("column", box=box.SIMPLE_HEAD)
    columns.columns[0].overflow = "fold"
    for title in ("filled", "", "distinct", *["confidence"] * bool(sure)):
        columns.add_column(title, justify="right", no_wrap=True)
    columns.add_column("values")
    for one in preview.columns:
        figures = (one.fill, f"{one.filled:,} of {one.records:,}", f"{one.distinct:,}" if one.values else "")
        values = _text(", ".join(quoted(value, _LONGEST_SAMPLE) for value in one.values))
        values.no_wrap, values.overflow = True, "ellipsis"
        columns.add_row(_text(one.name), *figures, *[percent(one.confidence)] * bool(sure), values)
    console.print(columns)
    if sure:
        console.print(f"Confidence that these are the right records: {percent(sure.records)}", highlight=False)
    if suggested := _suggested(wrapper):
        print(printable(f"With --type auto: {', '.join(f'{name} is {kind}' for name, kind in suggested.items())}"))


def print_json(wrapper: Wrapper, records: Sequence[Record]) -> None:
    report = {
        "preview": asdict(preview_of(contents_of(wrapper), records)),
        "confidence": wrapper.confidence and asdict(wrapper.confidence),
        "questions": list(map(asdict, wrapper.doubts)),
        "revision": wrapper.revision,
        "types": {
            "declared": wrapper.types,
            "suggested": _suggested(wrapper),
            "settled": notation_notes(contents_of(wrapper)),
        },
    }
    print(to_json(report))


def _suggested(wrapper: Wrapper) -> dict[str, str]:
    return suggested_types(contents_of(wrapper), making_of(wrapper).pages)


def _table(records: Sequence[Record], limit: int, width: int) -> Table:
    shown = records[:limit]
    names = list(dict.fromkeys(name for record in sorted(shown, key=len, reverse=True) for name in record))
    more = f"… and {len(records) - limit:,} more" if len(records) > limit else None
    table = Table(box=box.SQUARE, show_lines=limit == FIRST_ROWS, caption=more, caption_justify="left")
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
        inner = [value] if isinstance(value, dict) else value[:INNER_ROWS] if is_table(value) else []
        widths[name] = max(widths.get(name, 1), _columns_across(inner))
    return sum(widths.values())


def _cell(value: object, width: int) -> RenderableType:
    if isinstance(value, dict):
        return _table([value], INNER_ROWS, width)
    if isinstance(value, list) and is_table(value):
        return _table(value, INNER_ROWS, width)
    if isinstance(value, list):
        more = [f"… and {len(value) - FIRST_ROWS:,} more"] if len(value) > FIRST_ROWS else []
        return Text("\n").join(_text(_spelled(item)) for item in [*value[:FIRST_ROWS], *more])
    return _text(_spelled(value))


def _spelled(value: object) -> str:
    return "null" if value is None else str(value)


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text if len(text) <= _CHARACTERS else f"{text[: _CHARACTERS - 1]}…"), style)
