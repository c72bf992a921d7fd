"""Fit the learner's weights on labelled sources. See docs/benchmarks.md."""

import argparse
import json
import pickle
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from corpus import find_sources, read_source
from fitting.choices import Lesson, lessons_of
from fitting.regression import Choices, Table

from debye.learning import ranking
from debye.learning.ranking.evidence import Weights

PRIORS = Path(__file__).parent / "fitting" / "priors.json"
SHIPPED = Path(ranking.__file__).parent / "weights.json"
FOLDS = 5
DRAWS = 2


def fold_of(folder: Path) -> int:
    """Sources of one family share a site or a template, so they are held out together."""
    family = json.loads((folder / "source.json").read_bytes()).get("family") or folder.name
    return zlib.crc32(family.encode()) % FOLDS


def laid_out(table: Table) -> str:
    """As JSON, with a line for each piece of evidence."""
    return "{\n" + ",\n".join(f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in table.items()) + "\n}"


def write_table(table: Table, path: Path) -> None:
    path.write_text(f"{laid_out(table)}\n", "utf-8")


def collect(folders: list[Path], weights: Weights, draws: range, jobs: int) -> list[Lesson]:
    with ProcessPoolExecutor(jobs) as pool:
        return [one for own in pool.map(partial(lessons_of, weights=weights, draws=draws), folders) for one in own]


def report_search(lessons: list[Lesson]) -> None:
    """The two halves apart: whether a right table is among the candidates, and whether it is chosen."""
    print(f"{'':10} lessons  chosen  reachable")
    for suite in sorted({lesson.source.partition("/")[0] for lesson in lessons}):
        own = [lesson for lesson in lessons if lesson.source.startswith(f"{suite}/")]
        chosen, reachable = mean(one.chosen for one in own), mean(one.reachable for one in own)
        print(f"{suite:10} {len(own):7}  {chosen:6.3f}  {reachable:9.3f}")


def hold_out(choices: Choices, folders: list[Path], output: Path) -> None:
    """For each fold, weights that have not seen its sources."""
    output.mkdir(parents=True, exist_ok=True)
    regrets, before = np.zeros(len(choices.sources)), choices.regret(choices.priors)
    for fold in range(FOLDS):
        names = frozenset(read_source(folder).name for folder in folders if fold_of(folder) == fold)
        write_table(choices.table(fitted := choices.fit(names)), output / f"{fold}.json")
        regrets += choices.regret(fitted) * [source in names for source in choices.sources]
    print(f"{'':10} choices  F1 lost by the priors, and held out")
    for kind in sorted(set(choices.kinds)):
        own = choices.weights * [one == kind for one in choices.kinds]
        own = own / own.sum()
        print(f"{kind:10} {choices.kinds.count(kind):7}  {own @ before:6.4f}  {own @ regrets:6.4f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="corpora, suites or single sources")
    parser.add_argument("--output", "-o", type=Path, default=SHIPPED, help="by default, the weights that ship")
    parser.add_argument("--held-out", type=Path, metavar="FOLDER", help="also write weights for each of five folds")
    parser.add_argument("--rounds", type=int, default=2, help="how often to draw further lessons and fit again")
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="keep each round's lessons, and reuse any kept")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if not (folders := find_sources(options.roots)) or options.rounds < 1:
        parser.error("give at least one round, and folders with a truth.jsonl under them")
    priors = table = json.loads(PRIORS.read_bytes())
    lessons: list[Lesson] = []
    # Each round searches with the last one's weights, so that the fit sees the mistakes that they lead to.
    for number in range(options.rounds):
        kept = options.lessons and options.lessons / f"{number}.pickle"
        if kept and kept.exists():
            new = pickle.loads(kept.read_bytes())
        else:
            new = collect(folders, Weights(table), range(number * DRAWS, (number + 1) * DRAWS), options.jobs)
            if kept:
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_bytes(pickle.dumps(new))
        report_search(new)
        lessons += new
        choices = Choices(lessons, priors)
        table = choices.table(choices.fit())
    write_table(table, options.output)
    if options.held_out:
        hold_out(choices, folders, options.held_out)


if __name__ == "__main__":
    main()
