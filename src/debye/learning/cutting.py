"""Learning cuts: list the short programs that give an example's value, and keep the one that suits the other texts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import replace

from debye.learning.examples import Name
from debye.learning.folding import same
from debye.learning.likeness import likeness
from debye.learning.naming import named_in
from debye.pages.shapes import TOKEN, kind, shape
from debye.wrapper.cuts import After, Before, Cut, Match, Pieces, Span, Words, cut_spans, cut_values, pad, word_spans

_MARK_TOKENS = 3
_MAX_NTH = 8
_PROGRAMS_LISTED = 150
_PROGRAMS_JUDGED = 80
_TEXTS_JUDGED = 30
_USUAL_SEPARATORS = (", ", "; ", " | ", " / ", " · ", " • ", "、", " \n ")
_NO_VALUE = 0.33


class Program(NamedTuple):
    cost: float
    cuts: tuple[Cut, ...]

    def then(self, other: "Program") -> "Program":
        return Program(self.cost + other.cost, self.cuts + other.cuts)


class Sample(NamedTuple):
    """A text and where the wanted values are in its padded form. With no spans, it must give no value.

    `foreign` are values of other columns that it must not give.
    """

    text: str
    spans: tuple[Span, ...]
    foreign: frozenset[str] = frozenset()

    @property
    def values(self) -> list[str]:
        return [pad(self.text)[start:end].replace(" \n ", " ") for start, end in self.spans]


NOTHING = Program(0.0, ())


def gives(cuts: Sequence[Cut], sample: Sample, many: bool) -> bool:
    found = cut_values(cuts, sample.text)
    if not sample.spans:
        return not found
    if not sample.foreign.isdisjoint(found):
        return False
    remaining = iter(found if many else found[:1])
    return all(any(same(value, other) for other in remaining) for value in sample.values)


def best_programs(
    samples: Sequence[Sample], others: Sequence[str], many: bool, name: Name
) -> list[tuple[float, Program]]:
    """Programs that are right on the first sample and on as many more as can be, best first, with their merit."""
    if not many and all(gives((), sample, many) for sample in samples):
        return [(1.0, NOTHING)]
    models = sorted((sample for sample in samples if sample.spans), key=lambda sample: -len(sample.spans))[:4]
    texts = list(dict.fromkeys(others))
    texts = [pad(text) for text in texts[:: 1 + len(texts) // _TEXTS_JUDGED]]
    programs: dict[tuple[Cut, ...], Program] = {}
    for sample in models[:3]:
        listed = _list_programs(sample, others) if many else _programs(pad(sample.text), sample.spans[0])
        for program in listed:
            programs.setdefault(program.cuts, _repriced(program, name, texts))
    fitting, fewest = list[Program](), 2 * len(samples)
    for program in sorted(programs.values(), key=lambda program: program.cost):
        if not fewest and len(fitting) >= _PROGRAMS_JUDGED:
            break
        needs_option = _misses(program.cuts, samples, many, 0) > 0
        for variant in _with_optional_marks(program, needs_option):
            misses = _misses(variant.cuts, samples, many, fewest)
            if misses < fewest:
                fitting, fewest = [], misses
            if misses == fewest:
                fitting.append(variant)
    merits: dict[tuple[tuple[Span, ...], ...], float] = {}
    judged = []
    for program in fitting[:_PROGRAMS_JUDGED]:
        results = tuple(tuple(_trimmed(text, cut_spans(program.cuts, text))[: None if many else 1]) for text in texts)
        if results not in merits:
            merits[results] = _merit(models, texts, results)
        judged.append((merits[results] - 0.3 * program.cost, program))
    return sorted(judged, key=lambda pair: -pair[0])


def _repriced(program: Program, name: Name, texts: list[str]) -> Program:
    """A mark is surer if it names the column, and is the example's own data if few other texts have its words."""
    marks = [cut.mark for cut in program.cuts if isinstance(cut, After | Before) and kind(cut.mark) != "signs"]
    rare = [mark for mark in marks if len(texts) > 3 and sum(mark in text for text in texts) <= max(1, len(texts) / 8)]
    quotes = sum(not named_in(name, mark) for mark in rare)
    return program._replace(cost=program.cost - 0.3 * named_in(name, " ".join(marks)) + 0.6 * quotes)


