"""Sorting pages into classes by their templates."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import hypot

from debye.model.errors import PageError
from debye.pages.document import Document
from debye.pages.html import Element
from debye.pages.locations import Pages
from debye.pages.reading import read_pages

_ALIKE = 0.45
_PATH_LENGTH = 3
_SITE_WIDE = "head, nav, body > header, footer, [role=navigation], [role=banner], [role=contentinfo]"
_LAYOUT_ATTRIBUTES = ("width", "bgcolor", "size", "face", "cellpadding", "key")
_SITE_WIDE_WEIGHT = 0.3
Fingerprint = dict[int, float]


def classify(pages: Pages) -> list[list[str]]:
    """The pages' names, grouped by template, the largest class first."""
    names, prints = list[str](), list[Fingerprint]()
    for page in read_pages(pages):
        names.append(page.name)
        prints.append(fingerprint(Document(page)))
    if not names:
        raise PageError("There are no pages to classify. Give files, a folder or debye.Page objects.")
    return [[names[index] for index in members] for members in classes_of(prints)]


def fingerprint(document: Document) -> Fingerprint:
    """The short paths that occur in the page, as a unit vector. What all of a site's pages share weighs less.

    How often is left out, since that depends on the data.
    """
    shared = set(document.tree.select(f"html, body, :is({_SITE_WIDE}), :is({_SITE_WIDE}) *"))
    paths: dict[object, tuple[str, ...]] = {}
    found: dict[object, float] = {}
    for element in document.elements:
        path = paths[element] = (*paths.get(element.parent, ())[1 - _PATH_LENGTH :], _step(element))
        found[path] = max(found.get(path, 0), _SITE_WIDE_WEIGHT if element in shared else 1)
    length = hypot(*found.values())
    return {hash(path): weight / length for path, weight in found.items()}


def _step(element: Element) -> str:
    """Beside a class, an id is often the record's own name."""
    names = (element.attr("class") or element.attr("id") or "").split()[:1]
    looks = [element.attr(name) or "" for name in _LAYOUT_ATTRIBUTES if name in element.attrs]
    return " ".join([element.tag, *(name for name in names if not any(map(str.isdigit, name))), *looks])


@dataclass(eq=False)
class _Class:
    members: list[int] = field(default_factory=list)
    # The sum of its pages' fingerprints, which gives the mean likeness in one product.
    total: dict[int, float] = field(default_factory=dict)

    def likeness(self, other: "_Class") -> float:
        small, large = sorted((self.total, other.total), key=len)
        shared = sum(weight * large[path] for path, weight in small.items() if path in large)
        return shared / len(self.members) / len(other.members)

    def absorb(self, other: "_Class") -> None:
        self.members += other.members
        for path, weight in other.total.items():
            self.total[path] = self.total.get(path, 0.0) + weight


def classes_of(prints: Iterable[Fingerprint]) -> list[list[int]]:
    """Average linkage. Near copies are joined in one pass first, so that many pages stay cheap."""
    classes = [_Class([index], dict(own)) for index, own in enumerate(prints)]
    for least in (0.85, 0.7, 0.55, _ALIKE, _ALIKE):
        kept: list[_Class] = []
        for one in sorted(classes, key=lambda one: -len(one.members)):
            alike, nearest = max(((one.likeness(other), -at) for at, other in enumerate(kept)), default=(0.0, 0))
            if alike >= least:
                kept[-nearest].absorb(one)
            else:
                kept.append(one)
        classes = kept
    return sorted((sorted(one.members) for one in classes), key=lambda members: (-len(members), members))
