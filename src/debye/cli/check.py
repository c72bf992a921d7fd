"""debye check"""

from typing import Annotated

import typer
from typer import Option

import debye
from debye.cli.options import PagesArgument, WrapperArgument
from debye.cli.terminal import NEEDS_A_LOOK, printable, tell


def check(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    as_json: Annotated[bool, Option("--json", help="Print the report as JSON.")] = False,
    accept: Annotated[bool, Option("--accept", help="Take these pages as normal from now on.")] = False,
) -> None:
    """Say whether a wrapper still fits a site's pages.

    It also lists single values that do not fit their column.

    Example: debye check books.json today/
    """
    from debye.pipeline.run import Run
    from debye.wrapper.wrapper import contents_of

    if accept and as_json:
        raise typer.BadParameter("--accept prints no report, so it does not go with --json.")
    loaded, reading = debye.load(wrapper), Run(tell)
    syntax = contents_of(loaded).syntax
    if accept:
        loaded.with_profile(reading.read(pages, syntax)).save(wrapper)
        tell(f"Saved {wrapper} with a new profile.")
        raise typer.Exit(NEEDS_A_LOOK if reading.summary.skipped else 0)
    report = debye.check(loaded, reading.read(pages, syntax))
    print(report.to_json() if as_json else printable(str(report)))
    raise typer.Exit(NEEDS_A_LOOK if reading.summary.skipped or not report.ok else 0)