def _misses(cuts: Sequence[Cut], samples: Sequence[Sample], many: bool, limit: int) -> int:
    """A wrong value counts double. Counting stops past the limit, and the first sample must be right."""
    misses = 0
    for sample in samples:
        if not gives(cuts, sample, many):
            misses += limit + 1 if sample is samples[0] else 1 + bool(cut_values(cuts, sample.text))
            if misses > limit:
                break
    return misses


def _trimmed(padded: str, spans: list[Span]) -> list[Span]:
    return [(a + (padded[a] == " "), b - (padded[b - 1] == " ")) for a, b in spans if padded[a:b].strip()]


def _merit(models: list[Sample], texts: list[str], results: Sequence[Sequence[Span]]) -> float:
    """Good cuts give values like the examples', and leave over what the examples leave over."""
    known = [(model.values, *_left_over(pad(model.text), model.spans)) for model in models]
    scores = []
    for padded, spans in zip(texts, results, strict=True):
        if not spans:
            scores.append(_NO_VALUE)
            continue
        values, (head, tail) = [padded[a:b].strip() for a, b in spans[:6]], _left_over(padded, spans)
        scores.append(
            max(
                0.45 * fmean(max(likeness(value, other) for other in wanted[:3]) for value in values)
                + 0.275 * _edge_likeness(head[::-1], their_head[::-1])
                + 0.275 * _edge_likeness(tail, their_tail)
                for wanted, their_head, their_tail in known
            )
        )
    return fmean(scores or [1.0])


def _edge_likeness(first: str, second: str) -> float:
    """Both texts run outward from the value, and what is next to it matters most."""
    is_alike_at_edge = shape(first[:1]) == shape(second[:1])
    first, second = first.strip(), second.strip()
    return (likeness(first, second) + likeness(first[:3].strip(), second[:3].strip())) / (2 if is_alike_at_edge else 5)


def _left_over(padded: str, spans: Sequence[Span]) -> tuple[str, str]:
    return padded[: spans[0][0]][-60:], padded[spans[-1][1] :][:60]


def _with_optional_marks(program: Program, is_needed: bool) -> Iterator[Program]:
    """Unless an example calls for it, a mark is optional only where no later step would pick from the wrong text."""
    yield program
    if not is_needed and any(isinstance(cut, Words | Match) for cut in program.cuts):
        return
    marked = [index for index, cut in enumerate(program.cuts) if isinstance(cut, After | Before)]
    for chosen in [*([index] for index in marked), *([marked] if len(marked) > 1 else [])]:
        cuts = [replace(cut, optional=True) if index in chosen else cut for index, cut in enumerate(program.cuts)]
        is_likely = is_needed or len(program.cuts) == 1
        yield Program(program.cost + (0.06 if is_likely else 0.3) * len(chosen), tuple(cuts))


def _list_programs(sample: Sample, others: Sequence[str]) -> Iterator[Program]:
    padded, spans = pad(sample.text), sample.spans
    gaps = [padded[end:start] for (_, end), (start, _) in pairwise(spans)]
    shortest = min(map(len, gaps), default=0)
    # A long gap holds items that the example leaves out.
    seen = tuple(dict.fromkeys(gap for gap in gaps if gap and len(gap) <= shortest + 6 and _is_separator(gap, gaps)))
    around = [padded[spans[0][1] :], *gaps]
    usual = tuple(mark for mark in _USUAL_SEPARATORS if any(mark in text for text in [*others, *around]))
    usual = tuple(mark for mark in usual if not any(mark in value for value in sample.values))
    options: dict[tuple[str, ...], float] = {
        seen: 0.4 * (" " in seen),
    }
    options |= {(mark,): 0.05 for mark in usual if (mark,) != seen}
    if seen and not set(usual[:1]) <= set(seen):
        options[(*seen, *usual[:1])] = 0.05
    hulls = [(spans[0][0], spans[-1][1]), (spans[0][0], len(padded) - 1), (1, len(padded) - 1)]
    hulls += [(spans[0][0], end) for mark in ")]" if (end := padded.find(mark, spans[-1][1])) > 0]
    for hull in dict.fromkeys(hulls):
        # What follows the last item shown may be further items.
        may_go_on = any(mark in padded[hull[1] :] for mark in (*seen, *usual))
        for found in () if padded.startswith((*seen, *usual), hull[1]) else _programs(padded, hull):
            program = found._replace(cost=found.cost + 0.3 * may_go_on)
            for separators, cost in options.items():
                yield program.then(Program(cost, (Pieces(separators),))) if separators else program
                if separators and len(program.cuts) < 2:
                    yield from _trimmed_pieces(program.then(Program(cost, (Pieces(separators),))), padded, spans[0])
    for outline in dict.fromkeys([shape(sample.values[0])[:100], "number"]):
        yield Program(0.6, (Match(outline, 0),))


