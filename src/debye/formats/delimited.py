"""Records as CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable
from typing import BinaryIO, NamedTuple

from debye.formats.cells import from_cell, to_cell
from debye.formats.sheets import Sheet, find_table
from debye.model.errors import FormatError
from debye.model.layout import Layout, flat_columns, unnest
from debye.model.records import Batch
from debye.pages.limits import PAGE_BYTES

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def write_delimited(batches: Iterable[Batch], layout: Layout, output: BinaryIO, separator: str = ",") -> None:
    names = list(flat_columns(layout))
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerows([map(to_cell, names)] if names else [])
    for batch in batches:
        rows = (row for record in batch.records for row in unnest(record))
        writer.writerows(map(to_cell, map(row.get, names)) for row in rows)
        output.write(text.getvalue().encode())
        text.seek(0)
        text.truncate()
    output.write(text.getvalue().encode())


class _Reading(NamedTuple):
    """Lower ranks are likelier: a table whose rows are all as long as its header, with little above it."""

    rank: tuple[bool, int]
    separator: str
    sheet: Sheet


def read_delimited(text: str, name: str, separator: str = ",") -> Sheet:
    """`separator` is the one that the file's ending promises. Spreadsheets use others under the same ending."""
    if declared := _DECLARED.match(text):
        sheet = find_table(_split(text[declared.end() :], declared[1], name), name)
    else:
        sheet = _likeliest(text, name, separator)
    rows = [[from_cell(cell) for cell in row] for row in sheet.rows]
    return Sheet([str(from_cell(column)) for column in sheet.header], rows)


def _likeliest(text: str, name: str, promised: str) -> Sheet:
    readings, problems = list[_Reading](), list[tuple[int, FormatError]]()
    for separator in sorted(_SEPARATORS, key=promised.__ne__):
        if separator in text:
            try:
                rows = _split(text, separator, name)
                sheet = find_table(rows, name)
            except FormatError as error:
                problems.append((text.count(separator), error))
                continue
            widths = [len(row) for row in rows if any(map(str.strip, row))][sheet.skipped :]
            if max(widths, default=0) > 1 and (sheet.rows or not sheet.skipped):
                readings.append(_Reading((len(set(widths)) > 1, sheet.skipped), separator, sheet))
    readings.sort(key=lambda reading: reading.rank)
    first_line = text.lstrip().partition("\n")[0]
    may_be_one_column = first_line.startswith('"') or not any(separator in first_line for separator in _SEPARATORS)
    if not readings and problems and not (may_be_one_column and _is_quoted(text, promised)):
        raise max(problems, key=lambda problem: problem[0])[1]
    if not readings or (may_be_one_column and readings[0].rank[0] and readings[0].rank[1]):
        return find_table(_split(text, "\0", name), name)
    if len(readings) > 1 and readings[0].rank == readings[1].rank:
        first, second = (_SEPARATORS[reading.separator] for reading in readings[:2])
        # Commas are common inside text, and the other separators are not.
        if "commas" not in (first, second) or len(readings[0].sheet.header) == len(readings[1].sheet.header):
            raise FormatError(
                f"{name} can be read as separated by {first} or by {second}. Begin it with a line such as sep=;"
            )
        return max(readings[:2], key=lambda reading: len(reading.sheet.header)).sheet
    return readings[0].sheet


def _is_quoted(text: str, separator: str) -> bool:
    """Whether the separator stands only inside quotes or numbers, as in a file of one column."""
    return separator not in re.sub(r'"[^"]*"|\d,\d', "", text)


def _split(text: str, separator: str, name: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), PAGE_BYTES))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise FormatError(f"{name}, line {reader.line_num}: {error}. Save it again as CSV.") from error
