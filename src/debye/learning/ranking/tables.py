"""Evidence from a whole table: its records with their real values, and its columns' rules."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil, log2

from debye.indexing.bitsets import Segments, at_least, members, to_mask, union
from debye.indexing.folding import fold
from debye.indexing.site import Site
from debye.learning.candidates.column_rule import ColumnRule
from debye.learning.candidates.table_rule import Columns, TableTask
from debye.learning.examples.example import Name
from debye.learning.placement.naming import named_in
from debye.learning.ranking.evidence import faults, total
from debye.learning.ranking.records import MOST_COLUMNS_JUDGED, RecordJudge
from debye.learning.ranking.rejections import Rejections
from debye.pages.shapes import is_wordy, kind

_OF_COLUMNS = (
    "rule: features",
    "rule: further patterns",
    "rule: quotes a value",
    "rule: negated",
    "rule: rank",
    "rule: route",
    "rule: marked as a label",
    "cut: steps",
    "spot: not where it was placed",
    "named: anywhere",
    "cells: empty",
    "cells: empty, though its place has text",
    "spot: in JSON",
    "cells: only in the examples",
    "cells: hidden",
    "cells: another column's",
    "values: unlike the examples",
    "values: other figure or words",
    "values: all the same",
    "values: repeated",
    "matches: further ones in the record",
    "strays: from the twin",
    "list: has more than was shown",
    "carried: to no record",
    "carried: kin passed over",
    "holder: the value is not in it",
    "cells: equal to another column's",
)
_OF_INNER_TABLES = (
    "rule: further patterns",
    "records: for each outer one (log)",
    "records: around an outer value",
    "left out: least of the columns",
    "crowded: least of the columns (log)",
    "table: sparse records",
    "table: odd records",
    "whole: is the record",
    "shown: has more between those shown",
    "shown: has more, where one was shown",
)
_TELLING_DIGITS = 4
_RARE = 0.25


class _Filling:
    """One column: which of its matches are taken, and which give a value that is like the examples'."""

    def __init__(self, rule: ColumnRule) -> None:
        self.rule = rule
        # What a good part of the records have is no oddity, whatever the examples have.
        kinds = [kind(cell.values[0]) for cell in rule.judged_cells.values()]
        self._usual = {kind(value) for case in rule.task.cases for value in case.values}
        self._usual |= {own for own in set(kinds) if kinds.count(own) > max(2, _RARE * len(kinds))}
        # A code such as "lan1" is at home among numbers, and among words.
        self._usual |= {"mixed", "number"} if self._usual & {"mixed", "number"} else {"mixed"}
        self._usual |= {"words"} if any(is_wordy(value) for case in rule.task.cases for value in case.values) else set()
        self._known = self._odd = 0

    def __call__(self, records: Segments) -> tuple[int, int]:
        picks = self.rule.picks(records)
        for part, mask in zip(self.rule.parts, picks, strict=True):
            if new := mask & ~self._known:
                self._known |= new
                self._odd |= to_mask([at for at in members(new) if kind(part.values.at(at)[0]) not in self._usual])
        return records.holding(picked := union(picks)), records.holding(picked & ~self._odd)


