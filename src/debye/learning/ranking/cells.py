"""Evidence from what a column's rule gives: in the examples' records, and in the others."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from math import log1p, log2

from debye.indexing.bitsets import members, range_mask, to_mask, union
from debye.indexing.folding import canonical
from debye.indexing.site import Site
from debye.learning.candidates.column_rule import Case, Cell, ColumnRule, ColumnTask, Holders
from debye.learning.candidates.selecting import Verdict
from debye.learning.candidates.space import Values
from debye.learning.examples.example import Name
from debye.learning.ranking.evidence import Evidence, Scale, faults
from debye.learning.ranking.values import Leftover, Resemblance, leftover, leftover_evidence
from debye.pages.text import OUTSIDE_READERS
from debye.wrapper.cuts import After, Before, Span, pad

_VALUES_JUDGED = 48
_MATCHES_READ = 300
_TIMES_AS_MANY = 4
_MOSTLY = 0.6
_FIGURE = re.compile(r"[0-9]{1,6}")
# For each element and reading, the stretches of its text that columns have.
Claims = Mapping[tuple[int, str], Sequence[tuple[Span, Name]]]


class CellJudge:
    """`earlier` is the rule that the column had, which a correction should change as little as it can."""

    def __init__(self, site: Site, task: ColumnTask, scale: Scale, earlier: ColumnRule | None) -> None:
        self._site, self._task, self._scale, self._earlier = site, task, scale, earlier
        self.resemblance = Resemblance([value for case in task.cases for value in case.values])
        self._scope = task.outer if task.carry else task.judged
        self._shown = union(range_mask(*case.record) for case in task.cases)
        is_optional = any(not case.values for case in task.cases)
        self._empty = "cells: empty, as in an example" if is_optional else "cells: empty"
        self._known: dict[object, tuple[Evidence, float, tuple[int, ...]]] = {}
        self._traits: list[object] = []  # kept alive, since their ids are keys
        self._leftovers: dict[tuple[Values, int], Leftover] = {}

    def __call__(self, rule: ColumnRule, home: Case | None = None, seed: int = -1) -> Verdict:
        """The rule's last part must read the example `home` at the element `seed`."""
        if in_the_way := self._too_broad(rule, seed):
            return self._unfit(rule, len(self._task.cases), 0, in_the_way, ())
        wrong, missing, offenders, given = 0, 0, list[int](), list[tuple[Case, list[Cell]]]()
        for case in self._task.cases:
            given.append((case, cells := rule.given(case.record)))
            if lost := self.unmet(case, cells):
                missing += len(lost) if rule.task.many and not rule.once else not cells
            is_wrong = bool(cells) and not case.is_silent and (not case.values or (bool(lost) and not rule.task.many))
            strays = [cell for cell in cells if self._has_unwanted(case, cell)] if self._task.unwanted else []
            if strays or is_wrong or (case is home and cells and rule.takes_first and cells[0].at != seed):
                wrong += 1
                offenders.append((strays or cells)[0].at)
        if wrong:
            before = (
                rule.parts[-1].selection.mask & range_mask(home.record[0], seed)
                if home and seed > home.record[0]
                else 0
            )
            return self._unfit(rule, wrong, missing, max(wrong, before.bit_count()), tuple(offenders[:1]))
        picks = rule.picks(self._scope)
        key = (rule.once, *picks, *(part.values for part in rule.parts), traits := id(rule.parts[-1].traits))
        if key not in self._known:
            # Most programs give what another has given.
            found = [(part.values, at) for part, mask in zip(rule.parts, picks, strict=True) for at in members(mask)]
            output = (
                rule.once,
                traits,
                *picks,
                rule.parts[-1].values.read,
                *(v for own, at in found for v in own.at(at)),
            )
            if output not in self._known:
                evidence, suspects = self._of_picks(rule, union(picks), found, given)
                self._known[output] = evidence, self._scale(evidence), suspects
                self._traits.append(rule.parts[-1].traits)
            self._known[key] = self._known[output]
        evidence, score, suspects = self._known[key]
        matches = self._of_matches(rule, union(picks))
        return Verdict((evidence, matches), score + self._scale(matches), 0, missing, suspects)

    def _has_unwanted(self, case: Case, cell: Cell) -> bool:
        return not case.is_silent and any(own in self._task.unwanted and own not in case.values for own in cell.values)

    def hope(self, mask: int) -> float:
        """No rule with only these matches can score better: some records are empty whatever it reads."""
        records = len(self._scope)
        return self._scale(faults(self._empty, records - self._scope.holding(mask).bit_count(), records))

    @staticmethod
    def unmet(case: Case, cells: list[Cell]) -> list[int]:
        """The indexes of the example's values that the cells lack."""
        values = {canonical(value) for cell in cells for value in cell.values}
        return [index for index, value in enumerate(case.values) if canonical(value) not in values]

    def _too_broad(self, rule: ColumnRule, seed: int) -> int:
        """A rule for many matches is not read at all if they hold one another, or are far too many."""
        if rule.takes_first or seed < 0:
            return 0
        site, part = self._site, rule.parts[-1]
        count = (mask := part.selection.mask & self._scope.inside).bit_count()
        is_nested = part.values.read == "text" and mask & to_mask(site.lineage(seed)[1:])
        longest = max(len(case.values) for case in self._task.cases)
        # The examples' kin show about how many matches to expect. A line is short, and its cuts may be its filter.
        kin = (part.traits["kin"] & self._scope.inside).bit_count()
        most = _MATCHES_READ * (site.tags[seed] == "line") + _TIMES_AS_MANY * (kin + longest * len(self._scope))
        return count if is_nested or count > most else 0

    def _unfit(
        self, rule: ColumnRule, wrong: int, missing: int, in_the_way: int, offenders: tuple[int, ...]
    ) -> Verdict:
        """Only enough to tell the beam which selections a further feature is likeliest to mend."""
        scope = self._scope
        empty = len(scope) - scope.holding(union(part.selection.mask for part in rule.parts)).bit_count()
        evidence = {"unfit: matches in the way (log)": log1p(in_the_way), "unfit: records without": empty / len(scope)}
        return Verdict((evidence,), self._scale(evidence), wrong, missing, offenders)

    def _of_matches(self, rule: ColumnRule, picked: int) -> Evidence:
        """The matches that give no value: they are luck that may not hold, or values that the cuts lose."""
        scope, count = self._scope, len(self._scope)
        spare = union(part.selection.mask for part in rule.parts) & scope.inside & ~picked
        filled, crowded = scope.holding(picked), scope.holding(spare)
        is_first = rule.takes_first and not rule.once
        able = union(part.values.without_barren(part.selection.mask) for part in rule.parts) & spare if is_first else 0
        if able and rule.parts[-1].values.cuts and able.bit_count() < _MATCHES_READ:
            able = union(part.values.giving(part.selection.mask & able) for part in rule.parts)
        return {
            "matches: further ones in the record": scope.holding(able).bit_count() / count,
            "matches: further ones (log)": log2(1 + able.bit_count() / count),
            "matches: barren ones (log)": log2(1 + (spare ^ able).bit_count() / count),
            "matches: only barren ones in the record": (crowded & ~filled).bit_count() / count,
        }

    def _of_picks(
        self, rule: ColumnRule, picked: int, found: list[tuple[Values, int]], given: list[tuple[Case, list[Cell]]]
    ) -> tuple[Evidence, tuple[int, ...]]:
        site, task, scope = self._site, self._task, self._scope
        count, records = picked.bit_count(), len(scope)
        values = [value for source, at in found for value in source.at(at)]
        evidence = faults(self._empty, records - scope.holding(picked).bit_count(), records)
        if not task.carry:
            evidence["cells: only in the examples"] = records > len(given) + 1 and not picked & ~self._shown
        evidence |= self.resemblance.evidence(values[:: 1 + len(values) // _VALUES_JUDGED])
        if len(values) > 1:
            repeats = (len(values) - len(set(values))) / (len(values) - 1)
            is_pinned = repeats == 1 and self._is_spelled_out(*found[0])
            evidence |= {"values: repeated": repeats, "values: all the same, as they are cut": is_pinned}
            evidence["values: all the same"] = repeats == 1
            evidence["values: number the records"] = not task.many and self._count_up(found)
        if any(part.values.cuts for part in rule.parts):
            shown = [self._leftover(cell.source, cell.at) for case, cells in given if case.values for cell in cells[:8]]
            evidence |= leftover_evidence(
                [self._leftover(*one) for one in found[:: 1 + count // _VALUES_JUDGED]], shown, task.cases[0].others
            )
        for name, mask in (("hidden", site.hidden), ("struck out", site.struck), ("in a menu", site.furniture)):
            evidence[f"cells: {name}"] = (picked & mask).bit_count() / max(1, count)
        if site.struck & scope.inside:
            upright = (at for _, at in found if not site.struck >> at & 1)
            around = (at for at in upright if site.struck >> at & ((1 << site.size(at)) - 1))
            evidence |= faults("cells: with something struck out", sum(1 for _ in around), count)
        refused = [at for source, at in found if not task.refused.isdisjoint(source.at(at))] if task.refused else []
        evidence |= faults("values: a placeholder", len(refused), count)
        evidence |= self._of_traits(rule, picked) | self._of_examples(given) | self._changes(rule)
        evidence |= self._of_holders(holders := rule.parts[0].holders, found)
        if holders.places:
            unread = scope.holding(holders.places) & ~scope.holding(picked)
            evidence |= faults(f"{self._empty}, though its place has text", unread.bit_count(), records)
        suspects = refused[:1]
        if task.carry or task.is_partial:
            kin = union(part.traits.get("kin", 0) for part in rule.parts) & scope.inside
            evidence |= faults("carried: kin passed over", (kin & ~picked).bit_count(), kin.bit_count())
        if task.carry:
            evidence |= self._of_carrying(rule)
        elif task.many:
            evidence |= self._of_lists(rule, found, given)
            suspects += [] if task.is_partial else self._unshown(given)[:1]
        return evidence, tuple(suspects)

    def _is_spelled_out(self, source: Values, at: int) -> bool:
        """Whether the cuts quote the value, or the rest of its word, so that they can hardly give another."""
        quotes = any(isinstance(cut, After | Before) and cut.inclusive for cut in source.cuts)
        return quotes or self._leftover(source, at).cut_inside_a_word

    def _count_up(self, found: list[tuple[Values, int]]) -> bool:
        """Whether the values rise by one from each record to the next, as ranks do."""
        figures = ((source.at(at)[0].rstrip("."), at) for source, at in found)
        leads = [int(own) - (self._task.records.index(at) or 0) for own, at in figures if _FIGURE.fullmatch(own)]
        return len(found) > 3 and sum(a == b for a, b in pairwise(leads)) > _MOSTLY * len(found)

    def _leftover(self, source: Values, at: int) -> Leftover:
        if (source, at) not in self._leftovers:
            self._leftovers[source, at] = leftover(pad(self._site.text(at, source.read)), source.spans[at])
        return self._leftovers[source, at]

    def _of_traits(self, rule: ColumnRule, picked: int) -> dict[str, float]:
        """A trait of the examples' elements that a pick lacks, and elements that have it and are passed over."""
        scope, count, evidence = self._scope, max(1, picked.bit_count()), dict[str, float]()
        for name in rule.parts[-1].traits:
            having = union(part.traits.get(name, 0) for part in rule.parts) & scope.inside
            evidence[f"strays: from the {name}"] = (picked & ~having).bit_count() / count
            if name in ("twin", "label", "kin"):
                having &= (
                    -1
                    if rule.takes_first and not rule.once
                    else union(part.traits.get("path", 0) for part in rule.parts)
                )
                if rule.takes_first and not rule.once:
                    passed, among = (scope.holding(having) & ~scope.holding(picked & having)).bit_count(), len(scope)
                else:
                    passed, among = (having & ~picked).bit_count(), having.bit_count()
                evidence |= faults(f"passes over: the {name}", passed, among)
        return evidence

    def _of_holders(self, holders: Holders, found: list[tuple[Values, int]]) -> dict[str, float]:
        """A cut can nearly always find something like the examples. It must be what stands in their place."""
        outside = partial = lacking = judged = 0
        for source, at in found[:: 1 + len(found) // _VALUES_JUDGED] if holders.texts else ():
            lacking += not any(texts := holders.texts.get(self._scope.index(at) or 0, ()))
            if any(texts):
                judged, value = judged + 1, source.at(at)[0]
                if value not in texts and not any(text in value for text in texts if not holders.are_whole and text):
                    is_inside = any(value in text for text in texts)
                    outside, partial = outside + (not is_inside), partial + (is_inside and holders.are_whole)
        return (
            faults("holder: there is none", lacking, lacking + judged)
            | faults("holder: the value is not in it", outside, judged)
            | faults("holder: only part of it", partial, judged)
        )

    def _of_examples(self, given: list[tuple[Case, list[Cell]]]) -> dict[str, float]:
        site, moved, spoken = self._site, 0, 0
        for case, cells in given:
            spoken += case.is_silent and bool(cells)
            # The first example's seed has its own evidence for that.
            if case.spots and cells and case is not given[0][0]:
                at, spot = cells[0].at, case.spots[0]
                moved += not (at in (spot.anchor, spot.element) or at < spot.element < site.ends[site.parents[at]])
        return {
            "cells: away from the examples' spots": moved / len(given),
            "cells: where an example is silent": bool(spoken),
        }

    def _unshown(self, given: list[tuple[Case, list[Cell]]]) -> list[int]:
        return [
            cell.at
            for case, cells in given
            if (shown := set(map(canonical, case.values)))
            for cell in cells
            if shown.isdisjoint(map(canonical, cell.values))
        ]

    def _of_lists(
        self, rule: ColumnRule, found: list[tuple[Values, int]], given: list[tuple[Case, list[Cell]]]
    ) -> dict[str, float]:
        site, scope, counts = self._site, self._scope, Counter[str]()
        cases = [(case, cells) for case, cells in given if case.values]
        for case, cells in cases:
            unshown = set(self._unshown([(case, cells)]))
            shown = [cell.at for cell in cells if cell.at not in unshown]
            own = [value for cell in cells for value in cell.values]
            counts["takes another column's value"] += not case.others.difference(case.values).isdisjoint(own)
            counts["holds another column's spot"] += any(
                self._holds(cell, case) for cell in cells if cell.at in unshown
            )
            if self._task.is_partial or not shown:
                continue
            root = site.common_ancestor(shown[0], shown[-1]) if len(shown) > 1 else _list_around(site, shown[0])
            # The children of the list's element that hold an item shown, and those like them that give nothing.
            items = {
                (site.tags[own], site.names[own]) for at in shown if at != root for own in [site.child_toward(root, at)]
            }
            picked = to_mask([cell.at for cell in cells])
            counts["skips an item of the list shown"] += any(
                (site.tags[at], site.names[at]) in items
                and not picked & range_mask(at, site.ends[at])
                and bool(site.sketch(at))
                for at in site.children(root)[:_MATCHES_READ]
                if case.record[0] <= at < case.record[1] and site.tags[at] != "line"
            )
            looks = {(site.paths[at], site.names[at], site.names[site.parents[at]]) for at in shown}
            more = len(own) - len(case.values)
            counts["has more than was shown"] += more > 0
            counts["more items than were shown (log)"] += round(10 * log2(max(1, len(own) / len(case.values))))
            counts["has more, where one was shown"] += more > 0 and len(case.values) == 1
            counts["has more in the same text"] += more > 0 and not unshown
            counts["has more before the first shown"] += any(at < shown[0] for at in unshown)
            counts["has more after the last shown"] += any(at > shown[-1] for at in unshown)
            counts["has more outside the list shown"] += any(not root <= at < site.ends[root] for at in unshown)
            counts["has more of another look"] += any(
                (site.paths[at], site.names[at], site.names[site.parents[at]]) not in looks for at in unshown
            )
        evidence = {
            f"list: {name}": count / len(cases) / (10 if "log" in name else 1) for name, count in counts.items()
        }
        evidence["list: examples with more than was shown"] = counts["has more than was shown"]
        in_records = [(scope.index(at), value) for source, at in found for value in source.at(at)]
        evidence["list: repeats an item"] = 1 - len(set(in_records)) / max(1, len(in_records))
        holders = Counter(value for _, value in set(in_records))
        shown_values = {value for case, _ in cases for value in case.values}
        constant = {value for value, count in holders.items() if count == len(scope) > 1}
        evidence["list: has an item that every record has"] = bool(constant - shown_values) or constant == set(holders)
        evidence["list: of the first match only"] = rule.once
        return evidence

    def _holds(self, cell: Cell, case: Case) -> bool:
        read, end = cell.source.read, self._site.ends[cell.at]
        if read.startswith("@") or read in OUTSIDE_READERS:
            return any(spot.anchor == cell.at and spot.read == read * read.startswith("@") for spot in case.claimed)
        return any(cell.at <= spot.element < end and not spot.read for spot in case.claimed)

    def _of_carrying(self, rule: ColumnRule) -> dict[str, float]:
        """A carried value that no record takes was not a heading."""
        task = self._task
        taken = [cells for record in task.judged.ranges[::3] if (cells := rule.given(record))]
        edges = task.records.start_mask | task.outer.start_mask
        positions = rule.carried
        idle = sum(
            not edges >> at + 1 & ((1 << later - at) - 1) and task.records.index(at) is None
            for at, later in pairwise(positions[:_MATCHES_READ])
        )
        return faults("carried: to no record", idle, len(positions)) | faults(
            "carried: records left without", len(task.judged.ranges[::3]) - len(taken), len(task.judged.ranges[::3])
        )

    @cached_property
    def _before(self) -> dict[int, list[str]]:
        cells = self._earlier.cells(self._task.judged) if self._earlier else {}
        return {index: cell.values for index, cell in cells.items()}

    def _changes(self, rule: ColumnRule) -> dict[str, float]:
        if not self._earlier:
            return {}
        judged = self._task.judged
        now = {index: cell.values for index, cell in rule.cells(judged).items()}
        changed = sum(now.get(index) != self._before.get(index) for index in range(len(judged)))
        return faults("cells: changed from before", changed - 1, len(judged))


def _list_around(site: Site, item: int) -> int:
    """The element that would hold a lone item's fellows."""
    own = next((at for at in site.lineage(item)[:3] if site.tags[at] == "li"), item)
    return site.parents[own]


def agreement(cells: Sequence[Mapping[int, Cell]], shown: set[int]) -> list[Evidence]:
    """For each of a column's candidates, how far its values outside the examples are also found at other elements."""
    places: dict[tuple[int, tuple[str, ...]], set[int]] = {}
    for own in cells:
        for index, cell in own.items():
            places.setdefault((index, tuple(cell.values)), set()).add(cell.at)
    records = len({index for own in cells for index in own} - shown) or 1
    found: list[Evidence] = []
    for own in cells:
        others = [(places[index, tuple(cell.values)], cell) for index, cell in own.items() if index not in shown]
        confirmed = sum(len(ats) > 1 for ats, _ in others)
        found.append({"cells: also found elsewhere": confirmed / records})
    return found


def copies(
    name: Name, cells: Mapping[int, Cell], values: Mapping[tuple[int, str], Sequence[Name]], shown: set[int]
) -> Evidence:
    """How often a column has another's value, which in the examples it has not."""
    equal = {index: set(values.get((index, cell.values[0]), ())) - {name} for index, cell in cells.items()}
    excused = set[Name]().union(*(equal.get(index, ()) for index in shown))
    # Small numbers are often equal by chance.
    count = sum(not excused.issuperset(own) and len(cells[index].values[0]) > 3 for index, own in equal.items())
    return faults("cells: equal to another column's", count, len(cells))


def overlaps(name: Name, cells: Mapping[int, Cell], claims: Claims, shown: set[int], records: int) -> Evidence:
    """How often a column takes text that another has too, other than one with which it does so in the examples."""
    sharers = {
        index: {own for (a, b), own in claims.get((cell.at, cell.source.read), ()) if a < end - 1 and start < b - 1}
        - {name}
        for index, cell in cells.items()
        for start, end in cell.source.spans[cell.at][:1]
    }
    in_examples = [sharers.get(index, set()) for index in shown]
    excused = set.intersection(*in_examples)
    count = sum(not own <= excused for index, own in sharers.items() if index not in shown)
    share = sum(map(bool, in_examples)) / len(shown)
    return {"cells: another column's in the examples": share} | faults("cells: another column's", count, records)
