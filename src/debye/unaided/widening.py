"""Records that the alignment split up, because they have different parents or differ in their parts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from debye.indexing.classes import class_kind
from debye.pages.html import Element
from debye.unaided.namesakes import records_around
from debye.unaided.nodes import Node, likeness, usual_profile
from debye.unaided.template import Part, Repeat, Tag, repeat_of

_LEAST_PROFILE = 3
_ALIKE = 0.35
_ALIKE_UNNAMED = 0.75
_MOST_TIMES = 6


def widened(template: Sequence[Part], roots: Sequence[Node]) -> Iterator[Repeat]:
    """For each repetition of single elements, one of all that share a class with them and are built much like them.

    Then those that the template lacks.
    """
    by_name: dict[tuple[str, str], list[Node]] = {}
    for node in (node for root in roots for node in root.descendants() if node.size):
        for name in _names(node):
            by_name.setdefault((node.tag, name), []).append(node)
    repeats = [
        [segment[0] for segment in one.segments] for one in _repeats(template) if max(map(len, one.segments)) == 1
    ]
    known = set(map(frozenset, repeats))
    for nodes in repeats:
        usual = usual_profile(nodes[:: 1 + len(nodes) // 50])
        shared = [
            name for name, count in Counter(n for node in nodes for n in _names(node)).items() if count == len(nodes)
        ]
        options = (
            _alike(by_name[nodes[0].tag, name], usual, _ALIKE_UNNAMED if name.startswith(">") else _ALIKE)
            for name in shared
            if len(by_name.get((nodes[0].tag, name), ())) > len(nodes)
        )
        wider = max(options, key=len, default=[]) if len(usual) >= _LEAST_PROFILE else []
        if len(nodes) < len(wider) <= _MOST_TIMES * len(nodes) and frozenset(wider) not in known:
            known.add(frozenset(wider))
            yield repeat_of(wider)
    yield from (repeat_of(nodes) for nodes in records_around(by_name.values()) if frozenset(nodes) not in known)


def aligned_rows(template: Sequence[Part], roots: Sequence[Node], tables: Iterable[list[Element]]) -> Iterator[Repeat]:
    """A repetition of each table's rows, if the template has none of just those."""
    nodes = {node.element: node for root in roots for node in root.descendants() if node.tag == "tr"}
    known = {frozenset(segment[0] for segment in one.segments) for one in _repeats(template)}
    for rows in tables:
        if (own := [nodes[row] for row in rows if row in nodes]) and frozenset(own) not in known:
            yield repeat_of(own)


def _names(node: Node) -> list[str]:
    """With no class of its own, it goes by its parent's name."""
    own = [name for name in dict.fromkeys(node.classes) if class_kind(name) != "state class"]
    return [*own, f"> {node.parent.name}"] if node.parent else own


def _repeats(parts: Sequence[Part]) -> Iterator[Repeat]:
    for part in parts:
        yield from [part] if isinstance(part, Repeat) else []
        yield from _repeats(part.parts) if isinstance(part, Repeat | Tag) else ()


def _alike(nodes: Sequence[Node], usual: frozenset[str], least: float) -> list[Node]:
    """The outermost of them."""
    alike = dict.fromkeys(node for node in nodes if likeness(node.profile, usual) >= least)
    return [node for node in alike if not any(above in alike for above in node.ancestors())]
