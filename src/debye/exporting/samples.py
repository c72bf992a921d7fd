"""What the pages at hand show of a site, which lets an export be plainer or makes it more careful."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from debye.exporting import css
from debye.pages.document import Document
from debye.pages.html import Element
from debye.wrapper.deadline import Deadline
from debye.wrapper.extraction import Extraction
from debye.wrapper.patterns import Table, all_patterns, walk_columns

_END = re.compile(r"</(?:body|html)\b", re.IGNORECASE)
_SHOWN_TAG = re.compile(r"<(?!script)[a-z]", re.IGNORECASE)


@dataclass
class Samples:
    """`overlapping` says, of each table that had records, whether a record's element held the start of another.

    `local` says, for a table and a selector, whether all its steps lay inside the record wherever it matched.
    """

    pages: int = 0
    has_templates: bool = False
    runs_past_body: bool = False
    overlapping: dict[Table, bool] = field(default_factory=dict)
    local: dict[tuple[Table, str], bool] = field(default_factory=dict)

    def see(self, document: Document, table: Table) -> None:
        self.pages += 1
        self.has_templates |= document.tree.select_one("template") is not None
        if end := _END.search(document.source):
            self.runs_past_body |= bool(_SHOWN_TAG.search(document.source, end.end()))
        extraction = Extraction(document, deadline=Deadline(document.page))
        extraction.records(table)
        fillings = extraction.fillings
        for path, own in [((), table), *walk_columns(table)]:
            if isinstance(own, Table) and own.starts and own.extent == "element":
                # A table's columns all have its bounds, so the first will do.
                first = [(path + column.name, column) for column in own.columns[:1]]
                for bounds in (one.bounds for one in fillings if (one.path, one.column) in first):
                    self._see_records(
                        own, bounds.elements, list(map(document.end, bounds.elements)) != list(bounds.ends)
                    )

    def _see_records(self, table: Table, records: Sequence[Element], is_cut_short: bool) -> None:
        self.overlapping[table] = is_cut_short or self.overlapping.get(table, False)
        for selector in {pattern.select for pattern in all_patterns(Table(table.columns))}:
            self.local[table, selector] = self.local.get((table, selector), True) and _is_local(selector, records)


def _is_local(selector: str, records: Sequence[Element]) -> bool:
    chains = css.portable(css.parse(selector)) or []
    # A sibling of the record itself is outside it.
    if not chains or any(chain[1].combinator in "+~" for chain in chains if chain[1:]):
        return False
    spellings = [(css.spelled(chain), css.spelled(chain[:1])) for chain in chains]
    inside = ", ".join(f":scope {whole}, {first}:scope{whole.removeprefix(first)}" for whole, first in spellings)
    return not any(one.matches(selector) or len(one.select(selector)) != len(one.select(inside)) for one in records)
