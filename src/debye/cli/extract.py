"""debye extract"""

import gc
from enum import StrEnum
from importlib import import_module
from typing import Annotated, Any

import typer
from typer import Option

import debye
from debye.cli.job_options import AllowIncompleteOption
from debye.cli.options import (
    BaseUrlOption,
    EncodingOption,
    FormatOption,
    KeyOption,
    LanguageOption,
    LocaleOption,
    OutputOption,
    PagesArgument,
    RenderOption,
    ReplaceOption,
    StoreOption,
    StrictOption,
    TableOption,
    TypesOption,
    WrapperArgument,
    maybe_rendered,
    parse_types,
)
from debye.cli.progress import progress_bar
from debye.cli.reporting import end_job
from debye.cli.style_options import BomOption, ListSeparatorOption
from debye.cli.terminal import tell, until_the_pipe_closes


class Strategy(StrEnum):
    BOTTOM_UP = "bottom-up"
    TOP_DOWN = "top-down"


def _load_library() -> None:
    """Modules make many objects and no garbage, so the collector need not go through them, now or at the exit."""
    gc.disable()
    import_module("debye.pipeline.to_file")
    gc.freeze()
    gc.enable()


def extract(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    output: OutputOption = None,
    format_name: FormatOption = None,
    list_separator: ListSeparatorOption = None,
    bom: BomOption = False,
    store: StoreOption = None,
    table: TableOption = None,
    key: KeyOption = None,
    replace: ReplaceOption = False,
    page_columns: Annotated[bool, Option("--page-columns", help="Add the columns _page and _url.")] = False,
    places: Annotated[bool, Option("--places", help="Give each value with its place in the source.")] = False,
    flag_outliers: Annotated[
        bool, Option("--flag-outliers", help="Add the column _outliers, which says what does not fit in a record.")
    ] = False,
    strict: StrictOption = False,
    allow_incomplete: AllowIncompleteOption = False,
    strategy: Annotated[
        Strategy | None,
        Option(help="top-down gives only records that are as whole as an example. The default is bottom-up."),
    ] = None,
    render: RenderOption = False,
    language: LanguageOption = None,
    types: TypesOption = None,
    locale: LocaleOption = None,
    base_url: BaseUrlOption = None,
    encoding: EncodingOption = None,
    jobs: Annotated[
        int, Option("--jobs", "-j", min=0, metavar="N", help="Processes to use; 0 is one for each core.")
    ] = 1,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run on the Dask scheduler there.")] = None,
    parts: Annotated[str | None, Option(metavar="FOLDER", help="Where a cluster's workers write.")] = None,
) -> None:
    """Run a wrapper on pages, and write their records.

    They go to standard output as JSON Lines, or to a file or a store.

    Example: debye extract books.json pages/ -o books.csv
    """
    if output and output.resolve() == wrapper.resolve():
        raise typer.BadParameter(f"the records would overwrite the wrapper {wrapper}. Give -o another name.")
    if (parts and not cluster) or (cluster and jobs != 1):
        raise typer.BadParameter("--parts goes with --cluster, and --jobs without it.")
    if store and (output or format_name or places or page_columns or list_separator or bom):
        raise typer.BadParameter("a store keeps each record's page, and no places. Export from it with `debye query`.")
    if not store and (table or key or replace):
        raise typer.BadParameter("--table, --key and --replace go with --store.")
    _load_library()
    typed = debye.load(wrapper).with_types(parse_types(types), locale=locale, base_url=base_url)
    typed = typed if encoding is None else typed.with_encoding(encoding)
    given = maybe_rendered(pages, render)
    with until_the_pipe_closes(), progress_bar(pages, bool(output or store)) as progress:
        shared: dict[str, Any] = {"flag_outliers": flag_outliers, "strict": strict, "report": tell}
        shared |= {
            "strategy": strategy and strategy.value,
            "allow_incomplete": allow_incomplete,
            "jobs": jobs,
            "cluster": cluster,
            "parts": parts,
            "progress": progress,
        }
        if store:
            name = table or wrapper.name.partition(".")[0]
            summary = debye.extract_to_store(typed, given, store, table=name, key=key or (), replace=replace, **shared)
        else:
            summary = debye.extract_to_file(
                typed,
                given,
                output,
                format=format_name,
                list_separator=list_separator,
                bom=bom,
                places=places,
                page_columns=page_columns,
                **shared,
            )
    end_job(summary)
