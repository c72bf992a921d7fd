"""A progress bar, for a terminal only."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from debye.pipeline.summary import Summary

_SECONDS_BETWEEN_DRAWS = 0.1


@contextmanager
def progress_bar(
    pages: Sequence[str] | None, records_go_to_a_file: bool
) -> Iterator[Callable[["Summary"], None] | None]:
    if not sys.stderr.isatty() or (sys.stdout.isatty() and not records_go_to_a_file):
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

    from debye.pages.locations import count_pages

    total, drawn = count_pages(pages) if pages else None, 0.0
    columns = BarColumn(), TextColumn("{task.description}"), TimeRemainingColumn() if total else TimeElapsedColumn()
    # With no thread of its own, the bar cannot hold a lock while workers are forked.
    bar = Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    task = bar.add_task("starting", total=total)

    def show(summary: "Summary") -> None:
        nonlocal drawn
        if time.monotonic() - drawn > _SECONDS_BETWEEN_DRAWS:
            drawn, done = time.monotonic(), summary.pages + summary.skipped
            text = f"{done:,}{f' of {total:,}' if total else ''} pages, {summary.records:,} records"
            bar.update(task, completed=done, description=text, refresh=True)

    with bar:
        yield show
