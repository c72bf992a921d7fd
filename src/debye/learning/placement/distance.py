"""How far apart two values are, in the terms that say whether they belong to one record."""

from bisect import bisect_left, insort
from functools import cached_property
from math import log2

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.learning.placement.spots import Spot
from debye.learning.ranking.evidence import Scale, total


class Distances:
    def __init__(self, site: Site, scale: Scale) -> None:
        self._site, self._scale = site, scale
        self._costs: dict[tuple[int, int, int], float] = {}

    def between(self, first: Spot, second: Spot) -> float:
        key = first.element, second.element, abs(first.anchor - second.anchor)
        if key not in self._costs:
            self._costs[key] = -self._scale(self.evidence(first, second))
        return self._costs[key]

    def evidence(self, first: Spot, second: Spot) -> dict[str, float]:
        site, blocks, pair = self._site, self._blocks, (first.element, second.element)
        apart = {"apart: elements between (log)": log2(1 + abs(first.anchor - second.anchor))}
        if first.element in blocks and second.element in blocks:
            # Lines are all siblings, so their indentation stands in for the tree.
            ours, theirs = blocks[first.element], blocks[second.element]
            return apart | {
                "apart: another line": ours[0] != theirs[0],
                "apart: another block of lines": ours[1] != theirs[1],
                "apart: another row": ours[0] != theirs[0] and ours[2] and theirs[2],
            }
        root = site.common_ancestor(*pair)
        return apart | {
            "apart: size of the common element (log)": log2(site.size(root)),
            "apart: past a twin of the other": self._passes_twin(*pair),
            "apart: in two like elements": root not in pair and self._are_two_records(root, pair),
        }

    def _passes_twin(self, reference: int, at: int) -> bool:
        """Whether another record's like of a value stands between it and a later element, which is then that one's."""
        site = self._site
        twins = site.groups(site.sort(reference), "twin", self._role).positions[self._role(reference)]
        following = twins[(index := bisect_left(twins, site.ends[reference])) : index + 1]
        return bool(following) and following[0] < at and self._role(at) != self._role(reference)

    def _role(self, at: int) -> tuple[int, str, int]:
        site = self._site
        return site.paths[at], site.names[at], site.ranks[at] if site.tags[at] in ("td", "th") else 0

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
        lines = members(site.select("line[indent]"))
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

    def references(self, spot: Spot) -> tuple[Spot, Spot]:
        """The nearest spot and the first. A spot's distance from the cluster is the mean of those from the two."""
        index, between = bisect_left(self._spots, (spot.anchor,)), self._distances.between
        around = [other for _, other in self._spots[max(0, index - 1) : index + 2] if other != spot]
        return min(around or [spot], key=lambda other: between(other, spot)), self.pivot

    def distance(self, spot: Spot) -> float:
        nearest, pivot = self.references(spot)
        return (self._distances.between(nearest, spot) + self._distances.between(pivot, spot)) / 2

    def evidence(self, spot: Spot) -> dict[str, float]:
        both = total(self._distances.evidence(other, spot) for other in self.references(spot))
        return {name: amount / 2 for name, amount in both.items()}

    def add(self, spot: Spot) -> None:
        insort(self._spots, (spot.anchor, spot))
