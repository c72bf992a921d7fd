"""Choosing the few pages to repair on, and some more to judge the result on, however many are given."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from debye.model.errors import PageError
from debye.model.records import Record
from debye.pages.document import Document
from debye.pages.locations import Pages
from debye.pages.page import Page
from debye.pages.preparation import AS_IT_IS
from debye.pages.reading import read_pages
from debye.pages.sieve import Sieve
from debye.pages.syntax import opened, syntax_of
from debye.repairing.locating import Census
from debye.wrapper.file import Contents
from debye.wrapper.sighting import spread

_PAGES_READ = 2_000
_PAGES_SEARCHED = 200
_MOST_PAGES = 12
_FEWEST_PAGES = 4
_ELEMENT_BUDGET = 20_000
_FURTHER_PAGES = 24


class Sample(NamedTuple):
    """`judged` has the pages of the `documents`, and some more."""

    documents: list[Document]
    judged: list[Page]


def choose_pages(
    pages: Pages,
    known: Sequence[Record],
    old: Contents | None = None,
    health: Callable[[Page, Census], int] | None = None,
) -> Sample:
    """Some on which the old rules fail, some with most of the known records, and some from all over.

    `health` is negative for a page to leave out, and 0 for one on which the rules fail.
    """
    first, failing, seen, census = list[Page](), list[Page](), 0, Census(known)
    for page in islice(read_pages(pages, Sieve(old.syntax if old else None)), _PAGES_READ if old else _PAGES_SEARCHED):
        seen += 1
        if (own := health(page, census) if health else 1) >= 0:
            first += [page] if len(first) < _PAGES_SEARCHED else []
            failing += [page] if not own and len(failing) < _MOST_PAGES else []
        if len(first) == _PAGES_SEARCHED and len(failing) == _MOST_PAGES:
            break
    if not seen:
        raise PageError("There are no pages to learn from. Give files, a folder or debye.Page objects.")
    if not old and first:
        syntaxes = list(map(syntax_of, first))
        first = [page for page, own in zip(first, syntaxes, strict=True) if own == min(syntaxes)]
    documents: dict[int, Document] = {}

    def document(page: Page) -> Document:
        if id(page) not in documents:
            documents[id(page)] = opened(page, old or AS_IT_IS, keeps_syntax=old is not None)
        return documents[id(page)]

    size = max((len(document(page).elements) for page in first[:3]), default=1)
    count = min(_MOST_PAGES, max(_FEWEST_PAGES, _ELEMENT_BUDGET // size))
    best = sorted(first, key=lambda page: -census.count(page))[: count // 2] if len(first) > count else []
    every = list({id(page): page for page in (*first, *failing)}.values())
    wanted = (*best, *spread(failing, count // 2), *spread(first, count), *first)
    chosen = set(list(dict.fromkeys(map(id, wanted)))[:count])
    further = set(map(id, spread([page for page in every if id(page) not in chosen], _FURTHER_PAGES)))
    return Sample(
        [document(page) for page in every if id(page) in chosen], [p for p in every if id(p) in chosen | further]
    )
