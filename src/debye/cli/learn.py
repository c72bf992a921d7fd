"""debye learn"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import debye
from debye.cli.options import BaseUrlOption, LocaleOption, PagesArgument, TypesOption, parse_types
from debye.cli.terminal import SOME_SKIPPED, tell

_DOUBTS_SHOWN = 5


def learn(
    pages: PagesArgument,
    examples: Annotated[
        Path | None, Option("--examples", metavar="FILE", help="Example records: JSON, YAML, CSV or xlsx.")
    ] = None,
    example: Annotated[
        list[str] | None, Option("--example", "-e", metavar="COLUMN=VALUE", help="One value of a flat example.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="WRAPPER", help="Where to save the wrapper.")
    ] = None,
    reject: Annotated[Path | None, Option(metavar="FILE", help="A file of records that must not come out.")] = None,
    mandatory: Annotated[list[str] | None, Option(metavar="COLUMN", help="Drop records that lack this column.")] = None,
    count: Annotated[int | None, Option(min=1, help="About how many records the first example's page has.")] = None,
    base: Annotated[
        Path | None, Option("--from", metavar="WRAPPER", help="Add to what this wrapper was taught.")
    ] = None,
    types: TypesOption = None,
    locale: LocaleOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Learn a wrapper from one to three example records, and preview what it extracts.

    Example: debye learn pages/ -e title="Dune" -e price=9.99 -o books.json
    """
    from debye.cli.preview import show_preview
    from debye.formats.examples import from_pairs, read_examples
    from debye.model.scheme import scheme_of
    from debye.pipeline.run import Run
    from debye.pipeline.trial import Trial

    if not (examples or example or base):
        raise typer.BadParameter('give --examples FILE, or values such as -e title="Dune".')
    if output and any(source and source.resolve() == output.resolve() for source in (examples, reject)):
        raise typer.BadParameter(f"the wrapper would overwrite {output}. Give -o another name.")
    reading, trial = Run(tell, output), Trial()
    wrapper = debye.learn(
        trial.watch(reading.read(pages)),
        [*(read_examples(examples) if examples else ()), *from_pairs(example or ())],
        reject=read_examples(reject, "rejected record") if reject else (),
        mandatory=mandatory or (),
        count=count,
        base=debye.load(base) if base else None,
        types=parse_types(types),
        locale=locale,
        base_url=base_url,
    )
    if output:
        wrapper.save(output)
    records, summary = trial.run(wrapper, tell)
    show_preview(records, scheme_of(wrapper.examples))
    tell(summary)
    for doubt in wrapper.doubts[:_DOUBTS_SHOWN]:
        tell(f"Unsure: {doubt}")
    if len(wrapper.doubts) > _DOUBTS_SHOWN:
        tell(f"There are {len(wrapper.doubts) - _DOUBTS_SHOWN} more doubts.")
    tell(f"Saved {output}." if output else "Not saved: add -o WRAPPER to keep it.")
    raise typer.Exit(SOME_SKIPPED if reading.summary.skipped else 0)
