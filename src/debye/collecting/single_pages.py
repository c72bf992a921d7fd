"""Rendering single addresses, for learning and extracting."""

from collections.abc import Callable, Iterable, Iterator

from debye.collecting.addresses import check_start
from debye.collecting.agent import Agent
from debye.collecting.archive import MAIN
from debye.collecting.fetcher import fetching
from debye.collecting.instructions import listed
from debye.collecting.journal import journal_at
from debye.collecting.supply import Supply
from debye.model.errors import PageError
from debye.pages.locations import Source, is_url
from debye.pages.page import Page
from debye.pipeline.job import LOG


def render(
    urls: str | Iterable[str], *, more: str = "", scroll: bool = False, allow: str | Iterable[str] = ()
) -> list[Page]:
    """The pages at these addresses after their scripts have run, for any function that takes pages."""
    pages = []
    for url in (urls := listed(urls)):
        check_start(url)
    for found in rendered(urls, LOG.warning, Agent(render=True, more=more, scroll=scroll, allow=listed(allow))):
        if isinstance(found, PageError):
            raise found
        pages += [found] if isinstance(found, Page) else []
    return pages


def rendered(locations: list[str], report: Callable[[str], None], agent: Agent) -> Iterator[Source]:
    """Each address as its page, and any other location as it is."""
    if not (urls := list(filter(is_url, locations))):
        yield from locations
        return
    for url in urls:
        check_start(url)
    with journal_at(None, "") as journal, fetching(agent, urls, None, None) as fetcher:
        supply = Supply(journal, fetcher, None, report)
        pages = supply.pages(urls, MAIN)
        yield from (next(pages) if is_url(location) else location for location in locations)
        yield from supply.gaps
        yield from supply.missing_button(agent.more)
