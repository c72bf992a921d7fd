"""Time the studio's answer to a change in the example table. See docs/benchmarks.md."""

import argparse
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from corpus import Source, find_sources, read_source
from msgspec.structs import replace
from upkeep import taught

from debye.webapp.desk import Desk
from debye.webapp.sheets import sheet_of
from debye.webapp.shelf import Shelf
from debye.webapp.studio import Request, Studio
from debye.webapp.work import Work
from debye.wrapper.wrapper import contents_of


def seconds(source: Source) -> float:
    """Relearning, extracting all pages, finding questions, and finding the values of one page."""
    pages = [str(page.path) for page in source.pages]
    request = Request(Desk(sheets=[replace(sheet_of(contents_of(taught(source))), pages=pages)]))
    with TemporaryDirectory() as folder, closing(Work(Path(folder))) as work:
        studio = Studio(work, Shelf(work))
        studio.shelf.start(pages)
        started = time.perf_counter()
        studio.learn(request)
        studio.spots(request)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path)
    times = []
    for source in map(read_source, find_sources(parser.parse_args().roots)):
        times.append(seconds(source))
        print(f"{source.name:52} {times[-1]:5.2f} s on {len(source.pages)} pages", flush=True)
    quick = sum(own <= 1 for own in times)
    print(f"median {median(times):.2f} s, worst {max(times):.2f} s; {quick} of {len(times)} sources within 1 s")


if __name__ == "__main__":
    main()
