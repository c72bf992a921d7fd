"""Records as one HTML file to look at, with inner tables in their cells."""

from collections.abc import Iterable
from html import escape
from typing import BinaryIO

from debye.formats.cells import to_cell
from debye.model.layout import Layout
from debye.model.records import Batch, Record, is_table

_OPENING = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>Records</title>
<style>
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; }
table { border-collapse: collapse; }
th, td { border: 1px solid #8885; padding: .3em .6em; text-align: start; vertical-align: top; }
th { background: color-mix(in srgb, Canvas 90%, CanvasText); }
body > table > thead { position: sticky; top: 0; }
td > table { width: 100%; }
ul { margin: 0; padding-inline-start: 1.1em; }
</style>
"""
_CLOSING = "</tbody></table>"


def write_html(batches: Iterable[Batch], layout: Layout, output: BinaryIO) -> None:
    output.write((_OPENING + _head(layout) + "\n").encode())
    for batch in batches:
        output.write("".join(_row(record, layout) + "\n" for record in batch.records).encode())
    output.write(f"{_CLOSING}\n".encode())


def _head(layout: Layout) -> str:
    return f"<table><thead><tr>{''.join(f'<th>{escape(name)}</th>' for name in layout)}</tr></thead><tbody>"


def _row(record: Record, layout: Layout) -> str:
    return f"<tr>{''.join(f'<td>{_cell(record.get(name), slot.inner)}</td>' for name, slot in layout.items())}</tr>"


def _cell(value: object, layout: Layout) -> str:
    if isinstance(value, dict):
        value = [value]
    if not isinstance(value, list):
        return escape(value if isinstance(value, str) else to_cell(value))
    if is_table(value):
        return _head(layout) + "".join(_row(record, layout) for record in value) + _CLOSING
    return f"<ul>{''.join(f'<li>{_cell(item, layout)}</li>' for item in value)}</ul>"
