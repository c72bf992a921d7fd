"""All that is known of a table from before the change: its rules, its profile and its known records."""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from debye.checking.findings import Finding
from debye.model.records import Record, rows_at, texts
from debye.repairing.known import KnownRows, plain
from debye.repairing.sought import Sought
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Table, all_patterns
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.profiling import profile_of_records

Name = tuple[str, ...]
_VALUES_PROFILED = 100
_ROWS_COMPARED = 10
_RECORDS_PROFILED = 300


class Past:
    """`findings` are the check's on the changed pages. Without old rules, as for another site, the wrapper `is_new`.

    The first so many of the known records are `examples`, whose lists and inner tables may be cut short.
    """

    def __init__(
        self, old: Contents, known: Sequence[Record], findings: Sequence[Finding] = (), examples: int = 0
    ) -> None:
        self.old, self.known, self.findings, self.examples = old, known, findings, examples
        self.is_new, self.is_sound = not any(all_patterns(old.records)), bool(old.profile) and not findings
        own = profile_of_records(known[-_RECORDS_PROFILED:])
        self.profiles = own | (old.profile.columns if old.profile else {})
        self.profiles |= {name: one for name, one in own.items() if one.values and not self.profiles[name].values}
        self.root = PastTable(self, old.records, ())
        self.columns = [sought for table in self.tables() for sought in table.columns]

    def tables(self) -> list["PastTable"]:
        """Outer before inner."""
        tables = [self.root]
        for table in tables:
            tables += table.inner.values()
        return tables


class PastTable:
    """`per_outer` is how many records an outer one or a page had if it had any, and `usual_fill` how many had.

    The columns of an inner table of parallel lists count as lists of this one. `names` has each column's full name.
    """

    def __init__(self, past: Past, old: Table, path: Name) -> None:
        self._past, self.old, self.path, self.name = past, old, path, ".".join(path)
        tables = [one for one in old.columns if isinstance(one, Table)]
        rules = [(one.name, one, None) for one in old.columns if isinstance(one, Column)] + [
            (table.name + one.name, replace(one, many=True), past.profiles.get(".".join(path + table.name)))
            for table in tables
            for one in table.columns
            if table.extent == "values" and isinstance(one, Column)
        ]
        examples, records = (rows_at(own, path) for own in (past.known[: past.examples], past.known[past.examples :]))
        self.known = KnownRows(examples, records, frozenset(".".join(name) for name, _, _ in rules))
        self.names: dict[Sought, Name] = {}
        for name, rule, holder in rules:
            profile = past.profiles.get(".".join(path + name))
            if profile and profile.values and path + name not in self.names.values():
                self.names[self._sought(name, rule, profile, holder)] = path + name
        self.columns = list(self.names)
        for sought in self.columns:
            sought.others = [other for other in self.columns if other is not sought]
            sought.overlapping = {one.key for one in sought.others if self._overlap(sought.key, one.key)}
        self.inner = {one.name: PastTable(past, one, path + one.name) for one in tables if one.extent != "values"}
        innermost = (row for row in rows_at(past.old.rejected, path) if not any(rows_at([row], n) for n in self.inner))
        self.rejected = [own for row in innermost if (own := set(map(plain, texts(row))))]
        self.per_outer, self.usual_fill = self._counts()

    def _sought(self, name: Name, rule: Column, profile: ColumnProfile, holder: ColumnProfile | None) -> Sought:
        past, dotted, key = self._past, ".".join(self.path + name), ".".join(name)
        cells = [cell for row in self.known.rows if (cell := row.cells.get(key))]
        length = 0.0
        if holder:
            length = profile.filled / max(1, holder.filled)
            profile = replace(profile, records=holder.records, filled=holder.filled)
        elif rule.many and not rule.joined:
            is_counted = profile.values < _VALUES_PROFILED * profile.pages or not cells
            length = profile.values / max(1, profile.filled) if is_counted else fmean(map(len, cells))
        pages = past.old.profile.pages if past.old.profile and dotted in past.old.profile.columns else 0
        count = profile.distinct if rule.carry else profile.filled * (length or 1)
        is_faulted = any(dotted in (one.column, one.other_column) for one in past.findings)
        marks = frozenset((*then.inner_marks, *then.landmarks) if (then := past.old.profile) else ())
        known = [text for cell in cells for text in cell]
        return Sought(dotted, key, rule, profile, known, count / pages if pages else 0.0, length, is_faulted, marks)

    def _overlap(self, first: str, second: str) -> bool:
        cells = (row.cells for row in self.known.rows[:_ROWS_COMPARED])
        pairs = [sorted((own[first][0], own[second][0]), key=len) for own in cells if first in own and second in own]
        return 2 * sum(a == b or (len(a) > 3 and a in b) for a, b in pairs) > len(pairs)

    def _counts(self) -> tuple[float, float]:
        profile, holder = self._past.old.profile, self._past.profiles.get(self.name)
        if not self.path:
            full = profile.pages - profile.empty_pages if profile else 0
            return (profile.records / full, full / profile.pages) if profile and full else (0.0, 1.0)
        names = [*(one.name for one in self.columns if "." not in one.key), *(t.name for t in self.inner.values())]
        records = max((own.records for name in names if (own := self._past.profiles.get(name))), default=0)
        return (records / holder.filled, holder.filled / holder.records) if holder and holder.filled else (0.0, 0.0)
