"""The text in and around an element, as in `debye.pages.text`."""

from collections.abc import Container, Iterable, Iterator
from itertools import takewhile
from typing import Any

from parsel import Selector

BLOCKS = set(
    """address article aside blockquote br button caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li line main menu nav ol optgroup option p pre
    section select summary table tbody td tfoot th thead title tr ul""".split()  # noqa: SIM905
)
HIDDEN = {"script", "style", "template", "iframe", "noembed", "noframes", "json"}


def flow(start: str | None, elements: Iterable[Any]) -> str:
    """The visible text, with a line separator around each block."""
    result = start or ""
    for element in elements:
        if isinstance(element.tag, str) and element.tag not in HIDDEN:
            edge = "\u2028" if element.tag in BLOCKS else ""
            result += edge + flow(element.text, element) + edge
        result += element.tail or ""
    return result


def text(node: Selector) -> str:
    return " ".join(flow(node.root.text, node.root).split())


def lines(node: Selector) -> str:
    found = flow(node.root.text, node.root).split("\u2028")
    return " \n ".join(" ".join(line.split()) for line in found if line.strip())


def first_line(node: Selector) -> str:
    return " ".join(flow(node.root.text, node.root).lstrip().partition("\u2028")[0].split())


def own_text(node: Selector) -> str:
    """The first stretch of text that is in none of the node's children."""
    result = node.root.text or ""
    for child in node.root:
        if isinstance(child.tag, str) and result.strip():
            break
        result += child.tail or ""
    return " ".join(result.split())


def next_text(node: Selector) -> str:
    """The text between the node and the next tag."""
    comments = takewhile(lambda sibling: not isinstance(sibling.tag, str), node.root.itersiblings())
    return " ".join("".join(one.tail or "" for one in (node.root, *comments)).split())


def section_after(node: Selector, stops: Container[str] = ()) -> str:
    """The text after the node, up to a sibling that has its tag or one of the stops."""
    siblings = takewhile(lambda one: one.tag != node.root.tag and one.tag not in stops, node.root.itersiblings())
    return " ".join(flow(node.root.tail, siblings).split())


def rest_of_line(node: Selector) -> str:
    return section_after(node, BLOCKS)


def attribute(node: Selector, name: str) -> str:
    return " ".join(node.attrib.get(name, "").split())


def first_words(*nodes: Selector) -> str:
    found = (one.strip(" \t\n\r\f") for node in nodes for one in node.root.xpath(".//text()"))
    return next(filter(None, found), "")


def shown(element: Any, words: str | None) -> list[str]:
    return [words] if words and words.strip() and element.tag not in HIDDEN else []


def texts_in(element: Any) -> Iterator[str]:
    if isinstance(element.tag, str):
        yield from shown(element, element.text)
        for child in element:
            yield from texts_in(child)
            yield from shown(element, child.tail)


def texts_before(element: Any) -> Iterator[str]:
    for parent in element.iterancestors():
        for sibling in element.itersiblings(preceding=True):
            yield from reversed([*texts_in(sibling), *shown(parent, sibling.tail)])
        yield from shown(parent, parent.text)
        element = parent


def text_before(node: Selector) -> str:
    """The nearest words before the node, with any signs that follow them."""
    result = ""
    for one in texts_before(node.root):
        result = f"{one} {result}"
        if any(map(str.isalnum, one)):
            break
    return result.rstrip()[-80:]


def text_after(node: Selector) -> str:
    element = node.root
    for parent in element.iterancestors():
        while element is not None:
            sibling = element.getnext()
            if found := shown(parent, element.tail) or (sibling is not None and list(texts_in(sibling))):
                return found[0].lstrip()[:80]
            element = sibling
        element = parent
    return ""
