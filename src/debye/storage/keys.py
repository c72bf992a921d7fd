"""The columns that tell one record from another."""

from collections.abc import Sequence

from debye.model.errors import ColumnError
from debye.model.wording import no_such_column
from debye.storage.catalog import Catalog, Part


def key_columns(catalog: Catalog, key: str | Sequence[str]) -> tuple[str, ...]:
    names = tuple(part.strip() for name in ([key] if isinstance(key, str) else key) for part in name.split(","))
    keyed_part(catalog, names)
    return names


def keyed_part(catalog: Catalog, key: Sequence[str]) -> Part:
    """The innermost table with a column of the key."""
    homes = {".".join(field.path): part for part in catalog.parts if not part.is_list for field in part.fields}
    if unknown := [name for name in key if name not in homes]:
        raise ColumnError(f"A key is made of columns with single values. {no_such_column(unknown[0], homes)}")
    innermost = max((homes[name] for name in key), key=lambda part: len(catalog.lineage(part)))
    if any(homes[name] not in catalog.lineage(innermost) for name in key):
        raise ColumnError(
            "The key has columns of two tables side by side. Take them from one, and the tables around it."
        )
    return innermost
