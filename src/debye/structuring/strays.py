"""Leaving out found values that are likely wrong. A stray one makes a false cycle; a lost one does not."""

from bisect import bisect_left
from itertools import groupby, pairwise, permutations
from math import inf

from debye.indexing.site import Site
from debye.structuring.occurrences import Located, depth_of

_RARE = 0.15
_FEWEST_JOINTS = 3


def without_strays(site: Site, located: list[Located]) -> list[Located]:
    return _without_outsiders(site, _without_doubles(_without_turns(_without_intruders(located))))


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


def _without_turns(located: list[Located]) -> list[Located]:
    """A rule finds two columns if it gives just so many values for each of another, and the given are at one rank."""
    columns: dict[str, list[Located]] = {}
    for value in located:
        columns.setdefault(value.column, []).append(value)
    strays, pages = set[Located](), len({one.page for one in located})
    for own, other in permutations(columns.values(), 2):
        times = len(own) // len(other)
        ranks = [at % times for at, one in enumerate(own) if one.is_given] if times > 1 else []
        is_regular = len(other) > pages and [one.page for one in own] == [o.page for o in other for _ in range(times)]
        if is_regular and _is_one_rank(ranks):
            between = {bisect_left(own, later) - bisect_left(own, one) for one, later in pairwise(other)}
            strays.update(one for at, one in enumerate(own) if between == {times} and at % times != ranks[0])
    return [one for one in located if one not in strays]


def _is_one_rank(ranks: list[int]) -> bool:
    """Two firsts are no evidence: people pick the first item of a list."""
    return len(set(ranks)) == 1 and len(ranks) > (1 if ranks[0] else 2)


def _without_doubles(located: list[Located]) -> list[Located]:
    """A column is no list if it seldom repeats, or always equally often with its given values at one rank."""
    runs: dict[str, list[list[Located]]] = {}
    for (_, column), group in groupby(located, lambda one: (one.page, one.column)):
        runs.setdefault(column, []).append(list(group))
    strays, pages = set[Located](), len({one.page for one in located})
    for own in runs.values():
        given = [[rank for rank, one in enumerate(run) if one.is_given] for run in own]
        ranks = [rank for run in given for rank in run]
        is_rare = sum(len(run) > 1 for run in own) < _RARE * len(own)
        is_fixed = _is_one_rank(ranks) and len(own) > pages and len(set(map(len, own))) == 1
        if (is_rare or is_fixed) and all(len(run) <= 1 for run in given):
            for run, shown in zip(own, given, strict=True):
                kept = run[shown[0] if shown else ranks[0] if is_fixed else 0]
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
