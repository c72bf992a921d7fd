"""A learned table with what it finds on the sample, and how good that is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import pow

from debye.learning.bitsets import Segments
from debye.learning.evidence import Found
from debye.learning.examples import Name
from debye.learning.placement import Placed
from debye.learning.single_values import Trial
from debye.wrapper.patterns import Table

_PER_MISS = 0.3
_PLAIN_RULE = 0.45


@dataclass
class Learned:
    """`misses` counts the examples' demands that it does not meet. `borderline` is a start that is in doubt."""

    table: Table
    records: Segments
    cells: dict[Name, dict[int, Found]] = field(default_factory=dict)
    misses: int = 0
    score: float = 0.0
    strain: float = 0.0
    rivals: dict[Name, list[Trial]] = field(default_factory=dict)
    inner: dict[Name, "Learned"] = field(default_factory=dict)
    borderline: int | None = None

    @property
    def rank(self) -> float:
        return (max(0.0, self.score) + 0.1) * pow(_PER_MISS, min(self.misses + 0.5 * self.strain, 100))

    def filled(self) -> list[int]:
        return sorted({index for cells in self.cells.values() for index in cells})


def strain(rule_costs: Iterable[float]) -> float:
    """How contrived rules are. Any framing can fit the examples with enough of them, but the right one needs few."""
    costs = list(rule_costs)
    return sum(max(0.0, cost - _PLAIN_RULE) for cost in costs) + 0.3 * len(costs[1:])


def column_weights(names: Sequence[Name], examples: Sequence[Placed]) -> dict[Name, float]:
    """Shares that add up to 1. A column that some example lacks says little about a record that lacks it."""
    weights = {name: 1.0 if all(name in placed.example.names for placed in examples) else 0.2 for name in names}
    return {name: weight / sum(weights.values()) for name, weight in weights.items()}


def worth(fullness: float) -> float:
    """What a record earns: nothing until it has half of what it should."""
    return max(-0.05, fullness - 0.5)


def score(learned: Learned, examples: Sequence[Placed], carried: frozenset[Name]) -> float:
    weights = column_weights([name for name in learned.cells if name not in carried], examples)
    total = 0.0
    for index in learned.filled():
        found = ((weight, learned.cells[name].get(index)) for name, weight in weights.items())
        total += worth(sum(weight * min(1.0, value.resemblance + 0.15) for weight, value in found if value))
    return total
