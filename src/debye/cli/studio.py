"""debye studio"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from debye.cli.terminal import tell
from debye.model.extras import needs

if TYPE_CHECKING:
    from debye.webapp.studio import Studio


def studio(
    pages: Annotated[
        list[str] | None, Argument(metavar="[PAGES]...", help="Files, folders, globs, archives or addresses.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, show_default=False, help="By default, a free one.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    work: Annotated[Path | None, Option(metavar="FOLDER", help="Where the work is kept.")] = None,
) -> None:
    """Click on values in your browser, and download the table.

    Example: debye studio pages/
    """
    import webbrowser
    from threading import Thread

    with needs("studio", "The studio"):
        from debye.webapp.serving import serve
        from debye.webapp.work import earlier_work

    def announce(address: str, opened: "Studio") -> None:
        for problem in (problem for source in opened.shelf.sources.values() for problem in source.problems):
            tell(f"Skipped: {problem}")
        others = [folder for folder in earlier_work() if folder != opened.work.folder]
        if others and not work and not opened.work.state.desk.sheets[0].columns:
            tell(f"This is new work. To go on with the one before on these pages, add --work {others[0]}")
        # Warnings come first: whoever waits for the address has then been told them all.
        print(address, flush=True)
        tell(f"The studio is at that address. Your work is kept in {opened.work.folder} as you go. Ctrl-C ends it.")
        if not no_browser:
            # Some browsers keep their caller waiting until they close.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(pages or [], work, port, announce)
