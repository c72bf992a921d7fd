"""Reading a pattern's values from the elements that it matched."""

from typing import Any, Protocol

from debye.model.records import Placed
from debye.pages.html import Element
from debye.pages.text import read_all
from debye.wrapper.cuts import all_values, first_values, gives_several
from debye.wrapper.patterns import Pattern


class Values(Protocol):
    def first(self, pattern: Pattern, elements: list[Element]) -> list[Any]:
        """Each element's first value, or "" if it has none."""

    def every(self, pattern: Pattern, elements: list[Element]) -> list[list[Any]]:
        """All the values of each element."""


class PlainValues:
    """For one page. Columns are often cut from the same texts, so it remembers those."""

    def __init__(self) -> None:
        self._texts: dict[tuple[object, ...], list[str]] = {}

    def first(self, pattern: Pattern, elements: list[Element]) -> list[Any]:
        if pattern.cut or pattern.read == "lines":
            return first_values(pattern.cut, self._uncut(pattern.read, elements))
        return read_all(pattern.read, elements)

    def every(self, pattern: Pattern, elements: list[Element]) -> list[list[Any]]:
        if any(map(gives_several, pattern.cut)):
            return all_values(pattern.cut, self._uncut(pattern.read, elements))
        return [[value] if value else [] for value in PlainValues.first(self, pattern, elements)]

    def _uncut(self, read: str, elements: list[Element]) -> list[str]:
        if (texts := self._texts.get(key := (read, *elements))) is None:
            texts = self._texts[key] = read_all(read, elements)
        return texts


def joined(values: list[Any]) -> Any:
    """With places, it runs from the start of the first to the end of the last."""
    if not isinstance(values[0], Placed):
        return " ".join(values)
    return Placed(values[0], text=" ".join(value["text"] for value in values), end=values[-1]["end"])
