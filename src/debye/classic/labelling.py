"""From all the records of some pages to WIEN's labels: the stretch of source that each value takes up."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, product, takewhile
from typing import NamedTuple

from debye.classic.finding import TAG, Finder, Spot
from debye.learning.examples.example import Example
from debye.model.prefixes import shared_start
from debye.pages.text import BLOCKS
from debye.wrapper.text_rules import Field, Route
from debye.wrapper.textual.source import Hit

# A value that a record lacks is an empty text.
Values = list[tuple[Route, str]]
_SPOT_WEIGHT = 0.3
_SIGNS_BEFORE, _SIGNS_AFTER = 8, 3
_LOOKED_BACK = 200
# By whether the page is HTML. In plain text, a line break is a delimiter and no padding.
_PADDING = {True: r"(?:\s|&nbsp;|&#160;)*+", False: r"[ \t]*+"}


class Labelled(NamedTuple):
    page: Finder
    hits: list[Hit]


class Unplaced(Exception):
    """No page that is left has the values of the example with this index in order."""

    def __init__(self, index: int) -> None:
        self.index = index


def labellings(fields: tuple[Field, ...], examples: Sequence[Example], pages: Sequence[Finder]) -> list[list[Labelled]]:
    """The examples are in page order, page by page. A missing value may be a blank on the page, or not there at all."""
    dealt = list(_dealt([list(_values(fields, example, ())) for example in examples], list(pages)))
    plain = _placed([(page, [pair for pair in values if pair[1]]) for page, values in dealt])
    settings = {route: _shared_setting(plain, route) for route in {hit.route for _, hits in plain for hit in hits}}
    blanks = [_with_blanks(own, values, settings) for own, (_, values) in zip(plain, dealt, strict=True)]
    found = [blanks, plain] if blanks != plain else [plain]
    for labelled, route in product(found, sorted(settings)):
        _even_out(labelled, route)
    return found


def _placed(dealt: list[tuple[Finder, Values]]) -> list[Labelled]:
    """Of a value's spots, the one in its column's usual setting wins."""
    choices = [(page, [route for route, _ in values], _choices(page, values)) for page, values in dealt]
    totals, settings = Counter[Route](), Counter[tuple[Route, str]]()
    for page, routes, options in choices:
        totals.update(routes)
        for route, spots in zip(routes, options, strict=True):
            settings.update({(route, side) for spot in spots for side in _setting(page, spot)})
    labelled = []
    for page, routes, options in choices:
        costs = [
            {
                spot: _SPOT_WEIGHT * spot.cost - sum(settings[route, s] for s in _setting(page, spot)) / totals[route]
                for spot in spots
            }
            for route, spots in zip(routes, options, strict=True)
        ]
        hits = [Hit(spot.start, spot.end, route) for spot, route in zip(_cheapest(costs), routes, strict=True)]
        labelled.append(Labelled(page, hits))
    return labelled


def _values(fields: tuple[Field, ...], example: Example, above: Route) -> Iterator[tuple[Route, str]]:
    for index, field in enumerate(fields):
        missing = [] if field.many or field.columns else [""]
        yield from (((*above, index), value) for value in example.values.get(field.name, missing))
        for row in example.tables.get(field.name, ()):
            yield from _values(field.columns, row, (*above, index))


def _dealt(records: list[Values], pages: list[Finder]) -> Iterator[tuple[Finder, Values]]:
    """Each time, the page that holds the longest run of the next records."""
    done = 0
    while done < len(records):
        runs = [_run(page, records[done:]) for page in pages]
        if not any(runs):
            raise Unplaced(done)
        yield pages.pop(runs.index(max(runs))), [pair for values in records[done : done + max(runs)] for pair in values]
        done += max(runs)


def _run(page: Finder, records: list[Values]) -> int:
    at = 0
    for count, values in enumerate(records):
        for value in (value for _, value in values if value):
            if not (later := _from(page.spots(value), at)):
                return count
            at = min(spot.end for spot in later)
    return len(records)


def _from(spots: list[Spot], at: int) -> list[Spot]:
    return spots[bisect_left(spots, (at,)) :]


def _choices(page: Finder, values: Values) -> list[list[Spot]]:
    """For each value, the spots that leave room for the values before and after it."""
    options, at = [], 0
    for _, value in values:
        options.append(_from(page.spots(value), at))
        at = min(spot.end for spot in options[-1])
    at = len(page.text)
    for spots in reversed(options):
        spots[:] = [spot for spot in spots if spot.end <= at]
        at = spots[-1].start
    return options


def _setting(page: Finder, spot: Spot) -> tuple[str, str]:
    before, after = page.text[max(0, spot.start - 80) : spot.start], page.text[spot.end : spot.end + 80]
    return f"{''.join(before.split())[-_SIGNS_BEFORE:]} ", f" {''.join(after.split())[:_SIGNS_AFTER]}"


def _cheapest(costs: list[dict[Spot, float]]) -> list[Spot]:
    """One spot for each value, in order, by dynamic programming. Ties go to the earlier spot."""
    steps: list[dict[Spot, tuple[float, Spot]]] = [{Spot(0, 0): (0.0, Spot(0, 0))}]
    for own in costs:
        earlier = sorted(steps[-1], key=lambda spot: spot.end)
        ends, best = [spot.end for spot in earlier], list(accumulate(((steps[-1][s][0], s) for s in earlier), min))
        ways = {spot: best[bisect_right(ends, spot.start) - 1] for spot in own}
        steps.append({spot: (round(cost + own[spot], 6), before) for spot, (cost, before) in ways.items()})
    path = [min(steps[-1], key=lambda spot: steps[-1][spot][0])]
    for step in reversed(steps[2:]):
        path.append(step[path[-1]][1])
    return path[::-1]


def _shared_setting(labelled: list[Labelled], route: Route) -> re.Pattern[str]:
    """What stands before all of a column's values, and the beginning of what follows them, with nothing between."""
    before, after = list[str](), list[str]()
    for page, hits in labelled:
        for at, hit in enumerate(hits):
            if hit.route == route:
                start, end = hit.start - len(_space_before(page, hit)), hit.end + len(_space_after(page, hit))
                before.append(page.text[max(hits[at - 1].end if at else 0, start - _LOOKED_BACK) : start][::-1])
                after.append(page.text[end : end + _SIGNS_AFTER])
    padding = _PADDING[labelled[0].page.is_html]
    return re.compile(rf"{re.escape(shared_start(before)[::-1])}{padding}(?={re.escape(shared_start(after))})")


