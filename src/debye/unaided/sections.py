"""The headings that stand over runs of a table's records, as an outer table."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from dataclasses import replace

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.unaided.raw import PIECE, RawColumn, RawTable

_HEADINGS = (
    "h1, h2, h3, h4, h5, h6, caption, dt, legend, summary, tr > :only-child, :is(body, div, td) > :is(b, strong)"
)
_LONGEST = 120
_SHORTEST_RUNS = 2
_AS_A_COLUMN = 0.5


def in_sections(site: Site, table: RawTable, others: Sequence[RawTable]) -> RawTable | None:
    """Under the headings of one look that divide the records most finely, if any do.

    The `others` say which field of the template they are.
    """
    read = table.holders
    alike: dict[Hashable, list[int]] = {}
    for at in members(site.select(_HEADINGS) & ~site.furniture):
        if 0 < len(site.sketch(at)) < _LONGEST and read.isdisjoint(range(at, site.ends[at])):
            alike.setdefault((site.paths[at], site.names[at]), []).append(at)
    best: list[int] = []
    for headings in alike.values():
        above = [headings[max(0, bisect_right(headings, start) - 1)] for start in table.starts]
        is_headed = all(
            at < start and site.page_of(at) == page
            for at, start, page in zip(above, table.starts, table.owners, strict=True)
        )
        used = len(set(above))
        if is_headed and max(len(set(best)), len(set(table.owners))) < used <= len(above) / _SHORTEST_RUNS:
            best = above if 2 * used > len(headings) else best
    if not best:
        return None
    numbers = {at: number for number, at in enumerate(dict.fromkeys(best))}
    holders = dict(enumerate(numbers))
    column = RawColumn(
        {number: site.text(at) for number, at in holders.items()}, holders, label="section", chance=_AS_A_COLUMN
    )
    wholes = (own for one in others for own in one.columns if own.read == "text" and not own.marks.get(PIECE))
    column.origin = next((one.origin for one in wholes if one.origin and one.first == column.first), ())
    inner = replace(table, owners=[numbers[at] for at in best], label="")
    return RawTable(table.kind, list(map(site.page_of, numbers)), list(numbers), [column, inner])
