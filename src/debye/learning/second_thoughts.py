"""Looking again at where records start, once their columns are known."""

from collections.abc import Sequence

from debye.learning.learned import Learned, column_weights, worth
from debye.learning.placement import Placed
from debye.learning.site import Site
from debye.learning.starts import Starts
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Column

_UNLIKE = 0.6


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

    def merit(option: Starts) -> float:
        fullness: dict[int, float] = {}
        for name, positions in matches.items():
            for index in {index for at in positions if (index := option.records.index(at)) is not None}:
                fullness[index] = fullness.get(index, 0.0) + weights[name]
        return sum(worth(share) - 0.15 for share in fullness.values()) - option.cost

    best = max(starts.runners_up, key=merit)
    return best if merit(best) > merit(starts) + 0.2 else None


def borderline_start(site: Site, starts: Starts, learned: Learned) -> int | None:
    """A record that is unlike the examples, or else an element that a nearly as good rule takes for one."""
    filled = [starts.records.starts[index] for index in learned.filled()]
    strangest = min(filled, key=starts.like.__getitem__, default=None)
    if strangest is not None and starts.like[strangest] < _UNLIKE:
        return strangest
    left_out = {at: like for other in starts.runners_up[:3] for at, like in other.like.items() if at not in starts.like}
    likely = [
        at for at, like in left_out.items() if like > _UNLIKE and site.text(at) and starts.records.index(at) is None
    ]
    return max(likely, key=left_out.__getitem__, default=None)
