"""The placed values in page order, scored by their links: records are compact, and repeat one order of columns."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from debye.indexing.site import Site
from debye.learning.placement.distance import Distances
from debye.learning.placement.placed import overlap
from debye.learning.placement.spots import Spot
from debye.learning.ranking.evidence import Evidence, Scale

# From this distance on, further is no worse.
_FAR = 9.0
_FAR_IF_ALONE = 5.5
_STOPS_EACH_WAY = 6
_NEIGHBOURS = 3


class Stop(NamedTuple):
    """A column's value at a spot. Stops sort in page order. One that `is_alone` has no kin on its page."""

    page: int
    offset: int
    is_visible: bool
    spot: Spot
    column: str
    is_alone: bool


class _Link(NamedTuple):
    """`habits` are what other links may have in common with it, each with the score of being the first to have it."""

    score: float
    habits: tuple[tuple[Hashable, float], ...]


_NO_LINK = _Link(0.0, ())


class Chain:
    """A stop's score depends on which others are there, so a total is only a guide between two ways to place a few."""

    def __init__(self, site: Site, scale: Scale) -> None:
        self._site, self._scale, self._distances = site, scale, Distances(site, scale)
        self._pages: list[list[Stop]] = [[] for _ in site.documents]
        self._columns: dict[tuple[int, str], list[Stop]] = {}
        self._habits = Counter[Hashable]()
        self._links: dict[tuple[Stop | None, Stop | None], _Link] = {}

    def gain(self, stop: Stop) -> float:
        """What the stop would add to the score."""
        score, changes = self._change(stop)
        score += self._scale(self._company(stop, bool(changes)))
        for (habit, price), change in changes.items():
            count = self._habits.get(habit, 0)
            score += price * ((count + change > 0) - (count > 0))
        return score

    def add(self, stop: Stop) -> float:
        gain = self.gain(stop)
        self._habits.update({habit: change for (habit, _), change in self._change(stop)[1].items()})
        insort(self._pages[stop.page], stop)
        insort(self._columns.setdefault((stop.page, stop.column), []), stop)
        return gain

    def remove(self, stop: Stop) -> float:
        """What it had added."""
        for stops in (self._pages[stop.page], self._columns[stop.page, stop.column]):
            del stops[bisect_left(stops, stop)]
        self._habits.subtract({habit: change for (habit, _), change in self._change(stop)[1].items()})
        return self.gain(stop)

    def _company(self, stop: Stop, is_new: bool) -> Evidence:
        """A value earns by coming near other columns' values that have none of its column near them yet."""
        between, farthest = self._distances.between, _FAR_IF_ALONE if stop.is_alone else _FAR
        nearest: dict[str, tuple[float, Stop]] = {}
        for other in _around(self._pages[stop.page], stop, _STOPS_EACH_WAY):
            if other.column != stop.column:
                pair = min(farthest, between(stop.spot, other.spot)), other
                nearest[other.column] = min(pair, nearest.get(other.column, pair))
        company, fellows = sorted(nearest.values())[:_NEIGHBOURS], self._columns.get((stop.page, stop.column), [])
        gain = 0.0
        for away, other in company if is_new else ():
            served = min([_FAR, *(between(own.spot, other.spot) for own in _around(fellows, other, 1))])
            gain += max(0.0, served - away)
        return {
            "loose: distance from another column": company[0][0] if company else farthest,
            "loose: nearer than the column's other values": gain,
        }

    def _change(self, stop: Stop) -> tuple[float, dict[tuple[Hashable, float], int]]:
        stops = self._pages[stop.page]
        at = bisect_left(stops, stop)
        before, after = stops[at - 1] if at else None, stops[at] if at < len(stops) else None
        if after == stop:
            # A page's value is given again with each of the page's records, so its spot may serve twice.
            evidence = {"loose: on a spot that its column has already": 1.0, "loose: once on a page": stop.is_alone}
            return self._scale(evidence), {}
        score, changes = 0.0, dict[tuple[Hashable, float], int]()
        for sign, pair in ((1, (before, stop)), (1, (stop, after)), (-1, (before, after))):
            link = self._links.get(pair) or self._links.setdefault(pair, self._link(*pair))
            score += sign * link.score
            for habit in link.habits:
                changes[habit] = changes.get(habit, 0) + sign
        return score, changes

    def _link(self, first: Stop | None, second: Stop | None) -> _Link:
        """None is an edge of the page."""
        if first is None and second is None:
            return _NO_LINK
        order = (first and first.column, second and second.column)
        habits: list[tuple[Hashable, float]] = [(order, self._scale({"loose: a new order of two columns": 1.0}))]
        if first is None or second is None:
            return _Link(self._scale({"loose: distance from the value before": _FAR / 2}), (*habits,))
        site, is_shared = self._site, overlap(first.spot, second.spot)
        joint = site.paths[site.common_ancestor(first.spot.element, second.spot.element)]
        habits.append(((*order, joint), self._scale({"loose: a new joint of two columns": 1.0})))
        evidence = {
            "loose: distance from the value before": min(_FAR, self._distances.between(first.spot, second.spot)),
            "place: another value's": is_shared,
            "loose: on another column's spot": is_shared,
        }
        return _Link(self._scale(evidence), (*habits,))


def _around(stops: list[Stop], stop: Stop, each_way: int) -> list[Stop]:
    at = bisect_left(stops, stop)
    return stops[max(0, at - each_way) : at + each_way]
