"""Writing records in the format that a file's ending names."""

import sys
from collections.abc import Iterable
from pathlib import Path

from debye.formats.files import atomic_file
from debye.formats.json_records import write_json, write_json_lines
from debye.model.errors import OutputError
from debye.model.records import Record

_WRITERS = {"jsonl": write_json_lines, "ndjson": write_json_lines, "json": write_json}


def write_records(records: Iterable[Record], path: Path | None, format_name: str | None = None) -> None:
    """To standard output if there is no path."""
    name = (format_name or (path and path.suffix[1:]) or "jsonl").lower()
    if name not in _WRITERS:
        raise OutputError(f"There is no format {name!r}. End the file's name with one of: {', '.join(_WRITERS)}.")
    if path is None:
        _WRITERS[name](records, sys.stdout.buffer)
        sys.stdout.buffer.flush()
    else:
        with atomic_file(path) as output:
            _WRITERS[name](records, output)
