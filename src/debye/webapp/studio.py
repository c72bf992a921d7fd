"""What the front end can ask for. Each request brings the desk that it is about, so none depends on another."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from debye.checking.check import check
from debye.model import records
from debye.model.errors import Error, ExampleError, PageError, WrapperError
from debye.model.records import leaves
from debye.pages.page import Page
from debye.pages.sieve import Sieve, is_own_file
from debye.querying.answering import Answer
from debye.repairing.repair import repair
from debye.structuring.structure import structure
from debye.webapp import agents, downloads, saving
from debye.webapp.advice import plainly
from debye.webapp.asking import answered
from debye.webapp.changes import changes
from debye.webapp.desk import Desk, Sheet, walk
from debye.webapp.example_pages import learned_from
from debye.webapp.found_tables import FoundTables, Lights, Listing
from debye.webapp.results import Batch, Result, headings, records_in, result
from debye.webapp.sheets import records_of, sheet_of
from debye.webapp.shelf import Held, Shelf, Source
from debye.webapp.shells import users_shell
from debye.webapp.spots import spots
from debye.webapp.teaching import Taught, suited, teach
from debye.webapp.unnesting import unnested
from debye.webapp.work import Work
from debye.wrapper import file
from debye.wrapper.extractor import Extractor
from debye.wrapper.wrapper import Wrapper, contents_of, load


class Request(Struct, forbid_unknown_fields=True):
    """Each action reads the few fields that it needs."""

    desk: Desk
    before: Sheet | None = None
    revision: int = 0
    page: int = 0
    text: str = ""
    format: str = "csv"
    replace: bool = False
    as_written: bool = False
    page_columns: bool = False
    all_columns: bool = False
    table: int = 0
    listed: list[int] | None = None


class Studio:
    def __init__(self, work: Work, shelf: Shelf) -> None:
        self.work, self.shelf = work, shelf
        self._remembered = lru_cache(maxsize=8)(self._teach)
        self._results = lru_cache(maxsize=3)(self._result)
        self._surveys = lru_cache(maxsize=2)(self._survey)
        self.actions: dict[str, Callable[[Request], object]] = {
            action.__name__: action
            for action in (
                *(self.keep, self.open, self.learn, self.spots, self.structure, self.unnest),
                *(self.tables, self.table_lights, self.discover),
                *(self.query, self.check, self.repair),
                *(self.download, self.download_answer, self.save, self.save_agent),
                *(self.check_settings, self.plan_download),
            )
        }

    def start(self) -> dict[str, Any]:
        self.shelf.refresh()
        sources = list(map(Source.listed, self.shelf.sources.values()))
        work = self.work
        return {"desk": work.state.desk, "revision": work.revision, "sources": sources, "folder": str(Path.cwd())}

    def drop(self, content: bytes, name: str) -> dict[str, Any]:
        """A page, an archive of pages, or a wrapper."""
        if is_own_file(name, content):
            return {"sheet": self._based_on(Wrapper(file.decode(content, name)))}
        return {"source": self.shelf.drop(content, name).listed()}

    def keep(self, request: Request) -> int:
        return self.work.keep_desk(request.desk, request.revision)

    def open(self, request: Request) -> dict[str, Any]:
        location = request.text.strip().strip("\"'")
        if Path(location).expanduser().is_file() and Sieve().is_own(str(Path(location).expanduser())):
            return {"sheet": self._based_on(load(Path(location).expanduser()))}
        return {"source": self.shelf.open(location).listed()}

    def learn(self, request: Request) -> Result:
        """With what has changed since the table was as `before`, whose result is as a rule still remembered."""
        before, sheet = request.before, request.desk.sheet
        old = None
        # The pages may have changed under the earlier table, which is no fault of this one.
        with suppress(Error):
            old = self._results(*self._key(before)) if before and before.pages == sheet.pages else None
        new = self._results(*self._key(sheet))
        return replace(new, changes=changes(before, records_in(old), sheet, records_in(new))) if before and old else new

    def spots(self, request: Request) -> object:
        return spots(contents_of(self._wrapper(request.desk.sheet)), self.held(request.page).page)

    def structure(self, request: Request) -> Sheet:
        sheet, values = request.desk.sheet, dict[str, list[str]]()
        names = [column.name for _, column in walk(sheet.columns) if not column.columns]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ExampleError(f"Two columns are called {twice[0]!r}. Rename one, so that their values do not mix.")
        for name, text in (leaf for record in records_of(sheet.rows, sheet.columns) for leaf in leaves(record)):
            if text:
                values.setdefault(name, []).append(text)
        if not values:
            raise ExampleError("Put two or three values in each column first. They need not be of the same records.")
        return sheet_of(contents_of(structure(self._pages(sheet.pages), values)))

    def tables(self, request: Request) -> Listing:
        return self._found(request).listing()

    def table_lights(self, request: Request) -> Lights:
        return self._found(request).lights(request.table, request.page)

    def discover(self, request: Request) -> dict[str, Any]:
        wrapper = self._found(request).wrapper(request.table)
        # The other doubts stand above the records, as questions.
        notes = [plainly(doubt.message) for doubt in wrapper.doubts if doubt.kind == "note"]
        return {"sheet": self._based_on(wrapper), "notes": notes}

    def unnest(self, request: Request) -> Sheet | None:
        """None if the rules must be learned anew."""
        sheet = request.desk.sheet
        path = next((path for path, column in walk(sheet.columns) if column.id == request.text), ())
        flat = unnested(self._wrapper(sheet), path, self._suited(sheet))
        return self._based_on(flat) if flat else None

    def query(self, request: Request) -> dict[str, Any]:
        notes: list[str] = []
        with self._answered(request, notes.append) as found:
            answer = Result(headings(found.layout), [Batch(None, list(found.records))])
        return {"result": answer, "notes": notes}

    def check(self, request: Request) -> dict[str, Any]:
        sheet = request.desk.sheet
        report = check(self._wrapper(sheet), self._suited(sheet, sheet.checks))
        verdict, *details = map(plainly, str(report).split("\n"))
        return {"ok": report.ok, "verdict": verdict, "details": details}

    def repair(self, request: Request) -> dict[str, Any]:
        sheet = request.desk.sheet
        old, changed = self._wrapper(sheet), sheet.checks or sheet.pages
        known = [record for _, own in self._texts(sheet) for record in own] if sheet.checks else []
        new = repair(old, self._suited(sheet, changed), known)
        repaired = replace(self._based_on(new), pages=changed)
        unsure = {own.column: own.basis for own in new.repairs if own.confidence != "high" and own.state != "unseen"}
        unsure |= {own.column: own.basis for own in new.repairs if own.state == "gone"}
        for path, column in walk(repaired.columns):
            column.unsure = unsure.get(".".join(path), "")
        after = result(Taught(new, False), repaired, self.shelf.pages(changed))
        return {"repairs": new.repairs, "sheet": repaired, "result": after}

    def check_settings(self, request: Request) -> None:
        downloads.check_settings(request.desk.sheet)

    def plan_download(self, request: Request) -> downloads.Plan:
        sheet = request.desk.sheet
        return downloads.plan(self._wrapper(sheet), sheet, self._suited(sheet), request.format, request.as_written)

    def download(self, request: Request) -> bytes:
        sheet, types = request.desk.sheet, self.plan_download(request).types
        pages = self._suited(sheet)
        return downloads.records_file(self._wrapper(sheet), pages, types, request.format, request.page_columns)

    def download_answer(self, request: Request) -> bytes:
        sheet, types = request.desk.sheet, self.plan_download(request).types
        return downloads.answer_file(self._wrapper(sheet), sheet, self._suited(sheet), types, request.format)

    def save(self, request: Request) -> dict[str, Any]:
        desk, sheet = request.desk, request.desk.sheet
        stem, pages = saving.stem_of(desk, desk.current), self.shelf.arguments(sheet.pages)
        taught = self._needed(sheet)
        # A file of examples does not say where they were clicked.
        is_all_there = taught.is_from_examples and learned_from(sheet, self.shelf) == sheet.pages
        again = is_all_there and teach(sheet, self._pages(sheet.pages), None, by_places=False)
        can_relearn = bool(again and again.wrapper == taught.wrapper)
        kit = saving.sheet_kit(
            stem, sheet, taught.wrapper, pages, request.format, can_relearn, self.plan_download(request)
        )
        return self._saved(kit, request)

    def save_agent(self, request: Request) -> dict[str, Any]:
        desk = request.desk
        sheets = desk.sheets if agents.followed_column(desk) else desk.sheets[:1]
        return self._saved(saving.agent_kit(desk, list(map(self._taught, sheets)), request.format), request)

    def held(self, number: int) -> Held:
        if number not in self.shelf.held:
            raise PageError("That page is no longer open. Reload the studio.")
        return self.shelf.held[number]

    def wrapper_of(self, sheet: Sheet) -> Wrapper:
        return self._wrapper(sheet)

    def texts_of(self, sheet: Sheet) -> list[tuple[Page, list[records.Record]]]:
        return self._texts(sheet)

    def _saved(self, kit: saving.Kit, request: Request) -> dict[str, Any]:
        saving.write(kit, self.work, replace=request.replace)
        return {"files": list(kit.files), "commands": kit.commands, "shell": users_shell()}

    def _based_on(self, wrapper: Wrapper) -> Sheet:
        if rules := contents_of(wrapper).classic:
            raise WrapperError(
                f"That wrapper is of the method {rules.method}, and the studio edits only those of the default one. "
                "Open its pages, and click the values of one record."
            )
        return replace(sheet_of(contents_of(wrapper)), base=self.work.keep_wrapper(wrapper))

    def _found(self, request: Request) -> FoundTables:
        """A table's rank means something only for the pages that were `listed`."""
        numbers = [held.number for held in self._held_at(request.desk.sheet.pages)]
        if request.listed not in (None, numbers):
            raise PageError("The pages have changed since this list was made. Reload the studio.")
        return self._surveys(tuple(numbers), request.all_columns)

    def _survey(self, page_numbers: tuple[int, ...], all_columns: bool) -> FoundTables:
        return FoundTables(list(map(self.held, page_numbers)), all_columns=all_columns)

    def _pages(self, locations: list[str]) -> list[Page]:
        return [held.page for held in self._held_at(locations)]

    def _held_at(self, locations: list[str]) -> list[Held]:
        if not (pages := self.shelf.pages(locations)):
            problems = (problem for own in self.shelf.sources.values() for problem in own.problems)
            raise PageError(f"There are no pages. Open some first. {next(problems, '')}".strip())
        return pages

    def _suited(self, sheet: Sheet, locations: list[str] | None = None) -> list[Page]:
        return suited(self._wrapper(sheet), self._pages(locations or sheet.pages))

    def _texts(self, sheet: Sheet) -> list[tuple[Page, list[records.Record]]]:
        extractor = Extractor(contents_of(self._wrapper(sheet)))
        return [(page, extractor.texts(page).records) for page in self._suited(sheet)]

    def _answered(self, request: Request, report: Callable[[str], None]) -> AbstractContextManager[Answer]:
        sheet = request.desk.sheet
        extractor = Extractor(contents_of(self._wrapper(sheet)))
        found = [record for page in self._suited(sheet) for record in extractor(page).records]
        return answered(found, extractor.layout, sheet.columns, report)

    def _wrapper(self, sheet: Sheet) -> Wrapper:
        return self._needed(sheet).wrapper

    def _needed(self, sheet: Sheet) -> Taught:
        if (taught := self._taught(sheet)) is None:
            raise ExampleError("There is no example yet. Click a value in the page first.")
        return taught

    def _taught(self, sheet: Sheet) -> Taught | None:
        return self._remembered(*self._key(sheet))

    def _key(self, sheet: Sheet) -> tuple[bytes, tuple[int, ...]]:
        lessons = deepcopy(replace(sheet, checks=[], dismissed=[]))
        for _, column in walk(lessons.columns):
            column.ask = ""
        return msgspec.json.encode(lessons), tuple(held.number for held in self.shelf.pages(sheet.pages))

    def _result(self, lessons: bytes, page_numbers: tuple[int, ...]) -> Result:
        taught, sheet = self._remembered(lessons, page_numbers), msgspec.json.decode(lessons, type=Sheet)
        return result(taught, sheet, self.shelf.pages(sheet.pages)) if taught else Result()

    def _teach(self, lessons: bytes, page_numbers: tuple[int, ...]) -> Taught | None:
        """The numbers are part of the cache's key, since a page that has changed has a new one."""
        sheet = msgspec.json.decode(lessons, type=Sheet)
        base = self.work.wrapper(sheet.base) if sheet.base else None
        plain = msgspec.json.encode(replace(sheet, rejected=[]))
        unrejected = None
        # An opened wrapper's examples need not be on these pages.
        with suppress(ExampleError):
            unrejected = self._remembered(plain, page_numbers) if sheet.rejected else None
        return teach(
            sheet, self._pages(learned_from(sheet, self.shelf)) if sheet.columns else [], base, unrejected=unrejected
        )
