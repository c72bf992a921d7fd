"""Which columns of a table are worth giving, by the chance that a logistic model gives each."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from debye.indexing.site import Site
from debye.learning.ranking.evidence import Weights
from debye.learning.trust.confidence import chance
from debye.unaided.column_evidence import judged
from debye.unaided.inspector import Inspector
from debye.unaided.labels import is_marked
from debye.unaided.raw import FURNITURE, PIECE, Member, RawColumn, RawTable
from debye.unaided.twins import is_single, without_echoes, without_lesser, without_twins

_WITH_TWINS = 6
_FEW = 2


class Leanness(NamedTuple):
    """The least chance that a column needs, and how many columns there may be.

    Less is asked of a whole text that no other column has, and nothing of a column that the page declares or labels.
    """

    least: float = 0.06
    least_of_a_text: float = 0.02
    least_of_a_page_list: float = 0.04
    most: int = 32
    most_of_a_page: int = 24
    is_all: bool = False

    def admits(self, column: RawColumn) -> bool:
        is_whole = column.is_text and not (
            (column.marks.get(PIECE) and not column.label) or column.marks.get(FURNITURE)
        )
        if (
            len(column.values) > _FEW
            and len(set(column.values.values())) == 1
            and not (is_marked(column) or column.label)
        ):
            return column.is_declared or (column.chance >= self.least and (is_whole or self.is_all))
        return (
            column.is_declared
            or (is_whole and is_marked(column))
            or column.chance >= (self.least_of_a_text if is_whole else self.least)
        )

    def is_sure(self, member: Member) -> bool:
        """Whether it stays even if other columns have all its words. A list by looks alone is often of their texts."""
        return any(
            one.is_declared
            or (member is one and bool(one.label))
            or (one.chance >= self.least and (member is one or bool(one.origin or one.label)))
            for one in member.all_columns()
        )


ALL_COLUMNS = Leanness(0.0, 0.0, 0.0, 150, 80, is_all=True)


def lean(inspector: Inspector, table: RawTable, weights: Weights, leanness: Leanness) -> RawTable:
    """The table's columns get their chances."""
    for column, settings, evidence in judged(inspector, table):
        column.chance = chance(weights.scale(*settings)(evidence))
    most = leanness.most_of_a_page if table.kind == "page" else leanness.most
    if table.kind == "table":
        most = min(ALL_COLUMNS.most, max(most, sum(column.is_declared for column in table.columns)))
    # Twins are dear to find, and take up room until they are found.
    for room in (_WITH_TWINS * most, most):
        best = sorted(filter(leanness.admits, table.all_columns()), key=_worth, reverse=True)[:room]
        table = _keeping(table, set(best).__contains__, leanness)
    return _in_page_order(inspector.site, table)


def with_inner_table(site: Site, page: RawTable, table: RawTable, leanness: Leanness) -> RawTable:
    """Without those of the page's lists that the table has too."""
    return _in_page_order(site, _keeping(replace(page, members=[table, *page.members]), bool, leanness))


def _worth(member: Member) -> float:
    return sum(column.chance + column.is_declared for column in member.all_columns())


def _keeping(table: RawTable, is_wanted: Callable[[RawColumn], bool], leanness: Leanness) -> RawTable:
    least = leanness.least_of_a_page_list * (table.kind == "page")
    own = (_keeping(one, is_wanted, leanness) if isinstance(one, RawTable) else one for one in table.members)
    wanted = [
        one for one in own if (one.members and _worth(one) >= least if isinstance(one, RawTable) else is_wanted(one))
    ]
    # Tables of several columns come first, so that they stay whole.
    members = sorted(wanted, key=lambda one: (is_single(one), -_worth(one)))
    members = without_twins(members, only_copies=leanness.is_all)
    if table.kind != "page" and not leanness.is_all:
        members = without_echoes(sorted(without_lesser(members), key=leanness.is_sure, reverse=True), leanness.is_sure)
    return replace(table, members=sorted(members, key=wanted.index))


def _in_page_order(site: Site, table: RawTable) -> RawTable:
    def place(member: Member) -> tuple[bool, bool, float, bool]:
        column = next(member.all_columns())
        holders = (
            zip(member.owners, member.starts, strict=True) if isinstance(member, RawTable) else column.holders.items()
        )
        firsts = dict(reversed(list(holders)))
        is_aside = table.kind == "page" and site.tags[next(iter(firsts.values()))] in ("meta", "json", "title")
        offset = median(at - table.starts[record] for record, at in firsts.items())
        return (
            is_aside,
            member is column and not (column.is_text or column.is_declared),
            offset,
            bool(column.marks.get(PIECE)),
        )

    members = [_in_page_order(site, one) if isinstance(one, RawTable) else one for one in table.members]
    return replace(table, members=sorted(members, key=place))
