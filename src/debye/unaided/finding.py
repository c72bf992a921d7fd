"""Every set of records on the sample pages, before any is judged."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from debye.indexing.site import Site
from debye.unaided.data import data_tables
from debye.unaided.fields import tabulate
from debye.unaided.grids import grids
from debye.unaided.intruders import without_intruders
from debye.unaided.labels import is_marked, labelled_columns
from debye.unaided.looks import texts_by_look
from debye.unaided.nodes import Node, tree_of
from debye.unaided.raw import Member, RawColumn, RawTable, joined, with_same_records
from debye.unaided.repeats import raw_table
from debye.unaided.template import Part, infer
from debye.unaided.text_records import text_records
from debye.unaided.twins import with_twins_agreed
from debye.unaided.whole_page import stated_of_the_page
from debye.unaided.widening import aligned_rows, widened

_MOST_ARRAYS = 20
_DATA_LEVELS = 2
_FEWEST_TO_TELL = 3


class Found(NamedTuple):
    tables: list[RawTable]
    template: Sequence[Part] = ()


def find(site: Site) -> Found:
    data, is_data = list(data_tables(site)), bool(site.documents[0].preparation.syntax)
    tables, template = list(_of_data(data, is_all=is_data)), list[Part]()
    if not is_data:
        roots = [tree_of(document, number) for number, document in enumerate(site.documents)]
        template = infer(roots)
        laid_out = list(grids(site))
        rows = ([site.elements[at] for at in table.starts] for table in laid_out)
        template += [*widened(template, roots), *aligned_rows(template, roots, rows)]
        varying = raw_table(site, tabulate(template, len(roots)))
        tables = _with_repeats(site, [*laid_out, *text_records(site), *tables], varying)
        tables += [own for table in tables if table.kind == "list" and (own := without_intruders(table))]
        tables += _of_pages(site, roots, varying, data)
    return Found(list(map(with_twins_agreed, tables)), template)


def _of_data(data: Sequence[RawTable], *, is_all: bool) -> Iterator[RawTable]:
    """The arrays in them too. A script's data as a whole is no record, but a page that `is_all` data may be one."""
    whole = [one for one in data if is_all or one.kind != "JSON" or len(one.owners) > 2 * len(set(one.owners))]
    inner = (one for table in data for one in table.inner_tables())
    arrays = (one for one in inner if len(one.owners) > len(set(one.owners)) and (one.columns[1:] or is_all))
    fullest = sorted(arrays, key=lambda one: -sum(len(own.values) for own in one.columns))[:_MOST_ARRAYS]
    return (one.down_to(_DATA_LEVELS) for one in whole + fullest)


def _with_repeats(site: Site, declared: Sequence[RawTable], varying: RawTable) -> list[RawTable]:
    """A repetition of a declared table's records adds the parts of their cells to that table."""
    tables, others = list(declared), []
    headed = [one for one in declared if any(own.marks.get("found: under a header") for own in one.columns)]
    homes = {start: table for table in headed for start in table.starts}
    for repeated in varying.inner_tables():
        same = next((at for at, one in enumerate(declared) if with_same_records(one, repeated)), None)
        if same is not None and site.tags[repeated.starts[0]] != "line":
            tables[same] = joined(tables[same], repeated)
        elif same is None and not any(_mixes(one, homes) for one in (repeated, *repeated.inner_tables())):
            others.append(repeated)
    return tables + others


def _mixes(table: RawTable, homes: dict[int, RawTable]) -> bool:
    """Whether a page's rows under different headers were aligned, since they are built alike."""
    own = {(page, homes[start]) for page, start in zip(table.owners, table.starts, strict=True) if start in homes}
    return len(own) > len(dict(own))


def _of_pages(site: Site, roots: Sequence[Node], varying: RawTable, data: Sequence[RawTable]) -> Iterator[RawTable]:
    # A sentence with a colon that every page has is no fact.
    labelled = [
        one
        for one in labelled_columns(site, roots)
        if "found: after a colon in a line" not in one.marks or not _is_constant(one, len(roots))
    ]
    if len(facts := [replace(one, is_declared=True) for one in labelled if is_marked(one)]) > 1:
        yield replace(varying, kind="labels", members=[*facts])
    in_view = (*varying.columns, *texts_by_look(site, [[root] for root in roots]))
    own = [*labelled, *(one for one in in_view if not _holds_a_fact(one, facts)), *stated_of_the_page(site, data)]
    yield replace(varying, members=[one for one in own if not _is_template(one, len(roots))])


def _holds_a_fact(member: Member, facts: Sequence[RawColumn]) -> bool:
    """Whether it has a label with its value."""
    value = next(iter(next(member.all_columns()).values.values()))
    return any(value.startswith(one.label) and next(iter(one.values.values())) in value for one in facts)


def _is_template(member: Member, pages: int) -> bool:
    """Two pages may well have one author, so a named value needs a third to pass for the site's own."""
    column = next(member.all_columns())
    is_spared = column.is_declared or is_marked(column) or (bool(member.label) and pages < _FEWEST_TO_TELL)
    return not is_spared and _is_constant(member, pages)


def _is_constant(member: Member, pages: int) -> bool:
    """Whether several pages have it, and all word for word."""
    return pages > 1 and min(Counter(next(member.all_columns()).values.values()).values()) >= pages
