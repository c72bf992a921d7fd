"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

PagesArgument = Annotated[
    list[str], Argument(metavar="PAGES...", help="Files, folders, globs, archives, addresses, or - for standard input.")
]
WrapperArgument = Annotated[Path, Argument(metavar="WRAPPER", help="A wrapper file.")]
SaveOption = Annotated[Path | None, Option("--output", "-o", metavar="WRAPPER", help="Where to save the wrapper.")]
KnownOption = Annotated[
    str | None, Option("--known", metavar="FILE", help="Records extracted earlier, in any format that debye writes.")
]
TypesOption = Annotated[
    list[str] | None, Option("--type", metavar="COLUMN=TYPE", help="integer, decimal, price, date, url or text.")
]
LocaleOption = Annotated[
    str | None, Option("--locale", metavar="NAME", help="How the site writes numbers and dates, such as de or en_GB.")
]
BaseUrlOption = Annotated[
    str | None, Option("--base-url", metavar="URL", help="The address of pages whose own is unknown.")
]


def parse_types(pairs: list[str] | None) -> dict[str, str]:
    types = {}
    for pair in pairs or ():
        column, _, kind = pair.rpartition("=")
        if not column.strip():
            raise BadParameter(f"--type {pair} names no column. Write it as column=type, such as cost=price.")
        types[column.strip()] = kind.strip()
    return types
