"""Score `classify` on the mixed pages of twenty sources, by pairs of pages. See docs/benchmarks.md."""

import argparse
import random
from collections import Counter
from math import comb
from pathlib import Path
from statistics import mean

from corpus import Source, find_sources, read_source
from metrics import f1

import debye

MIXED = 20
DRAWS = 10


def pairs(sizes: Counter[object]) -> int:
    return sum(comb(size, 2) for size in sizes.values())


def pairwise_f1(sources: list[Source]) -> float:
    origin = {str(page.path): source.name for source in sources for page in source.pages}
    found = {name: number for number, names in enumerate(debye.classify(list(origin))) for name in names}
    both = Counter[object]((origin[name], found[name]) for name in origin)
    return f1(pairs(both), pairs(Counter(origin.values())), pairs(Counter(found.values())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path)
    sources = list(map(read_source, find_sources(parser.parse_args().roots)))
    scores = [pairwise_f1(random.Random(seed).sample(sources, min(MIXED, len(sources)))) for seed in range(DRAWS)]
    print(f"pairwise F1 over {DRAWS} draws: mean {mean(scores):.3f}, worst {min(scores):.3f}")


if __name__ == "__main__":
    main()
