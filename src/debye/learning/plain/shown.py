"""An example as the lines that hold its values."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, takewhile

from debye.learning.examples import Name
from debye.learning.naming import named_in
from debye.learning.placement import Placed
from debye.learning.plain.sheet import Atom, Line, Sheet
from debye.wrapper.cuts import Span

Place = tuple[Line, Span]
_SAME_KIND = 0.7
_REACH = 30
_NAMED = 0.8


@dataclass(frozen=True)
class Model:
    """A line of an example, and where its values are."""

    line: Line
    values: tuple[Span, ...]

    @cached_property
    def atoms(self) -> list[Atom]:
        return self.line.atoms_around(self.values)

    @cached_property
    def fixed_words(self) -> frozenset[str]:
        return frozenset(atom.text for atom in self.atoms if atom.form == "word" and self.is_fixed(atom))

    def is_fixed(self, atom: Atom) -> bool:
        """Whether an atom may be the template's, and so be quoted by a rule."""
        is_value = any(start < atom.end and atom.start < end for start, end in self.values)
        is_name = atom.form == "code" and atom.text[0].isalpha() and sum(map(str.isdigit, atom.text)) == 1
        return not is_value and (atom.form in ("word", "sign") or is_name)


@dataclass(eq=False)
class Shown:
    placed: Placed
    places: dict[Name, list[Place]]

    def lines(self, without: frozenset[Name] = frozenset()) -> list[int]:
        return sorted({line.at for name, found in self.places.items() if name not in without for line, _ in found})

    def model(self, line: Line, *more: Span) -> Model:
        spans = {span for found in self.places.values() for other, span in found if other is line}
        return Model(line, tuple(sorted(spans.union(more))))


def as_lines(sheet: Sheet, placed: Placed) -> Shown | None:
    places = {
        name: [place for spot in spots if (place := sheet.locate(placed.page, spot))]
        for name, spots in placed.spots.items()
    }
    if placed.tables or any(len(places[name]) < len(spots) for name, spots in placed.spots.items()):
        return None
    return Shown(placed, _by_name(_drawn_together(sheet, places)))


def _drawn_together(sheet: Sheet, places: dict[Name, list[Place]]) -> dict[Name, list[Place]]:
    """A value is taken from another row or paragraph only if the record's own does not repeat it."""
    lines = [found[0][0] for found in places.values()]
    cores = sorted(set(lines), key=lambda line: (0, -line.at) if line.attr("table") else (1, -lines.count(line)))
    options = [_drawn_to(sheet, core, places) for core in cores[:3]]
    return min(options, key=lambda option: len({line for found in option.values() for line, _ in found}))


def _drawn_to(sheet: Sheet, core: Line, places: dict[Name, list[Place]]) -> dict[Name, list[Place]]:
    near = [core] if core.attr("table") else _paragraph(sheet, core)

    def moved(name: Name, line: Line, span: Span) -> Place:
        cell = line.cell_of(span)
        if cell and cell.header and (copy := _copy_in(core, line, span)):
            return core, copy
        if line is not core and naming(name, line, span) < _NAMED:
            value = line.text[slice(*span)]
            copies = ((a.start, a.end) for a in core.atoms if a.text == value)
            if copy := next((copy for copy in copies if naming(name, core, copy) >= _NAMED), None):
                return core, copy
        is_apart = line not in near or (line is not core and sheet.likeness(line, (span,))[core.at] > _SAME_KIND)
        homes = sorted(near, key=lambda other: abs(other.at - core.at))[:_REACH] if is_apart else []
        return next(((other, copy) for other in homes if (copy := _copy_in(other, line, span))), (line, span))

    return {name: [moved(name, *found[0])] if len(found) == 1 else found for name, found in places.items()}


def naming(name: Name, line: Line, span: Span) -> float:
    """From 0 to 1: how plainly its header, or the words next to it, call a value by the column's name."""
    cell = line.cell_of(span)
    before = [atom for atom in line.atoms if atom.end <= span[0] and atom.text[0] not in ":=."][::-1]
    sides = before, [atom for atom in line.atoms if atom.start >= span[1]]
    left, right = (" ".join(a.text for a in takewhile(lambda a: a.form == "word", side[:5])) for side in sides)
    labels = [(cell.header, 1.0)] if cell and cell.header else [(left, 1.0), (right, 0.6 if left else 1.0)]
    return max(share * (0.7 * named_in(name, text) + 0.3 * named_in((text,), name[-1])) for text, share in labels)


def _by_name(places: dict[Name, list[Place]]) -> dict[Name, list[Place]]:
    """Columns with equal values change places if the page's words for them say so."""
    singles = {name: found[0] for name, found in places.items() if len(found) == 1}
    for first, second in combinations(list(singles), 2):
        ours, theirs = singles[first], singles[second]
        if ours[0].text[slice(*ours[1])] == theirs[0].text[slice(*theirs[1])] and (
            naming(first, *theirs) + naming(second, *ours) > naming(first, *ours) + naming(second, *theirs) + 0.1
        ):
            singles[first], singles[second] = theirs, ours
    return places | {name: [place] for name, place in singles.items()}


def _paragraph(sheet: Sheet, line: Line) -> list[Line]:
    siblings, index = sheet.site.siblings(line.at)
    sides = siblings[index::-1], siblings[index + 1 :]
    return [sheet.lines[at] for side in sides for at in takewhile(sheet.lines.__contains__, side[:_REACH])]


def _copy_in(other: Line, line: Line, span: Span) -> Span | None:
    """Where another line has the same value under the same header, or after the same words."""
    value, cell = line.text[slice(*span)], line.cell_of(span)
    if cell and cell.header:
        theirs = next((c for c in other.cells if c.header == cell.header), None)
        if theirs and other.text[theirs.start : theirs.end] == line.text[cell.start : cell.end]:
            return span[0] - cell.start + theirs.start, span[1] - cell.start + theirs.start
        return None
    before = [atom for atom in line.atoms if atom.end <= span[0]][-2:]
    lead = line.text[before[0].start - 1 : span[0]] if before else ""
    if any(map(str.isalpha, lead)) and (at := other.text.find(lead + value + line.text[span[1]])) >= 0:
        return at + len(lead), at + len(lead) + len(value)
    return None
