"""Framings: the guesses at which stretch of the page each example record is."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from debye.learning.examples import Name
from debye.learning.placement import Placed, order_of
from debye.learning.site import Site
from debye.wrapper.patterns import Extent

_MOST_CARRIED = 4
_SIBLINGS_BACK = 3


class Hull(NamedTuple):
    """The smallest element around a record's values, and the first and last elements that they are read from."""

    root: int
    first: int
    last: int


class Framing(NamedTuple):
    """Where each example starts, how far records reach, and which columns lie outside and are carried in."""

    starts: tuple[int, ...]
    extent: Extent
    carried: frozenset[Name]


def hull_of(site: Site, placed: Placed, carried: frozenset[Name]) -> Hull | None:
    spots = list(placed.all_spots(carried))
    if not spots:
        return None
    root = reduce(site.common_ancestor, (spot.element for spot in spots))
    if site.tags[root] == "cell":
        root = site.parents[root]
    return Hull(root, min(spot.anchor for spot in spots), max(spot.anchor for spot in spots))


def carried_sets(examples: Sequence[Placed]) -> list[frozenset[Name]]:
    """None, and then the columns that come first in an example, or last: a heading's, or the page's own."""
    options: list[frozenset[Name]] = [frozenset()]
    for placed in examples:
        names = sorted(placed.spots, key=lambda name: order_of(placed.spots[name][0]))
        most = min(_MOST_CARRIED, len(names) - (not placed.tables))
        options += [frozenset(names[:count]) for count in range(1, most + 1)]
        options += [frozenset(names[-1:])] if most else []
    return list(dict.fromkeys(options))


def framings(site: Site, examples: Sequence[Placed], carried: frozenset[Name]) -> list[Framing]:
    hulls = [hull for placed in examples if (hull := hull_of(site, placed, carried))]
    if len(hulls) < len(examples):
        return []
    found = []
    for model in hulls:
        for extent, start in _own_frames(site, model):
            starts = tuple(start if hull is model else _counterpart(site, start, extent, hull) for hull in hulls)
            if _are_apart(site, starts, hulls, examples, extent):
                found.append(Framing(starts, extent, carried))
    return list(dict.fromkeys(found))


def _own_frames(site: Site, hull: Hull) -> Iterator[tuple[Extent, int]]:
    yield "element", hull.root
    if hull.first > hull.root and site.tags[hull.root] != "line":
        yield "siblings", site.child_toward(hull.root, hull.first)


def _counterpart(site: Site, model: int, extent: Extent, hull: Hull) -> int:
    """The element that is to this example what the model start is to its own."""
    options = site.lineage(hull.root)
    if extent == "siblings":
        tops = options[:-1] if hull.first <= hull.root else [site.child_toward(hull.root, hull.first), *options[:-1]]
        options = []
        for top in tops:
            siblings, index = site.siblings(top)
            options += siblings[max(0, index - _SIBLINGS_BACK) : index + 1][::-1]
    path, classes = site.path(model), site.elements[model].attr("class")

    def fit(at: int) -> tuple[bool, ...]:
        own = site.path(at)
        return own == path, own[:2] == path[:2], own[0] == path[0] and site.elements[at].attr("class") == classes

    # A neighbour that resembles the model more may belong to the record before, so nearness wins a tie.
    fair = [at for at in options if not (site.size(at) > 20 * site.size(model) + 50 and at != options[0])]
    return max(fair, key=fit, default=hull.root)


def _are_apart(site: Site, starts: Sequence[int], hulls: list[Hull], examples: Sequence[Placed], extent: Extent) -> bool:
    """No record starts inside another, unless the two examples show the same record."""
    for start, hull, placed in zip(starts, hulls, examples, strict=True):
        for other, other_placed in zip(starts, examples, strict=True):
            if start < other <= hull.last:
                return False
            theirs = other_placed.example.values
            if start == other and any(theirs.get(name, v) != v and name not in placed.example.lists for name, v in placed.example.values.items()):
                return False
    return True
