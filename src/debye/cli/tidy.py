"""debye rename and debye drop"""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import debye
from debye.cli.options import WrapperArgument
from debye.cli.terminal import tell

_Output = Annotated[Path | None, Option("--output", "-o", metavar="WRAPPER", help="Save here, and not in place.")]


def rename(
    wrapper: WrapperArgument,
    pairs: Annotated[list[str], Argument(metavar="OLD=NEW...", help="An inner column is named as books.title.")],
    output: _Output = None,
) -> None:
    """Rename a wrapper's columns.

    Example: debye rename books.json text=author items=books
    """
    names: dict[str, str] = {}
    for pair in pairs:
        old, _, new = (part.strip() for part in pair.rpartition("="))
        if not old or old in names:
            raise BadParameter(f"{pair}: name each column once, as old=new.")
        names[old] = new
    debye.load(wrapper).rename(names).save(output or wrapper)
    tell(f"Saved {output or wrapper}.")


def drop(
    wrapper: WrapperArgument,
    columns: Annotated[list[str], Argument(metavar="COLUMNS...", help="An inner column is named as books.title.")],
    output: _Output = None,
) -> None:
    """Remove columns from a wrapper.

    Example: debye drop books.json image books.url
    """
    debye.load(wrapper).drop(columns).save(output or wrapper)
    tell(f"Saved {output or wrapper}.")
