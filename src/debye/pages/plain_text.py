"""Plain text as a tree of lines and cells, so that the rules for HTML apply to it."""

import re
from html import escape
from itertools import islice, takewhile
from typing import NamedTuple

from debye.pages.shapes import kind, shape

_WORD = re.compile(r"[^\s|]+")
_CELL = re.compile(r"\S+(?: \S+)*")
_RULE = re.compile(r"[\s|+]*[-=_~]{2}[-=_~+|\s]*")
_FIRST = re.compile(r"[^\W\d][\w-]*+(?=[:=,(]|$)")
_KEY = re.compile(r"\s*+([^\W\d][^:=,]{0,40}?)[ .]*+[:=](?<!\d:)")
_PAIR = re.compile(_KEY.pattern + r" ?(?=\S)")
_ONE_WORD_KEY = re.compile(r"[^\W\d][\w-]{0,40}+(?:: |=)")
_BEFORE_KEY = re.compile(rf"[,;]? (?={_ONE_WORD_KEY.pattern})")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ROWS_CONSULTED = 20


class Span(NamedTuple):
    start: int
    end: int
    header: str = ""


def to_markup(text: str) -> str:
    """One element for each line, in order: a `blank`, a `rule`, or a `line` of `cell`s.

    An extra `blank` comes first, so that the first block of lines looks like the others.
    """
    lines = _COLOUR.sub("", text).replace("\xa0", " ").expandtabs().split("\n")
    parts, columns = ["<blank></blank>"], list[Span]()
    outline: list[tuple[int, str]] = []
    for number, line in enumerate(lines):
        if not line.strip():
            parts.append("<blank></blank>")
        elif _RULE.fullmatch(line):
            parts.append("<rule></rule>")
        else:
            found = _header_columns(lines, number, columns)
            is_adrift = columns and not lines[number - 1].strip() and not _is_row(columns, _words(line))
            columns = found or ([] if is_adrift else columns)
            indent, words = len(line) - len(line.lstrip()), line.split()
            first = opening[0] if (opening := _FIRST.match(words[0])) else words[0]
            while outline and outline[-1][0] >= indent:
                outline.pop()
            facts = {
                "indent": indent,
                "first": first,
                "key": _key(line),
                "shape": shape(words[0].rstrip(":")),
                "words": len(words),
                "under": outline[-1][1] if outline else "",
            }
            outline.append((indent, first))
            role = " class=header" if found else ""
            parts.append(f"<line{role}{_attributes(facts)}>{_cells(line, [] if found else columns)}</line>")
    return "\n".join(parts)


def _key(text: str) -> str:
    return " ".join(key[1].lower().split()) if (key := _KEY.match(text)) else ""


def _attributes(facts: dict[str, object]) -> str:
    return "".join(f' {name}="{escape(str(value))}"' for name, value in facts.items() if value != "")


def _cells(line: str, columns: list[Span]) -> str:
    cells = _under_headers(line, columns) if columns else _loose_cells(line)
    markup, done = "", 0
    for cell in cells:
        facts = _attributes({"header": cell.header, "at": cell.start})
        markup += f"{escape(line[done : cell.start])}<cell{facts}>{escape(line[cell.start : cell.end])}</cell>"
        done = cell.end
    return markup + escape(line[done:])


def _loose_cells(line: str) -> list[Span]:
    """Where a line has several `key: value` pairs, each value is a cell and its key is its header."""
    cells = [part for cell in _CELL.finditer(line) for part in _split_at_keys(line, *cell.span())]
    pairs = {cell: pair for cell in cells if (pair := _PAIR.match(line, cell.start, cell.end))}
    if len(pairs) < 2:
        return cells
    return [Span(pairs[c].end(), c.end, _key(line[c.start : c.end])) if c in pairs else c for c in cells]


