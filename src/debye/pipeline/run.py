"""Extraction over many pages, in which one bad page does not stop the rest."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from debye.model.errors import OutputError, PageError
from debye.model.records import Record
from debye.pages.locations import Pages, find_pages, read_page
from debye.pages.page import Page
from debye.wrapper.wrapper import Wrapper, contents_of, extract_page


@dataclass
class Run:
    """Counts what happens, and tells `report` of each page that is skipped. No page may be the `output`."""

    report: Callable[[str], None]
    output: Path | None = None
    pages: int = 0
    empty_pages: int = 0
    skipped: int = 0
    records: int = 0
    dropped: Counter[str] = field(default_factory=Counter)

    def read(self, pages: Pages) -> Iterator[Page]:
        """The pages that can be read. It is an error if none can."""
        unreported: list[PageError] = []
        any_read = False
        target = self.output.resolve() if self.output and self.output.is_file() else None
        for found in find_pages(pages):
            if target and not isinstance(found, Page) and Path(found).resolve() == target:
                raise OutputError(f"{self.output} is one of the pages, and would be overwritten. Give -o another name.")
            try:
                page = read_page(found)
            except PageError as error:
                unreported.append(error)
            else:
                any_read = True
                self._skip(unreported)
                yield page
        if unreported and not any_read:
            self._skip(unreported[:-1])
            raise unreported[-1]
        self._skip(unreported)

    def _skip(self, errors: list[PageError]) -> None:
        for error in errors:
            self.report(f"Skipped: {error}")
        self.skipped += len(errors)
        errors.clear()

    def extract(self, wrapper: Wrapper, pages: Iterable[Page], places: bool = False) -> Iterator[Record]:
        for page in pages:
            records, dropped = extract_page(contents_of(wrapper), page, places)
            self.pages += 1
            self.empty_pages += not records
            self.records += len(records)
            self.dropped.update(dropped)
            yield from records

    def summary(self) -> str:
        parts = [f"{_count(self.records, 'record')} from {_count(self.pages, 'page')}"]
        parts += [f"{_count(self.empty_pages, 'page')} had no records"] if self.empty_pages else []
        parts += [f"{_count(self.skipped, 'page')} skipped"] if self.skipped else []
        parts += [f"{_count(count, 'record')} dropped for lack of {name}" for name, count in self.dropped.items()]
        return "; ".join(parts) + "."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
