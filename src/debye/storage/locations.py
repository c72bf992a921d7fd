"""Telling a store from a file of records, without loading SQLAlchemy."""

import os
import re
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from debye.formats.files import FilePath

_POSTGRES = re.compile(r"postgres(?:ql)?(?:\+\w+)?://", re.IGNORECASE)
_SECRET = re.compile(r"(://[^/:@]*:).*(@)|(password=)[^&]*")


def is_postgres(location: FilePath) -> bool:
    return isinstance(location, str) and _POSTGRES.match(location) is not None


def is_store(location: object) -> bool:
    if isinstance(location, str | os.PathLike):
        with suppress(OSError, ValueError, sqlite3.Error):
            if not is_postgres(location) and Path(location).is_file():
                return _is_sqlite(Path(location))
        return is_postgres(location)
    return False


def _is_sqlite(path: Path) -> bool:
    """Only SQLite may open the file: closing it otherwise drops the locks of every connection in this process."""
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=0)) as connection:
        try:
            return bool(connection.execute("PRAGMA page_count").fetchone()[0])
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB


def shown(location: FilePath) -> str:
    """For messages: with no password."""
    text = os.fspath(location)
    return _SECRET.sub(lambda found: f"{found[1] or found[3]}***{found[2] or ''}", text) if is_postgres(text) else text
