"""What a wrapper gives on the studio's pages, in the form that the front end shows."""

from collections.abc import Sequence
from copy import deepcopy

from msgspec import Struct
from msgspec.structs import replace

from debye.model.errors import PageError
from debye.model.layout import Layout
from debye.model.records import Record
from debye.webapp.desk import Sheet
from debye.webapp.questions import Question, questions
from debye.webapp.shelf import Held
from debye.wrapper.columns import layout_for
from debye.wrapper.extractor import Extractor, Outcome
from debye.wrapper.wrapper import Wrapper, contents_of


class Heading(Struct):
    """With `has_values`, some records have values here, even if others have the inner `columns`."""

    name: str
    has_values: bool
    columns: list["Heading"]


class Batch(Struct):
    """`records` are as the page spells them, for corrections. `converted` is None if no column has a type."""

    page: int | None
    records: list[Record]
    converted: list[Record] | None = None


class Result(Struct):
    headings: list[Heading] = []
    batches: list[Batch] = []
    questions: list[Question] = []
    rules: str = ""


def headings(layout: Layout) -> list[Heading]:
    return [
        Heading(name, bool(slot.forms & {"value", "list"}) or not slot.inner, headings(slot.inner))
        for name, slot in layout.items()
    ]


def result(wrapper: Wrapper, sheet: Sheet, pages: Sequence[Held]) -> Result:
    contents = contents_of(wrapper)
    extractor, outcomes = Extractor(contents), dict[int, Outcome]()
    batches, skipped = [], []
    for held in pages:
        try:
            outcome = outcomes[held.number] = extractor.texts(held.page)
        except PageError as error:
            skipped.append(Question(f"Skipped: {error}", page=held.number))
            continue
        batches.append(Batch(held.number, outcome.records))
        if contents.types:
            typed = extractor.finish(replace(outcome, records=deepcopy(outcome.records)))
            batches[-1].converted, outcome.unconverted = typed.records, typed.unconverted
    asked = [*skipped, *questions(wrapper, sheet, outcomes)]
    return Result(headings(layout_for(contents.records, {}, False)), batches, asked, wrapper.describe())
