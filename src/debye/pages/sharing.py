"""Pages that are parsed once for all who read them, such as a wrapper and the search for the next page's link."""

from collections.abc import Callable, Hashable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from debye.pages import nesting
from debye.pages.html import Tree, decode, parse_html
from debye.pages.json_tree import page_data
from debye.pages.page import Page
from debye.pages.unfolding import SHADOW_ROOT, drop_shadow_roots, unfold_shadow_roots
from debye.pages.xml_tree import xml_tree

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class SharedPage(Page):
    """It keeps what it was parsed into, which is many times its own size. So it is for a short while only."""

    parses: dict[Hashable, Any] = field(default_factory=dict, init=False, compare=False, repr=False)


class Html(NamedTuple):
    """With the charset that it turned out to have.

    If it nested too deeply, `closed` has the source with the end tags that it lacked, and where in it they stand.
    """

    tree: Tree
    charset: str | None
    closed: tuple[str, list[tuple[int, int]]] | None


def shared(page: Page) -> SharedPage:
    if isinstance(page, SharedPage):
        return page
    return SharedPage(page.content, name=page.name, url=page.url, content_type=page.content_type)


def with_parses_of(other: SharedPage, page: Page) -> Page:
    """The page, with any that the other has of the same content."""
    if other.parses and other.content == page.content:
        page = shared(page)
        page.parses.update(other.parses)
    return page


def _parsed_once(page: Page, way: Hashable, parse: Callable[[], Parsed]) -> Parsed:
    """Whoever changes the result must copy it first, if the page is shared."""
    if not isinstance(page, SharedPage):
        return parse()
    if way not in page.parses:
        page.parses[way] = parse()
    return cast("Parsed", page.parses[way])


def html_in(page: Page, charset: str | None, *, places: bool, unfolded: bool) -> Html:
    """With its shadow roots `unfolded`, or without them. A shared page is parsed with them as templates, for both."""
    if not isinstance(page, SharedPage):
        own = _html(page, charset, places, unfolded)
        if unfolded:
            unfold_shadow_roots(own.tree)
        return own
    whole = _parsed_once(page, ("html", charset, places), lambda: _html(page, charset, places, True))
    if whole.tree.select_one(SHADOW_ROOT) is None:
        return whole

    def own_copy() -> Html:
        # A copy does not know where its tags stand.
        own = _html(page, charset, places, True) if places else whole._replace(tree=deepcopy(whole.tree))
        if unfolded:
            unfold_shadow_roots(own.tree)
        return own if unfolded or drop_shadow_roots(own.tree) else _html(page, charset, places, False)

    return _parsed_once(page, ("html", charset, places, unfolded), own_copy)


def _html(page: Page, charset: str | None, places: bool, templates: bool) -> Html:
    tree = parse_html(page.content, charset=charset, places=places, keeps_templates=templates)
    if not nesting.is_too_deep(tree):
        return Html(tree, tree.encoding, None)
    closed = nesting.with_rows_closed(decode(page.content, tree.encoding), page.name, keeps_templates=templates)
    return Html(parse_html(closed[0], places=places, keeps_templates=templates), tree.encoding, closed)


def json_in(page: Page, charset: str | None) -> list[tuple[object, int, int]]:
    return _parsed_once(page, ("json", charset), lambda: list(page_data(decode(page.content, charset), page.name)))


def xml_in(page: Page, charset: str | None) -> Tree:
    return _parsed_once(page, ("xml", charset), lambda: xml_tree(decode(page.content, charset), page.name))
