"""From a template to its fields and tables, without what is constant, rare or said twice."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import sqrt

from debye.pages.shapes import kind
from debye.unaided.nodes import Node
from debye.unaided.splitting import Piece, pieces_of
from debye.unaided.template import Part, Repeat, Slot, Tag
from debye.wrapper.cuts import first_values

_LEAST_FILLED = 0.08
_LEAST_PAGES = 0.3
_TELLING_LENGTH = 100
_BARE_LINKS = 0.3
_FEWEST_LINES = 5


@dataclass(eq=False)
class Field:
    """`label` is the constant text before it. `others` are the alternatives that records without it have."""

    slot: Slot
    piece: Piece
    values: dict[int, str]
    label: str
    weight: float
    others: list["Field"] = field(default_factory=list)
    name: str = ""

    @property
    def is_text(self) -> bool:
        return not self.slot.read.startswith("@")

    @property
    def is_labelled(self) -> bool:
        return self.label.endswith(":") or bool(self.slot.cut) or any(c.select for c in self.slot.role.where)

    @property
    def records(self) -> set[int]:
        return set(self.values).union(*(other.values for other in self.others))


@dataclass(eq=False)
class Group:
    """A table: the records of a repetition, or the pages. `owners` has the outer record of each."""

    repeat: Repeat | None
    owners: list[int]
    label: str = ""
    members: list["Field | Group"] = field(default_factory=list)
    name: str = ""

    @property
    def fields(self) -> list[Field]:
        return [member for member in self.members if isinstance(member, Field)]

    @property
    def groups(self) -> list["Group"]:
        return [member for member in self.members if isinstance(member, Group)]

    @property
    def weight(self) -> float:
        """How much it says. Records of several texts are likelier data than bare links are."""
        own = {member.slot: member.weight for member in reversed(self.fields)}
        breadth = sum(len(slot.values) > 0.5 * len(self.owners) for slot in own if not slot.read.startswith("@"))
        are_links = all(next(iter(slot.nodes.values())).tag == "a" for slot in own)
        bonus = (_BARE_LINKS if are_links else sqrt(min(4, max(1, breadth)))) if self.repeat else 1
        return bonus * sum(own.values()) + sum(group.weight for group in self.groups)


def tabulate(template: Sequence[Part], pages: int) -> Group:
    return _Tabulator(pages).group(None, template, list(range(pages)), "")


@dataclass
class _Tabulator:
    pages: int

    def group(self, repeat: Repeat | None, parts: Sequence[Part], owners: list[int], label: str) -> Group:
        group = Group(repeat, owners, label)
        least = len(owners) * (_LEAST_FILLED if repeat else _LEAST_PAGES)
        members = _with_alternatives(list(self._members(parts, [])))
        for member in members:
            if isinstance(member, Group):
                group.members += [member] if len(set(member.owners)) >= min(least, self.pages * _LEAST_PAGES) else []
            elif len(member.records) >= least:
                earlier = next((other for other in group.fields if _repeats(member, other)), None)
                if earlier and "head" in earlier.slot.role.steps and member.is_text and _repeats(earlier, member):
                    group.members.remove(earlier)  # the body names a value better, and keeps its form longer
                    earlier = None
                group.members += [] if earlier else [member]
        return group

    def _members(self, parts: Sequence[Part], passed: list[Slot]) -> Iterator[Field | Group]:
        """`passed` holds the constant texts since the last field."""
        for part in parts:
            if isinstance(part, Tag):
                yield from self._members(part.parts, passed)
            elif isinstance(part, Repeat):
                label = _label(passed, set(part.owners))
                yield from _unwrapped(self.group(part, part.parts, part.owners, label), self.pages)
                passed.clear()
            elif fields := self._fields(part, _label(passed, set(part.values))):
                yield from fields
                if fields[0].is_text and not part.is_prose:
                    passed.clear()
            elif not part.read.startswith("@") and any(map(str.isalpha, next(iter(part.values.values())))):
                passed.append(part)

    def _fields(self, slot: Slot, label: str) -> list[Field]:
        texts = first_values(slot.cut, list(slot.values.values()))
        is_whole = slot.read in ("@href", "@src")
        fields = []
        for piece in [Piece(())] if is_whole else pieces_of(texts):
            cut = zip(slot.values, first_values(piece.cut, texts), strict=True)
            values = {record: value for record, value in cut if value}
            # What follows a label is its value, even if the sample pages all have the same.
            is_labelled = (label.endswith(":") or slot.cut) and slot.read[0] != "@" and not texts[0].endswith(":")
            if weight := self._weight(values, slot.nodes) or 0.01 * bool(
                is_labelled and any(map(str.isalnum, texts[0]))
            ):
                share = 0.1 if slot.read.startswith("@") else 1
                fields.append(Field(slot, piece, values, label, weight * share))
        return fields

    def _weight(self, values: dict[int, str], nodes: dict[int, Node]) -> float:
        """The length of its different values. What most pages have word for word is template, however it varies."""
        seen_on = Counter(value for value, _ in {(value, nodes[record].page) for record, value in values.items()})
        if len(seen_on) < 2 or not any(map(str.isalnum, "".join(seen_on))):
            return 0.0
        telling = [value for value, count in seen_on.items() if count <= max(1, self.pages / 2)]
        return sum(min(len(value), _TELLING_LENGTH) for value in telling) + 0.01


def _label(passed: list[Slot], records: set[int]) -> str:
    """A badge that only some of the records have names nothing."""
    labels = (slot for slot in reversed(passed) if len(records & slot.values.keys()) >= 0.8 * len(records))
    return next((next(iter(slot.values.values())) for slot in labels), "")


def _unwrapped(group: Group, pages: int) -> list[Group]:
    """A level that says nothing itself, such as the rows of a grid, gives way to the tables in it."""
    if group.weight < 1 and not (len(group.fields) and len(set(group.owners)) > pages):
        return []
    outer_records = len(set(group.owners))
    loose = [
        inner
        for inner in group.groups
        if not group.fields or len(set(inner.owners)) <= outer_records < len(group.owners) / 2
    ]
    for inner in loose:
        group.members.remove(inner)
        inner.owners = [group.owners[owner] for owner in inner.owners]
        inner.label = inner.label or group.label
    return [group, *loose] if group.members else loose


def _repeats(later: Field, earlier: Field) -> bool:
    same = sum(earlier.values.get(record) == value for record, value in later.values.items())
    return same >= 0.98 * len(later.values) and not later.others


def _with_alternatives(members: list[Field | Group]) -> list[Field | Group]:
    """Neighbouring fields that no record has together, and that hold the same kind of value, are one column."""
    kept: list[Field | Group] = []
    for member in members:
        near = [other for other in kept[-6:] if isinstance(other, Field)]
        host = next((o for o in near if isinstance(member, Field) and _are_alternatives(o, member)), None)
        if host and isinstance(member, Field):
            host.others.append(member)
            host.weight += member.weight
        else:
            kept.append(member)
    return kept


def _are_alternatives(first: Field, second: Field) -> bool:
    def traits(one: Field) -> tuple[object, ...]:
        usual = Counter(map(kind, one.values.values())).most_common(1)[0][0]
        labels = [condition.text for condition in one.slot.role.where]
        return one.is_text or one.slot.read, usual == "number", labels, one.slot.cut, one.piece[1:]

    steps = first.slot.role.steps, second.slot.role.steps
    shared = next((at for at, pair in enumerate(zip(*steps, strict=False)) if pair[0] != pair[1]), min(map(len, steps)))
    is_near = max(map(len, steps)) - shared <= 3 and not any(
        step.startswith("td:nth") for step in steps[0][shared:][:1]
    )
    is_exclusive = first.slot is not second.slot and first.records.isdisjoint(second.values)
    has_own_label = first.label != second.label and bool(first.label and second.label)
    return is_near and is_exclusive and not has_own_label and traits(first) == traits(second)


def main_table(root: Group, pages: int) -> Group | None:
    """A list page's records are its largest table's. Any other page is a record, with that table first."""
    tables = sorted(root.groups, key=lambda group: -group.weight)
    main = tables[0] if tables else None
    if pages == 1:
        return main if main and not _is_running_text(main) else None
    own = Group(None, root.owners, members=[*root.fields])
    telling = {member.slot for member in root.fields if member.is_text and member.weight > 1}
    has_facts = any(member.slot in telling and member.is_labelled for member in root.fields)
    if main and main.weight > 4 * own.weight and not has_facts and (len(telling) < 6 or main.weight > 25 * own.weight):
        return main
    kept = (
        [table for table in tables if table is main or table.weight >= 0.1 * main.weight or _is_list(table)]
        if main
        else []
    )
    first = kept[:1] if main and main.weight > own.weight else []
    root.members = [*first, *(m for m in root.members if m not in first and (isinstance(m, Field) or m in kept))]
    return root if root.weight >= 1 else None


def _is_running_text(group: Group) -> bool:
    """Paragraphs repeat too."""
    slots = {member.slot for member in group.fields}
    is_paragraphs = group.repeat is not None and group.repeat.segments[0][0].tag == "p"
    return is_paragraphs and len(slots) == 1 and not group.groups and len(group.owners) < _FEWEST_LINES


def _is_list(group: Group) -> bool:
    return (
        bool(group.label) and not group.groups and len({member.slot for member in group.fields if member.is_text}) == 1
    )
