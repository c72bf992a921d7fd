"""Time a job with its check as a ratio to the same job without. See docs/benchmarks.md."""

import argparse
import os
import time
from pathlib import Path
from statistics import median

from corpus import find_sources, read_source
from msgspec.structs import replace
from upkeep import taught

import debye
from debye.wrapper.wrapper import contents_of

ROUNDS = 7
BYTES = 2_000_000
MOST_PAGES = 400


def seconds(wrapper: debye.Wrapper, pages: list[Path]) -> float:
    started = time.process_time()
    debye.extract_to_file(wrapper, pages, os.devnull, format="jsonl", report=lambda _: None)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path)
    ratios = []
    for source in map(read_source, find_sources(parser.parse_args().roots)):
        checked, pages = taught(source), [page.path for page in source.test]
        unchecked = debye.Wrapper(replace(contents_of(checked), profile=None))
        pages = (pages * (1 + BYTES // sum(page.stat().st_size for page in pages)))[:MOST_PAGES]
        rounds = [(seconds(checked, pages), seconds(unchecked, pages)) for _ in range(ROUNDS)]
        ours, floor = map(min, zip(*rounds, strict=True))
        ratios.append(ours / floor)
        print(f"{source.name:48} {ours / floor:5.2f}x on {len(pages)} pages of {1000 * floor / len(pages):.2f} ms")
    over = sum(ratio > 1.2 for ratio in ratios)
    print(f"median {median(ratios):.2f}x, worst {max(ratios):.2f}x; {over} of {len(ratios)} sources over 1.2x")


if __name__ == "__main__":
    main()
