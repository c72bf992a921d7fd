"""Time extraction as a ratio to reading and parsing the same pages. See docs/benchmarks.md."""

import argparse
import time
from collections.abc import Callable, Sequence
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


def measure(name: str, extract: Extract, source: Source) -> float:
    """The two are timed in turns, so that a busy machine slows both alike."""
    pages = [page.path for page in source.test]
    rounds = [(seconds(extract, pages), seconds(parse_only, pages)) for _ in range(ROUNDS)]
    ours, floor = map(min, zip(*rounds, strict=True))
    score = record_f1([(expected, got) for _, expected, got in run(extract, source.test, source)])
    print(f"{source.name:40} {name:12} {ours / floor:6.1f}x {len(pages) / ours:6.0f} pages/s, record F1 {score:.2f}")
    return ours / floor


def main() -> None:
    from with_selectors import SELECTORS

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="a corpus, a suite or one source")
    ratios = []
    for source in map(read_source, find_sources(parser.parse_args().roots)):
        if source.pages[0].path.suffix == ".html":
            ratios.append(measure("debye", teach(LEARNERS["debye"], source), source))
            if source.name in SELECTORS:
                measure("parsel", SELECTORS[source.name], source)
                measure("autoscraper", teach(LEARNERS["autoscraper"], source), source)
    if not ratios:
        parser.error("no sources of HTML pages under the given folders")
    print(f"debye: median {median(ratios):.1f}x the bare parse, worst {max(ratios):.1f}x, {len(ratios)} sources")


if __name__ == "__main__":
    main()
