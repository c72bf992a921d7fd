"""How much speaks for a rule as a column's: known records, labels, the look of its values, and its past."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from math import log2
from statistics import fmean

from debye.indexing.folding import fold
from debye.pages.shapes import is_wordy
from debye.repairing.frames import Frame, Key, Yield
from debye.repairing.known import Row, is_among
from debye.repairing.sought import Sought
from debye.wrapper.patterns import Column
from debye.wrapper.sighting import spread

_VALUES_WEIGHED = 40
_RECORDS_COMPARED = 100


@dataclass(frozen=True, eq=False)
class Evidence:
    """`agreeing` of the `compared` known records have the value that the rule gives them. Shares are from 0 to 1."""

    sought: Sought
    rule: Column
    found: Yield
    look: float
    fill: float
    familiarity: float
    labelling: float
    other_label: str
    mark: str
    agreeing: float
    compared: int

    @property
    def is_old(self) -> bool:
        return self.rule == self.sought.old

    @property
    def is_heir(self) -> bool:
        return self.rule in (self.sought.old, self.sought.loosened)

    @property
    def has_old_mark(self) -> bool:
        return self.mark == self.sought.profile.mark and not self.mark.isalnum()

    @property
    def agreement(self) -> float:
        return self.agreeing / self.compared if self.compared else 0.0

    @property
    def merit(self) -> float:
        merit = (self.look + 0.5 * self.familiarity + 0.6 * self.labelling) * self.fill
        merit += (1.3 * self.agreement * self.fill - 0.3) * self.compared / (self.compared + 1)
        past = (
            0.03 * self.is_old
            + 0.15 * self.is_heir
            + 0.05 * (self.rule in self.sought.learned)
            + 0.1 * self.has_old_mark
        )
        past += 0.06 * (_tag(self.mark) == _tag(self.sought.profile.mark))
        first = self.rule.patterns[0]
        past += 0.08 * any((old.read, old.cut) == (first.read, first.cut) for old in self.sought.old.patterns)
        # A rule that takes the first of many matches may do so by chance.
        surplus = 0 if self.rule.many or self.is_heir else log2(max(1, self.found.matches / len(self.found.cells)))
        brittleness = 0 if self.is_heir else 0.02 * first.select.count(":nth") + len(first.select) / 5_000
        return merit + past * self.fill - 0.05 * min(surplus, 4) - brittleness


def weigh(sought: Sought, rule: Column, frame: Frame, records: int, known: Mapping[Key, Row]) -> Evidence | None:
    """`records` is how many of the frame's records have anything in them."""
    found, profile = frame.of(rule), sought.profile
    if not found.cells:
        return None
    values = spread([value for cell in found.cells.values() for value in cell], _VALUES_WEIGHED)
    contexts = [sought.roles.context(at) for at in found.holders.values()]
    then, now = max(0.01, profile.filled / max(1, profile.records)), min(1.0, len(found.cells) / max(1, records))
    fill = 1 - 0.8 * max(0.0, then - now) / then**0.5 - 0.4 * max(0.0, now - then)
    if rule.many and profile.values < 100 * profile.pages:
        lengths = (
            sum(map(len, found.cells.values())) / len(found.cells) / max(1, profile.values / max(1, profile.filled))
        )
        fill *= min(lengths, 1 / lengths) ** 0.2
    name = ".".join(rule.name)
    pairs = [(row[name], found.cells.get(key, [])) for key, row in known.items() if row[name] or key in found.cells]
    pairs = spread(pairs, _RECORDS_COMPARED)
    labels = Counter(context.header or context.label for context in contexts).most_common(1)
    is_labelled = len(contexts) > 1 and labels[0][1] >= 0.8 * len(contexts)
    labelling = fmean([*map(sought.labelling, contexts)] or [0.0])
    return Evidence(
        sought,
        rule,
        found,
        look=sought.typicality(values) * sought.variety(values),
        fill=fill,
        familiarity=sought.familiarity(values),
        labelling=max(labelling, 0.8) if rule.patterns[0].cut in sought.worded_cuts and labelling >= 0 else labelling,
        other_label=labels[0][0] if is_labelled and labels[0][0] not in sought.labels else "",
        mark=next((mark for mark, _ in Counter(context.mark for context in contexts).most_common(1)), ""),
        agreeing=sum(_shared(old, new) for old, new in pairs),
        compared=len(pairs),
    )


def _shared(old: list[str], new: list[str]) -> float:
    folded = {_unpunctuated(fold(value)) for value in new}
    shared = sum(_unpunctuated(value) in folded or is_among(value, new[:5]) for value in set(old))
    return min(1.0, 2 * shared / (len(folded) + len(set(old))))


def _unpunctuated(value: str) -> str:
    """A new template may set the same words with other signs between them. In a figure, the signs count."""
    return "".join(filter(str.isalnum, value)) if is_wordy(value) else value


def _tag(mark: str) -> str:
    return mark.partition(".")[0].partition("#")[0]
