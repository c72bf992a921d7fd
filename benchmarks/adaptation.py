"""Score `adapt`: known records of one site on another of its domain, or on its other pages. See docs/benchmarks.md."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import permutations
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from corpus import LabelledPage, Record, Source, find_sources, read_source
from metrics import column_f1, count_values, settle
from running import OutOfTime, describe, run, time_limit

import debye


class Trial(NamedTuple):
    kind: str
    name: str
    known: object
    pages: list[LabelledPage]
    target: Source


def records_of(source: Source, pages: list[LabelledPage]) -> list[Record]:
    return [record for page in pages for record in settle(page.records, [], source.alternatives)]


def loosened(records: list[Record]) -> dict[str, list[str]]:
    columns = defaultdict[str, list[str]](list)
    for record in records:
        for name, value in record.items():
            for item in value if isinstance(value, list) else [value]:
                for inner, values in (loosened([item]) if isinstance(item, dict) else {name: [item]}).items():
                    columns[inner] += values
    return {name: sorted(values) for name, values in columns.items()}


def trials(sources: list[Source]) -> Iterator[Trial]:
    for source in (source for source in sources if len(source.pages) > 1):
        known = records_of(source, source.training)
        yield Trial("known pages and new", source.name, known, source.pages[:20], source)
        yield Trial("loose columns", source.name, loosened(known), source.pages[:20], source)
        yield Trial("new pages only", source.name, known, source.test[:10], source)
    for first, second in permutations(sources, 2):
        domains = {source.name.rpartition("-")[0] for source in (first, second)}
        if len(domains) == 1 and "swde" in first.name:
            yield Trial(
                "another site", f"{first.name} to {second.name}", records_of(first, first.pages), second.pages, second
            )


def bare(records: list[Record]) -> list[Record]:
    """Loose columns say nothing of what inner tables are called."""
    return [
        {column.rpartition(".")[2]: value} for (column, value), n in count_values(records).items() for _ in range(n)
    ]


def score(trial: Trial) -> tuple[str, float]:
    try:
        with time_limit():
            wrapper = debye.adapt([page.path for page in trial.pages], trial.known)
        pairs = [(want, got) for _, want, got in run(wrapper.extract, trial.target.test, trial.target)]
        figure = column_f1([(bare(want), bare(got)) for want, got in pairs] if trial.kind == "loose columns" else pairs)
        note = " ".join(repair.column for repair in wrapper.repairs if repair.state == "gone")[:60]
    except (Exception, OutOfTime) as error:
        figure, note = 0.0, describe(error)
    print(f"{trial.kind:20} {trial.name:60} {figure:.2f} {note}", flush=True)
    return trial.kind, figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    figures = defaultdict[str, list[float]](list)
    with ProcessPoolExecutor(options.jobs) as pool:
        for kind, figure in pool.map(score, trials(list(map(read_source, find_sources(options.roots))))):
            figures[kind].append(figure)
    for kind, own in figures.items():
        print(f"{kind:20} column F1 {mean(own):.3f} on {len(own)}")


if __name__ == "__main__":
    main()
