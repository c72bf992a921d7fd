"""The template that `discover` infers, as a grammar of constants, fields, options, choices and repetitions."""

import json
from collections.abc import Callable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

_WIDTH = 100
_SIGNS = {"once": "", "optional": "?", "repeated": "+", "choice": ""}


class Form(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A constant `text`, a `column`'s value, or `parts`, which may be in a `tag`. Of a "choice", one part occurs.

    A column with parts is a text that is also split.
    """

    text: str = ""
    column: str = ""
    attribute: str = ""
    tag: str = ""
    occurs: Literal["once", "optional", "repeated", "choice"] = "once"
    parts: tuple["Form", ...] = ()


def spell(form: Form, indent: str = "") -> str:
    """Whatever fits on a line stays on one."""
    flat = _flat(form)
    if len(indent + flat) <= _WIDTH or not form.parts:
        return indent + flat
    opening, closing = _brackets(form)
    inner = indent + "  " * bool(opening)
    parts = (f"\n{inner}|\n" if form.occurs == "choice" else "\n").join(spell(part, inner) for part in form.parts)
    return f"{indent}{opening}\n{parts}\n{indent}{closing}" if opening else parts


def _flat(form: Form) -> str:
    opening, closing = _brackets(form)
    value = json.dumps(form.text, ensure_ascii=False) if form.text else f"#{form.column}" if form.column else ""
    inside = (" | " if form.occurs == "choice" else " ").join(map(_flat, form.parts)) or value or "…"
    return " ".join(filter(None, [opening, f"{form.attribute}={inside}" if form.attribute else inside, closing]))


def _brackets(form: Form) -> tuple[str, str]:
    opening, closing = (f"<{form.tag}>", f"</{form.tag.partition('.')[0]}>") if form.tag else ("", "")
    if form.column and form.parts:
        opening, closing = f"#{form.column}[", "]"
    if form.occurs == "once":
        return opening, closing
    return f"( {opening}".rstrip(), f"{closing} ){_SIGNS[form.occurs]}".lstrip()


def with_columns(form: Form, new_name: Callable[[str], str]) -> Form:
    """A field whose new name is empty stays in the template, as text that is not extracted."""
    parts = tuple(with_columns(part, new_name) for part in form.parts)
    return replace(form, column=form.column and new_name(form.column), parts=parts)


def columns_in(form: Form) -> Iterator[str]:
    yield from [form.column] if form.column else []
    for part in form.parts:
        yield from columns_in(part)
