"""debye runs, debye changes and debye prune"""

from typing import Annotated

from typer import Argument, Option

import debye
from debye.cli.options import FormatOption, KeyOption, OutputOption, TableOption
from debye.cli.records_out import write_out
from debye.cli.style_options import BomOption, ListSeparatorOption
from debye.cli.terminal import printable, tell

_Store = Annotated[str, Argument(metavar="STORE", help="A SQLite file, or a postgresql:// address.")]


def runs(
    store: _Store,
    table: TableOption = None,
    accept: Annotated[int | None, Option(metavar="N", help="Make this held or unfinished run current.")] = None,
) -> None:
    """List a store's runs, or accept one that was held.

    Example: debye runs books.db --accept 7
    """
    from debye.model.wording import counted

    if accept is not None:
        debye.accept_run(store, accept)
    for run in debye.runs(store, table=table):
        counts = f"{counted(run.records, 'record')} from {counted(run.pages, 'page')}"
        print(
            printable(
                "\n    ".join([f"{run.number}\t{run.table}\t{run.started}\t{run.state}\t{counts}", *run.findings])
            )
        )


def changes(
    store: _Store,
    table: TableOption = None,
    key: KeyOption = None,
    since: Annotated[int | None, Option(metavar="N", help="The earlier run; by default the one before.")] = None,
    until: Annotated[int | None, Option(metavar="N", help="The later run; by default the last accepted.")] = None,
    output: OutputOption = None,
    format_name: FormatOption = None,
    list_separator: ListSeparatorOption = None,
    bom: BomOption = False,
) -> None:
    """List the records added, removed or changed between two runs.

    Example: debye changes books.db --key title
    """
    found = debye.changes(store, table=table, key=key or (), since=since, until=until, report=tell)
    write_out(found, None, output, format_name, [store], list_separator, bom)


def prune(
    store: _Store,
    keep: Annotated[int, Option(min=1, metavar="N", help="How many accepted runs stay readable.")],
    table: TableOption = None,
) -> None:
    """Delete a store's old runs.

    The current records always stay.

    Example: debye prune books.db --keep 30
    """
    from debye.model.wording import counted

    tell(f"Deleted {counted(debye.prune(store, keep, table=table), 'old page')}.")
