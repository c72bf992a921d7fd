"""Names for discovered columns: from microdata, labels, table headers, class names, or the kind of value."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from unicodedata import category

from debye.pages.shapes import kind
from debye.unaided.nodes import Node
from debye.unaided.splitting import is_date
from debye.unaided.tables import Field, Group
from debye.wrapper.cuts import After

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_YEAR = re.compile(r"(?:19|20)\d\d")
# Words that speak of looks and layout, not of content.
_LOOKS = frozenset(
    """a active align auto base block body bold border bottom box btn button cell center clear clearfix col color
    column container content dark data default div even field first flex float font full grid hidden icon inline inner
    item js large last left lg light line link list main md medium middle normal nowrap odd outer primary right row
    mini none secondary section size sm small spacing span style td text tiny top tr txt value white wrap wrapper xl
    xs""".split()  # noqa: SIM905
)
_GLUE = frozenset(["and", "at", "for", "in", "of", "on", "or", "out", "the"])
_VALUE_KINDS = {
    "price": re.compile(r"\D{0,3}[$€£¥₹] ?[\d.,]+|[\d., ]+[$€£¥₹]"),
    "percent": re.compile(r"[-+]?[\d.,]+ ?%"),
    "time": re.compile(r"\d\d?:\d\d(?::\d\d)?(?: ?[apAP][mM])?"),
    "email": re.compile(r"\S+@\S+\.\w+"),
    "url": re.compile(r"(?:https?://|www\.)\S+"),
    "phone": re.compile(r"(?=(?:\D*\d){9})\+?[\d ()./-]{9,20}"),
}
_LINKS = {"@href": "url", "@src": "image"}
_LONGEST = 4


def name_columns(group: Group) -> None:
    taken = Counter[str]()
    for member in group.members:
        if isinstance(member, Group):
            name_columns(member)
        name = _field_name(member, group) if isinstance(member, Field) else _group_name(member)
        while taken[name]:
            taken[name] += 1
            name = f"{name}_{taken[name]}"
        taken[name] += 1
        member.name = name


def _slug(text: str) -> str:
    words = _words(text.replace("(s)", "s"))
    is_wordy = any(map(str.isalpha, text)) or _YEAR.fullmatch(text.strip())
    return "_".join(words) if len(words) <= _LONGEST and is_wordy and not _GLUE.issuperset(words) else ""


def _words(text: str) -> list[str]:
    """In lower case. A combining mark is part of its word."""
    return "".join(sign if category(sign)[0] in "LNM" else " " for sign in _HUMP.sub(" ", text)).lower().split()


def _first(names: Iterable[str]) -> str:
    return next(filter(None, map(_slug, names)), "")


def _field_name(field: Field, group: Group) -> str:
    slot, piece = field.slot, field.piece
    nodes = [slot.nodes[record] for record in list(field.values)[:30]]
    if slot.read.startswith("@data-"):
        return _slug(slot.read.removeprefix("@data-"))
    holders = [node.parent or node for node in nodes] if slot.read in ("next text", "rest of line") else nodes
    first_depth = group.repeat.segments[0][0].depth if group.repeat else 2
    cell = nodes[0].document.cell(nodes[0].element)
    is_in_a_row = cell is not None and group.repeat is not None and group.repeat.segments[0][0].tag == "tr"
    under_one_label = {other.slot for other in group.fields if other.slot.role.where == slot.role.where}
    label = _first(
        [
            *(cut.mark for cut in slot.cut if isinstance(cut, After)),
            *([piece.before] if piece.before.strip().endswith((":", "：")) else []),
            *_shared(holders, first_depth, "itemprop", 2),
            nodes[0].element.attr("header") or "",
            *([cell.header] if cell and is_in_a_row else []),
            *([field.label] if field.label.endswith((":", "：")) else []),
            *(
                condition.text
                for condition in slot.role.where[-1:]
                if condition.test == "under" and len(under_one_label) <= 3
            ),
        ]
    )
    by_class = _first(map(_content_words, _shared(holders, first_depth, "class", 3)))
    if slot.read in _LINKS:
        base = label or by_class
        return base if _LINKS[slot.read] in base else "_".join(filter(None, [base, _LINKS[slot.read]]))
    by_value = _kind_of_values(list(field.values.values())[:30])
    beside = _first([piece.after] if by_value == "number" else []) or _first([piece.before])
    is_part = any(other.slot is slot for other in group.fields[: group.fields.index(field)])
    if is_part and by_value == "number" and piece.before in ("$", "€", "£", "¥"):
        return "amount"
    if is_part and (beside or by_value not in ("text", "number")):
        return beside or by_value
    if slot.read.startswith("@"):
        return label or (by_value if by_value not in ("text", "number") else by_class or slot.read[1:])
    is_title = any(
        re.fullmatch(r"h\d|title", step.partition(".")[0][:5].partition(":")[0]) for step in slot.role.steps[-2:]
    )
    plain = "title" if is_title or (nodes[0].tag == "a" and slot.read == "text" and by_value == "text") else by_value
    specific = by_value if by_value not in ("text", "number") else ""
    return label or by_class or specific or beside or _first([field.label] * (not is_title)) or plain


def _shared(nodes: list[Node], first_depth: int, attribute: str, levels: int) -> Iterator[str]:
    """The words of an attribute that all the nodes have, and then those that their parents have."""
    for _ in range(levels):
        words = [(node.element.attr(attribute) or "").split() for node in nodes]
        yield from (word for word in words[0] if all(word in own for own in words))
        if nodes[0].depth <= first_depth + 1:
            return
        nodes = [node.parent or node for node in nodes]


def _content_words(class_name: str) -> str:
    """Nothing for a generated name. In "card__price--sale", the part after the block's name."""
    if any(map(str.isdigit, class_name)):
        return ""
    words = _words(class_name.partition("--")[0].rpartition("__")[2])
    kept = [word for word in words if word not in _LOOKS and len(word) > 2 and re.search("[aeiouy]", word)]
    return " ".join(kept[-2:])


def _kind_of_values(values: list[str]) -> str:
    if is_date(values):
        return "date"
    for name, pattern in _VALUE_KINDS.items():
        if sum(pattern.fullmatch(value) is not None for value in values) >= 0.8 * len(values):
            return name
    return "number" if sum(kind(value) == "number" for value in values) >= 0.8 * len(values) else "text"


def _group_name(group: Group) -> str:
    starts = [segment[0] for segment in group.repeat.segments[:30]] if group.repeat else []
    parents = [node.parent or node for node in starts]
    classes = [*_shared(parents, 0, "class", 1), *_shared(starts, 0, "class", 1)]
    # What stands last before a table's rows is the header of its last column.
    label = "" if starts and starts[0].tag == "tr" and not group.label.endswith(":") else group.label
    return _first([label, *_shared(starts, 0, "itemprop", 1), *map(_content_words, classes)]) or "items"
