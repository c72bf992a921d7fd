"""What a wrapper extracted when it was made, in a few counts. Later pages are compared with it."""

from typing import Annotated

from msgspec import Meta, Struct

_Count = Annotated[int, Meta(ge=0, le=10**12)]


class _Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    pass


class ColumnProfile(_Stored, frozen=True):
    """Of the `records` on so many `pages`, `filled` had the column. `gaps` of those pages had it in no record.

    `spare` is the most matches of its rule that a page had beyond one for each filled record. `traits` counts the
    commonest forms of each trait among `values` values, and `surprises` the values whose form no other page had.
    `label`, `header` and `mark` are the words before it, its table header and its element, if those were constant.
    `other_labels` are like its own but stood beside it. `rank` is its place in the record. A label is marked
    by a colon, or by a tag such as `th`.
    """

    records: _Count
    filled: _Count
    pages: _Count = 1
    gaps: _Count = 0
    spare: _Count = 0
    values: _Count = 0
    distinct: _Count = 0
    traits: dict[str, dict[str, _Count]] = {}
    surprises: dict[str, _Count] = {}
    lengths: tuple[_Count, _Count] = (0, 0)
    digits: tuple[_Count, _Count] = (0, 0)
    samples: tuple[str, ...] = ()
    label: str = ""
    header: str = ""
    other_labels: tuple[str, ...] = ()
    mark: str = ""
    rank: _Count = 0
    is_label_marked: bool = False

    @property
    def is_always_filled(self) -> bool:
        return self.filled >= 0.95 * self.records > 0


class Profile(_Stored, frozen=True):
    """`landmarks` are elements and texts that every page had around its records, and `frame` the most text there.

    `inner_marks` are the elements in the records of a list. `alerts` are texts that read like an error although
    all was well. `columns` has the inner tables too, by dotted name.
    """

    pages: Annotated[int, Meta(ge=1, le=10**12)]
    records: _Count
    columns: dict[str, ColumnProfile]
    empty_pages: _Count = 0
    landmarks: tuple[str, ...] = ()
    inner_marks: tuple[str, ...] = ()
    frame: _Count = 0
    record_size: _Count = 0
    alerts: tuple[str, ...] = ()
    has_password: bool = False