def _with_blanks(labelled: Labelled, values: Values, settings: dict[Route, re.Pattern[str]]) -> Labelled:
    page, filled, hits = labelled.page, labelled.hits[::-1], list[Hit]()
    for route, value in values:
        low, high = hits[-1].end if hits else 0, filled[-1].start if filled else len(page.text)
        if value:
            hits.append(filled.pop())
        elif blank := settings[route].search(page.text, low, high):
            hits.append(Hit(blank.end(), blank.end(), route))
    return Labelled(page, hits)


def _even_out(labelled: list[Labelled], route: Route) -> None:
    """Tags and white space that only some of a column's values have around them are no delimiter, so they go inside."""
    own = [(page, hits, at) for page, hits in labelled for at, hit in enumerate(hits) if hit.route == route]

    def widen(margins: Iterable[tuple[int, int]]) -> None:
        for (page, hits, at), (before, after) in zip(own, margins, strict=True):
            wider = Hit(hits[at].start - before, hits[at].end + after, route)
            low, high = hits[at - 1].end if at else 0, hits[at + 1].start if hits[at + 1 : at + 2] else len(page.text)
            hits[at] = wider if low < wider.start and wider.end < high else hits[at]

    tags = [list(_enclosing_tags(page, hits[at])) for page, hits, at in own]
    usual = BLOCKS | set.intersection(*({name for name, _ in pairs} for pairs in tags))
    widen([("", (0, 0)), *takewhile(lambda pair: pair[0] not in usual, pairs)][-1][1] for pairs in tags)
    before = _unshared([_space_before(page, hits[at]) for page, hits, at in own])
    after = _unshared([_space_after(page, hits[at])[::-1] for page, hits, at in own])
    widen(zip(before, after, strict=True))


def _unshared(texts: list[str]) -> list[int]:
    shared = len(shared_start(texts))
    return [len(text) - shared for text in texts]


def _enclosing_tags(page: Finder, hit: Hit) -> Iterator[tuple[str, tuple[int, int]]]:
    """From the inside out, the name of each element that holds just the value, and how far it reaches each way."""
    wider = hit
    while page.is_html:
        before = page.opening_before(wider.start - len(_space_before(page, wider)))
        after = TAG.match(page.text, wider.end + len(_space_after(page, wider)))
        if not (before and after and after[1] and before[1].lower() == after[2].lower()):
            return
        wider = Hit(before.start(), after.end(), hit.route)
        yield before[1].lower(), (hit.start - wider.start, wider.end - hit.end)


def _space_before(page: Finder, hit: Hit) -> str:
    return next(re.finditer(rf"{_PADDING[page.is_html]}\Z", page.text[max(0, hit.start - _LOOKED_BACK) : hit.start]))[0]


def _space_after(page: Finder, hit: Hit) -> str:
    return next(re.compile(_PADDING[page.is_html]).finditer(page.text, hit.end))[0]
