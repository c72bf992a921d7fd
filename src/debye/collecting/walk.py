"""An agent's way through a site: from each start, through any form, along the next pages, to the linked ones."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from urllib.parse import urlencode

from debye.collecting import links
from debye.collecting.addresses import absolute, expanded
from debye.collecting.agent import Agent, LinkRule, NextRule
from debye.collecting.archive import MAIN, OTHER
from debye.collecting.forms import submission
from debye.collecting.messages import Ask, Reply
from debye.collecting.sitemaps import addresses_in
from debye.collecting.supply import Supply
from debye.model.errors import AgentError, PageError
from debye.model.wording import counted
from debye.pages.document import Document
from debye.pages.page import Page

MOST_PAGES = 10_000
Found = Iterator[Page | PageError]


class Walk:
    """The agent's examples become rules on the first page that has them.

    `gist` is what makes two pages the same, whatever their clocks and tokens say.
    """

    def __init__(
        self, agent: Agent, supply: Supply, report: Callable[[str], None], gist: Callable[[Page], object]
    ) -> None:
        self._gist = gist
        self._agent, self._supply, self._report = agent, supply, report
        self._role = OTHER if agent.links else MAIN
        self._seen: set[str] = set()
        self._left, self.is_cut_short = agent.max_pages or MOST_PAGES, False
        self._first_links: list[links.Link] | None = None

    def pages(self) -> Found:
        agent = self._agent
        for sitemap in agent.sitemaps:
            yield from self._in_sitemap(sitemap)
        starts = (url for start in agent.starts for url in expanded(start))
        if agent.forms:
            for url, values in ((url, values) for url in starts for values in agent.forms):
                if not self._may_go_on():
                    break
                yield from self._submitted(url, values)
        else:
            for page in self._supply.pages(self._admitted(starts), self._role):
                yield from self._chain(page)
        yield from self._shortfalls()

    def _may_go_on(self) -> bool:
        self.is_cut_short = self._left <= 0
        self._left -= 1
        return not self.is_cut_short

    def _admitted(self, urls: Iterable[str]) -> Iterator[str]:
        """Each address once, while the limit allows."""
        for url in takewhile(lambda url: url in self._seen or self._may_go_on(), urls):
            if url not in self._seen:
                self._seen.add(url)
                yield url

    def _in_sitemap(self, sitemap: str) -> Found:
        agent = self._agent
        if examples := [absolute(sitemap, own) for own in agent.links if isinstance(own, str)]:
            agent.links = [LinkRule(links.address_pattern(examples))]
        rules, problems = [own for own in agent.links if isinstance(own, LinkRule)], list[PageError]()
        urls = addresses_in(sitemap, self._supply, problems.append)
        wanted = (url for url in urls if not rules or any(links.fits(rule.address, url) for rule in rules))
        yield from self._supply.pages(self._admitted(wanted), MAIN)
        yield from problems

    def _submitted(self, url: str, values: dict[str, str]) -> Found:
        """An unfinished search is made anew, since the server may keep it in a session that is gone."""
        supply, key = self._supply, f"{url.partition('#')[0]}#{urlencode(values)}"
        is_done = supply.journal.get(f"done {key}") is not None
        form = supply.page(supply.ask(Ask(url), OTHER, afresh=not is_done))
        if isinstance(form, PageError):
            yield form
            return
        try:
            ask = submission(Document(form), values)
        except AgentError as error:
            # One bad row must not undo the searches before it.
            if values is self._agent.forms[0] and self._first_links is None:
                raise
            yield PageError(str(error))
            return
        yield from self._chain(
            supply.page(supply.ask(ask, self._role, key if ask.method == "POST" else "", afresh=not is_done)), key
        )
        supply.journal.put(f"done {key}", Reply(url))

    def _chain(self, page: Page | PageError, search: str = "") -> Found:
        """The pages of two searches may have the same addresses, so they are told apart by the `search`."""
        agent, contents, own = self._agent, set[bytes](), set[str]()
        ending = f"#{search.partition('#')[2]}" if search else ""
        while isinstance(page, Page):
            url = page.url or ""
            on_page = links.links_on(Document(page)) if agent.next or agent.links else []
            self._learn_from(on_page, url)
            rules = [rule for rule in agent.links if isinstance(rule, LinkRule)]
            gist = links.addresses(on_page, rules) if rules else self._gist(page) if agent.next else None
            if (digest := hashlib.sha256(repr(gist).encode()).digest()) in contents:
                self._report(f"The next pages end at {url}, which has the same as an earlier one.")
                return
            contents.add(digest)
            own.add(url.partition("#")[0])
            yield from (
                self._supply.pages(self._admitted(links.addresses(on_page, rules)), MAIN) if agent.links else [page]
            )
            following = (
                links.next_address(on_page, agent.next, url, len(contents))
                if isinstance(agent.next, NextRule)
                else None
            )
            if following in own:
                self._report(f"The next pages end at {url}, which leads back to {following}.")
            if following is None or following in own or not list(self._admitted([following + ending])):
                return
            own.add(following)
            page = self._supply.page(
                self._supply.ask(
                    Ask(following, headers={"Referer": url.partition("#")[0]}), self._role, following + ending
                )
            )
        yield page

    def _learn_from(self, on_page: list[links.Link], url: str) -> None:
        agent = self._agent
        self._first_links = on_page if self._first_links is None else self._first_links
        if isinstance(agent.next, str):
            agent.next = links.next_rule(on_page, agent.next, url) or agent.next
        if (examples := [own for own in agent.links if isinstance(own, str)]) and (
            rule := links.link_rule(on_page, examples, url)
        ):
            agent.links = [*(own for own in agent.links if isinstance(own, LinkRule)), rule]

    def _shortfalls(self) -> Iterator[PageError]:
        agent = self._agent
        for example in (own for own in (agent.next, *agent.links) if isinstance(own, str)):
            if self._first_links is not None:
                yield PageError(f"No page has a link {example!r}.{links.nearest_name(self._first_links, example)}")
        yield from self._supply.gaps
        yield from self._supply.missing_button(agent.more) if self._first_links is not None else ()
        if self.is_cut_short and agent.max_pages:
            self._report(f"Stopped at the limit of {counted(agent.max_pages, 'page')}.")
        elif self.is_cut_short:
            yield PageError(f"All after the first {MOST_PAGES:,} pages. Raise the limit with --max-pages.")
