"""The signs that a record which the wrapper gives is none."""

from collections.abc import Iterator
from math import log2

from debye.indexing.bitsets import members, range_mask, to_mask
from debye.learning.candidates.column_rule import Range
from debye.learning.ranking.tables import TableJudge
from debye.learning.trust.claims import Instance, closeness, rivals_of, scores_by_family, stand_in
from debye.learning.trust.view import View

_TIMES_AS_LARGE = 1.5
_ELEMENTS_COMPARED = 200


class RecordSigns:
    def __init__(self, view: View) -> None:
        self._view, self._site, self._rule = view, view.site, view.rule
        self._model = stand_in(view.chosen, lambda rule: rule.firsts)
        others = {rule.firsts: (gap, rule) for gap, rule in rivals_of(view.chosen, self._model, "remote")[::-1]}
        self.rivals = sorted((pair for key, pair in others.items() if key != view.rule.firsts), key=lambda one: one[0])
        models = [view.sample.ranges[index] for index in view.shown]
        self._builds = [self._build(record) for record in models] or [set()]
        self._sizes = [end - start for start, end in models] or [1]
        self._spare = max((self._spare_text(index) for index in view.shown), default=0)
        self.signs = self._signs()

    def context(self) -> dict[str, float]:
        view, rule = self._view, self._rule
        gaps = [gap for gap, _ in self.rivals[:1]]
        return scores_by_family(self._model, "table") | {
            **{f"table: {sign}": 1.0 for gap in gaps for sign in closeness(gap, "differs")},
            "table: examples (log)": log2(len(rule.task.examples)),
            "table: has rejections": bool(rule.task.rejections),
            "table: columns (log)": log2(max(1, len(rule.columns.texts) + len(rule.columns.tables))),
            "table: has no starts": not rule.starts,
            "table: several starts": len(rule.starts) > 1,
            "table: open extent": rule.framing.extent != "element",
            "table: carries columns": bool(rule.framing.carried),
            "table: kept": view.chosen.is_earlier,
            "table: misses an example": bool(view.chosen.misses),
        }

    def instances(self) -> Iterator[Instance]:
        view = self._view
        for index, (start, end) in enumerate(view.sample.ranges):
            if index not in view.shown:
                own = {sign.replace("around:", "record:") for sign in self.signs[index]}
                first = self._rule.firsts & range_mask(start, end)
                for gap, rule in self.rivals if first else ():
                    if not first & rule.records.inside:
                        own.update(closeness(gap, "leaves it out"))
                    elif not first & rule.firsts:
                        own.update(closeness(gap, "joins it to another"))
                yield Instance(start, frozenset(own))

    def _signs(self) -> list[frozenset[str]]:
        """For each record of the sample. What an example shows too is no sign."""
        view, rule = self._view, self._rule
        judge = TableJudge(self._site, rule.task, rule.columns, rule.records)
        sets = judge.oddities(rule.records, view.judge) | view.judge.oddities(rule.records)
        found = [{*self._own_signs(index)} for index in range(len(view.sample))]
        for name, mask in sets.items():
            for index in filter(lambda index: index is not None, map(view.sample.index, members(mask))):
                found[index or 0].add(name)
        usual = set[str]().union(*(found[index] for index in view.shown))
        return [frozenset(f"around: {sign}" for sign in own - usual) for own in found]

    def _own_signs(self, index: int) -> Iterator[str]:
        view, site, (start, end) = self._view, self._site, self._view.sample.ranges[index]
        build, outer = self._build((start, end)), range_mask(*self._rule.task.outer.around(start))
        shown = outer & to_mask([view.sample.starts[own] for own in view.shown])
        row = view.rows.get(start)
        facts = {
            "on a page with no example": all(one.page.page != site.page_of(start) for one in self._rule.task.examples),
            "has a new kind of element": not build <= set[object]().union(*self._builds),
            "lacks a kind of element": not set.intersection(*self._builds) <= build,
            "much larger": end - start > _TIMES_AS_LARGE * max(self._sizes) + 1,
            "much smaller": _TIMES_AS_LARGE * (end - start) + 1 < min(self._sizes),
            "has more text that no column takes": self._spare_text(index) > _TIMES_AS_LARGE * self._spare + 2,
            "the first": not self._rule.records.start_mask & outer & range_mask(0, start),
            "the last": not (self._rule.records.start_mask & outer) >> start + 1,
            "between inner examples": view.outer and shown & range_mask(0, start) and shown >> start,
            "beside inner examples": view.outer and shown,
            "has no inner records": row and any(name not in row.inner for name in self._rule.columns.tables),
        }
        return (name for name, holds in facts.items() if holds)

    def _build(self, record: Range) -> set[object]:
        site, (start, end) = self._site, record
        if self._rule.records is site.pages and site.documents[site.page_of(start)].is_html:
            return set()
        some = range(start, min(end, start + _ELEMENTS_COMPARED))
        return {
            (site.tags[at], site.names[at], site.tags[at] == "line" and site.elements[at].attr("key")) for at in some
        }

    def _spare_text(self, index: int) -> int:
        """Roughly how many characters of a record that is one element are in no value."""
        site, (start, end) = self._site, self._view.sample.ranges[index]
        if site.ends[start] != end or end - start > _ELEMENTS_COMPARED or self._rule.columns.tables:
            return 0
        cells = (own[index] for own in self._view.cells.values() if index in own)
        seen = (cell for cell in cells if cell.at >= start and not cell.source.read.startswith("@"))
        return max(0, len(site.sketch(start)) - sum(len(value) + 1 for cell in seen for value in cell.values))
