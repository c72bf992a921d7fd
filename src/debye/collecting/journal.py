"""The pages fetched so far. A run that is started again walks the same way, and takes them from here."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from debye.collecting.messages import Reply
from debye.model.errors import OutputError

_SECONDS_KEPT = 7 * 24 * 3600


class Journal:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def __len__(self) -> int:
        return int(self._connection.execute("SELECT count(*) FROM replies").fetchone()[0])

    def get(self, key: str) -> Reply | None:
        row = self._connection.execute("SELECT reply FROM replies WHERE key = ?", [key]).fetchone()
        return msgspec.msgpack.decode(row[0], type=Reply) if row else None

    def put(self, key: str, reply: Reply) -> None:
        self._connection.execute("INSERT OR IGNORE INTO replies VALUES (?, ?)", [key, msgspec.msgpack.encode(reply)])


@contextmanager
def journal_at(path: Path | None, plan: str, restart: bool = False) -> Iterator[Journal]:
    """It is emptied if it was for another `plan` or is over a week old. With no path it is temporary."""
    try:
        if path:
            if path.exists() and (restart or time.time() - path.stat().st_mtime > _SECONDS_KEPT):
                path.unlink()
            # Pages behind a login are for their owner alone.
            path.open("ab").close()
            path.chmod(0o600)
        with closing(sqlite3.connect(path or "", timeout=0, isolation_level=None)) as connection:
            connection.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS plan (text); CREATE TABLE IF NOT EXISTS replies (key PRIMARY KEY, reply);"
            )
            if connection.execute("SELECT text FROM plan").fetchall() != [(plan,)]:
                connection.execute("DELETE FROM replies")
                connection.execute("DELETE FROM plan")
                connection.execute("INSERT INTO plan VALUES (?)", [plan])
            connection.execute("COMMIT")
            yield Journal(connection)
    except (sqlite3.Error, PermissionError, FileNotFoundError) as error:
        cause = "another run is using it" if "locked" in str(error) else getattr(error, "strerror", None) or error
        raise OutputError(f"Cannot keep this run's progress in {path}: {cause}.") from error
