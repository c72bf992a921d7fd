"""A record that the wrapper may have left out: the example that would teach it, and where it is in the page."""

from collections.abc import Sequence
from itertools import permutations

from msgspec import Struct

from debye.learning.examples.answers import read_answer
from debye.model.doubts import Doubt
from debye.pages.html import Element
from debye.webapp.desk import Column, Row
from debye.webapp.sheets import row_of
from debye.wrapper.file import Contents

_SHORTEST_PART = 4


class Landmark(Struct):
    """An element, by its tag, its text without white space, and how many such stand before it.

    Its number would not do, since the learner may have reshaped the page.
    """

    tag: str
    text: str
    twins: int


def landmark_of(element: Element) -> Landmark:
    def squeezed(own: Element) -> str:
        return "".join(own.text.split())

    root = element
    while isinstance(root.parent, Element):
        root = root.parent
    text = squeezed(element)
    alike = [own for own in root.select("*") if own.tag == element.tag and squeezed(own) == text]
    return Landmark(element.tag, text, alike.index(element) if element in alike else 0)


def rows_that_teach(doubt: Doubt, contents: Contents, columns: Sequence[Column]) -> list[Row]:
    """Its own is the last."""
    *others, own = (row_of(record, columns) for record in read_answer(contents, doubt, True).examples)
    return [*others, _without_shared_values(own)]


def _without_shared_values(row: Row) -> Row:
    """Its values are guesses. One that is, or takes in, another column's is likely wrong, and would be taught so."""
    for cell in row.values():
        cell.rows = list(map(_without_shared_values, cell.rows))
    values = [(key, value) for key, cell in row.items() for value in cell.values]
    shared = {
        key
        for (key, value), (other, part) in permutations(values, 2)
        if key != other and (part == value or (len(part) >= _SHORTEST_PART and part in value))
    }
    return {key: cell for key, cell in row.items() if key not in shared} if shared < dict(values).keys() else row
