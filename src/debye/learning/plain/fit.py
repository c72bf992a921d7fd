"""How well a stretch of a line fits as a column's value. This stands in for labels that the user never gave."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from debye.learning.examples import Name
from debye.learning.likeness import likeness
from debye.learning.naming import is_flag, stems
from debye.learning.plain.sheet import Atom, Line, Sheet
from debye.learning.plain.shown import Model
from debye.pages.forms import form
from debye.wrapper.cuts import Span

_OUTWARD = (0.6, 0.25, 0.15)
_BREAKS = frozenset(",;()[]|")


class Instance(NamedTuple):
    """A value of an example, in its line."""

    model: Model
    span: Span


class Fit:
    """`rivals` are the examples' lines that do not have the column."""

    def __init__(self, sheet: Sheet, instances: list[Instance], rivals: list[Model], name: Name, many: bool) -> None:
        self._sheet, self._instances, self._many = sheet, instances, many
        self._rivals = [sheet.likeness(rival.line, rival.values) for rival in rivals]
        self._labels = {model: _labels(model, name) for model, _ in instances}
        self._values = list(dict.fromkeys(model.line.text[slice(*span)] for model, span in instances))
        self._is_flag = all(is_flag(name, value) for value in self._values)
        self._known: dict[tuple[int, Span], float] = {}

    def gain(self, line: Line, span: Span) -> float:
        """From -1 to 1: by what stands around the stretch, what its line is like, and what it is like itself."""
        if (line.at, span) not in self._known:
            value = line.text[span[0] : span[1]]
            setting = max(self._setting(instance, line, span) for instance in self._instances)
            alike = max(_alike(value, known) for known in self._values)
            if self._is_flag:
                alike = 1.5 if value in self._values else -0.5
            self._known[line.at, span] = setting + 0.45 * alike - 0.85
        return self._known[line.at, span]

    def _setting(self, instance: Instance, line: Line, span: Span) -> float:
        model, own = instance
        sides = [self._side(instance, line, span, side) for side in (0, 1)]
        theirs, ours = model.line.cell_of(own), line.cell_of(span)
        if theirs and theirs.header:
            if ours and _is_same_header(ours.header, theirs.header, line):
                for side in (0, 1):
                    if theirs[side + 1] == own[side]:
                        is_at_edge = ours[side + 1] == span[side]
                        sides[side] = 1.0 if is_at_edge else 0.9 if self._many else min(sides[side], 0.2)
                sides = [max(sides[0], 0.8), sides[1]] if sides[0] >= sides[1] else [sides[0], max(sides[1], 0.8)]
            elif any(cell.header == theirs.header for cell in line.cells) or (
                line.attr("table") == model.line.attr("table") and (line.attr("table") or (ours and ours.header))
            ):
                return -0.2
        kin = self._sheet.likeness(model.line, model.values)[line.at]
        swallowed = 0.35 * _swallows(instance, line, span)
        rival = max((like[line.at] for like in self._rivals), default=0.0)
        is_unlabelled = any(label not in line.text.lower() for label in self._labels[model])
        swallowed += 0.45 * is_unlabelled
        if not model.fixed_words and len(model.values) == 1 and not model.line.attr("table"):
            # A value that has a line to itself is known by the line that introduces it.
            above, under = self._sheet.opening_above(model.line), model.line.attr("under")
            is_introduced = line.attr("under") == under if under else self._sheet.opening_above(line) == above
            kin = max(kin, 0.9) if is_introduced else kin - 0.8
        elif not _has_same_label(instance, line, span):
            swallowed += min(0.8, 4 * max(0.0, rival - kin - 0.03))
        return 0.5 * max(sides) + 0.3 * min(sides) + 0.35 * kin - swallowed

    def _side(self, instance: Instance, line: Line, span: Span, side: int) -> float:
        """How alike the atoms are on one side, going outward."""
        model, own = instance
        theirs, ours = _outward(model.atoms, own, side), _outward(line.atoms, span, side)
        if _splits_atom(line, span[side]):
            if not _splits_atom(model.line, own[side]):
                return -0.5
            ours = _outward(line.atoms_around((span,)), span, side)
        score = 0.0
        for rank, weight in enumerate(_OUTWARD):
            wanted, found = next(theirs, None), next(ours, None)
            if wanted is None or found is None:
                if wanted is found:
                    return score + 0.8 * sum(_OUTWARD[rank:])
            elif wanted.text.lower().rstrip("s") == found.text.lower().rstrip("s"):
                score += weight * (1.0 if model.is_fixed(wanted) else 0.8)
                continue
            elif _is_same_form(wanted, found) and not model.is_fixed(wanted):
                score += 0.8 * weight
                continue
            if rank:
                return score
            is_break = found is None or found.text in _BREAKS or any(c[side + 1] == span[side] for c in line.cells)
            if self._many and found and (found.text == "," or found.form == form(self._values[0]) != "word"):
                return 0.7
            is_spaced = line.text[span[1] if side else span[0] - 1] == " "
            return 0.4 if is_break else 0.3 * (is_spaced and wanted is not None and wanted.text not in _BREAKS)
        return score


def _has_same_label(instance: Instance, line: Line, span: Span) -> bool:
    """Whether the same header, or the same words from the start of the line, lead to the stretch."""
    model, own = instance
    theirs, ours, lead = model.line.cell_of(own), line.cell_of(span), line.text[: span[0]]
    if theirs and ours and theirs.header == ours.header != "":
        return True
    return lead == model.line.text[: own[0]] and any(map(str.isalpha, lead))


def _labels(model: Model, name: Name) -> list[str]:
    """The words in a line that name the column."""
    return [stem for stem in stems(name) if any(word.lower().startswith(stem) for word in model.fixed_words)]


def _outward(atoms: list[Atom], span: Span, side: int) -> Iterator[Atom]:
    if side:
        return (atom for atom in atoms if atom.end > span[1])
    return (atom for atom in reversed(atoms) if atom.start < span[0])


def _is_same_header(header: str, wanted: str, line: Line) -> bool:
    """Another page's table may spell a header a little differently."""
    is_respelled = header[:4] == wanted[:4] and f"|{wanted}|" not in (line.attr("table") or f"|{wanted}|")
    return header == wanted or is_respelled


def _splits_atom(line: Line, offset: int) -> bool:
    return any(atom.start < offset < atom.end for atom in line.atoms)


def _is_same_form(first: Atom, second: Atom) -> bool:
    return first.form == second.form != "sign" or {first.form, second.form} == {"word", "code"}


def _swallows(instance: Instance, line: Line, span: Span) -> bool:
    """Whether the stretch takes in a word that is the template's in the example, or a key."""
    model, own = instance
    value, known = line.text[span[0] : span[1]], model.line.text[own[0] : own[1]]
    if any(sign in f"{value} " and sign not in f"{known} " for sign in (": ", "=")) or value[-1] == "," != known[-1]:
        return True
    inside = (atom.text for atom in line.atoms if span[0] <= atom.start and atom.end <= span[1])
    return not model.fixed_words.isdisjoint(inside)


@lru_cache(maxsize=1 << 15)
def _alike(value: str, known: str) -> float:
    if form(value) == form(known) and form(value) in ("ip", "mac", "number", "time"):
        return 1.0
    is_other = form(value) != form(known) and {"ip", "mac", "number"}.intersection((form(value), form(known)))
    return min(0.9, likeness(value, known)) * (0.6 if is_other else 1.0)
