"""An agent from what was pointed at."""

from collections.abc import Sequence
from dataclasses import replace

from debye.collecting.addresses import absolute, check_start, site_of
from debye.collecting.agent import Agent
from debye.collecting.leads import Leads
from debye.collecting.links import nearest_name
from debye.model.errors import AgentError
from debye.model.records import Record, paths_and_texts
from debye.pages.page import Page
from debye.pages.syntax import opened
from debye.webapp.desk import Desk, walk
from debye.webapp.shelf import TAKEN


def start_of(desk: Desk) -> str:
    if not (start := desk.way.start.strip()):
        raise AgentError("An agent needs the address of the first page on the web. Fill it in.")
    check_start(start)
    return start


def followed_column(desk: Desk) -> str:
    return next((".".join(path) for path, column in walk(desk.sheets[0].columns) if column.id == desk.way.follow), "")


def is_live(desk: Desk) -> bool:
    """Whether the list's pages came from the live browser. Then scripts may be what fills them in."""
    return any(location.startswith(TAKEN) for location in desk.sheets[0].pages)


def next_link(page: Page, start: str, example: str) -> str:
    """Where an agent would go from this page. A saved page is taken to be the one at the start."""
    leads = Leads(replace(page, url=page.url or start), "")
    if (rule := leads.next_rule(example)) and (address := leads.next_address(rule, 1)):
        return address
    if leads.syntax:
        lack = f"key, address or cursor for {example!r} that leads to a next page.{leads.values.nearest(example)}"
    else:
        lack = f"link {example!r} that leads to a next page.{nearest_name(leads.all_links, example)}"
    raise AgentError(f"{page.name} has no {lack}")


def next_key(page: Page, start: str, name: str, value: str) -> str:
    """What to tell an agent of the value that was pointed at in JSON or XML, where it stands under `name`."""
    values = Leads(replace(page, url=page.url or start), "").values
    keys = [key for key in values.named(name) if (values.last(key) or "").strip() == value]
    if not keys:
        raise AgentError("That does not lead to the next page. Point at its address, or at the cursor for it.")
    return keys[0]


def linked_addresses(desk: Desk, pages: Sequence[tuple[Page, list[Record]]]) -> list[str]:
    """All that the followed column has. Like an agent, this stays on the site."""
    start, column, found = start_of(desk), followed_column(desk), list[str]()
    for page, records in pages:
        base = opened(page).tree.base_url(page.url or start) or start
        found += [absolute(base, text) for name, text in paths_and_texts(records) if name == column]
    return [address for address in dict.fromkeys(found) if site_of(address) == site_of(start)]


def agent_of(desk: Desk, wrappers: Sequence[str]) -> Agent:
    """`wrappers` are the files of the sheets that have one."""
    column = followed_column(desk)
    if column and len(wrappers) < 2:
        raise AgentError(f"Show an example on the pages that {column!r} links to, or follow no column.")
    follow = {column: wrappers[1]} if column else {}
    return Agent(
        starts=[start_of(desk)],
        next=desk.way.next.strip() or None,
        render=is_live(desk),
        more=desk.way.more.strip(),
        scroll=desk.way.scroll,
        allow=desk.way.allow,
        wrapper=wrappers[0],
        follow=follow,
    )
