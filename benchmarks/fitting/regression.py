"""A log-linear model of choices: the weights under which the options that were right are likeliest."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from debye.learning.ranking.evidence import GENERAL, PLACING
from fitting.choices import Lesson

Table = Mapping[str, Mapping[str, float]]
# An option whose F1 is 0.1 below the best one's counts 1/e as much.
SHARPNESS = 10.0
# How strongly a weight is drawn to its prior: a general one, what a setting adds to it, and one of placing.
PULL, SETTING_PULL, PLACING_PULL = 2.0, 8.0, 20.0
_NEGLIGIBLE = 0.03


def _bounds(prior: Mapping[str, float], setting: str) -> tuple[float | None, float | None]:
    """A fault never turns into a merit, or a merit into a fault, because a few sources happened to go that way."""
    is_added = setting not in (GENERAL, PLACING)
    sign = prior.get(GENERAL if is_added else setting, 0.0)
    limit = prior.get(setting, 0.0) - sign / 2 if is_added else sign / 2
    return (limit if sign > 0 else None, limit if sign < 0 else None)


class Choices:
    """All the options of some lessons as one sparse matrix."""

    def __init__(self, lessons: Sequence[Lesson], priors: Table) -> None:
        self.keys = {
            (name, setting): at for at, (name, setting) in enumerate((n, s) for n in priors for s in priors[n])
        }
        columns, amounts, rows, labels, sizes = [], [], [0], [], []
        per_source = Counter(lesson.source for lesson in lessons)
        self.sources, self.kinds, weights = [], [], []
        for lesson in lessons:
            for choice in lesson.choices:
                self.sources.append(lesson.source)
                self.kinds.append(choice.kind)
                weights.append(choice.weight * (4 / per_source[lesson.source]) ** 0.5)
                sizes.append(len(choice.options))
                for label, settings, evidence in choice.options:
                    for setting in settings:
                        columns += [self.keys.setdefault((name, setting), len(self.keys)) for name in evidence]
                        amounts += evidence.values()
                    rows.append(len(columns))
                    labels.append(label)
        self.matrix = csr_matrix((np.array(amounts, float), columns, rows), shape=(len(labels), len(self.keys)))
        self.weights, self.sizes = np.array(weights), np.array(sizes)
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.regrets = np.repeat(np.maximum.reduceat(np.array(labels), self.firsts), self.sizes) - labels
        self.priors = np.array([priors.get(name, {}).get(setting, 0.0) for name, setting in self.keys])

        self._bounds = [_bounds(priors.get(name, {}), setting) for name, setting in self.keys]

    def _softmax(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each option's probability in its choice, and each choice's log-sum."""
        tops = np.maximum.reduceat(scores, self.firsts)
        odds = np.exp(scores - np.repeat(tops, self.sizes))
        sums = np.add.reduceat(odds, self.firsts)
        return odds / np.repeat(sums, self.sizes), tops + np.log(sums)

    def fit(self, without: frozenset[str] = frozenset()) -> np.ndarray:
        """On all but some sources."""
        weights = self.weights * [source not in without for source in self.sources]
        each, transposed = np.repeat(weights, self.sizes), self.matrix.T.tocsr()
        pulls = np.array(
            [{GENERAL: PULL, PLACING: PLACING_PULL}.get(setting, SETTING_PULL) for _, setting in self.keys]
        )

        def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
            scores, away = self.matrix @ fitted, fitted - self.priors
            (given, every), (wanted, right) = self._softmax(scores), self._softmax(scores - SHARPNESS * self.regrets)
            return weights @ (every - right) + pulls @ away**2, transposed @ (
                each * (given - wanted)
            ) + 2 * pulls * away

        return minimize(loss, self.priors, jac=True, method="L-BFGS-B", bounds=self._bounds).x

    def regret(self, fitted: np.ndarray) -> np.ndarray:
        """For each choice, the F1 that its top option loses against the best one."""
        scores = self.matrix @ fitted
        return np.array(
            [self.regrets[a + scores[a : a + n].argmax()] for a, n in zip(self.firsts, self.sizes, strict=True)]
        )

    def table(self, fitted: np.ndarray) -> Table:
        table: dict[str, dict[str, float]] = {}
        for (name, setting), weight in sorted(zip(self.keys, fitted, strict=True)):
            row = table.setdefault(name, {})
            if abs(weight) >= _NEGLIGIBLE:
                row[setting] = round(float(weight), 2)
        return table
