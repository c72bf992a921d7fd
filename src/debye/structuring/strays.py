"""Leaving out found values that are likely wrong. A stray one makes a false cycle; a lost one does not."""

from itertools import groupby, pairwise
from math import inf

from debye.indexing.site import Site
from debye.structuring.occurrences import Located, depth_of
from debye.structuring.ranks import at_given_ranks

_RARE = 0.15
_FEWEST_JOINTS = 3


def without_strays(site: Site, located: list[Located]) -> list[Located]:
    return _without_outsiders(site, _without_doubles(at_given_ranks(_without_copies(_without_intruders(located)))))


def _without_intruders(located: list[Located]) -> list[Located]:
    """A rule that finds something in another column's given value is taken to err wherever the two overlap."""
    overlaps, open_values = list[tuple[Located, Located]](), list[Located]()
    for value in (one for one in located if one.is_visible):
        open_values = [one for one in open_values if one.page == value.page and one.end > value.offset]
        for other in (one for one in open_values if one.column != value.column):
            overlaps += [(value, other), (other, value)]
        open_values.append(value)
    shared = {(one.column, other.column) for one, other in overlaps if one.is_given and other.is_given}
    intruding = {(one.column, other.column) for one, other in overlaps if other.is_given} - shared
    strays = {one for one, other in overlaps if (one.column, other.column) in intruding and not one.is_given}
    return [one for one in located if one not in strays]


def _without_copies(located: list[Located]) -> list[Located]:
    """The items of a list never overlap. Of two values of a column that do, the given one stays, or else the first."""
    last, strays = dict[str, Located](), set[Located]()
    for value in (one for one in located if one.is_visible):
        before = last.get(value.column)
        if before and before.page == value.page and before.end > value.offset:
            if not value.is_given:
                strays.add(value)
                continue
            strays.update(() if before.is_given else [before])
        last[value.column] = value
    return [one for one in located if one not in strays]


def _without_doubles(located: list[Located]) -> list[Located]:
    """A column is no list if it seldom repeats."""
    runs: dict[str, list[list[Located]]] = {}
    for (_, column), group in groupby(located, lambda one: (one.page, one.column)):
        runs.setdefault(column, []).append(list(group))
    strays = set[Located]()
    for own in runs.values():
        is_rare = sum(len(run) > 1 for run in own) < _RARE * len(own)
        if is_rare and all(sum(one.is_given for one in run) <= 1 for run in own):
            for run in own:
                kept = next((one for one in run if one.is_given), run[0])
                strays.update(one for one in run if one is not kept)
    return [one for one in located if one not in strays]


def _without_outsiders(site: Site, located: list[Located]) -> list[Located]:
    """A value that stands alone outside the element of all its column's others is of no record, even if given."""
    bonds, lists, columns = dict[Located, int](), set[str](), dict[str, list[Located]]()
    for before, after in (pair for pair in pairwise(located) if pair[0].page == pair[1].page):
        for value in (before, after):
            bonds[value] = max(bonds.get(value, 0), depth_of(site, before, after))
    for (_, column), group in groupby(located, lambda one: (one.page, one.column)):
        columns.setdefault(column, []).extend(run := list(group))
        lists.update([column] if len(run) > 2 else [])
    strays = set[Located]()
    for own in (own for column, own in columns.items() if column not in lists):
        loosest = min(own, key=lambda one: bonds.get(one, 0))
        others = [one for one in own if one is not loosest]
        joints = [depth_of(site, *pair) for pair in pairwise(others) if pair[0].page == pair[1].page]
        if len(joints) >= _FEWEST_JOINTS and bonds.get(loosest, inf) < min(joints):
            strays.add(loosest)
    return [one for one in located if one not in strays]
