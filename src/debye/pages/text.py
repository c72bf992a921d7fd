"""The text in and around an element, as a reader sees it."""

from collections.abc import Callable, Iterable, Iterator

from debye.pages.html import Element, Node, Text

BLOCKS = frozenset(
    """address article aside blockquote br button caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li line main menu nav ol optgroup option p pre
    section select summary table tbody td tfoot th thead title tr ul""".split()  # noqa: SIM905
)
UNSEEN = frozenset({"script", "style", "template", "iframe", "noembed", "noframes", "json"})
_SPECIAL = BLOCKS | UNSEEN
_ANY_SPECIAL = ",".join(sorted(_SPECIAL))
# White space to str.split, and unlike a newline it does not occur in markup that is merely wrapped.
_BREAK = "\u2028"


def _flow(nodes: Iterable[Node]) -> str:
    """The text of the nodes, with a mark at each line break."""
    parts: list[str] = []
    pending: list[Node | None] = [*nodes][::-1]
    while pending:
        node = pending.pop()
        if node is None:
            parts.append(_BREAK)
        elif type(node) is Text:
            parts.append(node.data)
        elif type(node) is Element and node.tag not in UNSEEN:
            if node.tag in BLOCKS:
                parts.append(_BREAK)
                pending.append(None)
            pending += reversed(node.children)
    return "".join(parts)


def _inside(element: Element) -> str:
    return element.text if element.select_one(_ANY_SPECIAL) is None else _flow(element)


def _until(nodes: Iterable[Node], stops: Callable[[Element], bool]) -> Iterator[Node]:
    for node in nodes:
        if type(node) is Element and stops(node):
            return
        yield node


def _bare_text(nodes: Iterable[Node]) -> str:
    text = ""
    for node in nodes:
        if type(node) is Text:
            text += node.data
        elif type(node) is Element and text.strip():
            break
    return " ".join(text.split())


def whole_text(element: Element) -> str:
    return " ".join(_inside(element).split())


def lines(element: Element) -> str:
    """Each line keeps a space at its ends, so that a mark such as " by " is found there too."""
    return " \n ".join(" ".join(words) for line in _inside(element).split(_BREAK) if (words := line.split()))


def first_line(element: Element) -> str:
    return " ".join(_inside(element).lstrip().partition(_BREAK)[0].split())


def own_text(element: Element) -> str:
    """The first stretch of text that is in the element and in none of its children."""
    return _bare_text(element)


def next_text(element: Element) -> str:
    """The text between the element and the next tag."""
    text, node = "", element.next_sibling
    while node is not None and type(node) is not Element:
        if type(node) is Text:
            text += node.data
        node = node.next_sibling
    return " ".join(text.split())


def rest_of_line(element: Element) -> str:
    tag = element.tag
    return " ".join(_flow(_until(element.next_siblings, lambda node: node.tag in BLOCKS or node.tag == tag)).split())


def section(element: Element) -> str:
    """Everything after the element, up to its next sibling of the same tag."""
    tag = element.tag
    return " ".join(_flow(_until(element.next_siblings, lambda node: node.tag == tag)).split())


def first_words(element: Element) -> str:
    return next(element.stripped_strings, "")


def text_before(element: Element) -> str:
    """The nearest earlier words, with any signs between them and the element."""
    text = ""
    for node in element.preceding:
        if type(node) is Text and not (data := node.data).isspace() and _is_seen(node):
            text = f"{data} {text}"
            if any(map(str.isalnum, data)):
                break
    return text


def text_after(element: Element) -> str:
    for node in element.following:
        if type(node) is Text and not (data := node.data).isspace() and _is_seen(node):
            return data
    return ""


def _is_seen(node: Text) -> bool:
    parent = node.parent
    return type(parent) is Element and parent.tag not in UNSEEN


READERS: dict[str, Callable[[Element], str]] = {
    "text": whole_text,
    "lines": lines,
    "first line": first_line,
    "own text": own_text,
    "next text": next_text,
    "rest of line": rest_of_line,
    "section": section,
}
OUTSIDE_READERS = ("next text", "rest of line", "section")


def reader(read: str) -> Callable[[Element], str]:
    """One of READERS, or for "@name" the attribute of that name."""
    if read in READERS:
        return READERS[read]
    name = read[1:]
    return lambda element: " ".join((element.attr(name) or "").split())
