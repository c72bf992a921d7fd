"""Placing loose values: each goes where it is whole, near other columns' values, and like its own column's."""

from collections.abc import Sequence
from typing import NamedTuple

from debye.learning.distance import Distances
from debye.learning.examples import Example
from debye.learning.naming import naming
from debye.learning.placement import Habits, Placed, overlap
from debye.learning.spots import PageText, Spot

_FEW = 40
_EACH_WAY = 3
_ROUNDS = 3
_FAR = 9.0


class Value(NamedTuple):
    """`copy` tells apart the values of a column that were given more than once."""

    column: str
    text: str
    copy: int = 0


def place(values: Sequence[Value], pages: Sequence[PageText]) -> dict[Value, Placed]:
    """The rarest choose first, and then each chooses again in the light of all the others."""
    distances, placed = Distances(pages[0].site), dict[Value, Placed]()
    counts = {value: sum(page.count(value.text) for page in pages) for value in values}
    for _ in range(_ROUNDS):
        for value in sorted(values, key=lambda value: (counts[value], -len(value.text), value)):
            placed.pop(value, None)
            placed[value] = _best(value, counts[value], pages, placed, distances)
    return placed


def spot_of(placed: Placed) -> Spot:
    return next(placed.all_spots())


def _best(
    value: Value, count: int, pages: Sequence[PageText], placed: dict[Value, Placed], distances: Distances
) -> Placed:
    name = (value.column,)
    habits = Habits(pages[0].site, [other for known, other in placed.items() if known.column == value.column])
    columns = len({known.column for known in placed} | {value.column})
    options: list[tuple[float, int, Spot]] = []
    for number, page in enumerate(pages):
        here = {known: spot_of(other) for known, other in placed.items() if other.page is page}
        own = [spot for known, spot in here.items() if known.column == value.column]
        # For each other column's value, how far the nearest of this column is so far.
        company = {
            spot: min([_FAR, *(distances.between(spot, other) for other in own)])
            for known, spot in here.items()
            if known.column != value.column
        }
        spots = page.within(value.text, *page.site.pages.ranges[page.page], _FEW if count <= _FEW or not placed else 2)
        for at in {spot.anchor for spot in company or own} if count > _FEW else ():
            spots += page.near(value.text, at, _EACH_WAY)
        for spot in set(spots):
            away = [distances.between(spot, other) for other in company]
            gain = sum(max(0.0, before - now) for before, now in zip(company.values(), away, strict=True))
            cost = spot.penalty - 1.8 * naming(page, spot, name) - 4.0 * habits.agreement(name, page, spot)
            cost += (
                0.5 * min([_FAR, *away]) - gain / columns + 3.0 * any(overlap(spot, other) for other in here.values())
            )
            options.append((cost, number, spot))
    _, number, spot = min(options)
    return Placed(Example({name: [value.text]}, names=[name]), pages[number], {name: [spot]})
