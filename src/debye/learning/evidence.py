"""What the examples say about a column, and what a pattern finds for it."""

from dataclasses import dataclass
from typing import NamedTuple

from debye.learning.bitsets import Segments
from debye.learning.examples import Name
from debye.learning.naming import naming
from debye.learning.readings import Reading, readings
from debye.learning.spots import PageText, Spot
from debye.pages.shapes import kind


@dataclass(frozen=True, eq=False)
class Case:
    """One example's word on one column: its values, or none if it is absent.

    `claimed` are the other columns' spots, and `others` their values.
    """

    record: int
    page: PageText
    values: list[str]
    spots: list[Spot]
    claimed: frozenset[Spot]
    others: frozenset[str] = frozenset()


class Found(NamedTuple):
    at: int
    values: list[str]
    resemblance: float


def readings_in(scope: Segments, case: Case, item: int, name: Name) -> list[Reading]:
    """Every fair way to read one of a case's values. Where it was placed has a head start, but may be wrong."""
    placed = case.spots[item]
    home = scope.index(placed.anchor)
    others = [] if home is None else case.page.within(case.values[item], *scope.ranges[home], limit=60)
    # A number does not run on to a second line, and a few one-record pages may never show what does follow it.
    ends_with_line = scope is case.page.site.pages and kind(case.values[item]) == "number"
    found = []
    for spot in dict.fromkeys([placed, *others]):
        if spot.penalty <= placed.penalty + 2.5:
            cost = 0.15 * (spot.penalty - placed.penalty) - 0.2 * naming(case.page, spot, name)
            cost += 0.0 if spot == placed else 0.8 if spot in case.claimed or spot in case.spots else 0.12
            found += [
                reading._replace(cost=reading.cost + cost - 0.1 * (ends_with_line and reading.read == "first line"))
                for reading in readings(case.page, spot)
            ]
    return sorted((reading for reading in found if scope.index(reading.anchor) == home), key=lambda r: r.cost)
