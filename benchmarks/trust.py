"""Score a user who gives one example, answers what is asked, and proofreads nothing. See docs/benchmarks.md."""

import argparse
import json
import logging
import random
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import Any

from corpus import Record, Source, find_sources, read_source
from examples import Example, columns, shorten
from fitting.alignment import rightness
from held_out import wrapper_for
from metrics import count_rows, flatten, record_f1, rows
from running import OutOfTime, Result, describe, run, time_limit

import debye

QUESTIONS = 4
BANDS = (0, 0.5, 0.7, 0.9, 1.1)
RIGHT = 0.98  # the record F1 from which a wrapper counts as right


@dataclass
class Trial:
    source: str
    first_f1: float = 0.0  # on the unseen pages, from the one example
    last_f1: float = 0.0  # the same, after the answers
    questions: int = 0
    was_right: bool = False  # on the learner's own pages, from the one example
    was_sure: bool = False
    is_right: bool = False  # the same, after the answers
    is_sure: bool = False
    passes_check: bool = False  # on the unseen pages
    is_broken: bool = False  # right at the end, and wrong after two more true records
    error: str = ""
    claims: list[tuple[float, bool]] = field(default_factory=list)  # each column's confidence, and whether it held


def labelled_records(training: list[Result]) -> list[tuple[Path, Record]]:
    return [(page, record) for page, expected, _ in training for record in expected]


def first_example(training: list[Result], draw: int) -> Example:
    """Any record that has as many columns as the fullest."""
    labelled = labelled_records(training)
    most = max(len(columns(record)) for _, record in labelled)
    page, record = random.Random(draw).choice([pair for pair in labelled if len(columns(pair[1])) == most])
    return Example(page, shorten(record, set(), Counter()))


def answer(doubt: Any, training: list[Result], shown: set[str]) -> Example | None:
    """The labelled record that the doubt's record stands for, or its rejection if there is none."""
    asked = flatten(doubt.record)
    on_page = [result for result in training if result[0].name == Path(doubt.page).name]
    if not asked or not on_page:
        return None
    (page, expected, _), row = on_page[0], list(rows(asked))[-1]
    if len(expected) == 1 and len(row) == 1:
        return Example(page, shorten(expected[0], shown, Counter()))
    level = [(other, record) for record in expected for other in rows(record) if other[1::2] == row[1::2]]
    overlaps = [[len(set(a) & set(b)) for a, b in zip(row[::-2], other[::-2], strict=True)] for other, _ in level]
    if not level or not max(overlaps)[0]:
        return Example(page, doubt.record, rejected=True)
    meant, record = level[overlaps.index(max(overlaps))]
    return Example(page, shorten(record, shown, Counter([meant])))


def shown_in(given: list[Example]) -> set[str]:
    return set[str]().union(*(columns(e.record) for e in given if not e.rejected))


def first_answer(wrapper: debye.Wrapper, training: list[Result], given: list[Example]) -> Example | None:
    """To the first doubt whose answer has not been given before."""
    said = [(e.rejected, count_rows([flatten(e.record)])) for e in given]
    answers = (answer(doubt, training, shown_in(given)) for doubt in wrapper.doubts)
    return next((a for a in answers if a and (a.rejected, count_rows([flatten(a.record)])) not in said), None)


def f1_of(results: list[Result]) -> float:
    return record_f1([(expected, extracted) for _, expected, extracted in results])


def teach(source: Source, given: list[Example], is_held_out: bool) -> tuple[Any, list[Result], list[Result]]:
    wanted, unwanted = ([e.record for e in given if e.rejected == flag] for flag in (False, True))
    pages = [page.path for page in source.training]
    with time_limit():
        wrapper = wrapper_for(pages, given) if is_held_out else debye.learn(pages, wanted, reject=unwanted)
        return wrapper, run(wrapper.extract, source.training, source), run(wrapper.extract, source.test, source)


