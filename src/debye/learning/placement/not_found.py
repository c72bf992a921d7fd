"""Saying why an example is not on the pages."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from debye.indexing.folding import fold
from debye.learning.examples.example import Example
from debye.learning.placement.spots import PageText
from debye.model.errors import ExampleError

_LITTLE_TEXT = 400
_PIECES_COMPARED = 40
_ROUNDED = re.compile(r"\d[.,]?\d*E\+\d+")


def not_found(title: str, example: Example, pages: Sequence[PageText], is_kept: bool) -> ExampleError:
    leaves = list(example.leaves())
    page = max(pages, key=lambda page: sum(len(value) for _, value in leaves if page.count(value)))
    name, value = next(leaf for leaf in leaves if not page.count(leaf[1]))
    subject = f"{title}, column {'.'.join(name)!r}: {value!r}"
    if is_kept:
        return ExampleError(f"{subject} is not on these pages. Add the pages that it was learned from.")
    if elsewhere := next((other for other in pages if other.count(value)), None):
        return ExampleError(
            f"{subject} is on {_name(elsewhere)}, but the rest of the record is on {_name(page)}. "
            "Take all the values of one example from one page."
        )
    message = f"{subject} is not on {_name(page) if len(pages) == 1 else 'any of the pages'}."
    holds_rest = any(page.count(other) for _, other in leaves)
    nearest = max((match for other in ([page] if holds_rest else pages) for match in _near(value, other)), default=None)
    if nearest:
        message += f" The nearest text is {nearest[1]!r}, on {nearest[2]}."
    if _ROUNDED.fullmatch(value):
        return ExampleError(
            f"{message} A spreadsheet has cut its digits: format the column as text, and type it again."
        )
    if "://" in value and not page.site.documents[page.page].page.url and nearest and "://" not in nearest[1]:
        return ExampleError(f"{message} To match a relative link, give the page's address (--base-url, base_url=).")
    if _looks_scripted(page):
        return ExampleError(
            f"{message} {_name(page)} has scripts and almost no text, so it looks filled in by JavaScript. "
            'Save it from the browser once it has loaded ("Web page, complete"), and learn from that copy.'
        )
    return ExampleError(f"{message} Copy the value as the page shows it.")


def _name(page: PageText) -> str:
    return page.site.documents[page.page].page.name


def _near(value: str, page: PageText) -> Iterator[tuple[float, str, str]]:
    wanted, length = fold(value)[:200], len(value.split())
    pairs = {wanted[index : index + 2] for index in range(len(wanted))}
    texts = dict.fromkeys(" ".join(piece.text.split())[:2000] for piece in page.visible.pieces)
    texts |= dict.fromkeys(piece.text[:2000] for piece in page.hidden.pieces if piece.read in ("@href", "@src"))

    def overlap(text: str) -> tuple[int, int]:
        folded = fold(text)
        return -sum(pair in folded for pair in pairs), len(text)

    for text in sorted(texts, key=overlap)[:_PIECES_COMPARED]:
        words = text.split()
        for window in dict.fromkeys([text, *(" ".join(words[at : at + length]) for at in range(len(words)))]):
            matcher = SequenceMatcher(None, wanted, fold(window)[:200])
            if matcher.quick_ratio() > 0.3 and (ratio := matcher.ratio()) > 0.3:
                yield ratio, window[:200], _name(page)


def _looks_scripted(page: PageText) -> bool:
    tree = page.site.documents[page.page].tree
    has_empty_mount = tree.select_one("body > :is(div, main)[id]:empty") is not None
    has_scripts = tree.select_one("script") is not None
    return has_scripts and len(page.visible.text) < _LITTLE_TEXT * (5 if has_empty_mount else 0.25)
