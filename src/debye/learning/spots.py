"""Where a value occurs on a page, and how well each occurrence looks like a value."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from debye.learning.examples import Name
from debye.learning.folding import fold, spellings, unfold
from debye.learning.site import Site
from debye.pages.html import Element, Text
from debye.pages.shapes import TOKEN
from debye.pages.text import UNSEEN

_UNLIKELY_ATTRIBUTES = frozenset({"class", "style", "width", "height", "colspan", "rowspan", "size", "border"})
_SCANNED_EACH_WAY = 300
INSIDE_WORD = 6.0


class Spot(NamedTuple):
    """One occurrence. `read` is "" in the visible text; otherwise the value is in that reading of the element.

    Offsets count folded characters. `anchor` is the earliest element from which the value may be read.
    """

    element: int
    start: int
    end: int
    read: str
    anchor: int
    penalty: float


class _Piece(NamedTuple):
    element: int
    read: str
    text: str
    previous: int


class _Haystack:
    """Pieces of text in page order, folded and joined so that a search is one `str.find`."""

    def __init__(self, pieces: list[_Piece], places: list[int], glue: str) -> None:
        self.pieces, self.places = pieces, places
        folded = [fold(piece.text) + glue for piece in pieces]
        self.offsets = [0]
        for text in folded:
            self.offsets.append(self.offsets[-1] + len(text))
        self.text = "".join(folded)

    def piece_at(self, offset: int) -> int:
        return bisect_right(self.offsets, offset) - 1

    def offset_of(self, position: int) -> int:
        return self.offsets[bisect_left(self.places, position)]

    def forward(self, needle: str, offset: int, end: int | None = None) -> Iterator[int]:
        while (offset := self.text.find(needle, offset, end)) >= 0:
            yield offset
            offset += 1

    def backward(self, needle: str, offset: int) -> Iterator[int]:
        while (offset := self.text.rfind(needle, 0, offset + len(needle) - 1)) >= 0:
            yield offset


class PageText:
    def __init__(self, site: Site, page: int, pointed: Mapping[Name, Collection[str]] | None = None) -> None:
        self.site, self.page = site, page
        self._pointed = {name: tuple(map(fold, texts)) for name, texts in (pointed or {}).items()}
        self._spots: dict[tuple[bool, int, str], Spot] = {}

    @cached_property
    def visible(self) -> _Haystack:
        site, pieces, places = self.site, [], []
        latest = 0
        for node in site.documents[self.page].tree.descendants:
            if type(node) is Element:
                latest = site.position[node]
            elif type(node) is Text and not node.data.isspace():
                parent = site.position.get(node.parent, -1)
                if parent >= 0 and site.tags[parent] not in UNSEEN:
                    previous = parent if latest == parent else site.child_toward(parent, latest)
                    pieces.append(_Piece(parent, "", node.data, previous))
                    places.append(latest)
        return _Haystack(pieces, places, "")

    @cached_property
    def hidden(self) -> _Haystack:
        """Attributes, scripts and the JSON in them."""
        pieces = []
        for at in range(*self.site.pages.ranges[self.page]):
            element, tag = self.site.elements[at], self.site.tags[at]
            if tag in ("json", "script"):
                if self.site.size(at) == 1:
                    pieces.append(_Piece(at, "text", self.site.text(at), at))
            elif self.site.documents[self.page].is_html:
                pieces += [_Piece(at, f"@{name}", element.attr(name) or "", at) for name in element.attrs]
        return _Haystack(pieces, [piece.element for piece in pieces], "\0")

    @cached_property
    def title(self) -> str:
        return fold(" ".join(element.text for element in self.site.documents[self.page].tree.select("title, h1")))

    def count(self, value: str) -> int:
        return sum(self.visible.text.count(form) + self.hidden.text.count(form) for form in spellings(value))

    def near(self, value: str, position: int, each_way: int) -> list[Spot]:
        """The nearest occurrences on each side of an element."""
        found: list[Spot] = []
        for form in spellings(value):
            for haystack in (self.visible, self.hidden):
                middle = haystack.offset_of(position)
                for offsets in (haystack.forward(form, middle), haystack.backward(form, middle)):
                    spots = (self._spot(haystack, at, form, value) for at in islice(offsets, _SCANNED_EACH_WAY))
                    found += _first_good(spots, each_way)
        return found

    def within(self, value: str, start: int, end: int, limit: int) -> list[Spot]:
        """The best occurrences among the elements from start to end."""
        found = [
            self._spot(haystack, offset, form, value)
            for form in spellings(value)
            for haystack in (self.visible, self.hidden)
            for offset in islice(haystack.forward(form, haystack.offset_of(start), haystack.offset_of(end)), 3000)
        ]
        return sorted((spot for spot in found if start <= spot.anchor < end), key=lambda spot: spot.penalty)[:limit]

    def is_pointed_at(self, name: Name, spot: Spot) -> bool:
        return not spot.read and self.visible.text.endswith(self._pointed.get(name, ()), 0, spot.end)

    def text_start(self, element: int) -> int:
        """The offset at which an element's visible text begins."""
        return self.visible.offset_of(element)

    def text_end(self, element: int) -> int:
        pieces, index = self.visible.pieces, bisect_left(self.visible.places, self.site.ends[element])
        while index and self.visible.places[index - 1] >= element > pieces[index - 1].element:
            index -= 1
        return self.visible.offsets[index]

    def _spot(self, haystack: _Haystack, start: int, form: str, value: str) -> Spot:
        key = (haystack is self.visible, start, value)
        if key not in self._spots:
            self._spots[key] = self._judge(haystack, start, start + len(form), value)
        return self._spots[key]

    def _judge(self, haystack: _Haystack, start: int, end: int, value: str) -> Spot:
        site = self.site
        first, last = haystack.piece_at(start), haystack.piece_at(end - 1)
        opening, closing = haystack.pieces[first], haystack.pieces[last]
        penalty = _edge_penalty(opening.text, start - haystack.offsets[first], True)
        penalty += _edge_penalty(closing.text, end - haystack.offsets[last], False)
        element = site.common_ancestor(opening.element, closing.element)
        if penalty < INSIDE_WORD:
            # The letters match; an occurrence whose case and spacing match too is likelier.
            shown = " ".join(opening.text.split()) if first == last else site.text(element)
            penalty += 0 if value in shown else 1.5 if first == last else 3
        penalty += self._place_penalty(element, opening.read)
        if opening.read:
            base = haystack.offsets[first]
            return Spot(element, start - base, end - base, opening.read, element, penalty)
        if opening.element == element:
            anchor = opening.previous
        else:
            siblings, index = site.siblings(site.child_toward(element, opening.element))
            anchor = siblings[index - 1] if index else element
        if start == self.text_start(element):
            anchor = element
        return Spot(element, start, end, "", anchor, penalty)

    def _place_penalty(self, element: int, read: str) -> float:
        tags = self.site.path(element)
        penalty = 2.2 * ("head" in tags and "json" not in tags) + 1.0 * ("select" in tags or "nav" in tags)
        penalty += {"script": 4.0, "json": 0.5}.get(tags[0], 0.0) - 1.3 * ("h1" in tags[:3])
        if read.startswith("@"):
            penalty += 0.2 if read in ("@href", "@src") else 4.0 if read[1:] in _UNLIKELY_ATTRIBUTES else 1.2
        return penalty


def _first_good(spots: Iterator[Spot], count: int) -> list[Spot]:
    good, poor = list[Spot](), list[Spot]()
    for spot in spots:
        (good if spot.penalty < INSIDE_WORD else poor).append(spot)
        if sum(spot.penalty < 2 for spot in good) >= count or len(good) >= 4 * count:
            break
    return good or poor[:1]


def _edge_penalty(text: str, offset: int, is_start: bool) -> float:
    """Nothing at the edge of a text node, a little at a space, more at a sign, and much inside a word or number."""
    span = unfold(text, offset, offset + 1) if is_start else unfold(text, offset - 1, offset)
    index = 0 if span is None else span[0] if is_start else span[1]
    if not 0 < index < len(text):
        return 0.0
    pair = text[index - 1 : index + 1]
    if pair[0].isspace() or pair[1].isspace():
        return 0.7
    if TOKEN.fullmatch(pair):
        return INSIDE_WORD
    around = text[max(0, index - 2) : index + 1] if is_start else text[index - 1 : index + 2]
    if len(around) == 3 and around[1] in ".,:" and around[::2].isdecimal():
        return 3.0
    return 1.8 if pair.isalnum() and pair.isascii() else 1.0
