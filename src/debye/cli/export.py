"""debye export"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import debye
from debye.cli.options import WrapperArgument
from debye.cli.terminal import NEEDS_A_LOOK, printable, tell


def export(
    wrapper: WrapperArgument,
    pages: Annotated[list[str] | None, Argument(metavar="PAGES", help="Pages to check the export on.")] = None,
    to: Annotated[Literal["parsel", "scrapy", "xpath"], Option("--to", help="What to write.")] = "parsel",
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Where to save it.")] = None,
    agent: Annotated[
        Path | None, Option("--agent", metavar="AGENT", help="Give the spider this agent's starts and links.")
    ] = None,
    untyped: Annotated[bool, Option("--untyped", help="Leave numbers and dates as the page spells them.")] = False,
) -> None:
    """Write a wrapper as a parsel module, a Scrapy spider or XPath.

    Example: debye export books.json --to parsel -o books.py pages/
    """
    from debye.formats.files import atomic_file
    from debye.model.doubts import open_doubts
    from debye.model.errors import OutputError
    from debye.model.wording import counted
    from debye.pipeline.run import Run

    if agent and to != "scrapy":
        raise typer.BadParameter("--agent goes with --to scrapy.")
    if output and output.resolve() in [path.resolve() for path in (wrapper, agent) if path]:
        raise OutputError(f"{output} would be overwritten by its own export. Give -o another name.")
    reading = Run(tell, output)
    loaded = debye.load(wrapper)
    done = loaded.export(to, reading.read(pages, "") if pages else None, agent=agent, untyped=untyped)
    if output:
        with atomic_file(output) as file:
            file.write(done.code.encode())
        tell(f"Saved {output}.")
    else:
        sys.stdout.write(printable(done.code) if sys.stdout.isatty() else done.code)
    if loaded.doubts:
        tell(open_doubts(loaded.doubts))
    for difference in done.differences:
        tell(difference)
    checked = counted(done.pages, "page")
    if not done.pages:
        tell("The export is unchecked. lxml builds other trees than a browser does, so give some pages to check it on.")
    elif done.differences:
        tell(f"The export is not exact: {counted(len(done.differences), 'difference')} on {checked}.")
    else:
        tell(f"The export gives the same records as the wrapper on {checked}.")
    if agent and done.pages:
        tell("Its way through the site, and the wrappers of followed pages, are unchecked.")
    raise typer.Exit(NEEDS_A_LOOK if done.differences or reading.summary.skipped else 0)
