"""A whole export: refuse, write, and check."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from debye.exporting.bundling import module
from debye.exporting.code import Names
from debye.exporting.comparing import differences, runnable
from debye.exporting.functions import Functions, are_elements, refusing
from debye.exporting.listing import listing
from debye.exporting.samples import Samples
from debye.exporting.steps import all_tables, exportable
from debye.formats.files import FilePath
from debye.model.errors import PageError, WrapperError
from debye.model.exports import Export
from debye.pages.document import Document
from debye.pages.page import Page, charset_named
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents

_TARGETS = ("parsel", "scrapy", "xpath")


def export(
    contents: Contents, to: str, pages: Iterable[Page] = (), agent: FilePath | None = None, untyped: bool = False
) -> Export:
    if to not in _TARGETS:
        raise WrapperError(f"There is no export to {to!r}. Choose parsel, scrapy or xpath.")
    if agent is not None and to != "scrapy":
        raise WrapperError("An agent can be exported only as a spider. Use --to scrapy.")
    with refusing():
        contents = exportable(contents, untyped)
    samples, texts = Samples(), []
    for page in pages:
        document = Document(page, contents)
        if not document.is_html:
            raise PageError(f"{page.name} is not HTML, and an export reads nothing else.")
        samples.see(document, contents.records)
        texts.append((page, document.source))
    names = Names()
    functions = Functions(contents, "extract", names, samples, standard=to == "xpath")
    code = source = module(_docstring("Extracts the records of a page", contents, samples), functions.written)
    if to == "xpath":
        code = listing(contents, samples)
    elif to == "scrapy":
        parts = _spider(contents, functions, names, agent, untyped)
        code = module(_docstring("A spider, to be run with `scrapy runspider`", contents, samples), parts)
    return Export(code, len(texts), tuple(_check(source, functions.takes_url, contents, texts)) if texts else ())


def _docstring(purpose: str, contents: Contents, samples: Samples) -> str:
    tables = all_tables(contents.records)
    notes = ["It assumes that no record's element holds another record."] * any(
        are_elements(one, samples) for one in tables
    )
    notes += [f"The pages are to be decoded as {charset_named(contents.encoding)}."] if contents.encoding else []
    return f"{purpose}. Exported from a debye wrapper." + f"\n\n{' '.join(notes)}\n" * bool(notes)


def _spider(contents: Contents, main: Functions, names: Names, path: FilePath | None, untyped: bool) -> list[str]:
    from debye.collecting.agent import load_agent
    from debye.exporting.spider import check_agent, spider

    agent, followed = None if path is None else load_agent(path), []
    if agent:
        check_agent(agent)
    if agent and agent.follow:
        from debye.exporting.following import followed_by

        followed = followed_by(agent, contents, names, untyped)
    name = "records" if path is None else Path(path).name.partition(".")[0] or "records"
    inner = [source for one in followed for source in one.functions.written]
    return [spider(name, agent, main, contents.encoding, followed), *main.written, *inner]


def _check(source: str, takes_url: bool, contents: Contents, texts: list[tuple[Page, str]]) -> Iterator[str]:
    extract, extractor = runnable(source), Extractor(contents)
    has_records = False
    for page, text in texts:
        ours = extractor(page).records
        try:
            theirs = extract(text, page.url) if takes_url and page.url else extract(text)
        except Exception as error:
            has_records = True
            yield f"{page.name}: the export fails with {error!r}"
        else:
            has_records |= bool(ours or theirs)
            yield from differences(ours, theirs, page.name)
    if not has_records:
        raise PageError("The wrapper finds no records on these pages, so they check nothing. Give pages that it fits.")
