"""Tables in plain text: which line is a header, and which column each word of a row is in."""

import re
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from debye.pages.shapes import kind

CELL = re.compile(r"\S+(?: \S+)*")
RULE = re.compile(r"[\s|+]*[-=_~]{2}[-=_~+|\s]*")
_WORD = re.compile(r"[^\s|]+")
_DASHES = re.compile(r"[-=_~]+")
_ROWS_CONSULTED = 20


class Span(NamedTuple):
    start: int
    end: int
    header: str = ""


def words_of(line: str) -> list[Span]:
    return [Span(*word.span()) for word in _WORD.finditer(line)]


def header_columns(lines: list[str], number: int, current: list[Span]) -> list[Span]:
    """The columns that this line heads: none unless it is made of names and the lines below line up with it."""
    line = lines[number]
    if not _is_names(line):
        return []
    below = lines[number + 1 : number + 3 + _ROWS_CONSULTED]
    heads = [line]
    if len(below) > 1 and is_second_tier(line, below[0], below[1]):
        heads.append(below.pop(0))
    words = words_of(line)
    underline = below[0] if below and RULE.fullmatch(below[0]) else ""
    dashes = [Span(*run.span()) for run in _DASHES.finditer(underline)]
    if len(dashes) > 1 and not (current and _closes_box(lines, number)):
        return _named(heads, dashes)
    if current and (not underline or dashes[1:]) and (lines[number - 1].strip() or is_row(current, words)):
        return []
    if "  " not in line.strip() or (not underline and any(kind(line[a:b]) == "number" for a, b, _ in words)):
        return []
    body = (row for row in below if not RULE.fullmatch(row))
    rows = [words_of(row) for row in takewhile(str.strip, islice(body, _ROWS_CONSULTED))]
    columns = words[:1]
    for word in words[1:]:
        if word.start - columns[-1].end > 1 or (line[word.start] != "(" and _stands_alone(word, rows)):
            columns.append(word)
        else:
            columns[-1] = columns[-1]._replace(end=word.end)
    is_table = rows and len(columns) > 1 and (underline or _lines_up_with(columns, rows))
    return _named(heads, columns) if is_table else []


def separated_header(line: str, below: list[str]) -> tuple[str, list[str]]:
    """The separator and the names of a header such as "town;low;high", if the lines below have as many fields."""
    for separator in ";,":
        names = [name.strip(' "').lower() for name in line.split(separator)]
        if len(names) > 2 and f"{separator} " not in line and all(kind(name) == "words" for name in names):
            rows = [row for row in below[:3] if row.strip()]
            if rows and all(len(separated_cells(row, separator, names, True)) == len(names) for row in rows):
                return (separator, names) if any(kind(row) != "words" for row in rows) else ("", [])
    return "", []


def separated_cells(line: str, separator: str, names: list[str], with_empty: bool = False) -> list[Span]:
    """Nothing unless the line has a field for each name. A separator in quotes does not count."""
    fields = list(re.finditer(rf'(?:^|{separator})(?:"([^"]*+)"|([^{separator}]*+))', line))
    if len(fields) != len(names):
        return []
    cells = [Span(*field.span(field.lastindex or 0), name) for field, name in zip(fields, names, strict=True)]
    return [cell for cell in cells if with_empty or line[cell.start : cell.end].strip()]


def _is_names(line: str) -> bool:
    names = _WORD.findall(line)
    if len(names) < 2 or any(name.endswith((":", ",")) for name in names):
        return False
    return sum(kind(name) == "words" for name in names) >= 0.7 * len(names)


def is_second_tier(line: str, below: str, underline: str) -> bool:
    """A few more words under the names, such as their units."""
    if not RULE.fullmatch(underline) or len(_DASHES.findall(underline)) < 2:
        return False
    return kind(below) == "words" and ":" not in below and len(words_of(below)) < len(CELL.findall(line))


def _closes_box(lines: list[str], number: int) -> bool:
    """The rule under a boxed table's last row makes no header of it."""
    return lines[number].lstrip().startswith("|") and not RULE.fullmatch(lines[number - 1])


