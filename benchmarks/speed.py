"""Time extraction as a ratio to reading and parsing the same pages. See docs/benchmarks.md."""

import argparse
import time
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import turbohtml
from corpus import Source, find_sources, read_source
from learners import LEARNERS, teach
from metrics import record_f1
from running import Extract, run

ROUNDS = 15


def parse_only(page: Path) -> object:
    return turbohtml.parse(page.read_bytes())


def seconds(work: Callable[[Path], object], pages: Sequence[Path]) -> float:
    started = time.process_time()
    for page in pages:
        work(page)
    return time.process_time() - started


def measure(extractors: dict[str, Extract], source: Source) -> float:
    """They are timed in turns, so that a busy machine slows all alike. It gives the ratio of the first."""
    pages = [page.path for page in source.test]
    rounds = [[seconds(work, pages) for work in (*extractors.values(), parse_only)] for _ in range(ROUNDS)]
    *times, floor = map(min, zip(*rounds, strict=True))
    for (name, extract), own in zip(extractors.items(), times, strict=True):
        score = record_f1([(expected, got) for _, expected, got in run(extract, source.test, source)])
        print(f"{source.name:40} {name:12} {own / floor:6.1f}x {len(pages) / own:6.0f} pages/s, record F1 {score:.2f}")
    return times[0] / floor


def main() -> None:
    from with_selectors import SELECTORS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="a corpus, a suite or one source")
    ratios = []
    for source in map(read_source, find_sources(parser.parse_args().roots)):
        if source.pages[0].path.suffix == ".html":
            extractors = {"debye": teach(LEARNERS["debye"], source)}
            if source.name in SELECTORS:
                extractors |= SELECTORS[source.name]
                if find_spec("autoscraper"):
                    extractors["autoscraper"] = teach(LEARNERS["autoscraper"], source)
            ratios.append(measure(extractors, source))
    if not ratios:
        parser.error("no sources of HTML pages under the given folders")
    print(f"debye: median {median(ratios):.1f}x the bare parse, worst {max(ratios):.1f}x, {len(ratios)} sources")


if __name__ == "__main__":
    main()
