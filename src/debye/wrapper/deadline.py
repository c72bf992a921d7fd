"""A bound on the processor time that one page may take, whatever a wrapper file asks for."""

import time
from collections.abc import Callable
from typing import TypeVar

from debye.model.errors import PageError
from debye.pages.page import Page

SECONDS = 10.0
SECONDS_A_MEGABYTE = 2.0
STEP = 256
Item = TypeVar("Item")
Result = TypeVar("Result")


class Deadline:
    """Extraction looks at it between steps, none of which is worse than linear in the page."""

    def __init__(self, page: Page) -> None:
        self._name = page.name
        self._seconds = SECONDS + SECONDS_A_MEGABYTE * len(page.content) / 1e6
        self._earliest = time.monotonic() + self._seconds
        self._end = time.thread_time() + self._seconds

    def check(self) -> None:
        # The wall clock is the cheaper to read, and never behind.
        if time.monotonic() > self._earliest and time.thread_time() > self._end:
            raise PageError(
                f"The wrapper took more than {self._seconds:.0f} s on {self._name}, which is the limit. "
                "If it was edited, narrow its selectors or patterns."
            )

    def in_steps(self, work: Callable[[list[Item]], list[Result]], items: list[Item]) -> list[Result]:
        self.check()
        if len(items) <= STEP:
            return work(items)
        results: list[Result] = []
        for start in range(0, len(items), STEP):
            results += work(items[start : start + STEP])
            self.check()
        return results
