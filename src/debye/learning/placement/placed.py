"""An example with a spot for each of its values, and what such examples have in common."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from debye.learning.examples.example import Example, Name
from debye.learning.placement.spots import PageText, Spot
from debye.learning.ranking.evidence import Evidence

_CONTEXT = 24
_DIGITS = re.compile(r"\d+")


@dataclass(eq=False)
class Placed:
    example: Example
    page: PageText
    spots: dict[Name, list[Spot]] = field(default_factory=dict)
    tables: dict[Name, list["Placed"]] = field(default_factory=dict)
    terms: list[Evidence] = field(default_factory=list)
    score: float = 0.0

    def note(self, *terms: Evidence) -> None:
        self.terms += terms
        self.score += sum(map(self.page.scale, terms))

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
    return spot.anchor, spot.start


def overlap(first: Spot, second: Spot) -> bool:
    same_text = first.read == second.read and (not first.read or first.element == second.element)
    return same_text and first.start < second.end and second.start < first.end


def differ(first: Placed, second: Placed) -> bool:
    """Whether two examples cannot show the same record."""
    ours, theirs = first.example, second.example
    return any(theirs.values.get(name, own) != own for name, own in ours.values.items() if name not in ours.lists)


def fit_whole_pages(examples: Sequence[Placed]) -> bool:
    return not any(a.page is b.page and differ(a, b) for a, b in combinations(examples, 2))


def marks_of(page: PageText, spot: Spot) -> set[tuple[object, ...]]:
    """What the places of one column's values tend to share."""
    site, at = page.site, spot.element
    path, name = site.paths[at], site.names[at]
    marks: set[tuple[object, ...]] = {(spot.read, path), (spot.read, site.tags[at], site.tags[site.parents[at]], name)}
    start, end = (0, 0) if spot.read else (page.text_start(at), page.text_end(at))
    if spot.read or (start, end) == (spot.start, spot.end):
        return {*marks, (spot.read, path, name, site.ranks[at])}
    text = page.visible.text
    before = text[max(start, spot.start - _CONTEXT) : spot.start]
    after = text[spot.end : min(end, spot.end + _CONTEXT)]
    return {*marks, ("before", _DIGITS.sub("9", before)[-5:]), ("after", _DIGITS.sub("9", after)[:7])}


class Habits:
    """Where placed examples have each column, and in which order."""

    def __init__(self, placed: Sequence[Placed]) -> None:
        self._marks: dict[Name, set[tuple[object, ...]]] = {}
        self._placed = placed
        self._orders: list[dict[Name, tuple[int, int]]] = []
        for example in placed:
            self._note(example, ())

    def _note(self, placed: Placed, above: Name) -> None:
        self._orders.append({above + name: order_of(spots[0]) for name, spots in placed.spots.items()})
        for name, spots in placed.spots.items():
            self._marks.setdefault(above + name, set()).update(*(marks_of(placed.page, s) for s in spots))
        for name, rows in placed.tables.items():
            for row in rows:
                self._note(row, above + name)

    def precedes(self, first: Name, second: Name) -> bool | None:
        """None unless the examples that have both columns agree."""
        seen = {order[first] < order[second] for order in self._orders if first in order and second in order}
        return seen.pop() if len(seen) == 1 else None

    def contradicts(self, option: Placed) -> bool:
        """Whether the option is another example's record, although one of the two lacks what the other has."""
        spots = set(option.all_spots())
        return any(
            other.page is option.page
            and (spots <= (theirs := set(other.all_spots())) or theirs <= spots)
            and (any(map(option.example.lacks, other.spots)) or any(map(other.example.lacks, option.spots)))
            for other in self._placed
        )

    def agreement(self, name: Name, page: PageText, spot: Spot) -> float:
        """From 0 to 1."""
        marks = marks_of(page, spot) if name in self._marks else set()
        return len(self._marks[name] & marks) / len(marks) if marks else 0.0
