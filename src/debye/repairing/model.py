"""The fitted weights of a repair: for groups of elements, for columns, for records, and for the confidence."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import exp, log
from typing import Literal, TypeVar

from debye.learning.candidates.candidate import Candidate
from debye.learning.ranking.evidence import GENERAL, Evidence, Scale

Rule = TypeVar("Rule")
Part = Literal["groups", "columns", "records", "confidence"]
# Known records are on the pages; a record is a page; the column is a list; there is no old rule; the table is inner.
Setting = Literal["known", "page", "list", "new", "inner", "draft"]
_SUREST = 0.998


class Model:
    def __init__(self, tables: Mapping[str, Mapping[str, Mapping[str, float]]]) -> None:
        self._tables = tables
        self._scales: dict[tuple[str, ...], Scale] = {}

    def scale(self, part: Part, *settings: Setting | None) -> Scale:
        key = (part, GENERAL, *sorted(setting for setting in settings if setting))
        if key not in self._scales:
            self._scales[key] = Scale(self._tables[part], key[1:])
        return self._scales[key]


@cache
def shipped_model() -> Model:
    return Model(json.loads(files(__package__).joinpath("weights.json").read_bytes()))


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
