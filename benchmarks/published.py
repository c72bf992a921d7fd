"""Score the published methods on labelled sources. See docs/benchmarks.md."""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from corpus import LabelledPage, Source, find_sources, read_source
from examples import Example, columns
from learners import teach
from metrics import column_f1, count_rows, count_values, record_f1, settle
from running import Extract, OutOfTime, describe, run, time_limit

import debye

CLASSES = ("lr", "hlrt", "oclr", "hoclrt", "nlr", "nhlrt")


def labels_of(page: LabelledPage, source: Source) -> list[dict]:
    return settle(page.records, [], source.alternatives)


def counts_on(records: list[dict]) -> dict[str, int]:
    """What a user would count on a page: each column's values."""
    counts = defaultdict[str, int](int)
    for (column, _), count in count_values(records).items():
        counts[column] += count
    return counts


def by_context(source: Source, most: int = 3) -> debye.Wrapper:
    """The examples are chosen as for the default method, and the counts are exact."""
    learned = []

    def learn(pages: list[Path], examples: list[Example]) -> Extract:
        first = next(labels_of(page, source) for page in source.training if page.path == examples[0].page)
        records = [example.record for example in examples]
        shown = set[str]().union(*map(columns, records))
        counts = {name: count for name, count in counts_on(first).items() if name in shown}
        # The learner counts on the first page that holds the first example.
        pages = sorted(pages, key=lambda page: page != examples[0].page)
        try:
            learned.append(debye.learn(pages, records, method="context", count=len(first), count_of=counts))
        except debye.ExampleError:
            if not learned:
                raise
        return learned[-1].extract

    teach(learn, source, most)
    return learned[-1]


def by_delimiters(method: str, pages: list[LabelledPage], source: Source) -> debye.Wrapper:
    records = [record for page in pages for record in labels_of(page, source)]
    return debye.learn([page.path for page in pages], records, method=method)


def score(method: str, source: Source) -> tuple[float, float, str]:
    """A source that the learner refuses scores 0."""
    try:
        with time_limit():
            wrapper = by_context(source) if method == "context" else by_delimiters(method, source.training, source)
            pairs = [(expected, got) for _, expected, got in run(wrapper.extract, source.test, source)]
    except (debye.Error, OutOfTime) as error:
        return 0.0, 0.0, describe(error)
    return record_f1(pairs), column_f1(pairs), ""


def accuracy(sources: list[Source], methods: list[str]) -> None:
    lines = []
    for method in methods:
        suites = defaultdict[str, list[tuple[float, float, str]]](list)
        for source in sources:
            started, own = time.process_time(), score(method, source)
            for suite in (source.name.partition("/")[0], "all"):
                suites[suite].append(own)
            seconds = time.process_time() - started
            print(f"{method:8}{source.name[:44]:45}{own[0]:5.2f}{own[1]:5.2f}{seconds:6.1f} s  {own[2]}", flush=True)
        everything = suites.pop("all")
        by_suite = "  ".join(f"{name} {mean(own[0] for own in scores):.2f}" for name, scores in suites.items())
        record_score, column_score = (mean(own[at] for own in everything) for at in (0, 1))
        learned = [own[0] for own in everything if not own[2]]
        lines.append(
            f"{method:8}record F1: {by_suite}  all {record_score:.2f}; column F1 {column_score:.2f}; "
            f"{len(learned)} of {len(everything)} learned, with record F1 {mean(learned or [0]):.2f}"
        )
    print("", *lines, sep="\n")


def verdict(method: str, source: Source) -> str:
    """Whether a wrapper that is learned from all the pages gives exactly their labels."""
    try:
        results = run(by_delimiters(method, source.pages, source).extract, source.pages, source)
    except debye.ExampleError as error:
        print(f"    {method}: {str(error)[:150]}")
        return "bound" if "bound" in str(error) else "no"
    return "yes" if all(count_rows(expected) == count_rows(got) for _, expected, got in results) else "wrong"


def coverage(sources: list[Source]) -> None:
    wrapped = defaultdict[str, int](int)
    for source in sources:
        verdicts = {method: verdict(method, source) for method in CLASSES}
        print(f"{source.name[:44]:45}", *(f"{method} {word:6}" for method, word in verdicts.items()), flush=True)
        for method, word in (*verdicts.items(), ("any", "yes" * ("yes" in verdicts.values()))):
            wrapped[method] += word == "yes"
    for method, count in wrapped.items():
        print(f"{method:8}{count:3} of {len(sources)}  {count / len(sources):.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiment", choices=["accuracy", "coverage"])
    parser.add_argument("roots", nargs="+", type=Path, help="a corpus, a suite or single sources")
    parser.add_argument("--method", action="append", choices=["context", *CLASSES])
    options = parser.parse_args()
    sources = list(map(read_source, find_sources(options.roots)))
    if not sources:
        parser.error("no truth.jsonl under the given folders")
    if options.experiment == "coverage":
        coverage(sources)
    else:
        accuracy(sources, options.method or ["context", *CLASSES])


if __name__ == "__main__":
    main()
