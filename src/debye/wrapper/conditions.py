"""Conditions: what CSS cannot say about an element, such as its label or its column's header."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from debye.model.prefixes import shared_start
from debye.pages import shapes
from debye.pages.document import Document
from debye.pages.grid import Cell
from debye.pages.html import Element
from debye.pages.text import first_words, read_all, reader, text_after, text_before

Test = Literal[
    "label", "after", "before", "inside", "under", "header", "headers", "side", "column",
    "contains", "starts", "ends", "is", "kind",
]  # fmt: skip
# A kind of fact about an element, and a selector or a reading where it needs one.
Subject = tuple[str, str]
_LABEL_REACH = 80
_SHORTEST_STEM = 3
_LONGEST_ENDINGS = (1, 3)
INFLECTED_TESTS = ("label", "inside", "under", "header")


class Condition(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A label that is `inflected` may have other endings, as in "Country" and "Countries"."""

    test: Test
    text: str
    select: str = ""
    negated: bool = False
    inflected: bool = False


@lru_cache(maxsize=4096)
def label(text: str) -> str:
    """Labels are compared without case, colons or a plural ending, which vary from page to page."""
    words = " ".join(text.casefold().replace(":", " ").replace("：", " ").split())
    return words.removesuffix("(s)").removesuffix("s") if len(words) > 3 else words


def subject(condition: Condition, read: str) -> Subject:
    """Conditions with equal subjects look at the same fact of an element."""
    if condition.test == "label":
        return "after", ""
    if condition.test == "starts" and read == "text":
        return "opening", ""
    if condition.test in ("contains", "starts", "ends", "is"):
        return "text", read
    return condition.test, read if condition.test == "kind" else condition.select


def observer(document: Document, about: Subject) -> Callable[[Element], str]:
    """The function that gives an element's fact on this subject."""
    fact, detail = about
    match fact:
        case "after":
            return lambda element: label(text_before(element).rstrip()[-_LABEL_REACH:])
        case "opening":
            return lambda element: f" {first_words(element)[:_LABEL_REACH]}"
        case "before":
            return lambda element: label(text_after(element).lstrip()[:_LABEL_REACH])
        case "inside":
            return lambda element: _opening(element.closest(detail))
        case "under":
            return lambda element: label(document.heading(element, detail)[:_LABEL_REACH])
        case "header" | "column":
            return lambda element: fact_of_cell(fact, document.cell(element))
        case "headers":
            return lambda element: label(document.names(element).above)
        case "side":
            return lambda element: label(document.names(element).side)
    read = reader(detail)
    if fact == "kind":
        return lambda element: shapes.kind(read(element))
    return lambda element: f" {read(element)} "


def facts_of(document: Document, about: Subject, elements: list[Element]) -> list[str]:
    """What the `observer` gives for each element, found for all at once where that is quicker."""
    fact, detail = about
    match fact:
        case "under":
            return _labels(document.headings(elements, detail))
        case "inside":
            holders = [element.closest(detail) for element in elements]
            return list(map({holder: _opening(holder) for holder in set(holders)}.__getitem__, holders))
        case "after":
            return [label(text.rstrip()[-_LABEL_REACH:]) for text in map(text_before, elements)]
        case "text":
            return [f" {text} " for text in read_all(detail, elements)]
    return list(map(observer(document, about), elements))


def fact_of_cell(fact: str, cell: Cell | None) -> str:
    """Its "header" or its "column"."""
    if cell is None:
        return ""
    return label(cell.header[:_LABEL_REACH]) if fact == "header" else str(cell.column)


def _labels(texts: list[str]) -> list[str]:
    return list(map({text: label(text[:_LABEL_REACH]) for text in set(texts)}.__getitem__, texts))


def _opening(element: Element | None) -> str:
    return "" if element is None else label(first_words(element)[:_LABEL_REACH])


@lru_cache(maxsize=4096)
def judge(condition: Condition) -> Callable[[str], bool]:
    """The function that says whether a fact meets the condition."""
    text = condition.text if condition.test in ("contains", "starts", "ends", "is", "kind") else label(condition.text)
    if condition.negated:
        affirms = judge(replace(condition, negated=False))
        return lambda fact: not affirms(fact)
    if condition.inflected:
        words = text.split()
        stem = "".join(words[:1])[:_SHORTEST_STEM]
        return lambda fact: (
            stem in fact and len(own := fact.split()) == len(words) and all(map(_are_one_word, own, words))
        )
    match condition.test:
        case "after":
            return lambda fact: fact.endswith(text) and not _splits_word(fact, len(fact) - len(text))
        case "before":
            return lambda fact: fact.startswith(text)
        case "contains":
            return lambda fact: text in fact
        case "starts":
            return lambda fact: fact.startswith(text, 1)
        case "ends":
            return lambda fact: fact.endswith(f"{text} ")
        case "is":
            return f" {text} ".__eq__
    return text.__eq__


def _are_one_word(first: str, second: str) -> bool:
    """Whether one word may be the other with an ending added, or in place of its last letter."""
    if first == second or first[:_SHORTEST_STEM] != second[:_SHORTEST_STEM]:
        return first == second
    stem = len(shared_start([first, second]))
    endings = sorted((first[stem:], second[stem:]), key=len)
    is_short = all(len(ending) <= most for ending, most in zip(endings, _LONGEST_ENDINGS, strict=True))
    return is_short and len(endings[1]) < stem and not any(sign.isdigit() for sign in "".join(endings))


def _splits_word(text: str, index: int) -> bool:
    pair = text[index - 1 : index + 1]
    return index > 0 and len(pair) == 2 and pair.isalpha() and shapes.TOKEN.fullmatch(pair) is not None
