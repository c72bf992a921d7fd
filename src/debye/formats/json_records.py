"""Records as JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, BinaryIO

import msgspec

from debye.model.errors import FormatError
from debye.model.layout import Layout
from debye.model.records import Batch, Record

_ENCODER = msgspec.json.Encoder(decimal_format="number")
_SPACE = re.compile(r"\s*")


def to_json(value: object) -> str:
    return _ENCODER.encode(value).decode()


def write_json_lines(batches: Iterable[Batch], layout: Layout, output: BinaryIO) -> None:
    for batch in batches:
        output.write(_ENCODER.encode_lines(batch.records))


def write_json(batches: Iterable[Batch], layout: Layout, output: BinaryIO) -> None:
    opening = b"[\n"
    for batch in batches:
        if batch.records:
            output.write(opening + b",\n".join(map(_ENCODER.encode, batch.records)))
            opening = b",\n"
    output.write(b"\n]\n" if opening == b",\n" else b"[]\n")


def read_json(text: str, name: str) -> list[Any]:
    """A list of records, or records one after another. Numbers keep their digits: 9.90 is not 9.9 on a page."""
    try:
        values = list(_values(text))
    except ValueError as error:
        cause = str(error)
        if isinstance(error, json.JSONDecodeError):
            cause = f"{error.msg} at line {error.lineno}, column {error.colno}"
        raise FormatError(f'{name} is not valid JSON: {cause}. Write it as [{{"title": "Dune"}}].') from error
    except RecursionError as error:
        raise FormatError(f"{name} is nested too deeply. Flatten the records.") from error
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _values(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(parse_float=Decimal, parse_constant=str, object_pairs_hook=without_repeats)
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = decoder.raw_decode(text, space.end())
        yield value


def without_repeats(pairs: list[tuple[str, object]]) -> Record:
    record: Record = {}
    for name, value in pairs:
        if name in record:
            raise FormatError(f"The column {name!r} occurs twice in one record. Put its values in one list.")
        record[name] = value
    return record
