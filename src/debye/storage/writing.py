"""Writing one run to a store."""

import hashlib
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sql

from debye.formats.files import FilePath
from debye.model.layout import Layout, layout_of
from debye.model.records import Record, well_formed
from debye.storage.database import PAGES, RUNS, WRAPPERS, Database, connect
from debye.storage.growing import Grower
from debye.storage.keys import key_columns
from debye.storage.rows import Shredder
from debye.storage.runs import UNFINISHED, settle

_RECORDS_A_COMMIT = 2_000
_SECONDS_A_COMMIT = 1.0
_UNNAMED = ("page", "standard input")


class StoredPage(NamedTuple):
    name: str
    url: str | None
    records: list[Record]


class RunWriter:
    """Whole pages are committed every second. None is current until `finish` accepts the run."""

    def __init__(
        self,
        database: Database,
        table: str,
        layout: Layout,
        key: str | Sequence[str],
        wrapper: bytes | None,
        replace: bool,
    ) -> None:
        self._database, self._unnamed = database, 0
        digest = wrapper and hashlib.sha256(wrapper).hexdigest()[:12]
        with database.writing() as connection:
            grower = Grower(database, table)
            grower.follow(layout)
            if key:
                grower.catalog.key = key_columns(grower.catalog, key)
                grower.save()
            if wrapper and not connection.scalar(sql.select(WRAPPERS.c.digest).where(WRAPPERS.c.digest == digest)):
                connection.execute(WRAPPERS.insert().values(digest=digest, content=wrapper.decode()))
            self.table = grower.catalog.name
            run = {"table_name": self.table, "wrapper": digest, "started": _now(), "replaces_all": replace}
            self.run: int = connection.execute(RUNS.insert().values(state=UNFINISHED, **run)).inserted_primary_key[0]  # type: ignore[index]

    def write(self, pages: Iterable[StoredPage]) -> None:
        waiting, size, due = list[tuple[StoredPage, str]](), 0, time.monotonic() + _SECONDS_A_COMMIT
        for page in pages:
            waiting.append((page, _now()))
            size += 1 + len(page.records)
            if size >= _RECORDS_A_COMMIT or time.monotonic() > due:
                self._commit(waiting)
                waiting, size, due = [], 0, time.monotonic() + _SECONDS_A_COMMIT
        self._commit(waiting)

    def finish(self, findings: Sequence[object] = (), accept: bool = False) -> None:
        with self._database.writing() as connection:
            connection.execute(
                RUNS.update().where(RUNS.c.id == self.run).values(findings="\n".join(map(str, findings)) or None)
            )
            settle(connection, self.table, self.run, is_accepted=accept or not findings)

    def _commit(self, waiting: list[tuple[StoredPage, str]]) -> None:
        if not waiting:
            return
        with self._database.writing() as connection:
            grower = Grower(self._database, self.table)
            shredder, rows = Shredder(self._database, grower, grower.catalog.parts[0]), []
            first = (connection.scalar(sql.select(sql.func.max(PAGES.c.id))) or 0) + 1
            for number, (page, moment) in enumerate(waiting, first):
                about = {"name": _storable(page.name), "url": page.url and _storable(page.url), "time": moment}
                own = {"id": number, "run": self.run, "identity": self._identity(page), "records": len(page.records)}
                rows.append(own | about | {"is_current": False})
                shredder.add(page.records, number)
            connection.execute(PAGES.insert(), rows)
            shredder.flush()

    def _identity(self, page: StoredPage) -> str:
        """What makes it the same page in a later run."""
        if not page.url and page.name in _UNNAMED:
            self._unnamed += 1
            return f"{page.name} {self._unnamed}"
        path = Path(_storable(page.name))
        return _storable(page.url or (str(path.resolve()) if len(page.name) < 255 and path.is_file() else page.name))


def store_records(
    records: Iterable[Record],
    store: FilePath,
    *,
    table: str = "records",
    page: str = "page",
    key: str | Sequence[str] = (),
) -> int:
    """Store records in hand as a run of one page, and give the run's number."""
    records = list(records)
    layout_of(records)  # refuses what no file could hold either, before a run is begun
    with connect(store, create=True) as database:
        writer = RunWriter(database, table, layout_of(records) if key else {}, key, None, replace=False)
        writer.write([StoredPage(page, None, records)])
        writer.finish()
        return writer.run


def _storable(text: str) -> str:
    return well_formed(text).replace("\0", "\ufffd")


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
