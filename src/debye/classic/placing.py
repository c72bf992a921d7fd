"""Placing an example in the source text, as the user of the original tools did by marking it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log1p

from debye.classic.finding import Finder, Spot
from debye.learning.examples.example import Example, Name
from debye.model.errors import ExampleError
from debye.model.wording import quoted
from debye.wrapper.text_rules import Field

_ANCHORS = 30
_NEIGHBOURS = 8
_OUT_OF_ORDER = 0.7


@dataclass
class Placed:
    example: Example
    spots: dict[Name, list[Spot]] = field(default_factory=dict)
    rows: dict[Name, list["Placed"]] = field(default_factory=dict)
    cost: float = 0.0

    def leaves(self, above: Name = ()) -> Iterator[tuple[Name, Spot]]:
        for name, spots in self.spots.items():
            yield from ((above + name, spot) for spot in spots)
        for name, rows in self.rows.items():
            for row in rows:
                yield from row.leaves(above + name)

    def order(self) -> list[Name]:
        leaves = list(self.leaves())
        return sorted(self.example.names, key=lambda own: min(s for name, s in leaves if name[: len(own)] == own))


def place(example: Example, pages: Sequence[Finder], title: str) -> tuple[Finder, Placed]:
    """On the first page that has all its values."""
    values = [value for _, value in example.leaves()]
    for page in pages:
        if all(map(page.spots, values)):
            return page, _place(example, page, None, set())
    lost = next((pair for pair in example.leaves() if not any(page.spots(pair[1]) for page in pages)), None)
    if lost is None:
        raise ExampleError(f"{title} has values from several pages. Take all of an example's values from one.")
    raise ExampleError(
        f"{title}: {quoted(lost[1])}, of the column {'.'.join(lost[0])!r}, is not in the source text of the pages. "
        "Copy it from a page."
    )


def _place(example: Example, page: Finder, near: int | None, taken: set[int]) -> Placed:
    """The rarest value is the anchor, and the others take the spots nearest to it. `taken` holds starts."""
    own = [(name, value) for name, values in example.values.items() for value in values]
    placed = Placed(example)
    if own:
        rarest = min(range(len(own)), key=lambda at: len(page.spots(own[at][1])))
        anchors = sorted(page.spots(own[rarest][1]), key=lambda spot: _cost(spot, near, True, taken))[:_ANCHORS]
        inner = [value for rows in example.tables.values() for _, value in rows[0].leaves()]
        options = []
        for anchor in anchors:
            cost, spots = _around(anchor, rarest, [*(value for _, value in own), *inner], page, taken)
            options.append((cost + _cost(anchor, near, True, taken), spots))
        placed.cost, spots = min(options)
        for (name, _), spot in zip(own, spots, strict=False):
            placed.spots.setdefault(name, []).append(spot)
            taken.add(spot.start)
        near = spots[rarest].start
    for name, rows in example.tables.items():
        placed.rows[name] = [_place(row, page, near, taken) for row in rows]
    return placed


def _around(anchor: Spot, rank: int, values: list[str], page: Finder, taken: set[int]) -> tuple[float, list[Spot]]:
    total, chosen, used = 0.0, list[Spot](), [anchor]
    for index, value in enumerate(values):
        spots = page.spots(value)
        middle = bisect_left(spots, anchor)
        costs = (
            (_cost(spot, anchor.start, index > rank, taken) + 100 * any(_overlap(spot, one) for one in used), spot)
            for spot in spots[max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS]
        )
        cost, spot = (0.0, anchor) if index == rank else min(costs)
        total += cost
        chosen.append(spot)
        used.append(spot)
    return total, chosen


def _cost(spot: Spot, near: int | None, is_later: bool, taken: set[int]) -> float:
    """Examples tend to list their values in the page's order."""
    distance = 0 if near is None else log1p(abs(spot.start - near)) + _OUT_OF_ORDER * ((spot.start > near) != is_later)
    return spot.cost + distance + 100 * (spot.start in taken)


def _overlap(first: Spot, second: Spot) -> bool:
    return first.start < second.end and second.start < first.end


def fields_of(examples: Sequence[Example], placed: Sequence[Placed], above: Name = ()) -> tuple[Field, ...]:
    """The examples' columns, with no rules yet: in the order of the placed ones, or else as the examples have them."""
    orders = [row.order() for row in placed]
    names: list[Name] = []
    for order in [*sorted(orders, key=len, reverse=True), *sorted((e.names for e in examples), key=len, reverse=True)]:
        for previous, name in zip([None, *order], order, strict=False):
            if name not in names:
                names.insert(0 if previous is None else names.index(previous) + 1, name)
    fields = []
    for name in names:
        rows = [row for example in examples for row in example.tables.get(name, ())]
        has_text = any(name in example.values for example in examples)
        if (rows and has_text) or any(other != name and other[: len(name)] == name for other in names):
            raise ExampleError(
                f"The column {'.'.join(above + name)!r} has different types in different examples, "
                "which only the default method allows. Give each type a column of its own."
            )
        inner = fields_of(rows, [row for outer in placed for row in outer.rows.get(name, ())], above + name)
        fields.append(Field(name, many=any(name in example.lists for example in examples), columns=inner))
    return tuple(fields)