def _is_separator(gap: str, gaps: list[str]) -> bool:
    letters = "".join(filter(str.isalnum, gap))
    is_joining_word = letters.isalpha() and letters == letters.lower() and len(letters) <= 4
    return not letters or is_joining_word or (letters.isalpha() and gaps.count(gap) > 1)


def _trimmed_pieces(program: Program, padded: str, target: Span) -> Iterator[Program]:
    for piece in cut_spans(program.cuts, padded):
        if piece[0] <= target[0] and target[1] <= piece[1] and not _reached(padded, piece, target):
            for trim in sorted(_finish(padded, piece, target), key=lambda trim: trim.cost)[:4]:
                yield program.then(trim)


@lru_cache(maxsize=256)
def _programs(padded: str, target: Span) -> list[Program]:
    whole = (0, len(padded))
    programs = list(_finish(padded, whole, target))
    for step, span in _word_steps(padded, whole, target):
        if span != target and " " not in padded[span[0] : span[1]]:
            programs += [step.then(rest) for rest in _finish(padded, span, target)]
    return sorted(programs, key=lambda program: program.cost)[:_PROGRAMS_LISTED]


def _reached(padded: str, span: Span, target: Span) -> bool:
    return not padded[span[0] : target[0]].strip() and not padded[target[1] : span[1]].strip()


def _finish(padded: str, span: Span, target: Span) -> Iterator[Program]:
    """Programs of one or two steps from a span to the target inside it."""
    if _reached(padded, span, target):
        yield NOTHING
        if padded[target[0] : target[1]][:1].isdecimal():
            yield from (step for step, _ in _shape_steps(padded, span, target))
        return
    for first, narrower in _steps(padded, span, target):
        if _reached(padded, narrower, target):
            yield first
        if narrower != target:
            for second, last in _steps(padded, narrower, target):
                if _reached(padded, last, target):
                    yield first.then(second)


def _steps(padded: str, span: Span, target: Span) -> Iterator[tuple[Program, Span]]:
    """Single cuts that settle at least one edge of the target."""
    if padded[span[0] : target[0]].strip():
        yield from _marks_before(padded, span, target)
    if padded[target[1] : span[1]].strip():
        yield from _marks_after(padded, span, target)
    if not _reached(padded, span, target):
        yield from (
            (step, to) for step, to in _word_steps(padded, span, target) if to[0] == target[0] or to[1] == target[1]
        )
        yield from _shape_steps(padded, span, target)


def _marks_before(padded: str, span: Span, target: Span) -> Iterator[tuple[Program, Span]]:
    floor = max(span[0], target[0] - 60, padded.rfind("\n", 0, max(0, target[0] - 2)) + 1)
    for token in [*TOKEN.finditer(padded, floor, target[0])][-_MARK_TOKENS:]:
        spaced = token.start() > span[0] and padded[token.start() - 1] == " "
        for start in [token.start() - 1, token.start()] if spaced else [token.start()]:
            cost = 0.02 * (spaced and start == token.start())
            yield from _counted(After(padded[start : target[0]]), cost, padded, span, start, (target[0], span[1]))
    if (sign := padded[floor : target[0]].rstrip()[-1:]) in (":", "="):
        at = padded.rindex(sign, floor, target[0])
        yield from _counted(After(sign), -0.01, padded, span, at, (at + 1, span[1]))
    if first := TOKEN.match(padded, target[0], target[1]):
        yield from _counted(
            After(first[0], inclusive=True),
            0.15 + 0.3 * first[0].isalnum(),
            padded,
            span,
            target[0],
            (target[0], span[1]),
        )


