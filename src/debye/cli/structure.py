"""debye structure"""

from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

import debye
from debye.cli.options import LocaleOption, PagesArgument, SaveOption, TypesOption, parse_types
from debye.cli.reporting import make_wrapper


def structure(
    pages: PagesArgument,
    values: Annotated[
        Path | None, Option("--values", metavar="FILE", help="Values by column: JSON, YAML, CSV or xlsx.")
    ] = None,
    example: Annotated[
        list[str] | None, Option("--example", "-e", metavar="COLUMN=VALUE", help="One value of a column.")
    ] = None,
    output: SaveOption = None,
    types: TypesOption = None,
    locale: LocaleOption = None,
) -> None:
    """Learn a wrapper from loose values, and find how they nest.

    Example: debye structure pages/ -e author="Jane Austen" -e title=Emma -e title=Persuasion -o books.json
    """
    from debye.formats.examples import from_pairs, read_examples

    if not (values or example):
        raise BadParameter('give --values FILE, or values such as -e title="Dune".')
    given = [*(read_examples(values) if values else ()), *from_pairs(example or ())]
    make_wrapper(
        lambda read: debye.structure(read, given).with_types(parse_types(types), locale=locale), pages, output, [values]
    )
