"""Named evidence that a table, once its columns are chosen, is the one that people want."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from math import log2
from statistics import fmean

from debye.indexing.bitsets import members
from debye.indexing.folding import canonical
from debye.indexing.likeness import likeness
from debye.indexing.site import Site
from debye.learning.ranking.evidence import Evidence
from debye.pages.json_tree import LINKED_DATA
from debye.unaided.inspector import HEADINGS, PROSE_LENGTH, Inspector, share, spread
from debye.unaided.raw import PIECE, RawColumn, RawTable
from debye.unaided.value_kinds import kind_of_values

_TELLING_LENGTH = 100
_LONG_HEADING = 40
_BEST_COLUMNS = 5
_ALIKE = _MOSTLY = 0.7
# Scripts carry far more text than they would show.
_SELDOM_SHOWN = 4
_SCANT = 1000
_ABOUT_ONE_THING = 'meta[property="og:type"]:not([content="website"]), meta[name="author"], [rel="author"]'


def of_table(inspector: Inspector, table: RawTable) -> Evidence:
    if table.kind == "labels":
        facts = {"labelled facts (log)": log2(len(table.members))}
    elif table.kind in ("JSON-LD", "microdata") and len(table.owners) == len(set(table.owners)):
        facts = {"linked data that the page's record has too": 1.0}
    elif table.kind == "page":
        facts = _of_the_pages(inspector) | _of_a_page_record(table)
    else:
        facts = _of_records(inspector.site, table) | _of_columns(inspector, table) | _of_text(inspector, table)
        facts |= inspector.places(spread(table.starts))
        facts["a pager follows"] = any(
            map(inspector.has_pager_after, dict(zip(table.owners, table.starts, strict=True)).values())
        )
    return {f"table: {name}": float(amount) for name, amount in {f"of the kind {table.kind}": 1, **facts}.items()}


def of_groups(site: Site, outer: RawTable) -> Evidence:
    """What it adds that a table's records stand in these groups."""
    return {
        "table: in groups": 1.0,
        "table: groups on a page (log)": log2(len(outer.owners) / len(set(outer.owners))) / 2,
        "table: groups under headings": any(
            site.elements[one.first].closest(", ".join(HEADINGS)) is not None for one in _full(outer)
        ),
        "table: groups with values of their own": max((one.chance for one in _full(outer)), default=0),
    }


def _best(columns: Iterable[RawColumn]) -> float:
    return sum(sorted((one.chance for one in columns), reverse=True)[:_BEST_COLUMNS])


def _full(table: RawTable) -> list[RawColumn]:
    return [one for one in table.columns if one.is_text and 2 * len(one.values) > len(table.owners)]


def _of_records(site: Site, table: RawTable) -> dict[str, float]:
    counts = Counter(table.owners).values()
    per_page = len(table.owners) / len(counts)
    is_envelope = per_page == 1 and any(not one.is_list and len(one.owners) > 2 * len(counts) for one in table.tables)
    different = {tuple(one.values.get(record) for one in table.columns) for record in range(len(table.owners))}
    return {
        "records on a page (log)": log2(per_page) / 2,
        "under four records on a page": per_page < 4,
        "one record on a page": per_page == 1,
        "an envelope around a table": is_envelope,
        "as many on each page": len(counts) > 1 and min(counts) >= 0.8 * max(counts) > 3,
        "far more on some pages": len(counts) > 1 and 2 * min(counts) < max(counts),
        "pages that have it": len(counts) / len(site.pages),
        "records times wanted columns (log)": log2(1 + per_page * _best(table.all_columns())) / 2,
        "repeats its records": (1 - len(different) / len(table.owners)) * bool(table.columns),
        "records left empty": 1 - len(table.filled) / len(table.owners),
        "paragraphs": site.tags[table.starts[0]] == "p" and len(_full(table)) < 2,
        "has inner tables": any(not one.is_list for one in table.tables),
    }


def _of_columns(inspector: Inspector, table: RawTable) -> dict[str, float]:
    site, columns = inspector.site, list(table.all_columns())
    texts = [one for one in columns if one.is_text]
    holders = [at for one in texts for at in spread(one.holders.values())]
    kinds = {kind_of_values([one.values[record] for record in spread(one.values)]) for one in texts}
    return {
        "columns that people want (log)": log2(1 + _best(columns)),
        "rows of other layouts": max(one.marks.get("found: in rows of other layouts", 0) for one in columns),
        "its best column": max(one.chance for one in columns),
        "full columns of text (log)": log2(1 + len({tuple(one.holders.values()) for one in _full(table)})),
        "cells that are all alike": _has_like_cells(site, table),
        "labels and their values": 0 < sum(not one.marks.get(PIECE) for one in texts) <= 3
        and _are_labels(site, texts[0]),
        "only links": not holders or share(site.within("a"), holders) == 1,
        "has dates or times": not kinds.isdisjoint(("date", "time")),
        "has prices or numbers": not kinds.isdisjoint(("price", "number")),
        "has headers": any(one.marks.get("found: under a header") for one in columns),
        "holds the main heading": any(not set(inspector.headings).isdisjoint(one.holders.values()) for one in texts),
    }