def _named(heads: list[str], columns: list[Span]) -> list[Span]:
    numbered = [column._replace(header=str(rank)) for rank, column in enumerate(columns)]
    cells = [(cell.header, head[cell.start : cell.end]) for head in heads for cell in _by_overlap(head, numbered)]
    named: list[Span] = []
    for column in numbered:
        words = " ".join(text for rank, text in cells if rank == column.header).lower().split()
        name = " ".join(words) or f"column {len(named) + 1}"
        taken = any(other.header == name for other in named)
        named.append(column._replace(header=f"{name} {len(named) + 1}" if taken else name))
    return named


def row_cells(line: str, columns: list[Span]) -> list[Span]:
    """Nothing for a sentence below the table. A full row that a long value has pushed aside goes by rank."""
    words = words_of(line)
    is_flush = len(words) > 2 and words[0].start < columns[1].start
    if is_flush and "  " not in line.strip() and "|" not in line and not is_row(columns, words):
        return []
    cells = _by_overlap(line, columns)
    if len(cells) < len(columns) and "|" not in line and len(apart := list(CELL.finditer(line))) == len(columns):
        return [Span(*cell.span(), column.header) for cell, column in zip(apart, columns, strict=True)]
    return cells


def _by_overlap(line: str, columns: list[Span]) -> list[Span]:
    """A word goes to the header that it overlaps most, or else with the word or column to its left."""
    cells: list[Span] = []
    for word in words_of(line):
        column = max(columns, key=lambda column: min(column.end, word.end) - max(column.start, word.start))
        if word.end > columns[1].start and word.start <= columns[0].start:
            column = columns[0]
        elif column.end <= word.start or word.end <= column.start:
            on_the_left = [column for column in columns if column.start <= word.start]
            adjoins = cells and word.start - cells[-1].end == 1
            column = cells[-1] if adjoins else (on_the_left or columns[:1])[-1]
        if cells and cells[-1].header == column.header:
            cells[-1] = cells[-1]._replace(end=word.end)
        else:
            cells.append(word._replace(header=column.header))
    return cells


def runs_on(line: str, below: str, columns: list[Span]) -> bool:
    """Whether a row has only its first cell on this line, and the others on the next."""
    first, rest = words_of(line), words_of(below)
    if not first or not rest or first[0].start >= columns[1].start:
        return False
    is_one_cell = len(first) == 1 or (
        all(b.start - a.end == 1 for a, b in pairwise(first)) and first[-1].end >= columns[1].start - 1
    )
    is_indented = rest[0].start > max(columns[0].end, first[0].start) and not RULE.fullmatch(below)
    return is_one_cell and is_indented and 2 * len(rest) >= len(columns) and is_row(columns, rest, 0.4)


def _lines_up(column: Span, row: list[Span]) -> bool:
    return any(word.start == column.start or word.end == column.end for word in row)


def is_row(columns: list[Span], words: list[Span], share: float = 0.6) -> bool:
    return sum(_lines_up(column, words) for column in columns) > share * min(len(columns), len(words))


def _lines_up_with(columns: list[Span], rows: list[list[Span]]) -> bool:
    """Most rows fit the columns, and some row has most of them: a wrapped row has only a few.

    Values that are centred line up with nothing, but each still lies under its own header.
    """
    fullest = max(sum(_lines_up(column, row) for column in columns) for row in rows)
    if fullest > 0.6 * len(columns) and sum(is_row(columns, row) for row in rows) >= 0.6 * len(rows):
        return True
    return len(columns) > 3 and sum(_lies_under(columns, row) for row in rows) >= 0.5 * len(rows)


def _lies_under(columns: list[Span], row: list[Span]) -> bool:
    under = [[column for column in columns if word.start < column.end and column.start < word.end] for word in row]
    is_spaced = sum(b.start - a.end > 1 for a, b in pairwise(row)) >= len(columns) / 2
    return is_spaced and max(map(len, under)) == 1 and len({c for found in under for c in found}) >= 0.7 * len(columns)


def _stands_alone(word: Span, rows: list[list[Span]]) -> bool:
    """Whether a word one space from its neighbour heads its own column: a gutter runs between them."""
    rows = [row for row in rows if len(row) > 1]
    crossing = sum(any(other.start < word.start <= other.end for other in row) for row in rows)
    return crossing <= 0.1 * len(rows) and sum(_lines_up(word, row) for row in rows) > 0.3 * len(rows)
