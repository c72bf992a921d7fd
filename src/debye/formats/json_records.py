"""Records as JSON and JSON Lines."""

import json
from collections.abc import Iterable
from typing import BinaryIO

import msgspec

from debye.model.errors import ExampleError
from debye.model.records import Record


def write_json_lines(records: Iterable[Record], output: BinaryIO) -> None:
    encode = msgspec.json.Encoder().encode
    for record in records:
        output.write(encode(record) + b"\n")


def write_json(records: Iterable[Record], output: BinaryIO) -> None:
    opening = b"[\n"
    for record in records:
        output.write(opening + msgspec.json.encode(record))
        opening = b",\n"
    output.write(b"\n]\n" if opening == b",\n" else b"[]\n")


def read_json(content: bytes, name: str) -> object:
    """Numbers stay as they are spelled: 9.90 is not 9.9 on a page."""
    try:
        return json.loads(content, parse_float=str, parse_int=str, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ExampleError(
            f'{name} is not valid JSON: {error.msg} at {place}. Write it as [{{"title": "Dune"}}].'
        ) from error
    except UnicodeDecodeError as error:
        raise ExampleError(f"{name} is not in UTF-8. Save it again with that encoding.") from error
    except RecursionError as error:
        raise ExampleError(f"{name} is nested too deeply. Flatten the examples.") from error


def _without_repeats(pairs: list[tuple[str, object]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        repeated = next(name for index, (name, _) in enumerate(pairs) if name in dict(pairs[:index]))
        raise ExampleError(f"The column {repeated!r} occurs twice in one record. Put its values in one list.")
    return record
