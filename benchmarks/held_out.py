"""A learner that takes, for each source, the weights that were fitted without its family. See fit.py."""

import json
import os
from functools import cache, partial
from pathlib import Path

from examples import Example
from fit import fold_of
from running import Extract

from debye.learning.choosing import learn_tree_rules
from debye.learning.learn import learn as learn_with
from debye.learning.ranking.evidence import Weights


@cache
def _weights(fold: int) -> Weights:
    return Weights(json.loads(Path(os.environ.get("HELD_OUT", "build/held-out"), f"{fold}.json").read_bytes()))


def learn(pages: list[Path], examples: list[Example]) -> Extract:
    source = next(folder for folder in pages[0].parents if (folder / "source.json").exists())
    wanted, unwanted = ([one.record for one in examples if one.rejected == side] for side in (False, True))
    learner = partial(learn_tree_rules, weights=_weights(fold_of(source)))
    return learn_with(pages, wanted, reject=unwanted, learner=learner).extract
