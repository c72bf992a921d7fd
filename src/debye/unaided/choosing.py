"""Which tables are worth listing, and in which order, by a score."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import NamedTuple

from debye.indexing.site import Site
from debye.learning.ranking.evidence import Evidence, Weights, total, weights_of
from debye.unaided.inspector import Inspector
from debye.unaided.leaning import Leanness, lean, with_inner_table
from debye.unaided.raw import RawTable, having
from debye.unaided.sections import in_sections
from debye.unaided.table_evidence import of_groups, of_table

_TABLES_EXTENDED = 4
# Every page has lists that are only its furniture, and their scores are far below the best.
_MARGIN = 7.0
_FEWEST_OF_ONE_PAGE = 3
_FEWEST_VALUES = 4


class Taste(NamedTuple):
    columns: Weights
    tables: Weights

    @classmethod
    def of(cls, tables: Mapping[str, Mapping[str, Mapping[str, float]]]) -> "Taste":
        return cls(Weights(tables["columns"]), Weights(tables["tables"]))


@cache
def shipped_taste() -> Taste:
    return Taste.of(weights_of(__package__))


class Option(NamedTuple):
    """A lean table, which is made of the `parts`, and how many further columns they had."""

    table: RawTable
    evidence: Evidence
    parts: tuple[RawTable, ...]
    spare: int


def options(inspector: Inspector, tables: Sequence[RawTable], weights: Weights, leanness: Leanness) -> list[Option]:
    """Each table, and the fullest ones also in their groups and as part of their pages' records."""
    site, alone = inspector.site, list[Option]()
    for table in tables:
        if (own := lean(inspector, table, weights, leanness)).members and not _is_bare(site, own):
            alone.append(Option(own, of_table(inspector, own), (own,), len(_different(table)) - len(_different(own))))
    alone = [_among(one, alone) for one in alone]
    lists = sorted(filter(_is_a_list, alone), key=lambda one: -one.evidence["table: wanted text (log)"])[
        :_TABLES_EXTENDED
    ]
    found = [one for one in alone if one.table.kind != "page"]
    for one in lists:
        if sections := in_sections(site, one.table, tables):
            found.append(one._replace(table=sections, evidence=total([one.evidence, of_groups(site, sections)])))
        for outer in (own for own in alone if own.table.columns and own.table.kind == "list"):
            if groups := _around(outer.table, one.table):
                found.append(outer._replace(table=groups, evidence=total([one.evidence, of_groups(site, groups)])))
    for page in (one for one in alone if one.table.kind == "page"):
        lacking = max((one.evidence["table: share of the page's text"] for one in lists), default=0.0)
        found.append(page._replace(evidence={**page.evidence, "table: a page without its table's share": lacking}))
        for one in lists:
            both = with_inner_table(site, page.table, one.table, leanness)
            evidence = total([page.evidence, one.evidence, {"table: a page with its table": 1.0}])
            found.append(Option(both, evidence, (page.table, one.table), page.spare + one.spare))
    return found


def _among(option: Option, others: Sequence[Option]) -> Option:
    """With how much it lacks of a table which has its records and more."""
    starts = set(option.table.starts)
    wider = (one.table for one in others if len(one.table.starts) > len(starts) and one.table.members[1:])
    lacking = max((_share_outside(own, starts) for own in wider if starts.issubset(own.starts)), default=0.0)
    return option._replace(evidence={**option.evidence, "table: lacks records of a wider one": lacking})


def _share_outside(table: RawTable, starts: set[int]) -> float:
    """Of its values, so that a heading among the records is little loss."""
    return fmean([table.starts[record] not in starts for member in table.members for record in having(member)])


def _around(outer: RawTable, table: RawTable) -> RawTable | None:
    """The outer table with this one in place of its inner table of the same records, if it has one at any depth."""
    for inner in outer.tables:
        own = replace(table, owners=inner.owners) if inner.starts == table.starts else _around(inner, table)
        if own:
            return replace(outer, members=[own if one is inner else one for one in outer.members])
    return None


def _is_a_list(option: Option) -> bool:
    table, evidence = option.table, option.evidence
    is_other = evidence.get("table: in a menu") or evidence.get("table: labels and their values")
    return table.kind in ("list", "table") and len(table.owners) > len(set(table.owners)) and not is_other


def _is_bare(site: Site, table: RawTable) -> bool:
    """Whether it is a few lines, or a page with only a heading and a text, or with nothing in view as yet."""
    if table.kind == "list":
        return sum(len(column.values) for column in table.all_columns()) < _FEWEST_VALUES
    said = [one for one in table.all_columns() if site.tags[one.first] not in ("meta", "title")]
    return table.kind == "page" and len(said) < (_FEWEST_OF_ONE_PAGE if len(table.owners) == 1 else 1)


def _different(table: RawTable) -> set[tuple[str, ...]]:
    return {tuple(column.values.values()) for column in table.all_columns()}


def ranked(found: Sequence[Option], weights: Weights, leanness: Leanness) -> list[tuple[float, Option]]:
    """Best first, with their scores, and without those that only say a better one again."""
    scale, kept = weights.scale(), list[tuple[float, Option]]()
    for score, option in sorted(((scale(one.evidence), one) for one in found), key=lambda pair: -pair[0]):
        is_set_out = option.table.kind in ("labels", "JSON-LD", "microdata") or option.evidence.get(
            "table: has headers"
        )
        is_far_behind = bool(kept) and score < kept[0][0] - _MARGIN
        is_worth = leanness.is_all or is_set_out or not (is_far_behind or _is_furniture(option))
        if is_worth and not any(_repeats(option, better) for _, better in kept):
            kept.append((score, option))
    return kept


def _is_furniture(option: Option) -> bool:
    return (
        option.table.kind == "list" and option.evidence.get("table: in a menu", 0) > 0 and len(option.table.members) < 3
    )


def _sort_of(option: Option) -> str:
    return "page" if option.evidence.get("table: an envelope around a table") else option.table.kind


def _repeats(option: Option, better: Option) -> bool:
    """A page's record does not take the place of a table in it, nor a list that of a table which the page sets out."""
    if better.table in option.parts[1:]:
        return True
    kind, other = _sort_of(option), _sort_of(better)
    if kind != other and (kind != "list" or other in ("page", "labels")):
        return False
    ours, theirs = (one.parts[0].holders for one in (option, better))
    return 2 * len(ours & theirs) >= len(ours)
