"""Placing loose values: each column takes the role on the pages where its values are whole and near the others'.

A column moves as one. Moved one by one, its values would hold each other in the first role that one of them took.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

from debye.indexing.site import Site
from debye.learning.examples.example import Example
from debye.learning.placement.distance import Distances
from debye.learning.placement.naming import naming
from debye.learning.placement.placed import Placed, marks_of, overlap
from debye.learning.placement.spots import PageText, Spot

_FEW = 40
_EACH_WAY = 3
_ROUNDS = 3
_ROLES_TRIED = 6
_FAR = 9.0
_UNLIKE = 4.0
_TAKEN = 5.0
_TWICE = 1.0
_NEIGHBOURS = 3
_ONCE_A_PAGE = 5.5
_Role = frozenset[tuple[object, ...]]


class Value(NamedTuple):
    """`copy` tells apart the values of a column that were given more than once."""

    column: str
    text: str
    copy: int = 0


class _Option(NamedTuple):
    """`company` has the distance to the nearest value of each of the nearest other columns."""

    page: int
    spot: Spot
    role: _Role
    cost: float
    company: dict[Value, float]
    is_alone: bool


def place(values: Sequence[Value], pages: Sequence[PageText]) -> dict[Value, Placed]:
    """The rarest columns choose first, and then each chooses again in the light of all the others."""
    placer, columns = _Placer(values, pages), dict[str, list[Value]]()
    for value in sorted(values, key=lambda value: (placer.counts[value.text], -len(value.text), value)):
        columns.setdefault(value.column, []).append(value)
    for _ in range(_ROUNDS):
        if not sum(placer.moves(own) for own in columns.values()):
            break
    return {
        value: Placed(Example({name: [value.text]}, names=[name]), pages[option.page], {name: [option.spot]})
        for value, option in placer.chosen.items()
        for name in [(value.column,)]
    }


def spot_of(placed: Placed) -> Spot:
    return next(placed.all_spots())


class _Placer:
    def __init__(self, values: Sequence[Value], pages: Sequence[PageText]) -> None:
        self.counts = {value.text: sum(page.count(value.text) for page in pages) for value in values}
        self.chosen: dict[Value, _Option] = {}
        self._pages, self._distances = pages, Distances(pages[0].site, pages[0].scale)
        self._kinds: dict[int, Counter[object]] = {}
        self._near: dict[tuple[str, int], list[Spot]] = {}
        self._judged: dict[tuple[str, Spot], tuple[_Role, float]] = {}

    def moves(self, column: list[Value]) -> bool:
        """Place a column's values anew, and say whether any moved."""
        before = [self.chosen.pop(value, (0, None))[:2] for value in column]
        options = {value.text: list(self._options(value)) for value in column if not value.copy}
        trials = (self._in_role(column, options, role) for role in _likeliest_roles(column, options))
        self.chosen |= min(trials, key=lambda trial: trial[0])[1]
        return before != [self.chosen[value][:2] for value in column]

    def _in_role(
        self, column: list[Value], options: dict[str, list[_Option]], role: _Role
    ) -> tuple[float, dict[Value, _Option]]:
        """Each value earns by coming near other columns' values that have none of this column's near them yet."""
        total, chosen, served = 0.0, dict[Value, _Option](), dict[Value, float]()

        def cost(option: _Option) -> float:
            gain = sum(max(0.0, served.get(other, _FAR) - away) for other, away in option.company.items())
            is_taken = any(o.page == option.page and overlap(o.spot, option.spot) for o in chosen.values())
            # A page's value is given again with each of the page's records, so its spot may serve twice.
            return _cost_in(role, option) + (_TWICE * (not option.is_alone) if is_taken else -0.5 * gain / _NEIGHBOURS)

        choice = {text: sum(option.role == role for option in own) for text, own in options.items()}
        for value in sorted(column, key=lambda value: choice[value.text]):
            best = min(options[value.text], key=cost)
            # The more often a role has the value, the less it says that the value is there.
            total, chosen[value] = total + cost(best) + 0.5 * log2(choice[value.text] or 1), best
            served |= {other: min(away, served.get(other, _FAR)) for other, away in best.company.items()}
        return total, chosen

    def _options(self, value: Value) -> Iterator[_Option]:
        for page in self._pages:
            here = {other: option.spot for other, option in self.chosen.items() if option.page == page.page}
            for spot in sorted(self._spots(value.text, page, {spot.anchor for spot in here.values()})):
                role, cost = self._judge(value.column, page, spot)
                is_alone = self._is_alone(page, spot.element)
                farthest = _ONCE_A_PAGE if is_alone else _FAR
                nearest: dict[str, tuple[float, Value]] = {}
                for other, theirs in here.items():
                    pair = min(farthest, self._distances.between(spot, theirs)), other
                    nearest[other.column] = min(pair, nearest.get(other.column, pair))
                company = {other: away for away, other in sorted(nearest.values())[:_NEIGHBOURS]}
                cost += 0.5 * min([farthest, *company.values()])
                cost += _TAKEN * any(overlap(spot, theirs) for theirs in here.values())
                yield _Option(page.page, spot, role, cost, company, is_alone)

    def _is_alone(self, page: PageText, at: int) -> bool:
        """What has no like on its page belongs to all of the page's records, however far they are."""
        site = page.site
        if page.page not in self._kinds:
            self._kinds[page.page] = Counter(_kind(site, other) for other in range(*site.pages.ranges[page.page]))
        return self._kinds[page.page][_kind(site, at)] == 1

    def _spots(self, text: str, page: PageText, anchors: set[int]) -> set[Spot]:
        is_common = self.counts[text] > _FEW and bool(self.chosen)
        spots = set(page.within(text, *page.site.pages.ranges[page.page], 2 if is_common else _FEW))
        for at in anchors if is_common else ():
            if (text, at) not in self._near:
                self._near[text, at] = page.near(text, at, _EACH_WAY)
            spots.update(self._near[text, at])
        return spots

    def _judge(self, column: str, page: PageText, spot: Spot) -> tuple[_Role, float]:
        if (column, spot) not in self._judged:
            site = page.site
            cell = site.documents[page.page].cell(site.elements[spot.element])
            role = frozenset({*marks_of(page, spot), _kind(site, spot.element), *([(cell.column,)] if cell else [])})
            self._judged[column, spot] = role, spot.penalty - page.scale(naming(page, spot, (column,)))
        return self._judged[column, spot]


def _kind(site: Site, at: int) -> tuple[object, ...]:
    return tuple((site.tags[step], site.elements[step].attr("class")) for step in site.lineage(at))


def _cost_in(role: _Role, option: _Option) -> float:
    return option.cost + _UNLIKE * len(option.role - role) / len(option.role)


def _likeliest_roles(column: list[Value], options: dict[str, list[_Option]]) -> list[_Role]:
    """Of the roles that most of the values have, the cheapest."""
    having = Counter(role for own in options.values() for role in dict.fromkeys(option.role for option in own))
    costs = {
        role: sum(min(_cost_in(role, option) for option in options[value.text]) for value in column)
        for role, _ in having.most_common(10 * _ROLES_TRIED)
    }
    return sorted(costs, key=costs.__getitem__)[:_ROLES_TRIED]
