"""Learning a wrapper from loose values: guess the records that they belong to, and let the learner judge each guess."""

from collections.abc import Sequence

from debye.formats.loose_values import read_values
from debye.indexing.garbage import collector_paused
from debye.learning.candidates.candidate import Breadth
from debye.learning.candidates.space import Space
from debye.learning.examples.lessons import Lessons
from debye.learning.examples.respelling import Speller, respell
from debye.learning.examples.sampling import sample
from debye.learning.learn import Records
from debye.learning.placement.staging import prepare
from debye.learning.ranking.evidence import shipped_weights
from debye.model.errors import ExampleError
from debye.model.records import texts
from debye.pages.locations import Pages
from debye.pages.page import Page
from debye.pages.reading import read_pages
from debye.pages.sieve import Sieve
from debye.pages.syntax import opened
from debye.structuring.doubting import with_doubts
from debye.structuring.occurrences import Located, locate
from debye.structuring.placing import arrange
from debye.structuring.readings import Reading, readings
from debye.structuring.strays import without_strays
from debye.structuring.trials import Trial, tried
from debye.wrapper.wrapper import Wrapper

_MOST_EFFORT = Breadth().effort


class _LooseValues(Lessons):
    def title(self, index: int) -> str:
        return "A value"


@collector_paused()
def structure(pages: Pages, values: Records) -> Wrapper:
    """Learn from a few values of each column, in any order, and find the lists, records and nesting.

    `values` is as {"title": ["Dune", "Emma"], "price": ["9.99"]}, or the path of a file of such.
    """
    shown = [{column: text} for column, own in read_values(values).items() for text in own]
    spellers = sample(read_pages(pages, Sieve(besides=[values])), lambda page: Speller(opened(page)), shown)
    lessons = _LooseValues([respell(record, spellers).record for record in shown], [], frozenset(), None)
    documents, weights, breadth = [speller.document for speller in spellers], shipped_weights(), Breadth()
    stage = prepare(documents, lessons, weights, breadth, arrange)
    space = Space(stage.site, texts(lessons.examples), weights, breadth)
    located = locate(space, stage.arrangements[0].examples, stage.pages)
    kept = without_strays(stage.site, located)
    sampled = [document.page for document in documents]
    wanted = sorted({*kept, *(one for one in located if one.is_given)})
    return with_doubts(_trials(readings(stage.site, kept), sampled, wanted), sampled)


def _trials(guesses: Sequence[Reading], pages: Sequence[Page], located: Sequence[Located]) -> list[Trial]:
    """Best first. A reading is tried only if it could still win."""
    trials, refusals = list[Trial](), list[ExampleError]()

    def consider(reading: Reading) -> None:
        if not trials or reading.score > trials[0].score:
            try:
                trials.append(tried(reading, pages, located))
            except ExampleError as error:
                # The learner refuses a guess, and not what the user said.
                refusals.append(error)
            trials.sort(key=lambda one: -one.score)

    for reading in guesses:
        consider(reading)
    if not trials:
        raise refusals[0]
    for reading in trials[0].reading.lesser():
        if trials[0].is_strained and sum(one.effort for one in trials) <= _MOST_EFFORT:
            consider(reading)
    return trials
