"""Evidence from the records that a rule for starts gives, before any column has a rule."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations
from math import ceil, inf, log2
from statistics import fmean, median
from typing import NamedTuple

from debye.indexing.bitsets import Segments, at_least, lowest, members, range_mask, to_mask, union
from debye.indexing.folding import fold
from debye.indexing.site import HIDING, Site
from debye.learning.candidates.framings import NO_START, Framing, hull_of
from debye.learning.candidates.kin import Kin
from debye.learning.candidates.space import Space
from debye.learning.candidates.table_rule import TableTask, records_from
from debye.learning.examples.example import Name
from debye.learning.placement.placed import Placed, differ
from debye.learning.placement.spots import Spot
from debye.learning.ranking.evidence import faults, total

MOST_COLUMNS_JUDGED = 12
_TITLE_REACH = 24
_TIMES_AS_MANY = 3
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "th", "caption", "dt"})


class Sketch(NamedTuple):
    """The kin of a column's elements. `expected` is how many an example spans, or 0 for a list."""

    loose: int
    close: int
    expected: int
    loosely_expected: int
    is_required: bool


class Fit(NamedTuple):
    """How the records hold the examples. `homes` has each one's record, and `cutters` the starts inside one."""

    homes: list[int | None]
    wrong: int
    missing: int
    cutters: list[int]


def evenly(items: Sequence[Sketch], most: int) -> Sequence[Sketch]:
    return items[:: ceil(len(items) / most) or 1]


