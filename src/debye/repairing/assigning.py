"""Giving each column of a table one rule, and no value to two columns."""

from collections.abc import Iterator
from itertools import combinations
from statistics import fmean

from msgspec.structs import replace

from debye.repairing.frames import Frame, Key
from debye.repairing.known import Row
from debye.repairing.sought import Sought
from debye.repairing.verdicts import Verdict, verdict_on
from debye.repairing.weighing import Evidence, weigh
from debye.wrapper.profile import Profile

_FILLED = 0.85
_ORDER = 0.12


def assign(options: list[list[Evidence]], profile: Profile | None, is_intact: bool) -> list[tuple[Evidence, Verdict]]:
    """The surest choose first, and no two columns take one value. Then the old order settles close calls."""
    judged = {e: v for own in options for e in own if (v := verdict_on(e, profile, is_intact))}
    chosen: dict[Sought, Evidence] = {}
    for evidence in sorted(judged, key=lambda evidence: -evidence.merit):
        if evidence.sought not in chosen and not any(_clash(evidence, other) for other in chosen.values()):
            chosen[evidence.sought] = evidence
    for _ in range(len(chosen)):
        if not (better := next(_reorderings(chosen, list(judged)), None)):
            break
        chosen |= {evidence.sought: evidence for evidence in better}
    return [(evidence, judged[evidence]) for evidence in chosen.values()]


def with_pairs(own: list[Evidence], frame: Frame, records: int, known: dict[Key, Row]) -> list[Evidence]:
    """A column may need two patterns: as it did before, or because only some records have changed."""
    if not own or (own[0].fill > _FILLED and (len(own[0].sought.old.patterns) < 2 or own[0].is_heir)):
        return own
    sought, best = own[0].sought, own[0].rule
    rules = (replace(best, patterns=best.patterns + other.rule.patterns) for other in own[1:] if other.look > 0.5)
    pairs = (weigh(sought, rule, frame, records, known) for rule in rules)
    better = [pair for pair in pairs if pair and pair.merit > own[0].merit + 0.05]
    if len(sought.old.patterns) < 2 and sought.profile.filled < sought.profile.records:
        # The gaps of an optional column may be real, so only known records can speak for filling them.
        better = [pair for pair in better if pair.agreeing > own[0].agreeing + 1]
    return sorted(better, key=lambda evidence: -evidence.merit) + own


def _clash(one: Evidence, other: Evidence) -> bool:
    """Whether they take the same text, although the columns were not made to."""
    ours, theirs = one.found.cells, other.found.cells
    # A text around another column's is most likely just the element that holds it.
    is_around = not one.is_heir and one.agreement < 0.4
    same = sum(
        theirs[key] == cell or (is_around and len(theirs[key][0]) > 3 and theirs[key][0] in cell[0])
        for key, cell in ours.items()
        if key in theirs
    )
    is_known = min(one.agreement, other.agreement) > 0.5 or (
        min(one.labelling, other.labelling) > 0.8 and ours == theirs
    )
    return same >= 0.8 * min(len(ours), len(theirs)) and not (one.is_old and other.is_old) and not is_known


def _reorderings(chosen: dict[Sought, Evidence], options: list[Evidence]) -> Iterator[tuple[Evidence, Evidence]]:
    """Pairs of columns that stand the other way round than they did, and would do nearly as well swapped."""
    for first, second in combinations(sorted(chosen.values(), key=lambda e: e.sought.profile.rank), 2):
        both = first.found.holders.keys() & second.found.holders.keys()
        if both and fmean(first.found.holders[key] > second.found.holders[key] for key in both) > 0.5:
            swapped = [
                next((e for e in options if e.sought is mine.sought and e.found.cells == theirs.found.cells), None)
                for mine, theirs in ((first, second), (second, first))
            ]
            if swapped[0] and swapped[1] and swapped[0].merit + swapped[1].merit + _ORDER > first.merit + second.merit:
                yield swapped[0], swapped[1]
