"""The sample pages as one sequence of numbered elements, with what the learner asks of them remembered."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from debye.learning import css
from debye.learning.bitsets import Segments, to_mask
from debye.learning.likeness import looks
from debye.pages.document import Document
from debye.pages.html import Element, Node
from debye.pages.shapes import kind
from debye.pages.text import reader
from debye.wrapper.conditions import Condition, judge, label, observer, subject

_LARGE_ELEMENT = 150


class Matches(NamedTuple):
    positions: frozenset[int]
    mask: int

    @classmethod
    def of(cls, positions: Iterable[int]) -> "Matches":
        unique = frozenset(positions)
        return cls(unique, to_mask(unique))


class Site:
    """`shown` are the examples' values, which a rule must not take for labels."""

    def __init__(self, documents: Sequence[Document], shown: Iterable[str]) -> None:
        self.documents = documents
        self.shown = frozenset(label(value) for value in shown)
        self.elements: list[Element] = []
        ranges = []
        for document in documents:
            ranges.append((len(self.elements), len(self.elements) + len(document.elements)))
            self.elements += document.elements
        self.pages = Segments(ranges)
        self.position: dict[Node | None, int] = {element: at for at, element in enumerate(self.elements)}
        self.tags = [element.tag for element in self.elements]
        self.parents = [self.position.get(element.parent, -1) for element in self.elements]
        self.ends = list(range(1, len(self.elements) + 1))
        for at in reversed(range(len(self.elements))):
            if (parent := self.parents[at]) >= 0 and self.ends[at] > self.ends[parent]:
                self.ends[parent] = self.ends[at]
        self._selected: dict[str, Matches] = {}
        self._meeting: dict[tuple[str, Condition, str], Matches] = {}
        self._facts: dict[tuple[str, tuple[str, str]], dict[str, list[int]]] = {}
        self._texts: dict[tuple[int, str], str] = {}
        self._outlines: dict[tuple[str, str], dict[tuple[str, object], Matches]] = {}
        self._sketches: dict[tuple[str, str], dict[int, str]] = {}

    def page_of(self, at: int) -> int:
        return bisect_right(self.pages.starts, at) - 1

    def size(self, at: int) -> int:
        return self.ends[at] - at

    def lineage(self, at: int) -> list[int]:
        """The element and its ancestors, innermost first."""
        line = []
        while at >= 0:
            line.append(at)
            at = self.parents[at]
        return line

    def common_ancestor(self, first: int, second: int) -> int:
        while not first <= second < self.ends[first] and self.parents[first] >= 0:
            first = self.parents[first]
        return first

    def child_toward(self, ancestor: int, at: int) -> int:
        while self.parents[at] != ancestor:
            at = self.parents[at]
        return at

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for at, parent in enumerate(self.parents):
            children.setdefault(parent, []).append(at)
        return children

    def children(self, at: int) -> list[int]:
        return self._children.get(at, [])

    def siblings(self, at: int) -> tuple[list[int], int]:
        """The parent's children, and the element's index among them."""
        siblings = self.children(self.parents[at]) if self.parents[at] >= 0 else [at]
        return siblings, bisect_right(siblings, at) - 1

    def sort(self, at: int) -> str:
        """The selector that every rule for the element begins with: its tag, and for JSON also its path."""
        tag = css.name(self.tags[at])
        return tag + css.attribute("path", "=", self.elements[at].attr("path") or "") if tag == "json" else tag

    def path(self, at: int) -> tuple[str, ...]:
        return tuple(self.tags[step] for step in self.lineage(at))

    def text(self, at: int, read: str = "text") -> str:
        if (at, read) not in self._texts:
            self._texts[at, read] = reader(read)(self.elements[at])
        return self._texts[at, read]

    def sketches(self, tag: str, read: str) -> dict[int, str]:
        """The text of every element of a tag. That of a large one is rough: exact texts would cost depth x size."""
        if (tag, read) not in self._sketches:
            rough = read in ("text", "lines", "first line")
            self._sketches[tag, read] = {
                at: " ".join(self.elements[at].text.strip()[:2000].split())
                if rough and self.size(at) > _LARGE_ELEMENT
                else self.text(at, read)
                for at in sorted(self.select(tag).positions)
            }
        return self._sketches[tag, read]

    def outlines(self, tag: str, read: str) -> dict[tuple[str, object], Matches]:
        """The elements of a tag, grouped by each of the looks of their text."""
        if (tag, read) not in self._outlines:
            groups: dict[tuple[str, object], list[int]] = {}
            for at, text in self.sketches(tag, read).items():
                for look in looks(text) if text else ():
                    groups.setdefault(look, []).append(at)
            self._outlines[tag, read] = {look: Matches.of(found) for look, found in groups.items()}
        return self._outlines[tag, read]

    def select(self, selector: str) -> Matches:
        if selector not in self._selected:
            found = [element for document in self.documents for element in document.tree.select(selector)]
            self._selected[selector] = Matches.of(map(self.position.__getitem__, found))
        return self._selected[selector]

    def fact(self, at: int, condition: Condition, read: str = "text") -> str:
        return observer(self.documents[self.page_of(at)], subject(condition, read))(self.elements[at])

    def meeting(self, tag: str, condition: Condition, read: str) -> Matches:
        """The elements of a tag that meet a condition."""
        if (tag, condition, read) not in self._meeting:
            holds = judge(condition)
            by_fact = self._by_fact(tag, subject(condition, read))
            found = (at for fact, positions in by_fact.items() if holds(fact) for at in positions)
            self._meeting[tag, condition, read] = Matches.of(found)
        return self._meeting[tag, condition, read]

    def _by_fact(self, tag: str, about: tuple[str, str]) -> dict[str, list[int]]:
        if (tag, about) not in self._facts:
            by_fact = self._facts[tag, about] = {}
            if about[0] in ("text", "kind"):
                for at, text in self.sketches(tag, about[1]).items():
                    by_fact.setdefault(f" {text} " if about[0] == "text" else kind(text), []).append(at)
            else:
                for document in self.documents:
                    observe = observer(document, about)
                    for element in document.tree.select(tag):
                        by_fact.setdefault(observe(element), []).append(self.position[element])
        return self._facts[tag, about]
