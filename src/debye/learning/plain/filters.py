"""Filters: the true statements about a line from which its rules are made."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from debye.learning import css
from debye.learning.examples import Name
from debye.learning.naming import named_in
from debye.learning.plain.sheet import Sheet
from debye.learning.plain.shown import Model
from debye.wrapper.conditions import Condition
from debye.wrapper.patterns import Pattern

_PHRASES = 8


class Filter(NamedTuple):
    """`cost` is how likely it is to fail on pages not yet seen, and `mask` has the lines that pass."""

    cost: float
    mask: int
    test: str = ""
    where: tuple[Condition, ...] = ()

    def both(self, other: "Filter") -> "Filter":
        return Filter(self.cost + other.cost, self.mask & other.mask, self.test + other.test, self.where + other.where)

    def negation(self, sheet: Sheet) -> "Filter":
        where = tuple(replace(condition, negated=True) for condition in self.where)
        return Filter(
            self.cost + 0.3 + 0.2 * bool(where), sheet.mask & ~self.mask, self.test and f":not({self.test})", where
        )

    def pattern(self) -> Pattern:
        return Pattern(f"line{self.test}", self.where)


def selecting(sheet: Sheet, cost: float, test: str) -> Filter:
    return Filter(cost, sheet.site.select(f"line{test}").mask, test)


def containing(sheet: Sheet, cost: float, phrase: str) -> Filter:
    return Filter(cost, sheet.holding(phrase), where=(Condition("contains", phrase),))


def filters_of(sheet: Sheet, model: Model, name: Name = ()) -> list[Filter]:
    """Cheapest first, and one for each set of lines."""

    def naming(text: str) -> float:
        return 0.6 * named_in(name, text) if name else 0.0

    found = [selecting(sheet, cost * (1 - naming(test)), test) for cost, test in _tests(sheet, model)]
    found += [containing(sheet, cost * (1 - naming(phrase)), phrase) for cost, phrase in _phrases(model)]
    return distinct(option for option in found if option.mask >> model.line.at & 1)


def distinct(filters: Iterable[Filter]) -> list[Filter]:
    cheapest: dict[int, Filter] = {}
    for option in sorted(filters, key=lambda option: option.cost):
        cheapest.setdefault(option.mask, option)
    return list(cheapest.values())


def _tests(sheet: Sheet, model: Model) -> Iterator[tuple[float, str]]:
    line, site = model.line, sheet.site
    in_table = bool(line.attr("table"))
    yield 0.35 + 0.3 * in_table, css.attribute("indent", "=", line.attr("indent"))
    if model.is_fixed(model.atoms[0]):
        yield 0.2 + 0.4 * in_table, css.attribute("first", "=", line.attr("first"))
        if key := line.attr("key"):
            is_plain = all(model.is_fixed(atom) for atom in model.atoms if atom.start <= len(key))
            yield 0.1 if is_plain else 1.0, css.attribute("key", "=", key)
    if line.attr("under").replace("-", "").isalpha():
        yield 0.45, css.attribute("under", "=", line.attr("under"))
    yield from ((0.5, css.attribute(fact)) for fact in ("key", "under", "table", "class") if line.attr(fact))
    forms = line.attr("outline").split()
    for length in range(1, min(5, len(forms) + 1)):
        # A name such as "eth" may have a digit on the next page.
        doubt = 0.12 * sum(form in ("word", "code") for form in forms[:length])
        yield 0.4 + 0.03 * length + doubt, css.attribute("outline", "^=", " ".join(forms[:length]))
    for form in dict.fromkeys(forms):
        if form not in ("word", "code"):
            yield 0.45, css.attribute("outline", "~=", form)
    for pair in dict.fromkeys(pairwise(forms)):
        if {"ip", "mac", "time"}.intersection(pair):
            yield 0.5, css.attribute("outline", "*=", " ".join(pair))
    yield 0.7, css.attribute("outline", "=", line.attr("outline"))
    yield 0.7, css.attribute("words", "=", line.attr("words"))
    for rank, cell in enumerate(cell for cell in line.cells[:12] if cell.header):
        is_value = any(cell.start <= start < cell.end for start, _ in model.values)
        yield 0.1 + 0.01 * rank + 0.1 * (not is_value), f":has(> cell{css.attribute('header', '=', cell.header)})"
    siblings, index = site.siblings(line.at)
    for step, spelling in ((-1, ":is({} + *)"), (1, ":has(+ {})")):
        if not 0 <= index + step < len(siblings):
            continue
        if not (other := sheet.lines.get(siblings[index + step])):
            if step < 0 and site.tags[siblings[index - 1]] != "joined":
                yield 0.4, spelling.format(site.tags[siblings[index - 1]])
        elif not in_table and other.atoms[0].form in ("word", "sign"):
            fact = "key" if other.attr("key") else "first"
            yield 0.6 + 0.05 * step, spelling.format(css.attribute(fact, "=", other.attr(fact)))


def _phrases(model: Model) -> Iterator[tuple[float, str]]:
    """One to three fixed atoms in a row. A word is whole, so that "inet" does not find "inet6"."""
    line = model.line
    atoms, words = model.atoms, 0
    for index, first in enumerate(atoms):
        if not model.is_fixed(first) or words > 2 * _PHRASES:
            continue
        words += 1
        for length, last in enumerate(atoms[index : index + 3], 1):
            if not model.is_fixed(last):
                break
            start = first.start - (first.form != "sign" and line.text[first.start - 1] == " ")
            end = last.end + (last.form != "sign" and line.text[last.end] == " ")
            letters = sum(map(str.isalpha, line.text[start:end]))
            cost = 0.25 + 0.01 * length + 0.012 * max(0, 10 - letters) + 0.1 * (letters < 4) + 0.1 * (not letters)
            yield cost + 0.4 * bool(line.attr("table")), line.text[start:end]
