"""The rules of the published methods, which read a page's source text where other wrappers read its tree."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from debye.wrapper.patterns import Column, Pattern, Table

Method = Literal["context", "lr", "hlrt", "oclr", "hoclrt", "nlr", "nhlrt"]
METHODS: tuple[Method, ...] = get_args(Method)
NESTED, FENCED, BRACKETED = ("nlr", "nhlrt"), ("hlrt", "hoclrt", "nhlrt"), ("oclr", "hoclrt")
Name = tuple[str, ...]
# The index of a column in each table on the way to it.
Route = tuple[int, ...]
# A start says that a page may have many records. This one matches no element.
_LISTED = (Pattern(":not(*)"),)


class Field(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An inner table if it has `columns`. Otherwise a text, found by `patterns` or between `left` and `right`.

    One with no name was dropped, and is still read because its values tell the others' records apart.
    """

    name: Name
    many: bool = False
    mandatory: bool = False
    count: Annotated[int, Meta(ge=1)] | None = None
    patterns: tuple[str, ...] = ()
    left: str = ""
    right: str = ""
    columns: tuple["Field", ...] = ()


class TextRules(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The columns are in page order."""

    method: Method
    columns: tuple[Field, ...]
    head: str = ""
    tail: str = ""
    open: str = ""
    close: str = ""


def top_down_problem(rules: TextRules) -> str | None:
    if rules.method == "context":
        return None
    return f"the method {rules.method} reads a page from left to right, and in no other way"


def text_fields(columns: tuple[Field, ...], above: Route = ()) -> Iterator[tuple[Route, Field]]:
    for index, field in enumerate(columns):
        yield from text_fields(field.columns, (*above, index)) if field.columns else [((*above, index), field)]


def named_fields(columns: tuple[Field, ...], above: Name = (), way: Route = ()) -> Iterator[tuple[Name, Route, Field]]:
    """Every column and inner table that comes out, with its full name."""
    for index, field in enumerate(columns):
        if field.name:
            yield above + field.name, (*way, index), field
            yield from named_fields(field.columns, above + field.name, (*way, index))


def quoted_names(columns: tuple[Field, ...]) -> dict[Route, str]:
    """As messages give them."""
    return {route: repr(".".join(path)) for path, route, _ in named_fields(columns)}


def as_table(columns: tuple[Field, ...]) -> Table:
    """The records' shape, for whatever needs the columns and not their rules."""
    own = (
        replace(as_table(field.columns), name=field.name, mandatory=field.mandatory)
        if field.columns
        else Column(field.name, (), field.many, mandatory=field.mandatory)
        for field in columns
        if field.name
    )
    return Table(tuple(own), starts=_LISTED)


def with_names(columns: tuple[Field, ...], new: Callable[[Name], Name | None], above: Name = ()) -> tuple[Field, ...]:
    """`new` gives each full name's successor, or None for a column to drop."""
    fields = []
    for field in columns:
        inner = with_names(field.columns, new, above + field.name)
        name = (new(above + field.name) or ())[len(above) :] if not inner or any(one.name for one in inner) else ()
        fields.append(replace(field, name=name, columns=inner, mandatory=field.mandatory and bool(name)))
    return tuple(fields)
