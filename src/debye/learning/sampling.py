"""Choosing the pages to learn from, however many are given."""

import html
from collections.abc import Iterable, Sequence

from debye.learning.examples import Example
from debye.learning.folding import fold, spellings
from debye.model.errors import PageError
from debye.pages.document import Document
from debye.pages.html import decode
from debye.pages.page import Page

_MOST_PAGES = 20
_ELEMENT_BUDGET = 30_000
_FEWEST_PAGES = 4
_HOLDERS_PER_EXAMPLE = 3


def sample(pages: Iterable[Page], examples: Sequence[Example]) -> list[Document]:
    """The first pages, and any later ones that hold an example."""
    chosen: list[Document] = []
    size, holders = 0, dict.fromkeys(examples, 0)
    for page in pages:
        document = Document(page)
        if len(chosen) >= _FEWEST_PAGES and (len(chosen) >= _MOST_PAGES or size >= _ELEMENT_BUDGET):
            text = fold(document.tree.text + html.unescape(decode(page.content)))
            held = [
                example for example in examples if holders[example] < _HOLDERS_PER_EXAMPLE and _holds(text, example)
            ]
            if not held:
                continue
            holders |= {example: holders[example] + 1 for example in held}
        chosen.append(document)
        size += len(document.elements)
    if not chosen:
        raise PageError("There are no pages to learn from. Give files, a folder or debye.Page objects.")
    return chosen


def _holds(text: str, example: Example) -> bool:
    return all(any(form in text for form in spellings(value)) for _, value in example.leaves())
