"""Placing loose values by the learner's evidence: whole, like their column's others, and in a good `Chain`.

Some values are taken out and put back where they score best, for as long as that helps. A column moves as one: moved
singly, its values would hold each other in the first role that one of them took. So do neighbours.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import inf, log2
from typing import NamedTuple

from debye.indexing.bitsets import range_mask
from debye.learning.candidates.candidate import Breadth
from debye.learning.candidates.kin import Kinship
from debye.learning.examples.example import Example
from debye.learning.examples.lessons import Lessons
from debye.learning.placement.arranging import Arrangement
from debye.learning.placement.naming import naming
from debye.learning.placement.placed import Placed, marks_of
from debye.learning.placement.spots import PageText, Spot
from debye.structuring.chain import Chain, Stop
from debye.structuring.evidence import placing_scale

_FEW_SPOTS = 40
_SPOTS_EACH_WAY = 3
_ROUNDS = 3
_ROLES_TRIED = 6
_MOVED_TOGETHER = 3
_OUT_OF_REACH = 6.0
_LEAST_GAIN = 1e-6


class _Value(NamedTuple):
    """`number` tells apart the values that were given more than once."""

    column: str
    text: str
    number: int


class _Role(NamedTuple):
    """The learner's marks of a spot, and a number for its kin."""

    marks: frozenset[tuple[object, ...]]
    kin: int


class _Option(NamedTuple):
    stop: Stop
    role: _Role
    score: float


def arrange(pages: Sequence[PageText], examples: Sequence[Example], _: Lessons, __: Breadth) -> list[Arrangement]:
    """Each example is one value."""
    values = [_Value(name[0], text, at) for at, one in enumerate(examples) for name, text in one.leaves()]
    chosen = _Search(values, pages).placed()
    placed = [
        Placed(example, pages[stop.page], {(stop.column,): [stop.spot]}, score=score)
        for example, (stop, _role, score) in zip(examples, map(chosen.__getitem__, values), strict=True)
    ]
    return [Arrangement(placed)]


class _Search:
    """The score of a chosen option includes its likeness to its column's role."""

    def __init__(self, values: Sequence[_Value], pages: Sequence[PageText]) -> None:
        self._site, self._scale = pages[0].site, placing_scale()
        self._chain, self._spots = Chain(self._site, self._scale), _Spots(pages)
        self._columns: dict[str, list[_Value]] = {}
        for value in sorted(values, key=lambda value: (self._spots.count(value.text), -len(value.text), value)):
            self._columns.setdefault(value.column, []).append(value)
        self._chosen: dict[_Value, _Option] = {}
        self._options: dict[tuple[str, str], list[_Option]] = {}
        self._likeness: dict[tuple[_Role, _Role], float] = {}

    def placed(self) -> dict[_Value, _Option]:
        """The rarest columns choose first."""
        for _ in range(_ROUNDS):
            moves = sum(map(self._moves_column, self._columns.values()))
            order = sorted(self._chosen, key=lambda value: self._chosen[value].stop)
            for size in range(1, _MOVED_TOGETHER + 1):
                moves += sum(self._moves(order[at : at + size]) for at in range(len(order) - size + 1))
            if not moves:
                break
        return self._chosen

    def _moves_column(self, column: list[_Value]) -> bool:
        """Place a column's values anew in each likely role, and keep the best."""
        self._site.check_time()
        name, old = column[0].column, {value: self._chosen[value] for value in column if value in self._chosen}
        best, kept = self._take(list(old)) + _LEAST_GAIN if old else -inf, old
        others = [option.stop for option in self._chosen.values()]
        options = {text: self._spots.options(name, text, others) for text in dict.fromkeys(v.text for v in column)}
        for role in self._likeliest_roles(column, options):
            own = {(name, text): self._in_role(role, found) for text, found in options.items()}
            self._put(column, own)
            trial = {value: self._chosen[value] for value in column}
            if (score := self._take(column)) > best:
                best, kept = score, trial
                self._options |= own
        self._restore(kept)
        return kept is not old

    def _moves(self, values: list[_Value]) -> bool:
        """Place neighbours anew, in their columns' roles."""
        if any(len(self._options[value[:2]]) == 1 for value in values):
            return False
        old = {value: self._chosen[value] for value in values}
        before = self._take(values)
        if self._put(values, self._options) > before + _LEAST_GAIN:
            return True
        self._take(values)
        self._restore(old)
        return False

    def _put(self, values: list[_Value], options: dict[tuple[str, str], list[_Option]]) -> float:
        """Those with the fewest options choose first."""
        score = 0.0
        for value in sorted(values, key=lambda value: len(options[value[:2]])):
            best = max(options[value[:2]], key=lambda option: option.score + self._chain.gain(option.stop))
            self._chosen[value] = best
            score += best.score + self._chain.add(best.stop)
        return score

    def _take(self, values: list[_Value]) -> float:
        """What they had added to the score."""
        return sum(option.score + self._chain.remove(option.stop) for option in map(self._chosen.pop, values))

    def _restore(self, chosen: dict[_Value, _Option]) -> None:
        self._chosen |= chosen
        for option in chosen.values():
            self._chain.add(option.stop)

    def _likeliest_roles(self, column: list[_Value], options: dict[str, list[_Option]]) -> list[_Role]:
        """Of the roles that most of the values have, the best."""
        bests: dict[str, dict[_Role, float]] = {text: {} for text in options}
        for text, option in ((text, option) for text, own in options.items() for option in own):
            score = option.score + self._chain.gain(option.stop)
            bests[text][option.role] = max(score, bests[text].get(option.role, score))
        having = Counter(role for own in bests.values() for role in own)
        scores = {
            role: sum(max(score + self._like(role, own) for own, score in bests[one.text].items()) for one in column)
            for role, _ in having.most_common(10 * _ROLES_TRIED)
        }
        return sorted(scores, key=lambda role: -scores[role])[:_ROLES_TRIED]

    def _in_role(self, role: _Role, options: list[_Option]) -> list[_Option]:
        """The more often a role has a value, the less it says that the value is there."""
        choices = sum(option.role == role for option in options) or 1
        chance = self._scale({"loose: spots that suit it as well (log)": log2(choices)})
        own = [option._replace(score=option.score + self._like(role, option.role) + chance) for option in options]
        best = max(option.score for option in own)
        return [option for option in own if option.score > best - _OUT_OF_REACH]

    def _like(self, role: _Role, own: _Role) -> float:
        if (role, own) not in self._likeness:
            agreement = len(own.marks & role.marks) / len(own.marks)
            evidence = {"place: as in other examples": agreement, "loose: of the column's kin": own.kin == role.kin}
            self._likeness[role, own] = self._scale(evidence)
        return self._likeness[role, own]


