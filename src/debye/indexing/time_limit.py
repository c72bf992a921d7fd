"""A bound on the processor time that learning may take, whatever the pages hold."""

import time
from collections.abc import Sequence

from debye.model.errors import PageError
from debye.pages.document import Document
from debye.wrapper.deadline import SECONDS, SECONDS_A_MEGABYTE

_VALUES_A_SHARE = 25


class TimeLimit:
    """As long as extraction may take on the pages, and that again for each further 25 values in the examples."""

    def __init__(self, documents: Sequence[Document], values: int) -> None:
        pages = sum(SECONDS + SECONDS_A_MEGABYTE * len(document.page.content) / 1e6 for document in documents)
        self._seconds = pages * max(1, values / _VALUES_A_SHARE)
        self._end = time.thread_time() + self._seconds

    def check(self) -> None:
        if time.thread_time() > self._end:
            raise PageError(
                f"Learning took more than {self._seconds:.0f} s, which is the limit for these pages. "
                "Learn from a smaller page of the site."
            )
