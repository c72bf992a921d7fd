"""Named evidence that a column is one that people want."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import log2
from statistics import fmean
from urllib.parse import unquote

from debye.indexing.folding import canonical, fold
from debye.indexing.site import Site
from debye.learning.ranking.evidence import Evidence, Setting
from debye.pages.shapes import kind
from debye.unaided.inspector import HEADINGS, NAMED_LEVELS, PROSE_LENGTH, Inspector, spread
from debye.unaided.raw import PIECE, RawColumn, RawTable
from debye.unaided.value_kinds import kind_of_values
from debye.unaided.vocabulary import FIELDS, has_word, words_of

_MOST_COMPARED = 60
_RECORDS_COMPARED = 4
_NEARLY_ALL = 0.85
_READS = ("@href", "@alt", "@title", "@datetime")
# What pages about one thing commonly state, and the words that name it.
_ABOUT = {
    "its name": frozenset({"title", "headline", "name"}),
    "its maker": frozenset({"author", "byline", "creator", "writer", "brand", "manufacturer"}),
    "its summary": frozenset({"description", "summary", "lead", "intro", "standfirst", "subtitle", "abstract"}),
    "its topics": frozenset({"tag", "topic", "keyword", "category", "genre"}),
    "its parts": frozenset({"ingredient", "instruction", "step", "directions", "method", "preparation"}),
    "its date": frozenset({"date", "published", "modified", "updated", "time"}),
    "its picture": frozenset({"image", "thumbnail", "logo", "width", "height"}),
}


def judged(inspector: Inspector, outermost: RawTable) -> Iterator[tuple[RawColumn, tuple[Setting, ...], Evidence]]:
    """The columns at any depth, each with its settings and evidence."""
    is_page = outermost.kind == "page"
    pending: list[tuple[RawTable, dict[str, float]]] = [(outermost, {})]
    for table, of_table in pending:
        settings: dict[Setting, bool] = {
            "text": inspector.site.documents[0].is_text,
            "page": is_page,
            "few": is_page and len(outermost.owners) == 1,
            "list" if is_page else "inner": table is not outermost,
        }
        columns = table.columns
        for column in columns:
            facts = of_table | _of_values(column, len(table.owners)) | _of_elements(inspector, column)
            facts |= _of_subject(inspector, column) if is_page else _among(column, columns[:_MOST_COMPARED])
            evidence = {f"column: {name}": float(amount) for name, amount in facts.items()}
            yield column, tuple(filter(settings.__getitem__, settings)), evidence | column.marks
        pending += [(inner, _of_inner_table(inner, len(table.owners))) for inner in table.tables]


def _of_inner_table(table: RawTable, outer_records: int) -> dict[str, float]:
    owners = len(set(table.owners))
    return {
        "items for each outer record (log)": log2(len(table.owners) / owners) / 2,
        "outer records that have some": owners / outer_records,
        "the same items in each outer record": owners > 2 and _items(table) <= len(table.owners) / owners + 1,
    }


def _items(table: RawTable) -> int:
    return max(len(set(one.values.values())) for one in table.all_columns())


def _of_values(column: RawColumn, records: int) -> dict[str, float]:
    values, count = [column.values[record] for record in spread(column.values)], len(column.values)
    distinct, length = len(set(column.values.values())), fmean([len(value) for value in values])
    usual = max(Counter(column.values.values()).values())
    return {
        "any": 1.0,
        "filled": count / records,
        "in every record": count == records > 1,
        "different values": distinct / count * (count > 1),
        "always the same": distinct == 1 < count,
        "the same words in most records": distinct == 1 < count > records / 2 and kind(values[0]) == "words",
        "nearly always the same": distinct > 1 and usual > _NEARLY_ALL * count,
        "a piece of an attribute": not column.is_text and column.marks.get(PIECE, 0),
        "of one shape": max(Counter(map(_form, values)).values()) / len(values) * (count > 2),
        "length (log)": log2(length) / 3,
        "a sign or two": length < 3,
        "a paragraph": length > PROSE_LENGTH,
        "several paragraphs": length > 5 * PROSE_LENGTH,
        f"a {kind_of_values(values)}": 1.0,
        "opens with a sign": fmean([not value[0].isalnum() for value in values]) * column.is_text,
        "ends with a colon": fmean([value.endswith(":") for value in values]),
        f"read {_read_of(column)}": 1.0,
        "has a label": bool(column.label),
        "a long label": len(words_of(column.label)) > 3,
    }


def _read_of(column: RawColumn) -> str:
    if column.read.endswith(("src", "-original")):
        return "@src"  # a picture that loads late has its address in another attribute
    return column.read if column.read in _READS else "text" if column.is_text else "an attribute"


def _form(value: str) -> tuple[object, ...]:
    return (kind(value), len(value).bit_length() // 2, value.count("/"))


def _of_elements(inspector: Inspector, column: RawColumn) -> dict[str, float]:
    site, records = inspector.site, spread(column.values)
    first, value = column.holders[records[0]], column.values[records[0]]
    page, tags = site.page_of(first), [site.tags[at] for at in site.lineage(first)[:2]]
    titled = [(column.values[own], inspector.titles[site.page_of(column.holders[own])]) for own in records]
    looks = Counter((site.paths[at], site.names[at]) for at in column.holders.values())
    return inspector.places([column.holders[own] for own in records]) | {
        "a heading": column.is_text and any(tag in HEADINGS for tag in tags),
        "the main heading": column.is_text and first == inspector.headings[page],
        "a link's text": column.is_text and "a" in tags,
        "the same words on a link": column.is_text and "a" in tags and len(set(column.values.values())) == 1,
        "a link with nothing to see": column.read == "@href" and not site.text(first) and not _has_picture(site, first),
        "of several looks": 1 - max(looks.values()) / looks.total(),
        "a list's item": tags[0] == "li",
        "in a form's control": "button" in tags or "label" in tags,
        "in the page's title": fmean([len(own) > 3 and canonical(own) in title for own, title in titled]),
        "its value is in view": inspector.unseen >> first & 1 and fold(value) in inspector.texts[page],
        "named like a field": has_word(f"{column.label} {inspector.names(first, 1)}", FIELDS),
        "inside something named like a field": has_word(_names(inspector, column), FIELDS),
    }


def _has_picture(site: Site, at: int) -> bool:
    return "img" in site.tags[at : site.ends[at]]


def _names(inspector: Inspector, column: RawColumn) -> str:
    return f"{column.label} {inspector.names(column.first, NAMED_LEVELS)}"


def _of_subject(inspector: Inspector, column: RawColumn) -> dict[str, float]:
    names = _names(inspector, column)
    return {f"named as {about}": has_word(names, words) for about, words in _ABOUT.items()}


def _among(column: RawColumn, columns: Sequence[RawColumn]) -> dict[str, float]:
    alike = [one for one in columns if one.read == column.read or (one.is_text and column.is_text)]
    records = spread(column.values)[:_RECORDS_COMPARED]
    texts = (one.values for one in columns if one.is_text and one.values != column.values)
    pairs = [[(column.values[record], own.get(record, "")) for record in records] for own in texts]
    parts, rests = zip(
        *(_taken_apart(column.values[record], [own[at][1] for own in pairs]) for at, record in enumerate(records)),
        strict=True,
    )
    return {
        "made of other columns": column.is_text and min(parts) > 1 and not any(rests),
        "other columns and constant words": column.is_text and min(parts) > 0 and len(set(rests)) == 1 and all(rests),
        "the label of another column": any(column.values[records[0]] == one.label for one in columns),
        "has the values of a fuller column": any(
            len(one.values) > len(column.values) and all(one.values.get(at) == column.values[at] for at in records)
            for one in alike
        ),
        "rank among its like (log)": log2(1 + (alike.index(column) if column in alike else len(alike))) / 2,
        "columns of the table (log)": log2(len(columns)) / 3,
        "part of another column": any(all(ours in theirs for ours, theirs in own) for own in pairs),
        "holds another column": any(all(len(theirs) > 2 and theirs in ours for ours, theirs in own) for own in pairs),
        "an address that spells the only text": column.read == "@href"
        and len({tuple(own) for own in pairs}) == 1
        and any(all(theirs and _letters(theirs) in _letters(unquote(ours)) for ours, theirs in own) for own in pairs),
    }


def _taken_apart(value: str, others: Sequence[str]) -> tuple[int, str]:
    """How many of the others are parts of a value, and the letters that are left without them."""
    parts = 0
    for other in sorted((own for own in others if _letters(own) and own != value), key=len, reverse=True):
        parts += other in value
        value = value.replace(other, "", 1)
    return parts, _letters(value)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
