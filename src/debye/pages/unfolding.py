"""Markup that the parser leaves folded away: in shadow roots, in comments, and in the texts of JSON and XML."""

import re
from collections.abc import Iterable
from html import unescape

from debye.pages.html import Comment, Element, Node, Text, Tree, parse_fragment
from debye.pages.spans import Span

SHADOW_ROOT = "template[shadowrootmode], template[shadowroot]"
_ATTACHED = "template:is([shadowrootmode=open i], [shadowrootmode=closed i])"
# Besides custom elements, by the DOM standard.
_HOSTS = "article, aside, blockquote, body, div, footer, h1, h2, h3, h4, h5, h6, header, main, nav, p, section, span"
HAS_TAG = re.compile(r"</[a-zA-Z][\w:-]*>|<(?:br|p|li|img|hr)[\s/>]", re.IGNORECASE)
_TABLE_PARTS = re.compile(r"\s*<(?:(?P<tbody>tr)|(?P<tr>t[dh])|(?P<table>tbody|thead))[\s>]", re.IGNORECASE)


def drop_shadow_roots(tree: Tree) -> bool:
    """Make it the tree that the parser builds if it does not keep templates, and say whether that could be done.

    It cannot if a root stands where none is allowed, since the parser may have moved it there from its host.
    """
    hosts = set[Node]()
    for template in tree.select(_ATTACHED):
        host, before, after = template.parent, template.previous_sibling, template.next_sibling
        if type(host) is not Element or host in hosts or not _can_host(host):
            return False
        hosts.add(host)
        template.extract()
        if type(before) is Text and type(after) is Text:
            before.data += after.extract().data
    return True


def _can_host(element: Element) -> bool:
    return element.namespace.value == "html" and ("-" in element.tag or element.matches(_HOSTS))


def unfold_shadow_roots(tree: Tree) -> None:
    """As a browser shows them: the root's content in its host, with the host's own children in the slots."""
    for template in reversed(tree.select(SHADOW_ROOT)):
        if type(host := template.parent) is not Element:
            continue
        light: dict[str, list[Node]] = {}
        for node in (node for node in host.children if node != template):
            light.setdefault((node.attr("slot") or "") if type(node) is Element else "", []).append(node)
        for slot in template.select("slot"):
            given = light.pop(slot.attr("name") or "", [])
            if any(type(node) is Element or node.text.strip() for node in given):
                slot.clear()
                slot.extend(given)
        for node in template[0].children if len(template) else ():
            template.insert_before(node)
        template.extract()


def comments_with_markup(nodes: Iterable[Node]) -> list[Comment]:
    return [node for node in nodes if type(node) is Comment and HAS_TAG.search(node.data)]


def unfold_comments(tree: Tree, selector: str, source: str | None) -> dict[Element, Span]:
    """Each becomes a hidden `comment` element. Given the `source`, it says where their elements stand."""
    spans: dict[Element, Span] = {}
    for comment in (comment for host in tree.select(selector) for comment in comments_with_markup(host)):
        fragment = _fragment(comment.data, places=source is not None)
        locations = [element.source_location for element in fragment.select("*")]
        offset = source.find(f"<!--{comment.data}") + len("<!--") if source is not None else 0
        end = offset + len(comment.data)
        holder = Element("comment", {"hidden": ""})
        comment.insert_before(holder)
        holder.extend(fragment.children)
        spans[holder] = Span(offset, offset, end)
        for element, own in zip(holder.select("*"), locations, strict=True):
            if own:
                start, closing = own.start_tag, offset + own.end_tag.start_offset if own.end_tag else end
                spans[element] = Span(offset + start.start_offset, offset + start.end_offset, closing)
    return spans


def unfold_markup(tree: Tree, selector: str) -> None:
    """The text of each match is HTML."""
    for host in tree.select(selector):
        if len(host) and all(type(node) is Text for node in host):
            if HAS_TAG.search(text := host.text):
                host.clear()
                host.append(Element("div"))
                host.select("div")[0].extend(_fragment(text).children)
            else:
                host.set_text(unescape(text))


def _fragment(markup: str, *, places: bool = False) -> Element:
    """Outside a table, the parser would drop the tags of rows and cells."""
    part = _TABLE_PARTS.match(markup)
    return parse_fragment(markup, (part and part.lastgroup) or "div", positions=places, source_locations=places)
