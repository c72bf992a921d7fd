"""Saying what became of each column."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from debye.model.records import Record, paths_and_texts
from debye.model.repairs import Repair
from debye.wrapper.describing import describe_column
from debye.wrapper.patterns import Column

_VALUES_SHOWN = 3
_GONE = ("medium", "no value on these pages fits it")
_UNSEEN = ("medium", "it was optional, and these pages do not have it")


class Side(NamedTuple):
    """Rules by dotted name, and records, from before or after."""

    rules: Mapping[str, Column]
    records: Sequence[Record]

    def rule(self, name: str) -> str:
        return describe_column(self.rules[name]) if name in self.rules and self.rules[name].patterns else ""

    def values(self) -> dict[str, dict[str, None]]:
        values: dict[str, dict[str, None]] = {}
        for name, text in (pair for record in self.records for pair in paths_and_texts(record)):
            values.setdefault(name, {})[str(text)] = None
        return values


def account(
    old: Side, new: Side, verdicts: Mapping[str, tuple[str, str]], unseen: Collection[str] = ()
) -> Iterator[Repair]:
    """`verdicts` has the confidence and its basis for each column that was found."""
    before, after = old.values(), new.values()
    for name in old.rules:
        verdict, is_same = verdicts.get(name), old.rule(name) == new.rule(name)
        state = "unseen" if name in unseen else "gone" if not verdict else "kept" if is_same else "repaired"
        confidence, basis = verdict or (_UNSEEN if name in unseen else _GONE)
        yield Repair(
            column=name,
            state=state,
            confidence=confidence,
            basis=basis,
            old_rule=old.rule(name),
            new_rule=new.rule(name),
            old_values=tuple(before.get(name, ()))[:_VALUES_SHOWN],
            new_values=tuple(after.get(name, ()))[:_VALUES_SHOWN],
        )