class _Spots:
    """Where values may be, each with the learner's score for the spot itself."""

    def __init__(self, pages: Sequence[PageText]) -> None:
        self._pages, self._site, self._kinship = pages, pages[0].site, Kinship(pages[0].site)
        self._anywhere: dict[tuple[str, int, int], list[Spot]] = {}
        self._near: dict[tuple[str, int], list[Spot]] = {}
        self._options: dict[tuple[str, Spot], _Option] = {}
        self._kin: dict[int, tuple[int, bool]] = {}
        self._kin_numbers: dict[int, int] = {}

    def count(self, text: str) -> int:
        return sum(page.count(text) for page in self._pages)

    def options(self, column: str, text: str, others: Sequence[Stop]) -> list[_Option]:
        found = [(page, spot) for page in self._pages for spot in sorted(set(self._on(page, text, others)))]
        whole = [(page, spot) for page, spot in found if not spot.is_inside_word]
        options = sorted((self._option(column, page, spot) for page, spot in whole or found), key=lambda one: one.stop)
        firsts = {(one.stop.page, one.stop.spot.penalty): one for one in reversed(options)}
        later = placing_scale()({"loose: a later copy": 1.0})
        return [
            one if firsts[one.stop.page, one.stop.spot.penalty] is one else one._replace(score=one.score + later)
            for one in options
        ]

    def _on(self, page: PageText, text: str, others: Sequence[Stop]) -> Iterator[Spot]:
        """A common value is sought near the others."""
        is_common = bool(others) and self.count(text) > _FEW_SPOTS
        if (key := (text, page.page, 2 if is_common else _FEW_SPOTS)) not in self._anywhere:
            self._anywhere[key] = page.within(text, *self._site.pages.ranges[page.page], key[2])
        yield from self._anywhere[key]
        for at in (stop.spot.anchor for stop in others if is_common and stop.page == page.page):
            if (text, at) not in self._near:
                self._near[text, at] = page.near(text, at, _SPOTS_EACH_WAY)
            yield from self._near[text, at]

    def _option(self, column: str, page: PageText, spot: Spot) -> _Option:
        if spot.element not in self._kin:
            kin = self._kinship.of(spot.element, ()).close
            is_alone = (kin & range_mask(*self._site.pages.ranges[page.page])).bit_count() <= 1
            self._kin[spot.element] = self._kin_numbers.setdefault(kin, len(self._kin_numbers)), is_alone
        if (column, spot) not in self._options:
            number, is_alone = self._kin[spot.element]
            stop = Stop(page.page, offset_of(page, spot), not spot.read, spot, column, is_alone)
            score = page.scale(naming(page, spot, (column,))) - spot.penalty
            self._options[column, spot] = _Option(stop, _Role(frozenset(marks_of(page, spot)), number), score)
        return self._options[column, spot]


def offset_of(page: PageText, spot: Spot) -> int:
    """In the page's visible text."""
    return page.text_start(spot.element) if spot.read else spot.start
