"""Fit the weights of `repair` and `adapt` on labelled sources. See docs/benchmarks.md."""

import argparse
import json
import logging
import pickle
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from adaptation import records_of
from corpus import Record, Source, find_sources, read_source
from fit import FOLDS, fold_of, laid_out
from fitting.choices import Choice
from fitting.logistic import Logistic, Observation
from fitting.regression import Choices
from fitting.repairs import Labeller, Truth
from metrics import flatten, settle
from running import OutOfTime, describe, time_limit
from upkeep import NEW_PAGES, WORSE, by_column, cases_in, trials_of, wrapper_of

import debye
from debye import repairing
from debye.model.records import paths_and_texts
from debye.repairing.adaptation import past_of
from debye.repairing.choosing_pages import choose_pages
from debye.repairing.judging import HIGH
from debye.repairing.model import shipped_model
from debye.repairing.relearning import relearn
from debye.repairing.repair import examined

PRIORS = Path(__file__).parent / "fitting" / "repair_priors.json"
SHIPPED = Path(repairing.__file__).parent / "weights.json"
# How much more a change of a site's own template counts than another site does.
OWN_SITE = 3.0
CONFIDENCE_PULLS = (30.0, 100.0)
# Sources whose names open alike have the same columns, so each is another template for the others.
DOMAINS = ("news-", "recipe-", "swde-")


class Trial(NamedTuple):
    """With no wrapper, it is one of `adapt`. `before` has each column's F1 before the change."""

    name: str
    wrapper: debye.Wrapper | None
    pages: list[debye.Page]
    known: list[Record]
    before: dict[str, float]
    removed: str = ""


class Lesson(NamedTuple):
    source: str
    choices: list[Choice]
    claims: list[Observation]


def trials(source: Source, folder: Path, kept: Path | None, folders: Sequence[Path]) -> Iterator[Trial]:
    for case in cases_in(folder, kept, False):
        for name, pages, known in trials_of(case):
            yield Trial(f"{case.change}, {name}", case.wrapper, pages, known, case.before, case.removed)
    if source.pages[0].path.suffix != ".html":
        return
    old, new = (own[:NEW_PAGES] for own in (source.training, source.test))
    known = records_of(source, old)
    old_pages, new_pages = ([debye.Page(p.path.read_bytes(), name=p.path.name) for p in own] for own in (old, new))
    if old != new:
        yield Trial("adapt, known", None, old_pages + new_pages, known, {})
        yield Trial("adapt, blind", None, new_pages, known, {})
    domain = folder.name.rpartition("-")[0] if folder.name.startswith("swde") else folder.name.partition("-")[0]
    others = [one for one in folders if one.name.startswith(f"{domain}-") and one.parent == folder.parent]
    if folder.name.startswith(DOMAINS) and len(others) > 1:
        wrapper = wrapper_of(read_source(others[others.index(folder) - 1]), kept)
        yield Trial("another site's, known", wrapper, old_pages + new_pages, known, {})
        yield Trial("another site's, blind", wrapper, old_pages + new_pages, [], {})


def lesson_of(source: Source, trial: Trial) -> Lesson:
    if trial.wrapper:
        past, sample = examined(trial.wrapper, trial.pages, trial.known)
    else:
        past, sample = past_of(trial.known), choose_pages(trial.pages, trial.known)
    results = relearn(past, sample, shipped_model())
    labels = {page.path.name: page.records for page in source.pages}
    truth = Truth(
        labels,
        source.alternatives,
        frozenset(name for name, _ in paths_and_texts(list(labels.values()))),
        trial.removed,
    )
    claims, notes = [], []
    for result in results:
        given = [list(map(flatten, page)) for page in result.pages]
        pairs = zip(sample.judged, given, strict=True)
        scores = by_column([(settle(labels[page.name], own, source.alternatives), own) for page, own in pairs])
        wrong = [name for name, score in scores.items() if score < trial.before.get(name, 1.0) - WORSE]
        for name, verdict in ((name, result.verdicts[name]) for name in scores if name in result.verdicts):
            weight = 1 / len(results) / (len(scores) / 4) ** 0.5
            claims.append(
                Observation(source.name, verdict.scale.settings[1:], verdict.evidence, name not in wrong, weight)
            )
        notes.append(
            " ".join(
                f"{name}({scores[name]:.2f})" for name in wrong[:4] if name != trial.removed or name in result.verdicts
            )
            or "ok"
        )
    print(f"{source.name:40} {trial.name:24} {' | '.join(notes)}", flush=True)
    choices = Labeller(results[0], truth).choices()
    return Lesson(source.name, [one._replace(weight=OWN_SITE if trial.before else 1.0) for one in choices], claims)


