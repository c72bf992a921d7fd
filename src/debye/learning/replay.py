"""Comparing what a learned table extracts with what the user showed and rejected."""

from collections.abc import Iterator, Sequence
from typing import Any

from debye.learning.examples import Example, Name, take_apart
from debye.learning.folding import same
from debye.learning.site import Site
from debye.model.records import Record, texts
from debye.wrapper.extraction import Extraction, Row
from debye.wrapper.patterns import Table


def replay(site: Site, table: Table) -> list[list[Row]]:
    """Each page's rows, as real extraction gives them."""
    return [Extraction(document).rows(table) for document in site.documents]


def value_at(record: Any, name: Name) -> Any:
    for part in name:
        record = record.get(part) if isinstance(record, dict) else None
    return record


def texts_of(value: object) -> list[str]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def differences(example: Example, record: Record, above: Name = ()) -> list[tuple[Name, str | None, str | None]]:
    """Where a record falls short of an example: the column, what was shown, and what was extracted."""
    found: list[tuple[Name, str | None, str | None]] = []
    for name, values in example.values.items():
        got = texts_of(value_at(record, name))
        lost = [value for value in values if not any(same(value, other) for other in got)]
        found += [(above + name, value, ", ".join(got) or None) for value in lost[:1]]
    for name in sorted(example.absent):
        if unwanted := value_at(record, name):
            found.append((above + name, None, next(texts(unwanted))))
    for name, rows in example.tables.items():
        inner = [row for row in value_at(record, name) or () if isinstance(row, dict)] or [{}]
        for row in rows:
            fewest = min((differences(row, other, above + name) for other in inner), key=len)
            found += fewest
    return found


def shortfall(example: Record, records: Sequence[Record]) -> list[tuple[Name, str | None, str | None]]:
    """The differences of the record that comes nearest to an example."""
    wanted = take_apart(example)
    return min((differences(wanted, record) for record in records or [{}]), key=len)


def rejected_starts(site: Site, pages: Sequence[list[Row]], reject: Record) -> Iterator[tuple[Name, int]]:
    """The table and start of each extracted record that a rejection means. An exact match hides partial ones."""
    example = take_apart(reject)
    found = [
        (is_exact, name, offset + start)
        for offset, rows in zip(site.pages.starts, pages, strict=True)
        for is_exact, name, start in _meant(example, rows, ())
    ]
    has_exact = any(is_exact for is_exact, _, _ in found)
    return ((name, start) for is_exact, name, start in found if is_exact or not has_exact)


def _meant(example: Example, rows: Sequence[Row], above: Name) -> Iterator[tuple[bool, Name, int]]:
    own = Example(example.values, absent=example.absent)
    for row in rows:
        if differences(own, row.record):
            continue
        if not example.tables:
            yield take_apart(row.record).values.keys() == example.values.keys(), above, row.start
        for name, inner_examples in example.tables.items():
            for inner in inner_examples:
                yield from _meant(inner, row.inner.get(name, ()), above + name)
