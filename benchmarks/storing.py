"""Time storing nested records in SQLite as a ratio to a bare executemany of the same rows. See docs/benchmarks.md."""

import argparse
import resource
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from decimal import Decimal
from multiprocessing import get_context
from pathlib import Path

from debye.storage.database import connect
from debye.storage.writing import RunWriter, StoredPage

BOOKS_AN_AUTHOR = 10
AUTHORS_A_PAGE = 5
ROUNDS = 3


def authors_on(page: int) -> list[dict]:
    def book(number: int) -> dict:
        price = Decimal(number % 5_000) / 100
        return {
            "title": f"The book numbered {number}",
            "url": f"/books/{number}",
            "year": 1900 + number % 120,
            "price": price,
        }

    first = page * AUTHORS_A_PAGE
    return [
        {"author": f"Author {n}", "books": [book(n * BOOKS_AN_AUTHOR + at) for at in range(BOOKS_AN_AUTHOR)]}
        for n in range(first, first + AUTHORS_A_PAGE)
    ]


def stored(count: int, folder: str) -> tuple[float, int]:
    """Seconds, less those that making the records takes, and the most megabytes in use."""
    making = 0.0

    def pages() -> Iterator[StoredPage]:
        nonlocal making
        for page in range(count // BOOKS_AN_AUTHOR // AUTHORS_A_PAGE):
            started = time.perf_counter()
            records = authors_on(page)
            making += time.perf_counter() - started
            yield StoredPage(f"https://shop.example/{page}", f"https://shop.example/{page}", records)

    started = time.perf_counter()
    with connect(Path(folder, "store.db"), create=True) as database:
        writer = RunWriter(database, "authors", {}, (), None, replace=False)
        writer.write(pages())
        writer.finish()
    return time.perf_counter() - started - making, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def bare(folder: str) -> float:
    """The store's own rows, ready in memory, into tables with no keys or indexes, in one transaction."""
    with closing(sqlite3.connect(Path(folder, "store.db"))) as store:
        tables = {
            name: store.execute(f"SELECT * FROM {name}").fetchall() for name in ("authors_all", "authors_books_all")
        }
    started = time.perf_counter()
    with closing(sqlite3.connect(Path(folder, "bare.db"))) as connection, connection:
        for name, rows in tables.items():
            connection.execute(f"CREATE TABLE {name} ({', '.join(f'c{n}' for n in range(len(rows[0])))})")
            connection.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[100_000, 1_000_000], help="of innermost records")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for count in parser.parse_args().counts:
            rounds = []
            for _ in range(ROUNDS):
                with tempfile.TemporaryDirectory() as folder:
                    rounds.append((*fresh.submit(stored, count, folder).result(), fresh.submit(bare, folder).result()))
            ours, megabytes, floor = map(min, zip(*rounds, strict=True))
            print(f"{count:>9,} records: {ours:.1f} s, {ours / floor:.1f}x the bare {floor:.2f} s, {megabytes} MB")


if __name__ == "__main__":
    main()
