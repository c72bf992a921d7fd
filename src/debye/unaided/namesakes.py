"""Records found from below: the elements of one name, each with as much around it as holds no other.

An alignment from the root loses a list if anything above it is misjudged, and this needs none.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from debye.unaided.nodes import Node

_FEWEST_ON_A_PAGE = 3
_FEWEST_NAMES = 2
_MOST_SETS = 6


def records_around(namesakes: Iterable[Sequence[Node]]) -> list[list[Node]]:
    """The fullest sets of records that several names lead to, each in page order."""
    votes = Counter(tuple(own) for nodes in namesakes if (own := _lifted(nodes)))
    agreed = {frozenset(own): own for own, count in votes.items() if count >= _FEWEST_NAMES}
    # An optional part leads to some of the records.
    whole = [
        own
        for nodes, own in agreed.items()
        if not any(nodes < wider and votes[own] <= votes[agreed[wider]] for wider in agreed)
    ]
    return [list(own) for own in sorted(whole, key=_size, reverse=True)[:_MOST_SETS]]


def _size(nodes: Iterable[Node]) -> int:
    return sum(node.size for node in nodes)


def _lifted(namesakes: Sequence[Node]) -> list[Node]:
    alike = set(namesakes)
    if len(alike) < _FEWEST_ON_A_PAGE * len({node.page for node in alike}):
        return []
    nodes = [node for node in namesakes if alike.isdisjoint(node.ancestors())]
    held = Counter(above for node in nodes for above in node.ancestors())
    by_way: dict[tuple[str, ...], list[Node]] = {}
    for node in nodes:
        while node.parent and held[node.parent] == 1:
            node = node.parent
        by_way.setdefault((node.tag, *(above.name for above in node.ancestors())), []).append(node)
    # A menu may use the name too.
    own = max(by_way.values(), key=_size)
    return own if len(own) >= _FEWEST_ON_A_PAGE * len({node.page for node in own}) else []
