"""Saying what became of each column."""

from collections.abc import Collection, Iterator, Sequence

from debye.model.records import Record, paths_and_texts
from debye.model.repairs import Repair
from debye.repairing.relearning import Relearned
from debye.repairing.verdicts import Verdict
from debye.wrapper.describing import describe_column
from debye.wrapper.file import Contents
from debye.wrapper.patterns import columns_by_name

_VALUES_SHOWN = 3
_GONE = Verdict("medium", "no value on these pages fits it")
_UNSEEN = Verdict("medium", "it was optional, and these pages do not have it")


def account(
    old: Contents, result: Relearned, known: Sequence[Record], unseen: Collection[str] = ()
) -> Iterator[Repair]:
    before, after = _values(known), _values(result.records)
    rules = columns_by_name(result.contents.records)
    for name, column in columns_by_name(old.records).items():
        verdict, new = result.fit.verdicts.get(name), rules[name]
        state = "unseen" if name in unseen else "gone" if not verdict else "kept" if new == column else "repaired"
        confidence, basis = verdict or (_UNSEEN if name in unseen else _GONE)
        yield Repair(
            column=name,
            state=state,
            confidence=confidence,
            basis=basis,
            old_rule=describe_column(column) if column.patterns else "",
            new_rule=describe_column(new) if new.patterns else "",
            old_values=tuple(before.get(name, ()))[:_VALUES_SHOWN],
            new_values=tuple(after.get(name, ()))[:_VALUES_SHOWN],
        )


def _values(records: Sequence[Record]) -> dict[str, dict[str, None]]:
    values: dict[str, dict[str, None]] = {}
    for name, text in (pair for record in records for pair in paths_and_texts(record)):
        values.setdefault(name, {})[str(text)] = None
    return values
