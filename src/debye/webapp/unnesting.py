"""Unnesting a wrapper's rules, which may know more than could be learned again from its examples."""

from collections.abc import Sequence

from msgspec.structs import replace

from debye.model.records import Record
from debye.pages.page import Page
from debye.webapp.desk import Path
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Table
from debye.wrapper.wrapper import Wrapper, contents_of


def unnested(wrapper: Wrapper, path: Path, pages: Sequence[Page]) -> Wrapper | None:
    """The outer columns are carried into the inner records. None unless that gives the very same values."""
    old = contents_of(wrapper)
    if (table := _flat_table(old.records, path)) is None:
        return None
    inner, outer = ".".join(path) + ".", "".join(f"{name}." for name in path[:-1])
    new = replace(
        old,
        records=table,
        types={outer + name[len(inner) :] if name.startswith(inner) else name: own for name, own in old.types.items()},
        examples=tuple(_flat_records(old.examples, path)),
        rejected=tuple(_flat_records(old.rejected, path)),
        count=None,
        confidence=None,
        doubts=(),
    )
    is_same = _extracted(new, pages) == _flat_records(_extracted(old, pages), path)
    return Wrapper(new).with_profile(pages) if is_same else None


def _extracted(contents: Contents, pages: Sequence[Page]) -> list[Record]:
    extractor = Extractor(replace(contents, types={}, profile=None))
    return [record for page in pages for record in extractor.texts(page).records]


def _flat_table(table: Table, path: Path) -> Table | None:
    inner = next((own for own in table.columns if isinstance(own, Table) and own.name == path[:1]), None)
    if inner is None:
        return None
    at, columns = table.columns.index(inner), list(table.columns)
    if len(path) > 1:
        flat = _flat_table(inner, path[1:])
        return flat and replace(table, columns=(*columns[:at], flat, *columns[at + 1 :]))
    columns = [replace(own, carry=True) if isinstance(own, Column) else own for own in columns]
    columns[at : at + 1] = inner.columns
    is_clear = len({own.name for own in columns}) == len(columns)
    return replace(table, columns=tuple(columns), starts=inner.starts, extent=inner.extent) if is_clear else None


def _flat_records(records: Sequence[Record], path: Path) -> list[Record]:
    name, flat = path[0], list[Record]()
    for record in records:
        rows = [row for row in record.get(name) or () if isinstance(row, dict)]
        if len(path) > 1:
            flat.append(record | {name: _flat_records(rows, path[1:])} if rows else record)
        else:
            flat += [{key: value for key, value in record.items() if key != name} | row for row in rows or [{}]]
    return flat
