"""Page order, for records that are not one element each and for values that stand outside their record."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from parsel import Selector

from debye.exporting.helpers.reading import first_words
from debye.exporting.helpers.values import every

Select = Callable[[str], list[Selector]]
Found = list[tuple[Selector, list[str]]]


@lru_cache(maxsize=1)
def numbered(root: Any) -> dict[Any, int]:
    elements = (element for top in (root, *root.itersiblings()) for element in top.iter())
    return {element: number for number, element in enumerate(elements)}


def position(node: Selector) -> int:
    return numbered(node.root.getroottree().getroot())[node.root]


def end_of(element: Any) -> int:
    """The position just past the element and all that is in it."""
    while len(element):
        element = element[-1]
    return numbered(element.getroottree().getroot())[element] + 1


@lru_cache(maxsize=64)
def cached(select: Select, query: str) -> list[Selector]:
    return select(query)


class Span:
    """A stretch of the page. It gives those matches of a selector on the whole page that begin in it."""

    def __init__(self, page: Selector, start: int, end: int) -> None:
        self.page, self.start, self.end = page, start, end

    def css(self, query: str) -> list[Selector]:
        return self.own(cached(self.page.css, query))

    def xpath(self, query: str) -> list[Selector]:
        return self.own(cached(self.page.xpath, query))

    def own(self, nodes: list[Selector]) -> list[Selector]:
        return nodes[bisect_left(nodes, self.start, key=position) : bisect_left(nodes, self.end, key=position)]


def bounds(part: Any) -> tuple[int, int]:
    return (position(part), end_of(part.root)) if isinstance(part, Selector) else (part.start, part.end)


def spans(page: Selector, starts: Iterable[Selector], until: str, outer: Any = None) -> list[Span]:
    """From each start to the next, but no further than the end of the start "itself", its "parent" or the "page"."""
    nodes = sorted({node.root: node for node in starts}.values(), key=position)
    last, found = bounds(page if outer is None else outer)[1], []
    for node, following in zip_longest(nodes, nodes[1:]):
        limit = {"itself": node.root, "parent": node.root.getparent(), "page": None}[until]
        end = last if following is None else position(following)
        found.append(Span(page, position(node), end if limit is None else min(end, end_of(limit))))
    return found


def heading(node: Selector, select: Select, query: str) -> str:
    """The first words of the last match above the node that has any."""
    found = cached(select, query)
    above = reversed(found[: bisect_right(found, position(node), key=position)])
    return next(filter(None, map(first_words, above)), "")[:80]


def in_page_order(*rules: Iterable[tuple[Selector, Iterable[str]]]) -> Found:
    """Each node with its values, from the first rule that gives it any."""
    found: dict[int, tuple[Selector, list[str]]] = {}
    for node, texts in (pair for rule in rules for pair in rule):
        if values := every(texts):
            found.setdefault(position(node), (node, values))
    return [found[at] for at in sorted(found)]


def values_in(found: Found) -> list[str]:
    return [value for _, values in found for value in values]


def nearest(found: Found, record: Any, outer: Any) -> list[str]:
    """The record's own values, or else the last ones above it, or else the page's only ones."""
    (start, end), (top, bottom) = bounds(record), bounds(outer)
    at = bisect_left(found, start, key=lambda pair: position(pair[0]))
    below = [pair for pair in found[at : at + 1] if position(pair[0]) < bottom]
    above = [pair for pair in found[:at][-1:] if position(pair[0]) >= top]
    own = [pair for pair in below if position(pair[0]) < end]
    return values_in(own or above or (below if len(found) == 1 else []))
