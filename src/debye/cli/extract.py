"""debye extract"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import debye
from debye.cli.options import BaseUrlOption, LocaleOption, PagesArgument, TypesOption, WrapperArgument, parse_types
from debye.cli.progress import progress_bar
from debye.cli.terminal import CLOSED_PIPE, NEEDS_A_LOOK, discard_output, tell


def extract(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Its ending picks the format.")
    ] = None,
    format_name: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="jsonl (the default), json, csv, tsv, xlsx, parquet, xml or html."),
    ] = None,
    page_columns: Annotated[bool, Option("--page-columns", help="Add the columns _page and _url.")] = False,
    places: Annotated[bool, Option("--places", help="Give each value with its place in the source.")] = False,
    flag_outliers: Annotated[
        bool, Option("--flag-outliers", help="Add the column _outliers, which says what does not fit in a record.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="If the site has changed, write nothing and fail.")] = False,
    types: TypesOption = None,
    locale: LocaleOption = None,
    base_url: BaseUrlOption = None,
    jobs: Annotated[int, Option("--jobs", "-j", min=0, metavar="N", help="Processes to use; 0 is one a core.")] = 1,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Dask scheduler there.")] = None,
    parts: Annotated[str | None, Option(metavar="FOLDER", help="Where a cluster's workers write.")] = None,
) -> None:
    """Extract the records of pages with a wrapper, as JSON Lines on standard output or into a file.

    Example: debye extract books.json pages/ -o books.csv
    """
    if output and output.resolve() == wrapper.resolve():
        raise typer.BadParameter(f"the records would overwrite the wrapper {wrapper}. Give -o another name.")
    if (parts and not cluster) or (cluster and jobs != 1):
        raise typer.BadParameter("--parts goes with --cluster, and --jobs without it.")
    typed = debye.load(wrapper).with_types(parse_types(types), locale=locale, base_url=base_url)
    try:
        with progress_bar(pages, output is not None) as progress:
            summary = debye.extract_to_file(
                typed,
                pages,
                output,
                format=format_name,
                places=places,
                page_columns=page_columns,
                flag_outliers=flag_outliers,
                strict=strict,
                jobs=jobs,
                cluster=cluster,
                parts=parts,
                report=tell,
                progress=progress,
            )
    except BrokenPipeError:
        discard_output()
        raise typer.Exit(CLOSED_PIPE) from None
    tell(str(summary))
    raise typer.Exit(NEEDS_A_LOOK if summary.skipped or summary.findings else 0)
