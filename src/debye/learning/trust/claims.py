"""A wrapper claims that each column is right, and each set of records. Suspects are where a claim may fail."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log2
from typing import Literal, NamedTuple, TypeVar

from debye.learning.candidates.candidate import Candidate
from debye.learning.examples.example import Name
from debye.learning.ranking.evidence import Evidence, Setting, total
from debye.learning.trust.view import View
from debye.model.doubts import Choice
from debye.model.records import Record

Rule = TypeVar("Rule")
Kind = Literal["value", "record", "left out"]
# Of two places with an example's value one must be taken, and of two corrections the smaller. Neither is more right.
_TIE_BREAKERS = ("spot: not where it was placed", "spot: a later copy", "cells: changed", "table: records changed")
# Scores are log-odds.
_CLOSENESS = {"level": 0.5, "close": 1.5, "near": 3.0, "distant": 6.0, "remote": 12.0}


class Instance(NamedTuple):
    """A cell or a record, with the signs that it shows. `own` is a record that the wrapper does not give."""

    at: int
    signs: frozenset[str]
    own: Record | None = None


@dataclass(eq=False)
class Suspect:
    """Instances with the same signs, which one question may settle. `share` is theirs of the table's records."""

    kind: Kind
    instances: list[Instance]
    share: float
    evidence: Evidence


@dataclass(eq=False)
class Claim:
    """`name` is a column's in its table, or None for the table's records. `choices` are for the cell at a position."""

    view: View
    name: Name | None
    settings: Sequence[Setting | None]
    evidence: Evidence
    suspects: list[Suspect]
    choices: Callable[[int], list[Choice]] = lambda _: []

    @property
    def column(self) -> str:
        return ".".join(self.view.path + (self.name or ()))


def grouped(kind: Kind, instances: Iterable[Instance], among: int, context: Evidence) -> list[Suspect]:
    groups: dict[frozenset[str], list[Instance]] = {}
    for instance in instances:
        groups.setdefault(instance.signs, []).append(instance)
    suspects = []
    for signs, own in groups.items():
        share = min(1.0, len(own) / max(1, among))
        evidence = {**context, **dict.fromkeys(sorted(signs), 1.0)}
        evidence |= {f"{kind}: any": 1.0, f"{kind}: share with the same signs": share}
        evidence[f"{kind}: others with the same signs (log)"] = log2(len(own))
        suspects.append(Suspect(kind, own, share, evidence))
    return suspects


def merit(candidate: Candidate[Rule]) -> float:
    return sum(amount for name, amount in candidate.weighed().items() if not name.startswith(_TIE_BREAKERS))


def stand_in(chosen: Candidate[Rule], output: Callable[[Rule], object]) -> Candidate[Rule]:
    """A rule that was kept has no evidence of its own, so the best fresh one speaks for it: if possible, its equal."""
    if not chosen.is_earlier or not chosen.rivals:
        return chosen
    own = output(chosen.rule)
    return next((rival for rival in chosen.rivals if output(rival.rule) == own), chosen.rivals[0])


def rivals_of(chosen: Candidate[Rule], model: Candidate[Rule], reach: str) -> list[tuple[float, Rule]]:
    """Those that fit the examples as well, each with how far behind it is, nearest first."""
    best = merit(model)
    gaps = [(best - merit(one), one.rule) for one in chosen.rivals if one.misses <= chosen.misses]
    return sorted((pair for pair in gaps if pair[0] < _CLOSENESS[reach]), key=lambda pair: pair[0])


def closeness(gap: float, deed: str, reach: str = "remote") -> Iterator[str]:
    """The signs for a rival that does something else. One that is close is near too."""
    return (f"rival: a {word} one {deed}" for word, most in _CLOSENESS.items() if gap < most <= _CLOSENESS[reach])


def scores_by_family(candidate: Candidate[Rule], title: str) -> dict[str, float]:
    """The ranking's score in parts, such as all that it says of the cuts."""
    parts = total({name.partition(":")[0]: amount} for name, amount in candidate.weighed().items())
    return {f"{title}: score of {family!r}": max(-6.0, min(6.0, amount)) / 2 for family, amount in parts.items()}
