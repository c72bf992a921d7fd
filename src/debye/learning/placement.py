"""Placing examples: which occurrence of each value is the one that the user means.

A placement starts from an occurrence of the record's rarest value and takes each other value where it costs least:
whole, close by, near its column's name, and where the other examples have theirs.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from debye.learning.distance import Cluster, Distances
from debye.learning.examples import Example, Name
from debye.learning.folding import fold
from debye.learning.naming import naming
from debye.learning.spots import INSIDE_WORD, PageText, Spot

_SPOTS_EACH_WAY = 6
_INNER_PIVOTS = 4
_FURTHER_PIVOTS = 24
_SCATTERED = 4.5
_EFFORT = 900
_CONTEXT = 24
_SUBJECT = 6.0
_POINTED = 8.0
_TITLE_REACH = 24
_DIGITS = re.compile(r"\d+")


@dataclass(eq=False)
class Placed:
    example: Example
    page: PageText
    spots: dict[Name, list[Spot]] = field(default_factory=dict)
    tables: dict[Name, list["Placed"]] = field(default_factory=dict)
    cost: float = 0.0

    def all_spots(self, without: frozenset[Name] = frozenset()) -> Iterator[Spot]:
        for name, spots in self.spots.items():
            if name not in without:
                yield from spots
        for rows in self.tables.values():
            for row in rows:
                yield from row.all_spots()

    def placed_values(self, above: Name = ()) -> Iterator[tuple[Name, str, Spot]]:
        for name, spots in self.spots.items():
            yield from ((above + name, *pair) for pair in zip(self.example.values[name], spots, strict=True))
        for name, rows in self.tables.items():
            for row in rows:
                yield from row.placed_values(above + name)


def order_of(spot: Spot) -> tuple[int, int]:
    return spot.anchor, -1 if spot.read else spot.start


def marks_of(page: PageText, spot: Spot) -> set[tuple[object, ...]]:
    """What the places of one column's values tend to share."""
    site, element = page.site, page.site.elements[spot.element]
    path, names = site.path(spot.element), [element.attr(name) for name in ("class", "header", "path")]
    marks: set[tuple[object, ...]] = {(spot.read, path), (spot.read, path[:2], *names)}
    start, end = (0, 0) if spot.read else (page.text_start(spot.element), page.text_end(spot.element))
    if spot.read or (start, end) == (spot.start, spot.end):
        return {*marks, (spot.read, path, *names, site.siblings(spot.element)[1])}
    text = page.visible.text
    before, after = (
        text[max(start, spot.start - _CONTEXT) : spot.start],
        text[spot.end : min(end, spot.end + _CONTEXT)],
    )
    return {*marks, ("before", _DIGITS.sub("9", before)[-5:]), ("after", _DIGITS.sub("9", after)[:7])}


class Habits:
    """Where placed examples have each column, and in which order."""

    def __init__(self, placed: Sequence[Placed]) -> None:
        self._marks: dict[Name, set[tuple[object, ...]]] = {}
        self._placed = placed
        self.precedes: set[tuple[Name, Name]] = set()
        for example in placed:
            self._note(example, ())

    def _note(self, placed: Placed, above: Name) -> None:
        for name, spots in placed.spots.items():
            self._marks.setdefault(above + name, set()).update(*(marks_of(placed.page, s) for s in spots))
            later = (other for other, theirs in placed.spots.items() if order_of(theirs[0]) > order_of(spots[0]))
            self.precedes.update((above + name, above + other) for other in later)
        for name, rows in placed.tables.items():
            for row in rows:
                self._note(row, above + name)

    def contradicts(self, option: Placed) -> bool:
        """Whether the option is another example's record, although one of the two lacks what the other has."""
        spots = set(option.all_spots())
        return any(
            (spots <= (theirs := set(other.all_spots())) or theirs <= spots)
            and other.page is option.page
            and (any(map(option.example.lacks, other.spots)) or any(map(other.example.lacks, option.spots)))
            for other in self._placed
        )

    def agreement(self, name: Name, page: PageText, spot: Spot) -> float:
        """From 0 to 1."""
        marks = marks_of(page, spot) if name in self._marks else set()
        return len(self._marks[name] & marks) / len(marks) if marks else 0.0


