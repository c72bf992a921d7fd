"""The fitted weights of a repair: for groups of elements, for columns, for records, and for the confidence."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, log
from typing import Literal, TypeVar

from debye.learning.candidates.candidate import Candidate
from debye.learning.ranking.evidence import Evidence, Scale, Setting, Weights, weights_of

Rule = TypeVar("Rule")
Part = Literal["groups", "columns", "records", "confidence"]
_SUREST = 0.998


class Model:
    def __init__(self, tables: Mapping[str, Mapping[str, Mapping[str, float]]]) -> None:
        self._weights = {part: Weights(table) for part, table in tables.items()}

    def scale(self, part: Part, *settings: Setting | None) -> Scale:
        return self._weights[part].scale(*settings)


@cache
def shipped_model() -> Model:
    return Model(weights_of(__package__))


def scored(rule: Rule, scale: Scale, *terms: Evidence) -> Candidate[Rule]:
    return Candidate(rule, scale, terms, sum(map(scale, terms)))


def chances(options: Sequence[Candidate[Rule]]) -> list[float]:
    """That each is the best of them. Scores are log-odds."""
    top = max(option.score for option in options)
    odds = [exp(option.score - top) for option in options]
    return [one / sum(odds) for one in odds]


def log_odds(chance: float) -> float:
    chance = min(_SUREST, max(1 - _SUREST, chance))
    return log(chance / (1 - chance))


def off(name: str, now: float, then: float) -> dict[str, float]:
    """How far an amount is below or above what it was, as a bounded logarithm."""
    ratio = log(max(now, 1e-3) / then) if then else 0.0
    return {f"{name}: {'more' if ratio > 0 else 'fewer'} (log)": min(3.0, abs(ratio))}
