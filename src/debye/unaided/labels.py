"""Values that stand after a label, as in a table of facts, a `dl`, or a line such as "Height: 1.96 m"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from debye.indexing.site import Site
from debye.pages.shapes import COLONS
from debye.pages.text import BLOCKS
from debye.unaided.nodes import LONGEST_LABEL, Node
from debye.unaided.raw import RawColumn
from debye.wrapper.conditions import label as plain_label

_LINE = re.compile(r"([^\W\d][^:：.!?]{1,30}?)\s*[:：](?!//|(?<=\d.)\d)\s*(\S.*)")
_LONGEST_VALUE = 600
_MOST_WORDS = 5
_FEWEST_PAIRS = 3
_LEAST_PAGES = 0.3


class _Fact(NamedTuple):
    label: str
    node: Node
    read: str
    value: str
    how: str


def labelled_columns(site: Site, roots: Sequence[Node]) -> Iterator[RawColumn]:
    """Of the pages as records. A label that a page has again and again belongs to the records of a list."""
    by_label: dict[str, dict[int, _Fact]] = {}
    for page, root in enumerate(roots):
        facts = [fact for fact in _facts(site, root) if len(fact.value) < _LONGEST_VALUE and _is_label(fact.label)]
        values = Counter(label for label, _ in {(plain_label(fact.label), fact.value) for fact in facts})
        for fact in facts:
            if values[plain_label(fact.label)] < _FEWEST_PAIRS:
                by_label.setdefault(plain_label(fact.label), {}).setdefault(page, fact)
    for own in by_label.values():
        if len(own) >= _LEAST_PAGES * len(roots):
            first = next(iter(own.values()))
            yield RawColumn(
                {page: fact.value for page, fact in own.items()},
                {page: site.position[fact.node.element] for page, fact in own.items()},
                label=first.label,
                marks={f"found: {first.how}": 1.0},
            )


def is_marked(column: RawColumn) -> bool:
    """Whether a colon or a tag says that what stands before it is a label."""
    return any(column.marks.get(f"found: after {how}") for how in ("a marked label", "a colon in a line"))


def _is_label(text: str) -> bool:
    return text[:1].isalpha() and len(text) <= LONGEST_LABEL and len(text.split()) <= _MOST_WORDS


def _facts(site: Site, root: Node) -> Iterator[_Fact]:
    """Those whose label has an element of its own come first, since their values end more surely."""
    nodes = [node for node in root.descendants() if node.size]
    for node in nodes:
        filled = [child for child in node.children if child.size]
        for child, following in zip(filled, [*filled[1:], None], strict=False):
            if child.size <= LONGEST_LABEL:
                yield from _after(site, child, following, len(filled) == 2 and child is filled[0])
    for node in nodes:
        if node.is_inline and (node.tag in BLOCKS or (node.parent and not node.parent.is_inline)):
            text = site.text(site.position[node.element], "lines")
            for found in filter(None, map(_LINE.fullmatch, text.split(" \n "))):
                yield _Fact(found[1], node, "lines", found[2], "after a colon in a line")


def _after(site: Site, node: Node, following: Node | None, opens_a_pair: bool) -> Iterator[_Fact]:
    text = site.text(at := site.position[node.element])
    has_mark = text.endswith(COLONS) or node.tail.startswith(COLONS) or node.tag in ("th", "dt")
    if has_mark and node.tag not in BLOCKS and (rest := site.text(at, "rest of line").lstrip(":： ")):
        yield _Fact(text, node, "rest of line", rest, "after a marked label")
    elif following and following.tag not in ("th", "dt") and (has_mark or (opens_a_pair and _is_among_pairs(node))):
        value = site.text(site.position[following.element]) if following.size < _LONGEST_VALUE else ""
        if value and not value.endswith(COLONS):
            yield _Fact(text, following, "text", value, "after a marked label" if has_mark else "second of a pair")


def _is_among_pairs(node: Node) -> bool:
    pair = node.parent
    if pair is None or pair.parent is None or node.element.matches("a, :has(a)"):
        return False
    alike = (one for one in pair.parent.children if one.tag == pair.tag)
    return sum(sum(bool(child.size) for child in one.children) == 2 for one in alike) >= _FEWEST_PAIRS
