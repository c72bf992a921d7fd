"""Giving the lines inside an element an element each, for records that are set apart only by line breaks."""

from debye.pages import plain_text
from debye.pages.html import Element, Node, Text, Tree
from debye.pages.text import BLOCKS


def wrap_lines(tree: Tree, selector: str) -> None:
    for element in tree.select(selector):
        is_preformatted = element.closest("pre") is not None
        if is_preformatted and element.select_one("*") is None:
            element.set_inner_html(plain_text.to_markup(element.text))
            continue
        children = [child.extract() for child in element.children]
        element.append(Element("blank"))
        line: list[Node] = []
        for child in children:
            if type(child) is Text and is_preformatted:
                *ended, rest = child.data.split("\n")
                for text in ended:
                    _close(element, [*line, Text(text + "\n")], is_break=True)
                    line = []
                line.append(Text(rest))
            elif type(child) is Element and child.tag in BLOCKS:
                _close(element, line, is_break=child.tag == "br")
                line = []
                if child.tag != "br":
                    element.append(child)
            else:
                line.append(child)
        _close(element, line, is_break=False)


def _close(element: Element, line: list[Node], is_break: bool) -> None:
    if any(type(node) is Element or (type(node) is Text and node.data.strip()) for node in line):
        element.append(Element("line", {}, line))
    elif is_break:
        element.append(Element("blank"))
