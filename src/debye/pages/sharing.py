"""Pages that are parsed once for all who read them, such as a wrapper and the search for the next page's link."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from debye.pages.html import Tree, decode
from debye.pages.json_tree import page_data
from debye.pages.page import Page
from debye.pages.xml_tree import xml_tree

Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class SharedPage(Page):
    """It keeps what it was parsed into, which is many times its own size. So it is for a short while only."""

    parses: dict[Hashable, Any] = field(default_factory=dict, init=False, compare=False, repr=False)


def shared(page: Page) -> SharedPage:
    if isinstance(page, SharedPage):
        return page
    return SharedPage(page.content, name=page.name, url=page.url, content_type=page.content_type)


def parsed_once(page: Page, way: Hashable, parse: Callable[[], Parsed]) -> Parsed:
    """Whoever changes the result must copy it first, if the page is shared."""
    if not isinstance(page, SharedPage):
        return parse()
    if way not in page.parses:
        page.parses[way] = parse()
    return cast("Parsed", page.parses[way])


def json_in(page: Page, charset: str | None) -> list[tuple[object, int, int]]:
    return parsed_once(page, ("json", charset), lambda: list(page_data(decode(page.content, charset), page.name)))


def xml_in(page: Page, charset: str | None) -> Tree:
    return parsed_once(page, ("xml", charset), lambda: xml_tree(decode(page.content, charset), page.name))
