"""WIEN's learners (Kushmerick): the first delimiters, shortest first, that give back the labels of every page.

Right delimiters are independent of all else, and in the flat classes so are the left ones but the first. That one is
searched together with the head, tail, open and close delimiters. In the nested classes all the left ones compete.
"""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import pairwise, tee
from typing import NamedTuple

from msgspec.structs import replace

from debye.classic.labelling import Labelled
from debye.model.prefixes import shared_start
from debye.wrapper.text_rules import BRACKETED, FENCED, NESTED, Field, Method, TextRules, quoted_names, text_fields
from debye.wrapper.textual.scanning import precedence, scan

MOST_TRIALS = 1_000_000
_LONGEST_BESIDE_A_VALUE = 200
_LONGEST_ELSEWHERE = 40
_FARTHEST = 2_000
Chosen = dict[str, str]


class Misfit(Exception):
    """No wrapper of the class fits, for this reason."""


class OutOfTrials(Exception):
    pass


class _Gap(NamedTuple):
    """The text between the values of two columns. At a page's start or end, the missing column is -1."""

    text: str
    previous: int
    following: int


class _Window(NamedTuple):
    """Where in a text the first occurrence of a delimiter, counting from `start`, must begin."""

    text: str
    low: int
    high: int
    start: int = 0


# Copies of it each give all the items.
Starts = Iterator[tuple[str, list[_Window]]]


def induce(method: Method, fields: tuple[Field, ...], labelled: Sequence[Labelled]) -> TextRules:
    search = _Search(method, fields, labelled)
    rights = search.rights()
    for lefts, frame in search.nested() if method in NESTED else search.flat():
        rules = TextRules(method, _with_delimiters(fields, iter(zip(lefts, rights, strict=True))), **frame)
        # The search looks at the gaps alone, and so misses a delimiter that runs on into a value.
        if all(scan(rules, page.text, search.spend) == hits for page, hits in labelled):
            return rules
    if method in NESTED:
        raise Misfit("no left delimiters tell the columns from one another and from the rest of the pages")
    raise Misfit(f"no delimiters tell the start of a record, at {search.names[0]}, from the rest of the pages")


def _with_delimiters(fields: tuple[Field, ...], pairs: Iterator[tuple[str, str]]) -> tuple[Field, ...]:
    return tuple(
        replace(field, columns=_with_delimiters(field.columns, pairs))
        if field.columns
        else replace(field, **dict(zip(("left", "right"), next(pairs), strict=True)))
        for field in fields
    )


