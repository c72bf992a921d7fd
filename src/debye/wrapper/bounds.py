"""Where a table's records begin and end on one page, and which record each element is in."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import compress, repeat
from operator import attrgetter, le, lt
from typing import Any

from debye.pages.document import Document
from debye.pages.html import Element, Node
from debye.wrapper.patterns import Extent

# The elements that are in a record, and the index of each one's record: a range if each record has one.
Dealt = tuple[list[Element], Sequence[int]]
_NOWHERE = -1


class Bounds:
    """Records as disjoint ranges of element positions, the outer record that holds each, and its first element."""

    elements: Sequence[Element] = ()

    def __init__(self, starts: list[int], ends: list[int], owners: list[int]) -> None:
        self.starts, self.ends, self.owners = starts, ends, owners

    def deal(self, document: Document, elements: list[Element]) -> Dealt:
        starts, ends = self.starts, self.ends
        positions = list(map(document.position.__getitem__, elements))
        if len(positions) == len(starts) and all(map(le, starts, positions)) and all(map(lt, positions, ends)):
            return elements, range(len(starts))
        ranks = list(map(bisect_right, repeat(starts), positions))
        inside = list(map(lt, positions, map([0, *ends].__getitem__, ranks)))
        return list(compress(elements, inside)), [rank - 1 for rank in compress(ranks, inside)]

    def each_within_itself(self) -> "Bounds":
        """Those of an inner table that has no starts."""
        return Bounds(self.starts, self.ends, list(range(len(self.owners))))


class _WholePage(Bounds):
    def deal(self, document: Document, elements: list[Element]) -> Dealt:
        return elements, [0] * len(elements)

    def each_within_itself(self) -> Bounds:
        return self


WHOLE_PAGE = _WholePage([0], [sys.maxsize], [0])


class Started(Bounds):
    """Records that begin at these of the `elements` that are in an outer record.

    Positions need every element of the page numbered, which can cost more than all the rest. But most records are
    whole subtrees, and then an element finds its record among its ancestors. So positions wait until they are needed.
    """

    def __init__(self, document: Document, elements: list[Element], extent: Extent, outer: Bounds) -> None:
        self._document, self._extent, self._outer = document, extent, outer
        self.elements, owners = outer.deal(document, elements)
        self.owners = list(owners)
        self._subtrees = None if document.is_numbered else self._as_subtrees()
        self._dealt: dict[int, tuple[list[Element], Dealt]] = {}

    @cached_property
    def starts(self) -> list[int]:  # type: ignore[override]
        return list(map(self._document.position.__getitem__, self.elements))

    @cached_property
    def ends(self) -> list[int]:  # type: ignore[override]
        end_of = self._document.end
        if self._extent == "element":
            ends = list(map(end_of, self.elements))
        elif self._extent == "onward":
            ends = [sys.maxsize] * len(self.elements)
        else:
            parents = [element.parent or element for element in self.elements]
            ends = list(map({parent: end_of(parent) for parent in set(parents)}.__getitem__, parents))
        return list(map(min, ends, [*self.starts[1:], sys.maxsize], map(self._outer.ends.__getitem__, self.owners)))

    def deal(self, document: Document, elements: list[Element]) -> Dealt:
        if elements is self.elements:
            return elements, range(len(elements))
        # A link's text and its address are read from the same list. It is kept, so that its id stays its own.
        if id(elements) not in self._dealt:
            dealt = self._subtrees.deal(elements) if self._subtrees else super().deal(document, elements)
            self._dealt[id(elements)] = elements, dealt
        return self._dealt[id(elements)][1]

    def _has_whole_elements(self, elements: Sequence[Element]) -> bool:
        return self._subtrees is not None and self._subtrees.cut_short.keys().isdisjoint(elements)

    def _as_subtrees(self) -> "_Subtrees | None":
        """None where a record's end depends on that of its outer record."""
        outer, extent = self._outer, self._extent
        if outer is WHOLE_PAGE:
            return None if extent == "onward" else _Subtrees(self.elements, with_siblings=extent == "siblings")
        is_whole = extent == "element" and isinstance(outer, Started) and outer._has_whole_elements(self.elements)
        return _Subtrees(self.elements, with_siblings=False) if is_whole else None


class _Subtrees:
    """Records as whole subtrees, but for the elements that are `cut_short` because the next record starts in them."""

    def __init__(self, starts: Sequence[Element], *, with_siblings: bool) -> None:
        self._each = list(range(len(starts)))
        self._roots: dict[Node | None, int] = dict(zip(starts, self._each, strict=True))
        self._above: dict[Node | None, int] = {None: _NOWHERE}
        self.cut_short: dict[Node, int] = {}
        for node in set(map(_ancestor(1), starts)):
            while node not in self._above:
                self._above[node] = _NOWHERE
                node = node.parent
        for index, start in enumerate(starts) if with_siblings else ():
            self._add_siblings(start, index)
        for root in self._roots.keys() & self._above.keys():
            index = self._roots.pop(root)
            self._add_up_to(starts[index + 1], root, index)
        self._known = self._roots | self._above
        self._whole_starts = None if self.cut_short else starts

    def _add_siblings(self, node: Node | None, index: int) -> None:
        roots, above = self._roots, self._above
        while node not in above and node is not None:
            node = node.next_sibling
            if type(node) is Element and roots.setdefault(node, index) != index:
                break

    def _add_up_to(self, node: Any, root: Node | None, index: int) -> None:
        """All that comes before the node in the root."""
        while node != root:
            self._roots.update((sibling, index) for sibling in node.previous_siblings if type(sibling) is Element)
            node = node.parent
            self.cut_short[node] = index

    def deal(self, elements: list[Element]) -> Dealt:
        above = self._at_usual_height(elements)
        if above == self._whole_starts:
            return elements, range(len(elements))
        indexes: list[Any] = list(map(self._roots.get, above))
        if None in indexes:
            known, cut_short = self._known.get, self.cut_short.get
            for at in [at for at, index in enumerate(indexes) if index is None]:
                node: Any = elements[at]
                index = cut_short(node)
                while index is None and (index := known(node)) is None:
                    node = node.parent
                indexes[at] = index
            if _NOWHERE in indexes:
                inside = [index != _NOWHERE for index in indexes]
                return list(compress(elements, inside)), list(compress(indexes, inside))
        return elements, range(len(indexes)) if indexes == self._each else indexes

    def _at_usual_height(self, elements: list[Element]) -> list[Any]:
        """A column's elements are mostly equally deep in their records. The ancestor of each at that height."""
        node: Any = elements[len(elements) // 2] if elements else None
        height = 0
        while node not in self._known:
            node, height = node.parent, height + 1
        try:
            return list(map(_ancestor(height), elements)) if height else elements
        except AttributeError:  # one of them has fewer ancestors
            return [None] * len(elements)


@lru_cache(maxsize=64)
def _ancestor(height: int) -> Callable[[Element], Any]:
    return attrgetter(".".join(["parent"] * height))
