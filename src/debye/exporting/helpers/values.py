"""From texts to values and records."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urljoin

from parsel import Selector

from debye.exporting.helpers.reading import text


def first(texts: Iterable[str]) -> str | None:
    """The first text that is not blank."""
    return next((" ".join(words) for one in texts if (words := one.split())), None)


def every(texts: Iterable[str]) -> list[str]:
    """The texts that are not blank."""
    return [" ".join(words) for one in texts if (words := one.split())]


def first_text(nodes: Iterable[Selector]) -> str | None:
    return next(filter(None, map(text, nodes)), None)


def all_texts(nodes: Iterable[Selector]) -> list[str]:
    return list(filter(None, map(text, nodes)))


def filled(record: dict[str, Any]) -> dict[str, Any]:
    """The record without its empty columns."""
    return {name: value for name, value in record.items() if value}


def holds(record: Any, *path: str) -> bool:
    return not path or (isinstance(record, dict) and path[0] in record and holds(record[path[0]], *path[1:]))


def holders(value: Any, *path: str) -> list[dict[str, Any]]:
    """The records, at any depth, that have the column at the end of the path."""
    if isinstance(value, list):
        return [record for item in value for record in holders(item, *path)]
    if not isinstance(value, dict) or path[0] not in value:
        return []
    return holders(value[path[0]], *path[1:]) if path[1:] else [value]


def base_of(page: Selector, url: str) -> str:
    """The address that the page's links count from."""
    try:
        return urljoin(url, page.css("base::attr(href)").get("").strip())
    except ValueError:
        return url


def absolute(link: str, base: str) -> str | None:
    try:
        url = urljoin(base, link).replace(" ", "%20")
    except ValueError:
        return None
    scheme, _, rest = url.partition(":")
    return url if rest.strip("/") and scheme.lower() in ("http", "https", "ftp", "mailto", "tel") else None


def make_absolute(records: list[dict[str, Any]], base: str, *path: str) -> None:
    """A link that is no address becomes None, and its text is kept in a column that ends in _raw."""
    for record in holders(records, *path):
        links = record[path[-1]]
        urls = [absolute(link, base) for link in (links if isinstance(links, list) else [links])]
        record[path[-1]] = urls if isinstance(links, list) else urls[0]
        if None in urls:
            record[f"{path[-1]}_raw"] = links