class _Placer:
    def __init__(self, page: PageText, habits: Habits, counts: dict[str, int], distances: Distances) -> None:
        self.distances = distances
        self.page, self.habits, self.counts = page, habits, counts
        self._near: dict[tuple[str, int, int], list[Spot]] = {}
        self._costs: dict[tuple[Name, Spot], float] = {}

    def rarest(self, example: Example, above: Name) -> tuple[Name, str]:
        return min(example.leaves(above), key=lambda leaf: (self.counts[leaf[1]], -len(leaf[1])))

    def own_cost(self, name: Name, spot: Spot) -> float:
        if (name, spot) not in self._costs:
            bonus = 1.8 * naming(self.page, spot, name) + 3.0 * self.habits.agreement(name, self.page, spot)
            self._costs[name, spot] = spot.penalty - bonus - _POINTED * self.page.is_pointed_at(name, spot)
        return self._costs[name, spot]

    def place(self, example: Example, above: Name, pivot: Spot, taken: Sequence[Spot]) -> Placed:
        placed, cluster, taken = Placed(example, self.page), Cluster(self.distances, pivot), list(taken)
        pivot_name, pivot_value = self.rarest(example, above)
        reserved = self._reserved(example, above, pivot, taken)
        names = sorted(
            example.values, key=lambda n: (above + n != pivot_name, *self._urgency(example, n, above, pivot))
        )
        # Columns with equal values choose a second time, now that they can see where the others went.
        again = [
            name for name in names[1:] if _is_contested(example, example.values[name][0]) and name not in example.lists
        ]
        costs: dict[Name, float] = {}
        for name in names + again:
            placed.spots.pop(name, None)
            others = [*taken, *reserved, *placed.all_spots()]
            disorder = _Disorder(self.habits, placed, name, above)
            spots: list[Spot] = []
            costs[name] = 0.0
            for value in example.values[name]:
                is_pivot = (above + name, value) == (pivot_name, pivot_value) and pivot not in spots
                options = [pivot] if is_pivot else self._options(example, value, spots[-1] if spots else pivot)
                price, spot = inf, options[0]
                # The rest of the price is never negative, and is dear to work out.
                for least, option in sorted((self.own_cost(above + name, o) + cluster.distance(o), o) for o in options):
                    if least >= price:
                        break
                    least += 2.0 * any(overlap(option, other) for other in others)
                    least += 0.8 * any(order_of(option) > order_of(other) for other in reserved)
                    least += 3.0 * (order_of(option) <= order_of(spots[-1])) if spots else disorder.of(option)
                    price, spot = min((price, spot), (least, option))
                # Between whole placements distance counts for less: a one-record page is spread out by nature.
                costs[name] += price - (0.0 if above else 0.35 * cluster.distance(spot))
                spots.append(spot)
                others.append(spot)
                cluster.add(spot)
            placed.spots[name] = spots
        placed.cost = sum(costs.values())
        taken += placed.all_spots()
        for name, rows in example.tables.items():
            placed.tables[name] = []
            for row in rows:
                inner = self._place_inner(row, above + name, placed, placed.tables[name], cluster, taken)
                placed.tables[name].append(inner)
                taken += inner.all_spots()
                placed.cost += inner.cost
                for spot in inner.all_spots():
                    cluster.add(spot)
        placed.spots = {name: placed.spots[name] for name in example.values}
        return placed

    def _options(self, example: Example, value: str, near: Spot) -> list[Spot]:
        key = (value, near.anchor, _SPOTS_EACH_WAY + 3 * sum(value in own for own in example.values.values()) - 3)
        if key not in self._near:
            self._near[key] = self.page.near(*key)
        return self._near[key]

    def _urgency(self, example: Example, name: Name, above: Name, pivot: Spot) -> tuple[int, float]:
        """Rare values choose first; of columns with one value, the one that is named on the page."""
        value = example.values[name][0]
        options = self._options(example, value, pivot) if _is_contested(example, value) else []
        named = max((naming(self.page, spot, above + name) for spot in options), default=0.0)
        return min(self.counts[value] for value in example.values[name]), -round(named, 1)

    def _reserved(self, example: Example, above: Name, pivot: Spot, taken: Sequence[Spot]) -> list[Spot]:
        """The spots of the inner record that holds the pivot, which the outer record's values should leave alone."""
        rarest = self.rarest(example, above)
        for name, rows in example.tables.items():
            for row in rows:
                if example.values and self.rarest(row, above + name) == rarest:
                    return list(self.place(row, above + name, pivot, taken).all_spots())
        return []

    def _place_inner(
        self, row: Example, name: Name, outer: Placed, earlier: list[Placed], cluster: Cluster, taken: list[Spot]
    ) -> Placed:
        """Inner records tend to follow their outer record's values, and one another."""
        follows = [max(earlier[-1].all_spots(), key=order_of)] if earlier else []
        heads = [min(spots, key=order_of) for spots in outer.spots.values()]
        floor = max(follows or sorted(heads, key=order_of)[:1], key=order_of, default=None)

        def stray(spot: Spot) -> float:
            return cluster.distance(spot) + 2.0 * (floor is not None and order_of(spot) < order_of(floor))

        pivot_name, value = self.rarest(row, name)
        pivots = self.page.near(value, floor.anchor if floor else cluster.pivot.anchor, _SPOTS_EACH_WAY)
        pivots.sort(key=lambda spot: self.own_cost(pivot_name, spot) + stray(spot))
        options = [self.place(row, name, pivot, taken) for pivot in pivots[:_INNER_PIVOTS]]
        if all(map(self._is_scattered, options)):
            # The nearest occurrences may all be in other tables, with other values beside them.
            further = self.page.within(value, *self.page.site.pages.ranges[self.page.page], _FURTHER_PIVOTS)
            options += [self.place(row, name, pivot, taken) for pivot in further if pivot not in pivots[:_INNER_PIVOTS]]
            options = [option for option in options if not self._is_scattered(option)] or options[:_INNER_PIVOTS]
        like_siblings = Habits(earlier)
        for option in options:
            option.cost += stray(min(option.all_spots(), key=order_of))
            option.cost -= 1.5 * sum(
                like_siblings.agreement(key, self.page, spots[0]) for key, spots in option.spots.items()
            )
        return min(options, key=lambda option: option.cost)

    def _is_scattered(self, placed: Placed) -> bool:
        spots = [own[0] for own in placed.spots.values()]
        return any(self.distances.between(spots[0], spot) > _SCATTERED for spot in spots[1:])


