"""Columns that have the same values."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from debye.indexing.folding import canonical
from debye.unaided.raw import FURNITURE, PIECE, Member, RawColumn, RawTable
from debye.unaided.vocabulary import MAKERS, has_word

# Values, each with the number of its record, or of the outer record that holds it.
_Pairs = frozenset[tuple[int, str]]
_COVERED = 0.9
# Columns that are found without an alignment differ from one another in a few odd records.
_MOSTLY_COVERED = 0.75
# One twin without such a mark clears the others of it.
_FAULTS = ("found: a piece ", FURNITURE, "found: of the site")
# A heading above a text, or a key of the whole site's data, says less of what the text is than other labels do.
_POOR_LABELS = ("found: under a heading", "found: of the site")
# A dash that touches its figure is a minus.
_DRESSING = re.compile(r"^(?:[(\[#,:;|·•]|[-–—] ) ?| ?[)\].,:;|·•]$")
_FAR_LIKELIER = 2
_WORD = re.compile(r"\w+")


class _Said(NamedTuple):
    column: RawColumn
    pairs: _Pairs
    is_many: bool


def with_twins_agreed(table: RawTable) -> RawTable:
    """A copy in which columns with the same values have all one another's evidence, and the best label."""
    members = [with_twins_agreed(one) if isinstance(one, RawTable) else replace(one) for one in table.members]
    twins: dict[_Pairs, list[tuple[Member, RawColumn]]] = {}
    for member in filter(is_single, members):
        column = next(member.all_columns())
        twins.setdefault(_pairs(member, column), []).append((member, column))
    for own in twins.values():
        columns = [column for _, column in own]
        names = {name for column in columns for name in column.marks}
        marks = {
            name: (min if name.startswith(_FAULTS) else max)(one.marks.get(name, 0.0) for one in columns)
            for name in names
        }
        label = min(
            columns, key=lambda one: (not one.label, sum(one.marks.get(name, 0) for name in _POOR_LABELS))
        ).label
        origin = next((one.origin for one in columns if one.origin and not one.marks.get(PIECE)), ())
        for member, column in own:
            column.marks, column.origin = marks, column.origin or origin
            if not (column.is_declared and column.label):
                column.label, member.label = label, label or member.label
        # Where data has a list for it, other pages may have several values.
        if table.kind == "page" and any(isinstance(one, RawTable) and one.kind != "list" for one, _ in own):
            members = [one for one in members if one not in columns or not has_word(one.label, MAKERS)]
    return replace(table, members=members)


def is_single(member: Member) -> bool:
    """Whether it is a column of texts or of lists, and no table of several."""
    return isinstance(member, RawColumn) or member.is_list


def without_twins(members: Iterable[Member], *, only_copies: bool) -> list[Member]:
    """Without those whose values earlier ones have. With `only_copies`, they must be read from the same place too."""
    kept, given = list[Member](), list[_Said]()
    for member in members:
        own = [_Said(one, _pairs(member, one), isinstance(member, RawTable)) for one in member.all_columns()]
        if not all(any(_is_twin(one, other, only_copies) for other in given) for one in own):
            kept.append(member)
            given += own
    return kept


def without_lesser(members: Sequence[Member]) -> list[Member]:
    """Without a column whose values another has in more records, or without the brackets and signs around them."""
    columns = [one for one in members if isinstance(one, RawColumn)]
    pairs = {one: set(one.values.items()) for one in columns}
    bare = {one: {(record, _DRESSING.sub("", value)) for record, value in pairs[one]} for one in columns}
    lesser = {
        one
        for one, other in permutations(columns, 2)
        if not one.is_declared
        and one.chance < _FAR_LIKELIER * other.chance
        and (
            (pairs[one] < pairs[other] and one.label == other.label)
            or (bare[one] == pairs[other] and pairs[one].isdisjoint(pairs[other]))
        )
    }
    return [one for one in members if one not in lesser]


def without_echoes(members: Iterable[Member], is_spared: Callable[[Member], bool]) -> list[Member]:
    """Without those that have no words but those of earlier ones, and those that every record has."""
    kept, given = list[Member](), set[tuple[int, str]]()
    for member in members:
        pairs = [pair for one in member.all_columns() if one.is_text for pair in _spelled_pairs(member, one)]
        words = {(record, word) for record, value in pairs for word in _WORD.findall(value)}
        records, counts = len({record for record, _ in pairs}), Counter(word for _, word in words)
        telling = {pair for pair in words if counts[pair[1]] < _COVERED * records} or words
        if is_spared(member) or len(telling & given) < _COVERED * len(telling):
            kept.append(member)
            given |= words
    return kept


def _is_twin(later: _Said, earlier: _Said, only_copies: bool) -> bool:
    """That a list has a value among others makes the value no twin."""
    size = max(len(later.pairs), len(earlier.pairs) * (earlier.is_many and not later.is_many))
    is_aligned = only_copies or later.column.origin or later.column.is_declared or later.column.label
    if len(later.pairs & earlier.pairs) < (_COVERED if is_aligned else _MOSTLY_COVERED) * size:
        return False
    ours, theirs = ((one.column.read, set(one.column.holders.values())) for one in (later, earlier))
    return ours == theirs or not (only_copies or later.column.is_declared)


def _pairs(member: Member, column: RawColumn) -> _Pairs:
    return frozenset((record, canonical(value)) for record, value in _spelled_pairs(member, column))


def _spelled_pairs(member: Member, column: RawColumn) -> Iterable[tuple[int, str]]:
    """Of one of the member's columns, at any depth."""
    if isinstance(member, RawColumn):
        return member.values.items()
    inside = next(own for own in member.members if column in own.all_columns())
    return [(member.owners[record], value) for record, value in _spelled_pairs(inside, column)]
