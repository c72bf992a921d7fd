"""Records on their way to a terminal, which must not get a page's control characters."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, TextIO

from debye.cli.terminal import printable


class _Screen(io.RawIOBase):
    def __init__(self, terminal: TextIO) -> None:
        self._terminal, self._decoder = terminal, codecs.getincrementaldecoder("utf-8")("replace")

    def write(self, content: Any) -> int:
        self._terminal.write(printable(self._decoder.decode(bytes(content)).replace("\r", "")))
        return len(content)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return True


@contextmanager
def screened_output() -> Iterator[None]:
    """A file or a pipe gets the records as they are."""
    if not sys.stdout.isatty():
        yield
        return
    with io.TextIOWrapper(io.BufferedWriter(_Screen(sys.stdout)), "utf-8") as screen, redirect_stdout(screen):
        yield
