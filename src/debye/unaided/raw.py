"""A table as it is found on the sample pages: values and where they stand, with no rules yet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from debye.indexing.folding import fold
from debye.model.records import Record
from debye.unaided.fields import Field

Kind = Literal["list", "table", "page", "labels", "JSON-LD", "microdata", "JSON", "XML"]
PIECE, FURNITURE = "found: a piece of a text", "found: in a menu or footer"


@dataclass(eq=False)
class RawColumn:
    """`values` and `holders` go by the record's number. A holder is the position of the element that is read.

    `label` is what the page calls it, and `marks` are the finder's evidence. A column that the page itself sets out,
    as a table's cell or a key's value, `is_declared`. `origin` has its fields in the template, if it is from there.
    """

    values: dict[int, str]
    holders: dict[int, int]
    read: str = "text"
    label: str = ""
    marks: dict[str, float] = field(default_factory=dict)
    is_declared: bool = False
    origin: tuple[Field, ...] = ()
    chance: float = 0.0
    name: str = ""

    @property
    def is_text(self) -> bool:
        return not self.read.startswith("@")

    @property
    def first(self) -> int:
        """The holder of its first value."""
        return self.holders[next(iter(self.values))]

    @property
    def filled(self) -> set[int]:
        return set(self.values)

    def all_columns(self) -> Iterator["RawColumn"]:
        yield self

    def renumbered(self, numbers: Mapping[int, int]) -> "RawColumn":
        values = {numbers[record]: value for record, value in self.values.items() if record in numbers}
        holders = {numbers[record]: at for record, at in self.holders.items() if record in numbers}
        return replace(self, values=values, holders=holders, marks=dict(self.marks))


@dataclass(eq=False)
class RawTable:
    """Each record has its outer record or page in `owners`, and the position of its first element in `starts`."""

    kind: Kind
    owners: list[int]
    starts: list[int]
    members: list["RawColumn | RawTable"] = field(default_factory=list)
    label: str = ""
    name: str = ""

    @property
    def columns(self) -> list[RawColumn]:
        return [member for member in self.members if isinstance(member, RawColumn)]

    @property
    def tables(self) -> list["RawTable"]:
        return [member for member in self.members if isinstance(member, RawTable)]

    @property
    def is_list(self) -> bool:
        """As an inner table, whether it is just a list of texts."""
        return len(self.members) == len(self.columns) == 1

    @property
    def filled(self) -> set[int]:
        """The records that have a value."""
        inner = (table.owners[record] for table in self.tables for record in table.filled)
        return set(inner).union(*(column.values for column in self.columns))

    @cached_property
    def holders(self) -> set[int]:
        """Of all its values. It is asked for only once the table is complete."""
        return {at for column in self.all_columns() for at in column.holders.values()}

    def all_columns(self) -> Iterator[RawColumn]:
        for member in self.members:
            yield from member.all_columns()

    def named_columns(self, above: str = "") -> Iterator[tuple[str, RawColumn]]:
        """By dotted name."""
        for member in self.members:
            if isinstance(member, RawColumn) or member.is_list:
                yield above + member.name, member if isinstance(member, RawColumn) else member.columns[0]
            else:
                yield from member.named_columns(f"{above}{member.name}.")

    def inner_tables(self) -> Iterator["RawTable"]:
        """At any depth, each as a table of its own, whose records belong to this one's owners."""
        for table in self.tables:
            lifted = replace(table, owners=[self.owners[owner] for owner in table.owners])
            yield lifted
            yield from lifted.inner_tables()

    def down_to(self, levels: int) -> "RawTable":
        """With only so many levels of inner tables."""
        inner = (one.down_to(levels - 1) for one in self.tables if levels)
        return replace(self, members=[*self.columns, *(one for one in inner if one.members)])

    def renumbered(self, numbers: Mapping[int, int]) -> "RawTable":
        """For other owners. The records of those that have no new number are left out."""
        kept = self.only([record for record, owner in enumerate(self.owners) if owner in numbers])
        return replace(kept, owners=[numbers[owner] for owner in kept.owners])

    def only(self, records: Sequence[int]) -> "RawTable":
        """With just these records."""
        numbers = {record: number for number, record in enumerate(records)}
        members = (one.renumbered(numbers) for one in self.members)
        return replace(
            self,
            owners=[self.owners[record] for record in records],
            starts=[self.starts[record] for record in records],
            members=[one for one in members if one.filled],
        )

    def records(self) -> list[Record]:
        """One for each number, even if it is empty."""
        records: list[Record] = [{} for _ in self.owners]
        for member in self.members:
            if isinstance(member, RawColumn):
                for number, value in member.values.items():
                    # Signs of no width are no value.
                    records[number] |= {member.name: value} if fold(value) else {}
                continue
            for owner, row in zip(member.owners, member.records(), strict=True):
                if row:
                    records[owner].setdefault(member.name, []).append(row.popitem()[1] if member.is_list else row)
        return records


Member = RawColumn | RawTable


def having(member: Member) -> set[int]:
    """The records of its table that have it."""
    return set(member.owners if isinstance(member, RawTable) else member.values)


def with_same_records(table: RawTable, other: RawTable) -> bool:
    ours, theirs = set(table.starts), set(other.starts)
    return len(ours & theirs) >= 0.8 * max(len(ours), len(theirs))


def joined(table: RawTable, other: RawTable) -> RawTable:
    """The first table, with the columns that the other has for its records too."""
    own = {start: record for record, start in enumerate(table.starts)}
    numbers = {record: own[start] for record, start in enumerate(other.starts) if start in own}
    more = [member.renumbered(numbers) for member in other.members]
    return replace(table, members=[*table.members, *(one for one in more if one.filled)])
