"""The `debye` command. Commands import what they need when they run, so that `--help` is quick."""

import errno
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from debye.cli.check import check
from debye.cli.classify import classify
from debye.cli.collect import collect
from debye.cli.discover import discover
from debye.cli.export import export
from debye.cli.extract import extract
from debye.cli.learn import learn
from debye.cli.query import matches, query
from debye.cli.repair import repair
from debye.cli.runs import changes, prune, runs
from debye.cli.show import show
from debye.cli.structure import structure
from debye.cli.studio import studio
from debye.cli.tables import tables
from debye.cli.terminal import CLOSED_PIPE, discard_output, tell
from debye.cli.tidy import drop, rename
from debye.model.errors import Error

_GROUPS: dict[str, list[Callable[..., None]]] = {
    "Get records": [studio, tables, learn, extract, collect],
    "Look at a wrapper, or change it": [show, rename, drop, export],
    "When a site changes": [check, repair],
    "Use the records": [query, changes, runs, prune, matches],
    "Other ways to start": [discover, structure, classify],
}


class _GroupedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Lists each command with the first line of its help, which a narrow terminal wraps and never cuts."""
        width = max(map(len, self.commands))
        for purpose, commands in _GROUPS.items():
            with formatter.section(purpose):
                formatter.write_dl([(own.__name__.ljust(width), str(own.__doc__).splitlines()[0]) for own in commands])


app = typer.Typer(
    cls=_GroupedCommands,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    epilog="Exit status: 0 done, 1 failed, 2 wrong call, 3 done but read the warnings: pages may be missing, or the "
    "site may have changed.",
)
for command in chain(*_GROUPS.values()):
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
    """Turn web pages into tables, by example.

    Show debye one record, and it learns a wrapper: a file of rules that extracts the others. For a command's options
    and an example, run `debye COMMAND --help`.
    """
    import logging

    # Commands print doubts themselves. With a handler, the log no longer falls back on standard error.
    if not (log := logging.getLogger("debye.doubts")).handlers:
        log.addHandler(logging.NullHandler())


def _arguments() -> list[str]:
    """Left to fetch them itself on Windows, Typer would expand $$, %% and * in examples and conditions too.

    Pages' patterns are expanded where pages are found. That leaves the home folder, which no shell there fills in.
    """
    homes = ("~/", "~\\") if sys.platform == "win32" else ()
    return [os.path.expanduser(word) if word.startswith(homes) else word for word in sys.argv[1:]]  # noqa: PTH111


def _run(arguments: list[str]) -> None:
    """Scripts call `extract` once for each page. Its plainest form needs no parser, which takes 0.1 s to get ready."""
    words, output = (arguments[:-2], arguments[-1]) if arguments[-2:-1] == ["-o"] else (arguments, None)
    is_plain = words[:1] == ["extract"] and len(words) > 2 and not any(word.startswith("-") for word in words)
    if is_plain and os.access(words[1], os.R_OK) and output != "":
        debye()
        # A wrong call is refused before any work is done, and then the parser explains it.
        with suppress(typer.BadParameter):
            try:
                extract(Path(words[1]), words[2:], Path(output) if output else None)
            except typer.Exit as ending:
                sys.exit(ending.exit_code)
    app(arguments, prog_name="debye")


def main() -> None:
    if sys.stdout is None:
        sys.exit("Error: Standard output is closed. Send it to a file or a terminal.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Records are UTF-8, and so is all else that goes to a file or pipe. Windows would use its code page there.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    # Ending by an exception removes a half-written file.
    for ending in (signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGTERM)):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    try:
        try:
            _run(_arguments())
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Files report their own errors, so this is standard output.
        discard_output()
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            # So Windows reports a pipe whose reader has gone.
            sys.exit(CLOSED_PIPE)
        tell(f"Error: Cannot write to standard output: {error.strerror}.")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except Error as error:
        tell(f"Error: {error}")
        sys.exit(1)