def _split_at_keys(line: str, start: int, end: int) -> list[Span]:
    """Pairs that only a space sets apart are told from a sentence by their number."""
    gaps = [gap.span() for gap in _BEFORE_KEY.finditer(line, start, end)]
    if len(gaps) < 2 or not _ONE_WORD_KEY.match(line, start):
        return [Span(start, end)]
    edges = [start, *(edge for gap in gaps for edge in gap), end]
    return list(map(Span, edges[::2], edges[1::2]))


def _words(line: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(line)]


def _under_headers(line: str, columns: list[Span]) -> list[Span]:
    """A word goes to the header that it overlaps most, or else with the word or column to its left."""
    cells: list[Span] = []
    for word in _words(line):
        column = max(columns, key=lambda column: min(column.end, word.end) - max(column.start, word.start))
        if column.end <= word.start or word.end <= column.start:
            on_the_left = [column for column in columns if column.start <= word.start]
            adjoins = cells and word.start - cells[-1].end == 1
            column = cells[-1] if adjoins else (on_the_left or columns[:1])[-1]
        if cells and cells[-1].header == column.header:
            cells[-1] = cells[-1]._replace(end=word.end)
        else:
            cells.append(word._replace(header=column.header))
    return cells


def _header_columns(lines: list[str], number: int, current: list[Span]) -> list[Span]:
    """The columns that this line heads: none unless it is made of names and the lines below line up with it."""
    line = lines[number]
    words = _words(line)
    names = [line[word.start : word.end] for word in words]
    if len(names) < 2 or any(name.endswith((":", ",")) for name in names):
        return []
    if sum(kind(name) == "words" for name in names) < 0.7 * len(names):
        return []
    below = lines[number + 1 : number + 2 + _ROWS_CONSULTED]
    underline = below[0] if below and _RULE.fullmatch(below[0]) else ""
    if not underline and any(kind(name) == "number" for name in names):
        return []
    if current and not underline and (lines[number - 1].strip() or _is_row(current, words)):
        return []
    dashes = [Span(*run.span()) for run in re.finditer(r"[-=_~]+", underline)]
    if len(dashes) > 1:
        return _named(line, dashes)
    body = (row for row in below if not _RULE.fullmatch(row))
    rows = [_words(row) for row in takewhile(str.strip, islice(body, _ROWS_CONSULTED))]
    columns = words[:1]
    for word in words[1:]:
        if word.start - columns[-1].end > 1 or _stands_alone(word, rows):
            columns.append(word)
        else:
            columns[-1] = columns[-1]._replace(end=word.end)
    is_table = rows and len(columns) > 1 and "  " in line.strip() and (underline or _lines_up_with(columns, rows))
    return _named(line, columns) if is_table else []


def _named(line: str, columns: list[Span]) -> list[Span]:
    named: list[Span] = []
    for column in columns:
        name = " ".join(line[column.start : column.end].lower().split()) or f"column {len(named) + 1}"
        taken = any(other.header == name for other in named)
        named.append(column._replace(header=f"{name} {len(named) + 1}" if taken else name))
    return named


def _lines_up(column: Span, row: list[Span]) -> bool:
    return any(word.start == column.start or word.end == column.end for word in row)


def _is_row(columns: list[Span], words: list[Span]) -> bool:
    return sum(_lines_up(column, words) for column in columns) > 0.6 * min(len(columns), len(words))


def _lines_up_with(columns: list[Span], rows: list[list[Span]]) -> bool:
    """Most rows fit the columns, and some row has most of them: a wrapped row has only a few."""
    fullest = max(sum(_lines_up(column, row) for column in columns) for row in rows)
    return fullest > 0.6 * len(columns) and sum(_is_row(columns, row) for row in rows) >= 0.6 * len(rows)


def _stands_alone(word: Span, rows: list[list[Span]]) -> bool:
    """Whether a word one space from its neighbour heads its own column: a gutter runs between them."""
    crossing = sum(any(other.start < word.start <= other.end for other in row) for row in rows)
    return crossing <= 0.1 * len(rows) and sum(_lines_up(word, row) for row in rows) > 0.3 * len(rows)
