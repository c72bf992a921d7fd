"""What the commands share: exit statuses, and printing text that came from pages."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

# Done, but pages were skipped or the site has changed.
NEEDS_A_LOOK = 3
# As a shell reports a program that SIGPIPE ended.
CLOSED_PIPE = 141
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """A page must not be able to send escape sequences to the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def tell(message: str, end: str = "\n") -> None:
    print(printable(message), end=end, file=sys.stderr, flush=True)


def discard_output() -> None:
    """Once standard output has failed, what is left in its buffer must not fail again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def until_the_pipe_closes() -> Iterator[None]:
    """A reader such as `head` may stop early, and that is no error to print."""
    try:
        yield
    except BrokenPipeError:
        discard_output()
        raise typer.Exit(CLOSED_PIPE) from None
