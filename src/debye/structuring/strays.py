"""Keeping the matches that stand where the given values do. A stray one makes a false cycle; a lost one does not."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from debye.indexing.site import Site


class _Step(NamedTuple):
    """An element on the way down from the root. `rank` counts among the siblings of its tag."""

    at: int
    classes: tuple[str, ...]
    rank: int


class _Route(NamedTuple):
    """What the ways to a column's given values share at each level. A rank is None where they differ."""

    classes: list[set[str]]
    ranks: list[int | None]


class Routes:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._ranks: dict[int, int] = {}

    def kept(self, matches: Mapping[str, Sequence[int]], given: Mapping[str, Sequence[int]]) -> dict[str, set[int]]:
        """For each column, its matches that are reached as its given values are.

        A block at another rank counts too if several columns are found in it: it is a further record.
        """
        off_rank = {column: self._off_rank(matches[column], given[column]) for column in matches}
        columns_in: dict[int, set[str]] = {}
        for column, own in off_rank.items():
            for block in {block for blocks in own.values() for block in blocks}:
                columns_in.setdefault(block, set()).add(column)
        return {
            column: {at for at, blocks in own.items() if all(len(columns_in[block]) > 1 for block in blocks)}
            for column, own in off_rank.items()
        }

    def _off_rank(self, matches: Sequence[int], given: Sequence[int]) -> dict[int, list[int]]:
        """For each match on a known route, the elements on its way that are not at the route's rank."""
        by_tags: dict[tuple[str, ...], list[list[_Step]]] = {}
        for at in dict.fromkeys(given):
            by_tags.setdefault(self._tags(at), []).append(self._steps(at))
        routes = {tags: _route(ways) for tags, ways in by_tags.items()}
        found = {}
        for at in matches:
            if route := routes.get(self._tags(at)):
                steps = self._steps(at)
                if all(classes.issubset(step.classes) for classes, step in zip(route.classes, steps, strict=True)):
                    pairs = zip(route.ranks, steps, strict=True)
                    found[at] = [step.at for rank, step in pairs if rank not in (None, step.rank)]
        return found

    def _tags(self, at: int) -> tuple[str, ...]:
        return tuple(self._site.tags[above] for above in self._site.lineage(at))

    def _steps(self, at: int) -> list[_Step]:
        site = self._site
        return [
            _Step(above, tuple((site.elements[above].attr("class") or "").split()), self._rank(above))
            for above in site.lineage(at)
        ]

    def _rank(self, at: int) -> int:
        if at not in self._ranks:
            siblings = self._site.siblings(at)[0]
            alike = (other for other in siblings if self._site.tags[other] == self._site.tags[at])
            self._ranks.update((other, rank) for rank, other in enumerate(alike))
        return self._ranks.get(at, 0)


def _route(ways: list[list[_Step]]) -> _Route:
    route = _Route([], [])
    for level, steps in enumerate(zip(*ways, strict=True)):
        witnesses, rank = len({step.at for step in steps}), steps[0].rank
        # Far above a value, one element's class is as likely a state, such as "odd", as a name.
        names = steps[0].classes[: None if witnesses > 2 else 1 if level < 2 else 0]
        shared = set(names).intersection(*(step.classes for step in steps))
        route.classes.append({name for name in shared if not any(map(str.isdigit, name))})
        # Two firsts are no evidence: people pick the first item of a list.
        is_fixed = witnesses > (1 if rank else 2) and all(step.rank == rank for step in steps)
        route.ranks.append(rank if is_fixed else None)
    return route
