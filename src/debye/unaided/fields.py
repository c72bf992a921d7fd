"""From a template to its fields and tables, without what is constant or rare."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from debye.pages.shapes import COLONS, kind
from debye.unaided.nodes import Node
from debye.unaided.splitting import Piece, pieces_of
from debye.unaided.template import Part, Repeat, Slot, Tag
from debye.wrapper.cuts import first_values

LEAST_FILLED = 0.08
_LEAST_PAGES = 0.3
_TELLING_LENGTH = 100
_TITLES = "h2, h3, h4, h5, h6, caption, legend, dt, th, b, strong, label"


@dataclass(eq=False)
class Field:
    """`label` is the constant text before it. `others` are the alternatives that records without it have."""

    slot: Slot
    piece: Piece
    values: dict[int, str]
    label: str
    weight: float
    is_piece: bool
    others: list["Field"] = field(default_factory=list)

    @property
    def is_text(self) -> bool:
        return not self.slot.read.startswith("@")

    @property
    def is_labelled(self) -> bool:
        return self.label.endswith(":") or bool(self.slot.cut) or bool(self.slot.role.labels)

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

    @property
    def fields(self) -> list[Field]:
        return [member for member in self.members if isinstance(member, Field)]

    @property
    def groups(self) -> list["Group"]:
        return [member for member in self.members if isinstance(member, Group)]

    @property
    def weight(self) -> float:
        """How much it says that differs from page to page."""
        return sum(member.weight for member in self.members)


def tabulate(template: Sequence[Part], pages: int) -> Group:
    return _Tabulator(pages).group(None, template, list(range(pages)), "")


@dataclass
class _Passed:
    """The constant texts since the `last` field."""

    texts: list[Slot] = field(default_factory=list)
    last: Slot | None = None

    def restart(self, last: Slot | None) -> None:
        self.texts, self.last = [], last

    def belonging_to(self, slot: Slot) -> list[Slot]:
        """A button names nothing, nor does a unit, which stands nearer to the value before it."""
        return [
            text
            for text in self.texts
            if _is_a_title(text) or not (_is_in(text, "button") or _nearness(text, self.last) > _nearness(text, slot))
        ]


def _nearness(first: Slot, second: Slot | None) -> int:
    """How many ancestors they share."""
    record = next((own for own in first.nodes if second and own in second.nodes), None)
    if second is None or record is None:
        return 0
    return len(set(first.nodes[record].ancestors()).intersection(second.nodes[record].ancestors()))


@dataclass
class _Tabulator:
    pages: int

    def group(self, repeat: Repeat | None, parts: Sequence[Part], owners: list[int], label: str) -> Group:
        group = Group(repeat, owners, label)
        least = len(owners) * (LEAST_FILLED if repeat else _LEAST_PAGES)
        members = _with_alternatives(list(self._members(parts, _Passed())))
        for member in members:
            if isinstance(member, Group):
                group.members += [member] if len(set(member.owners)) >= min(least, self.pages * _LEAST_PAGES) else []
            elif len(member.records) >= least:
                group.members.append(member)
        return group

    def _members(self, parts: Sequence[Part], passed: "_Passed") -> Iterator[Field | Group]:
        for part in parts:
            if isinstance(part, Tag):
                yield from self._members(part.parts, passed)
            elif isinstance(part, Repeat):
                label = _label([slot for slot in passed.texts[-1:] if _is_a_title(slot)], set(part.owners))
                yield from _unwrapped(self.group(part, part.parts, part.owners, label), self.pages)
                passed.restart(None)
            elif fields := self._fields(part, _label(passed.belonging_to(part), set(part.values))):
                yield from fields
                if fields[0].is_text and not part.is_prose:
                    passed.restart(part)
            elif not part.read.startswith("@") and any(map(str.isalpha, next(iter(part.values.values())))):
                passed.texts.append(part)

    def _fields(self, slot: Slot, label: str) -> list[Field]:
        texts = first_values(slot.cut, list(slot.values.values()))
        is_whole = slot.read in ("@href", "@src")
        fields: list[Field] = []
        for piece in [Piece(())] if is_whole else pieces_of(texts):
            cut = zip(slot.values, first_values(piece.cut, texts), strict=True)
            values = {record: value for record, value in cut if value}
            # What follows a label is its value, even if the sample pages all have the same.
            is_labelled = (label.endswith(":") or slot.cut) and slot.read[0] != "@" and not texts[0].endswith(":")
            if weight := self._weight(values, slot.nodes) or 0.01 * bool(
                is_labelled and any(map(str.isalnum, texts[0]))
            ):
                share = 0.1 if slot.read.startswith("@") else 1
                fields.append(Field(slot, piece, values, label, weight * share, bool(fields)))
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


def _is_a_title(slot: Slot) -> bool:
    return next(iter(slot.values.values())).endswith(COLONS) or _is_in(slot, _TITLES)


def _is_in(slot: Slot, selector: str) -> bool:
    return next(iter(slot.nodes.values())).element.closest(selector) is not None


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
        return (
            one.is_text or one.slot.read,
            usual == "number",
            one.slot.role.labels,
            one.slot.role.header,
            one.slot.cut,
            one.piece[1:],
        )

    steps = first.slot.role.steps, second.slot.role.steps
    shared = next((at for at, pair in enumerate(zip(*steps, strict=False)) if pair[0] != pair[1]), min(map(len, steps)))
    is_near = max(map(len, steps)) - shared <= 3 and not any(step.startswith("td ") for step in steps[0][shared:][:1])
    is_exclusive = first.slot is not second.slot and first.records.isdisjoint(second.values)
    has_own_label = first.label != second.label and bool(first.label and second.label)
    return is_near and is_exclusive and not has_own_label and traits(first) == traits(second)
