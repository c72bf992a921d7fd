"""Score a learner on labelled sources after 1, 3 and 5 examples. See docs/benchmarks.md."""

import argparse
import json
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from statistics import mean, median

from corpus import find_sources, read_source
from examples import Example, next_example, next_rejection
from learners import LEARNERS
from metrics import column_f1, record_f1
from running import OutOfTime, describe, run, time_limit

BUDGETS = (1, 3, 5)


@dataclass
class Score:
    source: str
    record_f1: dict[int, float] = field(default_factory=dict)
    column_f1: dict[int, float] = field(default_factory=dict)
    learn_seconds: float = 0.0  # the slowest round, CPU time
    error: str = ""


def score_source(folder: Path, learner: str) -> Score:
    learn = LEARNERS[learner]
    source = read_source(folder)
    score, tried, accepted = Score(source.name), list[Example](), list[Example]()
    training, test = (run(lambda _: [], pages, source) for pages in (source.training, source.test))
    for budget in range(1, max(BUDGETS) + 1):
        if example := next_example(training, accepted, tried) or next_rejection(training, tried):
            tried.append(example)
            try:
                with time_limit():
                    started = time.process_time()
                    extract = learn([page.path for page in source.training], [*accepted, example])
                    score.learn_seconds = max(score.learn_seconds, time.process_time() - started)
                    training, test = (run(extract, pages, source) for pages in (source.training, source.test))
                accepted.append(example)
            except (Exception, OutOfTime) as error:
                # A refused example spends the budget, and the last good wrapper stands.
                score.error = describe(error)
        if budget in BUDGETS:
            pairs = [(expected, extracted) for _, expected, extracted in test]
            score.record_f1[budget], score.column_f1[budget] = record_f1(pairs), column_f1(pairs)
    return score


def line(name: str, scores: list[Score], tail: str) -> str:
    records = " ".join(f"{mean(s.record_f1[b] for s in scores):5.3f}" for b in BUDGETS)
    columns = " ".join(f"{mean(s.column_f1[b] for s in scores):5.3f}" for b in BUDGETS)
    return f"{name[:44]:44} {records}   {columns}   {median(s.learn_seconds for s in scores):6.2f}  {tail}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="a corpus, a suite or one source")
    parser.add_argument("--learner", default="debye", choices=LEARNERS)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--json", type=Path, help="also write every source's scores here")
    options = parser.parse_args()
    folders = find_sources(options.roots)
    if not folders:
        parser.error("no truth.jsonl under the given folders")

    print(f"{'':44} {'record F1 @1 @3 @5':19} {'column F1 @1 @3 @5':19} learn s")
    suites = defaultdict[str, list[Score]](list)
    with ProcessPoolExecutor(options.jobs) as pool:
        for score in pool.map(partial(score_source, learner=options.learner), folders):
            suites[score.source.partition("/")[0]].append(score)
            print(line(score.source, [score], score.error), flush=True)
    everything = [score for scores in suites.values() for score in scores]
    print()
    for name, scores in (*suites.items(), ("all", everything)):
        perfect = sum(score.record_f1[max(BUDGETS)] == 1 for score in scores)
        print(line(name, scores, f"{perfect} of {len(scores)} perfect"))
    if options.json:
        options.json.write_text(json.dumps([asdict(score) for score in everything], indent=1))


if __name__ == "__main__":
    main()
