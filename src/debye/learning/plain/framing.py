"""Framings of plain text: the line at which each example starts, and the columns that are carried into it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from debye.learning.examples import Name
from debye.learning.framing import fits_whole_pages
from debye.learning.plain.sheet import Sheet
from debye.learning.plain.shown import Shown

_KIN = 0.6
_MOST_CARRYING = 4
_CARRY_DISCOUNT = 0.75


class Framing(NamedTuple):
    """Whole pages have no `firsts`. `promise` is how many times the values of the plain framing it may explain."""

    carried: frozenset[Name]
    firsts: tuple[int, ...]
    promise: float = 1.0


def discount(carried: frozenset[Name], columns: int) -> float:
    """The plain framing wins unless another explains much more."""
    return _CARRY_DISCOUNT ** (bool(carried) + (len(carried) > 0.6 * columns))


def framings(sheet: Sheet, examples: Sequence[Shown]) -> Iterator[Framing]:
    """Those that carry nothing first, and whole pages last."""
    yield from _starting(sheet, examples, frozenset(), 1.0)
    carrying: dict[frozenset[Name], float] = {}
    for shown in examples:
        for carried, promise in _carried_sets(sheet, shown):
            carrying[carried] = max(promise, carrying.get(carried, 0.0))
    found = [framing for option in carrying.items() for framing in _starting(sheet, examples, *option)]
    yield from sorted(found, key=lambda framing: -framing.promise)[:_MOST_CARRYING]
    if fits_whole_pages([shown.placed for shown in examples]):
        yield Framing(frozenset(), ())


def _starting(sheet: Sheet, examples: Sequence[Shown], carried: frozenset[Name], promise: float) -> Iterator[Framing]:
    own = [shown.lines(carried) for shown in examples]
    if not all(own):
        return
    firsts = tuple(lines[0] for lines in own)
    tops = tuple(_top_of_block(sheet, at) for at in firsts) if any(lines[1:] for lines in own) else firsts
    for option in dict.fromkeys([firsts, tops]):
        is_inside = any(
            first < other <= lines[-1] for first, lines in zip(option, own, strict=True) for other in option
        )
        groups = ([s.placed for s, at in zip(examples, option, strict=True) if at == first] for first in option)
        if not is_inside and all(map(fits_whole_pages, groups)):
            yield Framing(carried, option, promise)


def _top_of_block(sheet: Sheet, at: int) -> int:
    """The line that this one is indented under, or else the first of its paragraph."""
    siblings, index = sheet.site.siblings(at)
    top, indent = at, int(sheet.lines[at].attr("indent"))
    for above in siblings[max(0, index - 4) : index][::-1]:
        if above not in sheet.lines:
            return top
        top = above
        if int(sheet.lines[top].attr("indent")) < indent:
            return top
    return at


def _carried_sets(sheet: Sheet, shown: Shown) -> Iterator[tuple[frozenset[Name], float]]:
    """The columns above each of an example's lines; and with them, any that come after the last line of its kind."""
    lines, pages = shown.lines(), sheet.site.pages
    kinds = _kinds(sheet, shown)
    counts = Counter(kinds.values()) | Counter(lines)
    homes = {name: found[0][0].at for name, found in shown.places.items()}
    plain = sum(min(counts[at], counts[lines[0]]) for at in homes.values())
    page_end = pages.ranges[shown.placed.page.page][1]
    for first in shown.lines(frozenset(shown.placed.example.lists)):
        last = max([first, *(at for at, kind in kinds.items() if kind == first and at < page_end)])
        footer = [at for at in lines if at > last and counts[at] <= len(pages) < counts[first]]
        for end in [page_end, *footer[:1]]:
            if carried := frozenset(name for name, at in homes.items() if not first <= at < end):
                # In a table, a row above may be of the same kind and yet another record.
                is_row = bool(sheet.lines[first].attr("table"))
                values = sum(
                    counts[at] if name in carried else min(counts[at], counts[first]) for name, at in homes.items()
                )
                promise = values / plain * discount(carried, len(homes))
                yield carried, max(promise + 0.01 * (end < page_end), 1.0 * is_row)


def _kinds(sheet: Sheet, shown: Shown) -> dict[int, int]:
    """For each line that is like one of the example's, the one that it is most like."""
    best: dict[int, tuple[float, int]] = {}
    for model in (shown.model(sheet.lines[at]) for at in shown.lines()):
        for at, score in sheet.likeness(model.line, model.values).items():
            if score > _KIN and (at not in best or score >= best[at][0]):
                best[at] = score, model.line.at
    return {at: kind for at, (_, kind) in best.items()}
