"""Pages on request: from the journal if they are there, or else fetched, and kept."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

from debye.collecting.archive import Archive
from debye.collecting.fetcher import Fetcher
from debye.collecting.journal import Journal
from debye.collecting.messages import Ask, Reply
from debye.collecting.refresh import refresh_target
from debye.model.errors import PageError
from debye.pages.page import Page
from debye.pages.sharing import SharedPage, with_parses_of
from debye.pages.sniffing import page_from
from debye.pipeline.processes import ahead

_AHEAD = 4
_MOST_REFRESHES = 5


class Pending(NamedTuple):
    """`places` says that the page will be parsed with them, as a form is."""

    key: str
    role: str
    future: Future[Reply]
    places: bool = False


class Supply:
    """With no fetcher, only the journal answers. `role` says for which wrapper a page is."""

    def __init__(
        self, journal: Journal, fetcher: Fetcher | None, archive: Archive | None, report: Callable[[str], None]
    ) -> None:
        self.journal, self.fetcher, self._archive, self._report = journal, fetcher, archive, report
        self._remarked: set[str] = set()
        self.gaps: list[PageError] = []
        self.saw_more = False
        self._keys: dict[str, set[str]] = {}
        # The page that was last searched for a refresh, which may have taken a parse.
        self._latest = SharedPage(b"")

    def ask(self, ask: Ask, role: str, key: str = "", *, afresh: bool = False) -> Pending:
        key, future = key or ask.url, Future[Reply]()
        # A sitemap is judged only after it has been kept, and may have been a notice.
        kept = None if (afresh or not ask.is_page) and self.fetcher else self.journal.get(key)
        if kept is None and self.fetcher:
            return Pending(key, role, self.fetcher.fetch(ask))
        future.set_result(kept or Reply(ask.url, problem="it is not in the archive"))
        return Pending(key, role, future)

    def reply(self, pending: Pending) -> Reply:
        reply = self._past_refreshes(pending.future.result(), pending.places)
        for remark in (remark for remark in reply.remarks if remark not in self._remarked):
            self._remarked.add(remark)
            self._report(remark)
        if reply.problem:
            raise PageError(f"Cannot fetch {pending.key}: {reply.problem}.")
        self.saw_more |= reply.had_more
        self.gaps += [PageError(f"The rest of {pending.key}: {reply.gap}.")] if reply.gap else []
        # The results of a posted form all have one address.
        if "#" in pending.key and "#" not in reply.url:
            reply.url += "#" + pending.key.partition("#")[2]
        if not reply.gap:
            self.journal.put(pending.key, reply)
        self._keys.setdefault(reply.url, set()).add(pending.key)
        if self._archive:
            self._archive.add(pending.role, pending.key, reply)
        return reply

    def _past_refreshes(self, reply: Reply, places: bool) -> Reply:
        """As with a redirect, the page at the end is kept as the answer. Each step is a request like any other."""
        steps = 0
        while self.fetcher and (target := self._refresh_target(reply, places)):
            if (steps := steps + 1) > _MOST_REFRESHES:
                return Reply(reply.url, problem=f"it refreshes more than {_MOST_REFRESHES} times, probably in a loop")
            reply = self.fetcher.fetch(Ask(target, headers={"Referer": reply.url.partition("#")[0]})).result()
            reply.problem = reply.problem and f"it refreshes to {target}, and {reply.problem}"
        return reply

    def _refresh_target(self, reply: Reply, places: bool) -> str:
        self._latest = SharedPage(reply.content, name=reply.url, url=reply.url, content_type=reply.content_type)
        return refresh_target(self._latest, places=places)

    def page(self, pending: Pending) -> Page | PageError:
        try:
            reply = self.reply(pending)
            return with_parses_of(self._latest, page_from(reply.content, reply.url, reply.url, reply.content_type))
        except PageError as error:
            self.journal.forget(pending.key)
            return error

    def forget(self, page: Page) -> None:
        """So that a rerun asks for it again."""
        for key in self._keys.get(page.name, ()) if self.fetcher else ():
            self.journal.forget(key)

    def has_kept(self, page: Page) -> bool:
        return all(self.journal.get(key) for key in self._keys.get(page.name, ()))

    def was_redirected(self, page: Page) -> bool:
        return bool(self._keys.get(page.name, set()) - {page.name})

    def missing_button(self, more: str) -> list[PageError]:
        return [PageError(f"No page has a button {more!r}.")] if more and not self.saw_more else []

    def pages(self, urls: Iterable[str], role: str) -> Iterator[Page | PageError]:
        """In order, with a few on their way."""
        return map(self.page, ahead(lambda url: self.ask(Ask(url), role), urls, _AHEAD))
