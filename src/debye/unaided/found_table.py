"""A table that `debye.tables` lists."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from debye.model.records import Record
from debye.model.wording import counted
from debye.unaided.raw import RawTable
from debye.wrapper.wrapper import Wrapper

_PREVIEWED = 3


class FoundTable(Wrapper):
    """A wrapper for one set of records on some pages. Its rules are learned when it is first used as one.

    `kind` is "list", "table", "page", "labels", "JSON-LD", "microdata", "JSON" or "XML", and `title` what the page
    calls it, if anything. `size` counts its records on the sample pages, and `preview` has the first three.
    `columns` are dotted names, and `more_columns` counts those that only `all_columns` would add.
    """

    def __init__(self, table: RawTable, more_columns: int, learn: Callable[[], Wrapper]) -> None:
        records = [record for record in table.records() if record]
        self.kind: str = table.kind
        self.title = table.label
        self.size = len(records)
        self.columns = [name for name, _ in table.named_columns()]
        self.more_columns = more_columns
        self.preview: list[Record] = deepcopy(records[:_PREVIEWED])
        self._learn: Callable[[], Wrapper] | None = learn

    def __getattr__(self, name: str) -> Any:
        """Python asks this only for what the object lacks, which at first is all that a wrapper holds."""
        if name.startswith("_") and not name.endswith("_") and (learn := vars(self).get("_learn")):
            vars(self).update(vars(learn()), _learn=None)
        return object.__getattribute__(self, name)

    def __repr__(self) -> str:
        return f"<debye.FoundTable, {self.kind} of {counted(self.size, 'record')}: {', '.join(self.columns)}>"
