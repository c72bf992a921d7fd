"""debye learn"""

from collections.abc import Iterator
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import debye
from debye.cli.options import (
    BaseUrlOption,
    EncodingOption,
    KnownOption,
    LanguageOption,
    LocaleOption,
    PagesArgument,
    RenderOption,
    SaveOption,
    TableOption,
    TypesOption,
    known_records,
    maybe_rendered,
    parse_types,
)
from debye.cli.reporting import make_wrapper


class Method(StrEnum):
    TREE = auto()
    CONTEXT = auto()
    LR = auto()
    HLRT = auto()
    OCLR = auto()
    HOCLRT = auto()
    NLR = auto()
    NHLRT = auto()


def learn(
    pages: PagesArgument,
    examples: Annotated[
        Path | None, Option("--examples", metavar="FILE", help="Example records: JSON, YAML, CSV or xlsx.")
    ] = None,
    example: Annotated[
        list[str] | None, Option("--example", "-e", metavar="COLUMN=VALUE", help="One value of an example.")
    ] = None,
    output: SaveOption = None,
    reject: Annotated[Path | None, Option(metavar="FILE", help="A file of records that must not come out.")] = None,
    mandatory: Annotated[list[str] | None, Option(metavar="COLUMN", help="Drop records that lack this column.")] = None,
    count: Annotated[int | None, Option(min=1, help="About how many records the first example's page has.")] = None,
    base: Annotated[
        Path | None, Option("--from", metavar="WRAPPER", help="Add to what this wrapper was taught.")
    ] = None,
    method: Annotated[
        Method | None, Option(case_sensitive=False, help="A published method, in place of the default, tree.")
    ] = None,
    count_of: Annotated[
        list[str] | None, Option(metavar="COLUMN=N", help="For the method context, a column's or inner table's count.")
    ] = None,
    within: Annotated[str | None, Option(metavar="CSS", help="Use only this part of each page.")] = None,
    pin: Annotated[list[str] | None, Option(metavar="COLUMN=CSS", help="Read a column from this selector.")] = None,
    encoding: EncodingOption = None,
    explain: Annotated[bool, Option("--explain", help="Show each rule, the runner-up, and why it won.")] = False,
    ask: Annotated[bool, Option("--ask", help="Answer debye's questions, until it is sure.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the preview, confidence and questions as JSON.")] = False,
    known: KnownOption = None,
    table: TableOption = None,
    render: RenderOption = False,
    language: LanguageOption = None,
    types: TypesOption = None,
    locale: LocaleOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Learn a wrapper from one to three example records.

    It previews the records, and says where it is unsure.

    Example: debye learn pages/ -e title="Dune" -e price=9.99 -o books.json
    """
    from debye.formats.examples import from_pairs, read_examples

    if not (examples or example or base or known or pin):
        raise typer.BadParameter('give --examples FILE, or values such as -e title="Dune".')
    if known and (examples or example or base or reject or mandatory or count or within or pin or encoding):
        raise typer.BadParameter("--known takes the place of examples. Correct its result afterwards, with --from.")
    if known and (method not in (None, Method.TREE) or count_of):
        raise typer.BadParameter("--known works only with the default method. Give --examples instead.")
    if explain and (known or method not in (None, Method.TREE)):
        raise typer.BadParameter("--explain works only with examples and the default method, which weigh rules.")
    if ask and (known or "-" in pages):
        raise typer.BadParameter("--ask needs examples, and standard input for its answers. Give the pages as files.")
    if as_json and explain:
        raise typer.BadParameter("--explain prints text, so it does not go with --json.")
    counts = dict(map(_column_and_count, count_of or ()))

    def learner(read: Iterator["debye.Page"]) -> "debye.Wrapper":
        if known:
            return debye.adapt(read, known_records(known, table)).with_types(
                parse_types(types), locale=locale, base_url=base_url
            )
        return debye.learn(
            read,
            [*(read_examples(examples) if examples else ()), *from_pairs(example or ())],
            reject=read_examples(reject, "rejected record") if reject else (),
            mandatory=mandatory or (),
            count=count,
            base=debye.load(base) if base else None,
            types=parse_types(types),
            locale=locale,
            base_url=base_url,
            method=method and method.value,
            count_of=counts,
            within=within,
            pins=dict(map(_column_and_pin, pin or ())),
            encoding=encoding,
        )

    inputs = [examples, reject, Path(known) if known else None]
    make_wrapper(learner, maybe_rendered(pages, render), output, inputs, explain=explain, ask=ask, as_json=as_json)


def _column_and_pin(pair: str) -> tuple[str, str]:
    column, sign, selector = (part.strip() for part in pair.partition("="))
    if not sign or not column or "[" in column:
        raise typer.BadParameter(f"--pin {pair} names no column. Write it as column=selector, such as price=span.cost.")
    return column, selector


def _column_and_count(pair: str) -> tuple[str, int]:
    column, _, count = (part.strip() for part in pair.rpartition("="))
    if not column or not count.isdecimal() or len(count) > 9:
        raise typer.BadParameter(f"--count-of {pair} is no count. Write it as column=number, such as books=40.")
    return column, int(count)
