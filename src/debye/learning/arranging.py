"""Placing all the examples together, so that they agree."""

from collections.abc import Sequence

from debye.learning.examples import Example
from debye.learning.placement import Habits, Placed, placements
from debye.learning.site import Site
from debye.learning.spots import PageText

_OPENINGS = 3
_MARGIN = 3.0


def arrangements(
    site: Site, pages: Sequence[PageText], examples: Sequence[Example]
) -> list[tuple[float, list[Placed]]]:
    """A few different placements of all the examples with their costs, cheapest first."""
    found: dict[object, tuple[float, list[Placed]]] = {}
    for opening in _distinct(site, placements(examples[0], pages, Habits(()))):
        placed = [opening]
        for example in examples[1:]:
            placed.append(placements(example, pages, Habits(placed))[0])
        if len(placed) > 1:
            placed[0] = placements(examples[0], pages, Habits(placed[1:]))[0]
        key = tuple((example.page.page, *example.all_spots()) for example in placed)
        found.setdefault(key, (sum(example.cost for example in placed) / len(placed), placed))
    return sorted(found.values(), key=lambda arrangement: arrangement[0])


def _distinct(site: Site, options: list[Placed]) -> list[Placed]:
    """The cheapest placement, and nearly as cheap ones that put most values in other kinds of element."""
    kept: list[tuple[Placed, list[object]]] = []
    for option in options:
        if option.cost > options[0].cost + _MARGIN or len(kept) == _OPENINGS:
            break
        paths: list[object] = [(site.path(spot.element), spot.read) for spot in option.all_spots()]
        if all(2 * sum(a != b for a, b in zip(paths, other, strict=True)) > len(paths) for _, other in kept):
            kept.append((option, paths))
    return [option for option, _ in kept]
