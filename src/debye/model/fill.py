"""How often each column is filled."""

from collections.abc import Iterator, Sequence

from debye.model.records import Record
from debye.model.scheme import Scheme, in_order


def fill_counts(records: Sequence[Record], scheme: Scheme, above: str = "") -> Iterator[tuple[str, int, int]]:
    """Each column's dotted name, the number of records that have it, and the number that could."""
    for name, variants in scheme.columns.items():
        values = [record[name] for record in records if record.get(name) is not None]
        yield above + name, len(values), len(records)
        items = [item for value in values for item in (value if isinstance(value, list) else [value])]
        inner = [variant for variant in in_order(variants) if isinstance(variant, Scheme)]
        for variant in inner:
            yield from fill_counts([item for item in items if isinstance(item, dict)], variant, f"{above}{name}.")
