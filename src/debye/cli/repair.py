"""debye repair"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import debye
from debye.cli.options import KnownOption, PagesArgument, SaveOption, TableOption, WrapperArgument, known_records
from debye.cli.reporting import needs_review
from debye.cli.terminal import NEEDS_A_LOOK, printable, tell


def repair(
    wrapper: WrapperArgument,
    pages: PagesArgument,
    known: KnownOption = None,
    table: TableOption = None,
    output: SaveOption = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Save over the old wrapper.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print the account of the columns as JSON.")] = False,
) -> None:
    """Find a wrapper's columns again after a redesign.

    It shows what became of each.

    Example: debye repair books.json today/ --known books.jsonl -o books.new.json
    """
    import json
    from dataclasses import asdict

    from debye.pipeline.run import Run
    from debye.wrapper.wrapper import contents_of

    if overwrite and output:
        raise typer.BadParameter("give -o for a new file or --overwrite for the old one, not both.")
    if output and _is_same(output, wrapper):
        raise typer.BadParameter(f"-o {output} is the old wrapper. Give another name, or --overwrite.")
    if output and known and _is_same(output, Path(known)):
        raise typer.BadParameter(f"the wrapper would overwrite {output}. Give -o another name.")
    target = wrapper if overwrite else output
    old, reading = debye.load(wrapper), Run(tell, target)
    read = reading.read(pages, contents_of(old).syntax, [known])
    repaired = debye.repair(old, read, known_records(known, table) if known else ())
    if target:
        repaired.save(target)
    if as_json:
        print(json.dumps(list(map(asdict, repaired.repairs)), indent=2))
    else:
        print(printable("\n".join(map(str, repaired.repairs))))
    if target and any(doubt.kind != "note" for doubt in repaired.doubts):
        tell(f"The new wrapper has open questions. To answer, run: debye learn PAGES --from {target} --ask -o {target}")
    tell(f"Saved {target}." if target else "Not saved: add -o WRAPPER to keep it.")
    raise typer.Exit(NEEDS_A_LOOK if reading.summary.skipped or needs_review(repaired) else 0)


def _is_same(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)
