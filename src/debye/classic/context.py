"""DEByE's learner (dissertation, section 3.2): a value's prefix and suffix grow until few enough values match.

The original widens both at once, and stops at the first width that matches no more than the user expects. Here one
side grows at a time, the width whose count is nearest is taken, and tokens that decide nothing are shed.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import ceil
from statistics import fmean

from msgspec.structs import replace

from debye.classic.finding import Finder, Spot
from debye.classic.placing import Placed
from debye.classic.tokens import context, value_expression
from debye.wrapper.text_rules import Field, Name
from debye.wrapper.textual.expressions import encoded, spans
from debye.wrapper.textual.soundness import LONGEST_RULE

_MOST_TOKENS = 25
Width = tuple[int, int]
Shown = Sequence[tuple[Finder, Placed]]


def with_patterns(fields: tuple[Field, ...], shown: Shown, count: float, first: Finder) -> tuple[Field, ...]:
    """`count` is how many records of this table are expected on the page `first`."""
    learned = []
    for field in fields:
        rows = [(page, row) for page, placed in shown for row in placed.rows.get(field.name, ())]
        spots = [(page, spot) for page, placed in shown for spot in placed.spots.get(field.name, ())]
        expected = field.count or count * _items_a_record(field.name, shown)
        if field.columns:
            learned.append(replace(field, columns=with_patterns(field.columns, rows, expected, first)))
        else:
            learned.append(replace(field, patterns=_patterns(spots, ceil(expected), first)))
    return tuple(learned)


def _items_a_record(name: Name, shown: Shown) -> float:
    cells = (placed.rows.get(name) or placed.spots.get(name) for _, placed in shown)
    return fmean(len(cell) for cell in cells if cell)


def _patterns(shown: list[tuple[Finder, Spot]], expected: int, first: Finder) -> tuple[str, ...]:
    """A value that the patterns so far do not find gets one of its own, which is to find the rest."""
    value, patterns = value_expression(shown), list[str]()
    for page, spot in shown:
        found = {own: {span for pattern in patterns for span in _matches(pattern, own)} for own in (first, page)}
        if spot[:2] not in found[page]:
            pattern = _Widening(page, spot, value, found).best(max(1, expected - len(found[first])))
            patterns += [pattern] * (pattern not in patterns)
    return tuple(patterns)


def _matches(pattern: str, page: Finder) -> set[tuple[int, int]]:
    return {span for span in spans(pattern, encoded(page.text)) if not page.text[span[0] : span[1]].isspace()}


class _Widening:
    def __init__(self, page: Finder, spot: Spot, value: str, found: dict[Finder, set[tuple[int, int]]]) -> None:
        self._page, self._span, self._value, self._found = page, spot[:2], value, found
        self._before, self._after = (tokens[:_MOST_TOKENS] for tokens in context(page, spot))
        self._try = cache(self._outcome)

    def best(self, expected: int) -> str:
        widths = list(self._widths(expected))
        sound = [width for width in widths if self._try(width)[0]] or widths[:1]
        width = min(sound, key=lambda own: max((count := self._try(own)[1] or 1) / expected, expected / count))
        for step in ((1, 0), (0, 1)):
            while min(less := (width[0] - step[0], width[1] - step[1])) and self._try(less) == self._try(width):
                width = less
        return self._pattern(width)

    def _widths(self, expected: int) -> Iterator[Width]:
        """Each step tries both sides. It goes on from the one that loses fewer matches: the other may have met data."""
        width = 1, 1
        yield width
        while True:
            is_sound, count = self._try(width)
            left, right = width
            wider = [(left + 1, right)] * (left < len(self._before)) + [(left, right + 1)] * (right < len(self._after))
            wider = [own for own in sorted(wider, key=max) if len(self._pattern(own)) <= LONGEST_RULE]
            if (is_sound and count <= expected) or not wider:
                return
            yield from wider
            width = max(wider, key=self._try)

    def _outcome(self, width: Width) -> tuple[bool, int]:
        """Whether it finds the example's own value, and the most new values that it finds on a page."""
        new = {page: _matches(self._pattern(width), page) - found for page, found in self._found.items()}
        return self._span in new[self._page], max(map(len, new.values()))

    def _pattern(self, width: Width) -> str:
        return f"{''.join(self._before[: width[0]][::-1])}({self._value})(?={''.join(self._after[: width[1]])})"
