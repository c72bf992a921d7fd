"""What some elements of a page show on one subject, and which of them meet a condition on it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, compress, filterfalse

from debye.pages.document import Document
from debye.pages.grid import CELLS
from debye.pages.html import Element
from debye.wrapper.conditions import Subject, fact_of_cell, facts_of
from debye.wrapper.deadline import STEP, Deadline

Holds = Callable[[str], bool]
_FIRST_STEP = 16


class Facts:
    """Each element's fact. They are found a few at a time, since a page's own record needs only the first match."""

    def __init__(self, document: Document, about: Subject, elements: list[Element], deadline: Deadline | None) -> None:
        self._document, self._about, self._elements, self._deadline = document, about, elements, deadline
        self._facts: list[str] = []
        self._groups: dict[str, list[Element]] = defaultdict(list)

    def all_that(self, holds: Holds) -> list[Element]:
        elements, facts, groups = self._elements, self._facts, self._groups
        if not groups:
            while len(facts) < len(elements):
                self._find_more(STEP)
            for fact, element in zip(facts, elements, strict=True):
                groups[fact].append(element)
        met = set(filter(holds, groups))
        if len(met) < 2:
            return groups[met.pop()] if met else []
        return list(compress(elements, map(met.__contains__, facts)))

    def first_that(self, holds: Holds) -> list[Element]:
        """One element, or none."""
        elements, facts, done = self._elements, self._facts, 0
        while done < len(elements):
            if done == len(facts):
                self._find_more(min(STEP, _FIRST_STEP + done // 4))
            for element in compress(elements[done : len(facts)], map(holds, facts[done:])):
                return [element]
            done = len(facts)
        return []

    def _find_more(self, count: int) -> None:
        if self._deadline:
            self._deadline.check()
        done = len(self._facts)
        # All the page's headings are gone through, for however few elements.
        end = None if self._about[0] == "under" else done + count
        self._facts += facts_of(self._document, self._about, self._elements[done:end])


class TableColumns:
    """A page's table cells by their "header", or by their "column". A table is laid out when a cell of it is met."""

    def __init__(self, document: Document, fact: str, deadline: Deadline | None) -> None:
        self.document, self._fact, self._deadline = document, fact, deadline
        self._groups: dict[str, list[list[Element]]] = {"": []}
        self._known: set[Element | None] = {None}

    def add(self, cells: Iterable[Element | None]) -> None:
        known, groups = self._known, self._groups
        for cell in filter(None, filterfalse(known.__contains__, cells)):
            if (table := cell.closest("table")) is not None and table not in known:
                columns = self.document.columns(table)
                known.update([table], *columns.values())
                for place, alike in columns.items():
                    groups.setdefault(fact_of_cell(self._fact, place), []).append(alike)
                if self._deadline:
                    self._deadline.check()
            if cell not in known:
                known.add(cell)
                groups[""].append([cell])

    def all_that(self, holds: Holds) -> list[list[Element]]:
        """In groups that are each in page order."""
        return [alike for fact in filter(holds, self._groups) for alike in self._groups[fact]]


class CellFacts:
    """The header or column of each element. It goes from the few columns that meet a condition to their elements."""

    def __init__(self, columns: TableColumns, elements: list[Element]) -> None:
        self._columns, self._elements = columns, elements
        are_cells = CELLS.filter(elements) == elements
        self._cells = set(elements) if are_cells else None
        self._holders = elements if are_cells else [element.closest("td,th") for element in elements]
        columns.add(self._holders)

    def all_that(self, holds: Holds) -> list[Element]:
        groups = self._columns.all_that(holds)
        if self._cells is not None:
            return list(filter(self._cells.__contains__, self._columns.document.in_page_order(groups)))
        met = set(chain([None] * holds(""), *groups))
        return list(compress(self._elements, map(met.__contains__, self._holders)))

    def first_that(self, holds: Holds) -> list[Element]:
        return self.all_that(holds)[:1]
