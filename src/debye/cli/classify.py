"""debye classify"""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

import debye
from debye.cli.options import PagesArgument
from debye.cli.terminal import NEEDS_A_LOOK, printable, tell


def classify(
    pages: PagesArgument,
    into: Annotated[
        Path | None, Option("--into", metavar="FOLDER", help="Copy each class into its own folder under this new one.")
    ] = None,
) -> None:
    """Sort mixed pages by their template.

    It prints each page after the number of its class.

    Example: debye classify downloads/ --into sorted/
    """
    from debye.model.wording import counted
    from debye.pipeline.run import Run

    if into and into.exists():
        raise debye.OutputError(f"{into} exists already. Give --into the name of a new folder.")
    reading = Run(tell)
    classes = debye.classify(reading.read(pages))
    if into:
        _copy(classes, into)
    for number, names in enumerate(classes, 1):
        print("\n".join(f"{number}\t{printable(name)}" for name in names))
    tell(f"{counted(sum(map(len, classes)), 'page')} with {counted(len(classes), 'template')}.")
    raise Exit(NEEDS_A_LOOK if reading.summary.skipped else 0)


def _copy(classes: list[list[str]], into: Path) -> None:
    if packed := [name for names in classes for name in names if not Path(name).is_file()]:
        raise debye.OutputError(f"{packed[0]} is no file of its own, so it cannot be copied. Unpack or save it first.")
    try:
        for number, names in enumerate(classes, 1):
            folder = into / f"class-{number}"
            folder.mkdir(parents=True)
            for rank, name in enumerate(names, 1):
                target = folder / Path(name).name
                while target.exists():
                    target = folder / f"{rank}-{target.name}"
                shutil.copyfile(name, target)
    except OSError as error:
        raise debye.OutputError(f"Cannot copy the pages into {into}: {error.strerror}.") from error
