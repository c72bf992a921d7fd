"""The one module that knows the HTML parser."""

import codecs
from functools import partial, reduce
from typing import cast

from turbohtml import (
    Comment,
    Element,
    HTMLParseError,
    Node,
    SelectorSyntaxError,
    Text,
    XPath,
    parse,
    parse_fragment,
    parse_xml,
)
from turbohtml import Document as Tree
from turbohtml.detect import Detection, EncodingMatch, detect
from turbohtml.query import Matcher as Selector
from turbohtml.query import Query

__all__ = [
    "Comment",
    "Element",
    "HTMLParseError",
    "Node",
    "Selector",
    "Text",
    "Tree",
    "XPath",
    "parse_fragment",
    "parse_xml",
]

MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_ASCII = bytes(range(128))
_TELLING_BYTES = 5
_ANYWHERE, _IN_THE_WEST = Detection(), Detection(tld="uk")
_UNION = XPath("$first | $second")


def parse_html(
    markup: str | bytes, *, charset: str | None = None, places: bool = False, keeps_templates: bool = False
) -> Tree:
    read = partial(
        parse, markup, positions=places, source_locations=places, allow_declarative_shadow_roots=not keeps_templates
    )
    tree = read(encoding=charset)
    if isinstance(markup, str) or tree.encoding_confidence != "tentative" or tree.encoding == "UTF-8":
        return tree
    # ASCII reads the same in the parser's fallback as in any guess, unless it has the escapes of ISO-2022-JP.
    if markup.isascii() and b"\x1b" not in markup and tree.encoding == "windows-1252":
        return tree
    guess = _guess(markup).encoding
    return tree if guess in (None, tree.encoding) else read(encoding=guess)


def _guess(content: bytes) -> EncodingMatch:
    """A few signs such as "£" or "ø" cannot tell the Latin alphabets apart, and the Western one is the commonest."""
    is_telling = not content.isascii() and len(set(content.translate(None, _ASCII))) >= _TELLING_BYTES
    return detect(content, _ANYWHERE if is_telling else _IN_THE_WEST)


def is_charset(label: str) -> bool:
    try:
        parse(b"", encoding=label)
    except (LookupError, ValueError):
        return False
    return True


def codec_of(content: bytes, charset: str | None = None) -> str:
    """As in a browser, a byte-order mark outranks the declared charset, and that outranks the content."""
    marked = next((codec for mark, codec in MARKS.items() if content.startswith(mark)), None)
    return marked or (f"whatwg-{charset}" if charset else _guess(content).codec or "utf-8")


def decode(content: str | bytes, charset: str | None = None) -> str:
    """The text that the parser sees, in which source offsets count."""
    text = content if isinstance(content, str) else content.decode(codec_of(content, charset), "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def children_of(parents: list[Element], *selectors: str) -> list[Element]:
    """One level down for each selector. Unlike a search with `:scope >`, it does not look further."""
    return list(reduce(Query.children, selectors, Query(parents)))


def merged(tree: Tree, lists: list[list[Element]]) -> list[Element]:
    """Lists that are each in page order as one that is, with no element twice."""
    lists = [own for own in lists if own] or [[]]
    if len(lists) == 1:
        return lists[0]
    return cast("list[Element]", _UNION(tree, first=lists[0], second=[one for own in lists[1:] for one in own]))


def selector_problem(selector: str) -> str | None:
    try:
        Element("html").matches(selector)
    except SelectorSyntaxError as error:
        return str(error)
    return None
