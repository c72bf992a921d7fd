"""Fit the learner's confidence and doubts on labelled sources, after fit.py. See docs/benchmarks.md."""

import argparse
import json
import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from corpus import find_sources, read_source
from fit import FOLDS, fold_of, laid_out
from fitting.conversations import ON_OWN_PAGES, Step, steps_of
from fitting.logistic import Logistic, Observation

from debye.learning import trust
from debye.learning.ranking.evidence import Weights
from debye.learning.trust.confidence import risk_evidence, shipped_trust

PRIORS = Path(__file__).parent / "fitting" / "trust_priors.json"
SHIPPED = Path(trust.__file__).parent / "weights.json"
SUSPECT_PULLS, CLAIM_PULLS = (1.5, 6.0), (3.0, 15.0)
DRAWS = 2


def _steps(folder: Path, held_out: Path, draws: range) -> list[Step]:
    """With ranking weights that have not seen the source, so that the learner errs as it does on a new site."""
    weights = Weights(json.loads((held_out / f"{fold_of(folder)}.json").read_bytes()))
    return steps_of(folder, weights, shipped_trust(), draws)


def step_weights(steps: Sequence[Step]) -> list[float]:
    """A source that takes many steps counts for more, but not in proportion."""
    counts = Counter(step.source for step in steps)
    return [(4 / counts[step.source]) ** 0.5 for step in steps]


def suspects(steps: Sequence[Step]) -> Iterator[Observation]:
    for step, weight in zip(steps, step_weights(steps), strict=True):
        for claim in step.claims:
            share = weight / (len(claim.suspects) * len(step.claims) / 4) ** 0.5 if claim.suspects else 0.0
            yield from (
                Observation(step.source, claim.settings, one.evidence, one.wrong, share) for one in claim.suspects
            )


def claims(steps: Sequence[Step], risks: np.ndarray) -> Iterator[Observation]:
    """`risks` has the chance of each of their suspects, in order."""
    pending = iter(risks)
    for step, weight in zip(steps, step_weights(steps), strict=True):
        at_risk = (
            (one.is_of_records, [(float(next(pending)), own.share) for own in one.suspects]) for one in step.claims
        )
        for claim, evidence in zip(step.claims, risk_evidence(at_risk), strict=True):
            share = weight / (len(step.claims) / 4) ** 0.5
            yield Observation(step.source, claim.settings, {**claim.evidence, **evidence}, claim.held, share)


def write_tables(tables: dict[str, dict[str, dict[str, float]]], path: Path) -> None:
    tables["claims"].pop(ON_OWN_PAGES, None)
    parts = (f'"{name}": {laid_out(table)}' for name, table in tables.items())
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="corpora, suites or single sources")
    parser.add_argument("--held-out", type=Path, required=True, metavar="FOLDER", help="where fit.py wrote its folds")
    parser.add_argument("--output", "-o", type=Path, default=SHIPPED, help="by default, the weights that ship")
    parser.add_argument("--rounds", type=int, default=2, help="how often to draw two conversations from each source")
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="keep each round's lessons, and reuse any kept")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    if not (folders := find_sources(options.roots)) or options.rounds < 1:
        parser.error("give at least one round, and folders with a truth.jsonl under them")
    steps: list[Step] = []
    for number in range(options.rounds):
        kept = options.lessons and options.lessons / f"trust-{number}.pickle"
        if kept and kept.exists():
            steps += pickle.loads(kept.read_bytes())
            continue
        work = partial(_steps, held_out=options.held_out, draws=range(number * DRAWS, (number + 1) * DRAWS))
        with ProcessPoolExecutor(options.jobs) as pool:
            steps += (new := [step for own in pool.map(work, folders) for step in own])
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(new))
    priors = json.loads(PRIORS.read_bytes())
    folds = [[read_source(folder).name for folder in folders if fold_of(folder) == fold] for fold in range(FOLDS)]
    first = Logistic(list(suspects(steps)), priors["suspects"], SUSPECT_PULLS)
    fits = [first.fit(names) for names in folds]
    # The second model must learn how far to believe the first on sites that that has not seen.
    risks = sum(
        first.chances(fitted) * np.isin(first.sources, names) for fitted, names in zip(fits, folds, strict=True)
    )
    second = Logistic(list(claims(steps, risks)), priors["claims"], CLAIM_PULLS)
    write_tables({"suspects": first.table(first.fit()), "claims": second.table(second.fit())}, options.output)
    for fold, (fitted, names) in enumerate(zip(fits, folds, strict=True)):
        tables = {"suspects": first.table(fitted), "claims": second.table(second.fit(names))}
        write_tables(tables, options.held_out / f"trust-{fold}.json")


if __name__ == "__main__":
    main()
