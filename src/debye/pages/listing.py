"""The names in a folder or archive, in natural order."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing

from debye.pages.names import is_part_of_a_page

_DIGITS = re.compile(rb"0*(\d+)")


class Listing:
    """A set of names in a temporary database, so that memory does not grow with their number."""

    def __init__(self) -> None:
        import sqlite3

        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            "PRAGMA cache_size = -500; CREATE TABLE names (rank, name, PRIMARY KEY (rank, name)) WITHOUT ROWID"
        )

    def add(self, names: Iterable[str]) -> None:
        self._database.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", map(_row, names))

    def __contains__(self, name: object) -> bool:
        query = "SELECT 1 FROM names WHERE rank = ? AND name = ?"
        return self._database.execute(query, _row(str(name))).fetchone() is not None

    def __iter__(self) -> Iterator[str]:
        for (name,) in self._database.execute("SELECT name FROM names ORDER BY rank, name"):
            yield name.decode("utf-8", "surrogatepass")

    def close(self) -> None:
        self._database.close()


def in_natural_order(names: Iterable[str]) -> Iterator[str]:
    """page2 comes before page10, and the parts that a browser saved beside a page are left out."""
    with closing(Listing()) as listing:
        listing.add(names)
        yield from (name for name in listing if not is_part_of_a_page(name, listing))


def _row(name: str) -> tuple[bytes, bytes]:
    encoded = name.encode("utf-8", "surrogatepass")
    return _DIGITS.sub(lambda digits: b"%03d%s" % (len(digits[1]), digits[1]), encoded), encoded
