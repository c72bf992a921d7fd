"""Finding the known records that are on some pages, as examples for the learner."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from debye.learning.examples.respelling import Speller
from debye.model.records import Record, is_table, paths_and_texts, texts, without_tables
from debye.pages.html import decode
from debye.pages.page import Page, charset_of
from debye.repairing.known import plain
from debye.unaided.exemplars import exemplars
from debye.wrapper.sighting import spread

_WORD = re.compile(r"\w+")
_WORDS_SOUGHT = 4
_RECORDS_TRIED = 60
_RECORDS_LOCATED = 20
_MOST_EXAMPLES = 3
_LONG = 30
_NEARLY_WHOLE = 0.7


class Census:
    """Which of the known records a page seems to have, at a cost that does not grow with their number."""

    def __init__(self, known: Sequence[Record]) -> None:
        self._known = known

    @cached_property
    def _by_rarest_word(self) -> dict[str, list[tuple[set[str], Record]]]:
        rows = [(row, record) for record in self._known for row in _rows(record)]
        words = [{word for text in texts(row) for word in _WORD.findall(text[:200].lower())} for row, _ in rows]
        counts, index = Counter(word for own in words for word in own), dict[str, list[tuple[set[str], Record]]]()
        for own, (_, record) in zip(words, rows, strict=True):
            # Figures are what changes.
            rare = sorted(own, key=lambda word: (not word.isalpha(), counts[word], -len(word), word))[:_WORDS_SOUGHT]
            for word in rare[:2]:
                index.setdefault(word, []).append((set(rare), record))
        return index

    def on(self, page: Page) -> list[Record]:
        """Those with all their rare words first, and then those that lack one."""
        words = set(_WORD.findall(html.unescape(decode(page.content, charset_of(page))).lower()))
        found = [pair for word in sorted(words & self._by_rarest_word.keys()) for pair in self._by_rarest_word[word]]
        lacking = {
            id(record): (len(rare - words), record) for rare, record in found if len(rare - words) <= len(rare) // 4
        }
        return [record for _, record in sorted(lacking.values(), key=lambda pair: pair[0])]

    def count(self, page: Page) -> int:
        return len(self.on(page))


def _rows(record: Record) -> list[Record]:
    """Its own values, and those of the first record of each inner table."""
    inner = (row for value in record.values() if is_table(value) for row in _rows(value[0]))
    return [without_tables(record), *inner]


def located(known: Sequence[Record], spellers: Sequence[Speller]) -> tuple[list[Record], list[Speller]]:
    """Examples from the known records that are most whole on some page, without what is not there, and their pages."""
    census, found = Census(known), list[tuple[float, Record, Speller]]()
    for speller in spellers:
        for record in census.on(speller.document.page)[: _RECORDS_TRIED // len(spellers)]:
            if 2 * _size(kept := _present(record, speller)) >= _size(record):
                found.append((_size(kept) / _size(record), kept, speller))
    best = sorted(found, key=lambda one: -one[0])[:_RECORDS_LOCATED]
    examples = [without_nulls(record) for record in exemplars([record for _, record, _ in best])[:_MOST_EXAMPLES]]
    holders = (next(own for _, record, own in best if set(texts(one)) <= set(texts(record))) for one in examples)
    return examples, list(dict.fromkeys(holders))


def left_out(census: Census, speller: Speller, records: Sequence[Record]) -> list[bool]:
    """For some of the known records that are on a page nearly whole, whether the page's `records` lack it."""
    given, verdicts = set(map(plain, texts(list(records)))), dict[frozenset[str], bool]()
    for record in map(without_tables, spread(census.on(speller.document.page), _RECORDS_LOCATED)):
        own = list(texts(kept := _present(record, speller)))
        if len(own) > 1 and _size(kept) >= _NEARLY_WHOLE * _size(record):
            found = sum(min(len(text), _LONG) for text in own if plain(text) in given)
            verdicts[frozenset(own)] = 2 * found < _size(kept)
    return list(verdicts.values())


def _size(record: Record) -> int:
    return sum(min(len(text), _LONG) for _, text in paths_and_texts(record))


def _present(value: Any, speller: Speller) -> Any:
    if isinstance(value, dict):
        cells: Record = {name: _present(inner, speller) for name, inner in value.items()}
        return {name: cell for name, cell in cells.items() if cell}
    if is_table(value):
        return list(_whole_first(value, speller))
    if isinstance(value, list):
        return [text for text in value if speller.has(text)]
    return value if value and speller.has(value) else None


def _whole_first(rows: list[Record], speller: Speller) -> Iterator[Record]:
    """An inner record that has lost most of its values has gone."""
    pairs: Iterator[tuple[Record, Record]] = ((row, _present(row, speller)) for row in rows)
    return (kept for row, kept in pairs if kept and 2 * _size(kept) >= _size(row))


def without_nulls(value: Any) -> Any:
    """A value that was not found may only have changed."""
    if isinstance(value, dict):
        return {name: without_nulls(inner) for name, inner in value.items() if inner}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value
