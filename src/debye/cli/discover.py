"""debye discover"""

import debye
from debye.cli.options import PagesArgument, SaveOption
from debye.cli.reporting import make_wrapper


def discover(pages: PagesArgument, output: SaveOption = None) -> None:
    """Find the records of like pages, or of one page, with no examples.

    Example: debye discover pages/ -o books.json
    """
    make_wrapper(debye.discover, pages, output)
