"""How far apart two values are, in the terms that say whether they belong to one record."""

from bisect import bisect_left, insort
from functools import cached_property
from math import log2

from debye.learning.site import Site
from debye.learning.spots import Spot

_OTHER_BLOCK = 1.5
_OTHER_ROW = 2.0


class Distances:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._known: dict[tuple[int, int], float] = {}

    def between(self, first: Spot, second: Spot) -> float:
        pair = first.element, second.element
        if pair not in self._known:
            site, blocks = self._site, self._blocks
            root = site.common_ancestor(*pair)
            cost = 0.45 * log2(site.size(root)) + _OTHER_BLOCK * (
                root not in pair and self._are_two_records(root, pair)
            )
            if first.element in blocks and second.element in blocks:
                # Lines are all siblings, so their indentation stands in for the tree.
                ours, theirs = blocks[first.element], blocks[second.element]
                cost = 0.0 if ours[0] == theirs[0] else 1.0 + _OTHER_BLOCK * (ours[1] != theirs[1])
                cost += _OTHER_ROW * (ours[0] != theirs[0] and ours[2] and theirs[2])
            self._known[pair] = cost
        return self._known[pair] + 0.35 * log2(1 + abs(first.anchor - second.anchor))

    def _are_two_records(self, root: int, pair: tuple[int, int]) -> bool:
        site = self._site
        first, second = (site.child_toward(root, at) for at in pair)
        is_same_kind = site.tags[first] == site.tags[second] and site.elements[first].attr("class") == site.elements[
            second
        ].attr("class")
        return is_same_kind and min(site.size(first), site.size(second)) > max(
            3, site.size(first) / 2, site.size(second) / 2
        )

    @cached_property
    def _blocks(self) -> dict[int, tuple[int, int, bool]]:
        """For each line and cell of plain text: its line, the line that opens its block, and whether it is a row."""
        site, blocks = self._site, dict[int, tuple[int, int, bool]]()
        lines = sorted(site.select("line[indent]").positions)
        indents = [int(site.elements[at].attr("indent") or 0) for at in lines]
        opener, depth = -1, 0
        for number, (at, indent) in enumerate(zip(lines, indents, strict=True)):
            has_children = indents[number + 1 : number + 2] > [indent]
            if (
                site.tags[at - 1] == "blank"
                or indent < depth
                or (indent == depth and (has_children or indents[number - 1] > indent))
            ):
                opener, depth = at, indent
            is_row = site.elements[at].attr("table") is not None
            blocks |= dict.fromkeys(range(at, site.ends[at]), (at, opener, is_row))
        return blocks


class Cluster:
    """The spots of a record so far. A further one should be near one of them, and not far from the first."""

    def __init__(self, distances: Distances, pivot: Spot) -> None:
        self._distances, self.pivot = distances, pivot
        self._spots = [(pivot.anchor, pivot)]

    def distance(self, spot: Spot) -> float:
        index, between = bisect_left(self._spots, (spot.anchor,)), self._distances.between
        around = [other for _, other in self._spots[max(0, index - 1) : index + 2] if other != spot]
        nearest = min((between(other, spot) for other in around), default=0.0)
        return 0.65 * nearest + 0.35 * between(self.pivot, spot)

    def add(self, spot: Spot) -> None:
        insort(self._spots, (spot.anchor, spot))
