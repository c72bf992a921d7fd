"""Trying a new wrapper on the first of the pages that it was learned from."""

from collections.abc import Iterable, Iterator
from itertools import chain

from debye.model.records import Record
from debye.pages.page import Page
from debye.pages.sharing import shared
from debye.pages.syntax import syntax_of
from debye.pipeline.run import Report, Run, results_of
from debye.wrapper.extractor import Extractor
from debye.wrapper.wrapper import Wrapper, contents_of

_PAGES_TRIED = 50


class Trial:
    """Keeps pages as they pass to the learner, because standard input or an address must be read only once."""

    def __init__(self) -> None:
        self._pages: list[Page] = []
        self._has_more = False

    def watch(self, pages: Iterable[Page]) -> Iterator[Page]:
        for page in pages:
            self._has_more = len(self._pages) == _PAGES_TRIED
            self._pages += [] if self._has_more else [page]
            yield page

    def run(self, wrapper: Wrapper, report: Report) -> tuple[list[Record], str]:
        """The records, and a summary of them."""
        run = Run(report)
        contents = contents_of(wrapper)
        # An archive may have held both HTML and the JSON that it loaded.
        suited = (page for page in map(shared, self._pages) if syntax_of(page) == contents.syntax)
        pages = chain([first], suited) if (first := next(suited, None)) else iter(self._pages)
        outcomes = run.counted(results_of(pages, Extractor(contents)))
        records = [record for outcome in outcomes for record in outcome.records]
        return records, f"{run.summary}{' The preview stops there.' * self._has_more}"
