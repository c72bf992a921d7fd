"""Going through the pages twice: the first few to learn from, and then all."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain

from debye.model.errors import PageError
from debye.pages.locations import STANDARD_INPUT, Pages, Source, is_url
from debye.pages.page import Page
from debye.pages.preparation import Syntax
from debye.pages.reading import open_source
from debye.pages.sieve import Sieve
from debye.pages.syntax import syntax_of


class Rereading:
    """Files are read again. What came from standard input, a pipe or an address is kept, and the rest follows it."""

    def __init__(self, locations: Sequence[str]) -> None:
        self._locations = locations
        self._streams: dict[int, tuple[list[Page | PageError], Iterator[Page | PageError]]] = {}

    def first(self) -> Pages:
        return self._kept() if any(map(_is_stream, self._locations)) else self._locations

    def again(self, syntax: Syntax) -> Pages:
        return self._replayed(syntax) if self._streams else self._locations

    def _kept(self) -> Iterator[Source]:
        for at, location in enumerate(self._locations):
            if not _is_stream(location):
                yield location
                continue
            seen, rest = self._streams[at] = [], iter(open_source(location, Sieve()))
            for found in rest:
                seen.append(found)
                yield found

    def _replayed(self, syntax: Syntax) -> Iterator[Source]:
        for at, location in enumerate(self._locations):
            if at not in self._streams:
                yield location
                continue
            seen, rest = self._streams[at]
            # An archive may hold both HTML and the JSON that it loaded.
            is_mixed = len({syntax_of(one) for one in seen if isinstance(one, Page)}) > 1
            for found in chain(seen, rest):
                if not (is_mixed and isinstance(found, Page) and syntax_of(found) != syntax):
                    yield found


def _is_stream(location: str) -> bool:
    is_pipe = os.path.exists(location) and not (os.path.isfile(location) or os.path.isdir(location))  # noqa: PTH110, PTH112, PTH113 - take any text
    return location == STANDARD_INPUT or is_url(location) or is_pipe
