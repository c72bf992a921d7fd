"""The one module that knows the HTML parser."""

import codecs

from turbohtml import Document as Tree
from turbohtml import Element, Node, SelectorSyntaxError, Text, parse
from turbohtml.detect import detect

__all__ = ["Element", "Node", "Text", "Tree", "codec_of", "decode", "is_charset", "parse_html", "selector_problem"]

MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


def parse_html(markup: str | bytes, *, charset: str | None = None, places: bool = False) -> Tree:
    return parse(markup, encoding=charset, detect_encoding=True, positions=places, source_locations=places)


def is_charset(label: str) -> bool:
    try:
        parse(b"", encoding=label)
    except (LookupError, ValueError):
        return False
    return True


def codec_of(content: bytes, charset: str | None = None) -> str:
    """As in a browser, a byte-order mark outranks the declared charset, and that outranks the content."""
    marked = next((codec for mark, codec in MARKS.items() if content.startswith(mark)), None)
    return marked or (f"whatwg-{charset}" if charset else detect(content).codec or "utf-8")


def decode(content: str | bytes, charset: str | None = None) -> str:
    """The text that the parser sees, in which source offsets count."""
    text = content if isinstance(content, str) else content.decode(codec_of(content, charset), "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def selector_problem(selector: str) -> str | None:
    try:
        Element("html").matches(selector)
    except SelectorSyntaxError as error:
        return str(error)
    return None
