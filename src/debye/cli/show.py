"""debye show"""

from typing import Annotated

from typer import Option

import debye
from debye.cli.options import WrapperArgument
from debye.cli.terminal import printable


def show(
    wrapper: WrapperArgument,
    grammar: Annotated[bool, Option("--grammar", help="Print the tabular grammar, and a discovered template.")] = False,
) -> None:
    """Print a wrapper's scheme, and each column's rule in plain words.

    Example: debye show books.json
    """
    print(printable(debye.load(wrapper).describe(as_grammar=grammar)))
