"""How well values fit a column's profile."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from math import log

from debye.wrapper.profile import ColumnProfile
from debye.wrapper.traits import TRAITS, skeleton, traits_of

_WEIGHTS = (3.0, 2.0, 1.5, 1.0, 1.0, 1.0, 1.0)
_OTHER_SKELETON = 0.75
_SCALES = ("length", "words")
# How many forms a trait has among all the texts of a page, roughly.
_FORMS = (4, 30, 12, 6, 200, 200, 4)


class Typicality:
    """From 0 to 1. A trait in which the column's own values all differ counts for little."""

    def __init__(self, column: ColumnProfile) -> None:
        tables, weights = [], []
        for trait, weight in zip(TRAITS, _WEIGHTS, strict=True):
            shares = _shares(column, trait)
            usual = sum(share * shares.get(form, 0.0) for form, share in _plain_shares(column, trait).items())
            tables.append({form: min(1.0, share / usual) for form, share in shares.items() if usual})
            weights.append(weight * usual**0.5)
        self._earnings = [
            {form: found * weight / sum(weights) for form, found in table.items()}
            for table, weight in zip(tables, weights, strict=True)
        ]
        outlines = _plain_shares(column, "outline")
        is_rigid = "words" not in outlines and sum(outlines.values()) > 0.9 and len(outlines) <= 3
        self._skeletons = set(map(skeleton, outlines)) if is_rigid else None
        self._of_value = lru_cache(maxsize=None)(self._judge)

    def __call__(self, values: Sequence[str]) -> float:
        return sum(map(self._of_value, values)) / len(values)

    def _judge(self, value: str) -> float:
        traits = traits_of(value)
        earned: float = sum(map(dict.get, self._earnings, traits, repeat(0.0)))
        return earned * (_OTHER_SKELETON if self._skeletons and skeleton(traits[1]) not in self._skeletons else 1)


class Likelihood:
    """The mean log chance of values' forms in a column. `usual` is that of the column's own values."""

    def __init__(self, column: ColumnProfile) -> None:
        self._seen, self._unseen = _log_chances(column)
        forms = (((at, form), n) for at, trait in enumerate(TRAITS) for form, n in column.traits.get(trait, {}).items())
        self.usual = sum(count * self._seen.get(form, 0.0) for form, count in forms) / column.values
        self._of_value = lru_cache(maxsize=None)(self._judge)

    def __call__(self, values: Sequence[str]) -> float:
        return sum(map(self._of_value, values)) / len(values)

    def _judge(self, value: str) -> float:
        return sum(map(self._seen.get, enumerate(traits_of(value)), self._unseen))


def _log_chances(column: ColumnProfile) -> tuple[dict[tuple[int, str], float], list[float]]:
    """Of each form that the column had, by its trait's index; and for each trait, of any other form."""
    seen, others = dict[tuple[int, str], float](), []
    for at, trait in enumerate(TRAITS):
        unseen = max(1, 1 + column.values - sum(column.traits.get(trait, {}).values())) / (column.values + 2)
        other = max(unseen / _FORMS[at], 1e-4)
        seen |= {(at, form): log((1 - unseen) * share + other) for form, share in _shares(column, trait).items()}
        others.append(log(other))
    return seen, others


def _plain_shares(column: ColumnProfile, trait: str) -> dict[str, float]:
    return {form: count / max(1, column.values) for form, count in column.traits.get(trait, {}).items()}


def _shares(column: ColumnProfile, trait: str) -> dict[str, float]:
    """On a scale, a form lends some of its share to its neighbours."""
    plain = _plain_shares(column, trait)
    if trait not in _SCALES:
        return plain
    shares: dict[str, float] = {}
    for form, share in plain.items():
        for step, part in ((-2, 0.05), (-1, 0.25), (0, 0.4), (1, 0.25), (2, 0.05)) if form.isdecimal() else ():
            near = str(int(form) + step)
            shares[near] = shares.get(near, 0.0) + share * part
    return shares
