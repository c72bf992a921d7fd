"""The view file: which sources there are, how their columns map to one scheme, and how they are joined."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from debye.formats.files import FilePath, read_bytes
from debye.formats.yaml_records import read_yaml
from debye.model.errors import FormatError, QueryError
from debye.model.wording import no_such_column
from debye.pages.html import decode

VERSION = 1
SOURCE, SOURCES, LIKENESS = "_source", "_sources", "_likeness"
_MOST_BYTES = 1_000_000
_OPENING = re.compile(r"^(?:view|sources)\s*:", re.MULTILINE | re.IGNORECASE)
_Names = str | list[str]


class _Section(Struct, forbid_unknown_fields=True):
    pass


class ViewSource(_Section):
    """`columns` maps the view's names to the source's."""

    location: str = msgspec.field(name="from")
    columns: Annotated[dict[str, str], Meta(min_length=1)] | list[str]
    table: str | None = None
    where: _Names = []

    @property
    def mapping(self) -> dict[str, str]:
        return self.columns if isinstance(self.columns, dict) else {name: name for name in self.columns}


class Join(_Section):
    on: _Names
    fuzzy: _Names = []
    likeness: Annotated[float, Meta(ge=0.5, le=1)] = 0.85
    nest: dict[str, _Names] = {}


class View(_Section):
    view: int
    sources: Annotated[dict[str, ViewSource], Meta(min_length=1)]
    join: Join | None = None

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for source in self.sources.values() for name in source.mapping))


def listed(names: _Names) -> list[str]:
    return [name.strip() for name in names.split(",")] if isinstance(names, str) else names


def is_view(location: object) -> bool:
    if not isinstance(location, str | os.PathLike) or Path(location).suffix.lower() not in (".yaml", ".yml", ".view"):
        return False
    return _OPENING.search(decode(read_bytes(location, FormatError)[:_MOST_BYTES])) is not None


def read_view(path: FilePath) -> View:
    name, content = os.fspath(path), read_bytes(path, FormatError)
    if len(content) > _MOST_BYTES:
        raise FormatError(f"{name} is larger than 1 MB, the limit for a view.")
    data: Any = next(iter(read_yaml(decode(content), name)), None)
    version = data.get("view") if isinstance(data, dict) else None
    if not isinstance(version, str) or not version.isdecimal():
        raise FormatError(f"{name} does not begin with the line `view: {VERSION}`, as a view does.")
    if int(version[:9]) > VERSION:
        raise FormatError(
            f"{name} is a view of version {version}, and this debye reads up to {VERSION}. Upgrade debye."
        )
    try:
        view = msgspec.convert(data, View, strict=False)
    except msgspec.ValidationError as error:
        raise FormatError(f"{name} is not a valid view: {error}.") from error
    if problem := _problem_with(view):
        raise QueryError(f"{name}: {problem}")
    return view


def _problem_with(view: View) -> str | None:
    if own := sorted({SOURCE, SOURCES, LIKENESS}.intersection(view.columns)):
        return f"The view needs the name {own[0]} itself. Give that column another."
    if (join := view.join) is None:
        return None
    keys, nested = listed(join.on), [name for names in join.nest.values() for name in listed(names)]
    if unknown := [name for name in (*keys, *nested) if name not in view.columns]:
        return no_such_column(unknown[0], view.columns)
    if not keys or not set(keys).issuperset(listed(join.fuzzy)):
        return "`on` names the columns of the key, and `fuzzy` some of those."
    if taken := sorted(join.nest.keys() & {*view.columns, SOURCES} - (set(nested) - set(keys))):
        return f"{taken[0]!r} is both a column and a nested table. Rename one."
    lacking = ((name, key) for name, source in view.sources.items() for key in keys if key not in source.mapping)
    return next((f"The source {name} has no column for the key {key!r}." for name, key in lacking), None)
