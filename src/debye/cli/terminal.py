"""What the commands share: their arguments, and printing text that came from pages."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

PagesArgument = Annotated[list[str], typer.Argument(metavar="PAGES...", help="Files, folders or globs.")]
WrapperArgument = Annotated[Path, typer.Argument(metavar="WRAPPER", help="A file that `debye learn` wrote.")]
SOME_SKIPPED = 3
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """A page must not be able to send escape sequences to the terminal."""
    return _CONTROLS.sub("\ufffd", text)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)
