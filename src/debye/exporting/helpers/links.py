"""The links that a spider takes, as in `debye.collecting.links`."""

import re
from typing import Any
from urllib.parse import urldefrag, urlsplit

from parsel import Selector

from debye.exporting.helpers.reading import text


def address(response: Any, link: str) -> str:
    """Empty if the link leads to no web page."""
    try:
        url: str = urldefrag(response.urljoin(link.strip().replace("\\", "/"))).url
    except ValueError:
        return ""
    return url if url.startswith(("http://", "https://")) else ""


def links_on(response: Any) -> list[tuple[Selector, str]]:
    nodes = response.css("a[href], area[href], link[rel~=next][href]")
    found = [(node, address(response, node.attrib["href"])) for node in nodes]
    return [(node, url) for node, url in found if url and not node.attrib["href"].startswith("#")]


def fits(url: str, pattern: str) -> bool:
    """In the pattern, * is any one step of the path, a last /** any more, and ?* any query."""
    path, _, query = pattern.partition("?")
    steps = ["[^/]+" if step == "*" else re.escape(step) for step in path.removesuffix("/**").split("/")]
    is_alike = re.fullmatch("/".join(steps) + ("(/.*)?" if path.endswith("/**") else ""), urlsplit(url).path)
    return bool(is_alike and (not query or urlsplit(url).query))


def linked(response: Any, *rules: tuple[list[Selector], str]) -> list[str]:
    """The addresses of the links that are among a rule's nodes and fit its pattern."""
    places = [({node.root for node in nodes}, pattern) for nodes, pattern in rules]
    found = links_on(response)
    return [url for node, url in found if any(node.root in place and fits(url, own) for place, own in places)]


def is_called(link: Selector, name: str) -> bool:
    """By its text, label or title, or its picture's. Case, arrows and figures beside words do not count."""
    names = [name, text(link), *link.xpath("@aria-label | @title | .//img/@alt").getall()]
    if not "".join(re.findall(r"\w+", name)).isdecimal():
        names = [re.sub(r"\d+", "", one) for one in names]
    wanted, *own = (re.findall(r"\w+", one.casefold()) or one.strip() for one in names)
    return bool(wanted) and wanted in own


def next_page(response: Any, number: int, name: str, nodes: list[Selector], pattern: str) -> str | None:
    """The link of that name which fits the pattern or is among the nodes, or else one to the next page's number."""
    found, place = links_on(response), {node.root for node in nodes}
    named = [(node, url) for node, url in found if not name or is_called(node, name)]
    placed = [url for node, url in named if node.root in place]
    alike = [url for _, url in named if name and fits(url, pattern)]
    own = response.url
    figures = [one for one in re.finditer(r"\d{1,9}", own) if number > 1 and one[0] == str(number)]
    raised = {f"{own[: one.start()]}{number + 1}{own[one.end() :]}" for one in figures}
    urls = [url for url in placed if url in alike] or alike or placed or [url for _, url in found if url in raised]
    return urls[-1] if urls else None
