"""The sample pages as one sequence of numbered elements, with what is asked of them remembered."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property

from debye.indexing import css
from debye.indexing.bitsets import Segments, members, to_mask
from debye.indexing.classes import steady_part
from debye.pages.document import Document
from debye.pages.html import Element, Node
from debye.pages.shapes import kind
from debye.pages.text import reader
from debye.wrapper.conditions import Condition, judge, observer, subject
from debye.wrapper.patterns import Pattern

_LARGE_ELEMENT = 150
_STEP = 256
_ITEMS = frozenset({"li", "div", "article", "section"})
_RECURRING_LEVELS = 3
_FORMATTING = frozenset({"b", "i", "u", "em", "strong", "font", "center", "small", "big", "nobr"})
HIDING = (
    *("[hidden]", '[aria-hidden="true"]', '[style*="display:none"]', '[style*="display: none"]', "noscript"),
    *("dialog:not([open])", ".hidden", ".hide", ".d-none", ".sr-only", ".visually-hidden", ".modal"),
)
STRIKING = ("del", "s", "strike", '[style*="line-through"]')
_FURNITURE = 'nav, aside, footer, select, [role="navigation"]'


class Groups:
    """Elements by some fact about them."""

    def __init__(
        self, positions: Sequence[int], fact: Callable[[int], Hashable], check_time: Callable[[], None]
    ) -> None:
        grouped = defaultdict[Hashable, list[int]](list)
        for start in range(0, len(positions), _STEP):
            check_time()
            for at in positions[start : start + _STEP]:
                grouped[fact(at)].append(at)
        self.positions = dict(grouped)
        self.fact = fact
        self._masks: dict[Hashable, int] = {}

    def __getitem__(self, fact: Hashable) -> int:
        if fact not in self._masks:
            self._masks[fact] = to_mask(self.positions.get(fact, ()))
        return self._masks[fact]

    def like(self, at: int) -> int:
        return self[self.fact(at)]


class Site:
    """`check_time` is called between steps, none of which is worse than linear in the pages."""

    def __init__(self, documents: Sequence[Document], check_time: Callable[[], None] = lambda: None) -> None:
        self.documents, self.check_time = documents, check_time
        self.is_xml = any(document.preparation.syntax == "xml" for document in documents)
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
        self._all_above = [list(range(len(self.elements)))]
        self._selected: dict[str, int] = {}
        self._sorts: dict[str, list[int]] = {}
        self._outermost: dict[str, Segments] = {}
        self._meeting: dict[tuple[str, Condition, str], int] = {}
        self._groups: dict[tuple[str, Hashable], Groups] = {}
        self._texts: dict[tuple[int, str], str] = {}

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

    def all_above(self, levels: int) -> list[int]:
        """`above` for every element."""
        while len(self._all_above) <= levels:
            self._all_above.append(list(map([*self.parents, -1].__getitem__, self._all_above[-1])))
        return self._all_above[levels]

    def above(self, at: int, levels: int) -> int:
        """The ancestor so many levels up, or -1."""
        while levels and at >= 0:
            at, levels = self.parents[at], levels - 1
        return at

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
        return siblings, self.ranks[at]

    @cached_property
    def ranks(self) -> list[int]:
        """Each element's index among its siblings."""
        ranks = [0] * len(self.elements)
        for parent, children in self._children.items():
            for rank, at in enumerate(children if parent >= 0 else ()):
                ranks[at] = rank
        return ranks

    @cached_property
    def ranks_from_end(self) -> list[int]:
        """The last of its siblings has 1."""
        ranks = [1] * len(self.elements)
        for parent, children in self._children.items():
            for rank, at in enumerate(reversed(children) if parent >= 0 else (), 1):
                ranks[at] = rank
        return ranks

    @cached_property
    def type_ranks(self) -> list[int]:
        """Each element's index among its siblings of the same tag."""
        counts: dict[tuple[int, str], int] = {}
        ranks = []
        for key in zip(self.parents, self.tags, strict=True):
            ranks.append(counts.get(key, 0) if key[0] >= 0 else 0)
            counts[key] = ranks[-1] + 1
        return ranks

    @cached_property
    def tagged_ranks(self) -> list[tuple[str, int]]:
        return list(zip(self.tags, self.type_ranks, strict=True))

    @cached_property
    def names(self) -> list[str]:
        """What each element's markup calls it: its steady classes, a cell's header, or the path of JSON."""
        keys = {"cell": "header", "json": "path"}
        return [
            element.attr(keys[tag]) or "" if tag in keys else steady_part(element.attr("class") or "")
            for tag, element in zip(self.tags, self.elements, strict=True)
        ]

    @cached_property
    def paths(self) -> list[int]:
        """A number for each way down from the root, by tags.

        Formatting tags on the way do not count, since they are often left open. An item within one of its own name,
        such as a reply, has that one's number, and so has a row within the one before that never closed.
        """
        numbers: dict[tuple[int, str], int] = {}
        paths, below = list[int](), list[int]()
        for at, (tag, parent) in enumerate(zip(self.tags, self.parents, strict=True)):
            outer, above = self._recurring(at), below[parent] if parent >= 0 else -1
            paths.append(numbers.setdefault((above, tag), len(numbers)) if outer is None else paths[outer])
            below.append(above if tag in _FORMATTING else paths[-1])
        return paths

    def _recurring(self, at: int) -> int | None:
        tags, name, outer = self.tags, self.names[at].partition(" ")[0], at
        for _ in range(_RECURRING_LEVELS):
            if (outer := self.parents[outer]) < 0:
                break
            if tags[outer] == tags[at] and self.names[outer].partition(" ")[0] == name:
                is_left_open = self.ends[outer] == self.ends[at] and _RECURRING_LEVELS < at - outer <= self.size(at)
                if (name and tags[at] in _ITEMS) or (is_left_open and tags[outer:at] == tags[at : 2 * at - outer]):
                    return outer
        return None

    def sort(self, at: int) -> str:
        """The selector that every rule for the element begins with: its tag, in XML its parent's, in JSON its key."""
        if self.is_xml and self.tags[self.parents[at]] not in ("body", "html", self.tags[at]):
            return f"{css.name(self.tags[at])}:is({css.name(self.tags[self.parents[at]])} > *)"
        if self.tags[at] != "json":
            return css.name(self.tags[at])
        path = self.names[at]
        return "json" + css.attribute("path", "$=", path[max(0, path.rfind(".")) :])

    def text(self, at: int, read: str = "text") -> str:
        if (at, read) not in self._texts:
            if self.ends[at] - at > _LARGE_ELEMENT:
                self.check_time()
            self._texts[at, read] = reader(read)(self.elements[at])
        return self._texts[at, read]

    def sketch(self, at: int, read: str = "text") -> str:
        """The text, but roughly for a large element: exact texts of all would cost depth times size."""
        if read in ("text", "lines", "first line") and self.size(at) > _LARGE_ELEMENT:
            self.check_time()
            return " ".join(self.elements[at].text.strip()[:2000].split())
        return self.text(at, read)

    def select(self, selector: str) -> int:
        if selector not in self._selected:
            self.check_time()
            found = [element for document in self.documents for element in document.tree.select(selector)]
            self._selected[selector] = to_mask(list(map(self.position.__getitem__, found)))
        return self._selected[selector]

    def within(self, selector: str) -> int:
        """The matches, and everything in them."""
        return self.outermost(selector).inside

    def outermost(self, selector: str) -> Segments:
        if selector not in self._outermost:
            ranges, end = [], 0
            for at in members(self.select(selector)):
                if at >= end:
                    ranges.append((at, end := self.ends[at]))
            self._outermost[selector] = Segments(ranges)
        return self._outermost[selector]

    @cached_property
    def hidden(self) -> int:
        return self.within(", ".join(HIDING))

    @cached_property
    def struck(self) -> int:
        return self.within(", ".join(STRIKING))

    @cached_property
    def furniture(self) -> int:
        return self.within(_FURNITURE)

    def groups(self, sort: str, name: Hashable, fact: Callable[[int], Hashable]) -> Groups:
        """The elements of a sort by a fact, which is known by its name and looked up only once."""
        if (sort, name) not in self._groups:
            self._groups[sort, name] = Groups(self._listed(sort), fact, self.check_time)
        return self._groups[sort, name]

    def _listed(self, sort: str) -> list[int]:
        if sort not in self._sorts:
            self._sorts[sort] = members(self.select(sort))
        return self._sorts[sort]

    def fact(self, at: int, condition: Condition, read: str = "text") -> str:
        return observer(self.documents[self.page_of(at)], subject(condition, read))(self.elements[at])

    def meeting(self, sort: str, condition: Condition, read: str) -> int:
        """The elements of a sort that meet a condition."""
        if (sort, condition, read) not in self._meeting:
            about, holds = subject(condition, read), judge(condition)
            by_fact = self.groups(sort, about, self._observer(about)).positions
            met = [at for fact, positions in by_fact.items() if holds(str(fact)) for at in positions]
            self._meeting[sort, condition, read] = to_mask(met)
        return self._meeting[sort, condition, read]

    def _observer(self, about: tuple[str, str]) -> Callable[[int], str]:
        if about[0] == "text":
            return lambda at: f" {self.sketch(at, about[1])} "
        if about[0] == "kind":
            return lambda at: kind(self.sketch(at, about[1]))
        observers = [observer(document, about) for document in self.documents]
        return lambda at: observers[self.page_of(at)](self.elements[at])

    def matches(self, pattern: Pattern) -> int:
        mask = self.select(pattern.select)
        for condition in pattern.where:
            mask &= self.meeting(pattern.select, condition, pattern.read)
        return mask
