"""What the user has made in the studio. The front end edits it whole, and its types.d.ts has the same shapes."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Kind = Literal["text", "list", "table", "record"]
Path = tuple[str, ...]


class _Part(Struct, forbid_unknown_fields=True):
    pass


class Cell(_Part):
    """A `kind` of its own makes a variant. An empty cell says nothing unless it is marked `absent`.

    `pointed` has each value with so much of the text before it as tells it from its twins in the page. `unwanted` are
    the items that were taken out of a list. A rejected record whose cells are `alone` takes no others with it.
    """

    kind: Kind | Literal[""] = ""
    values: list[str] = []
    rows: list[dict[str, "Cell"]] = []
    absent: bool = False
    pointed: list[str] = []
    unwanted: list[str] = []
    alone: bool = False


# By the columns' ids, so that a renamed column takes its values along.
Row = dict[str, Cell]


class Column(_Part):
    """`origin` is its name in the sheet's base wrapper, and `ask` is its cell in the query.

    `unsure` says why a repair was not sure of it.
    """

    id: str
    name: Annotated[str, Meta(pattern=r"\S")]
    kind: Kind = "text"
    columns: list["Column"] = []
    mandatory: bool = False
    type: str = ""
    count: Annotated[int, Meta(ge=0)] = 0
    origin: str = ""
    ask: str = ""
    unsure: str = ""


class Sheet(_Part):
    """The example table for one kind of page.

    `pages` are the locations to learn from, and `checks` those to check. `base` names a wrapper in the work's folder
    whose rules stand until the examples change. `dismissed` are the keys of questions that were waved off.
    """

    pages: list[str] = []
    checks: list[str] = []
    columns: list[Column] = []
    rows: list[Row] = []
    rejected: list[Row] = []
    dismissed: list[str] = []
    base: Annotated[str, Meta(pattern=r"^[0-9a-f]*\Z")] = ""
    locale: str = ""
    base_url: str = ""


class Way(_Part):
    """What an agent is made from. `follow` is the id of a column of links in the first sheet."""

    start: str = ""
    next: str = ""
    follow: str = ""
    more: str = ""
    scroll: bool = False
    allow: list[str] = []


class Desk(_Part):
    """A second sheet is for the pages that the first one's links lead to."""

    name: str = "records"
    sheets: Annotated[list[Sheet], Meta(min_length=1, max_length=2)] = field(default_factory=lambda: [Sheet()])
    current: Literal[0, 1] = 0
    way: Way = field(default_factory=Way)
    allows_remote: bool = False

    @property
    def sheet(self) -> Sheet:
        return self.sheets[min(self.current, len(self.sheets) - 1)]


def walk(columns: Sequence[Column], above: Path = ()) -> Iterator[tuple[Path, Column]]:
    """Every column with its full name, outer before inner."""
    for column in columns:
        yield (*above, column.name), column
        yield from walk(column.columns, (*above, column.name))
