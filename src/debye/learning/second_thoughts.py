"""Looking again at where records start, once their columns are known."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from debye.learning.learned import Learned, column_weights, worth
from debye.learning.likeness import likeness
from debye.learning.placement import Placed
from debye.learning.site import Site
from debye.learning.starts import Starts
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column, Table

_UNLIKE = 0.6
_ALIKE = 0.5


def better_starts(site: Site, starts: Starts, learned: Learned, examples: Sequence[Placed]) -> Starts | None:
    """A runner-up among the start rules that cuts the same values into fuller records."""
    columns = [column for column in learned.table.columns if isinstance(column, Column) and not column.carry]
    if len(columns) < 2 or not starts.runners_up:
        return None
    weights = column_weights([column.name for column in columns], examples)
    extractions = [
        (offset, Extraction(document)) for offset, document in zip(site.pages.starts, site.documents, strict=True)
    ]
    matches = {
        column.name: [offset + at for offset, extraction in extractions for at in extraction.values_by_position(column)]
        for column in columns
    }

    # If no example has a blank line or a rule inside it, a value beyond one is the next record's.
    dividers = sorted(site.select("blank, rule, hr").positions)
    hulls = [sorted(spot.element for spot in placed.all_spots()) for placed in examples]
    if any(bisect_right(dividers, hull[0]) < bisect_right(dividers, hull[-1]) for hull in hulls):
        dividers = []

    def merit(option: Starts) -> float:
        fullness: dict[int, float] = {}
        for name, positions in matches.items():
            homes = ((at, option.records.index(at)) for at in positions)
            for index in {
                index
                for at, index in homes
                if index is not None
                and bisect_right(dividers, option.records.starts[index]) == bisect_right(dividers, at)
            }:
                fullness[index] = fullness.get(index, 0.0) + weights[name]
        return sum(worth(share) - 0.15 for share in fullness.values()) - option.cost

    best = max(starts.runners_up, key=merit)
    return best if merit(best) > merit(starts) + 0.2 else None


def with_continuation_lines(site: Site, learned: Learned) -> Table:
    """Let a one-line record run on to the next, if that only lengthens its lists, and with values like theirs."""
    table, records = learned.table, learned.records
    lists = [column.name for column in table.columns if isinstance(column, Column) and column.many]
    if table.extent != "element" or not lists or not table.starts or site.tags[records.starts[0]] != "line":
        return table
    longer = replace(table, extent="siblings")
    for document in site.documents:
        before, after = Extraction(document).records(table), Extraction(document).records(longer)
        if len(before) != len(after):
            return table
        for short, long in zip(before, after, strict=True):
            changed = [name for name in long if short.get(name) != long[name]]
            if any((name,) not in lists or name not in short for name in changed):
                return table
            if any(likeness(short[name][0], value) < _ALIKE for name in changed for value in long[name]):
                return table
    return longer


def borderline_start(site: Site, starts: Starts, learned: Learned, decided: set[int]) -> int | None:
    """A record that is unlike the examples, or else an element that a nearly as good rule takes for one."""
    filled = [starts.records.starts[index] for index in learned.filled()]
    strangest = min(filled, key=starts.like.__getitem__, default=None)
    if strangest is not None and starts.like[strangest] < _UNLIKE:
        return strangest
    left_out = {
        at: like
        for other in starts.runners_up[:3]
        for at, like in other.like.items()
        if at not in starts.like and at not in decided
    }
    likely = [
        at for at, like in left_out.items() if like > _UNLIKE and site.text(at) and starts.records.index(at) is None
    ]
    return max(likely, key=left_out.__getitem__, default=None)
