"""Examples as users give them: in a file, or as `column=value` pairs."""

from collections.abc import Sequence
from pathlib import Path

from debye.formats.files import read_bytes
from debye.formats.json_records import read_json
from debye.model.errors import ExampleError
from debye.model.records import Record, clean_records


def read_examples(path: Path, noun: str = "example") -> list[Record]:
    return clean_records(read_json(read_bytes(path, ExampleError), str(path)), noun)


def from_pairs(pairs: Sequence[str]) -> list[Record]:
    """One record. A column given twice is a list, and one with nothing after the sign is absent."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, sign, value = pair.partition("=")
        if not sign or not name.strip():
            raise ExampleError(f'{pair!r} names no column. Write it as column=value, such as title="Dune".')
        values.setdefault(name.strip(), []).append(value)
    return [{name: found if len(found) > 1 else found[0] for name, found in values.items()}] if values else []