def converse(source: Source, draw: int, is_held_out: bool, trial: Trial) -> None:
    given = [first_example(run(lambda _: [], source.training, source), draw)]
    while True:
        trial.is_sure = False
        wrapper, training, test = teach(source, given, is_held_out)
        trial.last_f1, trial.is_right, trial.is_sure = f1_of(test), f1_of(training) >= RIGHT, not wrapper.doubts
        if not trial.questions:
            trial.first_f1, trial.was_right, trial.was_sure = trial.last_f1, trial.is_right, trial.is_sure
            held = rightness(test)
            trial.claims = [(chance, held.get(name, True)) for name, chance in wrapper.confidence.columns.items()]
        if not (fresh := first_answer(wrapper, training, given)) or trial.questions == QUESTIONS:
            break
        given.append(fresh)
        trial.questions += 1
    trial.passes_check = debye.check(wrapper, [page.path for page in source.test]).ok
    if trial.is_right:
        labelled, trial.is_broken = labelled_records(training), True  # until shown otherwise: a refusal counts
        more = random.Random(-1 - draw).sample(labelled, min(2, len(labelled)))
        given += [Example(page, shorten(record, shown_in(given), Counter())) for page, record in more]
        trial.is_broken = f1_of(teach(source, given, is_held_out)[1]) < RIGHT


def score(job: tuple[Path, int, bool]) -> Trial | None:
    """None if no one example can show all the columns: nobody could then know of the others."""
    source = read_source(job[0])
    labelled = [record for page in source.training for record in page.records]
    if len(set[str]().union(*map(columns, labelled))) > max(map(len, map(columns, labelled))):
        return None
    trial = Trial(source.name)
    try:
        converse(source, *job[1:], trial)
    except (Exception, OutOfTime) as error:
        trial.error = describe(error)
    return trial


def share(flags: list[bool]) -> float:
    return mean(flags) if flags else 0.0


def line(name: str, trials: list[Trial]) -> str:
    figures = (
        mean(t.first_f1 for t in trials),
        mean(t.last_f1 for t in trials),
        mean(t.questions for t in trials),
        share([not t.was_sure for t in trials if not t.was_right]),
        share([not t.was_sure for t in trials if t.was_right]),
        share([t.is_sure and not t.is_right for t in trials]),
        share([t.is_sure and t.passes_check and t.last_f1 < RIGHT for t in trials]),
        share([not t.passes_check for t in trials if t.last_f1 >= RIGHT]),
        share([t.is_broken for t in trials if t.is_right]),
    )
    return f"{name[:44]:44} " + "  ".join(f"{figure:8.3f}" for figure in figures)


def calibration(trials: list[Trial]) -> str:
    claims = [claim for trial in trials for claim in trial.claims]
    bands = [(low, [held for chance, held in claims if low <= chance < high]) for low, high in pairwise(BANDS)]
    return "columns that held, by confidence: " + "; ".join(
        f"from {low} {share(own):.2f} of {len(own)}" for low, own in bands
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="a corpus, a suite or one source")
    parser.add_argument("--draws", type=int, default=2, help="first examples tried for each source")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--json", type=Path, help="also write every trial here")
    parser.add_argument("--held-out", action="store_true", help="use weights fitted without each source's family")
    options = parser.parse_args()
    logging.getLogger("debye.doubts").disabled = True
    jobs = [(folder, draw, options.held_out) for folder in find_sources(options.roots) for draw in range(options.draws)]

    heads = ("F1 first", "F1 last", "asked", "warned", "nagged", "silent", "slipped", "alarms", "broken")
    print(f"{'':44} " + "  ".join(f"{head:>8}" for head in heads))
    suites = defaultdict[str, list[Trial]](list)
    with ProcessPoolExecutor(options.jobs) as pool:
        for trial in filter(None, pool.map(score, jobs)):
            suites[trial.source.partition("/")[0]].append(trial)
            print(line(trial.source, [trial]), trial.error, flush=True)
    everything = [trial for trials in suites.values() for trial in trials]
    print()
    for name, trials in (*suites.items(), ("all", everything)):
        print(line(name, trials), f" {len(trials)} trials")
    print(calibration(everything))
    if options.json:
        options.json.write_text(json.dumps([asdict(trial) for trial in everything], indent=1))


if __name__ == "__main__":
    main()
