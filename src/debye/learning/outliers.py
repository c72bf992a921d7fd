"""Telling headers, totals and navigation from records, once the columns' values are known."""

from collections import Counter
from collections.abc import Collection, Mapping

from debye.learning.bitsets import Segments
from debye.learning.evidence import Found
from debye.learning.examples import Name
from debye.learning.site import Site
from debye.pages.shapes import kind

_USUAL = 0.75


def outlier_verdicts(
    site: Site, records: Segments, cells: Mapping[Name, Mapping[int, Found]], example_starts: Collection[int]
) -> dict[int, float]:
    """A gain for each start, if any of the records are unlike the rest; otherwise nothing."""
    filled = sorted({index for column in cells.values() for index in column})
    if len(filled) < 3:
        return {}
    kinds = {
        index: tuple(kind("".join(column[index].values[:1])) if index in column else "" for column in cells.values())
        for index in filled
    }
    shown = [kinds[index] for start in example_starts if (index := records.index(start)) in kinds and index is not None]
    tallies = [Counter(row[number] for row in kinds.values()) for number in range(len(cells))]
    steady = [number for number, tally in enumerate(tallies) if tally[""] <= (1 - _USUAL) * len(filled)]
    template = _template_records(site, records, cells, filled)
    verdicts = {}
    for index, row in kinds.items():
        odd = [n for n in steady if tallies[n][row[n]] < (1 - _USUAL) * len(filled) and all(s[n] != row[n] for s in shown)]
        missing = sum(not row[number] for number in odd)
        telling = [n for n in steady if max(tallies[n].values()) >= 0.8 * len(filled) - 1]
        oddness = (missing + sum(bool(row[n]) and n in telling for n in odd)) / max(2, len(steady))
        is_outlier = row not in shown and oddness > 0.5 - 0.35 * (index in template)
        verdicts[records.starts[index]] = -1.0 if is_outlier else 0.5
    return verdicts if min(verdicts.values()) < 0 else {}


def _template_records(
    site: Site, records: Segments, cells: Mapping[Name, Mapping[int, Found]], filled: list[int]
) -> set[int]:
    """Records that most pages repeat word for word, on a site whose other records vary."""
    texts = {i: tuple(tuple(column[i].values) if i in column else () for column in cells.values()) for i in filled}
    pages: dict[object, set[int]] = {}
    for index, text in texts.items():
        pages.setdefault(text, set()).add(site.page_of(records.starts[index]))
    repeated = {index for index, text in texts.items() if len(pages[text]) >= max(2, 0.6 * len(site.pages))}
    return repeated if 2 * len(repeated) < len(filled) else set()
