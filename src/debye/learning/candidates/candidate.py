"""The one kind of thing that the learner chooses among, and how widely it looks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from debye.learning.ranking.evidence import Evidence, Scale, total

Rule = TypeVar("Rule")


@dataclass(eq=False)
class Candidate(Generic[Rule]):
    """A rule, with what it gives on the sample pages and its evidence.

    What the user said is a constraint: `wrong` counts what the rule gives against it, which no further pattern can
    undo, and `missing` what it fails to give. `rivals` are the candidates that a chosen one has beaten, best first.
    """

    rule: Rule
    scale: Scale
    terms: Sequence[Evidence]
    score: float
    wrong: int = 0
    missing: int = 0
    is_earlier: bool = False
    rivals: list["Candidate[Rule]"] = field(default_factory=list)

    def note(self, term: Evidence) -> None:
        self.terms = [*self.terms, term]
        self.score += self.scale(term)

    @property
    def evidence(self) -> dict[str, float]:
        return total(self.terms)

    def weighed(self) -> dict[str, float]:
        """What each piece of evidence adds to the score."""
        return {name: self.scale.weights.get(name, 0.0) * amount for name, amount in self.evidence.items()}

    @property
    def misses(self) -> int:
        return self.wrong + self.missing

    @property
    def rank(self) -> tuple[int, bool, float]:
        """Least first. An earlier wrapper's rule stands for as long as nothing that was said is against it."""
        return self.misses, not self.is_earlier, -self.score


def choose(options: Sequence[Candidate[Rule]]) -> Candidate[Rule]:
    best, *rivals = sorted(options, key=lambda option: option.rank)
    best.rivals = rivals
    return best


class Breadth(NamedTuple):
    """How many partial candidates go on at each step, and how far behind the best they may be.

    A candidate is not tried at all if, even with no fault in what it gives, it would be more than `slack` behind.
    Once so many columns' rules as `effort` have been judged, a search that has a table looks for no other.
    """

    placements: int = 3
    placement_margin: float = 4.0
    framings: int = 4
    framing_margin: float = 3.0
    tables: int = 3
    table_margin: float = 3.0
    readings: int = 5
    slack: float = 1.2
    witness_margin: float = 5.0
    cuts: int = 24
    selectors: int = 2
    features_a_set: int = 1
    rules_an_output: int = 2
    rivals: int = 8
    effort: int = 8_000