class _Disorder:
    """The price of putting a column out of its order: that of the other examples, or else that of the keys.

    The order of keys counts only as a tie-break, and only where the values placed so far follow it.
    """

    def __init__(self, habits: Habits, placed: Placed, name: Name, above: Name) -> None:
        keys = [key for key in placed.example.values if key in placed.spots or key == name]
        orders = {key: order_of(spots[0]) for key, spots in placed.spots.items()}
        steps = [first < second for first, second in pairwise(orders[key] for key in keys if key != name)]
        trusted = min(1.6, 0.3 * len(steps)) if sum(steps) >= 0.8 * len(steps) else 0.05
        self._bounds: list[tuple[tuple[int, int], bool, float]] = []
        for key, order in orders.items():
            before, after = (above + key, above + name), (above + name, above + key)
            if (before in habits.precedes) != (after in habits.precedes):
                self._bounds.append((order, before in habits.precedes, 1.5))
            else:
                self._bounds.append((order, keys.index(key) < keys.index(name), trusted))

    def of(self, spot: Spot) -> float:
        broken = [price for order, earlier, price in self._bounds if (order < order_of(spot)) != earlier]
        return max(broken, default=0.0) + 0.1 * sum(price for price in broken if price > 1)


def _is_contested(example: Example, value: str) -> bool:
    return sum(value in own for own in example.values.values()) > 1


def overlap(first: Spot, second: Spot) -> bool:
    same_text = first.read == second.read and (not first.read or first.element == second.element)
    return same_text and first.start < second.end and second.start < first.end


def _is_about(page: PageText, values: list[str], pages: Sequence[PageText]) -> bool:
    """Whether the page's title has one of the values and most other titles do not.

    A record's own page spreads it out, so a compact copy among another page's related items would otherwise win.
    """
    keys = [key for value in values if len(key := fold(value)[:_TITLE_REACH]) > 5]
    return any(key in page.title and 2 * sum(key in other.title for other in pages) <= len(pages) for key in keys)


def placements(example: Example, pages: Sequence[PageText], habits: Habits) -> list[Placed]:
    """The ways to place an example, cheapest first."""
    values = list(dict.fromkeys(value for _, value in example.leaves()))
    distances = Distances(pages[0].site)
    pivots: list[tuple[float, _Placer, Spot]] = []
    for page in pages:
        if all(map(page.count, values)):
            placer = _Placer(page, habits, {value: page.count(value) for value in values}, distances)
            name, value = placer.rarest(example, ())
            spots = page.within(value, *page.site.pages.ranges[page.page], limit=_EFFORT // 3)
            pivots += [(placer.own_cost(name, spot), placer, spot) for spot in spots]
    pivots = sorted(pivots, key=lambda pivot: pivot[0])
    pivots = [pivot for pivot in pivots if pivot[2].penalty < INSIDE_WORD - 1.5] or pivots
    found = [placer.place(example, (), spot, ()) for _, placer, spot in pivots[: max(8, _EFFORT // len(values))]]
    for placed in found:
        placed.cost += 8 * habits.contradicts(placed) - _SUBJECT * _is_about(placed.page, values, pages)
    return sorted(found, key=lambda placed: placed.cost)
