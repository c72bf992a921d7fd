"""Telling headers, totals and navigation from records, once the columns' values are known."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from debye.learning.bitsets import Segments
from debye.learning.evidence import Found
from debye.learning.examples import Name
from debye.learning.site import Site
from debye.pages.shapes import is_wordy, kind

_RARE = 0.25
_JUST_LIKE = 0.7
_MOSTLY = 0.7
_FEWEST = 3
Values = tuple[str, ...]


def outlier_verdicts(
    site: Site, records: Segments, cells: Mapping[Name, Mapping[int, Found]], example_starts: Collection[int]
) -> dict[int, float]:
    """A gain for each start, if any of the records are unlike the rest; otherwise nothing."""
    rows = {
        records.starts[index]: tuple(" ".join(c[index].values) or "…" if index in c else "" for c in cells.values())
        for index in sorted({index for column in cells.values() for index in column})
    }
    if len(rows) < _FEWEST:
        return {}
    oddness, template = _oddness(rows, example_starts), _template_rows(site, rows)
    outliers = {start for start in rows if oddness[start] > (0.15 if start in template else 0.5)}
    outliers -= {start for start in outliers - template if _is_merely_sparse(site, records, cells, start)}
    for _, group in groupby(rows, key=site.parents.__getitem__):
        outliers.update(_ends_of_table(site, list(group), rows, oddness))
    outliers.difference_update(example_starts)
    return {start: -1.0 if start in outliers else 0.5 for start in rows} if outliers else {}


def _is_merely_sparse(site: Site, records: Segments, cells: Mapping[Name, Mapping[int, Found]], start: int) -> bool:
    """Where markup or labels name the columns, a record may have few of them. In a table's rows only rank does."""
    index = records.index(start) or 0
    found = [column[index] for column in cells.values() if index in column]
    if site.tags[start] == "line":
        is_labelled = records.ranges[index][1] > site.ends[start] or site.elements[start].attr("key") is not None
        return is_labelled and len(found) > 1
    return site.tags[start] != "tr" and all(value.resemblance > _JUST_LIKE for value in found)


def _oddness(rows: Mapping[int, Values], example_starts: Collection[int]) -> dict[int, float]:
    """The share of the usually filled columns in which a row is empty, or has a kind of text that is rare there."""
    kinds = {
        start: tuple(value and ("words" if is_wordy(value) else "figures") for value in row)
        for start, row in rows.items()
    }
    shown = [kinds[start] for start in example_starts if start in kinds]
    tallies = [Counter(column) for column in zip(*kinds.values(), strict=True)]
    rare = max(1.0, _RARE * len(rows))
    steady = [number for number, tally in enumerate(tallies) if tally[""] <= rare]

    def is_odd(number: int, found: str) -> bool:
        is_uniform = max(tallies[number].values()) >= 0.8 * len(rows) - 1
        return tallies[number][found] <= rare and (is_uniform or not found) and all(s[number] != found for s in shown)

    def unlike_examples(row: tuple[str, ...]) -> float:
        """Where junk is common no column is steady, and only the examples say what a record has."""
        expected = [n for n in range(len(row)) if shown and all(s[n] for s in shown)]
        share = sum(all(s[n] != row[n] for s in shown) for n in expected) / max(3, len(expected))
        return share if share > _MOSTLY else 0.0

    return {
        start: max(unlike_examples(row), sum(is_odd(n, row[n]) for n in steady) / max(2, len(steady)))
        for start, row in kinds.items()
    }


def _template_rows(site: Site, rows: Mapping[int, Values]) -> set[int]:
    """Rows that most pages repeat word for word, on a site whose other rows vary."""
    pages: dict[Values, set[int]] = {}
    for start, row in rows.items():
        pages.setdefault(row, set()).add(site.page_of(start))
    repeated = {start for start, row in rows.items() if len(pages[row]) >= max(2, 0.6 * len(site.pages))}
    return repeated if 2 * len(repeated) < len(rows) else set()


def _ends_of_table(
    site: Site, starts: list[int], rows: Mapping[int, Values], oddness: Mapping[int, float]
) -> Iterator[int]:
    """A first row of words above numbers, and a last row that adds the others up or merges cells."""
    first, last = starts[0], starts[-1]
    if site.tags[first] not in ("tr", "line"):
        return
    if site.tags[site.parents[first]] == "tfoot":
        yield from starts
    if len(starts) < _FEWEST:
        return
    numeric = [
        n for n in range(len(rows[first])) if all(kind(rows[start][n]) in ("number", "mixed") for start in starts[1:4])
    ]
    if oddness[first] and numeric and all(kind(rows[first][n]) == "words" for n in numeric):
        yield first
    merges = [start for start in starts if site.elements[start].select_one("[colspan]") is not None]
    columns = zip(*(rows[start] for start in starts), strict=True)
    if (oddness[last] and merges == [last]) or (len(starts) > _FEWEST and any(map(_ends_in_its_sum, columns))):
        yield last


def _ends_in_its_sum(column: Values) -> bool:
    """Signs and separators are dropped: values with the same number of decimals add up all the same."""
    *parts, total = (int(re.sub(r"\D", "", value)[:18] or 0) for value in column)
    return total > 20 and total == sum(parts) and sum(map(bool, parts)) >= _FEWEST
