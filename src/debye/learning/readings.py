"""The ways to read a spot: an element, what to read from it, and where in that text the value lies."""

from typing import NamedTuple

from debye.learning.folding import fold, unfold
from debye.learning.site import Site
from debye.learning.spots import PageText, Spot
from debye.pages.text import BLOCKS, OUTSIDE_READERS

_READER_COSTS = {
    "text": 0.0,
    "first line": 0.08,
    "own text": 0.13,
    "lines": 0.1,
    "next text": 0.12,
    "rest of line": 0.05,
    "section": 0.15,
}
_PARTIAL = 0.45
_WHOLE_LINE = 0.2
_ANCESTORS_TRIED = 2
# For reading more than is needed: an outer element's text, or several lines run together.
_ROUNDABOUT = 0.25
# Outside a table, plain text falls into cells by the accidents of its spacing.
_LOOSE_CELL = 0.5


class Reading(NamedTuple):
    """`span` counts in the padded text that cuts see."""

    anchor: int
    read: str
    text: str
    span: tuple[int, int]
    cost: float

    @property
    def is_whole(self) -> bool:
        return self.span == (1, len(self.text) + 1)

    @property
    def value(self) -> str:
        return self.text[self.span[0] - 1 : self.span[1] - 1]


def readings(page: PageText, spot: Spot) -> list[Reading]:
    """Cheapest first."""
    site = page.site
    if spot.read:
        options = [(spot.element, spot.read, 0.0)]
    else:
        options = [(spot.element, read, 0.0) for read in _READER_COSTS if read not in OUTSIDE_READERS]
        if spot.anchor != spot.element:
            options += [(spot.anchor, read, 0.0) for read in OUTSIDE_READERS]
        for level, (inner, outer) in enumerate(zip(line := site.lineage(spot.element), line[1:], strict=False), 1):
            if level > _ANCESTORS_TRIED or (site.tags[inner] in BLOCKS and site.size(outer) > site.size(inner) + 1):
                break
            options += [(outer, "text", 0.07 * level), (outer, "first line", 0.07 * level)]
            siblings, index = site.siblings(inner)
            if index:
                options.append((siblings[index - 1], "rest of line", 0.1 * level))
    found = [reading for option in options if (reading := _reading(page, spot, *option))]
    return sorted(found, key=lambda reading: reading.cost)


def _reading(page: PageText, spot: Spot, anchor: int, read: str, cost: float) -> Reading | None:
    text = page.site.text(anchor, read)
    start = spot.start
    if not spot.read:
        folded, value = fold(text), page.visible.text[spot.start : spot.end]
        if read == "own text":
            start = folded.find(value) if page.visible.pieces[page.visible.piece_at(start)].element == anchor else -1
            start = spot.start - page.visible.offsets[page.visible.piece_at(spot.start)] if start >= 0 else -1
        else:
            start -= page.text_end(anchor) if read in OUTSIDE_READERS else page.text_start(anchor)
        if start < 0 or not folded.startswith(value, start):
            return None
    span = unfold(text, start, start + spot.end - spot.start)
    if span is None:
        return None
    left_over = len(text) - (span[1] - span[0])
    if read == "lines" and text[span[0] : span[1]] in text.split(" \n ") and left_over:
        return Reading(anchor, read, text, (span[0] + 1, span[1] + 1), cost + _WHOLE_LINE)
    cost += _READER_COSTS.get(read, 0.0) + (_PARTIAL + min(0.15, left_over / 1000) if left_over else 0.0)
    if (
        not spot.read
        and anchor < spot.element
        and read not in OUTSIDE_READERS
        and not _is_loose_cell(page.site, spot.element)
    ):
        cost += _ROUNDABOUT * (text != page.site.text(spot.element))
    if left_over and read != "lines" and not spot.read:
        lines = page.site.text(spot.element, "lines")
        is_in_one_line = "\n" in lines and text[span[0] : span[1]] in lines
        cost += is_in_one_line * (_ROUNDABOUT if read == "text" else 0.12 * (":" in text[: span[0]]))
    if left_over and _is_loose_cell(page.site, anchor):
        cost += _LOOSE_CELL
    return Reading(anchor, read, text, (span[0] + 1, span[1] + 1), cost)


def _is_loose_cell(site: Site, at: int) -> bool:
    return site.tags[at] == "cell" and site.elements[at].attr("header") is None
