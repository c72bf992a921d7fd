"""Plain text as a tree of lines and cells, so that the rules for HTML apply to it."""

import re
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from debye.pages.forms import outline
from debye.pages.shapes import shape
from debye.pages.text_tables import (
    CELL,
    RULE,
    Span,
    header_columns,
    is_row,
    is_second_tier,
    row_cells,
    runs_on,
    separated_cells,
    separated_header,
    words_of,
)

_FIRST = re.compile(r"[^\W\d][\w-]*+(?=[:=,(]|$)")
_KEY = re.compile(r"\s*+([^\W\d][^:=,]{0,40}?)(?:[ .]*+[:=](?<!\d:)| ?\.{3,}+)")
_PAIR = re.compile(_KEY.pattern + r" ?(?=\S)")
_ONE_WORD_KEY = re.compile(r"[^\W\d][\w-]{0,40}+(?:: |=)")
_ASSIGNMENT = re.compile(r"[^\W\d][\w-]{0,40}+=\S")
_BEFORE_KEY = re.compile(rf"[,;]? (?={_ONE_WORD_KEY.pattern})")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class _Line(NamedTuple):
    """`table` has the headers of the table that the line is a row of."""

    text: str
    cells: list[Span]
    table: str = ""
    is_header: bool = False


def to_markup(text: str) -> str:
    """One element for each line, in order: a `blank`, a `rule`, a `line` of `cell`s, or one that is `joined` to it.

    An extra `blank` comes first, so that the first block of lines looks like the others.
    """
    parts = ["<blank></blank>"]
    parents: list[tuple[int, str]] = []
    for line in _laid_out(_COLOUR.sub("", text).replace("\xa0", " ").expandtabs().split("\n")):
        if isinstance(line, str):
            parts.append(f"<{line}></{line}>")
            continue
        indent, words = len(line.text) - len(line.text.lstrip()), line.text.split()
        first = opening[0] if (opening := _FIRST.match(words[0])) else words[0]
        while parents and parents[-1][0] >= indent:
            parents.pop()
        facts = {
            "class": "header" * line.is_header,
            "indent": indent,
            "first": first,
            "key": _key(line.text),
            "shape": shape(words[0].rstrip(":")),
            "words": len(words),
            "under": parents[-1][1] if parents else "",
            "outline": outline(words),
            "table": line.table,
        }
        parents.append((indent, first))
        parts.append(f"<line{_attributes(facts)}>{_cells(line)}</line>")
    return "\n".join(parts)


def _laid_out(lines: list[str]) -> Iterator[_Line | str]:
    """Each line in cells, or the tag of one that has no text of its own."""
    columns, table, joined = list[Span](), "", -1
    separator, names = "", list[str]()
    in_header = is_adrift = False
    for number, line in enumerate(lines):
        below = lines[number + 1] if number + 1 < len(lines) else ""
        if number == joined:
            yield "joined"
        elif not line.strip() or RULE.fullmatch(line):
            in_header = False
            yield "rule" if line.strip() else "blank"
        elif separator and (cells := separated_cells(line, separator, names)):
            yield _Line(line, cells, _table(names))
        elif (heading := separated_header(line, lines[number + 1 : number + 4]))[0]:
            separator, names = heading
            yield _Line(line, _loose_cells(line), is_header=True)
        elif in_header and RULE.fullmatch(below):
            yield _Line(line, _loose_cells(line), is_header=True)
        elif found := header_columns(lines, number, columns):
            columns, table = found, _table([column.header for column in found])
            in_header = number + 2 < len(lines) and is_second_tier(line, below, lines[number + 2])
            yield _Line(line, _loose_cells(line), is_header=True)
        elif columns and runs_on(line, below, columns):
            joined, shift = number + 1, len(line) + 1
            rest = [Span(c.start + shift, c.end + shift, c.header) for c in row_cells(below, columns)]
            first = Span(len(line) - len(line.lstrip()), len(line.rstrip()), columns[0].header)
            yield _Line(f"{line}\n{below}", [first, *rest], table)
        else:
            # After a blank line the table goes on only if a row follows. One word does not settle that.
            is_adrift = is_adrift or not lines[number - 1].strip()
            if columns and is_adrift and not is_row(columns, words_of(line)):
                columns = []
            is_adrift = is_adrift and len(line.split()) < 2
            cells = row_cells(line, columns) if columns else []
            yield _Line(line, cells, table) if cells else _Line(line, _loose_cells(line))


def _table(headers: list[str]) -> str:
    return "|".join(["", *headers, ""])


def _key(text: str) -> str:
    return " ".join(key[1].lower().split()) if (key := _KEY.match(text)) else ""


def _attributes(facts: dict[str, object]) -> str:
    return "".join(f' {name}="{escape(str(value))}"' for name, value in facts.items() if value != "")


def _cells(line: _Line) -> str:
    markup, done, text = "", 0, line.text
    for cell in line.cells:
        facts = _attributes({"header": cell.header, "at": cell.start - text.rfind("\n", 0, cell.start) - 1})
        markup += f"{escape(text[done : cell.start])}<cell{facts}>{escape(text[cell.start : cell.end])}</cell>"
        done = cell.end
    return markup + escape(text[done:])


def _loose_cells(line: str) -> list[Span]:
    """Where a line has several `key: value` pairs, each value is a cell and its key is its header."""
    cells = [part for cell in CELL.finditer(line) for part in _split_at_keys(line, *cell.span())]
    pairs = {cell: pair for cell in cells if (pair := _PAIR.match(line, cell.start, cell.end))}
    if len(pairs) < 2 and not any(_ASSIGNMENT.match(line, cell.start) for cell in pairs):
        return cells
    return [Span(pairs[c].end(), c.end, _key(line[c.start : c.end])) if c in pairs else c for c in cells]


def _split_at_keys(line: str, start: int, end: int) -> list[Span]:
    """Pairs that only a space sets apart are told from a sentence by their number, or by "="."""
    gaps = [gap.span() for gap in _BEFORE_KEY.finditer(line, start, end)]
    if len(gaps) < 2 or not _ONE_WORD_KEY.match(line, start):
        gaps = [gap for gap in gaps if _ASSIGNMENT.match(line, gap[1], end)]
    edges = [start, *(edge for gap in gaps for edge in gap), end]
    return list(map(Span, edges[::2], edges[1::2]))
