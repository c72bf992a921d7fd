"""debye tables"""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import BadParameter, Option

import debye
from debye.cli.discover import AllColumnsOption
from debye.cli.job_options import AllowIncompleteOption
from debye.cli.options import FormatOption, LocaleOption, PagesArgument, TypesOption, parse_types
from debye.cli.progress import progress_bar
from debye.cli.reporting import end_job, make_wrapper, tell_doubts
from debye.cli.screening import screened_output
from debye.cli.style_options import BomOption, ListSeparatorOption
from debye.cli.terminal import NEEDS_A_LOOK, tell, until_the_pipe_closes
from debye.model.wording import counted

if TYPE_CHECKING:
    from debye import Page, Wrapper
    from debye.formats.style import Style
    from debye.unaided.discovery import Survey

_Learner = Callable[[Iterator["Page"]], "Wrapper"]


def tables(
    pages: PagesArgument,
    pick: Annotated[int | None, Option(metavar="N", help="Take the table with this number.")] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="NAME.json gets the table's wrapper. With another ending or with --format, the file gets its records.",
        ),
    ] = None,
    format_name: FormatOption = None,
    list_separator: ListSeparatorOption = None,
    bom: BomOption = False,
    allow_incomplete: AllowIncompleteOption = False,
    all_columns: AllColumnsOption = False,
    types: TypesOption = None,
    locale: LocaleOption = None,
    as_json: Annotated[bool, Option("--json", help="Print the list as JSON.")] = False,
) -> None:
    """List the tables on pages, and pick one. Needs no examples.

    The best comes first. Pick one to get its records or its wrapper.

    Example: debye tables pages/ --pick 2 -o books.csv
    """
    from debye.formats.style import Style

    for_records = {"--list-separator": list_separator, "--bom": bom, "--allow-incomplete": allow_incomplete}
    if pick is None:
        for_one = {"-o": output, "--format": format_name, "--type": types, "--locale": locale, **for_records}
        if flag := next((flag for flag, value in for_one.items() if value), None):
            raise BadParameter(f"{flag} is for one table. Add --pick N, or leave it out to see the list.")
        _list(pages, all_columns, as_json)
        return
    if as_json:
        raise BadParameter("--json is for the list. For a table's records as JSON, give --format json.")
    declared = parse_types(types)

    def learner(read: Iterator["Page"]) -> "Wrapper":
        return _picked(_surveyed(read, all_columns), pick).with_types(declared, locale=locale)

    if output and output.suffix.lower() == ".json" and not format_name:
        if flag := next((flag for flag, value in for_records.items() if value), None):
            raise BadParameter(f"{flag} is for records, and {output} would get the wrapper. Give --format too.")
        remark = f"{output} is the table's wrapper, for `debye extract`. For its records instead, add --format json."
        make_wrapper(learner, pages, output, remarks=[remark])
    else:
        _write_records(learner, pages, output, format_name, Style(list_separator, bom), allow_incomplete)


def _surveyed(pages: Iterator["Page"], all_columns: bool) -> "Survey":
    from debye.unaided.discovery import no_records, survey

    if not (found := survey(pages, all_columns=all_columns)).ranking:
        raise no_records(found.sample)
    return found


def _picked(found: "Survey", number: int) -> "Wrapper":
    count = len(found.ranking)
    if not 1 <= number <= count:
        numbers = f"Give a number from 1 to {count}" if count > 1 else "The pages have only table 1"
        raise BadParameter(f"there is no table {number}. {numbers}.", param_hint="--pick")
    return found.tables()[number - 1]


def _list(pages: list[str], all_columns: bool, as_json: bool) -> None:
    from debye.cli.table_list import print_tables, print_tables_as_json
    from debye.pipeline.run import Run

    reading = Run(tell)
    found = _surveyed(reading.read(pages), all_columns)
    listed = found.tables()
    (print_tables_as_json if as_json else print_tables)(listed)
    sampled, (alike, *others) = len(found.sample.site.documents), found.sample.classes
    tell(f"{counted(len(listed), 'table')} on {'a sample of ' * (sampled < len(alike))}{counted(sampled, 'page')}.")
    if others:
        tell(
            f"The pages have {len(others) + 1} templates, and only those like {alike[0]} were searched, not those like "
            f"{others[0][0]}. `debye classify` sorts them."
        )
    if not as_json:
        tell("For the records of one, add --pick N -o FILE.csv. For its wrapper, add --pick N -o FILE.json.")
    raise typer.Exit(NEEDS_A_LOOK if reading.summary.skipped else 0)


def _write_records(
    learner: _Learner,
    pages: list[str],
    output: Path | None,
    format_name: str | None,
    style: "Style",
    allow_incomplete: bool,
) -> None:
    from msgspec.structs import replace

    from debye.cli.rereading import Rereading
    from debye.formats.output import format_of
    from debye.pipeline.run import Run
    from debye.wrapper.wrapper import contents_of

    name = format_of(output, format_name, style)
    # The first pages are read twice, and their troubles are told once.
    report, given = cache(tell), Rereading(pages)
    wrapper = learner(Run(report, output).read(given.first()))
    contents = contents_of(wrapper)
    with until_the_pipe_closes(), screened_output(), progress_bar(pages, bool(output)) as progress:
        summary = debye.extract_to_file(
            # A job would send the user to the wrapper's file for its doubts, and there is none.
            debye.Wrapper(replace(contents, doubts=())),
            given.again(contents.syntax),
            output,
            format=name,
            list_separator=style.list_separator,
            bom=style.bom,
            allow_incomplete=allow_incomplete,
            report=report,
            progress=progress,
        )
    tell_doubts(wrapper)
    end_job(summary)
