"""A wrapper as code."""

from typing import NamedTuple


class Export(NamedTuple):
    """The `code`, the number of `pages` that it was checked on, and its `differences` from the wrapper on them."""

    code: str
    pages: int
    differences: tuple[str, ...]
