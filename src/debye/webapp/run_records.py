"""The records of an agent's run, as a person wants them: links in full, and for Excel true numbers and dates."""

from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace as with_fields

from msgspec.structs import replace

from debye.model.auto_types import auto_type
from debye.model.column_types import RAW, convert
from debye.model.layout import Layout, Slot, layout_of
from debye.model.records import PAGE_COLUMNS, Batch, rows_at
from debye.pages.page import Page
from debye.wrapper.sample_types import suggested_types
from debye.wrapper.wrapper import Wrapper, contents_of


def with_full_links(wrapper: Wrapper, pages: Sequence[Page], start: str) -> Wrapper:
    contents = contents_of(wrapper)
    suggested = suggested_types(replace(contents, base_url=contents.base_url or start), pages)
    return Wrapper(
        replace(contents, types=contents.types | {name: own for name, own in suggested.items() if own == "url"})
    )


def without_raw_twins(layout: Layout) -> Layout:
    return {
        name: with_fields(slot, inner=without_raw_twins(slot.inner))
        for name, slot in layout.items()
        if not (name.endswith(RAW) and name.removesuffix(RAW) in layout)
    }


def converted(
    batches: Sequence[Batch], layout: Layout, locale: str, spared: Collection[str]
) -> tuple[list[Batch], Layout, dict[str, str]]:
    """Only a column in which every text converts, and that is not among those `spared`. Gives their types too."""
    batches, layout, types = deepcopy(list(batches)), deepcopy(layout), {}
    records = [record for batch in batches for record in batch.records]
    for path, slot in _single_texts(layout, ()):
        name = path[-1]
        rows = [row for row in rows_at(records, path[:-1]) if row.get(name) is not None]
        if not rows or name in spared:
            continue
        found = auto_type(name, list(dict.fromkeys(str(row[name]) for row in rows)), locale, tuple)
        cells = [{name: row[name]} for row in rows]
        if (
            found.kind not in ("text", "url")
            and not found.keeps_currency
            and not convert(cells, {(name,): found}, None)
        ):
            slot.kinds, types[".".join(path)] = layout_of(cells)[name].kinds, found.kind
            for row, cell in zip(rows, cells, strict=True):
                row.update(cell)
    return batches, layout, types


def with_pages(batches: Sequence[Batch], layout: Layout) -> tuple[list[Batch], Layout]:
    name = PAGE_COLUMNS[-1]
    added = [Batch(source, [{name: source} | record for record in records]) for source, records in batches]
    return added, layout | {name: Slot({"value"}, {"text"})}


def _single_texts(layout: Layout, above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Slot]]:
    for name, slot in layout.items():
        if (slot.forms, slot.kinds) == ({"value"}, {"text"}) and not name.endswith(RAW):
            yield (*above, name), slot
        yield from _single_texts(slot.inner, (*above, name))
