"""Keeping a discovered wrapper's rules wherever new lessons have no quarrel with them.

Those rules have seen every record, and the learner sees only a few.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from debye.learning.examples import Name
from debye.learning.lessons import Lessons, with_mandatory
from debye.learning.replay import shortfall
from debye.model.doubts import Doubt
from debye.model.records import Record
from debye.pages.document import Document
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Table
from debye.wrapper.wrapper import Wrapper, contents_of


def keeping_rules(
    old: Contents, extracted: list[Record], taught: Lessons, learned: Wrapper, documents: Sequence[Document]
) -> Wrapper:
    """`extracted` is what the old rules give, and `learned` has all its rules new."""

    def records(contents: Contents) -> list[Record]:
        return [record for document in documents for record in Extractor(contents).texts(document.page).records]

    new = contents_of(learned)
    renewed = {name for example in taught.examples for name, _, _ in shortfall(example, extracted)}
    # A new column may stand above the old records, and not in them.
    for carry in () if taught.rejected or taught.count else (False, True):
        table = with_mandatory(_grafted(old.records, new.records, renewed, carry, ()), taught.mandatory)
        grafted = records(kept := replace(new, records=table, template=old.template))
        if not any(shortfall(example, grafted) for example in taught.examples):
            return Wrapper(kept, [doubt for doubt in learned.doubts if tuple(doubt.column.split(".")) in renewed])
    if (count := len(records(new))) == len(extracted):
        return learned
    message = f"All the rules were learned anew. They give {count} records, where the old gave {len(extracted)}."
    return Wrapper(new, [Doubt(message=message, column="", page=documents[0].page.name, record={}), *learned.doubts])


def _grafted(old: Table, new: Table, renewed: Collection[Name], carry: bool, above: Name) -> Table:
    """The old records and columns, with the `renewed` columns from the new table."""

    def taken(column: Column | Table) -> Column | Table:
        return replace(column, carry=True) if carry and isinstance(column, Column) else column

    newer = {column.name: column for column in new.columns}
    columns: list[Column | Table] = []
    for column in old.columns:
        path, other = above + column.name, newer.pop(column.name, None)
        if isinstance(column, Table) and isinstance(other, Table):
            columns.append(_grafted(column, other, renewed, carry, path))
        else:
            columns.append(taken(other) if other and path in renewed else column)
    columns += [taken(c) for name, c in newer.items() if any(r[: len(above + name)] == above + name for r in renewed)]
    return replace(old, columns=tuple(columns))