class _Search:
    def __init__(self, method: Method, fields: tuple[Field, ...], labelled: Sequence[Labelled]) -> None:
        self._is_fenced, self._is_bracketed, self._trials = method in FENCED, method in BRACKETED, 0
        routes = [route for route, _ in text_fields(fields)]
        names = quoted_names(fields)
        self.names, self._values = [names[route] for route in routes], [set[str]() for _ in routes]
        gaps: dict[_Gap, None] = {}
        for page, hits in labelled:
            values = [(hit.start, hit.end, routes.index(hit.route)) for hit in hits]
            for (_, start, previous), (end, stop, following) in pairwise(
                [(0, 0, -1), *values, (len(page.text), 0, -1)]
            ):
                gaps[_Gap(page.text[start:end], previous, following)] = None
                if following >= 0:
                    self._values[following].add(page.text[end:stop])
                is_whole = previous in (-1, len(routes) - 1) or following == previous + 1 or method in NESTED
                if following > previous + 1 or not is_whole:
                    raise Misfit(f"a record on {page.name} lacks {self.names[(previous + 1) % len(routes)]}")
        self._heads = [gap.text for gap in gaps if gap.previous < 0]
        self._tails = [gap for gap in gaps if gap.following < 0]
        self._inner = [gap for gap in gaps if min(gap.previous, gap.following) >= 0]

    def spend(self) -> None:
        self._trials += 1
        if self._trials > MOST_TRIALS:
            raise OutOfTrials

    def rights(self) -> list[str]:
        rights = []
        for column, values in enumerate(self._values):
            shared = shared_start([gap.text for gap in (*self._inner, *self._tails) if gap.previous == column])
            prefixes = (shared[: length + 1] for length in range(min(len(shared), _LONGEST_BESIDE_A_VALUE)))
            fitting = (
                right for right in prefixes if all((value + right).find(right) == len(value) for value in values)
            )
            if not (right := next(fitting, "")):
                raise Misfit(f"no text follows every value of {self.names[column]} and occurs in none")
            rights.append(right)
        return rights

    def _lefts(self, column: int, is_reached_otherwise: bool = False) -> list[str]:
        """The endings of the gaps before a column that do not occur sooner in them, unless that part is skipped."""
        inner, heads = [gap.text for gap in self._inner if gap.following == column], self._heads * (column == 0)
        shared = shared_start([text[: -_LONGEST_BESIDE_A_VALUE - 1 : -1] for text in (*inner, *heads)])[::-1]
        scanned = [] if is_reached_otherwise else inner if self._is_fenced else inner + heads
        endings = (shared[-length - 1 :] for length in range(len(shared)))
        lefts = [left for left in endings if all(text.find(left) == len(text) - len(left) for text in scanned)]
        if not lefts:
            raise Misfit(f"no text stands before every value of {self.names[column]} and nowhere sooner")
        return lefts

    def flat(self) -> Iterator[tuple[list[str], Chosen]]:
        others = [self._lefts(column)[0] for column in range(1, len(self.names))]
        between = [gap.text for gap in self._inner if gap.following == 0]
        gaps = [*self._heads, *between, *(gap.text for gap in self._tails)]
        for left in _unlike(self._lefts(0, self._is_bracketed), gaps):
            before = (_Window(text, 0, len(text) - len(left)) for text in (*self._heads, *between))
            for opener, _ in self._landings(before, is_before_records=True) if self._is_bracketed else [(left, ())]:
                for frame in self._frames(left, opener, between):
                    yield [left, *others], frame | ({"open": opener} if self._is_bracketed else {})

    def _frames(self, left: str, opener: str, between: list[str]) -> Iterator[Chosen]:
        heads, windows = ([_leading_to(text, opener, left) for text in texts] for texts in (self._heads, between))
        # A left delimiter at the very end, such as the last line break, has no value after it.
        tails = [gap.text[: -1 if gap.text.endswith(opener) and not self._is_fenced else None] for gap in self._tails]
        if any(own.low > own.high for own in (*heads, *windows)) or (starts := self._starts(heads, opener)) is None:
            return
        last = [_Window(text, 0 if self._is_fenced else text.rfind(opener) + 1, len(text)) for text in tails]
        closers = self._landings([*windows, *last]) if self._is_bracketed else [("", (0,) * len(windows + last))]
        for close, positions in _first_of_each(closers):
            stretches = [
                _Window(text, at, _next(text, opener, at) - 1)
                for text, at in zip(between + tails, positions, strict=True)
            ]
            for fence in self._fences(starts, stretches[: len(between)], stretches[len(between) :]):
                yield fence | ({"close": close} if close else {})

    def _starts(self, heads: list[_Window], opener: str) -> Starts | None:
        """Each head delimiter with the stretches from it to the first record, found only when it is asked for."""
        if not self._is_fenced:
            return None if any(window.low for window in heads) else iter(())
        landings = _first_of_each(self._landings(heads, is_before_records=True))
        starts, probe = tee(
            (head, [_Window(own.text, at, own.text.find(opener, at) - 1) for own, at in zip(heads, ats, strict=True)])
            for head, ats in landings
        )
        return starts if next(probe, None) else None

    def _fences(self, starts: Starts, passed: list[_Window], tails: list[_Window]) -> Iterator[Chosen]:
        """A tail delimiter must begin in each of the `tails`, and in no stretch that is `passed` on the way."""
        if not self._is_fenced:
            yield from [{}] if all(window.high == len(window.text) - 1 for window in tails) else []
            return
        for tail, _ in self._landings(window._replace(start=window.low) for window in tails):
            if not any(_begins_in(window, tail) for window in passed):
                for head, stretches in copy(starts):
                    self.spend()
                    if not any(_begins_in(window, tail) for window in stretches):
                        yield {"head": head, "tail": tail}

    def _landings(
        self, given: Iterable[_Window], is_before_records: bool = False
    ) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Shortest first, each text whose first occurrence is in every window, and where that is."""
        windows = sorted(enumerate(given), key=lambda pair: pair[1].high - pair[1].low)
        text, low, high, _ = windows[0][1]
        starts: Sequence[int] = range(low, high + 1)[slice(-_FARTHEST, None) if is_before_records else slice(_FARTHEST)]
        for length in range(1, _LONGEST_ELSEWHERE + 1):
            is_shared: dict[str, bool] = {}
            for candidate in dict.fromkeys(text[at : at + length] for at in starts if at + length <= len(text)):
                self.spend()
                found = {}
                for index, window in windows:
                    found[index] = window.text.find(candidate, window.start, window.high + length)
                    if found[index] < window.low:
                        # What a window lacks, it also lacks with more added.
                        is_shared[candidate] = _begins_in(window, candidate)
                        break
                else:
                    is_shared[candidate] = True
                    yield candidate, tuple(at for _, at in sorted(found.items()))
            starts = [at for at in starts if is_shared.get(text[at : at + length]) and at + length < len(text)]

    def nested(self) -> Iterator[tuple[list[str], Chosen]]:
        first, *others = (self._rivals(column) for column in range(len(self.names)))
        for left in first:
            if (starts := self._starts([_leading_to(text, left, left) for text in self._heads], left)) is None:
                continue
            for lefts in self._assignments([], [[left], *others]):
                passed = [_Window(gap.text, 0, len(gap.text) - len(lefts[gap.following]) - 1) for gap in self._inner]
                tails = [
                    _Window(gap.text, 0, min(_next(gap.text, own, 0) for own in lefts[: gap.previous + 2]) - 1)
                    for gap in self._tails
                ]
                yield from ((lefts, fence) for fence in self._fences(starts, passed, tails))

    def _rivals(self, column: int) -> list[str]:
        """With no tail delimiter, nothing else keeps a left one from being found after the last record."""
        tails = [gap.text for gap in self._tails if column <= gap.previous + 1 and not self._is_fenced]
        return [left for left in self._lefts(column) if not any(left in text for text in tails)]

    def _assignments(self, lefts: list[str], domains: list[list[str]]) -> Iterator[list[str]]:
        """Backtracking, in which each choice strikes out the later columns' candidates that clash with it."""
        if not domains:
            yield lefts
            return
        for left in domains[0]:
            own, rest = (len(lefts), left), []
            for column, domain in enumerate(domains[1:], len(lefts) + 1):
                rest.append([one for one in domain if self._wins(*own, column, one) and self._wins(column, one, *own)])
                if not rest[-1]:
                    break
            else:
                yield from self._assignments([*lefts, left], rest)

    def _wins(self, column: int, left: str, rival: int, rival_left: str) -> bool:
        """Whether, before each value of the column, its delimiter comes ahead of the rival's."""
        self.spend()
        return all(
            (len(text) - len(left), precedence(column, left, previous))
            < (_next(text, rival_left, 0), precedence(rival, rival_left, previous))
            for text, previous, following in self._inner
            if following == column and rival <= previous + 1
        )


def _next(text: str, delimiter: str, start: int) -> int:
    return found if (found := text.find(delimiter, start)) >= 0 else len(text)


def _begins_in(window: _Window, delimiter: str) -> bool:
    return window.text.find(delimiter, window.low, window.high + len(delimiter)) >= 0


def _leading_to(text: str, opener: str, left: str) -> _Window:
    """The positions in a gap from which a scan to the opener, and on to the left delimiter, ends at the value."""
    start = len(text) - len(left)
    decoy = text.rfind(left, 0, len(text) - 1)
    low = 0 if decoy < 0 else text.rfind(opener, 0, decoy + len(opener)) + 1
    return _Window(text, low, text.rfind(opener, 0, start + len(opener)))


def _unlike(lefts: list[str], texts: list[str]) -> list[str]:
    """Of endings that occur equally often, the shortest serves for all."""
    return [left for left, _ in _first_of_each((left, (sum(text.count(left) for text in texts),)) for left in lefts)]


def _first_of_each(pairs: Iterable[tuple[str, tuple[int, ...]]]) -> Iterator[tuple[str, tuple[int, ...]]]:
    seen = set()
    for delimiter, effect in pairs:
        if effect not in seen:
            seen.add(effect)
            yield delimiter, effect
