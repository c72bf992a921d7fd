"""An agent from what was pointed at."""

from collections.abc import Sequence

from debye.collecting.addresses import absolute, check_start, site_of
from debye.collecting.agent import Agent
from debye.collecting.links import links_on, nearest_name, next_address, next_rule
from debye.model.errors import AgentError
from debye.model.records import Record, paths_and_texts
from debye.pages.document import Document
from debye.pages.page import Page
from debye.webapp.desk import Desk, walk

_LINKED_PAGES = 4


def start_of(desk: Desk) -> str:
    if not (start := desk.way.start.strip()):
        raise AgentError("An agent needs the address of the first page on the web. Fill it in.")
    check_start(start)
    return start


def followed_column(desk: Desk) -> str:
    return next((".".join(path) for path, column in walk(desk.sheets[0].columns) if column.id == desk.way.follow), "")


def next_link(page: Page, start: str, example: str) -> str:
    """Where an agent would go from this page. A saved page is taken to be the one at the start."""
    url = page.url or start
    links = links_on(Document(Page(page.content, name=page.name, url=url, content_type=page.content_type)))
    rule = next_rule(links, example, url)
    if rule is None or not (address := next_address(links, rule, url, 1)):
        raise AgentError(
            f"{page.name} has no link {example!r} that leads to a next page.{nearest_name(links, example)}"
        )
    return address


def linked_addresses(desk: Desk, pages: Sequence[tuple[Page, list[Record]]]) -> list[str]:
    """The first few that the followed column has. Like an agent, this stays on the site."""
    start, column = start_of(desk), followed_column(desk)
    found = (
        absolute(Document(page).tree.base_url(page.url or start) or start, text)
        for page, records in pages
        for text in [text for name, text in paths_and_texts(records) if name == column][: _LINKED_PAGES * 2]
    )
    own: dict[str, None] = {}
    for address in found:
        own |= {address: None} if site_of(address) == site_of(start) else {}
        if len(own) == _LINKED_PAGES:
            break
    if not own:
        raise AgentError(f"The column {column!r} has no link to a page of {site_of(start)}. Choose a column of links.")
    return list(own)


def agent_of(desk: Desk, wrappers: Sequence[str]) -> Agent:
    """`wrappers` are the files of the sheets that have one."""
    column = followed_column(desk)
    if column and len(wrappers) < 2:
        raise AgentError(f"Show an example on the pages that {column!r} links to, or follow no column.")
    follow = {column: wrappers[1]} if column else {}
    return Agent(starts=[start_of(desk)], next=desk.way.next.strip() or None, wrapper=wrappers[0], follow=follow)
