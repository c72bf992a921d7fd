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
            elements = list(compress(elements, map(judge(condition), facts)))
        return elements

    def union(self, patterns: tuple[Pattern, ...]) -> list[tuple[Element, Pattern]]:
        """The matches of all the patterns in page order."""
        found = [(element, pattern) for pattern in patterns for element in self.matches(pattern)]
        if len(patterns) > 1:
            found.sort(key=lambda match: self.document.position[match[0]])
        return found
