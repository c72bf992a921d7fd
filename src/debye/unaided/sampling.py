"""Choosing like pages to look for tables in."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from debye.indexing.site import Site
from debye.indexing.time_limit import TimeLimit
from debye.learning.examples.sampling import are_enough
from debye.model.errors import PageError
from debye.pages.document import Document
from debye.pages.json_tree import ALL, IN_STRING, ROOT
from debye.pages.locations import Pages
from debye.pages.preparation import with_steps
from debye.pages.reading import read_pages
from debye.pages.syntax import declared_syntax, opened
from debye.unaided.classes import classes_of, fingerprint

_PAGES_SORTED = 50
_BARE_LINES = "pre:not(:has(*)), :is(p, div, td, font, body):has(> br ~ br ~ br ~ br):not(:has(> :not(br)))"


class Sample(NamedTuple):
    """Some pages of the commonest template, and the names of all the pages by template, that one first."""

    site: Site
    classes: list[list[str]]


def sample(pages: Pages) -> Sample:
    everything = [opened(page) for page in islice(read_pages(pages), _PAGES_SORTED)]
    if not everything:
        raise PageError("There are no pages to learn from. Give files, a folder or debye.Page objects.")
    # Feeds and data files often lie among a site's pages.
    syntax = min(document.preparation.syntax for document in everything)
    everything = [document for document in everything if document.preparation.syntax == syntax]
    classes = [[everything[at] for at in own] for own in classes_of(map(fingerprint, everything))]
    documents = [_unfolded(document) for document in _some(classes[0])]
    return Sample(Site(documents, TimeLimit(documents, 0).check), [[one.page.name for one in own] for own in classes])


def _some(documents: Sequence[Document]) -> list[Document]:
    """Copies of a page show nothing of what varies."""
    chosen, size = list[Document](), 0
    for document in {document.page.content: document for document in documents}.values():
        if not are_enough(len(chosen), size):
            chosen.append(document)
            size += len(document.elements)
    return chosen


def _unfolded(document: Document) -> Document:
    """With elements for the JSON in its scripts, and for lines that have none."""
    if document.is_text and (declared := declared_syntax(document.page.name, document.page.content_type)):
        # Its lines would pass for records. This says what is wrong with it.
        return Document(document.page, with_steps(document.preparation, syntax=declared))
    if not document.is_html or document.tree.select_one(f"script, {_BARE_LINES}") is None:
        return document
    steps = with_steps(document.preparation, json_paths=(ROOT + ALL, IN_STRING + ALL), lines=_BARE_LINES)
    return Document(document.page, steps)
