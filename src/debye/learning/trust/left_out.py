"""What may be records although the wrapper does not give them, with the signs that they are."""

from collections.abc import Iterator, Sequence
from math import log2
from typing import NamedTuple

from debye.indexing.bitsets import Segments, lowest, members, range_mask, union
from debye.learning.candidates.column_rule import Cell, ColumnRule, Range
from debye.learning.candidates.table_rule import TableRule
from debye.learning.examples.example import Name
from debye.learning.ranking.values import Resemblance
from debye.learning.trust.claims import Instance, closeness
from debye.learning.trust.view import View
from debye.model.records import Record
from debye.wrapper.extraction import store

_MOST_OF_A_SOURCE = 25
_MOST_COLUMNS = 12
_RIVALS_ASKED = 6
_LIKE, _UNLIKE = 0.2, 0.4
_LONGEST_GUESS = 300


class _Column(NamedTuple):
    """`close` and `loose` are the kin of the examples' elements."""

    name: Name
    rule: ColumnRule
    close: int
    loose: int
    resemblance: Resemblance


class LeftOut:
    def __init__(self, view: View, rivals: Sequence[tuple[float, TableRule]]) -> None:
        self._view, self._site, self._rule, self._rivals = view, view.site, view.rule, rivals
        texts = [(name, one.rule) for name, one in view.rule.columns.texts.items() if not one.rule.task.carry]
        self._columns = [self._column(*pair) for pair in texts[:: 1 + len(texts) // _MOST_COLUMNS]]
        self._free = view.rule.task.outer.inside & ~view.taken & ~view.rule.task.barred
        self._rows = view.extracted

    def _column(self, name: Name, rule: ColumnRule) -> _Column:
        loose, close = self._view.judge.kin(name)
        return _Column(name, rule, close, loose, Resemblance([one for case in rule.task.cases for one in case.values]))

    def instances(self) -> Iterator[Instance]:
        areas: dict[int, tuple[Range, set[str], TableRule]] = {}
        for area, signs, rule in self._areas():
            own = [one.loose & range_mask(*area) & self._free for one in self._columns]
            first = lowest(union(own)) if any(own) else area[0]
            areas.setdefault(first, (area, set(), rule))[1].update(signs)
        yield from filter(None, (self._instance(*found) for found in areas.values()))
        yield from self._empty_pages()

    def _areas(self) -> Iterator[tuple[Range, list[str], TableRule]]:
        ours = self._rule
        for gap, rule in self._rivals[:4]:
            for at in _some(rule.firsts & ~ours.firsts):
                if not ours.firsts & range_mask(*(area := rule.records.around(at))):
                    yield area, [*closeness(gap, "takes it")], rule
        loose, close = self._view.judge.kin_of_start()
        twins = self._view.judge.bounded(loose) if loose else Segments(())
        unread = twins.holding((close | union(one.loose for one in self._columns)) & self._free) & ~twins.holding(
            ours.firsts
        )
        for area in map(twins.around, _some(unread)):
            yield area, [f"left out: starts {'just ' * (close >> area[0] & 1)}like an example"], ours
        # The column with the fewest kin says best where records are.
        recurring = (one for one in self._columns if one.close & self._free)
        for column in sorted(recurring, key=lambda one: (one.rule.task.many, one.close.bit_count()))[:2]:
            kin = column.close & ours.task.outer.inside
            spare = kin & self._free & ~(self._rows.inside if column.rule.task.many else 0)
            for at in _some(spare):
                yield self._around(at, column, kin), ["left out: has kin of a telling column"], ours

    def _around(self, at: int, column: _Column, kin: int) -> Range:
        """The largest element with this one of a column's kin alone, or else the stretch up to the next of them."""
        site, outer, hull = self._site, self._rule.task.outer.around(at), self._view.judge.hulls[0]
        others, top = kin & ~(1 << at), at
        reach = 2 * (hull.last - hull.first) + site.size(hull.root) // 2 + 2
        for above in site.lineage(at)[1:]:
            if above < outer[0] or others & range_mask(above, site.ends[above]) or site.size(above) > 4 * reach:
                break
            top = above
        if sum(bool(one.loose & range_mask(top, site.ends[top])) for one in self._columns) > 1:
            return top, site.ends[top]
        following = lowest(others >> at) + at if others >> at else outer[1]
        return top, max(site.ends[top], min(following, outer[1], at + reach))

    def _instance(self, area: Range, signs: set[str], rule: TableRule) -> Instance | None:
        site, view, mask = self._site, self._view, range_mask(*area)
        given = {name: cells for name, one in rule.columns.texts.items() if (cells := one.rule.given(area))}
        read = [one for one in self._columns if one.name in given]
        unread = (one for one in self._columns if one.name not in given)
        guessed = {one.name: [cell] for one in unread if (cell := self._guess(one, area))} | given
        columns = [one for one in self._columns if one.name in guessed]
        if not columns or (view.outer and not view.outer.extracted.inside >> area[0] & 1):
            return None
        own: Record = {}
        for name, cells in guessed.items():
            values = [value for cell in cells for value in cell.values]
            store([own], name, {0: values if self._is_list(name) else values[0]})
        first = min(guessed[one.name][0].at for one in columns)
        if home := self._rows.index(first) is not None and view.rows[self._rows.around(first)[0]]:
            # Inside another record, it shares the values that it has none of its own for.
            own = {name: value for name, value in home.record.items() if isinstance(value, str)} | own
        unlikeness = sum(one.resemblance.unlikeness(guessed[one.name][0].values[0]) for one in columns) / len(columns)
        count, hulls = len(self._columns), view.judge.hulls
        facts = {
            "inside a record": home,
            "inside an example": home and any(self._rows.index(first) == self._rows.index(one.first) for one in hulls),
            "of a table with one column": count == 1,
            "has like values": unlikeness < _LIKE,
            "has unlike values": unlikeness > _UNLIKE,
            "repeats a record": any(
                all(guessed[one.name][0].values[0] in row for one in columns) for row in view.row_values
            ),
            "has what a column reads": mask & view.taken,
            "hidden": site.hidden >> first & 1,
            "in a menu": site.furniture >> first & 1,
            "in an outer record with none": not self._rows.inside & range_mask(*self._rule.task.outer.around(first)),
            "next to a record": not home and self._rows.inside & range_mask(max(0, area[0] - 2), area[1] + 2),
        }
        for deed, found in (
            ("the rules read", len(read)),
            ("has close kin of", sum(bool(one.close & mask) for one in self._columns)),
            ("has loose kin of", len(columns)),
        ):
            facts |= {f"{deed} all columns": found == count, f"{deed} most columns": 2 * found > count}
            facts[f"{deed} several columns"] = found > 1
        return Instance(first, frozenset({*signs, *(f"left out: {name}" for name in facts if facts[name])}), own)

    def _is_list(self, name: Name) -> bool:
        return any(name in placed.example.lists for placed in self._rule.task.examples)

    def _guess(self, column: _Column, area: Range) -> Cell | None:
        """For where the rule reads nothing: a rival's like value, or the cuts on the nearest kin, or all its text."""
        values, free = column.rule.parts[0].values, range_mask(*area) & self._free
        for rival in self._rule.columns.texts[column.name].rivals[:_RIVALS_ASKED]:
            for cell in rival.rule.given(area)[:1]:
                if free >> cell.at & 1 and column.resemblance.unlikeness(cell.values[0]) < _LIKE:
                    return cell
        for at in members(column.close & free or column.loose & free)[:2]:
            if found := values.at(at) or list(filter(None, [self._site.sketch(at, values.read)[:_LONGEST_GUESS]])):
                return Cell(at, found, values)
        return None

    def _empty_pages(self) -> Iterator[Instance]:
        """A page with no records, of which nothing can be guessed."""
        for start, end in self._site.pages.ranges if not self._view.outer else ():
            if not self._rows.inside & range_mask(start, end):
                own: Record = {}
                for name in [*self._rule.columns.texts, *self._rule.columns.tables]:
                    store([own], name, {0: None})
                usual = min(
                    page[1] - page[0] for page in self._site.pages.ranges if self._rows.inside & range_mask(*page)
                )
                is_small = log2(usual / (end - start)) > 1
                signs = ["left out: all of a page", *["left out: all of a much smaller page"] * is_small]
                yield Instance(start, frozenset(signs), own)


def _some(mask: int) -> list[int]:
    found = members(mask)
    return found[:: 1 + len(found) // _MOST_OF_A_SOURCE]
