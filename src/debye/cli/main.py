"""The `debye` command. Commands import what they need when they run, so that `--help` is quick."""

import io
import signal
import sys
from typing import Annotated

import typer

from debye.cli.check import check
from debye.cli.classify import classify
from debye.cli.collect import collect
from debye.cli.discover import discover
from debye.cli.extract import extract
from debye.cli.learn import learn
from debye.cli.query import matches, query
from debye.cli.repair import repair
from debye.cli.runs import changes, prune, runs
from debye.cli.show import show
from debye.cli.structure import structure
from debye.cli.studio import studio
from debye.cli.terminal import discard_output, tell
from debye.cli.tidy import drop, rename
from debye.model.errors import Error

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    studio,
    learn,
    structure,
    discover,
    extract,
    collect,
    check,
    repair,
    show,
    rename,
    drop,
    classify,
    query,
    changes,
    runs,
    prune,
    matches,
):
    app.command()(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"debye {version('debye')}")
        raise typer.Exit


@app.callback()
def debye(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Extract nested records from web pages by example.

    Exit status: 0 done, 1 failed, 2 wrong call, 3 done but some pages were skipped or the site has changed.
    """
    import logging

    # Commands print doubts themselves. With a handler, the log no longer falls back on standard error.
    if not (log := logging.getLogger("debye.doubts")).handlers:
        log.addHandler(logging.NullHandler())


def main() -> None:
    if sys.stdout is None:
        sys.exit("Error: Standard output is closed. Send it to a file or a terminal.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Ending by an exception removes a half-written file.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        try:
            app(prog_name="debye")
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Files report their own errors, so this is standard output.
        tell(f"Error: Cannot write to standard output: {error.strerror}.")
        discard_output()
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except Error as error:
        tell(f"Error: {error}")
        sys.exit(1)
