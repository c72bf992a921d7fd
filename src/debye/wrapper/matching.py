"""Finding the elements that a pattern matches on one page."""

from debye.pages.document import Document
from debye.pages.html import Element
from debye.wrapper.conditions import Subject
from debye.wrapper.deadline import Deadline
from debye.wrapper.facts import CellFacts, Facts, TableColumns
from debye.wrapper.patterns import Pattern
from debye.wrapper.plan import Filtered, Search, search_for


class Matcher:
    """Columns of one table often differ only in a label or header, so each fact is looked up once."""

    def __init__(self, document: Document, deadline: Deadline | None = None) -> None:
        self.document = document
        self._deadline = deadline
        self._found: dict[Search, list[Element]] = {}
        self._facts: dict[tuple[Search, Subject], Facts | CellFacts] = {}
        self._columns: dict[str, TableColumns] = {}

    def matches(self, pattern: Pattern) -> list[Element]:
        return self.find(search_for(pattern))

    def find(self, search: Search) -> list[Element]:
        """In page order. The list is shared, so it must not be changed."""
        if (found := self._found.get(search)) is None:
            if self._deadline:
                self._deadline.check()
            if isinstance(search, Filtered):
                found = self._facts_for(search).all_that(search.holds)
            else:
                found = self.document.tree.select(search.select)
            self._found[search] = found
        return found

    def first(self, search: Search) -> list[Element]:
        """The first of what `find` gives, if there is one."""
        if isinstance(search, Filtered):
            return self._facts_for(search).first_that(search.holds)
        return self.find(search)[:1]

    def _facts_for(self, search: Filtered) -> Facts | CellFacts:
        if (key := (search.source, search.subject)) not in self._facts:
            self._facts[key] = self._observe(search.subject, self.find(search.source))
        return self._facts[key]

    def _observe(self, about: Subject, elements: list[Element]) -> Facts | CellFacts:
        if (fact := about[0]) not in ("header", "column"):
            return Facts(self.document, about, elements, self._deadline)
        if fact not in self._columns:
            self._columns[fact] = TableColumns(self.document, fact, self._deadline)
        return CellFacts(self._columns[fact], elements)
