"""Where a table's records might be, and what a rule gives in them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.pages.html import selector_problem
from debye.repairing.roles import Roles
from debye.wrapper.extraction import WHOLE_PAGE, Bounds, Extraction
from debye.wrapper.patterns import Column, Extent, Pattern, Table
from debye.wrapper.sighting import spread

_HOLDERS = 8
_KEYS_TRIED = 6
# A record, as its page and its index there.
Key = tuple[int, int]


class Yield(NamedTuple):
    """Each record's values, the site's position of some records' first values, and how many elements matched."""

    cells: dict[Key, list[str]]
    holders: dict[Key, int]
    matches: int


class Frame:
    """The records of a table on every page. With no table, each page is the one record."""

    def __init__(
        self, site: Site, pages: Sequence[Extraction], table: Table | None = None, outer: "Frame | None" = None
    ):
        self.site, self.pages, self.outer = site, pages, outer
        self.starts: tuple[Pattern, ...] = table.starts if table else ()
        self.extent: Extent = table.extent if table else "element"
        above = outer.bounds if outer else [WHOLE_PAGE] * len(pages)
        self.bounds: list[Bounds] = [
            page.bounds(table, own) if table else own for page, own in zip(pages, above, strict=True)
        ]
        self._yields: dict[Column, Yield] = {}

    def inner(self, table: Table) -> "Frame":
        return Frame(self.site, self.pages, table, self)

    @cached_property
    def count(self) -> int:
        return sum(len(bounds.starts) for bounds in self.bounds)

    @cached_property
    def identity(self) -> object:
        return tuple((*bounds.starts, *bounds.ends) for bounds in self.bounds)

    def of(self, column: Column) -> Yield:
        column = replace(column, name=("",), mandatory=False)
        if column not in self._yields:
            cells, matches = dict[Key, list[str]](), 0
            for number, (page, bounds) in enumerate(zip(self.pages, self.bounds, strict=True)):
                found = page.cells(column, bounds, self.outer.bounds[number] if self.outer else WHOLE_PAGE)
                cells |= {(number, at): cell if column.many else [cell] for at, cell in sorted(found.items())}
                matches += sum(page.count_in(pattern, bounds) for pattern in column.patterns)
            holders = {
                (number, at): self.site.position[element]
                for number, at in spread(list(cells), _HOLDERS)
                for element in self.pages[number].holders(column, self.bounds[number], [at])
            }
            self._yields[column] = Yield(cells, holders, matches)
        return self._yields[column]


def framings(key: Column, outer: Frame, roles: Roles) -> Iterator[tuple[Pattern, ...]]:
    """Starts for records that each have one value of a column: the largest elements that hold just one."""
    site = outer.site
    keys = [
        site.pages.starts[number] + at
        for number, page in enumerate(outer.pages)
        for at in page.values_by_position(replace(key, many=False))
    ]
    holding = Counter(above for at in keys for above in site.lineage(at))
    outers = {site.pages.starts[n] + start for n, bounds in enumerate(outer.bounds) for start in bounds.starts}
    climbs = {at: _climb(site, at, holding, outers) for at in keys}
    # A record that is alone in its list would climb too far.
    height = min((len(line) for line in climbs.values() if holding[site.parents[line[-1]]] > 1), default=0)
    heights = Counter(len(line) for line in climbs.values() if holding[site.parents[line[-1]]] > 1)
    for steps in dict.fromkeys([*(own for own, _ in heights.most_common(1)), height or 2]):
        starts = {line[:steps][-1] for line in climbs.values()}
        if selector := _selector_for(starts, key.patterns[0].select, roles):
            yield (Pattern(selector),)
    yield tuple(replace(pattern, read="text", cut=()) for pattern in key.patterns)


def _climb(site: Site, at: int, holding: Counter[int], outers: set[int]) -> list[int]:
    line = [at]
    while (parent := site.parents[line[-1]]) >= 0 and holding[parent] == 1 and parent not in outers:
        line.append(parent)
    return line


def _selector_for(starts: set[int], key: str, roles: Roles) -> str | None:
    plain = dict.fromkeys(one for at in spread(sorted(starts), _KEYS_TRIED) for one in roles.selectors(at))
    tails = dict.fromkeys(" > ".join(key.split(" > ")[-length:]) for length in (1, 2))
    holding = (f"{one}:has({tail})" for one in plain if ":nth" not in one for tail in tails)
    options = [*plain, *(one for one in holding if not selector_problem(one))]

    def merit(selector: str) -> float:
        found = set(members(roles.site.select(selector)))
        return 2 * len(found & starts) / (len(found) + len(starts)) - len(selector) / 20_000

    return max(options, key=merit, default=None)
