"""The lines of the sample pages, taken apart into atoms."""

from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from debye.learning.bitsets import to_mask
from debye.learning.folding import unfold
from debye.learning.site import Site
from debye.learning.spots import PageText, Spot
from debye.pages.forms import ATOM
from debye.wrapper.cuts import Span, pad


class Atom(NamedTuple):
    start: int
    end: int
    text: str
    form: str


class Cell(NamedTuple):
    at: int
    start: int
    end: int
    header: str


def _atoms(text: str, start: int, end: int) -> list[Atom]:
    return [Atom(*atom.span(), atom[0], str(atom.lastgroup)) for atom in ATOM.finditer(text, start, end)]


class Line:
    """Offsets count in `text`, which is padded as cuts see it."""

    def __init__(self, site: Site, at: int) -> None:
        self._site, self.at = site, at
        self.text = pad(site.text(at))

    def attr(self, name: str) -> str:
        return self._site.elements[self.at].attr(name) or ""

    @cached_property
    def atoms(self) -> list[Atom]:
        return _atoms(self.text, 0, len(self.text))

    def atoms_around(self, spans: tuple[Span, ...]) -> list[Atom]:
        """The atoms, with those that a value begins or ends in taken apart."""
        edges = sorted({edge for span in spans for edge in span})
        if not any(atom.start < edge < atom.end for atom in self.atoms for edge in edges):
            return self.atoms
        return [atom for span in pairwise([0, *edges, len(self.text)]) for atom in _atoms(self.text, *span)]

    @cached_property
    def cells(self) -> list[Cell]:
        site, cells, done = self._site, [], 0
        for at in site.children(self.at):
            text, header = site.text(at), site.elements[at].attr("header") or ""
            # A pair's value may also occur in its key.
            is_pair = header and not self.attr("table")
            signs = [found for sign in ":=" if is_pair and (found := self.text.find(sign, done)) >= 0]
            start = self.text.find(text, min(signs, default=done))
            start = start if start >= 0 else self.text.find(text, done)
            done = start + len(text)
            cells.append(Cell(at, start, done, header))
        return cells

    def cell_of(self, span: Span) -> Cell | None:
        return next((cell for cell in self.cells if cell.start <= span[0] and span[1] <= cell.end), None)

    @cached_property
    def traits(self) -> dict[tuple[object, ...], float]:
        return traits(self, ())


_FORM_WEIGHTS = {"mac": 1.0, "ip": 1.0, "time": 0.8, "number": 0.5, "code": 0.4, "word": 0.15, "sign": 0.4}


def traits(line: Line, values: tuple[Span, ...]) -> dict[tuple[object, ...], float]:
    """What a line is like, each trait with its weight. Of the values only the form counts."""
    found: dict[tuple[object, ...], float] = {("indent", line.attr("indent")): 0.5}
    seen = Counter[str]()
    marks = ["^"]
    for rank, atom in enumerate(line.atoms[:40]):
        value = next((span for span in values if span[0] < atom.end and atom.start < span[1]), None)
        if value and atom.start > value[0] and atom.form in ("word", "sign", "code"):
            continue
        mark = atom.text[0] if atom.form == "sign" else atom.form
        seen[mark] += 1
        found["form", mark, seen[mark]] = _FORM_WEIGHTS[atom.form] / seen[mark] ** 0.5
        marks.append(mark)
        if atom.form == "word" and not value:
            found["word", atom.text.lower()] = 0.8
            if not rank:
                found["first", atom.text.lower()] = 1.2
    for pair in pairwise(marks):
        found["pair", *pair] = 0.6 if pair[0] == "^" else 0.1 if pair == ("word", "word") else 0.3
    if (key := line.attr("key")) and not any(start <= 1 for start, _ in values):
        found["key", key] = 2.0
    if line.attr("table"):
        found = {trait: weight * (0.3 if trait[0] in ("word", "first") else 1) for trait, weight in found.items()}
        found |= {("header", cell.header): 1.5 for cell in line.cells}
    return found


class Sheet:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.lines = {at: Line(site, at) for at in sorted(site.select("line").positions)}
        self.mask = to_mask(self.lines)
        self._holding: dict[str, int] = {}
        self._likeness: dict[tuple[int, tuple[Span, ...]], dict[int, float]] = {}

    def line_of(self, element: int) -> Line | None:
        return self.lines.get(element) or self.lines.get(self.site.parents[element])

    def opening_above(self, line: Line) -> str:
        """The first word of the line just above, or the tag of what is there instead."""
        above = self.line_of(line.at - 1)
        return above.attr("first") if above else self.site.tags[line.at - 1]

    def locate(self, page: PageText, spot: Spot) -> tuple[Line, Span] | None:
        """Nothing for a value that runs over several lines."""
        if line := self.line_of(spot.element):
            offset = page.text_start(line.at)
            if span := unfold(line.text[1:-1], spot.start - offset, spot.end - offset):
                return line, (span[0] + 1, span[1] + 1)
        return None

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        groups: dict[str, list[int]] = {}
        for at, line in self.lines.items():
            groups.setdefault(line.text, []).append(at)
        return groups

    def holding(self, mark: str) -> int:
        if mark not in self._holding:
            self._holding[mark] = to_mask([at for text, ats in self._by_text.items() if mark in text for at in ats])
        return self._holding[mark]

    @cached_property
    def _kinds(self) -> list[list[int]]:
        """Lines with the same traits."""
        kinds: dict[frozenset[object], list[int]] = {}
        for ats in self._by_text.values():
            copies: dict[tuple[str, str], list[int]] = {}
            for at in ats:
                copies.setdefault((self.lines[at].attr("indent"), self.lines[at].attr("table")), []).append(at)
            for same in copies.values():
                kinds.setdefault(frozenset(self.lines[same[0]].traits), []).extend(same)
        return list(kinds.values())

    def likeness(self, model: Line, values: tuple[Span, ...]) -> dict[int, float]:
        """How like the model each line is, from 0 to 1: mostly, how much of the model it has."""
        if (model.at, values) not in self._likeness:
            wanted, own = traits(model, values), sum(model.traits.values())
            in_columns = sum(weight for trait, weight in wanted.items() if trait[0] == "header")
            total, table = sum(wanted.values()), model.attr("table")
            scores = self._likeness[model.at, values] = {}
            for ats in self._kinds:
                line = self.lines[ats[0]]
                shared = [trait for trait in line.traits if trait in wanted]
                share = sum(map(wanted.__getitem__, shared)) / total
                if table and line.attr("table") != table:
                    # Another page may lay the same rows out otherwise.
                    forms = sum(wanted[trait] for trait in shared if trait[0] != "header")
                    share = max(share, 0.75 * forms / (total - in_columns))
                share *= min(1.0, own / sum(line.traits.values())) ** 0.3
                scores.update(dict.fromkeys(ats, share * (0.3 if line.attr("class") > model.attr("class") else 1)))
        return self._likeness[model.at, values]
