"""Finding the elements that a pattern matches on one page."""

from collections import defaultdict
from functools import partial
from itertools import compress

from debye.pages.document import Document
from debye.pages.html import Element
from debye.wrapper.conditions import Subject, facts_of
from debye.wrapper.deadline import Deadline
from debye.wrapper.patterns import Pattern
from debye.wrapper.plan import Filtered, Search, search_for

# The fact of each element, and the elements that have each fact.
_Facts = tuple[list[str], dict[str, list[Element]]]


class Matcher:
    """Columns of one table often differ only in a label or header, so each fact is looked up once."""

    def __init__(self, document: Document, deadline: Deadline | None = None) -> None:
        self.document = document
        self._deadline = deadline
        self._found: dict[Search, list[Element]] = {}
        self._facts: dict[tuple[Search, Subject], _Facts] = {}

    def matches(self, pattern: Pattern) -> list[Element]:
        return self.find(search_for(pattern))

    def find(self, search: Search) -> list[Element]:
        """In page order. The list is shared, so it must not be changed."""
        if self._deadline:
            self._deadline.check()
        if (found := self._found.get(search)) is None:
            found = self._filter(search) if isinstance(search, Filtered) else self.document.tree.select(search.select)
            self._found[search] = found
        return found

    def _filter(self, search: Filtered) -> list[Element]:
        if (key := (search.source, search.subject)) not in self._facts:
            self._facts[key] = self._observe(search.subject, self.find(search.source))
        facts, groups = self._facts[key]
        met = set(filter(search.holds, groups))
        if len(met) < 2:
            return groups[met.pop()] if met else []
        return list(compress(self._found[search.source], map(met.__contains__, facts)))

    def _observe(self, about: Subject, elements: list[Element]) -> _Facts:
        observe = partial(facts_of, self.document, about)
        facts = self._deadline.in_steps(observe, elements) if self._deadline else observe(elements)
        groups = defaultdict(list)
        for fact, element in zip(facts, elements, strict=True):
            groups[fact].append(element)
        return facts, groups
