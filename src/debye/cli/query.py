"""debye query and debye matches"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import debye
from debye.cli.options import FormatOption, OutputOption, TableOption
from debye.cli.records_out import write_out
from debye.cli.style_options import BomOption, ListSeparatorOption
from debye.cli.terminal import printable, tell

_Texts = list[str] | None


def query(
    source: Annotated[str, Argument(metavar="SOURCE", help="A store, a file of records, or a view.")],
    where: Annotated[_Texts, Option("--where", "-w", metavar="CONDITION", help="Such as 'books.price < 20'.")] = None,
    select: Annotated[
        _Texts, Option("--select", "-s", metavar="COLUMNS", help="Columns, or totals such as sum(price).")
    ] = None,
    sort: Annotated[_Texts, Option(metavar="COLUMNS", help="Add desc for the greatest first.")] = None,
    limit: Annotated[int | None, Option(min=0, metavar="N", help="At most so many records.")] = None,
    unnest: Annotated[str | None, Option(metavar="TABLE", help="A record for each of this table or list.")] = None,
    nest: Annotated[_Texts, Option(metavar="NAME=COLUMNS", help="Gather these columns in a new inner table.")] = None,
    file: Annotated[Path | None, Option("--file", "-f", metavar="FILE", help="A filled-in skeleton.")] = None,
    everything: Annotated[bool, Option("--all", help="Give the records even though nothing is asked.")] = False,
    table: TableOption = None,
    run: Annotated[int | None, Option(metavar="N", help="Read the store as it stood after this run.")] = None,
    output: OutputOption = None,
    format_name: FormatOption = None,
    list_separator: ListSeparatorOption = None,
    bom: BomOption = False,
) -> None:
    """Filter, sort and total the records in a store or file.

    With no options, it prints the skeleton: the columns and their types.

    Example: debye query books.db --where 'books.price < 20' --select author,books.title
    """
    from debye.querying.query import ask, asking, files_of

    is_written = output or format_name or list_separator or bom
    if not any([where, select, sort, limit is not None, unnest, nest, file, everything, run, is_written]):
        print(printable(debye.skeleton(source, table=table)), end="")
        return
    with asking(source, table, run, tell) as opened:
        answer = ask(opened, where or (), select or (), sort or (), limit, unnest, nest or (), file, tell)
        write_out(answer.records, answer.layout, output, format_name, [*files_of(source), file], list_separator, bom)


def matches(
    view: Annotated[Path, Argument(metavar="VIEW", help="A view file.")],
    output: OutputOption = None,
    format_name: FormatOption = None,
    list_separator: ListSeparatorOption = None,
    bom: BomOption = False,
) -> None:
    """List the records that a view could not join with certainty.

    Each is unmatched, doubtful or in conflict.

    Example: debye matches prices.yaml -o matches.csv
    """
    from debye.querying.query import files_of

    write_out(debye.matches(view), None, output, format_name, files_of(view), list_separator, bom)