def collect(folder: Path, folders: Sequence[Path], kept: Path | None, lessons: Path, share: float) -> None:
    if (path := lessons / f"{folder.parent.name}--{folder.name}.pickle").exists():
        return
    source, found = read_source(folder), []
    for trial in trials(source, folder, kept, folders):
        if zlib.crc32(f"{lessons.name} {source.name} {trial.name}".encode()) % 100 < 100 * share:
            try:
                with time_limit():
                    found.append(lesson_of(source, trial))
            except (debye.Error, OutOfTime) as error:
                print(f"{source.name:40} {trial.name:24} {describe(error)}", flush=True)
    path.write_bytes(pickle.dumps(list(map(tuple, found))))


def fitted(lessons: Sequence[Lesson], folds: Sequence[Sequence[str]]) -> dict[str, dict]:
    """It prints how each part does on the families that it was not fitted on."""
    priors, tables = json.loads(PRIORS.read_bytes()), {}
    for part in ("groups", "columns", "records"):
        own = [lesson._replace(choices=[one for one in lesson.choices if one.kind == part]) for lesson in lessons]
        choices = Choices(own, priors[part])
        tables[part] = {name: row for name, row in choices.table(choices.fit()).items() if row}
        if folds:
            unseen = sum(
                choices.regret(choices.fit(frozenset(names))) * np.isin(choices.sources, names) for names in folds
            )
            print(f"{part}: the best of {len(unseen)} choices is taken in {np.mean(unseen < 0.05):.3f} of unseen ones")
    model = Logistic([claim for lesson in lessons for claim in lesson.claims], priors["confidence"], CONFIDENCE_PULLS)
    if folds:
        chances = sum(model.chances(model.fit(names)) * np.isin(model.sources, names) for names in folds)
        held = model.labels[chances >= HIGH]
        print(f"confidence: of {len(chances)} unseen columns {len(held)} are high, of which {sum(1 - held):.0f} wrong")
    return tables | {"confidence": model.table(model.fit())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="corpora, suites or single sources")
    parser.add_argument(
        "--lessons", type=Path, required=True, metavar="FOLDER", help="keep the lessons, and reuse any kept"
    )
    parser.add_argument("--also", type=Path, nargs="*", default=(), metavar="FOLDER", help="lessons of earlier rounds")
    parser.add_argument("--wrappers", type=Path, metavar="FOLDER", help="keep the learned wrappers, and reuse any kept")
    parser.add_argument("--share", type=float, default=1.0, help="of the trials, drawn by the folder's name")
    parser.add_argument("--validate", action="store_true", help="also fit without each fifth of the families")
    parser.add_argument("--output", "-o", type=Path, default=SHIPPED, help="by default, the weights that ship")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    logging.getLogger("debye.doubts").disabled = True
    folders = find_sources(options.roots)
    options.lessons.mkdir(parents=True, exist_ok=True)
    work = partial(collect, folders=folders, kept=options.wrappers, lessons=options.lessons, share=options.share)
    with ProcessPoolExecutor(options.jobs) as pool:
        list(pool.map(work, folders))
    paths = [path for folder in (options.lessons, *options.also) for path in sorted(folder.glob("*.pickle"))]
    lessons = [Lesson(*lesson) for path in paths for lesson in pickle.loads(path.read_bytes())]
    folds = [
        [read_source(one).name for one in folders if fold_of(one) == fold] for fold in range(FOLDS * options.validate)
    ]
    parts = (f'"{name}": {laid_out(table)}' for name, table in fitted(lessons, folds).items())
    options.output.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main()
