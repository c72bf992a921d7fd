"""debye collect"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import debye
from debye.cli.job_options import AllowIncompleteOption
from debye.cli.options import (
    FormatOption,
    KeyOption,
    LanguageOption,
    OutputOption,
    RenderOption,
    ReplaceOption,
    StoreOption,
    StrictOption,
    TableOption,
)
from debye.cli.progress import progress_bar
from debye.cli.reporting import end_job
from debye.cli.style_options import BomOption, ListSeparatorOption
from debye.cli.terminal import tell, until_the_pipe_closes

_Texts = list[str] | None


def collect(
    start: Annotated[_Texts, Argument(metavar="[ADDRESSES]...", help="Where to start; {1..50} is a range.")] = None,
    agent: Annotated[Path | None, Option(metavar="FILE", help="Run this saved agent.")] = None,
    starts: Annotated[
        Path | None, Option(metavar="FILE", help="Start from each address in this list or table.")
    ] = None,
    sitemap: Annotated[_Texts, Option(metavar="URL", help="Take the pages that this sitemap lists.")] = None,
    form: Annotated[_Texts, Option(metavar="FIELD=VALUE", help="Fill in a form; repeat a field to try more.")] = None,
    form_values: Annotated[Path | None, Option(metavar="FILE", help="A table with a row for each search.")] = None,
    next_link: Annotated[
        str | None,
        Option(
            "--next",
            metavar="LINK",
            help="The next link's text or address; in JSON or XML also its key, or PARAMETER=KEY.",
        ),
    ] = None,
    link: Annotated[
        _Texts, Option("--link", metavar="LINK", help="An example of the links to the pages to take.")
    ] = None,
    wrapper: Annotated[Path | None, Option("--wrapper", metavar="FILE", help="Extract the pages with this.")] = None,
    follow: Annotated[_Texts, Option(metavar="COLUMN=WRAPPER", help="Join in each record's linked page.")] = None,
    render: RenderOption = False,
    more: Annotated[str | None, Option(metavar="TEXT", help="Render, and click this until nothing more comes.")] = None,
    scroll: Annotated[bool, Option("--scroll", help="Render, and scroll until nothing more comes.")] = False,
    allow: Annotated[_Texts, Option(metavar="HOST", help="A further site that may be visited.")] = None,
    language: LanguageOption = None,
    ignore_robots: Annotated[bool, Option("--ignore-robots", help="Ignore robots.txt, on a site of your own.")] = False,
    delay: Annotated[
        float | None, Option(min=0, metavar="SECONDS", help="The pause between requests; 0.5 by default.")
    ] = None,
    max_pages: Annotated[
        int | None, Option(min=1, metavar="N", help="The most pages to take; 10,000 by default.")
    ] = None,
    max_followed: Annotated[
        int | None, Option(min=1, metavar="N", help="For each --follow; 100,000 by default.")
    ] = None,
    login: Annotated[Path | None, Option(metavar="FILE", help="Header lines, or a cookies.txt.")] = None,
    proxy: Annotated[str | None, Option(metavar="URL", help="Fetch through this proxy.")] = None,
    output: OutputOption = None,
    format_name: FormatOption = None,
    list_separator: ListSeparatorOption = None,
    bom: BomOption = False,
    page_columns: Annotated[bool, Option("--page-columns", help="Add the columns _page and _url.")] = False,
    store: StoreOption = None,
    table: TableOption = None,
    key: KeyOption = None,
    replace: ReplaceOption = False,
    strict: StrictOption = False,
    allow_incomplete: AllowIncompleteOption = False,
    warc: Annotated[Path | None, Option(metavar="FILE", help="Keep the pages in this web archive.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Take the pages from that archive, offline.")] = None,
    restart: Annotated[bool, Option("--restart", help="Do not resume an interrupted or incomplete run.")] = False,
    save_agent: Annotated[Path | None, Option(metavar="FILE", help="Save these options, to run with --agent.")] = None,
) -> None:
    """Follow a site's links and forms, and extract each page.

    Example: debye collect https://shop.example/books --next Next --wrapper list.json -o books.csv
    """
    if form and form_values:
        raise typer.BadParameter("give the form's values with --form or with --form-values, not both.")
    if not store and (table or key or replace):
        raise typer.BadParameter("--table, --key and --replace go with --store.")
    fields: dict[str, list[str]] = {}
    for name, value in _pairs(form, "--form", "field=value"):
        fields.setdefault(name, []).append(value)
    with until_the_pipe_closes(), progress_bar(None, bool(output or store or not (wrapper or agent))) as progress:
        summary = debye.collect(
            start or (),
            agent=agent,
            starts=starts,
            sitemap=sitemap or (),
            form=form_values or fields,
            next=next_link,
            link=link or (),
            wrapper=wrapper,
            follow=dict(_pairs(follow, "--follow", "column=wrapper")),
            render=render,
            more=more,
            scroll=scroll,
            allow=allow or (),
            language=language,
            ignore_robots=ignore_robots,
            delay=delay,
            max_pages=max_pages,
            max_followed=max_followed,
            login=login,
            proxy=proxy,
            output=output,
            format=format_name,
            list_separator=list_separator,
            bom=bom,
            page_columns=page_columns,
            store=store,
            table=table,
            key=key or (),
            replace=replace,
            strict=strict,
            allow_incomplete=allow_incomplete,
            warc=warc,
            replay=replay,
            restart=restart,
            save_agent=save_agent,
            report=tell,
            progress=progress,
        )
    is_resumable = (output or store or warc) and not (replay or allow_incomplete)
    advice = " The same command fetches what is missing." if is_resumable else ""
    end_job(summary, advice, has_wrapper=bool(wrapper or agent))


def _pairs(texts: _Texts, option: str, form: str) -> list[tuple[str, str]]:
    if wrong := [text for text in texts or () if "=" not in text[1:]]:
        raise typer.BadParameter(f"{option} {wrong[0]} has no =. Write it as {form}.")
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in texts or ())]