def _are_labels(site: Site, column: RawColumn) -> bool:
    marked = [site.tags[at] in ("th", "dt") or column.values[n].endswith(":") for n, at in column.holders.items()]
    is_worded = fmean([value[0].isalpha() for value in column.values.values()]) > _MOSTLY
    return is_worded and fmean(marked) > _MOSTLY and not column.marks.get("found: under a header")


def _has_like_cells(site: Site, table: RawTable) -> bool:
    """A table with no headers may only lay out one list of links in several columns."""
    cells = [one for one in table.columns if one.marks.get("found: a table's cell") and not one.label]
    are_links = all(site.elements[one.first].select_one("a[href]") is not None for one in cells)
    firsts = (site.text(one.first) for one in cells)
    return len(cells) > 1 and are_links and all(likeness(*pair) > _ALIKE for pair in pairwise(firsts))


def _of_text(inspector: Inspector, table: RawTable) -> dict[str, float]:
    """A value that most pages have tells nothing. Data counts as text if it is words that the page does not show."""
    site, pages, texts = inspector.site, len(inspector.texts), [one for one in table.all_columns() if one.is_text]
    cells = [(one, one.values[record], at) for one in texts for record, at in one.holders.items()]
    pages_with = Counter(value for value, _ in {(value, site.page_of(at)) for _, value, at in cells})
    telling = [(one, value, at) for one, value, at in cells if pages_with[value] <= max(1, pages / 2)]
    wanted = sum(one.chance * min(len(value), _TELLING_LENGTH) for one, value in {own[:2] for own in telling})
    wholes = {at: value for one, value, at in telling if not one.marks.get(PIECE)}
    in_data = (value for at, value in wholes.items() if site.tags[at] == "json" and _is_unshown(inspector, value, at))
    unshown = sum(map(len, in_data)) / _SELDOM_SHOWN
    ours = sum(len(value) for at, value in wholes.items() if site.tags[at] != "json") + unshown
    whole = sum(map(len, inspector.texts)) + unshown or 1
    return {
        "wanted text (log)": log2(1 + wanted / pages) / 4,
        "share of the page's text": min(1.0, ours / whole),
        "share of the page's text (log)": log2(min(1.0, 0.002 + ours / whole)) / 3,
        "share of the page's content (log)": log2(min(1.0, 0.002 + ours / (inspector.content_size + unshown or 1))) / 3,
        "the page shows little else": whole < _SCANT * pages,
        "the same from page to page": 1 - len({value for _, value, _ in telling}) / max(1, len(pages_with)),
    }


def _is_unshown(inspector: Inspector, value: str, at: int) -> bool:
    is_words = (" " in value or not value.isascii()) and "<" not in value
    return is_words and canonical(value) not in inspector.texts[inspector.site.page_of(at)]


def _of_the_pages(inspector: Inspector) -> dict[str, float]:
    site = inspector.site
    headings = [site.sketch(at) for at in inspector.headings if at is not None]
    prose = sum(size for at in members(site.select("p")) if (size := len(site.sketch(at))) > PROSE_LENGTH)
    return {
        "a page, of several": len(site.pages) > 1,
        "a page whose heading varies": len(set(headings)) > 1,
        "a page with a long heading": bool(headings) and fmean(map(len, headings)) > _LONG_HEADING,
        "a page with a pager": len(inspector.pagers) > len(site.pages),
        "a page with a heading": bool(headings),
        "a page of prose": min(1.0, prose / (sum(map(len, inspector.texts)) or 1)),
        "a page with linked data": bool(site.select(LINKED_DATA)),
        "a page that says it is an article or a thing": bool(site.select(_ABOUT_ONE_THING)),
        "a page of plain text": site.documents[0].is_text,
    }


def _of_a_page_record(table: RawTable) -> dict[str, float]:
    subject = sum(one.marks.get("found: of the page's subject", 0) for one in table.all_columns())
    facts = sum(one.chance for one in table.columns if one.marks.get("found: after a marked label"))
    labelled = (one.values.values() for one in table.columns if one.label and one.is_text)
    return {
        "a page with linked data on its subject (log)": log2(1 + subject) / 2,
        "a page with labelled facts (log)": log2(1 + facts),
        "a page with labelled facts that vary (log)": log2(
            1 + sum(2 < len(own) < 2 * len(set(own)) for own in labelled)
        ),
        "a page's best columns": _best(table.all_columns()) / 2,
        "a page's own columns that people want (log)": log2(1 + sum(one.chance for one in table.columns)),
        "a page's lists that people want (log)": log2(1 + sum(one.columns[0].chance for one in table.tables)),
    }
