"""The tables of the inferred template: whatever repeats in the markup, and what varies from page to page."""

from collections.abc import Sequence
from math import log2

from debye.indexing.site import Site
from debye.pages.grid import span
from debye.pages.shapes import COLONS, is_wordy
from debye.unaided.complements import complements
from debye.unaided.fields import LEAST_FILLED, Field, Group
from debye.unaided.looks import links_by_wording, texts_by_look
from debye.unaided.raw import PIECE, Member, RawColumn, RawTable, having
from debye.unaided.traits import values_by_trait
from debye.wrapper.cuts import After, Pieces, cut_values, first_values

_FIELDS_UNDER_A_LABEL = 3
_SEEN = 20
_CONTROLS = "a, button, label"
# Elements whose text is one name, whatever words it has.
_NAMES = "a, a > *, h1, h2, h3, h4, h5, h6, tr:has(> td + td + td) > td"
_FINDERS = (texts_by_look, links_by_wording, values_by_trait)


def raw_table(site: Site, group: Group) -> RawTable:
    """Of a repetition, or of the pages."""
    firsts = [segment[0].element for segment in group.repeat.segments] if group.repeat else []
    starts = [site.position[element] for element in firsts] or site.pages.starts
    # What stands last before a table's rows is the header of its last column.
    label = "" if firsts and firsts[0].tag == "tr" and not group.label.endswith(COLONS) else group.label
    table = RawTable("list" if group.repeat else "page", list(group.owners), list(starts), label=label)
    for member in group.members:
        if isinstance(member, Group):
            table.members.append(raw_table(site, member))
        else:
            column = _column(site, member, group)
            table.members.append(_items(member, column) if Pieces in map(type, member.piece.cut) else column)
    if group.repeat:
        table.members += complements(table.columns, len(table.owners))
        holding = {owner for inner in group.groups if len(inner.fields) > 2 for owner in inner.owners}
        for finder in _FINDERS if 2 * len(holding) < len(table.owners) else ():
            table.members += [one for one in finder(site, group.repeat.segments) if _is_often(site, one, table)]
    return table


def _is_often(site: Site, member: Member, table: RawTable) -> bool:
    """Words that are always the same are a label or a button, or else a badge or a value that other pages vary."""
    column, records = next(member.all_columns()), len(having(member))
    first, *others = set(column.values.values())
    is_control = 2 * records > len(table.owners) and site.within(_CONTROLS) >> column.first & 1
    could_vary = member is column and any(map(str.isalnum, first)) and not (first.endswith(COLONS) or is_control)
    return bool(others or could_vary) and records >= max(2, LEAST_FILLED * len(table.owners))


def _column(site: Site, field: Field, group: Group) -> RawColumn:
    origin, slot = (field, *field.others), field.slot
    values = {record: value for one in reversed(origin) for record, value in one.values.items()}
    holders = {record: site.position[one.slot.nodes[record].element] for one in origin[::-1] for record in one.values}
    siblings = [other for other in group.fields if other.slot is slot]
    marks = {
        PIECE: float(field.is_piece),
        "found: a text that has pieces": float(not field.is_piece and len(siblings) > 1),
        "found: running text": float(slot.is_prose),
        "found: text beside other elements": float(slot.read in ("own text", "next text")),
        "found: after a label": float(field.is_labelled),
        "found: in several forms": float(bool(field.others)),
    }
    marks |= _of_piece(field, siblings) if field.is_piece else {}
    label = _label(field, group) if not field.is_piece or field.piece.before.strip().endswith(COLONS) else ""
    column = RawColumn(dict(sorted(values.items())), holders, slot.read, label, marks, origin=origin)
    if group.repeat:
        _fill_down(site, column, len(group.owners))
    return column


def _of_piece(field: Field, siblings: Sequence[Field]) -> dict[str, float]:
    """How cleanly it comes out of its text."""
    edges, values = (field.piece.before, field.piece.after), list(field.values.values())[:_SEEN]
    wholes = [field.slot.values[record] for record in list(field.values)[:_SEEN]]
    rests = {whole.replace(value, "", 1) for whole, value in zip(wholes, values, strict=True)}
    is_named = next(iter(field.slot.nodes.values())).element.matches(_NAMES)
    facts = {
        "all of its text but constant words": len(rests) <= 1 + len(values) // 10,
        "cut inside a word": any(edge in ("-", "/", ":", ",") for edge in edges)
        and not field.piece.before.endswith(COLONS),
        "cut at a word": any(edge.strip().isalpha() for edge in edges),
        "of words, out of a name": is_named and len(rests) > 2 and all(map(is_wordy, [*values, *rests])),
        "cut at a bracket": any(edge.strip()[-1:] in ("(", "[", ")", "]") for edge in edges),
        "with a bracket left open": any(value.count("(") != value.count(")") for value in values),
        "after a currency's sign": field.piece.before in ("$", "€", "£", "¥"),
        "of several cuts (log)": log2(max(1, len(field.piece.cut))),
        "one of many (log)": log2(len(siblings)) / 2,
        "that some texts lack": len(field.values) < len(field.slot.values),
    }
    return {f"found: a piece {name}": float(amount) for name, amount in facts.items()}


def _label(field: Field, group: Group) -> str:
    slot, before = field.slot, field.piece.before.strip()
    under_one_label = {other.slot for other in group.fields if other.slot.role.labels == slot.role.labels}
    labels = [
        *([before] if before.endswith(COLONS) else []),
        *(cut.mark for cut in slot.cut if isinstance(cut, After)),
        *([field.label] if field.label.endswith(COLONS) else []),
        *(slot.role.labels[-1:] if len(under_one_label) <= _FIELDS_UNDER_A_LABEL else ()),
    ]
    return next(iter(labels), "")


def _fill_down(site: Site, column: RawColumn, records: int) -> None:
    """A cell that spans rows serves the records below it too."""
    for record, at in list(column.holders.items()):
        cell = site.elements[at].closest("td,th")
        rows = span(cell, "rowspan") if cell is not None and cell.select_one("table") is None else 1
        for below in range(record + 1, min(records, record + rows)):
            if below in column.values:
                break
            column.values[below], column.holders[below] = column.values[record], at


def _items(field: Field, column: RawColumn) -> RawTable:
    """A text of items between commas."""
    texts = first_values(field.slot.cut, [field.slot.values[record] for record in field.values])
    items = [
        (record, item)
        for record, text in zip(field.values, texts, strict=True)
        for item in cut_values(field.piece.cut, text)
    ]
    starts = [column.holders[record] for record, _ in items]
    column.values, column.holders = dict(enumerate(item for _, item in items)), dict(enumerate(starts))
    return RawTable("list", [record for record, _ in items], starts, [column], column.label)
