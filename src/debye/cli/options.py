"""The arguments and options that several commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Context, Option

from debye.cli.terminal import tell

if TYPE_CHECKING:
    from debye.model.records import Record
    from debye.pages.locations import Pages

PagesArgument = Annotated[
    list[str], Argument(metavar="PAGES...", help="Files, folders, globs, archives, addresses, or - for standard input.")
]
WrapperArgument = Annotated[Path, Argument(metavar="WRAPPER", help="A wrapper file.")]
SaveOption = Annotated[Path | None, Option("--output", "-o", metavar="WRAPPER", help="Where to save the wrapper.")]
KnownOption = Annotated[
    str | None, Option("--known", metavar="FILE", help="Records extracted earlier: a file, or a store.")
]
OutputOption = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Its ending picks the format.")]
FormatOption = Annotated[
    str | None,
    Option("--format", metavar="NAME", help="jsonl (the default), json, csv, tsv, xlsx, parquet, xml or html."),
]
TableOption = Annotated[str | None, Option("--table", metavar="NAME", help="Which table of a store.")]
KeyOption = Annotated[list[str] | None, Option("--key", metavar="COLUMNS", help="The columns that tell records apart.")]
StoreOption = Annotated[
    str | None, Option("--store", metavar="STORE", help="Write to this SQLite file or postgresql:// address.")
]
ReplaceOption = Annotated[bool, Option("--replace", help="In a store, let only this run's pages be current.")]
StrictOption = Annotated[
    bool, Option("--strict", help="If the site has changed or pages are missing, write nothing and fail.")
]
RenderOption = Annotated[bool, Option("--render", help="Load addresses in Chromium, so that their scripts run.")]
TypesOption = Annotated[
    list[str] | None,
    Option(
        "--type",
        metavar="COLUMN=TYPE",
        help="integer, decimal, price, price+currency, percent, date, datetime, time, url, text or auto. "
        "--type auto is for all columns.",
    ),
]
LocaleOption = Annotated[
    str | None, Option("--locale", metavar="NAME", help="How the site writes numbers and dates, such as de or en_GB.")
]
EncodingOption = Annotated[
    str | None, Option("--encoding", metavar="NAME", help="The pages' encoding, such as windows-1250.")
]
BaseUrlOption = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The address of pages whose own is unknown.")
]


def _ask_in(context: Context, language: str | None) -> str | None:
    """Through the environment, it reaches every process that fetches for this command."""
    if language:
        from debye.pages.client import LANGUAGE, chosen_language

        before = os.environ.get(LANGUAGE, "")
        os.environ[LANGUAGE] = chosen_language(language)
        context.call_on_close(lambda: os.environ.update({LANGUAGE: before}))
    return language


LanguageOption = Annotated[
    str | None, Option("--language", metavar="CODE", callback=_ask_in, help="Ask sites for this language, such as de.")
]


def maybe_rendered(pages: list[str], render: bool) -> "Pages":
    if not render:
        return pages
    from debye.collecting.agent import Agent
    from debye.collecting.single_pages import rendered

    return rendered(pages, tell, Agent(render=True))


def known_records(known: str, table: str | None) -> "str | list[Record]":
    if table is None:
        return known
    from debye.querying.query import last_records
    from debye.repairing.known import MOST_RECORDS

    return last_records(known, table, MOST_RECORDS)


def parse_types(pairs: list[str] | None) -> dict[str, str]:
    from debye.model.column_types import AUTO, EVERY_COLUMN

    types = {}
    for pair in pairs or ():
        column, _, kind = (EVERY_COLUMN, "", AUTO) if pair.strip().lower() == AUTO else pair.rpartition("=")
        if not column.strip():
            raise BadParameter(f"--type {pair} names no column. Write it as column=type, such as cost=price.")
        types[column.strip()] = kind.strip()
    return types
