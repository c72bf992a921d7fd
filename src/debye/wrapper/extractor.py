"""One page from start to finish: parse it, extract its records, and convert their values."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from debye.model.column_types import Unconverted, convert
from debye.model.records import PAGE_COLUMNS, Placed, Record, well_formed
from debye.pages.byte_offsets import byte_offsets
from debye.pages.document import Document
from debye.pages.page import Page
from debye.pages.preparation import with_steps
from debye.pages.query_charsets import UTF8, sending_charset
from debye.wrapper.columns import layout_for, types_of
from debye.wrapper.deadline import Deadline
from debye.wrapper.extraction import Extraction
from debye.wrapper.file import Contents
from debye.wrapper.plan import table_plan
from debye.wrapper.sighting import Lookout, Sighting
from debye.wrapper.top_down import shapes_of, whole_records
from debye.wrapper.values import Values

# What places count, if values carry them.
Counting = Literal["characters", "bytes"] | None


class Outcome(Struct, omit_defaults=True):
    """`base` is the address that links count from. `dropped` counts the records that lacked each mandatory column."""

    page: str
    records: list[Record]
    url: str | None = None
    base: str | None = None
    dropped: dict[str, int] = {}
    unconverted: list[Unconverted] = []
    sighting: Sighting | None = None
    flagged: int = 0
    query_charset: str = UTF8


class Extractor:
    """With `watch`, each outcome has a sighting, if the wrapper has a profile to compare it with."""

    def __init__(
        self,
        contents: Contents,
        places: Counting = None,
        page_columns: bool = False,
        *,
        watch: bool = False,
        closely: bool = False,
    ) -> None:
        is_watched = watch and contents.profile
        self._lookout = Lookout(contents.records, contents.profile, closely=closely) if is_watched else None
        self.contents, self.places, self._page_columns = contents, places, page_columns
        self._types = types_of(contents.records, contents.types, contents.locale, contents.base_url)
        # A price never runs on into raised digits, whether or not the sample pages had any.
        has_price = any(declared.kind == "price" for declared in self._types.values())
        self._steps = with_steps(contents, cents="sup") if has_price and not contents.cents else contents
        self.gives_base = any(declared.kind == "url" for declared in self._types.values())
        self._shapes = shapes_of(contents.records, contents.examples) if contents.strategy == "top-down" else None
        self._plan = table_plan(contents.records)
        self.layout = layout_for(contents.records, self._types, page_columns)

    def __call__(self, page: Page) -> Outcome:
        return self.finish(self.texts(page))

    def texts(self, page: Page) -> Outcome:
        """The records as the page spells them."""
        contents, deadline = self.contents, Deadline(page)
        document = Document(page, self._steps, places=bool(self.places))
        if contents.classic:
            from debye.wrapper.textual.reading import read_page

            profile, places = contents.profile if self._lookout else None, bool(self.places)
            records, dropped, sighting = read_page(contents.classic, document, deadline, places, self._shapes, profile)
        else:
            extraction = Extraction(document, _places(document) if self.places else None, deadline)
            records, dropped = extraction.records(self._plan), extraction.dropped
            sighting = self._lookout.sight(extraction, len(records)) if self._lookout else None
            if self._shapes:
                records = whole_records(records, self._shapes, dropped)
        for value in {id(one): one for one in _placed_in(records)}.values() if self.places and document.added else ():
            _leave_out_added(value, document)
        if self.places == "bytes":
            _count_in_bytes(list(_placed_in(records)), document)
        base = document.tree.base_url(page.url or contents.base_url) if self.gives_base else None
        charset = sending_charset(document) if self.gives_base else UTF8
        return Outcome(
            well_formed(page.name), records, page.url, base, dropped, sighting=sighting, query_charset=charset
        )

    def finish(self, outcome: Outcome) -> Outcome:
        if self._types:
            outcome.unconverted = convert(outcome.records, self._types, outcome.base)
        if self._page_columns:
            added = {
                name: value for name, value in zip(PAGE_COLUMNS, (outcome.page, outcome.url), strict=True) if value
            }
            for record in outcome.records:
                record.update(added)
        return outcome


def records_by_page(contents: Contents, pages: Iterable[Page]) -> list[list[Record]]:
    """As the pages spell them."""
    return [outcome.records for outcome in map(Extractor(contents).texts, pages)]


def _places(document: Document) -> Values:
    from debye.wrapper.places import Places

    return Places(document)


def _placed_in(value: object) -> Iterator[Placed]:
    if isinstance(value, Placed):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _placed_in(inner)


def _leave_out_added(value: Placed, document: Document) -> None:
    line_start = value["start"] - value["column"] + 1
    line_start, start, end = (
        at - sum(last - first for first, last in document.added if last <= at)
        for at in (line_start, value["start"], value["end"])
    )
    value.update(column=start - line_start + 1, start=start, end=end)


def _count_in_bytes(values: list[Placed], document: Document) -> None:
    # Several records may share one carried value, which must move only once.
    spans = [(value, value["start"], value["end"]) for value in values]
    moved = byte_offsets(document.page.content, document.charset, {at for _, *span in spans for at in span})
    for value, start, end in spans:
        value.update(start=moved[start], end=moved[end])
