"""debye extract"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import debye
from debye.cli.terminal import SOME_SKIPPED, PagesArgument, WrapperArgument, tell


def extract(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Its ending picks the format.")
    ] = None,
    format_name: Annotated[str | None, Option("--format", metavar="NAME", help="jsonl (the default) or json.")] = None,
    places: Annotated[bool, Option("--places", help="Give each value with its place in the source.")] = False,
) -> None:
    """Extract the records of pages with a wrapper, as JSON Lines on standard output or into a file.

    Example: debye extract books.json pages/ -o books.jsonl
    """
    from debye.formats.output import write_records
    from debye.pipeline.run import Run

    if output and output.resolve() == wrapper.resolve():
        raise typer.BadParameter(f"the records would overwrite the wrapper {wrapper}. Give -o another name.")
    run = Run(tell, output)
    write_records(run.extract(debye.load(wrapper), run.read(pages), places), output, format_name)
    tell(run.summary())
    raise typer.Exit(SOME_SKIPPED if run.skipped else 0)
