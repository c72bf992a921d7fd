"""The wrapper that users hold."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from importlib import import_module
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from debye.formats.files import FilePath, atomic_file, read_bytes
from debye.model.column_types import RAW, as_declared, column_type
from debye.model.doubts import Confidence, Doubt, log_doubts
from debye.model.errors import ConversionWarning, PageError, WrapperError
from debye.model.exports import Export
from debye.model.records import Record
from debye.model.repairs import Repair
from debye.model.scheme import scheme_of
from debye.pages.html import Element
from debye.pages.locations import Pages
from debye.pages.page import Page, charset_named
from debye.pages.reading import read_pages
from debye.pages.sieve import Sieve
from debye.wrapper import file
from debye.wrapper.describing import describe
from debye.wrapper.extractor import Extractor
from debye.wrapper.grammar import grammar
from debye.wrapper.profiling import with_profile
from debye.wrapper.sample_types import notation_notes, suggested_types, with_types
from debye.wrapper.template import spell
from debye.wrapper.tidying import dropped, renamed
from debye.wrapper.top_down import with_strategy

_PAGES_PROFILED = 200


class Making(NamedTuple):
    """What only the program that learned a wrapper knows of it.

    `twins` has, by a doubt's key, how many records with the same values stand before the one that it is about.
    `left_out` has, likewise, the first element of a record that the wrapper does not give.
    """

    explanation: str = ""
    pages: tuple[Page, ...] = ()
    revision: tuple[str, ...] = ()
    twins: Mapping[str, int] = {}
    left_out: Mapping[str, Element] = {}


class Wrapper:
    """Rules that extract records from one site's pages. Get one from a learner or from `debye.load`."""

    def __init__(
        self,
        contents: file.Contents,
        doubts: Sequence[Doubt] = (),
        repairs: Sequence[Repair] = (),
        making: Making | None = None,
    ) -> None:
        self._contents = replace(contents, doubts=tuple(doubts)) if doubts else contents
        self._repairs, self._making = tuple(repairs), making or Making()
        # Whoever learned it has been told already.
        self._must_warn = bool(self._contents.doubts and not self._making.pages)
        self._sieve = Sieve(contents.syntax)
        self._extractors: dict[tuple[bool, bool, str | None], Extractor] = {}

    @property
    def examples(self) -> list[Record]:
        """The examples that the wrapper was learned from."""
        return deepcopy(list(self._contents.examples))

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """The learner's open questions about its sample pages, the most telling first. See `debye.answer`."""
        return deepcopy(self._contents.doubts)

    @property
    def confidence(self) -> Confidence | None:
        """The chance that the records are right, and each column. Only the default method of `learn` states one."""
        return deepcopy(self._contents.confidence)

    @property
    def revision(self) -> tuple[str, ...]:
        """After a correction: which other records it changed, and which rules it replaced. It is not saved."""
        return self._making.revision

    @property
    def explanation(self) -> str:
        """Why `learn` chose each rule over its best rival. It is not saved, and is empty for other wrappers."""
        return self._making.explanation

    @property
    def repairs(self) -> tuple[Repair, ...]:
        """What `repair` or `adapt` made of each column. They are not saved."""
        return self._repairs

    @property
    def types(self) -> dict[str, str]:
        """The declared type of each column that has one, by dotted name."""
        return {name: as_declared(spelled) for name, spelled in self._contents.types.items()}

    def with_types(
        self, types: Mapping[str, str] | str | None = None, *, locale: str | None = None, base_url: str | None = None
    ) -> "Wrapper":
        """A copy in which these columns have a type, such as "integer", "price", "datetime", "url" or, again, "text".

        `locale` says how the site writes numbers and dates; "price:de" sets it for one column, and "date:%d.%m.%y"
        gives a format. Links count from `base_url` on pages whose own address is unknown.

        A wrapper that was just learned still has its pages. They settle what a value such as 6/3/2025 leaves open, and
        choose the type "auto", which may be given for a column or in place of all the types.
        """
        old = self._contents
        contents = replace(
            old,
            locale=old.locale if locale is None else locale,
            base_url=old.base_url if base_url is None else base_url,
        )
        return Wrapper(with_types(contents, types or {}, self._making.pages), (), self._repairs, self._making)

    def with_encoding(self, encoding: str) -> "Wrapper":
        """A copy that decodes pages so, whatever they declare. With "" it decodes them as a browser does."""
        contents = replace(self._contents, encoding=encoding and charset_named(encoding))
        return Wrapper(contents, (), self._repairs, self._making)

    def with_profile(self, pages: Pages) -> "Wrapper":
        """A copy that takes what it extracts from these pages, up to 200, as normal for later checks."""
        contents = with_profile(self._contents, islice(read_pages(pages, self._sieve), _PAGES_PROFILED))
        if contents.profile is None:
            raise PageError("The wrapper finds no records on these pages. Give pages that it gets right.")
        return Wrapper(contents, making=self._making)

    def rename(self, names: Mapping[str, str]) -> "Wrapper":
        """A copy with these columns renamed. An inner column is named as "books.title"."""
        return Wrapper(renamed(self._contents, names), making=Making(pages=self._making.pages))

    def drop(self, columns: str | Iterable[str]) -> "Wrapper":
        """A copy without these columns."""
        names = [columns] if isinstance(columns, str) or not isinstance(columns, Iterable) else columns
        return Wrapper(dropped(self._contents, names), making=Making(pages=self._making.pages))

    def extract(
        self, pages: Pages, *, places: bool = False, page_columns: bool = False, strategy: str | None = None
    ) -> list[Record]:
        """The records of the pages, in order.

        With `places`, each text is a dict that also says where it stands. `page_columns` adds `_page` and `_url`.
        The `strategy` "top-down" gives only the records that are as whole as some example.
        """
        return list(chain.from_iterable(self._by_page(pages, places, page_columns, strategy)))

    def stream(
        self, pages: Pages, *, places: bool = False, page_columns: bool = False, strategy: str | None = None
    ) -> Iterator[Record]:
        """As `extract`, with one page in memory at a time."""
        for records in self._by_page(pages, places, page_columns, strategy):
            yield from records

    def _by_page(self, pages: Pages, places: bool, page_columns: bool, strategy: str | None) -> Iterator[list[Record]]:
        if (key := (places, page_columns, strategy)) not in self._extractors:
            contents = with_strategy(self._contents, strategy)
            self._extractors[key] = Extractor(contents, "characters" if places else None, page_columns)
        if self._must_warn:
            self._must_warn = False
            log_doubts(self._contents.doubts)
        reported: set[str] = set()
        for outcome in map(self._extractors[key], read_pages(pages, self._sieve)):
            for failure in outcome.unconverted:
                if failure.column not in reported:
                    reported.add(failure.column)
                    message = f"Not converted on {outcome.page}: {failure}. See {failure.column}{RAW}."
                    warnings.warn(message, ConversionWarning, stacklevel=3)
            yield outcome.records

    def save(self, path: FilePath) -> None:
        """As JSON. A wrapper of the method "context" is written as an oe-pattern if the name ends in .xml."""
        with atomic_file(path) as output:
            output.write(file.encode_for(path, self._contents))

    def describe(self, *, as_grammar: bool = False) -> str:
        """The scheme and each column's rule in plain words, or the tabular grammar after any discovered template."""
        contents = self._contents
        if contents.classic:
            from debye.wrapper.textual.describing import describe_rules, rules_by_name

            rules, described = describe_rules(contents.classic), rules_by_name(contents.classic)
        else:
            rules, described = describe(contents.records, contents), None
        if as_grammar:
            template = contents.template
            return (f"{spell(template)}\n\n" if template else "") + grammar(contents.records, described)
        kinds = {name: column_type(spelled).name for name, spelled in contents.types.items()}
        scheme = f"scheme: {scheme_of(contents.examples).spelled(kinds)}\n" if contents.examples else ""
        types = ", ".join(f"{name} is {spelled}" for name, spelled in self.types.items())
        settings = {"types": types, "settled": "; ".join(notation_notes(contents))}
        settings |= {"locale": contents.locale, "base address": contents.base_url}
        lines = [f"\n{name}: {value}" for name, value in settings.items() if value]
        return scheme + rules + "".join(lines)

    def export(
        self, to: str = "parsel", pages: Pages | None = None, *, agent: FilePath | None = None, untyped: bool = False
    ) -> Export:
        """As code that runs without debye: "parsel", "scrapy" or "xpath". It is checked on the `pages`, if any.

        A spider takes the way of the `agent`. With `untyped`, numbers and dates stay as the page spells them.
        """
        given = () if pages is None else read_pages(pages, self._sieve)
        # Exporting builds on this package, so it is looked up only now.
        done: Export = import_module("debye.exporting.export").export(self._contents, to, given, agent, untyped)
        return done

    def _repr_html_(self) -> str:
        from debye.wrapper.notebook import as_html

        outcomes = map(Extractor(self._contents), self._making.pages)
        records = [record for outcome in outcomes for record in outcome.records] if self._making.pages else None
        return as_html(self._contents, records, suggested_types(self._contents, self._making.pages))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wrapper) and _without_doubts(self._contents) == _without_doubts(other._contents)

    def __hash__(self) -> int:
        return hash(self._contents.records)

    def __repr__(self) -> str:
        return f"<debye.Wrapper of {', '.join('.'.join(column.name) for column in self._contents.records.columns)}>"


def _without_doubts(contents: file.Contents) -> file.Contents:
    return replace(contents, confidence=None, doubts=(), settled=())


def load(path: FilePath) -> Wrapper:
    """Open a wrapper file, or an oe-pattern."""
    return Wrapper(file.decode(read_bytes(path, WrapperError), os.fspath(path)))


def contents_of(wrapper: Wrapper) -> file.Contents:
    """For the rest of the package; the rules are no part of the public surface."""
    return wrapper._contents


def making_of(wrapper: Wrapper) -> Making:
    return wrapper._making