def _marks_after(padded: str, span: Span, target: Span) -> Iterator[tuple[Program, Span]]:
    if padded.startswith(" \n", target[1]):
        yield from _counted(Before(" \n", optional=True), -0.05, padded, span, target[1], (span[0], target[1]))
        return
    ceiling = min(span[1], target[1] + 60)
    for token in takewhile(
        lambda token: token[0] != "\n", [*TOKEN.finditer(padded, target[1], ceiling)][:_MARK_TOKENS]
    ):
        spaced = token.end() < span[1] and padded[token.end()] == " "
        for end in [token.end() + 1, token.end()] if spaced else [token.end()]:
            # " point" should also find " points", but " - " is a surer mark than " -".
            cost = 0.02 * (spaced and (end == token.end()) != token[0].isalpha())
            yield from _counted(Before(padded[target[1] : end]), cost, padded, span, target[1], (span[0], target[1]))
        if token[0].endswith("s") and len(token[0]) > 3 and padded[target[1] - 1].isdecimal():
            singular = Before(padded[target[1] : token.end() - 1])
            yield from _counted(singular, -0.01, padded, span, target[1], (span[0], target[1]))
    if last := [*TOKEN.finditer(padded, max(target[0], target[1] - 20), target[1])][-1:]:
        mark = Before(last[0][0], inclusive=True)
        yield from _counted(mark, 0.15 + 0.1 * mark.mark.isalnum(), padded, span, last[0].start(), (span[0], target[1]))


def _counted(
    cut: After | Before, cost: float, padded: str, span: Span, at: int, result: Span
) -> Iterator[tuple[Program, Span]]:
    """The cut with its occurrence counted from the front, and from the back."""
    cost += 0.1 + 0.02 * len(TOKEN.findall(cut.mark)) + 0.4 * any(map(str.isdigit, cut.mark))
    forward = padded.count(cut.mark, span[0], at + len(cut.mark))
    backward = padded.count(cut.mark, at, span[1])
    for nth, extra in ((forward, 0.0), (-backward, 0.03)):
        counted = replace(cut, nth=nth)
        if 0 < abs(nth) <= _MAX_NTH and counted.narrow(padded, *span) == [result]:
            yield Program(cost + extra + (0.1 + 0.03 * abs(nth)) * (abs(nth) > 1), (counted,)), result


def _word_steps(padded: str, span: Span, target: Span) -> Iterator[tuple[Program, Span]]:
    words = word_spans(padded, *span)
    covering = [index for index, (start, end) in enumerate(words) if start < target[1] and target[0] < end]
    if not covering or len(covering) == len(words):
        return
    first, last, count = covering[0], covering[-1], len(words)
    for start, end in dict.fromkeys([(first + 1, last + 1), (first - count, last - count), (first + 1, last - count)]):
        reach = max(abs(start), abs(end))
        if reach <= 2 * _MAX_NTH:
            cost = 0.17 + 0.03 * reach + 0.1 * (end > start) + 0.02 * (start < 0)
            cost += 0.08 * (start == end and padded[target[0] : target[1]].isalpha())
            cost -= 0.1 * ((start, end) in ((1, 1), (-1, -1)) and kind(padded[target[0] : target[1]]) == "number")
            yield Program(cost, (Words(start, end),)), (words[first][0], words[last][1])


def _shape_steps(padded: str, span: Span, target: Span) -> Iterator[tuple[Program, Span]]:
    outline = shape(padded[target[0] : target[1]])
    if "9" not in outline or len(outline) > 24:
        return
    for name, cost in (("number", 0.3), (outline, 0.45)):
        found = Match(name, 0).narrow(padded, *span)
        if target in found:
            index = found.index(target)
            for nth in (index + 1, index - len(found)):
                yield Program(cost + 0.03 * (nth < 0) + 0.08 * (abs(nth) - 1), (Match(name, nth),)), target
