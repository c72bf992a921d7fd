"""Writing the records that a command has found."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from debye.cli.terminal import tell, until_the_pipe_closes

if TYPE_CHECKING:
    from debye.formats.files import FilePath
    from debye.model.layout import Layout
    from debye.model.records import Record

_BATCH = 1_000


def write_out(
    records: Iterable["Record"],
    layout: "Layout | None",
    output: Path | None,
    format_name: str | None,
    inputs: Sequence["FilePath | None"],
    list_separator: str | None,
    bom: bool,
) -> None:
    """With no layout, the records are a list."""
    from debye.formats.output import format_of, write_batches
    from debye.formats.style import Style
    from debye.model.layout import layout_of
    from debye.model.records import Batch
    from debye.model.wording import counted
    from debye.storage.locations import is_store

    if output and (is_store(output) or any(own and Path(own).resolve() == output.resolve() for own in inputs)):
        raise typer.BadParameter(f"the records would overwrite {output}. Give -o another name.")
    layout, pending, count = layout_of(records) if layout is None else layout, iter(records), 0

    def batches() -> Iterator[Batch]:
        nonlocal count
        while batch := list(islice(pending, _BATCH)):
            count += len(batch)
            yield Batch("", batch)

    style = Style(list_separator, bom)
    with until_the_pipe_closes():
        write_batches(batches(), layout, output, format_of(output, format_name, style), style)
    tell(f"{counted(count, 'record')}.")
