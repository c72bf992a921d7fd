"""A wrapper as a notebook displays it."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from debye.model.records import Record, is_table
from debye.model.wording import counted, some
from debye.wrapper.file import Contents
from debye.wrapper.preview import INNER_ROWS, percent, preview_of

_CHARACTERS = 100


def as_html(contents: Contents, records: Sequence[Record] | None, suggested: Mapping[str, str]) -> str:
    """Without the `records` of its sample pages, a wrapper shows its examples."""
    preview = preview_of(contents, contents.examples if records is None else records)
    title = "Examples" if records is None else f"{counted(preview.records, 'record')} on the sample pages"
    if contents.confidence:
        title += f"; {percent(contents.confidence.records)} confidence that these are the right records"
    parts = [f"<p><b>{title}</b></p>", _records(preview.first)]
    parts += ["<p><b>Least like the examples</b></p>", _records(preview.unlike)] if preview.unlike else []
    rows = (
        map(_text, (one.name, one.fill, f"{one.distinct:,}", percent(one.confidence), some(one.values, 3)))
        for one in preview.columns
    )
    parts.append(_table(("column", "filled", "distinct", "confidence", "values"), rows))
    if suggested:
        fitting = ", ".join(f"{name} is {kind}" for name, kind in suggested.items())
        parts.append(f'<p>With <code>.with_types("auto")</code>, {_text(fitting, None)}.</p>')
    if contents.doubts:
        parts += [
            "<p><b>Questions</b></p><ol>",
            *(f"<li>{_text(str(one), None)}</li>" for one in contents.doubts),
            "</ol>",
        ]
    # The classes keep a notebook from reading "$" as the start of a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _records(records: Sequence[Record]) -> str:
    names = list(dict.fromkeys(name for record in sorted(records, key=len, reverse=True) for name in record))
    return _table(names, ([_cell(record.get(name)) for name in names] for record in records))


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return _records([value])
    if not isinstance(value, list):
        return "" if value is None else _text(str(value))
    shown = _records(value[:INNER_ROWS]) if is_table(value) else "<br>".join(map(_cell, value[:INNER_ROWS]))
    return shown + (f"<br>… and {len(value) - INNER_ROWS:,} more" if len(value) > INNER_ROWS else "")


def _table(names: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f"<th>{_text(name)}</th>" for name in names)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f"<table><tr>{head}</tr>{body}</table>"


def _text(text: str, most: int | None = _CHARACTERS) -> str:
    return escape(text if most is None or len(text) <= most else f"{text[: most - 1]}…")
