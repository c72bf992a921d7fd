"""The one module that knows the HTML parser."""

from turbohtml import Document as Tree
from turbohtml import Element, Node, SelectorSyntaxError, Text, parse
from turbohtml.detect import detect

__all__ = ["Element", "Node", "Text", "Tree", "decode", "parse_html", "selector_problem"]


def parse_html(markup: str | bytes, *, places: bool = False) -> Tree:
    return parse(markup, detect_encoding=True, positions=places, source_locations=places)


def decode(content: str | bytes) -> str:
    """The text that the parser sees, in which source offsets count."""
    text = content if isinstance(content, str) else content.decode(detect(content).codec or "utf-8", "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def selector_problem(selector: str) -> str | None:
    try:
        Element("html").matches(selector)
    except SelectorSyntaxError as error:
        return str(error)
    return None
