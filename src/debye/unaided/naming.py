"""Names for discovered columns: from labels, headers, keys, microdata, class names, or the kind of value."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from debye.indexing.site import Site
from debye.pages.shapes import is_wordy
from debye.unaided.markup_names import Markup
from debye.unaided.raw import PIECE, Member, RawColumn, RawTable
from debye.unaided.value_kinds import kind_of_values
from debye.unaided.vocabulary import FIGURED, WORDY, has_word, words_of

_YEAR = re.compile(r"(?:19|20)\d\d")
_RANK = re.compile(r"#?(\d{1,6})[.)]?")
_GLUE = frozenset(["and", "at", "for", "in", "of", "on", "or", "out", "the"])
_SPOKEN = str.maketrans({"%": " percent ", "#": " number "})
_LINKS = {"@href": "url", "@src": "image", "@data-src": "image", "@data-original": "image", "@data-href": "url"}
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_TITLES = f"a, {_HEADINGS}"
_VAGUE = ("text", "number")
_BELOW_A_TITLE = frozenset({"description", "summary", "teaser"})
_LONGEST = 6
_SEEN = 30
_DESCRIPTION_LENGTH = 80


def named(site: Site, table: RawTable) -> RawTable:
    """A copy with names. The columns that the page names itself have the first claim to one."""
    members = [named(site, one) if isinstance(one, RawTable) else replace(one, name="") for one in table.members]
    table, taken = replace(table, members=members), Counter[str]()
    title = _title_of(site, table)
    for member in sorted(members, key=lambda one: _claim(one, title)):
        if isinstance(member, RawTable):
            name = _table_name(site, member)
        else:
            name = _piece_name(member, table) if member.marks.get(PIECE) else _column_name(site, member, table, title)
        while taken[name]:
            taken[name] += 1
            name = f"{name}_{taken[name]}"
        taken[name] += 1
        member.name = name
    return table


def _claim(member: Member, title: RawColumn | None) -> tuple[bool, ...]:
    """Least first. Pieces and links are named after whole texts."""
    column = next(member.all_columns())
    is_link = member is column and column.read in _LINKS and not column.is_declared
    return is_link, bool(column.marks.get(PIECE)), not column.is_declared, member is not title, not _slug(member.label)


def _title_of(site: Site, table: RawTable) -> RawColumn | None:
    """The likeliest text in a heading, or else in a link, or else of a few words. It should hold no other text."""
    texts = [one for one in table.columns if one.is_text and not one.marks.get(PIECE) and _kind(one) == "text"]
    if table.kind == "page":
        return max((one for one in texts if site.tags[one.first] == "h1"), key=lambda one: one.chance, default=None)

    def merits(one: RawColumn) -> tuple[bool, bool, bool, bool, float]:
        is_outer = one.read == "text" and any(one.first < other.first < site.ends[one.first] for other in texts)
        return _is_words(one), _is_in(site, one, _HEADINGS), not is_outer, _is_in(site, one, "a"), one.chance

    is_free = table.kind in ("list", "table") and bool(table.members[1:])
    fit = (one for one in texts if _is_in(site, one, _TITLES) or (is_free and not (_is_long(one) or one.label)))
    return max(fit, key=merits, default=None)


def _is_in(site: Site, column: RawColumn, selector: str) -> bool:
    """Itself, or as a part."""
    return any(site.elements[at].matches(selector) for at in site.lineage(column.first)[:2])


def _kind(column: RawColumn) -> str:
    values = list(column.values.values())[:_SEEN]
    ranks = [int(found[1]) for found in map(_RANK.fullmatch, values) if found]
    is_rank = len(ranks) == len(values) > 2 and fmean([b - a == 1 for a, b in pairwise(ranks)]) > 0.8
    return "year" if all(map(_YEAR.fullmatch, values)) else "rank" if is_rank else kind_of_values(values)


def _is_words(column: RawColumn) -> bool:
    values = list(column.values.values())[:_SEEN]
    return 2 * sum(map(is_wordy, values)) >= len(values)


def _is_long(column: RawColumn) -> bool:
    return fmean(map(len, column.values.values())) > _DESCRIPTION_LENGTH


def _slug(text: str) -> str:
    """The humps of a key part its words, and those of a label do not."""
    words = words_of((text.lower() if " " in text.strip() else text).replace("(s)", "s").translate(_SPOKEN))
    is_wordy = any(map(str.isalpha, "".join(words))) or _YEAR.fullmatch(text.strip())
    kept = list(dict.fromkeys(words))
    return "_".join(kept) if len(kept) <= _LONGEST and is_wordy and not _GLUE.issuperset(kept) else ""


def _first(names: Iterable[str]) -> str:
    return next(filter(None, map(_slug, names)), "")


def _column_name(site: Site, column: RawColumn, table: RawTable, title: RawColumn | None) -> str:
    markup, kind = _markup_of(site, column, table), _kind(column)
    specific = "" if kind in _VAGUE else kind
    label = _first([column.label, *markup.properties, markup.header])
    if column.read in _LINKS and not column.is_declared:
        return _link_name(site, column, table, label or markup.field)
    if not column.is_text:
        attribute = _slug(column.read.removeprefix("@data-"))
        return label or (attribute if column.read.startswith("@data-") else specific or markup.field or attribute)
    if column is title and table.kind == "page" and label in ("", "name", "headline"):
        return "title"
    if column is title and not label and len(table.columns) == 1 and any(not one.is_list for one in table.tables):
        return "section"
    if site.tags[column.first] == "title" and table.kind == "page" and not label:
        return "page_title"
    if not label and kind == "price" and site.struck >> column.first & 1:
        return "old_price"
    before = _first(field.label for field in column.origin if column is not title)
    plain = "title" if column is title else "description" if _is_long(column) and table.members[1:] else kind
    is_title = column is title and _is_in(site, column, _TITLES)
    field = next((own for own in markup.fields if _suits(own, column, kind, is_title=is_title)), "")
    return label or field or specific or markup.own or before or plain


def _suits(field: str, column: RawColumn, kind: str, *, is_title: bool) -> bool:
    """A name on an element around it may be meant for another value, as "title" is not for the duration beside one."""
    if has_word(field, WORDY):
        return kind not in ("date", "time", "price", "percent") and not (is_title and has_word(field, _BELOW_A_TITLE))
    return not has_word(field, FIGURED) or any(map(str.isdigit, "".join(column.values.values())))


def _markup_of(site: Site, column: RawColumn, table: RawTable) -> Markup:
    records = list(column.values)[:_SEEN]
    holders = [column.holders[record] for record in records]
    if column.read in ("next text", "rest of line"):
        holders = [site.parents[at] for at in holders]
    # An element around another column too is not named for this one.
    others = (one.holders.get(records[0], holders[0]) for one in table.columns if one.is_text and column.is_text)
    around = (site.common_ancestor(holders[0], at) for at in others if at not in site.lineage(holders[0]))
    start = -1 if table.kind == "page" else table.starts[records[0]]
    return Markup(site, holders, start, max([start, *(at for at in around if at != holders[0])]))


def _piece_name(column: RawColumn, table: RawTable) -> str:
    field, kind = column.origin[0], _kind(column)
    whole = next((one.name for one in table.columns if any(own.slot is field.slot for own in one.origin)), "")
    if kind == "number" and field.piece.before in ("$", "€", "£", "¥"):
        return f"{whole}_amount" if whole not in ("", "price") else "amount"
    beside = _first([column.label, *([field.piece.after] if kind == "number" else []), field.piece.before])
    if beside or (kind not in _VAGUE and kind != whole):
        return beside or kind
    return f"{whole}_{'part' if kind == 'text' else 'number'}" if whole not in ("", *_VAGUE) else kind


def _link_name(site: Site, column: RawColumn, table: RawTable, label: str) -> str:
    """The record's main link is just `url`. Another goes by the text that it is on."""

    def noun(one: RawColumn) -> str:
        return "url" if site.tags[one.first] in ("audio", "video", "source") else _LINKS.get(one.read, "")

    if max((one for one in table.columns if noun(one) == noun(column)), key=lambda one: one.chance) is column:
        return noun(column)
    record, at = next(iter(column.holders.items()))
    texts = (one for one in table.columns if one.is_text and one.name and record in one.holders)
    on = next((one.name for one in texts if site.common_ancestor(at, one.holders[record]) == at), label)
    return on if noun(column) in on else "_".join(filter(None, [on, noun(column)]))


def _table_name(site: Site, table: RawTable) -> str:
    starts = table.starts[:_SEEN]
    parents = [max(0, site.parents[at]) for at in starts]
    outer, own = Markup(site, parents, parents[0], parents[0]), Markup(site, starts, starts[0], starts[0])
    item = table.columns[0].name if table.is_list and table.columns[0].name not in (*_VAGUE, "title") else ""
    plain = "paragraphs" if table.is_list and site.tags[starts[0]] == "p" else "items"
    return _first([table.label, *own.properties, outer.field, own.field, item, outer.own, own.own]) or plain