class TableJudge:
    """Judges any records by the columns that were learned for some, the `usual` ones."""

    def __init__(self, site: Site, task: TableTask, columns: Columns, usual: Segments) -> None:
        self._site, self._task = site, task
        self.rejections = Rejections(site, task, columns)
        own = [chosen.rule for chosen in columns.texts.values() if not chosen.rule.task.carry]
        self._rules = own[:: ceil(len(own) / MOST_COLUMNS_JUDGED) or 1]
        self._fillings = list(map(_Filling, self._rules))
        self._inner = [inner.rule.filled for inner in columns.tables.values()]
        self._flags = dict(self._flagged(usual)) if usual is not task.outer else {}
        texts = [chosen.evidence for _, chosen in columns.all_texts()]
        inner = [chosen.evidence for chosen in columns.tables.values()]
        self.of_columns = total(
            {f"{group}: {name}": own.get(name, 0.0) / len(every) for name in names}
            for group, names, every in (("columns", _OF_COLUMNS, texts), ("inner", _OF_INNER_TABLES, inner))
            for own in every
        )

    def evidence(self, records: Segments, drafted: RecordJudge) -> tuple[dict[str, float], int, int]:
        """Also the set of the records that have values, and of those that seem to be none."""
        having, alike = self._fills(records)
        filled, odd = union(having), self.oddities(records, drafted, (having, alike))
        count = max(1, filled.bit_count())
        good = (at_least(ceil(0.75 * len(alike)), alike) & filled & ~odd["table: unfamiliar records"]).bit_count()
        evidence = {
            "table: good records (log)": log2(1 + good / len(self._task.outer)),
            "table: records that are not good": 1 - good / count,
            "table: empty cells": 1 - sum(own.bit_count() for own in having) / count / max(1, len(having)),
        }
        for name, mask in odd.items():
            evidence |= faults(name, mask.bit_count(), count)
        taken = records.holding(self._task.claimed | (self._task.foreign & self._task.silent)) & filled
        if 2 * (around := records.holding(self._task.foreign) & filled).bit_count() < count:
            taken |= around
        suspects = union(
            odd[f"table: {name}"] for name in ("odd records", "records both odd and lacking", *self._flags)
        )
        sparse = odd[f"table: sparse {_noun(drafted)}"]
        return evidence, filled, taken or suspects or odd["table: strange records"] or sparse

    def _fills(self, records: Segments) -> tuple[list[int], list[int]]:
        """For each column, the set of the records that have it, and of those that have a value like the examples'."""
        fills = [filling(records) for filling in self._fillings]
        fills += [(held := records.holding(inner), held) for inner in self._inner]
        return [own for own, _ in fills], [own for _, own in fills]

    def oddities(
        self, records: Segments, drafted: RecordJudge, fills: tuple[list[int], list[int]] | None = None
    ) -> dict[str, int]:
        """For each way in which a record may seem to be none, the set of those that do."""
        having, alike = fills or self._fills(records)
        filled, half = union(having), ceil(len(having) / 2)
        odd = [own & ~good for own, good in zip(having, alike, strict=True)]
        usual = [own for own in having if own.bit_count() >= 0.8 * max(1, filled.bit_count()) - 1]
        lacking = filled & ~at_least(len(usual), usual)
        strange, unfamiliar = drafted.strangers(records, filled)
        return {
            "table: strange records": strange,
            "table: unfamiliar records": unfamiliar,
            f"table: sparse {_noun(drafted)}": filled & ~at_least(half, having),
            "table: odd records": at_least(max(1, half), odd),
            "table: records with an odd value": union(odd),
            f"table: {_noun(drafted)} without a usual column": lacking,
            "table: records both odd and lacking": union(odd) & lacking,
            **{f"table: {name}": records.holding(mask) & filled for name, mask in self._flags.items()},
        }

    def _flagged(self, records: Segments) -> Iterator[tuple[str, int]]:
        """The first elements of records whose values, taken together, suggest that they are none."""
        site, columns = self._site, [rule.cells(records) for rule in self._rules]
        indexes = sorted({index for cells in columns for index in cells})
        rows = {
            min(cells[index].at for cells in columns if index in cells): tuple(
                " ".join(cells[index].values) if index in cells else "" for cells in columns
            )
            for index in indexes
        }
        pages: dict[tuple[str, ...], set[int]] = {}
        firsts: dict[object, int] = {}
        for at, row in rows.items():
            pages.setdefault(row, set()).add(site.page_of(at))
            firsts.setdefault((self._task.outer.index(at), row), at)
        if not self._inner:
            yield "repeated records", to_mask(rows.keys() - firsts.values())
        yield "records in a table's footer", site.within("tfoot")
        everywhere = [at for at, row in rows.items() if len(pages[row]) >= max(2, 0.6 * len(site.pages))]
        yield "records on every page", to_mask(everywhere) if 2 * len(everywhere) < len(rows) else 0
        groups = [list(group) for _, group in groupby(rows, key=lambda at: site.parents[records.around(at)[0]])]
        names = [rule.task.name for rule in self._rules]
        heads = (group[0] for group in groups)
        yield (
            "records of column names",
            to_mask([at for at in heads if 2 * sum(map(_names, names, rows[at])) >= sum(map(bool, rows[at]))]),
        )
        headers = [self._header(rule) for rule in self._rules]
        repeating = (at for at, row in rows.items() if 2 * sum(map(_is_header, row, headers)) > sum(map(bool, row)))
        yield "records that repeat the headers", to_mask(list(repeating))
        sums = (
            group for group in groups if any(map(_ends_in_its_sum, zip(*map(rows.__getitem__, group), strict=True)))
        )
        yield "records that add up the others", to_mask([group[-1] for group in sums])

    def _header(self, rule: ColumnRule) -> str:
        site = self._site
        at = next((case.spots[0].element for case in rule.task.cases if case.spots), 0)
        cell = site.documents[site.page_of(at)].cell(site.elements[at])
        return fold(cell.header if cell else site.elements[at].attr("header") or "")


def _noun(drafted: RecordJudge) -> str:
    """Where markup or labels name the columns, a record may have few of them. In a row only rank does."""
    return "rows" if drafted.are_rows else "records"


def _is_header(value: str, header: str) -> bool:
    return any(map(str.isalpha, value)) and len(value) > 1 and header.startswith(fold(value))


def _names(name: Name, value: str) -> bool:
    return len(value) < 30 and named_in(name, value) > 0


def _ends_in_its_sum(column: Sequence[str]) -> bool:
    """Signs and separators are dropped. A sum of few digits is too easily met by chance."""
    *parts, last = (int(re.sub(r"\D", "", value)[:18] or 0) for value in column)
    return len(str(last).strip("0")) >= _TELLING_DIGITS and last == sum(parts) and sum(map(bool, parts)) > 1
