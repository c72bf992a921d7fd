"""The signs that a cell is wrong, and what else it might be."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import log2
from statistics import median

from debye.indexing.bitsets import members, range_mask, to_mask, union
from debye.indexing.folding import canonical
from debye.learning.candidates.column_rule import Cell, Range
from debye.learning.examples.example import Name
from debye.learning.ranking.evidence import Setting
from debye.learning.ranking.values import Leftover, Resemblance, leftover
from debye.learning.trust.claims import Claim, Instance, closeness, grouped, rivals_of, scores_by_family, stand_in
from debye.learning.trust.view import View
from debye.model.doubts import Choice
from debye.pages.shapes import kind
from debye.wrapper.cuts import pad
from debye.wrapper.traits import traits_of

_UNLIKENESS = {"slightly": 0.15, "rather": 0.3, "very": 0.5}
_CLEARLY = 0.12
_NAMED = 0.5
_RARE = 0.15
_TIMES_AS_LONG = 2.5
_ITEMS_LOOKED_AT = 30
_SHORTEST_TELLING = 4
_MOST_CHOICES = 4
_MOST_RIVALS = 8


class CellSigns:
    """One column. `of_records` has the signs of each record, which bear on its cells too."""

    def __init__(self, view: View, name: Name, of_records: Sequence[frozenset[str]]) -> None:
        self._view, self._site, self._name, self._of_records = view, view.site, name, of_records
        self._chosen = view.rule.columns.texts[name]
        self._rule, self._task, self._cells = self._chosen.rule, self._chosen.rule.task, view.cells[name]
        self._model = stand_in(self._chosen, lambda rule: _values(rule.judged_cells))
        nearest = rivals_of(self._chosen, self._model, "distant")[:_MOST_RIVALS]
        rivals = [(gap, rule.cells(view.sample)) for gap, rule in nearest]
        self._rivals = [(gap, _values(cells)) for gap, cells in rivals]
        parts = self._model.rule.parts
        self._traits = {trait: union(part.traits.get(trait, 0) for part in parts) for trait in parts[0].traits}
        self._holders = parts[0].holders
        self._values = [value for case in self._task.cases for value in case.values]
        self._resemblance = Resemblance(self._values)
        cases = {view.sample.index(case.record[0]): case for case in self._task.cases if not case.is_silent}
        self._cases = {index: case for index, case in cases.items() if index is not None}
        self._models = [self._cells[index] for index in self._cases if index in self._cells]
        self._copies = [(gap, _values(cells)) for gap, cells in rivals if self._reads_a_copy(cells)]
        self._tied = self._tied_columns()
        self._every = [value for cell in self._cells.values() for value in cell.values[:_ITEMS_LOOKED_AT]] or [""]
        self._counts = Counter(self._every)
        self._outlines = Counter(traits_of(value)[1] for value in self._every if value)
        self._length = median(map(len, self._every))
        self._matches = union(part.selection.mask for part in self._rule.parts)

    def _reads_a_copy(self, cells: dict[int, Cell]) -> bool:
        """Whether a rival finds the examples' values in other elements."""
        pairs = [
            (cells[index].at, self._cells[index].at) for index in self._cases.keys() & cells.keys() & self._cells.keys()
        ]
        return bool(pairs) and all(self._site.common_ancestor(*pair) not in pair for pair in pairs)

    def _tied_columns(self) -> list[Name]:
        """Those that have this one's value in every example, so that the two may have each other's place."""
        having = (
            self._view.row_values[index].get(one.values[0], ())
            for index, one in self._cells.items()
            if index in self._cases
        )
        shared = [set(names) - {self._name} for names in having]
        return sorted(set.intersection(*shared))[:_MOST_CHOICES] if shared and not self._task.many else []

    def _is_named(self, name: Name) -> bool:
        chosen = self._view.rule.columns.texts[name]
        evidence = stand_in(chosen, lambda rule: _values(rule.judged_cells)).evidence
        return max(evidence.get("named: anywhere", 0.0), evidence.get("rule: names the column", 0.0)) >= _NAMED

    @cached_property
    def _is_toss_up(self) -> bool:
        return bool(self._tied) and not self._is_named(self._name) and not all(map(self._is_named, self._tied))

    def _places(self, name: Name) -> list[tuple[int, str, list[str]]]:
        return [(cell.at, cell.source.read, cell.values) for cell in self._view.cells[name].values()]

    def _swapped(self, index: int) -> list[list[str]]:
        """What the cell would be if it had a tied column's place."""
        theirs = (cell.values for name in self._tied if (cell := self._view.cells[name].get(index)))
        return [values for values in theirs if index not in self._cells or values != self._cells[index].values]

    def claim(self) -> Claim:
        view, task, sample = self._view, self._task, self._view.sample
        # What an example shows too is no sign.
        usual = {sign for index in self._cases for sign in self._of_cell(index)}
        # But an example makes its record look usual even in a column of which it says nothing.
        silent = (sample.index(case.record[0]) for case in task.cases if case.is_silent)
        is_unsaid = any(self._may_be_filled(index) for index in silent if index is not None)
        is_unsaid &= all(case.values for case in self._cases.values())
        instances = []
        for index, start in enumerate(sample.starts):
            if index not in self._cases:
                own = {*self._of_cell(index)} - usual
                own |= set() if index in self._cells else {"empty: any", *self._of_absence(sample.ranges[index])}
                around = self._of_records[index] if own else ()
                if is_unsaid and self._may_be_filled(index):
                    own.add("empty: as in an example that does not say so")
                instances.append(Instance(start, frozenset({*own, *around, *self._of_rivals(index)})))
            elif self._unshown(index):
                instances.append(Instance(start, frozenset({*self._of_example(index), *self._of_rivals(index)})))
        context = self._context()
        page: Setting | None = "page" if view.rule.records is self._site.pages else None
        settings: list[Setting | None] = [
            view.space.medium(view.judge.hulls[0].first),
            page,
            "list" if task.many else None,
        ]
        suspects = grouped("value", instances, len(sample), context)
        return Claim(view, self._name, settings, context, suspects, self._choices)

    def _may_be_filled(self, index: int) -> bool:
        if index in self._cells:
            return False
        signs = (*self._of_empty(self._view.sample.ranges[index]), *self._of_rivals(index))
        return any("has a like value" in sign or sign.endswith("gives a value") for sign in signs)

    def _context(self) -> dict[str, float]:
        task, rule, records = self._task, self._rule, len(self._view.sample)
        ours = _values(self._cells)
        pages = {self._site.page_of(cell.at) for cell in self._cells.values()}
        is_constant = len(self._counts) == 1 and len(self._cells) == records > 2 and (len(pages) > 1 or not task.carry)
        is_doubled = any(self._places(name) == self._places(self._name) for name in self._tied)
        gap = next((gap for gap, cells in self._rivals if cells != ours), None)
        return scores_by_family(self._model, "column") | {
            **{f"column: {sign}": 1.0 for sign in (() if gap is None else closeness(gap, "differs"))},
            "column: examples (log)": log2(max(1, len(self._cases))),
            "column: tied with another": bool(self._tied),
            "column: read where another is": is_doubled and len(self._cases) == 1 < records,
            "column: tied, and no name tells which": self._is_toss_up,
            "column: the same in every record": is_constant and len(self._cases) == 1,
            "column: empty cells": 1 - len(self._cells) / max(1, records),
            "column: absent in an example": any(not case.values for case in self._cases.values()),
            "column: only in the examples": self._cells.keys() <= self._cases.keys() and records > len(self._cases),
            "column: values differ in outline": 1 - max(self._outlines.values(), default=0) / len(self._every),
            "column: cut": any(part.values.cuts for part in rule.parts),
            "column: several patterns": len(rule.parts) > 1,
            "column: carried": task.carry,
            "column: has a label": "label" in self._traits,
            "column: has a witness": rule.second is not None,
            "column: kept": self._chosen.is_earlier,
            "column: misses an example": bool(self._chosen.misses),
        }

    def _of_rivals(self, index: int) -> set[str]:
        ours, signs = self._cells[index].values if index in self._cells else [], set[str]()
        for gap, cells in self._rivals:
            if (theirs := cells.get(index, [])) != ours:
                deed = "gives nothing" if not theirs else "gives a value" if not ours else "gives another value"
                if ours and theirs and (gain := self._misfit(ours) - self._misfit(theirs)):
                    deed = (
                        "gives a liker value" if gain > _CLEARLY else "gives an odd value" if gain < -_CLEARLY else deed
                    )
                elif not ours and self._misfit(theirs) > _UNLIKENESS["rather"]:
                    deed = "fills it with an odd value"
                signs.update(closeness(gap, deed))
        for gap, cells in self._copies:
            if (theirs := cells.get(index, ours)) != ours and self._misfit(theirs) < _UNLIKENESS["rather"]:
                signs.update(closeness(gap, "reads a copy, which differs here", "near"))
        if self._swapped(index):
            signs.update(["tie: the two differ here", *["tie: and no name tells which is meant"] * self._is_toss_up])
        return signs

    def _misfit(self, values: list[str]) -> float:
        return max(map(self._resemblance.unlikeness, values[:_ITEMS_LOOKED_AT]))

    def _unshown(self, index: int) -> list[str]:
        shown = set(map(canonical, self._cases[index].values))
        given = self._cells[index].values if index in self._cells and self._task.many else []
        return [value for value in given if canonical(value) not in shown]

    def _of_example(self, index: int) -> Iterator[str]:
        """A list has more items than its example showed, which may have been meant as all of them."""
        shown, unshown = self._cases[index].values, self._unshown(index)
        yield "list: has more than its example"
        if len(shown) == 1:
            yield "list: has more than its example's one"
        if len(shown) > _SHORTEST_TELLING:
            yield "list: has more than its example's many"
        if self._cells[index].values[-1] == unshown[-1]:
            yield "list: has more after its example's last"
        for value in unshown[:_ITEMS_LOOKED_AT]:
            yield from self._of_value(value)

    def _of_cell(self, index: int) -> Iterator[str]:
        record = self._view.sample.ranges[index]
        if (cell := self._cells.get(index)) is None:
            yield from self._of_empty(record)
            return
        for value in cell.values[:_ITEMS_LOOKED_AT]:
            yield from self._of_value(value)
        yield from self._of_other_columns(index, cell.values)
        for one in self._rule.given(record)[:_ITEMS_LOOKED_AT] if self._task.many else [cell]:
            yield from self._of_element(one)
        if not self._task.carry:
            yield from self._of_list(record, cell) if self._task.many else self._of_single(record, cell)

    def _of_empty(self, record: Range) -> Iterator[str]:
        masks = {name: self._traits.get(name, 0) for name in ("twin", "kin", "label", "wording")}
        masks |= {"holder": self._holders.kin, "place": self._holders.place_kin, "match": self._matches}
        for name, mask in masks.items():
            if texts := self._texts(mask, record):
                yield f"empty: has text in its {name}"
                if any(self._resemblance.unlikeness(text) < _UNLIKENESS["rather"] for text in texts):
                    yield f"empty: has a like value in its {name}"

    def _of_absence(self, record: Range) -> Iterator[str]:
        """The signs that a cell is rightly empty."""
        site, area = self._site, range_mask(*record) & ~self._view.taken
        sorts = union(site.select(site.sort(one.at)) for one in self._models)
        if not self._texts(sorts, record):
            yield "empty: no text is left in an element of its sort"
        elif not self._view.judge.kin(self._name)[0] & area:
            yield "empty: no loose kin is left"

    def _texts(self, mask: int, record: Range) -> list[str]:
        """Of a record's elements that no column reads."""
        read = self._rule.parts[0].values.read
        free = mask & range_mask(*record) & ~(0 if self._rule.parts[0].values.cuts else self._view.taken)
        return [text for at in members(free)[:3] if kind(text := self._site.sketch(at, read)) != "signs"]

    def _of_value(self, value: str) -> Iterator[str]:
        unlikeness = self._resemblance.unlikeness(value)
        yield from (f"values: {word} unlike the examples" for word, least in _UNLIKENESS.items() if unlikeness > least)
        yield from self._resemblance.faults(value)
        if self._outlines[traits_of(value)[1]] < _RARE * len(self._every):
            yield "values: of a rare outline"
        if not self._length / _TIMES_AS_LONG <= len(value) <= self._length * _TIMES_AS_LONG + 2:
            yield f"values: far {'longer' if len(value) > self._length else 'shorter'} than most"
        if self._counts[value] > 1 and 2 * len(self._counts) > len(self._every):
            yield "values: repeated, where most differ"
        if " " in value and kind(value) == "number":
            yield "values: several numbers"

    def _of_other_columns(self, index: int, values: list[str]) -> Iterator[str]:
        others, own = self._view.row_values[index], values[0]
        if any(name != self._name for value in values for name in others.get(value, ())):
            yield f"shared: {'equals' if len(own) >= _SHORTEST_TELLING else 'is short, and equals'} another column's"
        for other in self._long_values(index) if len(own) >= _SHORTEST_TELLING else ():
            if other != own and (other in own or own in other):
                yield f"shared: {'holds' if other in own else 'is part of'} another column's"

    def _long_values(self, index: int) -> list[str]:
        pairs = islice(self._view.row_values[index].items(), _ITEMS_LOOKED_AT)
        return [own for own, names in pairs if len(own) >= _SHORTEST_TELLING and names != [self._name]]

    def _of_element(self, cell: Cell) -> Iterator[str]:
        site, at = self._site, cell.at
        yield from (f"element: strays from the {name}" for name, mask in self._traits.items() if not mask >> at & 1)
        for name, mask in (("hidden", site.hidden), ("struck out", site.struck), ("in a menu", site.furniture)):
            if mask >> at & 1:
                yield f"element: {name}"
        if self._models and site.size(at) > max(site.size(one.at) for one in self._models):
            yield "element: has more inside"
        if cell.source.cuts and self._leftovers:
            found = zip(Leftover._fields, self._leftover(cell), zip(*self._leftovers, strict=True), strict=True)
            yield from (f"left over: other {name.replace('_', ' ')}" for name, own, seen in found if own not in seen)

    @cached_property
    def _leftovers(self) -> list[Leftover]:
        given = (cell for index in self._cases for cell in self._rule.given(self._view.sample.ranges[index])[:8])
        return list(map(self._leftover, given))

    def _leftover(self, cell: Cell) -> Leftover:
        return leftover(pad(self._site.text(cell.at, cell.source.read)), cell.source.spans[cell.at])

    def _of_single(self, record: Range, cell: Cell) -> Iterator[str]:
        if self._further(record, cell):
            yield "element: one of several with other values"
        if self._traits.get("twin", 0) & range_mask(*record) & ~self._view.taken:
            yield "element: beside a twin that is not read"
        if texts := self._holding(record):
            if not any(cell.values[0] in text for text in texts):
                yield "holder: the value is not in it"
            elif cell.values[0] not in texts:
                yield "holder: only part of it"

    def _further(self, record: Range, cell: Cell) -> list[str]:
        later = members(self._matches & range_mask(cell.at + 1, max(cell.at + 1, record[1])) & ~self._view.taken)[:3]
        return [value for at in later for value in cell.source.at(at) if value != cell.values[0]]

    def _holding(self, record: Range) -> list[str]:
        holders = members(self._holders.kin & range_mask(*record))[:3]
        return [text for at in holders if (text := self._site.sketch(at, self._holders.read))]

    def _of_list(self, record: Range, cell: Cell) -> Iterator[str]:
        site, given = self._site, [one.at for one in self._rule.given(record)]
        longest = max((len(one.values) for one in self._models), default=1)
        free = range_mask(*record) & ~self._view.taken & ~to_mask(given)
        odd_items = self._odd_items(record)
        facts = {
            "has several items": len(cell.values) > 1,
            "is much longer": len(cell.values) > 2 * longest + 1,
            "repeats an item": len(set(cell.values)) < len(cell.values),
            "has items far apart": len({site.above(at, 2) for at in given}) > 1,
            "has an item in other markup": odd_items and len(odd_items) < len(given),
            "passes over a twin": self._traits.get("twin", 0) & free,
            "passes over kin": self._traits.get("kin", 0) & free,
            "passes over a match": self._matches & free,
            "has an item that may be several": any(", " in one or " and " in one for one in cell.values),
        }
        return (f"list: {name}" for name, holds in facts.items() if holds)

    def _odd_items(self, record: Range) -> list[Cell]:
        return [one for one in self._rule.given(record) if not self._traits.get("class", -1) >> one.at & 1]

    def _choices(self, start: int) -> list[Choice]:
        """What the wrapper gives, and then what else stands in that place."""
        index = self._view.sample.index(start) or 0
        record, cell = self._view.sample.ranges[index], self._cells.get(index)
        options = [cell.values if cell else []]
        if index in self._cases:
            options.append([value for value in options[0] if value not in self._unshown(index)])
        elif self._task.many and cell:
            odd = {value for one in self._odd_items(record) for value in one.values}
            options.append([value for value in cell.values if value not in odd] or cell.values)
        options += self._swapped(index)
        options += [cells.get(index, []) for _, cells in self._rivals]
        if not self._task.many:
            texts = self._further(record, cell) if cell and not self._task.carry else []
            texts += self._holding(record) if self._holders.are_whole else []
            texts += [] if cell else self._texts(self._traits.get("kin", 0) | self._holders.place_kin, record)
            options += [[text] for text in texts]
        ours, *others = dict.fromkeys(map(tuple, options))
        # Of the others, none that is far less like the examples than the likest.
        misfits = {own: self._misfit(list(own)) for own in others if own}
        likest = min(misfits.values(), default=0.0)
        distinct = [ours, *(own for own in others if misfits.get(own, 0.0) <= likest + _CLEARLY)][:_MOST_CHOICES]
        return [None if not own else list(own) if self._task.many else own[0] for own in distinct]


def _values(cells: dict[int, Cell]) -> dict[int, list[str]]:
    return {index: cell.values for index, cell in cells.items()}
