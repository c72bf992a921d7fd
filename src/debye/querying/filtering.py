"""The rows of each SQL table that a question's conditions keep."""

from collections.abc import Callable, Collection, Sequence

import sqlalchemy as sql

from debye.model.errors import QueryError
from debye.querying.columns import Columns, Home
from debye.querying.expressions import Dialect, Expression, is_filled
from debye.querying.question import Test
from debye.storage.catalog import Part, sql_tables
from debye.storage.database import PAGES, RUNS, Database
from debye.storage.runs import pages_after

Rows = dict[Part, sql.FromClause]


class Filter:
    """A plain condition keeps the records of its own table that meet it, and the outer records that have such.

    A quantifier, or a list that is not `opened` into rows, makes it a condition on the record around instead.
    """

    def __init__(
        self, database: Database, columns: Columns, run: int | None, tests: Sequence[Test], opened: Collection[Part]
    ) -> None:
        self.columns, self.dialect, self._catalog = columns, Dialect(database.is_sqlite), columns.catalog
        self._tables, self._run = sql_tables(columns.catalog, database.is_sqlite), run
        self._tests: dict[Part, list[Test]] = {}
        for test in tests:
            self._tests.setdefault(self._owner(test, opened), []).append(test)
        self._filtered = {outer for part in self._tests for outer in self._catalog.lineage(part)}

    def rows(self, part: Part) -> sql.FromClause:
        """Under a new name each time. The top records are those of the pages that count."""
        table = self._tables[part]
        if part is not self.columns.top:
            return table.alias()
        origins = {"_page": PAGES.c.name, "_url": PAGES.c.url, "_time": PAGES.c.time, "_run": PAGES.c.run}
        labelled = (column.label(name) for name, column in (origins | {"_wrapper": RUNS.c.wrapper}).items())
        counts = PAGES.c.is_current if self._run is None else PAGES.c.id.in_(pages_after(self._catalog.name, self._run))
        joined = table.join(PAGES, PAGES.c.id == table.c._page_id).join(RUNS, RUNS.c.id == PAGES.c.run)
        return sql.select(table, *labelled).select_from(joined).where(counts).subquery()

    def kept(self, part: Part, row: sql.FromClause) -> Expression:
        inner = (other for other in self._catalog.inner(part) if other in self._filtered)
        having = (self._exists(part, row, other, lambda own, other=other: self.kept(other, own)) for other in inner)  # type: ignore[misc]
        return sql.and_(sql.true(), *(self._holds(test, part, row) for test in self._tests.get(part, ())), *having)

    def joined(self, part: Part, keep_childless: bool) -> tuple[sql.FromClause, Rows, Expression]:
        """The kept rows of a table, each beside those around it; and the condition on the top records."""
        top, *inner = self._catalog.lineage(part)
        rows = {top: self.rows(top)}
        joined: sql.FromClause = rows[top]
        for outer, own in zip((top, *inner), inner, strict=False):
            row = rows[own] = self.rows(own)
            link = sql.and_(row.c._parent_id == rows[outer].c._id, self.kept(own, row))
            joined = joined.join(row, link, isouter=keep_childless)
        return joined, rows, self.kept(top, rows[top])

    def _homes(self, test: Test) -> list[Home]:
        if test.operator in ("present", "absent"):
            return self.columns.holders(test.column)
        if not (homes := self.columns.homes(test.column)):
            inner = next((name for name in self.columns.paths if name.startswith(f"{test.column}.")), "")
            raise QueryError(f"{test.column} holds records, and no values. Name one of its columns, such as {inner}.")
        return homes

    def _owner(self, test: Test, opened: Collection[Part]) -> Part:
        """The table whose records the condition keeps or drops."""
        lineages = []
        for part, fields in self._homes(test):
            is_item = (part.is_list and (part not in opened or test.operator == "absent")) or not fields
            lineages.append(self._catalog.lineage(part)[: -1 if is_item or test.quantifier else None])
        shared = [parts[0] for parts in zip(*lineages, strict=False) if len(set(parts)) == 1]
        return shared[-1] if shared else self.columns.top

    def _holds(self, test: Test, owner: Part, row: sql.FromClause) -> Expression:
        homes = self._homes(test)

        def some(meets: Callable[[Home, sql.FromClause], Expression]) -> Expression:
            found = (self._exists(owner, row, h.part, lambda own, h=h: meets(h, own)) for h in homes)  # type: ignore[misc]
            return sql.or_(sql.false(), *found)

        def passes(home: Home, own: sql.FromClause) -> Expression:
            if test.operator in ("present", "absent"):
                return is_filled(own, home.fields) if test.operator == "present" else ~is_filled(own, home.fields)
            return self.dialect.passes(test, own, home.fields)

        is_of_items = any(home.part.is_list or not home.fields for home in homes)
        if test.operator in ("present", "absent") and test.quantifier and is_of_items:
            raise QueryError(f"{test.column} is itself a list or table. Leave out {test.quantifier!r}.")
        if test.quantifier and all(home.part is self.columns.top for home in homes):
            raise QueryError(
                f"A record has one {test.column} at most, so {test.quantifier!r} says nothing. CSV and xlsx are flat."
            )
        if test.operator == "absent" and not test.quantifier:
            return ~some(lambda home, own: is_filled(own, home.fields))
        if test.quantifier == "all":
            return sql.and_(some(passes), ~some(lambda home, own: ~passes(home, own)))
        return ~some(passes) if test.quantifier == "none" else some(passes)

    def _exists(
        self, outer: Part, row: sql.FromClause, part: Part, meets: Callable[[sql.FromClause], Expression]
    ) -> Expression:
        """Whether the row, or one of the part's inside it, meets a condition."""
        if part is outer:
            return meets(row)
        lineage = self._catalog.lineage(part)
        own = self.rows(step := lineage[lineage.index(outer) + 1])
        found = sql.select(own.c._id).where(own.c._parent_id == row.c._id, self._exists(step, own, part, meets))
        return found.correlate_except(own).exists()

    def census(self, column: str) -> tuple[sql.Select[int, int, str, str], ...]:
        """For each home: its count of values and of numbers, a text that is no number, and one that is no date."""
        found = []
        for part, fields in self.columns.homes(column):
            top, *inner = self._catalog.lineage(part)
            row = self.rows(top)
            joined: sql.FromClause = row
            for own in map(self.rows, inner):
                joined, row = joined.join(own, own.c._parent_id == row.c._id), own
            number, text = self.dialect.number(row, fields), self.dialect.text(row, fields)
            other = sql.func.min(sql.case((number.is_(None), text)))
            undated = sql.func.min(sql.case((~text.like("____-__-__%"), text)))
            counts = sql.select(sql.func.count(), sql.func.count(number), other, undated)
            found.append(counts.select_from(joined).where(is_filled(row, fields)))
        return tuple(found)
