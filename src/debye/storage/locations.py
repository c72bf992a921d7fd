"""Telling a store from a file of records, without loading the database libraries."""

import os
import re
from contextlib import suppress
from pathlib import Path

from debye.formats.files import FilePath

_POSTGRES = re.compile(r"postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_SECRET = re.compile(r"(://[^/:@]*:).*(@)|(password=)[^&]*")
_SQLITE = b"SQLite format 3\0"


def is_postgres(location: FilePath) -> bool:
    return isinstance(location, str) and _POSTGRES.match(location) is not None


def is_store(location: object) -> bool:
    if isinstance(location, str | os.PathLike):
        with suppress(OSError, ValueError):
            if not is_postgres(location) and Path(location).is_file():
                with Path(location).open("rb") as file:
                    return file.read(len(_SQLITE)) == _SQLITE
        return is_postgres(location)
    return False


def shown(location: FilePath) -> str:
    """For messages: with no password."""
    text = os.fspath(location)
    return _SECRET.sub(lambda found: f"{found[1] or found[3]}***{found[2] or ''}", text) if is_postgres(text) else text
