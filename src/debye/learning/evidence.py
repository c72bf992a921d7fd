"""What the examples say about a column, and what a pattern finds for it."""

from dataclasses import dataclass
from typing import NamedTuple

from debye.learning.spots import PageText, Spot


@dataclass(frozen=True, eq=False)
class Case:
    """One example's word on one column: its values, or none if it is absent. `claimed` are other columns' spots."""

    record: int
    page: PageText
    values: list[str]
    spots: list[Spot]
    claimed: frozenset[Spot]


class Found(NamedTuple):
    at: int
    values: list[str]
    resemblance: float
