"""Finding tables, and their wrappers, from the pages alone."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import log
from typing import NamedTuple

from msgspec.structs import replace

from debye.indexing.garbage import collector_paused
from debye.model.doubts import Doubt, log_doubts
from debye.model.errors import PageError
from debye.model.records import Record
from debye.model.wording import counted
from debye.pages.locations import Pages
from debye.unaided.choosing import Option, Taste, options, ranked, shipped_taste
from debye.unaided.finding import find
from debye.unaided.found_table import FoundTable
from debye.unaided.inspector import Inspector
from debye.unaided.leaning import ALL_COLUMNS, Leanness
from debye.unaided.naming import named
from debye.unaided.outlining import outline
from debye.unaided.raw import RawTable
from debye.unaided.sampling import Sample, sample
from debye.unaided.teaching import taught
from debye.unaided.template import Part
from debye.wrapper.wrapper import Wrapper, contents_of, making_of

# Scores are log-odds, so a rival this close has at least a quarter of the best table's chance.
_CLOSE = log(4)
_COLUMNS_NAMED = 3


class Survey(NamedTuple):
    """The tables of some pages, best first, each with its score."""

    sample: Sample
    template: Sequence[Part]
    ranking: list[tuple[float, Option]]

    def tables(self) -> list[FoundTable]:
        return [FoundTable(one.table, one.spare, partial(self.wrapper, one.table)) for _, one in self.ranking]

    def wrapper(self, table: RawTable, *doubts: Doubt) -> Wrapper:
        site = self.sample.site
        found: list[list[Record]] = [[] for _ in site.documents]
        for page, record in zip(table.owners, table.records(), strict=True):
            found[page] += [record] if record else []
        learned = taught(
            [document.page for document in site.documents], found, is_bounded=table.kind not in ("list", "page")
        )
        names = {field: name for name, column in table.named_columns() for field in column.origin}
        contents = replace(
            contents_of(learned),
            template=outline(self.template, names, len(site.documents)) if names else None,
            doubts=(*_mixed(self.sample.classes, table), *doubts, *learned.doubts),
        )
        log_doubts(contents.doubts)
        return Wrapper(contents, making=making_of(learned))


def tables(pages: Pages, *, all_columns: bool = False) -> list[FoundTable]:
    """Every set of records on like pages, or on one page, best first. Each is a wrapper, with its size and a preview.

    `all_columns` keeps pieces of texts, values that are said twice, and whatever else people seldom want.
    """
    return survey(pages, all_columns=all_columns).tables()


def discover(pages: Pages, *, all_columns: bool = False) -> Wrapper:
    """The wrapper of the best of `tables`. If another comes close, a doubt says so.

    Of pages with several templates, only the commonest is learned, and a doubt says that too.
    """
    return best_of(survey(pages, all_columns=all_columns))


def best_of(found: Survey) -> Wrapper:
    if not found.ranking:
        raise no_records(found.sample)
    return found.wrapper(found.ranking[0][1].table, *_close_rival(found))


@collector_paused()
def survey(pages: Pages, *, all_columns: bool = False, taste: Taste | None = None) -> Survey:
    own, taste = sample(pages), taste or shipped_taste()
    found, leanness = find(own.site), ALL_COLUMNS if all_columns else Leanness()
    ranking = ranked(options(Inspector(own.site), found.tables, taste.columns, leanness), taste.tables, leanness)
    for at, (score, option) in enumerate(ranking):
        ranking[at] = score, option._replace(table=named(own.site, option.table))
    return Survey(own, found.template, ranking)


def no_records(own: Sample) -> PageError:
    name = own.site.documents[0].page.name
    if len(own.site.documents) > 1:
        cause = f"{name} and the pages like it have no records: outside menus, their text is the same."
    else:
        cause = f"{name} has no repeated records. If it is one record, give more pages like it."
    mixed = " The other pages have other templates; `debye classify` sorts them." * bool(own.classes[1:])
    return PageError(f"{cause}{mixed} If scripts fill it in, save it from the browser, or use `debye learn --render`.")


def _about(table: RawTable, message: str, page: str) -> Doubt:
    return Doubt(message=message, column="", page=page, record=dict.fromkeys(one.name for one in table.members))


def _close_rival(found: Survey) -> Iterator[Doubt]:
    (top, best), *others = found.ranking
    for number, (score, other) in enumerate(others, 2):
        if top - score < _CLOSE and set(best.parts).isdisjoint(other.parts):
            names = [name for name, _ in other.table.named_columns()]
            message = (
                f"Another table may be the one that you want: {counted(len(other.table.filled), 'record')} of "
                f"{', '.join(names[:_COLUMNS_NAMED])}{', …' * (len(names) > _COLUMNS_NAMED)}. "
                f"`debye tables` lists it as number {number}."
            )
            yield _about(best.table, message, found.sample.classes[0][0])
            return


def _mixed(classes: Sequence[Sequence[str]], table: RawTable) -> Iterator[Doubt]:
    largest, *others = classes
    if others:
        message = (
            f"The pages have {len(classes)} templates. This wrapper is for the {len(largest)} like {largest[0]}, and "
            f"not for the other {sum(map(len, others))}, such as {others[0][0]}. `debye classify` sorts them."
        )
        yield _about(table, message, others[0][0])
