"""Declared column types, and converting a record's texts to them."""

import difflib
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from debye.model.dates import read_date
from debye.model.errors import ColumnError
from debye.model.locales import conventions
from debye.model.numerals import read_decimal, read_integer, read_price
from debye.model.records import Placed, Record, rows_at

RAW = "_raw"
_READERS: dict[str, Callable[[str, str], object]] = {
    "integer": read_integer,
    "decimal": read_decimal,
    "price": read_price,
    "date": read_date,
}
_KINDS = ("text", *_READERS, "url")


class ColumnType(NamedTuple):
    kind: str
    locale: str


class Unconverted(NamedTuple):
    column: str
    text: str
    reason: str

    def __str__(self) -> str:
        return f"{self.column} {self.text[:80]!r}, because {self.reason}"


def column_type(spelled: str, locale: str = "") -> ColumnType:
    """From "price", or "price:de" with a locale of its own."""
    kind, _, own = str(spelled).partition(":")
    kind = kind.strip().lower()
    if kind not in _KINDS:
        raise ColumnError(f"There is no type {kind!r}. The types are {', '.join(_KINDS)}.")
    return ColumnType(kind, conventions(own or locale).name if own or locale else "")


def check_types(types: Mapping[str, str], locale: str, base_url: str, columns: Collection[str]) -> None:
    column_type("text", locale)
    if base_url and not _is_absolute(base_url, ("http", "https")):
        raise ColumnError(f"The base address {base_url!r} is not absolute. Begin it with https://.")
    for name, spelled in types.items():
        if name not in columns:
            nearest = difflib.get_close_matches(name, columns, 1, 0.4)
            hint = f"Did you mean {nearest[0]!r}?" if nearest else f"The columns are {', '.join(columns)}."
            raise ColumnError(f"There is no column {name!r} to give a type. {hint}")
        if column_type(spelled).kind != "text" and name + RAW in columns:
            raise ColumnError(f"{name!r} needs the name {name + RAW!r} for text that does not convert. Rename that.")


def convert(
    records: list[Record], types: Mapping[tuple[str, ...], ColumnType], base_url: str | None
) -> list[Unconverted]:
    """In place. A value that does not convert becomes None, and its text goes to the column's raw twin."""
    failures: list[Unconverted] = []
    for path, (kind, locale) in types.items():
        name, dotted, context = path[-1], ".".join(path), (base_url or "") if kind == "url" else locale
        for record in _holders(records, path):
            given = record[name]
            items = given if type(given) is list else [given]
            if type(items[0]) is dict:
                continue
            count = len(failures)
            values = [_converted(item, kind, context, dotted, failures) for item in items]
            record[name] = values if type(given) is list else values[0]
            if len(failures) > count:
                record[name + RAW] = given
    return failures


def _holders(records: list[Record], path: tuple[str, ...]) -> list[Record]:
    return [record for record in rows_at(records, path[:-1]) if path[-1] in record]


def _converted(item: Any, kind: str, context: str, column: str, failures: list[Unconverted]) -> object:
    text = item["text"] if isinstance(item, Placed) else item
    value, reason = _read(text, kind, context)
    if reason:
        failures.append(Unconverted(column, text, reason))
        return None
    return Placed(item, value=value) if isinstance(item, Placed) else value


@lru_cache(maxsize=2048)
def _read(text: str, kind: str, context: str) -> tuple[object, str]:
    try:
        return _READERS.get(kind, _read_url)(text, context), ""
    except ValueError as error:
        return None, str(error)


def _read_url(text: str, base_url: str) -> str:
    try:
        url = urljoin(base_url, text).replace(" ", "%20")
    except ValueError as error:
        raise ValueError("it is not an address") from error
    if _is_absolute(url, ("http", "https", "ftp", "mailto", "tel")):
        return url
    if base_url or urlsplit(url).scheme:
        raise ValueError("it is not the address of a page or a contact")
    raise ValueError("the page's own address is unknown; give a base address")


def _is_absolute(url: str, schemes: tuple[str, ...]) -> bool:
    scheme, colon, rest = url.partition(":")
    return bool(colon and rest.strip("/")) and scheme.lower() in schemes
