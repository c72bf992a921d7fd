"""From a table of found values to a wrapper: some of its records become the examples of the ordinary learner."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from debye.indexing.folding import canonical
from debye.learning.learn import learn
from debye.model.doubts import Doubt, name_of
from debye.model.records import Record, paths_and_texts
from debye.model.wording import counted, quoted
from debye.pages.page import Page
from debye.unaided.exemplars import exemplars
from debye.wrapper.extractor import records_by_page
from debye.wrapper.wrapper import Wrapper, contents_of, making_of

_ROUNDS, _ROUNDS_OF_MANY, _FEW_COLUMNS = 4, 2, 12
_MOST_REJECTED = 3
# A column's dotted name, and a value.
_Cell = tuple[str, str]


class _Slip(NamedTuple):
    """A value of a found record that the rules miss, or one that they give it wrongly."""

    column: str
    value: str
    is_missed: bool
    page: Page
    record: Record


class _Attempt(NamedTuple):
    """`strays` are records that the rules give from outside a table whose bounds are known."""

    wrapper: Wrapper
    slips: list[_Slip]
    strays: list[tuple[Page, Record]]

    @property
    def faults(self) -> int:
        return len(self.slips) + sum(_cells([record]).total() for _, record in self.strays)


def taught(pages: Sequence[Page], found: Sequence[Sequence[Record]], *, is_bounded: bool) -> Wrapper:
    """`found` has each page's records. Rules that give more are welcome, unless the table `is_bounded` by the page.

    Where the rules give something else, those records are shown too, and the learner tries again.
    """
    records = [record for own in found for record in own]
    counts = Counter(cell for record in records for cell in paths_and_texts(record))
    attempts, wanted, rejected = list[_Attempt](), set[_Cell](), list[Record]()
    for _ in range(_ROUNDS if len({name for name, _ in counts}) <= _FEW_COLUMNS else _ROUNDS_OF_MANY):
        attempts.append(
            last := _compared(learn(pages, exemplars(records, wanted), reject=rejected), pages, found, is_bounded)
        )
        firsts = {slip.column: slip for slip in reversed(last.slips)}.values()
        shown = {
            slip[:2] if slip.is_missed else min(paths_and_texts(slip.record), key=counts.__getitem__) for slip in firsts
        }
        if shown <= wanted and not last.strays:
            break
        wanted |= shown
        rejected += [record for _, record in last.strays[:_MOST_REJECTED]]
    best = min(attempts, key=lambda attempt: attempt.faults)
    contents = contents_of(best.wrapper)
    on_pages = {page.name: own for page, own in zip(pages, found, strict=True)}
    asked = [one for one in contents.doubts if not _is_answered(one, on_pages.get(one.page, ()), is_bounded)]
    doubts = (*_notes(best, {doubt.column for doubt in asked}), *asked)
    return Wrapper(replace(contents, doubts=doubts), making=making_of(best.wrapper))


def _cells(records: Sequence[Record]) -> Counter[_Cell]:
    return Counter((name, canonical(text)) for record in records for name, text in paths_and_texts(record))


def _compared(wrapper: Wrapper, pages: Sequence[Page], found: Sequence[Sequence[Record]], is_bounded: bool) -> _Attempt:
    attempt = _Attempt(wrapper, [], [])
    for page, ours, theirs in zip(pages, found, records_by_page(contents_of(wrapper), pages), strict=True):
        if is_bounded and len(ours) == len(theirs):
            for record, given in zip(ours, theirs, strict=True):
                missed = [_Slip(*cell, True, page, record) for cell, _ in _lacking([record], [given])]
                attempt.slips.extend(
                    missed or (_Slip(*cell, False, page, record) for cell, _ in _lacking([given], [record]))
                )
            continue
        attempt.slips.extend(_Slip(*cell, True, page, record) for cell, record in _lacking(ours, theirs))
        if is_bounded and ours:
            known = _cells(ours)
            unknown = [one for one in theirs if 2 * (known & (own := _cells([one]))).total() <= own.total()]
            attempt.strays.extend((page, one) for one in unknown[: max(0, len(theirs) - len(ours))])
    return attempt


def _lacking(records: Sequence[Record], others: Sequence[Record]) -> Iterator[tuple[_Cell, Record]]:
    """The values of the records that the others do not have."""
    spare = _cells(others)
    for record in records:
        for name, text in paths_and_texts(record):
            spare[name, canonical(text)] -= 1
            yield from [((name, text), record)] if spare[name, canonical(text)] < 0 else []


def _is_answered(doubt: Doubt, found: Sequence[Record], is_bounded: bool) -> bool:
    """Nobody meant anything but what was found, so a question is open only where the rules give something else.

    The learner's notes are about what a user said.
    """
    if doubt.kind in ("note", "left out"):
        return doubt.kind == "note" or is_bounded
    given = _cells([doubt.record])
    # A doubt about an inner record shows that one alone.
    is_whole = doubt.kind == "value" and not ("." in doubt.column and doubt.choices[0])
    holders = (own for record in found if given <= (own := _cells([record])))
    return any(not is_whole or all(cell in given for cell in own if cell[0] == doubt.column) for own in holders)


def _notes(attempt: _Attempt, asked: set[str]) -> Iterator[Doubt]:
    """Of what the rules still get wrong, unless a question is about it."""
    for page, record in attempt.strays[:1] if "" not in asked else ():
        message = (
            f"The rules also give {counted(len(attempt.strays), 'record')} from outside the table, such as "
            f"{name_of(record)} on {page.name}."
        )
        yield Doubt(message=message, column="", page=page.name, record=record, kind="record")
    if slips := [slip for slip in attempt.slips if slip.column not in asked]:
        column, value, is_missed, page, record = slips[0]
        message = (
            f"The rules differ from the table that was found in {counted(len(slips), 'value')}. On {page.name} they "
            f"{'miss' if is_missed else 'add'} {quoted(value)} in {column}."
        )
        yield Doubt(message=message, column=column, page=page.name, record=record)
