"""How right a candidate is: its F1 on labelled pages, above all on those that the learner did not see."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any

from corpus import LabelledPage, Record, Source
from metrics import canonical, f1, flatten, settle
from msgspec.json import encode

from debye.learning.placement.staging import Stage
from debye.model.records import texts
from debye.pages.document import Document
from debye.pages.html import Element
from debye.pages.reading import read_pages
from debye.wrapper.extraction import Extraction
from debye.wrapper.matching import Matcher
from debye.wrapper.patterns import Pattern, Table
from debye.wrapper.values import PlainValues
from fitting.lessons import only

_UNSEEN_SHARE = 0.67
_MOST_SEEN = 2
_ENOUGH_VALUES = 500
# How many are right, wanted and given.
Tally = tuple[int, int, int]


class _RememberingValues(PlainValues):
    def __init__(self) -> None:
        super().__init__()
        self._known: dict[object, dict[Element, list[Any]]] = {}

    def every(self, pattern: Pattern, elements: list[Element]) -> list[list[Any]]:
        known = self._known.setdefault((pattern.read, pattern.cut), {})
        new = [element for element in elements if element not in known]
        known.update(zip(new, super().every(pattern, new), strict=True))
        return list(map(known.__getitem__, elements))

    def first(self, pattern: Pattern, elements: list[Element]) -> list[Any]:
        return [values[0] if values else "" for values in self.every(pattern, elements)]


class _Page:
    def __init__(self, page: LabelledPage, source: Source, stage: Stage) -> None:
        self._truth, self._alternatives = page.records, source.alternatives
        self._document = Document(next(iter(read_pages(page.path))), stage.steps, scripts=stage.scripts)
        self._matcher, self._values = Matcher(self._document), _RememberingValues()
        self._wanted: dict[tuple[str, ...], list[Counter[object]]] = {}
        self._tallies: dict[object, list[Tally]] = {}

    def tallies(self, table: Table, names: tuple[str, ...]) -> list[Tally]:
        """For records, cells and values."""
        extraction = Extraction(self._document, self._values)
        extraction._matcher = self._matcher
        records = extraction.records(table)
        if (key := (names, hash(encode(records)))) not in self._tallies:
            if names not in self._wanted or self._alternatives:
                self._wanted[names] = _counted(settle(only(self._truth, names), records, self._alternatives))
            pairs = zip(self._wanted[names], _counted(records), strict=True)
            self._tallies[key] = [((want & got).total(), want.total(), got.total()) for want, got in pairs]
        return self._tallies[key]


class Labeller:
    def __init__(
        self, source: Source, seen: Sequence[LabelledPage], unseen: Sequence[LabelledPage], stage: Stage
    ) -> None:
        halves = [(1.0, seen)] if seen == unseen else [(1 - _UNSEEN_SHARE, seen[:_MOST_SEEN]), (_UNSEEN_SHARE, unseen)]
        self._halves = [(share, [_Page(one, source, stage) for one in _enough(own)]) for share, own in halves]
        self._known: dict[Table, list[float]] = {}

    def table(self, table: Table, names: Collection[str]) -> float:
        """Values count too, so that a table with one wrong column still ranks above one with all wrong."""
        records, _, values = self._scores(table, tuple(names))
        return (records + values) / 2

    def column(self, table: Table, name: str) -> float:
        """The table has just this column. A list counts both as a whole and by its items."""
        _, cells, values = self._scores(table, (name,))
        return (cells + values) / 2

    def _scores(self, table: Table, names: tuple[str, ...]) -> list[float]:
        if table not in self._known:
            scores = self._known[table] = [0.0, 0.0, 0.0]
            for share, pages in self._halves:
                for level, tallies in enumerate(zip(*(page.tallies(table, names) for page in pages), strict=True)):
                    scores[level] += share * f1(*map(sum, zip(*tallies, strict=True)))
        return self._known[table]


def _enough(pages: Sequence[LabelledPage]) -> list[LabelledPage]:
    kept, size = [], 0
    for page in pages:
        if size < _ENOUGH_VALUES:
            kept.append(page)
            size += sum(1 for _ in texts(page.records))
    return kept


_canonical = lru_cache(maxsize=1 << 16)(canonical)


def _counted(records: list[Record]) -> list[Counter[object]]:
    """As `metrics` counts them, but quickly enough for thousands of candidates."""
    rows, cells = list[object](), list[tuple[str, tuple[str, ...]]]()

    def walk(record: Record, above: object) -> None:
        own, tables = [], []
        for name, value in record.items():
            if type(value) is str:
                own.append((name, (_canonical(value),)))
            elif value and type(value[0]) is dict:
                tables.append((name, value))
            elif value:
                own.append((name, tuple(map(_canonical, value))))
        cells.extend(own)
        rows.append(row := hash((above, frozenset(own))))
        for name, inner in tables:
            for child in inner:
                walk(child, (row, name))

    for record in records:
        walk(flatten(record) if dict in map(type, record.values()) else record, ())
    return [Counter(rows), Counter(cells), Counter([(name, value) for name, own in cells for value in own])]
