"""Pages on request: from the journal if they are there, or else fetched, and kept."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import NamedTuple

from debye.collecting.archive import Archive
from debye.collecting.fetcher import Fetcher
from debye.collecting.journal import Journal
from debye.collecting.messages import Ask, Reply
from debye.model.errors import PageError
from debye.pages.page import Page
from debye.pages.unpacking import page_from
from debye.pipeline.processes import ahead

_AHEAD = 4


class Pending(NamedTuple):
    key: str
    role: str
    future: Future[Reply]


class Supply:
    """With no fetcher, only the journal answers. `role` says for which wrapper a page is."""

    def __init__(
        self, journal: Journal, fetcher: Fetcher | None, archive: Archive | None, report: Callable[[str], None]
    ) -> None:
        self.journal, self.fetcher, self._archive, self._report = journal, fetcher, archive, report
        self._remarked: set[str] = set()
        self.gaps: list[PageError] = []
        self.saw_more = False

    def ask(self, ask: Ask, role: str, key: str = "", *, afresh: bool = False) -> Pending:
        key, future = key or ask.url, Future[Reply]()
        kept = None if afresh and self.fetcher else self.journal.get(key)
        if kept is None and self.fetcher:
            return Pending(key, role, self.fetcher.fetch(ask))
        future.set_result(kept or Reply(ask.url, problem="it is not in the archive"))
        return Pending(key, role, future)

    def reply(self, pending: Pending) -> Reply:
        reply = pending.future.result()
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
        self.journal.put(pending.key, reply)
        if self._archive:
            self._archive.add(pending.role, pending.key, reply)
        return reply

    def page(self, pending: Pending) -> Page | PageError:
        try:
            reply = self.reply(pending)
            return page_from(reply.content, reply.url, reply.url, reply.content_type)
        except PageError as error:
            return error

    def missing_button(self, more: str) -> list[PageError]:
        return [PageError(f"No page has a button {more!r}.")] if more and not self.saw_more else []

    def pages(self, urls: Iterable[str], role: str) -> Iterator[Page | PageError]:
        """In order, with a few on their way."""
        return map(self.page, ahead(lambda url: self.ask(Ask(url), role), urls, _AHEAD))
