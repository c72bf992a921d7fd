"""Choosing the pages to learn from, however many are given."""

from collections.abc import Callable, Iterable, Sequence

from debye.learning.examples.respelling import Speller
from debye.model.errors import PageError
from debye.model.records import Loose, Record, texts
from debye.pages.page import Page
from debye.pages.preparation import Syntax

_MOST_PAGES = 20
_ELEMENT_BUDGET = 30_000
_FEWEST_PAGES = 4
_HOLDERS_PER_RECORD = 3
# A page can hold an example's values by chance, so the search goes on a little after each has been seen.
_PAGES_SEARCHED_ANYWAY = 200


def are_enough(pages: int, elements: int) -> bool:
    """Whether so many pages, with so many elements in all, are as much as is worth learning from."""
    return pages >= _FEWEST_PAGES and (pages >= _MOST_PAGES or elements >= _ELEMENT_BUDGET)


class _Sample:
    """The first pages of one syntax, and later ones that hold a record that was shown."""

    def __init__(self, shown: Sequence[Record]) -> None:
        self.pages: list[Speller] = []
        self._shown, self._holders = shown, [0] * len(shown)
        self._size = self.searched = 0

    def offer(self, page: Speller) -> None:
        if are_enough(len(self.pages), self._size):
            wanted = (at for at, count in enumerate(self._holders) if count < _HOLDERS_PER_RECORD)
            held = [at for at in wanted if self._holds(page, self._shown[at])]
            self.searched = 0 if held else self.searched + 1
            if not held:
                return
            for at in held:
                self._holders[at] += 1
        self.pages.append(page)
        self._size += len(page.document.elements)

    def _holds(self, page: Speller, record: Record) -> bool:
        """A record that a sample page has as it was typed is not sought in other spellings, which is slow."""
        values = list(texts(record))
        is_as_typed = not any(isinstance(one, Loose) for one in values) and any(
            all(map(own.has, values)) for own in self.pages
        )
        return all(map(page.has, values)) if is_as_typed else page.holds(record)

    @property
    def held(self) -> int:
        return sum(any(page.holds(record) for page in self.pages) for record in self._shown)

    @property
    def values_held(self) -> int:
        return sum(any(page.has(value) for page in self.pages) for value in texts(list(self._shown)))


def sample(pages: Iterable[Page], speller: Callable[[Page], Speller], shown: Sequence[Record]) -> list[Speller]:
    """Pages of one syntax: that which holds most of what was shown, and HTML if it holds as much."""
    samples: dict[Syntax, _Sample] = {}
    broken: PageError | None = None
    for page in pages:
        try:
            opened = speller(page)
        except PageError as error:
            broken = broken or error
            continue
        own = samples.setdefault(opened.document.preparation.syntax, _Sample(shown))
        own.offer(opened)
        if own.searched == _PAGES_SEARCHED_ANYWAY and own.held == len(shown):
            break
    ranked = [samples[syntax] for syntax in sorted(samples)]
    best = max(ranked, key=lambda own: (own.held, own.values_held)) if ranked[1:] else next(iter(ranked), None)
    if best is None or (broken and best.held < len(shown)):
        raise broken or PageError("There are no pages to learn from. Give files, a folder or debye.Page objects.")
    return best.pages
