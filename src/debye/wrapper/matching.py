"""Finding the elements that a pattern matches on one page."""

from itertools import compress

from debye.pages.document import Document
from debye.pages.html import Element
from debye.wrapper.conditions import judge, observer, subject
from debye.wrapper.patterns import Pattern


class Matcher:
    """Columns of one table often differ only in a label or header, so each fact is looked up once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._selected: dict[str, list[Element]] = {}
        self._facts: dict[tuple[str, tuple[str, str]], list[str]] = {}

    def matches(self, pattern: Pattern) -> list[Element]:
        elements = self._selected.get(pattern.select)
        if elements is None:
            elements = self._selected[pattern.select] = self.document.tree.select(pattern.select)
        for number, condition in enumerate(pattern.where):
            about = subject(condition, pattern.read)
            facts = None if number else self._facts.get((pattern.select, about))
            if facts is None:
                facts = list(map(observer(self.document, about), elements))
                if not number:
                    self._facts[pattern.select, about] = facts
            holds = judge(condition)
            met = {fact for fact in set(facts) if holds(fact)}
            elements = list(compress(elements, map(met.__contains__, facts)))
        return elements
