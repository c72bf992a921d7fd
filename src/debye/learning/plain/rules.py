"""The rules that could give a value of an example: a filter on lines, and a program that reads them."""

from collections.abc import Iterator
from typing import NamedTuple

from debye.learning import css
from debye.learning.bitsets import to_mask
from debye.learning.examples import Name
from debye.learning.plain.filters import Filter, containing, distinct, filters_of
from debye.learning.plain.fit import Instance
from debye.learning.plain.programs import Programs
from debye.learning.plain.sheet import Line, Sheet
from debye.learning.plain.shown import Place
from debye.pages.forms import Form
from debye.wrapper.conditions import Condition
from debye.wrapper.cuts import After, Before, Cut, Only, Span, cut_spans, pad
from debye.wrapper.patterns import Pattern

Hit = tuple[int, Span]


class Reader:
    """A program applied to lines, or to the cell of each that `cell` selects."""

    def __init__(self, sheet: Sheet, cell: str, cuts: tuple[Cut, ...]) -> None:
        self._sheet, self.cell, self.cuts = sheet, cell, cuts
        self._cells = sheet.site.select(f"line > {cell}").positions if cell else frozenset()
        self._spans: dict[int, list[Span]] = {}
        self._by_text: dict[str, list[Span]] = {}
        self.mask = sheet.site.select(f"line:has(> {cell})").mask if cell else sheet.mask
        for cut in cuts:
            if isinstance(cut, After | Before) and not cut.optional:
                self.mask &= sheet.holding(cut.mark)

    def spans(self, at: int) -> list[Span]:
        if at not in self._spans:
            line = self._sheet.lines[at]
            self._spans[at] = self._in_cells(line) if self.cell else self._cut(line.text)
        return self._spans[at]

    def _in_cells(self, line: Line) -> list[Span]:
        cells = [(c.start - 1, pad(line.text[c.start : c.end])) for c in line.cells if c.at in self._cells]
        return [(start + offset, end + offset) for offset, text in cells for start, end in self._cut(text)]

    def _cut(self, text: str) -> list[Span]:
        if text not in self._by_text:
            spans = [(a, b) for a, b in cut_spans(self.cuts, text) if text[a:b].strip()]
            self._by_text[text] = [(a + (text[a] == " "), b - (text[b - 1] == " ")) for a, b in spans]
        return self._by_text[text]


class Rule(NamedTuple):
    """`price` is for the occurrence that the rule was made from, and `cost` for the rule."""

    price: float
    cost: float
    filter: Filter
    reader: Reader

    def pattern(self) -> Pattern:
        select = f"line{self.filter.test}"
        if self.reader.cell:
            select = f"{select} > {self.reader.cell}" if self.filter.test else self.reader.cell
        return Pattern(select, self.filter.where, cut=self.reader.cuts)


class Drafter:
    """`places` are the column's in the examples, and `inside` has the lines of the records.

    `start` is the filter of their first lines, or None if they have no other.
    """

    def __init__(
        self, sheet: Sheet, name: Name, many: bool, places: list[Place], inside: int, start: Filter | None
    ) -> None:
        self.sheet, self.name, self.many = sheet, name, many
        self._places, self._inside, self._start = places, inside, start
        self._readers: dict[tuple[str, tuple[Cut, ...]], Reader] = {}
        self._drafts: dict[Instance, list[Rule]] = {}

    def drafts(self, seed: Instance, price: float) -> list[Rule]:
        """Cheapest first."""
        if seed not in self._drafts:
            self._drafts[seed] = sorted(self._draft(seed, price), key=lambda rule: rule.cost)
        return self._drafts[seed]

    def guarded(self, rule: Rule, forms: tuple[Form, ...]) -> Rule:
        return rule._replace(
            cost=rule.cost + 0.35, reader=self._reader(rule.reader.cell, (*rule.reader.cuts, Only(forms)))
        )

    def _draft(self, seed: Instance, price: float) -> Iterator[Rule]:
        sheet, model, span = self.sheet, *seed
        line, programs = model.line, Programs(model, self.name)
        filters = [Filter(0.0, sheet.mask), *filters_of(sheet, model, self.name)]
        if self._start and self._start.mask >> line.at & 1:
            filters.append(self._start._replace(cost=0.1))
        for extra, cell, whole in _sources(line, span):
            items = sorted({span, *(s for at, s in self._places if at is line and span[0] < s[0] and s[1] <= whole[1])})
            found = programs.several(whole, items) if self.many else programs.single(whole, span)
            for program in found:
                reader = self._reader(cell, program.cuts)
                scope = reader.mask & self._inside
                is_anchored = any(map(str.isalpha, "".join(getattr(cut, "mark", "") for cut in program.cuts)))
                narrowed = (f._replace(mask=f.mask & scope) for f in filters if not (cell and f.where))
                for option in distinct(narrowed)[:10]:
                    # A bare position or sign will be found in any line that another page puts into the record.
                    is_bare = not (is_anchored or option.cost or "header" in cell or self._start is None)
                    yield Rule(price, extra + program.cost + option.cost + 0.3 * is_bare, option, reader)

    def _reader(self, cell: str, cuts: tuple[Cut, ...]) -> Reader:
        if (cell, cuts) not in self._readers:
            self._readers[cell, cuts] = Reader(self.sheet, cell, cuts)
        return self._readers[cell, cuts]

    def refusing(self, rule: Rule, wrong: list[Hit]) -> Rule:
        """Pass over a placeholder such as "not set", where it follows what the value would."""
        option = rule.filter
        for at, (start, end) in wrong:
            line = self.sheet.lines[at]
            if not option.mask >> at & 1:
                continue
            if rule.reader.cell:
                cell = line.cell_of((start, end))
                refusal = Condition("is", line.text[cell.start : cell.end] if cell else "", negated=True)
                cells = self.sheet.site.meeting(rule.reader.cell, refusal, "text").positions
                option = option.both(Filter(0.0, to_mask([self.sheet.site.parents[c] for c in cells]), "", (refusal,)))
            else:
                lead = [atom.start for atom in line.atoms if atom.end <= start and atom.form in ("word", "sign")][-1:]
                phrase = line.text[min([start, *lead]) : end]
                option = option.both(containing(self.sheet, 0.0, phrase).negation(self.sheet))
        return rule._replace(cost=rule.cost + 0.15, filter=option)


def _sources(line: Line, span: Span) -> Iterator[tuple[float, str, Span]]:
    """What a value may be read from: its cost, the cell's selector if it is a cell, and its padded stretch."""
    cell = line.cell_of(span)
    # Another phrase in the same cell will have another number of words.
    is_phrase = cell and len(line.cells) > 1 and (cell.start, cell.end) == span and " " in line.text[slice(*span)]
    yield 0.5 * bool(cell and cell.header and line.attr("table")) or 0.3 * bool(is_phrase), "", (0, len(line.text))
    if cell and cell.header:
        yield 0.0, "cell" + css.attribute("header", "=", cell.header), (cell.start, cell.end)
        if line.attr("table").count(f"|{cell.header[:4]}") == 1:
            yield 0.2, "cell" + css.attribute("header", "^=", cell.header[:4]), (cell.start, cell.end)
    elif cell and len(line.cells) > 1:
        rank = line.cells.index(cell)
        yield 0.45, f"cell:nth-child({rank + 1})", (cell.start, cell.end)
        yield 0.5, f"cell:nth-last-child({len(line.cells) - rank})", (cell.start, cell.end)
