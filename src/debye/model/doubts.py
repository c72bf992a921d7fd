"""What the learner is unsure of."""

from dataclasses import dataclass

from debye.model.records import Record


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """`column` is dotted for an inner one, and empty when the doubt is about which records there are.

    Giving `record`, corrected, as a further example (or rejecting it) settles the doubt. `choices` are the values
    between which the learner wavers, with None for no value.
    """

    message: str
    column: str
    page: str
    record: Record
    choices: tuple[str | None, ...] = ()

    def __str__(self) -> str:
        return self.message
