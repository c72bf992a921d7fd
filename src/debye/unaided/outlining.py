"""The part of an inferred template that holds the chosen columns, for people to read."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from debye.unaided.fields import Field
from debye.unaided.nodes import LONGEST_LABEL
from debye.unaided.template import Part, Repeat, Slot, Tag
from debye.wrapper.template import Form, columns_in

# A part's form, and the records that have it.
_Seen = tuple[Form, set[int]]


def outline(template: Sequence[Part], names: Mapping[Field, str], pages: int) -> Form:
    """From the innermost element that holds all the columns."""
    fields: dict[Slot, dict[Field, str]] = {}
    for field, name in names.items():
        fields.setdefault(field.slot, {})[field] = name
    form = Form(parts=_sequence(template, set(range(pages)), fields, False))
    while len(holding := [part for part in form.parts if any(columns_in(part))]) == 1 and holding[0].parts:
        if holding[0].occurs == "repeated" or holding[0].column:
            break
        form = holding[0]
    return replace(form, occurs="once")


def _sequence(
    parts: Sequence[Part], records: set[int], fields: Mapping[Slot, Mapping[Field, str]], in_record: bool
) -> tuple[Form, ...]:
    """Outside the repeated records, a constant is kept only as the label of what follows it."""
    seen = [one for part in parts for one in _forms(part, fields, in_record)]
    has_column = [*(any(columns_in(form)) for form, _ in seen), False]
    if not in_record and any(has_column):
        seen = [one for at, one in enumerate(seen) if has_column[at] or (has_column[at + 1] and _is_label(one[0]))]
    return tuple(form if own >= records else _optional(form) for form, own in _with_choices(seen))


def _is_label(form: Form) -> bool:
    return bool(form.text) or (len(form.parts) == 1 and _is_label(form.parts[0]))


def _optional(form: Form) -> Form:
    return replace(form, occurs="optional") if form.occurs == "once" else Form(occurs="optional", parts=(form,))


def _forms(part: Part, fields: Mapping[Slot, Mapping[Field, str]], in_record: bool) -> Iterator[_Seen]:
    if isinstance(part, Tag):
        if parts := _sequence(part.parts, part.records, fields, in_record):
            yield Form(tag=part.name, parts=parts), part.records
    elif isinstance(part, Repeat):
        form = Form(occurs="repeated", parts=_sequence(part.parts, set(range(len(part.owners))), fields, True))
        if any(columns_in(form)):
            yield form, set(part.owners)
    elif part in fields:
        attribute = part.read[1:] if part.read.startswith("@") else ""
        yield Form(attribute=attribute, parts=tuple(_pieces(part, fields[part]))), set(part.values)
    elif not part.read.startswith("@") and len(texts := set(part.values.values())) == 1:
        yield Form(text=texts.pop()[:LONGEST_LABEL]), set(part.values)


def _pieces(slot: Slot, names: Mapping[Field, str]) -> Iterator[Form]:
    whole, pieces = next((field for field in names if not field.is_piece), None), [one for one in names if one.is_piece]
    yield from (Form(text=mark) for cut in slot.cut if (mark := getattr(cut, "mark", "")))
    if whole and pieces:
        yield Form(column=names[whole], parts=tuple(_between_constants(pieces, names)))
    else:
        yield from _between_constants(list(names), names)


def _between_constants(fields: Sequence[Field], names: Mapping[Field, str]) -> Iterator[Form]:
    constant = ""
    for field in fields:
        before = field.piece.before.strip()
        yield from [Form(text=before)] if before and before != constant else []
        yield Form(column=names[field])
        yield from [Form(text=constant)] if (constant := field.piece.after.strip()) else []


def _with_choices(seen: list[_Seen]) -> list[_Seen]:
    """Parts that fill one column, and that no record has together, are alternatives."""
    kept: list[_Seen] = []
    for form, records in seen:
        columns = set(columns_in(form))
        for at, (other, theirs) in enumerate(kept):
            if records.isdisjoint(theirs) and not columns.isdisjoint(columns_in(other)):
                options = other.parts if other.occurs == "choice" else (other,)
                kept[at] = Form(occurs="choice", parts=(*options, form)), records | theirs
                break
        else:
            kept.append((form, records))
    return kept
