"""A learner that takes, for each source, the weights that were fitted without its family. See fit.py."""

import json
import os
from functools import cache, partial
from pathlib import Path
from typing import Any

from examples import Example
from fit import fold_of

import debye
from debye.learning.choosing import learn_tree_rules
from debye.learning.learn import learn as learn_with
from debye.learning.ranking.evidence import Weights
from debye.learning.trust.confidence import Trust


def _table(name: str) -> Any:
    return json.loads(Path(os.environ.get("HELD_OUT", "build/held-out"), name).read_bytes())


@cache
def weights_without(fold: int) -> Weights:
    return Weights(_table(f"{fold}.json"))


@cache
def _trust_without(fold: int) -> Trust:
    return Trust.of(_table(f"trust-{fold}.json"))


def wrapper_for(pages: list[Path], examples: list[Example]) -> debye.Wrapper:
    fold = fold_of(next(folder for folder in pages[0].parents if (folder / "source.json").exists()))
    wanted, unwanted = ([one.record for one in examples if one.rejected == side] for side in (False, True))
    learner = partial(learn_tree_rules, weights=weights_without(fold), trust=_trust_without(fold))
    return learn_with(pages, wanted, reject=unwanted, learner=learner)
