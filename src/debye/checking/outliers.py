"""Corroboration: single values that do not fit their column, and records that lack what all others had."""

from collections.abc import Iterator, Mapping
from typing import Any

from debye.checking.findings import Outlier
from debye.model.records import Placed, Record, is_table
from debye.model.wording import quoted, some
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.traits import KINDS, magnitude, traits_of

# With fewer, a column has not shown its range.
_FEWEST_VALUES = 5
_FEWEST_FOR_GAPS = 15
_FAR_LONGER = 4
_SURPRISES = 0.02


def outliers_in(record: Record, columns: Mapping[str, ColumnProfile], page: str) -> Iterator[Outlier]:
    """The record holds texts, with or without places. An outlier's own record is the innermost."""
    return _in(record, record, columns, "", page)


def _in(
    holder: Record, record: Record, columns: Mapping[str, ColumnProfile], above: str, page: str
) -> Iterator[Outlier]:
    def outlier(name: str, value: str | None, reason: str) -> Outlier:
        own = {key: cell for key, cell in record.items() if not is_table(cell) or isinstance(cell[0], Placed)}
        return Outlier(page=page, column=name, value=value, reason=reason, record=own)

    for name, column in columns.items():
        is_absent = name.rpartition(".")[0] == above[:-1] and name[len(above) :] not in holder
        if is_absent and column.filled == column.records >= _FEWEST_FOR_GAPS:
            yield outlier(name, None, f"is missing, although all {column.records:,} sample records had it")
    for key, cell in holder.items():
        for item in cell if isinstance(cell, list) else [cell]:
            if type(item) is dict:
                yield from _in(item, item if item is not cell else record, columns, f"{above}{key}.", page)
            elif above + key in columns and (reason := _misfit(columns[above + key], _text(item))):
                yield outlier(above + key, _text(item), f"{quoted(_text(item))} {reason}")


def _text(item: Any) -> str:
    return str(item["text"] if isinstance(item, Placed) else item)


def _misfit(column: ColumnProfile, value: str) -> str:
    if column.values < _FEWEST_VALUES:
        return ""
    kind, outline, *_ = traits_of(value)
    kinds, outlines = column.traits.get("kind", {}), column.traits.get("outline", {})
    # Any title may have a figure in it.
    is_title = kind == "code" and "words" in kinds
    if kind not in kinds and not is_title and _is_settled(column, "kind"):
        return f"is unlike its other values, which are {KINDS.get(next(iter(kinds), ''), '')}: {some(column.samples)}"
    if "words" not in kinds and outline not in outlines and _is_settled(column, "outline"):
        return f"has another form than its other values, such as {some(column.samples)}"
    if len(value) > _FAR_LONGER * column.lengths[1] + 10:
        return f"is far longer than its other values, which have up to {column.lengths[1]} characters"
    if list(kinds) == ["number"] and not column.digits[0] - 2 < magnitude(value) < column.digits[1] + 2:
        size = "larger" if magnitude(value) > column.digits[1] else "smaller"
        return f"is far {size} than its other values, such as {some(column.samples)}"
    return ""


def _is_settled(column: ColumnProfile, trait: str) -> bool:
    return column.surprises.get(trait, 0) <= _SURPRISES * column.values
