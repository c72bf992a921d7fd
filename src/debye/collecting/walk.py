"""An agent's way through a site: from each start, through any form, along the next pages, to the linked ones."""

from collections.abc import Callable, Generator, Iterable, Iterator
from http import HTTPStatus
from itertools import takewhile
from urllib.parse import urlencode

from debye.collecting import links
from debye.collecting.addresses import absolute, expanded
from debye.collecting.agent import Agent, LinkRule, NextRule
from debye.collecting.archive import MAIN, OTHER
from debye.collecting.forms import submission
from debye.collecting.leads import Leads
from debye.collecting.messages import Ask, Reply
from debye.collecting.sitemaps import addresses_in
from debye.collecting.supply import Supply
from debye.collecting.trail import LATER_PAGES, DataTrail, LinkTrail, Trail
from debye.collecting.vetting import Vetter
from debye.model.errors import AgentError, PageError
from debye.model.records import Record
from debye.model.wording import counted
from debye.pages.page import Page
from debye.pages.responses import spelled_status
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents

MOST_PAGES = 10_000
Found = Iterator[Page | PageError]


def _is_not_found(error: PageError) -> bool:
    return str(error).endswith(f"{spelled_status(HTTPStatus.NOT_FOUND)}.")


class Walk:
    """The agent's examples become rules on the first page that has them.

    The `wrapper`'s records are what makes two pages the same, whatever their clocks and tokens say.
    """

    def __init__(self, agent: Agent, supply: Supply, report: Callable[[str], None], wrapper: Contents | None) -> None:
        self._extractor = Extractor(wrapper) if wrapper else None
        self._encoding = wrapper.encoding if wrapper else ""
        self._agent, self._supply, self._report = agent, supply, report
        self._role = OTHER if agent.links else MAIN
        self._seen: set[str] = set()
        self._left, self.is_cut_short = agent.max_pages or MOST_PAGES, False
        self._first: Leads | None = None
        self._saw_last_page = False
        self.lists = Vetter(supply, encoding=self._encoding)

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
        form = supply.page(supply.ask(Ask(url), OTHER, afresh=not is_done)._replace(places=True))
        if isinstance(form, PageError):
            yield form
            return
        try:
            ask = submission(form, values, self._encoding)
        except AgentError as error:
            supply.forget(form)
            # One bad row must not undo the searches before it.
            if values is self._agent.forms[0] and self._first is None:
                raise
            yield PageError(str(error))
            return
        first = supply.page(supply.ask(ask, self._role, key if ask.method == "POST" else "", afresh=not is_done))
        if (yield from self._chain(first, key)):
            supply.journal.put(f"done {key}", Reply(url))

    def _chain(self, page: Page | PageError, search: str = "") -> Generator[Page | PageError, None, bool]:
        """Says whether all its pages are kept. Those of two searches may have the same addresses, hence `search`."""
        trail, ending = None, f"#{search.partition('#')[2]}" if search else ""
        is_kept = True
        while isinstance(page, Page):
            leads = Leads(page, self._encoding)
            try:
                self._learn_from(leads)
                trail = trail or self._new_trail()
                following = yield from self._step(leads, trail)
            except PageError as error:
                self._supply.forget(page)
                yield error
                return False
            is_kept &= self._supply.has_kept(page)
            if following is None or not list(self._admitted([following + ending])):
                if following and self._data_rule and not self.is_cut_short:
                    self._report(f"The next pages end at {page.url}, which leads to {following}, fetched already.")
                return is_kept
            trail.urls.add(following)
            ask = Ask(following, headers={"Referer": (page.url or "").partition("#")[0]})
            page = self._supply.page(self._supply.ask(ask, self._role, following + ending))
            if isinstance(page, PageError) and self._is_counting and trail.pages > 1 and _is_not_found(page):
                self._report(f"The next pages end before {following}, which the site does not have.")
                return False
        yield PageError(f"{page} {LATER_PAGES}") if self._agent.next else page
        return False

    def _new_trail(self) -> Trail:
        return DataTrail(self._report, self._is_counting) if self._data_rule else LinkTrail(self._report)

    @property
    def _data_rule(self) -> NextRule | None:
        rule = self._agent.next
        return rule if isinstance(rule, NextRule) and rule.is_for_data else None

    @property
    def _is_counting(self) -> bool:
        """Then no page says that it is the last."""
        return bool(self._data_rule and self._data_rule.counter and not self._data_rule.cursors)

    def _step(self, leads: Leads, trail: Trail) -> Generator[Page | PageError, None, str | None]:
        """Gives the page or those that it links to, and returns the next one's address."""
        agent, page = self._agent, leads.page
        trail.check_kind(leads)
        rules = [rule for rule in agent.links if isinstance(rule, LinkRule)]
        linked = leads.addresses(rules)
        gist = linked if rules else self._records(page) if agent.next and not agent.links else None
        try:
            following, flaw = self._next_address(leads, trail), None
        except PageError as error:
            following, flaw = None, error
        is_taken = not agent.next or trail.takes(leads, gist, following)
        if not is_taken or trail.is_empty:
            self._supply.forget(page)
        if not is_taken:
            return None
        if rules:
            self.lists.check(leads, bool(linked))
        yield from trail.holes()
        yield from self._supply.pages(self._admitted(linked), MAIN) if agent.links else [page]
        if flaw:
            raise flaw
        return following if agent.next and trail.leads_on(leads, following) else None

    def _next_address(self, leads: Leads, trail: Trail) -> str | None:
        rule = self._agent.next
        return leads.next_address(rule, trail.pages + 1) if isinstance(rule, NextRule) else None

    def _records(self, page: Page) -> list[Record] | None:
        if self._is_counting and not self._extractor:
            raise AgentError("Counted pages end at the first without records. Give --wrapper, or a range as {1..50}.")
        return self._extractor.texts(page).records if self._extractor else None

    def _learn_from(self, leads: Leads) -> None:
        agent = self._agent
        if isinstance(example := agent.next, str):
            agent.next = leads.next_rule(example) or example
            self._saw_last_page |= leads.is_last(example)
        if (examples := [own for own in agent.links if isinstance(own, str)]) and (rules := leads.link_rules(examples)):
            agent.links = [*(own for own in agent.links if isinstance(own, LinkRule)), *rules]
        self._first = self._first or leads

    def _shortfalls(self) -> Iterator[PageError]:
        agent = self._agent
        for example in (None if self._saw_last_page else agent.next, *agent.links):
            if isinstance(example, str) and self._first:
                self._supply.forget(self._first.page)
                yield self._first.lack_of(example)
        yield from self._supply.gaps
        yield from self._supply.missing_button(agent.more) if self._first is not None else ()
        if self.is_cut_short and agent.max_pages:
            self._report(f"Stopped at the limit of {counted(agent.max_pages, 'page')}.")
        elif self.is_cut_short:
            yield PageError(f"All after the first {MOST_PAGES:,} pages. Raise the limit with --max-pages.")
