"""From values in page order to nested records, bottom-up or top-down (dissertation, figures 4.3 and 4.2)."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from debye.model.records import Record
from debye.wrapper.extraction import holds, store
from debye.wrapper.text_rules import Field, Name
from debye.wrapper.textual.source import Hit
from debye.wrapper.top_down import Shapes


class _Part(NamedTuple):
    """A text, or the unbroken run of values that makes a list or an inner table."""

    column: int
    hits: list[Hit]


class Assembly:
    """With `shapes` it is top-down. `dropped` counts the records that were left out, by a column that they lacked."""

    def __init__(self, value: Callable[[Hit], Any], shapes: Shapes | None = None) -> None:
        self._value, self._shapes = value, shapes
        self.dropped = Counter[str]()

    def records(self, columns: Sequence[Field], hits: list[Hit], above: Name = (), depth: int = 0) -> list[Record]:
        parts: list[_Part] = []
        for index, run in groupby(hits, lambda hit: hit.route[depth]):
            own, is_one = list(run), columns[index].many or columns[index].columns
            parts += [_Part(index, own)] if is_one else [_Part(index, [hit]) for hit in own]
        records, mandatory = [], [field.name for field in columns if field.mandatory]
        for region in self._whole(columns, parts, above, self._shapes[above]) if self._shapes else _distinct(parts):
            record: Record = {}
            for index, own in sorted(region):
                if (field := columns[index]).name and (cell := self._cell(field, own, above, depth)):
                    store([record], field.name, {0: cell})
            if lacking := next((name for name in mandatory if not holds(record, name)), None):
                self.dropped[".".join(above + lacking)] += 1
            elif record:
                records.append(record)
        return records

    def _cell(self, field: Field, hits: list[Hit], above: Name, depth: int) -> Any:
        if field.columns:
            return self.records(field.columns, hits, above + field.name, depth + 1)
        return list(filter(None, map(self._value, hits))) if field.many else self._value(hits[0])

    def _whole(
        self, columns: Sequence[Field], parts: list[_Part], above: Name, shapes: list[list[Name]]
    ) -> Iterator[list[_Part]]:
        """The regions that match an expression for a whole record. Each column is one letter of it."""
        letters = [(re.escape(chr(index)), field.name) for index, field in enumerate(columns)]
        expression = "|".join(
            "".join(letter if name in shape else f"{letter}?" for letter, name in letters) for shape in shapes
        )
        reached, rest = 0, list[list[_Part]]()
        for match in re.finditer(expression, "".join(chr(part.column) for part in parts)):
            rest += _distinct(parts[reached : match.start()])
            reached = match.end()
            yield parts[match.start() : reached]
        for region in [*rest, *_distinct(parts[reached:])]:
            had = {columns[part.column].name for part in region}
            self.dropped[".".join(above + min(shapes[0], key=had.__contains__))] += 1


def _distinct(parts: list[_Part]) -> Iterator[list[_Part]]:
    """A record goes on until a column comes a second time."""
    region: dict[int, _Part] = {}
    for part in parts:
        if part.column in region:
            yield list(region.values())
            region = {}
        region[part.column] = part
    yield from [list(region.values())] if region else []
