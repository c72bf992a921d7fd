"""What a check says."""

import json
from dataclasses import asdict, dataclass

from debye.model.records import Record, texts
from debye.model.wording import counted, quoted

_OUTLIERS_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One way in which the pages differ from what the wrapper knows. `column` is empty if it is about whole pages.

    `kind` is "emptied", "swapped", "changed", "disputed", "records", "page" or "template". `page` shows it.
    A swap has an `other_column`.
    """

    kind: str
    column: str
    page: str
    message: str
    other_column: str = ""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, kw_only=True)
class Outlier:
    """A value that does not fit its column, or with a `value` of None a record that lacks it."""

    page: str
    column: str
    value: str | None
    reason: str
    record: Record

    def __str__(self) -> str:
        other = next((text for text in texts(self.record) if text != self.value), None)
        return f"On {self.page}{f', at {quoted(other)}' if other else ''}: {self.column} {self.reason}."


@dataclass(frozen=True, kw_only=True)
class Report:
    """`outliers` has the first of the `outlier_count`. They do not fail a check."""

    pages: int
    records: int
    findings: tuple[Finding, ...]
    outliers: tuple[Outlier, ...]
    outlier_count: int

    @property
    def ok(self) -> bool:
        return not self.findings

    def to_json(self) -> str:
        return json.dumps({"ok": self.ok, **asdict(self)}, indent=2)

    def __str__(self) -> str:
        fits = "The wrapper still fits" if self.records else "No change is seen, but there was nothing to check"
        verdict = fits if self.ok else "The site has changed"
        lines = [f"{verdict}: {counted(self.records, 'record')} from {counted(self.pages, 'page')}."]
        lines += [f"- {finding}" for finding in self.findings]
        if self.outliers:
            lines.append(f"{counted(self.outlier_count, 'value')} to look at:")
            lines += [f"- {outlier}" for outlier in self.outliers[:_OUTLIERS_SHOWN]]
            more = self.outlier_count - _OUTLIERS_SHOWN
            lines += [f"- and {more:,} more"] if more > 0 else []
        return "\n".join(lines)