class RecordJudge:
    def __init__(self, space: Space, task: TableTask, framing: Framing) -> None:
        self._space, self._site, self._task, self._framing = space, space.site, task, framing
        self._bounded: dict[int, Segments] = {}
        self.hulls = [hull for placed in task.examples if (hull := hull_of(space.site, placed, framing.carried))]
        self.sketches = evenly(list(dict.fromkeys(self._sketches())), MOST_COLUMNS_JUDGED)
        self.anything = union(sketch.loose for sketch in self.sketches)
        self._carried = [self.kin(name)[1] & task.outer.inside for name in sorted(framing.carried)[:4]]
        carried = (task.examples[0].spots[name][0].anchor for name in framing.carried & task.examples[0].spots.keys())
        self._around = {space.site.common_ancestor(at, self.hulls[0].first) for at in carried}
        self._around -= {at for at in self._around if space.site.tags[at] in ("body", "html", "tr")}
        dividers = space.site.select("blank, rule, hr") if framing.start != NO_START else 0
        self._dividers = dividers * (not any(dividers & range_mask(hull.first, hull.last) for hull in self.hulls))
        self.are_rows = framing.start != NO_START and space.site.tags[self.hulls[0].root] in ("tr", "line")
        self._panes = self._hidden_panes()
        self._twins = self._twins_of_start()
        # A row that gives an outer column its value is rightly left out, with all that it holds.
        rows = self.bounded(self._twins)
        self._excused = self._panes | task.foreign | (rows.spread(rows.holding(task.foreign)) if self._twins else 0)
        self.of_framing = self._of_framing()
        self.most_starts = _TIMES_AS_MANY * (max(one.loose.bit_count() for one in self.sketches) + len(task.outer))
        self._known: dict[tuple[Segments, int], dict[str, float]] = {}

    def bounded(self, starts: int) -> Segments:
        if self._framing.start == NO_START:
            return self._task.outer
        if starts not in self._bounded:
            self._bounded[starts] = records_from(self._site, starts, self._framing.extent, self._task.outer)
        return self._bounded[starts]

    def kin(self, name: Name, is_inner: bool = False) -> tuple[int, int]:
        examples = self._task.examples
        owners = [row for one in examples for row in one.tables.get(name, ())[:2]] if is_inner else examples
        loose = close = 0
        for placed in owners:
            for _, value, spot in list(placed.placed_values())[:3] if is_inner else _values_of(placed, name):
                kin = self._space.kin(placed, value, spot)
                loose, close = loose | kin.loose, close | kin.close
        return loose, close

    def _sketches(self) -> Iterator[Sketch]:
        examples, inside = self._task.examples, self._task.outer.inside
        every = dict.fromkeys(name for one in examples for name in one.example.names)
        firsts = {name: spots[0].anchor for one in examples[::-1] for name, spots in one.spots.items()}
        names = sorted(
            (name for name in every if name not in self._framing.carried), key=lambda name: firsts.get(name, inf)
        )
        for name in names[:: 1 + len(names) // (3 * MOST_COLUMNS_JUDGED)]:
            is_inner = any(name in placed.tables for placed in examples)
            loose, close = self.kin(name, is_inner)
            is_list = is_inner or any(name in placed.example.lists for placed in examples)
            spans = [range_mask(hull.first, hull.last + 1) for hull in self.hulls]
            expected, loosely = (max(1, *((kin & span).bit_count() for span in spans)) for kin in (close, loose))
            is_required = all(name in placed.example.names for placed in examples)
            yield Sketch(loose & inside, close & inside, 0 if is_list else expected, loosely, is_required)

    def _hidden_panes(self) -> int:
        """What lies in hidden elements with several records each, such as tabs, if the examples are in view."""
        hidden, kin = self._site.outermost(", ".join(HIDING)), self.sketches[0].close
        if not self.sketches[0].expected or any(hidden.inside >> hull.first & 1 for hull in self.hulls):
            return 0
        return hidden.spread(hidden.holding(kin & ~hidden.firsts(kin)))

    def kin_of_start(self) -> Kin:
        site, start = self._site, self._framing.start
        if start == NO_START:
            return Kin(0, 0)
        return Kin(*(mask & site.select(site.sort(start)) for mask in self._space.kinship.of(start, self._task.shown)))

    def _twins_of_start(self) -> int:
        """The elements that look like the example's start, and hold something like its values."""
        if self._framing.start == NO_START or self._framing.extent != "element":
            return 0
        twins = self.bounded(self.kin_of_start().close)
        return twins.firsts(twins.spread(twins.holding(union(sketch.close for sketch in self.sketches))))

    def _of_framing(self) -> dict[str, float]:
        site, task, (start, extent, carried) = self._site, self._task, self._framing
        first, columns = task.examples[0], len({name for one in task.examples for name in one.example.names})
        own = max(1, columns - len(carried))
        evidence: dict[str, float] = {**task.placement}
        if start == NO_START and extent != "values":
            page = site.pages.around(self.hulls[0].first)
            values = [fold(value)[:_TITLE_REACH] for own in first.example.values.values() for value in own[:1]]
            return evidence | {
                "whole: is the record": 1.0,
                "whole: one over its columns": 1 / own,
                "whole: has lists": bool(first.tables or first.example.lists),
                "whole: a value is in the title": any(len(v) > 3 and v in first.page.title for v in values),
                "whole: share that the example spans": (self.hulls[0].last - self.hulls[0].first) / (page[1] - page[0]),
                "whole: several examples": len(task.examples) > 1,
                "whole: of one page alone": len(task.outer) == 1,
            }
        # Plain text has no element around a block of lines, so there an open extent is no stretch.
        is_block = self._space.medium(start) is not None and site.tags[self.hulls[0].root] != "line"
        evidence[f"extent: {extent}"] = extent != "element" and not is_block
        if start != NO_START:
            hull = min(self.hulls, key=lambda hull: abs(hull.first - start))
            evidence |= {
                "start: a row or item": site.tags[start] in ("tr", "li", "article"),
                "start: a heading or divider": site.tags[start] in _HEADINGS
                or site.tags[start] in ("hr", "blank", "rule"),
                "start: an inline element or cell": site.tags[start]
                in ("a", "span", "b", "td", "font", "i", "br", "img"),
                "start: elements before the first value (log)": log2(1 + max(0, hull.first - start)),
                "start: before the values' siblings": extent == "siblings" and site.ends[start] <= hull.first,
                "start: open, for one line": extent != "element" and site.tags[hull.root] == "line",
                "start: closed, for lists": extent == "element"
                and site.tags[hull.root] == "line"
                and bool(first.example.lists),
            }
        if carried:
            spots = [
                placed.spots[name][0] for placed in task.examples for name in sorted(carried & placed.spots.keys())
            ]
            below = site.ends[start] if extent == "element" else start + 1
            evidence |= {
                "carried: any": 1.0,
                "carried: share of the columns": len(carried) / columns,
                "carried: most of the columns": 2 * len(carried) > columns,
                "carried: into one column": own == 1,
                "carried: from below": any(spot.anchor >= below for spot in spots[: len(carried)]),
                "carried: from below, though it recurs": any(
                    spot.anchor >= below and (kin & range_mask(*task.outer.around(start))).bit_count() > 1
                    for spot, kin in zip(spots, self._carried, strict=False)
                ),
                "carried: from a row above": any(_is_row_above(site, spot.element, start) for spot in spots),
                "carried: from a heading": fmean(
                    any(site.tags[site.above(spot.element, up)] in _HEADINGS for up in range(2)) for spot in spots
                ),
                "carried: from a merged cell": fmean(
                    site.elements[s.element].closest("[rowspan]") is not None for s in spots
                ),
                "carried: shared by examples": len(set(spots)) < len(spots),
                "carried: into a run of like lines": self._is_in_a_run(self.hulls[0].root),
                "carried: into a run of like items": own > 1 and self._has_like_neighbour(self.hulls[0].root),
            }
        return evidence

    def _is_in_a_run(self, at: int) -> bool:
        if self._site.tags[at] != "line":
            return False
        values = [value for _, value in self._task.examples[0].example.leaves()]
        kin, (siblings, index) = self._space.kinship.of(at, values).close, self._site.siblings(at)
        return any(kin >> other & 1 for other in siblings[max(0, index - 1) : index + 2] if other != at)

    def _has_like_neighbour(self, at: int) -> bool:
        """Whether a sibling next to the element has the kin of all its columns."""
        site, (siblings, index) = self._site, self._site.siblings(at)
        near = (other for other in siblings[max(0, index - 1) : index + 2] if other != at and site.tags[at] != "line")
        return any(all(one.close & range_mask(other, site.ends[other]) for one in self.sketches) for other in near)

    def fit(self, records: Segments) -> Fit:
        examples, homes, cutters = self._task.examples, list[int | None](), list[int]()
        for hull in self.hulls:
            home = records.index(hull.first)
            if home != records.index(hull.last) and (
                inside := records.start_mask & range_mask(hull.first + 1, hull.last + 1)
            ):
                cutters.append(lowest(inside))
            homes.append(home if home == records.index(hull.last) else None)
        for (one, first), (other, second) in combinations(enumerate(examples), 2):
            is_same = homes[one] is not None and homes[one] == homes[other]
            if is_same and (
                differ(first, second) or (self.hulls[one].last < self.hulls[other].first and bool(self._task.name))
            ):
                homes[max(one, other, key=lambda at: self.hulls[at].first)] = None
        if barred := records.holding(self.anything & self._task.barred):
            cutters.append(records.around(lowest(barred))[0])
        return Fit(homes, len(cutters), homes.count(None), cutters)

    def evidence(self, records: Segments, excused: int = 0) -> dict[str, float]:
        """What lies in `excused` is rightly left out."""
        if (records, excused) not in self._known:
            self._known[records, excused] = self._evidence(records, excused)
        return self._known[records, excused]

    def _evidence(self, records: Segments, excused: int) -> dict[str, float]:
        task, sketches = self._task, self.sketches
        loose, close = [records.holding(s.loose) for s in sketches], [records.holding(s.close) for s in sketches]
        found = union(loose)
        count = max(1, found.bit_count())
        required = [mask for mask, sketch in zip(close, sketches, strict=True) if sketch.is_required] or close
        full, most = (at_least(ceil(share * len(required)), required).bit_count() for share in (1, 2 / 3))
        poor = count - at_least(ceil(len(loose) / 2), loose).bit_count()
        crowding = [
            max(0.0, log2(max(1, (s.close & records.inside).bit_count()) / max(1, mask.bit_count()) / s.expected))
            for s, mask in zip(sketches, close, strict=True)
            if s.expected
        ] or [0.0]
        loosely = [
            max(
                0.0,
                log2(max(1, (s.loose & records.inside).bit_count()) / max(1, mask.bit_count()) / s.loosely_expected),
            )
            for s, mask in zip(sketches, loose, strict=True)
            if s.expected
        ]
        outside = ~records.inside & ~excused & ~self._excused
        left = [((s.close & outside).bit_count(), max(1, s.close.bit_count()), s.expected) for s in sketches]
        shares = [out / among for out, among, _ in left]
        outers = task.outer.holding(found).bit_count()
        evidence = {
            "records: for each outer one (log)": log2(max(1, count - poor) / max(1, outers)),
            "records: nearly full ones (log)": log2(1 + most / len(task.outer)),
            "records: full ones (log)": log2(1 + full / len(task.outer)),
            "records: one to a page": self._framing.start != NO_START and count == outers,
            "records: outer ones without any": 1 - outers / len(task.outer),
            "records: not full": 1 - full / count,
            "records: columns missing": 1 - fmean(mask.bit_count() for mask in close) / count,
            "crowded: least of the columns (log)": min(crowding),
            "crowded: mean of the columns (log)": fmean(crowding),
            "crowded: the first column (log)": crowding[0],
            "crowded: loosely (log)": min(loosely, default=0.0),
            "crowded: middle of the columns (log)": median(crowding),
            "left out: middle of the columns": median(shares),
            "crowded: most of the columns (log)": max(crowding),
            "left out: mean of the columns": fmean(shares),
            "left out: least of the columns": min(shares),
            "left out: records (log count)": log2(1 + min(out / max(1, expected) for out, _, expected in left)),
            "left out: loose kin": min((s.loose & outside).bit_count() / max(1, s.loose.bit_count()) for s in sketches),
            "records: starts with nothing": 1 - found.bit_count() / max(1, len(records)),
            **faults("records: poor", poor, count),
        }
        evidence |= faults("left out: twins of the start", (self._twins & outside).bit_count(), self._twins.bit_count())
        if self._dividers:
            # Adding a divider's bit carries through the run of ones that reaches to the next start.
            between = records.inside & ~records.start_mask
            beyond = ((between + (self._dividers & between)) ^ between) & between
            strayed = records.holding(beyond & union(sketch.close for sketch in sketches))
            evidence |= faults("records: go on past a divider", strayed.bit_count(), count)
        if self._carried:
            served = [log2(count / max(1, kin.bit_count())) for kin in self._carried]
            evidence["carried: records for each value (log)"] = min(max(-2.0, min(served)), 3.0)
            share = len(self._framing.carried) / (len(self._framing.carried) + len(self.sketches))
            evidence["carried: share of the columns, times records for each (log)"] = share * max(0.0, min(served))
            evidence["carried: as common as the records"] = min(served) < 0.2
            evidence["carried: from the example's own element"] = any(
                (records.start_mask & range_mask(at, self._site.ends[at])).bit_count() == 1 < count
                for at in self._around
            )
        return total([evidence, self.of_starts(records, found)])

    def likely(self, records: Segments) -> int:
        """The set of the records that seem to have half of the columns, or else any."""
        loose = [records.holding(sketch.loose) for sketch in self.sketches if sketch.is_required]
        return at_least(ceil(len(loose) / 2), loose) if loose else records.holding(self.anything)

    def strangers(self, records: Segments, filled: int) -> tuple[int, int]:
        """Of the records with values, those with none of the examples' close kin, and those with few."""
        sketches = [sketch for sketch in self.sketches if sketch.is_required] or self.sketches
        half = ceil(len(sketches) / 2) if any(sketch.is_required for sketch in sketches) else 1
        anything = records.holding(union(sketch.close for sketch in self.sketches))
        return filled & ~anything, filled & ~at_least(half, [records.holding(sketch.close) for sketch in sketches])

    def of_starts(self, records: Segments, found: int) -> dict[str, float]:
        """`found` is the set of the records that count."""
        site, task, count = self._site, self._task, max(1, found.bit_count())
        evidence: dict[str, float] = {"records: where an example is silent": bool(found & task.silent)}
        evidence["records: around another table's example"] = bool(records.holding(task.claimed) & found)
        if task.count:
            page = range_mask(*site.pages.ranges[task.examples[0].page.page])
            evidence["records: far from the count (log)"] = abs(log2(max(1, (found & page).bit_count()) / task.count))
        for name, mask in self.oddities(records).items():
            evidence |= faults(name, (mask & found).bit_count(), count)
        return evidence | (
            self._beside_the_shown(records, found) if task.name and self._framing.start != NO_START else {}
        )

    def oddities(self, records: Segments) -> dict[str, int]:
        """For each way in which a start may differ from the examples', the set of the records whose start does."""
        site, task, starts = self._site, self._task, records.start_mask
        masks = {"records: around an outer value": task.foreign}
        if self._framing.start != NO_START:
            models = {records.around(hull.first)[0] for hull in self.hulls if len(records)}
            if task.name and not to_mask(models) & (task.outer.start_mask | task.foreign):
                outers = members(starts & task.outer.start_mask)
                whole = [at for at in outers if site.ends[at] >= task.outer.around(at)[1]]
                masks["records: the outer one again"] = to_mask(whole) | starts & task.foreign
            for name, fact in self._facts().items():
                alike = union(site.groups(site.sort(at), name, fact).like(at) for at in sorted(models))
                masks[f"starts: of another {name}"] = starts & ~alike
            for name, mask in (("hidden", site.hidden & ~self._panes), ("in a menu", site.furniture)):
                masks[f"starts: {name}"] = 0 if mask & to_mask(models) else starts & mask
            masks["starts: in a hidden pane"] = starts & self._panes
        return {name: records.holding(mask) for name, mask in masks.items() if mask}

    def _beside_the_shown(self, records: Segments, found: int) -> dict[str, float]:
        """People show an inner table whole, or from its top, so its other records should come after theirs."""
        outer, homes = self._task.outer, dict[tuple[int, int], set[int]]()
        for hull in self.hulls if len(records) else ():
            homes.setdefault(outer.around(hull.first), set()).add(records.around(hull.first)[1] - 1)
        terms = []
        for area, shown in homes.items():
            others = found & range_mask(*area) & ~to_mask(shown)
            facts = {
                "has more than was shown": others,
                "has more, where one was shown": others and len(shown) == 1,
                "has more before the first shown": others & range_mask(0, min(shown)),
                "has more between those shown": others & range_mask(min(shown), max(shown)),
            }
            terms.append({f"shown: {name}": bool(holds) / len(homes) for name, holds in facts.items()})
        return total(terms)

    def _facts(self) -> dict[str, Callable[[int], Hashable]]:
        site = self._site

        def build(at: int) -> Hashable:
            if site.tags[at] == "line":
                line = site.elements[at]
                return line.attr("indent"), line.attr("table"), line.attr("class")
            return tuple(site.tags[child] for child in site.children(at)[:20])

        return {
            "path": site.paths.__getitem__,
            "class": lambda at: (site.names[at], site.names[site.parents[at]]),
            "build": build,
            "opening": lambda at: (site.elements[at].attr("outline") or "").split(" ", 2)[:2].__repr__(),
        }


def _is_row_above(site: Site, at: int, start: int) -> bool:
    """Whether an element is in an earlier sibling of the start that is built like it: its cell is left empty below."""
    row = next((above for above in site.lineage(at) if site.parents[above] == site.parents[start]), start)
    is_alike = (site.tags[row], site.names[row]) == (site.tags[start], site.names[start])
    return (
        row < start and is_alike and site.tags[row] == "tr" and len(site.children(row)) >= len(site.children(start)) > 1
    )


def _values_of(placed: Placed, name: Name) -> list[tuple[Name, str, Spot]]:
    pairs = list(zip(placed.example.values.get(name, ()), placed.spots.get(name, ()), strict=True))
    return [(name, value, spot) for value, spot in [*pairs[:2], *pairs[2:][-1:]]]
