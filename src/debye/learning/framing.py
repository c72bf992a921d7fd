"""Framings: the guesses at which stretch of the page each example record is."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from debye.learning import css
from debye.learning.examples import Name
from debye.learning.features import compound
from debye.learning.placement import Placed, order_of
from debye.learning.site import Site
from debye.learning.spots import Spot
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
    """The columns that come first in an example, or last: a heading's, or the page's own."""
    options: list[frozenset[Name]] = []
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
        for extent, start in _own_frames(site, _whole_row(site, model) if carried else model):
            starts = tuple(start if hull is model else _counterpart(site, start, extent, hull) for hull in hulls)
            if _are_apart(starts, hulls, examples):
                found.append(Framing(starts, extent, carried))
    even = [framing for framing in found if len({len(site.path(start)) for start in framing.starts}) == 1]
    return list(dict.fromkeys(even or found))


def onward_framing(site: Site, examples: Sequence[Placed], to_beat: float) -> list[Framing]:
    """Each record runs from its first value to the next one's, whatever the markup between them."""
    firsts = [min(placed.all_spots(), key=order_of) for placed in examples]
    hulls = [hull for placed in examples if (hull := hull_of(site, placed, frozenset()))]
    starts = tuple(spot.anchor for spot in firsts)
    repeats = _count_alike(site, starts[0]) > max(1, to_beat)
    return [Framing(starts, "onward", frozenset())] if repeats and _are_apart(starts, hulls, examples) else []


def fits_whole_pages(examples: Sequence[Placed]) -> bool:
    """Whether each example could be a whole page: no two that differ share one."""
    return not any(a.page is b.page and _differ(a, b) for a, b in combinations(examples, 2))


def _differ(first: Placed, second: Placed) -> bool:
    ours, theirs = first.example, second.example
    return any(theirs.values.get(name, own) != own for name, own in ours.values.items() if name not in ours.lists)


def may_carry(site: Site, examples: Sequence[Placed], framing: Framing, to_beat: float) -> bool:
    """Either examples share the values, or carrying them could give more than `to_beat` records of several columns."""
    uses: dict[Name, set[tuple[Spot, int]]] = {name: set() for name in framing.carried}
    is_outside = False
    for start, placed in zip(framing.starts, examples, strict=True):
        end = site.ends[start if framing.extent == "element" else site.parents[start]]
        for name in framing.carried & placed.spots.keys():
            uses[name].add((placed.spots[name][0], start))
            is_outside = is_outside or not start <= placed.spots[name][0].anchor < end
    if not is_outside or all(len({spot for spot, _ in found}) < len(found) for found in uses.values()):
        return is_outside
    own_columns = max(len(placed.spots.keys() - framing.carried) for placed in examples)
    if reaches_back(site, examples, framing):
        return own_columns > 1 or site.tags[framing.starts[0]] == "tr"
    return own_columns > 1 and _count_alike(site, framing.starts[0]) > to_beat


def reaches_back(site: Site, examples: Sequence[Placed], framing: Framing) -> bool:
    """Whether an example takes a value from before a sibling that is built like its own start."""
    for start, placed in zip(framing.starts, examples, strict=True):
        siblings, index = site.siblings(start)
        anchors = [placed.spots[name][0].anchor for name in framing.carried & placed.spots.keys()]
        if (
            index
            and anchors
            and max(anchors) < start
            and framing.extent == "element"
            and _has_own_columns(site, placed, framing)
        ):
            before = siblings[index - 1]
            is_alike = compound(site, before) == compound(site, start) and len(site.children(before)) >= len(
                site.children(start)
            )
            if is_alike and site.tags[start] in ("tr", "li", "line"):
                return True
    return False


def _whole_row(site: Site, hull: Hull) -> Hull:
    """A lone cell beside carried ones belongs to its row."""
    row = next((at for at in site.lineage(hull.root)[:3] if site.tags[at] == "tr"), hull.root)
    return hull if hull.first < hull.last else Hull(row, row, hull.last)


def _own_frames(site: Site, hull: Hull) -> Iterator[tuple[Extent, int]]:
    yield "element", hull.root
    if hull.first > hull.root and site.tags[hull.root] != "line":
        start = site.child_toward(hull.root, hull.first)
        within = sum(
            start <= at <= hull.last and compound(site, at) == compound(site, start) for at in site.children(hull.root)
        )
        has_more = any(
            site.tags[at] == site.tags[start] and not start <= at <= hull.last for at in site.children(hull.root)
        )
        if has_more or _count_alike(site, start) > within * _count_alike(site, hull.root):
            yield "siblings", start


def _count_alike(site: Site, at: int) -> int:
    outer = [css.name(tag) for tag in site.path(at)[:0:-1]]
    return len(site.select(" > ".join([*outer, compound(site, at)])).positions)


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


def _are_apart(starts: Sequence[int], hulls: list[Hull], examples: Sequence[Placed]) -> bool:
    """No record starts inside another, unless the two examples show the same record."""
    return not any(
        start < other <= hull.last or (start == other and _differ(placed, other_placed))
        for start, hull, placed in zip(starts, hulls, examples, strict=True)
        for other, other_placed in zip(starts, examples, strict=True)
    )


def _has_own_columns(site: Site, placed: Placed, framing: Framing) -> bool:
    """Values from different rows of one table column are a list of facts, and none is carried into another's row."""
    cell_of = site.documents[placed.page.page].cell
    cells = {name: cell_of(site.elements[spots[0].element]) for name, spots in placed.spots.items()}
    carried, own = (
        {c.column for n, c in cells.items() if c and (n in framing.carried) == side} for side in (True, False)
    )
    return carried.isdisjoint(own) and (len(own) != 1 or len(carried) == len(framing.carried))
