"""The top-down strategy (dissertation, section 4.1), which recognises a record only as a whole."""

from typing import get_args

from msgspec.structs import replace

from debye.model.errors import WrapperError
from debye.model.records import Record, rows_at
from debye.wrapper.extraction import holds
from debye.wrapper.file import Contents, Strategy
from debye.wrapper.patterns import Table, walk_columns
from debye.wrapper.text_rules import Name, top_down_problem

_STRATEGIES: tuple[Strategy, ...] = get_args(Strategy)
# For each table, the sets of columns that make a whole record, the largest first.
Shapes = dict[Name, list[list[Name]]]


def with_strategy(contents: Contents, strategy: str | None) -> Contents:
    if strategy is None:
        return contents
    if strategy not in _STRATEGIES:
        raise WrapperError(f"There is no strategy {strategy!r}. The strategies are {' and '.join(_STRATEGIES)}.")
    if strategy == "top-down" and contents.classic and (problem := top_down_problem(contents.classic)):
        raise WrapperError(f"This wrapper cannot run top-down: {problem}. Leave the strategy out.")
    return replace(contents, strategy=strategy)


def shapes_of(table: Table, examples: tuple[Record, ...]) -> Shapes:
    """Each example shows one way to be whole. With no examples, a whole record has every column."""
    shapes = {}
    for path, own in [((), table), *walk_columns(table)]:
        if isinstance(own, Table):
            names = list(dict.fromkeys(column.name for column in own.columns))
            shown = (tuple(name for name in names if _is_filled(row, name)) for row in rows_at(examples, path))
            shapes[path] = sorted(map(list, dict.fromkeys(filter(None, shown))), key=len, reverse=True) or [names]
    return shapes


def _is_filled(record: Record, name: Name) -> bool:
    return any(row.get(name[-1]) for row in rows_at([record], name[:-1]))


def whole_records(records: list[Record], shapes: Shapes, dropped: dict[str, int], above: Name = ()) -> list[Record]:
    """For rules on the tree, which find each record's region themselves. The others are counted in `dropped`."""
    kept, tables = [], _tables_in(shapes, above)
    for record in records:
        lacking = min(([name for name in shape if not holds(record, name)] for shape in shapes[above]), key=len)
        if lacking:
            column = ".".join(above + lacking[0])
            dropped[column] = dropped.get(column, 0) + 1
            continue
        kept.append(record)
        for path in tables:
            for holder in rows_at([record], path[len(above) : -1]):
                if type(cell := holder.get(path[-1])) is list and type(cell[0]) is dict:
                    holder[path[-1]] = whole_records(cell, shapes, dropped, path)
                    if not holder[path[-1]]:
                        del holder[path[-1]]
    return kept


def _tables_in(shapes: Shapes, above: Name) -> list[Name]:
    return [path for path in shapes if path and max((p for p in shapes if p == path[:-1][: len(p)]), key=len) == above]
