"""The text in and around an element, as a reader sees it."""

import re
from collections.abc import Callable, Container, Iterable, Mapping

from debye.pages.html import Element, Node, Selector, Text

BLOCKS = frozenset(
    """address article aside blockquote br button caption center dd details dialog dir div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li line main menu nav ol optgroup option p pre
    section select summary table tbody td tfoot th thead title tr ul""".split()  # noqa: SIM905
)
UNSEEN = frozenset({"script", "style", "template", "iframe", "noembed", "noframes", "json"})
_SPECIAL = BLOCKS | UNSEEN
# Where an element holds only such as these, the parser's own text is what a reader sees.
_UNCOMMON = ":not(a, span, b, i, font, strong, em, img, code, small, sup, time, u, abbr, svg, path, use)"
_HAS_UNCOMMON = Selector(f":has(> *):has({_UNCOMMON})")
# White space to str.split, and unlike a newline it does not occur in markup that is merely wrapped.
_BREAK = "\u2028"
# What else is white space to str.split.
_ODD_ASCII_SPACES = "\n\t\r\v\f\x1c\x1d\x1e\x1f"
_ODD_SPACES = f"{_ODD_ASCII_SPACES}\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_SPACES = re.compile("   *")
_SHORT_COLUMN = 100
_has_word = re.compile(r"[^\W_]").search


def _flow(nodes: Iterable[Node], known: Mapping[Element, str] = {}) -> str:
    """The text of the nodes, with a mark at each line break. The parser limits how deep this recurses.

    `known` has what it gave for some elements before.
    """
    text = ""
    for node in nodes:
        if type(node) is Text:
            text += node.data
        elif type(node) is Element:
            tag = node.tag
            if tag not in _SPECIAL:
                text += _flow(node, known)
            elif tag == "br" and not len(node):
                text += _BREAK * 2
            elif tag in BLOCKS:
                text += f"{_BREAK}{known[node] if node in known else _flow(node, known)}{_BREAK}"
    return text


def _inside(element: Element) -> str:
    return element.text if element.select_one(_UNCOMMON) is None else _flow(element)


def _insides(elements: list[Element]) -> list[str]:
    """Most elements hold only text, which one call can tell of them all."""
    flows: dict[Element, str] = {}
    # Backwards, so that a row of a table that lays out the page need not walk the rows in it again.
    for element in reversed(_HAS_UNCOMMON.filter(elements)):
        flows[element] = _flow(element, flows)
    if flows:
        return [flows[own] if own in flows else own.text for own in elements]  # noqa: SIM401 - it would read them all
    return [element.text for element in elements]


def _squeezed(texts: list[str]) -> list[str]:
    """With single spaces between the words. To search a long column for signs is quicker than to split it."""
    texts = list(map(str.strip, texts))
    column = given = "\0".join(texts)
    if len(column) > _SHORT_COLUMN:
        for sign in _ODD_ASCII_SPACES if column.isascii() else _ODD_SPACES:
            if sign in column:
                column = column.replace(sign, " ")
        if (column := _SPACES.sub(" ", column)) == given:
            return texts
        if len(squeezed := column.split("\0")) == len(texts):
            return squeezed
    return list(map(" ".join, map(str.split, texts)))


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
    return _lines_of(_inside(element))


def _lines_of(text: str) -> str:
    return " \n ".join([" ".join(words) for line in text.split(_BREAK) if (words := line.split())])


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


def _following(element: Element, stops: Container[str]) -> str:
    nodes, tag = [], element.tag
    for node in element.next_siblings:
        if type(node) is Element and ((own := node.tag) == tag or own in stops):
            break
        nodes.append(node)
    return " ".join(_flow(nodes).split())


def rest_of_line(element: Element) -> str:
    return _following(element, BLOCKS)


def section(element: Element) -> str:
    """Everything after the element, up to its next sibling of the same tag."""
    return _following(element, ())


def first_words(element: Element) -> str:
    return next(element.stripped_strings, "")


def text_before(element: Element) -> str:
    """The nearest earlier words, with any signs between them and the element."""
    node = element.previous_sibling
    if type(node) is Text and not (text := node.data).isspace() and _has_word(text.lstrip()):
        return text
    text = ""
    for node in element.preceding:
        if type(node) is Text and not (data := node.data).isspace():
            parent = node.parent
            if type(parent) is Element and parent.tag not in UNSEEN:
                text = f"{data} {text}"
                if data.lstrip()[:1].isalnum() or _has_word(data):
                    break
    return text


def text_after(element: Element) -> str:
    for node in element.following:
        if type(node) is Text and not (data := node.data).isspace():
            parent = node.parent
            if type(parent) is Element and parent.tag not in UNSEEN:
                return data
    return ""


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


def read_all(read: str, elements: list[Element]) -> list[str]:
    """What `reader(read)` gives for each element, with no call for each in the commonest cases."""
    if read == "text":
        return _squeezed(_insides(elements))
    if read == "first line":
        return _squeezed([text.lstrip().partition(_BREAK)[0] for text in _insides(elements)])
    if read == "lines":
        return list(map(_lines_of, _insides(elements)))
    if read in READERS:
        return list(map(READERS[read], elements))
    name = read[1:]
    return _squeezed([element.attr(name) or "" for element in elements])
