"""Score the learners that get no example table: `discover` and `structure`. See docs/benchmarks.md."""

import argparse
import json
import random
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean, median

from corpus import Record, Source, find_sources, read_source
from examples import Example, columns, next_example
from fit import fold_of
from metrics import column_f1, count_values, f1, is_table, record_f1
from running import OutOfTime, Result, describe, run, time_limit

import debye
from debye.unaided.choosing import Taste
from debye.unaided.discovery import best_of, survey

EXAMPLE_RECORDS = 3
# Record F1, column F1, columns out for each one labelled, seconds, and whether each name agrees with its label.
Figures = tuple[float, float, float, float, list[bool]]


def rename(records: list[Record], names: dict[str, str], prefix: str = "") -> list[Record]:
    """Keep the columns in `names` under their new names; inner tables lose theirs."""
    renamed = []
    for record in records:
        kept: Record = {}
        for column, value in record.items():
            if is_table(value):
                if inner := rename(value, names, f"{prefix}{column}."):
                    kept.setdefault("inner", []).extend(inner)
            elif value is not None and prefix + column in names:
                kept[names[prefix + column]] = value
        if kept.keys() == {"inner"}:
            renamed += kept["inner"]  # a level with no column of its own says nothing
        elif kept:
            renamed.append(kept)
    return renamed


def plain_names(source: Source) -> dict[str, str]:
    """Names for the labelled columns that do not give away their nesting."""
    paths = set[str]().union(*(columns(r) for page in source.pages for r in page.records))
    return {path: f"{path.rpartition('.')[2]}_{n}" for n, path in enumerate(sorted(paths, key=lambda p: p[::-1]))}


def match_columns(training: list[Result], names: dict[str, str]) -> dict[str, str]:
    """Pair each labelled column with the anonymous one that agrees with it most."""
    want, got = defaultdict[str, Counter[object]](Counter), defaultdict[str, Counter[object]](Counter)
    for page, expected, extracted in training:
        for side, records in ((want, expected), (got, extracted)):
            for (column, value), count in count_values(records).items():
                side[column][page, value] = count
    agreement = {(g, w): f1((want[w] & got[g]).total(), want[w].total(), got[g].total()) for w in want for g in got}
    matched: dict[str, str] = {}
    for found, wanted in sorted(agreement, key=agreement.__getitem__, reverse=True):
        if agreement[found, wanted] and found not in matched and names[wanted] not in matched.values():
            matched[found] = names[wanted]
    return matched


def example_values(source: Source, names: dict[str, str]) -> dict[str, list[str]]:
    """The values of a few records, column by column, with no word of how they nest."""
    unanswered, examples = run(lambda _: [], source.training, source), list[Example]()
    while len(examples) < EXAMPLE_RECORDS and (example := next_example(unanswered, examples, examples)):
        examples.append(example)
    values, waiting = defaultdict[str, list[str]](list), rename([e.record for e in examples], names)
    for record in waiting:
        for column, value in record.items():
            (waiting if column == "inner" else values[column]).extend(value if isinstance(value, list) else [value])
    shuffler = random.Random(0)
    return {column: shuffler.sample(values[column], len(values[column])) for column in sorted(values)}


def score(source: Source, mode: str, taste: Taste | None = None) -> Figures:
    names, pages = plain_names(source), [page.path for page in source.training]
    started = time.process_time()
    if mode == "structure":
        wrapper = debye.structure(pages, example_values(source, names))
    else:
        wrapper = best_of(survey(pages[:1] if mode == "single" else pages, taste=taste))
    seconds = time.process_time() - started
    test = run(wrapper.extract, source.test, source)
    paths = set[str]().union(*(columns(record) for _, _, extracted in test for record in extracted))
    if mode == "structure":
        found = {path: path.rpartition(".")[2] for path in paths}
    else:
        found = match_columns(run(wrapper.extract, source.training, source), names)
    agreeing = [
        names_agree(path, labelled.rpartition("_")[0]) for path, labelled in found.items() if labelled in names.values()
    ]
    pairs = [(rename(expected, names), rename(extracted, found)) for _, expected, extracted in test]
    cells = column_f1([(level(want), level(got)) for want, got in pairs])
    return record_f1(pairs), cells, len(paths) / len(names), seconds, agreeing


def names_agree(found: str, labelled: str) -> bool:
    """Whether they share a word, to its first five letters. The labels' names are English, whatever the site's are."""
    stems = [
        {word[:5].removesuffix("s") for word in name.rpartition(".")[2].split("_") if not word.isdecimal()}
        for name in (found, labelled)
    ]
    return not stems[0].isdisjoint(stems[1])


def level(records: list[Record]) -> list[Record]:
    """Every record on one level, so that column F1 ignores the nesting."""
    own = [{column: value for column, value in record.items() if column != "inner"} for record in records]
    return own + [child for record in records for child in level(record.get("inner", []))]


def line(name: str, scores: list[Figures]) -> str:
    records, cells, widths, seconds, agreeing = zip(*scores, strict=True)
    named = mean([one for own in agreeing for one in own] or [0])
    figures = f"{mean(records):6.3f} {mean(cells):6.3f} {median(widths):6.1f} {median(seconds):7.2f} {named:6.2f}"
    return f"{name[:44]:44} {figures}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=("structure", "discover", "single"))
    parser.add_argument("roots", nargs="+", type=Path)
    parser.add_argument("--held-out", type=Path, metavar="FOLDER", help="where fit_tables.py wrote its folds")
    options = parser.parse_args()
    print(f"{'':44} record column  width learn s  names")
    suites = defaultdict[str, list[Figures]](list)
    for folder in find_sources(options.roots):
        source, weights = read_source(folder), options.held_out and options.held_out / f"tables-{fold_of(folder)}.json"
        try:
            with time_limit():
                figures, note = score(source, options.mode, weights and Taste.of(json.loads(weights.read_bytes()))), ""
        except (Exception, OutOfTime) as error:
            figures, note = (0.0, 0.0, 0.0, 0.0, []), describe(error)
        suites[source.name.partition("/")[0]].append(figures)
        print(line(source.name, [figures]), note, flush=True)
    print()
    for name, scores in (*suites.items(), ("all", [s for suite in suites.values() for s in suite])):
        print(line(name, scores))


if __name__ == "__main__":
    main()
