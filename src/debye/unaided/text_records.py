"""Records in plain text that has no header: lines of equally many words, and blocks of keys with their values."""

import re
from collections import Counter
from collections.abc import Iterator

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.unaided.raw import RawColumn, RawTable

_FEWEST_ROWS = 2
_FEWEST_WORDS = 3
_LEAST_FILLED = 0.1
_AFTER_THE_KEY = re.compile(r"(?:[:=]|\.{3,})\s*(\S.*)")


def text_records(site: Site) -> Iterator[RawTable]:
    yield from _of_words(site)
    yield from _of_keys(site)


def _of_words(site: Site) -> Iterator[RawTable]:
    """Lines with no header, which nearly all have equally many words."""
    lines = {
        at: site.text(at).split() for at in members(site.select("line:not([table], [key], .header, [first^='#'])"))
    }
    for width, count in Counter(map(len, lines.values())).most_common(1):
        if width >= _FEWEST_WORDS and count >= max(_FEWEST_ROWS, len(lines) / 2):
            starts = [at for at, words in lines.items() if len(words) == width]
            table = RawTable("table", list(map(site.page_of, starts)), starts)
            for rank in range(width):
                values = dict(enumerate(lines[at][rank] for at in starts))
                marks = {"found: a word of each line": 1.0}
                table.members.append(RawColumn(values, dict(enumerate(starts)), marks=marks, is_declared=True))
            yield table


def _pairs(site: Site) -> Iterator[tuple[str, str, int]]:
    """Each key, with its value and the position of its line or cell."""
    for line in members(site.select("line:not([table], .header)")):
        if cells := [at for at in site.children(line) if site.names[at]]:
            yield from ((site.names[at], site.text(at).strip('"') or site.text(at), at) for at in cells)
        elif (key := site.elements[line].attr("key")) and (found := _AFTER_THE_KEY.search(site.text(line))):
            yield key, found[1], line


def _of_keys(site: Site) -> Iterator[RawTable]:
    """A record begins wherever the first of the commonest keys comes again."""
    pairs = list(_pairs(site))
    counts = Counter(key for key, _, _ in pairs)
    opening = next((key for key in counts if 2 * counts[key] > max(counts.values())), "")
    table, columns = RawTable("table", [], []), dict[str, RawColumn]()
    for key, value, at in pairs:
        if key == opening:
            table.owners.append(site.page_of(at))
            table.starts.append(at)
        if table.owners[-1:] == [site.page_of(at)]:
            marks = {"found: a key's value": 1.0}
            column = columns.setdefault(key, RawColumn({}, {}, label=key, marks=marks, is_declared=True))
            column.values.setdefault(len(table.owners) - 1, value)
            column.holders.setdefault(len(table.owners) - 1, at)
    table.members += [one for one in columns.values() if len(one.values) > _LEAST_FILLED * len(table.owners)]
    if len(table.owners) > len(set(table.owners)) and table.members[1:]:
        yield table
