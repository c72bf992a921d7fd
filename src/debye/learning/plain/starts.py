"""Learning which lines start records: those like the examples' first, and that deal their other lines out evenly."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from debye.learning.bitsets import Gains, Segments, members, range_mask, to_mask
from debye.learning.plain.filters import Filter, distinct, filters_of
from debye.learning.plain.sheet import Line, Sheet
from debye.learning.plain.shown import Model

_ALIKE = 0.45
_KIN = 0.7
_BEAM = 5
_DEPTH = 3


class Block(NamedTuple):
    """An example's first line, its other lines with a single value each, and the last line that it reaches."""

    first: Model
    others: list[Model]
    last: int


class LineStarts(NamedTuple):
    filters: list[Filter]
    gains: dict[int, float]

    @property
    def mask(self) -> int:
        return to_mask({at for option in self.filters for at in members(option.mask)})


def highest_likeness(sheet: Sheet, models: Sequence[Model]) -> dict[int, float]:
    scores = [sheet.likeness(model.line, model.values) for model in models]
    return dict(zip(scores[0], map(max, scores[0].values(), *(s.values() for s in scores)), strict=True))


def kin(sheet: Sheet, model: Model) -> int:
    return to_mask([at for at, score in sheet.likeness(model.line, model.values).items() if score > _KIN])


def learn_line_starts(
    sheet: Sheet, blocks: Sequence[Block], barred: Collection[int], verdicts: Mapping[int, float]
) -> LineStarts:
    wanted = list(dict.fromkeys(block.first.line.at for block in blocks))
    inner = [at for block in blocks for at in range(block.first.line.at + 1, block.last + 1) if at in sheet.lines]
    unwanted = [at for at in dict.fromkeys([*barred, *inner]) if at in sheet.lines and at not in wanted]
    like = highest_likeness(sheet, [block.first for block in blocks])
    # What is optional in a line comes last, so one that begins with the same figures is likely a record too.
    openings = {_opening(block.first.line) for block in blocks}
    openings = {opening for opening in openings if set(opening[2:]) - {"word", ":"}}
    bonus = {at: 0.4 * (_opening(line) in openings) for at, line in sheet.lines.items()}
    gains = {at: max(-1.0, min(0.7, 2.5 * (score - _ALIKE) + bonus[at])) for at, score in like.items()}
    rivals = sorted(unwanted, key=lambda at: (at not in barred, -like[at]))[:12]
    if rivals:
        unlike = highest_likeness(sheet, [Model(sheet.lines[at], ()) for at in rivals])
        gains = {at: max(-1.0, min(gain, 0.1 + 3 * (like[at] - unlike[at]))) for at, gain in gains.items()}
    heads = _block_heads(sheet, blocks)
    gains |= {at: max(gains[at], -0.1) for at in heads} | _reordered(sheet, blocks, heads, gains)
    gains |= verdicts
    earns = _objective(sheet, blocks, gains, to_mask(wanted), to_mask(unwanted))
    chosen: list[Filter] = []
    matched = 0
    models = [block.first for block in blocks]
    for _ in range(len(blocks) + 2):
        uncovered = [model for model in models if not matched >> model.line.at & 1]
        passed_over = [at for at in gains if gains[at] > 0.5 and not matched >> at & 1 and at not in unwanted]
        if not uncovered and not passed_over:
            break
        model = uncovered[0] if uncovered else _as_model(sheet, max(passed_over, key=gains.__getitem__))
        best = _search(sheet, model, gains, earns, matched)
        if not uncovered and earns(best.mask | matched) - earns(matched) < 0.6 * best.cost + 0.1:
            break
        chosen.append(best)
        matched |= best.mask
    return LineStarts(chosen, gains)


def _block_heads(sheet: Sheet, blocks: Sequence[Block]) -> list[int]:
    """The lines that head an indented block, or else a paragraph, if that is what the examples are."""
    depths = {block.first.line.attr("indent") for block in blocks}
    others = [int(model.line.attr("indent")) for block in blocks for model in block.others]
    if len(depths) == 1 and min(others, default=0) > int(depth := depths.pop()):
        return [at for at, line in sheet.lines.items() if line.attr("indent") == depth]
    heads = sheet.site.select(":is(blank, rule) + line").positions
    is_paragraph = others and _dividers(sheet, blocks) and all(block.first.line.at in heads for block in blocks)
    return sorted(heads) if is_paragraph else []


