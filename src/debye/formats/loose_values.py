"""Loose values: a few for each column, with no word of which belong together."""

from debye.formats.examples import read_examples
from debye.model.errors import ExampleError
from debye.model.records import leaves

_MOST_VALUES = 300


def read_values(given: object) -> dict[str, list[str]]:
    """`given` is anything that examples may be. Rows and nesting in it are ignored."""
    columns: dict[str, list[str]] = {}
    for record in read_examples(given):
        for name, text in leaves(record):
            columns.setdefault(name, []).extend([text] if text else [])
    if empty := [name for name, texts in columns.items() if not texts]:
        raise ExampleError(f"The column {empty[0]!r} has no value. Give one as the page shows it, or leave it out.")
    if not columns:
        raise ExampleError('There are no values. Give a few for each column, such as {"title": ["Dune", "Emma"]}.')
    if sum(map(len, columns.values())) > _MOST_VALUES:
        raise ExampleError(f"There are more than {_MOST_VALUES} values, the limit. Two or three a column are enough.")
    return columns
