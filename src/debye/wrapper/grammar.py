"""A wrapper as a tabular grammar (dissertation, chapter 3)."""

from collections.abc import Iterator, Mapping, Sequence

from debye.wrapper.describing import describe_pattern
from debye.wrapper.patterns import Column, Table, walk_columns

_ROOT = "records"
# By the id of each column.
Rules = Mapping[int, Sequence[str]]


def grammar(table: Table, described: Mapping[tuple[str, ...], Sequence[str]] | None = None) -> str:
    """`described` has the rules in words by each column's full name, if they are not in the table."""
    columns = ((path, column) for path, column in walk_columns(table) if isinstance(column, Column))
    rules = {
        id(own): described[path] if described else list(map(describe_pattern, own.patterns)) for path, own in columns
    }
    return "\n".join(_iterated(_ROOT, table, rules))


def _iterated(symbol: str, column: Column | Table, rules: Rules) -> Iterator[str]:
    item = f"{symbol}[]"
    yield f"<{symbol}> → <{item}> <{symbol}> | <{item}>"
    if isinstance(column, Table):
        yield from _aggregated(item, column.columns, 0, rules)
    else:
        yield _extracted(item, column, rules)


def _aggregated(symbol: str, columns: Sequence[Column | Table], depth: int, rules: Rules) -> Iterator[str]:
    by_name: dict[str, list[Column | Table]] = {}
    for column in columns:
        by_name.setdefault(column.name[depth], []).append(column)
    prefix = "" if symbol == f"{_ROOT}[]" else f"{symbol}."
    yield f"<{symbol}> → ({' '.join(f'<{prefix}{name}>' for name in by_name)})Δ"
    for name, group in by_name.items():
        yield from _varied(prefix + name, group, depth + 1, rules)


def _varied(symbol: str, columns: list[Column | Table], depth: int, rules: Rules) -> Iterator[str]:
    inner_record = [column for column in columns if len(column.name) > depth]
    variants = [[column] for column in columns if len(column.name) == depth] + ([inner_record] if inner_record else [])
    symbols = [f"{symbol}/{number}" for number in range(1, len(variants) + 1)] if len(variants) > 1 else [symbol]
    if len(variants) > 1:
        yield f"<{symbol}> → {' | '.join(f'<{variant}>' for variant in symbols)}"
    for name, variant in zip(symbols, variants, strict=True):
        if variant is inner_record:
            yield from _aggregated(name, variant, depth, rules)
        elif isinstance(column := variant[0], Table) or column.many:
            yield from _iterated(name, column, rules)
        else:
            yield _extracted(name, column, rules)


def _extracted(symbol: str, column: Column, rules: Rules) -> str:
    return f"<{symbol}> → {' | '.join(f'⟦{rule}⟧' for rule in rules[id(column)])}"