def _reordered(sheet: Sheet, blocks: Sequence[Block], heads: list[int], gains: Mapping[int, float]) -> dict[int, float]:
    """A block that opens with one of a record's later lines starts there, and not at its line like the first."""
    later = reduce(or_, (kin(sheet, model) for block in blocks for model in block.others), 0)
    moved: dict[int, float] = {}
    for head, end in zip(heads, [*heads[1:], len(sheet.site.elements)], strict=False):
        if later >> head & 1 and gains[head] < 0:
            usual = [at for at in range(head, end) if gains.get(at, 0) > 0.5]
            moved |= {head: gains[usual[0]], usual[0]: -1.0} if len(usual) == 1 else {}
    return moved


def _dividers(sheet: Sheet, blocks: Sequence[Block]) -> int:
    """If no example has a blank line or a rule inside it, a value beyond one is another record's."""
    mask = sheet.site.select("blank, rule").mask
    return 0 if any(mask & range_mask(block.first.line.at, block.last) for block in blocks) else mask


def _opening(line: Line) -> tuple[str, ...]:
    return line.attr("indent"), line.attr("table"), *line.attr("outline").split()[:3]


def _as_model(sheet: Sheet, at: int) -> Model:
    return Model(sheet.lines[at], ())


def _objective(
    sheet: Sheet, blocks: Sequence[Block], gains: Mapping[int, float], wanted: int, unwanted: int
) -> Callable[[int], float]:
    pages, total = sheet.site.pages, Gains(gains)
    fullest = max(blocks, key=lambda block: len(block.others)).others
    parts = list(dict.fromkeys(kin(sheet, model) for model in fullest[:: 1 + len(fullest) // 6]))
    scale = max(1, sum(gain > 0 for gain in gains.values()), *(part.bit_count() for part in parts[:1])) ** 0.4
    inner = reduce(or_, parts, 0) & to_mask([at for at, gain in gains.items() if gain < -0.1])
    openings = to_mask(pages.starts) | _dividers(sheet, blocks)
    known: dict[int, float] = {}

    def earns(mask: int) -> float:
        if mask not in known:
            # Subtracting the starts borrows up to the first of a part's lines in each record.
            edges = mask | openings | 1 << len(sheet.site.elements)
            own = [part & ~(mask & inner) for part in parts]
            dealt = sum((part & ~((part | edges >> 1) - mask)).bit_count() for part in own)
            score = (total.total(mask) + 1.3 * dealt / max(1, len(parts)) - (mask & inner).bit_count()) / scale
            known[mask] = score + (mask & wanted).bit_count() - 3 * scale * (mask & unwanted).bit_count() ** 0.5
        return known[mask]

    return earns


def _search(
    sheet: Sheet, model: Model, gains: Mapping[int, float], earns: Callable[[int], float], matched: int
) -> Filter:
    """The filter for the model's line that adds most to the lines that are `matched` already."""
    filters = filters_of(sheet, model)
    negations: dict[int, list[Filter]] = {}

    def score(option: Filter) -> float:
        return earns(option.mask | matched) - 0.6 * option.cost

    def mends(option: Filter) -> list[Filter]:
        worst = min(members(option.mask), key=gains.__getitem__)
        if gains[worst] >= 0:
            return []
        if worst not in negations:
            negated = (other.negation(sheet) for other in filters_of(sheet, _as_model(sheet, worst)))
            negations[worst] = [other for other in negated if other.mask >> model.line.at & 1]
        return negations[worst]

    beam = sorted(filters, key=score, reverse=True)[:_BEAM]
    best = beam[0]
    for _ in range(_DEPTH - 1):
        grown = distinct(option.both(other) for option in beam for other in [*filters, *mends(option)])
        beam = sorted(grown, key=score, reverse=True)[:_BEAM]
        best = max(best, beam[0], key=score)
    return best


def records_from(sheet: Sheet, starts: int, is_one_line: bool) -> Segments:
    site, positions = sheet.site, members(starts)
    following = [*positions[1:], len(site.elements)]
    return Segments(
        (at, site.ends[at] if is_one_line else min(later, site.ends[site.parents[at]]))
        for at, later in zip(positions, following, strict=False)
    )
