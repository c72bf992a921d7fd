"""Values that are several paragraphs, with other things between. Such a column is learned as a list, and joined."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from debye.indexing.folding import fold
from debye.learning.examples.lessons import Lessons
from debye.learning.examples.respelling import Speller
from debye.model.doubts import Doubt
from debye.model.records import Record, is_table, paths_and_texts
from debye.pages.document import Document
from debye.pages.text import BLOCKS, lines, whole_text
from debye.wrapper.file import Contents
from debye.wrapper.patterns import columns_by_name, with_columns

_BLOCK = f":is({', '.join(sorted(BLOCKS - {'br'}))})"
_LONGEST_GAP = 5_000


class _Paragraphs:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _units(self) -> tuple[str, dict[str, str]]:
        """The page's text, and by their folded forms its lines and its blocks that hold no others, longest first."""
        document = self._document
        own = [
            *map(whole_text, document.tree.select(f"{_BLOCK}:not(:has({_BLOCK}))")),
            *lines(document.elements[0]).split(" \n "),
        ]
        return fold(Speller(document).texts[0]), {
            fold(text): text for text in sorted(own, key=len, reverse=True) if fold(text)
        }

    def of(self, value: str) -> list[str]:
        """Those that make up the value, in page order, or none."""
        (page, units), rest, done, parts = self._units, fold(value), 0, list[str]()
        while rest:
            reach = done + _LONGEST_GAP if parts else len(page)
            found = ((unit, page.find(unit, done, reach + len(unit))) for unit in units if rest.startswith(unit))
            unit, at = next((pair for pair in found if pair[1] >= 0), ("", -1))
            if not unit:
                return []
            rest, done = rest[len(unit) :], at + len(unit)
            parts.append(units[unit])
        return parts


class Passages:
    """`lessons` are the given ones, with lists of paragraphs in the columns that need them."""

    def __init__(self, documents: Sequence[Document], given: Lessons) -> None:
        self._given, self._pages = given, [_Paragraphs(document) for document in documents]
        earlier = given.earlier
        old = columns_by_name(earlier.records) if earlier else {}
        self._names = {name for name, column in old.items() if column.joined} | {
            name
            for record in given.examples
            for name, value in _single_values(record)
            if " " in value and value in given.scattered and self._split(value)[1:]
        }
        lists = {name: replace(old[name], many=True, joined=False) for name in self._names & old.keys()}
        self.lessons = dataclasses.replace(
            given,
            examples=[self._changed(record, self._split) for record in given.examples],
            rejected=[self._changed(record, self._split) for record in given.rejected],
            earlier=earlier and replace(earlier, records=with_columns(earlier.records, lists)),
        )

    def _split(self, value: Any) -> Any:
        return (
            next(filter(None, (page.of(value) for page in self._pages)), [value]) if isinstance(value, str) else value
        )

    def _changed(self, value: Any, change: Callable[[Any], Any], name: str = "") -> Any:
        if isinstance(value, dict):
            return {key: self._changed(own, change, f"{name}.{key}" if name else key) for key, own in value.items()}
        if is_table(value):
            return [self._changed(row, change, name) for row in value]
        return change(value) if name in self._names else value

    def joined(self, contents: Contents) -> Contents:
        """What was learned from `lessons`, as it answers the given ones."""
        lists = columns_by_name(contents.records)
        columns = {
            name: replace(lists[name], many=False, joined=True, once=False) for name in self._names & lists.keys()
        }
        return replace(
            contents,
            records=with_columns(contents.records, columns),
            examples=tuple(self._given.examples),
            rejected=tuple(self._given.rejected),
            doubts=tuple(map(self._doubt, contents.doubts)),
        )

    def _doubt(self, doubt: Doubt) -> Doubt:
        choices = tuple(self._changed(choice, _join, doubt.column) for choice in doubt.choices)
        record, beside = self._changed(doubt.record, _join), self._changed(doubt.beside, _join)
        return dataclasses.replace(doubt, record=record, beside=beside, choices=choices)


def _join(value: Any) -> Any:
    return " ".join(value) if isinstance(value, list) else value


def _single_values(record: Record) -> list[tuple[str, str]]:
    def without_lists(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: without_lists(own) for name, own in value.items()}
        return list(map(without_lists, value)) if is_table(value) else None if isinstance(value, list) else value

    return list(paths_and_texts(without_lists(record)))
