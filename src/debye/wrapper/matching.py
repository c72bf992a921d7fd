"""Finding the elements that a pattern matches on one page."""

from itertools import compress

from debye.pages.document import Document
from debye.pages.html import Element
from debye.wrapper.conditions import judge, observer, subject
from debye.wrapper.deadline import Deadline
from debye.wrapper.patterns import Pattern


class Matcher:
    """Columns of one table often differ only in a label or header, so each fact is looked up once."""

    def __init__(self, document: Document, deadline: Deadline | None = None) -> None:
        self.document = document
        self._deadline = deadline
        self.count = 0  # of all the matches so far
        self.matched: dict[int, list[Element]] = {}  # by the pattern's identity, which is cheaper than its hash
        self._selected: dict[str, list[Element]] = {}
        self._facts: dict[tuple[str, tuple[str, str]], list[str]] = {}

    def matches(self, pattern: Pattern) -> list[Element]:
        if self._deadline:
            self._deadline.check()
        elements = self._selected.get(pattern.select)
        if elements is None:
            elements = self._selected[pattern.select] = self.document.tree.select(pattern.select)
        for number, condition in enumerate(pattern.where):
            about = subject(condition, pattern.read)
            facts = None if number else self._facts.get((pattern.select, about))
            if facts is None:
                facts = self._observed(about, elements)
                if not number:
                    self._facts[pattern.select, about] = facts
            holds = judge(condition)
            met = {fact for fact in set(facts) if holds(fact)}
            elements = list(compress(elements, map(met.__contains__, facts)))
        self.count += len(elements)
        self.matched[id(pattern)] = elements
        return elements

    def _observed(self, about: tuple[str, str], elements: list[Element]) -> list[str]:
        observe = observer(self.document, about)
        if self._deadline is None:
            return list(map(observe, elements))
        return self._deadline.in_steps(lambda some: list(map(observe, some)), elements)
