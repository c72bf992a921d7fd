"""Where a table's records might be."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from debye.indexing.bitsets import Segments, members, to_mask, union
from debye.indexing.site import Site
from debye.learning.candidates.table_rule import records_from
from debye.repairing.mending import mended
from debye.repairing.offers import LEARNED, OLD
from debye.wrapper.patterns import Extent, Pattern, Table

_EXTENTS = [extent for extent in get_args(Extent) if extent != "values"]


@dataclass(eq=False)
class Frame:
    """`starts` is None until the learner has written them. With none at all, the records are the outer ones."""

    records: Segments
    outer: Segments
    extent: Extent
    origin: dict[str, float]
    starts: tuple[Pattern, ...] | None = None

    @property
    def key(self) -> tuple[int, int]:
        return self.records.start_mask, self.records.every

    def without(self, site: Site, starts: int, origin: str) -> "Frame":
        records = records_from(site, self.records.start_mask & ~starts, self.extent, self.outer)
        return Frame(records, self.outer, self.extent, {origin: 1.0})


def distinct(frames: Iterable[Frame]) -> list[Frame]:
    """Of those with the same records, the first stands for all, and has the origins of all."""
    found: dict[object, Frame] = {}
    for frame in (frame for frame in frames if len(frame.records)):
        found.setdefault(frame.key, frame).origin |= frame.origin
    return list(found.values())


def by_rules(site: Site, old: Table, learned: Table | None, outer: Segments) -> Iterator[Frame]:
    """The old one first."""

    def records(starts: tuple[Pattern, ...], extent: Extent) -> Segments:
        return records_from(site, union(map(site.matches, starts)), extent, outer) if starts else outer

    for table, origin in ((old, OLD), (learned, LEARNED)):
        if table and table.extent != "values":
            yield Frame(records(table.starts, table.extent), outer, table.extent, {origin: 1.0}, table.starts)
    for name, starts in mended(old.starts):
        yield Frame(records(starts, old.extent), outer, old.extent, {f"origin: the old rule, with any {name}": 1.0})


def by_keys(site: Site, outer: Segments, keys: Sequence[int], opening: int = 0) -> Iterator[Frame]:
    """Each of the `keys` has the elements that may hold a column which every record has.

    A first record with no heading may start at the `opening` of its outer one.
    """
    options: dict[int, dict[str, float]] = {}
    for key in dict.fromkeys(keys):
        for origin, starts in _starts(site, outer, members(key & outer.inside)):
            options.setdefault(starts, {})[f"origin: {origin}"] = 1.0
    for starts, origins in options.items():
        yield from (Frame(records_from(site, starts, one, outer), outer, one, dict(origins)) for one in _EXTENTS)
        if opening and "origin: a column's own elements" in origins:
            records = records_from(site, starts | opening, "siblings", outer)
            yield Frame(records, outer, "siblings", {"origin: with the opening": 1.0})
    if keys:
        yield Frame(outer, outer, "element", {"origin: the outer record": 1.0}, ())


def _starts(site: Site, outer: Segments, keys: list[int]) -> Iterator[tuple[str, int]]:
    """The keys themselves, the largest elements that hold one each, and all that are like those."""
    holding, tops = Counter(above for at in keys for above in site.lineage(at)), set(outer.starts)
    climbs = []
    for at in keys:
        line = [at]
        while (parent := site.parents[line[-1]]) >= 0 and holding[parent] == 1 and parent not in tops:
            line.append(parent)
        climbs.append(line)
    # A record that is alone in its list would climb too far.
    heights = Counter(len(line) for line in climbs if holding[site.parents[line[-1]]] > 1)
    for height in dict.fromkeys([heights.most_common(1)[0][0], min(heights)] if heights else [2] * bool(keys)):
        starts = sorted({line[:height][-1] for line in climbs})
        yield "around a column", to_mask(starts)
        lists = {site.parents[at] for at in starts}
        looks = {(site.tags[at], site.names[at]) for at in starts}
        twins = [at for parent in lists for at in site.children(parent) if (site.tags[at], site.names[at]) in looks]
        yield "with their like siblings", to_mask(twins)
        firsts = {site.parents[at] for at in members(outer.firsts(to_mask(starts)))}
        yield "the first list", to_mask([at for at in starts if site.parents[at] in firsts])
    yield "a column's own elements", to_mask(keys)
