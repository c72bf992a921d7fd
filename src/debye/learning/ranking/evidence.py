"""Evidence is named amounts, and a score is their weighted sum."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from math import log1p
from typing import Any, Literal

Evidence = Mapping[str, float]
# Where a piece of evidence may count for more or less than it does in general.
# The last two are of a repair: known records are on the pages, and a column has no old rule.
Setting = Literal["text", "page", "few", "list", "starts", "inner", "draft", "known", "new"]
GENERAL = "all"
# Placing has no rule to judge yet, so its weights stand alone.
PLACING = "placing"


def total(terms: Iterable[Evidence]) -> dict[str, float]:
    summed: dict[str, float] = {}
    for term in terms:
        for name, amount in term.items():
            if amount:
                summed[name] = summed.get(name, 0.0) + amount
    return summed


def faults(name: str, count: int, among: int) -> dict[str, float]:
    """Both the share and the number count: one fault in a hundred records is still one more than none."""
    return {name: min(1.0, count / max(1, among)), f"{name} (log count)": log1p(count)} if count > 0 else {}


class Scale:
    """The weights that hold in some settings."""

    def __init__(self, table: Mapping[str, Mapping[str, float]], settings: tuple[str, ...]) -> None:
        self.settings = settings
        self.weights = {name: sum(row.get(one, 0.0) for one in settings) for name, row in table.items()}

    def __call__(self, evidence: Evidence) -> float:
        score, weight = 0.0, self.weights.get
        for name, amount in evidence.items():
            score += weight(name, 0.0) * amount
        return score


class Weights:
    """For each piece of evidence, its general weight and what each setting adds to it."""

    def __init__(self, table: Mapping[str, Mapping[str, float]]) -> None:
        self.table = table
        self.placing = Scale(table, (PLACING,))
        self._scales: dict[tuple[str, ...], Scale] = {}

    def scale(self, *settings: Setting | None) -> Scale:
        key = (GENERAL, *sorted(setting for setting in settings if setting))
        if key not in self._scales:
            self._scales[key] = Scale(self.table, key)
        return self._scales[key]


def weights_of(package: str) -> Any:
    """The fitted tables that ship in a package."""
    return json.loads(files(package).joinpath("weights.json").read_bytes())


@cache
def shipped_weights() -> Weights:
    return Weights(weights_of(__package__))
