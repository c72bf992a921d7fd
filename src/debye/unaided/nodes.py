"""A page as a light tree of what a reader sees, for comparing its parts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from debye.pages.document import Document
from debye.pages.html import Element, Text
from debye.pages.text import BLOCKS, UNSEEN, first_words

_LEFT_OUT = UNSEEN | {"svg", "noscript", "select", "textarea", "link", "meta", "base", "map", "object", "datalist"}
_FURNITURE = re.compile(
    r"(?:^|[\W_])(?:nav|navbar|navigation|menu|footer|sidebar|breadcrumbs?|pagination|pager|toc|contentinfo)(?:$|[\W_])",
    re.IGNORECASE,
)
_INLINE_LABEL = re.compile(r"[^\W\d][^:：]{1,30}[:：](?!//)")
LONGEST_LABEL = 50
_PROFILE_DEPTH = 4
_DEEPEST = 100
Profile = frozenset[str]


class Node:
    """`lead` is the text before the first child, and `tail` the text after the node. `size` counts characters."""

    def __init__(self, element: Element, document: Document, page: int, parent: "Node | None") -> None:
        self.element, self.document, self.page, self.parent = element, document, page, parent
        self.tag = element.tag
        self.classes = (element.attr("class") or "").split()
        self.depth: int = parent.depth + 1 if parent else 0
        self.previous: Node | None = None
        self.children: list[Node] = []
        self.lead = self.tail = ""
        self.rank = 1  # among its siblings of the same tag
        self._read_children()
        self.size: int = len(self.lead) + sum(child.size + len(child.tail) for child in self.children)
        link = element.attr("href") or element.attr("src") or ""
        self.has_content: bool = bool(self.size or link) or any(child.has_content for child in self.children)
        self.digest: int = hash((self.lead, *((c.digest, c.tail) for c in self.children if c.size or c.tail)))
        self.is_inline: bool = all(c.is_inline and (c.tag not in BLOCKS or c.tag == "br") for c in self.children)

    def _read_children(self) -> None:
        ranks, texts = Counter[str](), [""]
        for node in self.element if self.depth < _DEEPEST else ():
            if type(node) is Text:
                texts[-1] += node.data
            elif type(node) is Element:
                ranks[node.tag] += 1
                if node.tag not in _LEFT_OUT:
                    child = Node(node, self.document, self.page, self)
                    child.rank, child.previous = ranks[node.tag], self.children[-1] if self.children else None
                    self.children.append(child)
                    texts.append("")
        self.lead, *tails = (" ".join(text.split()) for text in texts)
        for child, tail in zip(self.children, tails, strict=True):
            child.tail = tail

    @property
    def bare_size(self) -> int:
        return self.size - sum(child.size for child in self.children)

    @cached_property
    def name(self) -> str:
        """The tag, and the first class that is not a serial number."""
        return self.tag + next((f".{name}" for name in self.classes if not any(map(str.isdigit, name))), "")

    @cached_property
    def opening(self) -> str:
        """The words that it opens with, up to a tag or a colon, if they could be a label."""
        words = first_words(self.element) if self.size else self.tail
        inline = _INLINE_LABEL.match(words) if self.is_inline else None
        text = inline[0] if inline else words * bool(self.size)
        return text if len(text) <= LONGEST_LABEL and any(map(str.isalpha, text)) else ""

    @cached_property
    def profile(self) -> Profile:
        """The ways down to its content. A row's cells count by their place, since they differ in nothing else."""
        return frozenset(self._paths("", _PROFILE_DEPTH))

    def _paths(self, above: str, depth: int) -> Iterator[str]:
        if self.lead or any(child.tail for child in self.children):
            yield f"{above}/#"
            if self.is_inline and self.bare_size > max(40, 0.6 * self.size):
                return  # what is marked up in running text is chance
        for child in self.children[:40] if depth else ():
            is_cell = child.tag in ("td", "th", "cell")
            if child.has_content or is_cell:
                path = f"{above}/{child.tag}{child.rank if is_cell else child.name}"
                yield path
                # A mere wrapper says nothing, so it uses up no depth.
                yield from child._paths(path, depth - (len(self.children) > 1))

    @cached_property
    def is_furniture(self) -> bool:
        """Whether the page itself calls it a menu or a footer."""
        names = " ".join([self.tag, *self.classes, self.element.attr("id") or "", self.element.attr("role") or ""])
        is_small = self.size < 0.4 * self.root.size
        return is_small and (self.tag == "aside" or _FURNITURE.search(names) is not None)

    @cached_property
    def root(self) -> "Node":
        return self.parent.root if self.parent else self

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def descendants(self) -> Iterator["Node"]:
        pending = self.children[::-1]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)


class Run(NamedTuple):
    """Siblings in order, and the number of the record that they belong to."""

    record: int
    nodes: Sequence[Node]


def tree_of(document: Document, page: int) -> Node:
    return Node(document.elements[0], document, page, None)


def likeness(first: Profile, second: Profile) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 1.0


def usual_profile(nodes: Iterable[Node]) -> Profile:
    """The paths that at least half of the nodes have."""
    profiles = [node.profile for node in nodes]
    counts = Counter(path for profile in profiles for path in profile)
    return frozenset(path for path, count in counts.items() if 2 * count >= len(profiles))
