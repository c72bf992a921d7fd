"""debye discover"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from debye.cli.options import LocaleOption, PagesArgument, SaveOption, TypesOption, parse_types
from debye.cli.reporting import make_wrapper
from debye.model.wording import counted

if TYPE_CHECKING:
    from debye import Page, Wrapper

AllColumnsOption = Annotated[bool, Option("--all-columns", help="Also keep repeated values and parts of texts.")]


def discover(
    pages: PagesArgument,
    output: SaveOption = None,
    all_columns: AllColumnsOption = False,
    types: TypesOption = None,
    locale: LocaleOption = None,
) -> None:
    """Learn a wrapper for the main table, with no examples.

    It takes the first that `debye tables` lists.

    Example: debye discover pages/ -o books.json
    """
    from debye.unaided.discovery import best_of, survey

    declared, remarks = parse_types(types), list[str]()

    def learner(read: Iterator["Page"]) -> "Wrapper":
        found = survey(read, all_columns=all_columns)
        wrapper = best_of(found)
        if spare := found.ranking[0][1].spare:
            remarks.append(f"--all-columns gives {counted(spare, 'more column')}.")
        if others := len(found.ranking) - 1:
            command = f"debye tables PAGES{' --all-columns' * all_columns}"
            remarks.append(f"The pages have {counted(others, 'other table')}. To list them all, run: {command}")
        return wrapper.with_types(declared, locale=locale)

    make_wrapper(learner, pages, output, remarks=remarks)
