"""Telling a list from a rule that finds several columns at once, such as a date and the count of views beside it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean

from debye.indexing.likeness import likeness
from debye.learning.ranking.evidence import Evidence
from debye.structuring.evidence import rank_scale
from debye.structuring.occurrences import Located

_COMPARED = 20

# A column's values from one value of another column to the next.
_Run = list[Located]


def at_given_ranks(located: list[Located]) -> list[Located]:
    """Where a column's given values all have one rank in their runs, those of other ranks may be no part of it."""
    columns, strays = dict[str, list[Located]](), set[Located]()
    for value in located:
        columns.setdefault(value.column, []).append(value)
    for own in columns.values():
        options = [one for other in columns.values() if other is not own for one in _narrowed(_runs(own, other))]
        score, kept = max(options, key=lambda option: option[0], default=(0.0, own))
        strays.update(set(own).difference(kept) if score > 0 else ())
    return [one for one in located if one not in strays]


def _runs(own: Sequence[Located], other: Sequence[Located]) -> list[_Run]:
    return [list(run) for _, run in groupby(own, lambda one: (one.page, bisect_left(other, one)))]


def _narrowed(runs: list[_Run]) -> Iterator[tuple[float, list[Located]]]:
    """With the ranks counted from either end. In a run of an unusual length, they say nothing."""
    lengths = Counter(map(len, runs))
    usual, count = max(lengths.items(), key=lambda pair: (pair[0] > 1, pair[1]))
    shown = [(at, len(run)) for run in runs for at, one in enumerate(run) if one.is_given]
    for ranks in ({at for at, _ in shown}, {at - length for at, length in shown}):
        if len(ranks) == 1 and usual > 1 and -usual <= (rank := min(ranks)) < usual:
            given = [one for run in runs for one in run if one.is_given]
            kept = [run[rank] for run in runs if len(run) == usual]
            others = [one for run in runs if len(run) == usual for one in run if one is not run[rank]]
            agreeing = max(0, sum(length > 1 for _, length in shown) - 1)
            having = "have it" if any(at for at, _ in shown) else "are first"
            evidence: Evidence = {
                "rank: values are left out": 1.0,
                f"rank: further given values that {having}": agreeing,
                "rank: runs of another length": 1 - (count - 1) / max(1, len(runs) - 1),
                "rank: its values look more like the given": _alike(given, kept) - _alike(given, others),
            }
            yield rank_scale()(evidence), given + kept


def _alike(given: Sequence[Located], values: Sequence[Located]) -> float:
    """A value is not compared with itself."""
    pairs = ((one, other) for one in given[:_COMPARED] for other in values[:_COMPARED] if other is not one)
    return fmean([likeness(one.text, other.text) for one, other in pairs] or [0])
