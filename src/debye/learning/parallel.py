"""Learning records that have no markup of their own, such as "Ada (chair), Ben (clerk)": a list for each column."""

from collections.abc import Sequence

from debye.learning.bitsets import Segments
from debye.learning.columns import count_misses, learn_list
from debye.learning.evidence import Case, Found
from debye.learning.examples import Name
from debye.learning.learned import Learned
from debye.learning.placement import Placed
from debye.learning.site import Site
from debye.wrapper.patterns import Table


def share_elements(examples: Sequence[Placed]) -> bool:
    """Whether two examples have different values of every column in the same element."""
    flat = [placed for placed in examples if not placed.tables and not placed.example.lists]
    homes: dict[frozenset[tuple[Name, int]], Placed] = {}
    for placed in flat:
        first = homes.setdefault(frozenset((name, spots[0].element) for name, spots in placed.spots.items()), placed)
        if first.spots != placed.spots:
            return len(flat) == len(examples)
    return False


def learn_parallel(site: Site, outer: Segments, name: Name, examples: Sequence[Placed]) -> Learned:
    by_home: dict[int, list[Placed]] = {}
    for placed in sorted(examples, key=lambda placed: min(spot.start for spot in placed.all_spots())):
        by_home.setdefault(outer.index(next(placed.all_spots()).anchor) or 0, []).append(placed)
    learned = Learned(Table(()), outer)
    columns = []
    for key in dict.fromkeys(key for placed in examples for key in placed.spots):
        cases = [case for home, rows in by_home.items() if (case := _as_list(home, rows, key)).values]
        found = learn_list(site, outer, key, cases)
        columns.append(found.column)
        learned.cells[key] = found.cells
        learned.misses += count_misses(cases, found.cells)
    for index in learned.filled():
        lengths = [len(cells.get(index, Found(0, [], 0.0)).values) for cells in learned.cells.values()]
        learned.score += 0.5 * min(lengths) * (min(lengths) == max(lengths))
    learned.table = Table(tuple(columns), name, extent="values")
    return learned


def _as_list(home: int, rows: list[Placed], key: Name) -> Case:
    having = [row for row in rows if key in row.spots]
    claimed = frozenset(spot for row in rows for spot in row.all_spots(frozenset([key])))
    values, spots = [row.example.values[key][0] for row in having], [row.spots[key][0] for row in having]
    return Case(home, rows[0].page, values, spots, claimed)
