"""The short programs of cuts that give a value from its line. Marks quote only what may be the template's."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from debye.learning.cutting import NOTHING, Program
from debye.learning.examples import Name
from debye.learning.naming import is_flag, named_in
from debye.learning.plain.sheet import Atom
from debye.learning.plain.shown import Model
from debye.pages.forms import form
from debye.wrapper.cuts import After, Before, Cut, Match, Only, Pieces, Span, Words, word_spans

_KEPT = 45
_MOST_COST = 1.7
_MARK_ATOMS = 4
_Step = tuple[float, Cut]


class Programs:
    def __init__(self, model: Model, name: Name) -> None:
        self._model, self._name, self._text = model, name, model.line.text
        self._known: dict[tuple[Span, Span, int], list[Program]] = {}

    def single(self, whole: Span, target: Span) -> list[Program]:
        """Cheapest first."""
        found = list(self._toward(whole, target, 3)[:_KEPT])
        text, value = self._text, self._text[target[0] : target[1]]
        if self._is_reached(whole, target) or text[target[1] : whole[1]].isspace():
            # What ends this line may be followed by a remark in another.
            ends = [Words(1, 1)] * (" " not in value) + [
                Before(m, optional=True) for m in (",", " (") if m not in value
            ]
            found += [p.then(Program(0.25, (end,))) for p in found[:4] if _is_open_ended(p) for end in ends]
        if "," not in value:
            bounded = [p for p in found if len(p.cuts) > 1 and _is_open_ended(Program(0.0, p.cuts[:-1]))]
            found += map(_up_to_comma, list({p.cuts[-1]: p for p in reversed(bounded)}.values())[-5:])
        if value.replace("-", "").isalpha() and f" {value} " in text:
            flag = (After(f" {value} ", inclusive=True), Words(1, 1))
            found.append(Program(0.1 if is_flag(self._name, value) else 1.4, flag))
        if form(value) in ("ip", "mac", "time", "code", "number"):
            cost = {"code": 1.1, "number": 1.0}.get(form(value), 0.7)
            found.append(Program(cost, (Pieces(self._separators(value)), Only((form(value),)))))
        return sorted(found, key=lambda program: program.cost)

    def several(self, whole: Span, targets: list[Span]) -> list[Program]:
        """Programs for the items of a list, of which the line may hold more than the targets."""
        text, first = self._text, targets[0]
        values = [text[start:end] for start, end in targets]
        gaps = [text[end:start] for (_, end), (start, _) in pairwise(targets)]
        marks = [",", " ", *(gap.strip() for gap in gaps[:2] if 0 < len(gap.strip()) < 8)]
        unit = next((atom for atom in self._model.atoms if atom.start >= first[1]), None)
        marks += [unit.text] if unit and unit.form == "word" and self._model.is_fixed(unit) else []
        marks = [mark for mark in dict.fromkeys(marks) if not any(mark in value for value in values)]
        splits: list[tuple[float, tuple[str, ...]]]
        splits = [(0.05 if mark in "".join(gaps) or mark == "," else 0.3, (mark,)) for mark in marks]
        splits += [(0.15, (",", " "))] * ("," in marks and " " in marks)
        opening = max(whole[0], text.rfind(" ", 0, first[0]) + 1)
        stretches = [(start, end) for start in (first[0], opening) for end in (whole[1], targets[-1][1])]
        leads = [p for stretch in dict.fromkeys(stretches) for p in self._toward(whole, stretch, 2)[:4]]
        found = []
        for lead in dict.fromkeys([*leads, NOTHING]):
            for cost, separators in splits:
                split = lead.then(Program(cost, (Pieces(separators),)))
                spans = [whole]
                for cut in split.cuts:
                    spans = [piece for span in spans for piece in cut.narrow(text, *span)]
                for piece in (span for span in spans if span[0] <= first[0] and first[1] <= span[1]):
                    found += [split.then(trim) for trim in self._toward(piece, first, 2)[:3]]
        found += [Program(0.8, (Match("number", 0),))] * (form(values[0]) == "number")
        singles = self.single(whole, first) if len(targets) == 1 else []
        return sorted([*found, *(p._replace(cost=p.cost + 0.1) for p in singles)], key=lambda p: p.cost)[: 2 * _KEPT]

    def _separators(self, value: str) -> tuple[str, ...]:
        return (" ", *(sign for sign in ",/=" if sign not in value and sign in self._text))

    def _is_reached(self, span: Span, target: Span) -> bool:
        return not self._text[span[0] : target[0]].strip() and not self._text[target[1] : span[1]].strip()

    def _toward(self, span: Span, target: Span, depth: int) -> list[Program]:
        if self._is_reached(span, target):
            return [NOTHING]
        if (span, target, depth) not in self._known:
            found = []
            for cost, cut in self._steps(span, target, depth) if depth else ():
                for start, end in cut.narrow(self._text, *span):
                    if start <= target[0] and self._text[end : target[1]].strip() == "" and (start, end) != span:
                        rest = self._toward((start, end), target, depth - 1)
                        found += [Program(cost, (cut,)).then(p) for p in rest[:8] if cost + p.cost < _MOST_COST]
            self._known[span, target, depth] = sorted(found, key=lambda program: program.cost)
        return self._known[span, target, depth]

    def _steps(self, span: Span, target: Span, depth: int) -> Iterator[_Step]:
        atoms = self._model.atoms
        before = [atom for atom in atoms if span[0] <= atom.start and atom.end <= target[0]]
        after = [atom for atom in atoms if target[1] <= atom.start and atom.end <= span[1]]
        yield from self._marks(before[::-1], span, True)
        yield from self._marks(after, span, False)
        if depth > 1:
            # A word further off may lead to the value's neighbourhood.
            for side, is_left in ((before[::-1], True), (after, False)):
                far = [rank for rank, atom in enumerate(side[:10]) if rank and self._opens_phrase(side, rank)]
                for rank in far[:2]:
                    steps = self._marks(side[rank:], span, is_left)
                    yield from ((cost + 0.05 + 0.02 * rank, cut) for cost, cut in steps if cost < 0.4)
        # Counting words is a poor way to a value that fixed words or signs lead to.
        is_led = bool(before) and self._model.is_fixed(before[-1]) and (depth == 3 or before[-1].text in ":=")
        yield from ((cost + 0.15 * is_led, cut) for cost, cut in self._words(span, target))
        if target in (numbers := Match("number", 0).narrow(self._text, *span)):
            rank = numbers.index(target)
            yield 0.4 + 0.15 * rank, Match("number", rank + 1)
            yield 0.45 + 0.15 * (len(numbers) - rank - 1), Match("number", rank - len(numbers))

    def _opens_phrase(self, side: list[Atom], rank: int) -> bool:
        return self._model.is_fixed(side[rank]) and not self._model.is_fixed(side[rank - 1])

    def _marks(self, outward: list[Atom], span: Span, is_left: bool) -> Iterator[_Step]:
        """Marks of one or more atoms, which are listed going away from the value."""
        text = self._text
        for length, far in enumerate(outward[:_MARK_ATOMS], 1):
            if not self._model.is_fixed(far):
                return
            first, last = (far, outward[0]) if is_left else (outward[0], far)
            start = first.start - (first.form != "sign" and first.start > span[0] and text[first.start - 1] == " ")
            end = last.end + (last.form != "sign" and last.end < span[1] and text[last.end] == " ")
            if length == 1 and far.form == "sign":
                yield from self._signs(far, span, is_left)
                if len(far.text) > 2:
                    return
                continue
            if not is_left and last.form == "word" and last.text.endswith("s") and len(last.text) > 3:
                end = last.end - 1
            mark = text[start:end]
            letters = sum(map(str.isalpha, mark))
            cost = 0.16 + 0.02 * length + 0.06 * (letters < 3) - 0.12 * named_in(self._name, mark)
            yield from self._counted(mark, start, span, is_left, cost)

    def _signs(self, sign: Atom, span: Span, is_left: bool) -> Iterator[_Step]:
        """A sign alone, and with the spaces that tell it from one inside a value."""
        text = self._text
        start, end = (max(sign.start, sign.end - 2), sign.end) if is_left else (sign.start, sign.end)
        wide = start - (start > span[0] and text[start - 1] == " "), end + (end < span[1] and text[end] == " ")
        is_spaced = sign.text in ("-", ".") or len(sign.text) > 2
        yield from self._counted(text[start:end], start, span, is_left, 0.2 + 0.2 * is_spaced)
        if wide != (start, end):
            yield from self._counted(text[wide[0] : wide[1]], wide[0], span, is_left, 0.23)

    def _counted(self, mark: str, at: int, span: Span, is_left: bool, cost: float) -> Iterator[_Step]:
        cut = After(mark) if is_left else Before(mark)
        forward, backward = self._text.count(mark, span[0], at + len(mark)), self._text.count(mark, at, span[1])
        for nth, extra in ((forward, 0.0), (-backward, 0.06)):
            if 0 < abs(nth) <= 6 and (nth > 0 or forward > 1 or not any(map(str.isalpha, mark))):
                yield cost + extra + 0.12 * (abs(nth) - 1) ** 0.7, replace(cut, nth=nth)
        if not is_left and forward == 1:
            # Once a mark has found the value, nothing need follow it.
            is_found = span[0] > 0 and mark.strip() in (",", "(", ";")
            yield cost + (-0.01 if is_found else 0.12), Before(mark, optional=True)

    def _words(self, span: Span, target: Span) -> Iterator[_Step]:
        words = word_spans(self._text, *span)
        covering = [index for index, (start, end) in enumerate(words) if start < target[1] and target[0] < end]
        if not covering or len(covering) == len(words):
            return
        first, last, count = covering[0], covering[-1], len(words)
        is_figure = any(map(str.isdigit, self._text[target[0] : target[1]]))
        many = 0.2 * (last > first)
        ahead, behind = 0.08 * first**0.7, 0.08 * (count - 1 - last) ** 0.7
        yield 0.22 - 0.08 * is_figure + many + ahead, Words(first + 1, last + 1)
        yield 0.24 - 0.08 * is_figure + many + behind, Words(first - count, last - count)
        yield 0.36 + ahead + behind, Words(first + 1, last - count)


def _up_to_comma(program: Program) -> Program:
    """Another line may have a comma where this one has the last mark, or only a space."""
    *lead, last = program.cuts
    last = replace(last, optional=True) if isinstance(last, Before) else last
    return Program(program.cost + 0.3, (*lead, last, Before(",", optional=True)))


def _is_open_ended(program: Program) -> bool:
    return all(isinstance(cut, After) for cut in program.cuts)
