"""Choosing the pages to learn from, however many are given."""

from collections.abc import Iterable, Sequence

from debye.learning.examples.respelling import Speller
from debye.model.errors import PageError
from debye.model.records import Record

_MOST_PAGES = 20
_ELEMENT_BUDGET = 30_000
_FEWEST_PAGES = 4
_HOLDERS_PER_RECORD = 3
# A page can hold an example's values by chance, so the search goes on a little after each has been seen.
_PAGES_SEARCHED_ANYWAY = 200


def sample(pages: Iterable[Speller], shown: Sequence[Record]) -> list[Speller]:
    """The first pages, and later ones that hold a record that was shown."""
    chosen: list[Speller] = []
    size, holders, searched = 0, [0] * len(shown), 0
    for page in pages:
        if len(chosen) >= _FEWEST_PAGES and (len(chosen) >= _MOST_PAGES or size >= _ELEMENT_BUDGET):
            held = [at for at, record in enumerate(shown) if holders[at] < _HOLDERS_PER_RECORD and page.holds(record)]
            searched = 0 if held else searched + 1
            if searched == _PAGES_SEARCHED_ANYWAY and all(any(p.holds(record) for p in chosen) for record in shown):
                break
            if not held:
                continue
            for at in held:
                holders[at] += 1
        chosen.append(page)
        size += len(page.document.elements)
    if not chosen:
        raise PageError("There are no pages to learn from. Give files, a folder or debye.Page objects.")
    return chosen
