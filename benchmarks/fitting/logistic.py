"""Logistic regression over named evidence, with a general weight for each name and an addition for each setting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from debye.learning.ranking.evidence import GENERAL, Evidence
from fitting.regression import Table

_NEGLIGIBLE = 0.03


class Observation(NamedTuple):
    source: str
    settings: tuple[str, ...]
    evidence: Evidence
    label: float
    weight: float


class Logistic:
    """`pulls` draw a general weight, and what a setting adds, towards its prior. A weight keeps its prior's sign."""

    def __init__(self, observations: Sequence[Observation], priors: Table, pulls: tuple[float, float]) -> None:
        self._keys = {(name, GENERAL): at for at, name in enumerate(priors)}
        columns, amounts, rows = [], [], [0]
        for _, settings, evidence, _, _ in observations:
            own = {name: amount for name, amount in evidence.items() if amount}
            for setting in (GENERAL, *settings):
                columns += [self._keys.setdefault((name, setting), len(self._keys)) for name in own]
                amounts += own.values()
            rows.append(len(columns))
        self.matrix = csr_matrix((np.array(amounts, float), columns, rows), shape=(len(observations), len(self._keys)))
        self.sources = np.array([one.source for one in observations])
        self.labels, self.weights = np.array([(one.label, one.weight) for one in observations], float).T
        self._priors = np.array([priors.get(name, {}).get(setting, 0.0) for name, setting in self._keys])
        self._pulls = np.array([pulls[setting != GENERAL] for _, setting in self._keys])

    def fit(self, without: Sequence[str] = ()) -> np.ndarray:
        weights, transposed = self.weights * ~np.isin(self.sources, without), self.matrix.T.tocsr()

        def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
            scores, away = self.matrix @ fitted, fitted - self._priors
            value = weights @ (np.logaddexp(0, scores) - self.labels * scores) + self._pulls @ away**2
            return value, transposed @ (weights * (expit(scores) - self.labels)) + 2 * self._pulls * away

        bounds = [(prior / 2 if prior > 0 else None, prior / 2 if prior < 0 else None) for prior in self._priors]
        return minimize(loss, self._priors, jac=True, method="L-BFGS-B", bounds=bounds).x

    def chances(self, fitted: np.ndarray) -> np.ndarray:
        return expit(self.matrix @ fitted)

    def table(self, fitted: np.ndarray) -> dict[str, dict[str, float]]:
        table: dict[str, dict[str, float]] = {}
        for (name, setting), weight in sorted(zip(self._keys, fitted, strict=True)):
            if abs(weight) >= _NEGLIGIBLE:
                table.setdefault(name, {})[setting] = round(float(weight), 2)
        return table
