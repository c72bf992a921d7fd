"""Keeping a discovered wrapper's rules wherever new lessons have no quarrel with them.

Those rules have seen every record, and the learner sees only a few.
"""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from debye.learning.examples import Name
from debye.learning.lessons import Lessons, with_mandatory
from debye.learning.replay import rejected_starts, replay, shortfall
from debye.learning.site import Site
from debye.model.doubts import Doubt
from debye.model.records import Record, is_table, texts
from debye.pages.document import Document
from debye.wrapper.conditions import Condition
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Table
from debye.wrapper.wrapper import Wrapper, contents_of

_WORDING = 60


def keeping_rules(
    old: Contents, extracted: list[Record], taught: Lessons, learned: Wrapper, documents: Sequence[Document]
) -> Wrapper:
    """`extracted` is what the old rules give, and `learned` has all its rules new."""

    def records(contents: Contents) -> list[Record]:
        return [record for document in documents for record in Extractor(contents).texts(document.page).records]

    new, base = contents_of(learned), None if taught.count else old.records
    if base and taught.rejected:
        # New rules may also drop what is like the rejected records, but must otherwise give the old ones.
        is_narrower = _rows(records(new)) < _rows(extracted)
        base = None if is_narrower else _without(old, taught.rejected, documents)
    renewed = {name for example in taught.examples for name, _, _ in shortfall(example, extracted)}
    # A new column may stand above the old records, and not in them.
    for table in [_grafted(base, new.records, renewed, carry, ()) for carry in (False, True)] if base else []:
        table = with_mandatory(table, taught.mandatory)
        grafted = records(kept := replace(new, records=table, template=old.template))
        if not any(shortfall(example, grafted) for example in taught.examples):
            return Wrapper(kept, [doubt for doubt in learned.doubts if tuple(doubt.column.split(".")) in renewed])
    if (count := len(records(new))) == len(extracted):
        return learned
    message = f"All the rules were learned anew. They give {count} records, where the old gave {len(extracted)}."
    return Wrapper(new, [Doubt(message=message, column="", page=documents[0].page.name, record={}), *learned.doubts])


def _without(old: Contents, rejected: Sequence[Record], documents: Sequence[Document]) -> Table | None:
    """The old rules, passing over each rejected record by its longest value. None if that does not do it."""
    site = Site([Document(own.page, json_paths=old.json_paths, lines=old.lines) for own in documents], ())

    def offenders(table: Table) -> list[tuple[Name, int]]:
        rows = replay(site, table)
        return [start for reject in rejected for start in rejected_starts(site, rows, reject)]

    table = old.records
    wordings = [text for reject in rejected for text in texts(reject)]
    for name, start in (meant := offenders(table)):
        if not (words := max((text for text in wordings if text in site.text(start)), key=len, default="")):
            return None
        table = _with_condition(table, name, Condition("contains", words[:_WORDING], negated=True), ())
    before, after = ([row.record for page in replay(site, own) for row in page] for own in (old.records, table))
    is_exact = _rows(after) < _rows(before) and len(before) - len(after) <= len(meant)
    return table if is_exact and not offenders(table) else None


def _rows(records: Sequence[Record], above: str = "") -> set[str]:
    """Each record's own values, at any depth, with those of the records around it."""
    rows = set[str]()
    for record in records:
        own = above + repr({name: value for name, value in record.items() if not is_table(value)})
        rows.update([own], *(_rows(value, own) for value in record.values() if is_table(value)))
    return rows


def _with_condition(table: Table, name: Name, condition: Condition, own: Name) -> Table:
    """On the starts of the table of that name."""
    if own == name:
        starts = (replace(start, where=tuple(dict.fromkeys((*start.where, condition)))) for start in table.starts)
        return replace(table, starts=tuple(starts))
    inner = (_with_condition(c, name, condition, own + c.name) if isinstance(c, Table) else c for c in table.columns)
    return replace(table, columns=tuple(inner))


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
