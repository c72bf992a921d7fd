"""What to look at before trusting a wrapper: its first records, its oddest, and what each column holds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from debye.model.fill import fill_counts
from debye.model.records import Record, is_table, without_tables
from debye.model.scheme import scheme_of
from debye.wrapper.file import Contents
from debye.wrapper.traits import TRAITS, traits_of

FIRST_ROWS, INNER_ROWS = 5, 3
_UNLIKE_ROWS = 3
_VALUES_SHOWN = 3


@dataclass(frozen=True)
class ColumnSummary:
    """Of so many `records`, `filled` have the column. `values` are the commonest of its `distinct` ones."""

    name: str
    filled: int
    records: int
    distinct: int
    values: list[str]
    confidence: float | None

    @property
    def fill(self) -> str:
        # Rounded down, so that 100% means every record.
        return f"{100 * self.filled // self.records if self.records else 0}%"


@dataclass(frozen=True)
class Preview:
    """`unlike` are the records least like the examples, each with only its least like inner records."""

    records: int
    first: list[Record]
    unlike: list[Record]
    columns: list[ColumnSummary]


def preview_of(contents: Contents, records: Sequence[Record]) -> Preview:
    values: dict[str, Counter[str]] = {}
    for name, value in (pair for record in records for pair in _values(record, "")):
        values.setdefault(name, Counter())[value] += 1
    sureness = contents.confidence.columns if contents.confidence else {}
    columns = [
        ColumnSummary(
            name, filled, among, len(own), [one for one, _ in own.most_common(_VALUES_SHOWN)], sureness.get(name)
        )
        for name, filled, among in fill_counts(records, scheme_of(contents.examples))
        for own in [values.get(name, Counter())]
    ]
    return Preview(len(records), list(records[:FIRST_ROWS]), _Oddness(contents.examples).oddest(records), columns)


def percent(chance: float | None) -> str:
    return "" if chance is None else f"{chance:.0%}"


class _Oddness:
    """In how many ways a record differs from all the examples: by the traits of a value, or by lacking one."""

    def __init__(self, examples: Sequence[Record]) -> None:
        self._seen: dict[str, set[tuple[int, str]]] = {}
        for name, value in (pair for example in examples for pair in _values(example, "")):
            self._seen.setdefault(name, set()).update(enumerate(traits_of(value)))

    def oddest(self, records: Sequence[Record]) -> list[Record]:
        """Of those that the first rows do not show."""
        found = [(*self._trimmed(record, ""), number) for number, record in enumerate(records)]
        unseen = [one for one in found if one[0] and (one[2] >= FIRST_ROWS or one[1] != _top(records[one[2]]))]
        return [record for _, record, _ in sorted(unseen, key=lambda one: -one[0])[:_UNLIKE_ROWS]]

    def _trimmed(self, record: Record, above: str) -> tuple[float, Record]:
        own = without_tables(record)
        by_column: dict[str, float] = {}
        for name, value in _values(own, above):
            new = set(enumerate(traits_of(value))) - self._seen.get(name, set())
            by_column[name] = max(by_column.get(name, 0.0), (len(new) / len(TRAITS)) ** 2)
        lacking = [name for name in self._seen if name.rpartition(".")[0] == above[:-1] and name not in by_column]
        oddness, trimmed = sum(by_column.values()) + len(lacking) / 2, dict(record)
        for name in (name for name in record if name not in own):
            rows = [(*self._trimmed(row, f"{above}{name}."), number) for number, row in enumerate(record[name])]
            kept = sorted(rows, key=lambda one: -one[0])[:INNER_ROWS]
            trimmed[name] = [row for _, row, _ in sorted(kept, key=lambda one: one[2])]
            oddness += kept[0][0]
        return oddness, trimmed


def _top(record: Record) -> Record:
    return {name: list(map(_top, own[:INNER_ROWS])) if is_table(own) else own for name, own in record.items()}


def _values(value: object, above: str) -> Iterator[tuple[str, str]]:
    """As text, whatever type they were given."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _values(inner, f"{above}{name}.")
    elif isinstance(value, list):
        for item in value:
            yield from _values(item, above)
    elif value is not None and str(value):
        yield above[:-1], str(value)
