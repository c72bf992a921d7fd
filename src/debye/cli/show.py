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
    """Print a wrapper's columns and rules in plain words.

    It also gives the confidence, and any open questions.

    Example: debye show books.json
    """
    loaded = debye.load(wrapper)
    print(printable(loaded.describe(as_grammar=grammar)))
    if grammar:
        return
    if sure := loaded.confidence:
        chances = [("the records", sure.records), *sure.columns.items()]
        print(printable(f"confidence: {', '.join(f'{name} {chance:.0%}' for name, chance in chances)}"))
    for doubt in loaded.doubts:
        print(printable(f"unsure: {doubt}"))
