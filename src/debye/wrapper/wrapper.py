"""The wrapper that users hold."""

import os
from collections.abc import Sequence
from copy import deepcopy

from debye.formats.files import atomic_file, read_bytes
from debye.model.doubts import Doubt
from debye.model.errors import WrapperError
from debye.model.records import Record
from debye.model.scheme import scheme_of
from debye.pages.document import Document
from debye.pages.locations import Pages, read_pages
from debye.pages.page import Page
from debye.wrapper import file
from debye.wrapper.describing import describe
from debye.wrapper.extraction import Extraction
from debye.wrapper.grammar import grammar
from debye.wrapper.places import Places


class Wrapper:
    """Rules that extract records from one site's pages. Get one from `debye.learn` or `debye.load`."""

    def __init__(self, contents: file.Contents, doubts: Sequence[Doubt] = ()) -> None:
        self._contents = contents
        self._doubts = tuple(doubts)

    @property
    def examples(self) -> list[Record]:
        """The examples that the wrapper was learned from."""
        return deepcopy(list(self._contents.examples))

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """What the learner was unsure of. Doubts are about the sample pages, and are not saved."""
        return self._doubts

    def extract(self, pages: Pages, *, places: bool = False) -> list[Record]:
        """The records of the pages, in order. With `places`, each text is a dict that also says where it stands."""
        records: list[Record] = []
        for page in read_pages(pages):
            records += extract_page(self._contents, page, places)[0]
        return records

    def save(self, path: str | os.PathLike[str]) -> None:
        with atomic_file(path) as output:
            output.write(file.encode(self._contents))

    def describe(self, *, as_grammar: bool = False) -> str:
        """The scheme and each column's rule in plain words, or the tabular grammar."""
        if as_grammar:
            return grammar(self._contents.records)
        scheme = f"scheme: {scheme_of(self._contents.examples)}\n" if self._contents.examples else ""
        return scheme + describe(self._contents.records)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wrapper) and self._contents == other._contents

    def __hash__(self) -> int:
        return hash(self._contents.records)

    def __repr__(self) -> str:
        return f"<debye.Wrapper of {', '.join('.'.join(column.name) for column in self._contents.records.columns)}>"


def load(path: str | os.PathLike[str]) -> Wrapper:
    """Open a wrapper file."""
    return Wrapper(file.decode(read_bytes(path, WrapperError), os.fspath(path)))


def contents_of(wrapper: Wrapper) -> file.Contents:
    """For the rest of the package; the rules are no part of the public surface."""
    return wrapper._contents


def extract_page(contents: file.Contents, page: Page, places: bool = False) -> tuple[list[Record], dict[str, int]]:
    """One page's records, and how many were dropped for lack of each mandatory column."""
    document = Document(page, json_paths=contents.json_paths, lines=contents.lines, places=places)
    extraction = Extraction(document, Places(document)) if places else Extraction(document)
    return extraction.records(contents.records), extraction.dropped
