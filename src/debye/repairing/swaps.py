"""Undoing a swap that a check has found, so that the search for rules begins at the right elements."""

from collections.abc import Sequence

from msgspec.structs import replace

from debye.checking.findings import Finding
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, columns_by_name, with_columns


def unswapped(contents: Contents, findings: Sequence[Finding]) -> Contents:
    """Each column keeps its cuts and takes the other's elements. Its label may or may not have moved with it."""
    pairs = {finding.column: finding.other_column for finding in findings if finding.kind == "swapped"}
    pairs |= {second: first for first, second in pairs.items()}
    old = columns_by_name(contents.records)
    records = with_columns(contents.records, {name: _moved(old[name], old[other]) for name, other in pairs.items()})
    if (profile := contents.profile) is not None:
        unplaced = {name: replace(profile.columns[name], label="", header="", mark="") for name in pairs}
        profile = replace(profile, columns=profile.columns | unplaced)
    return replace(contents, records=records, profile=profile)


def _moved(column: Column, other: Column) -> Column:
    own = column.patterns[0]
    return replace(column, patterns=tuple(replace(own, select=p.select, where=p.where) for p in other.patterns))
