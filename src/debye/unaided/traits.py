"""A value that each record has once, known by a trait wherever in the record it stands.

An alignment goes by place, so it splits a price that is a link in one record and a span in the next, and it takes
"3 beds" and "95 m²" for one column if some records lack the first.
"""

import re
from collections.abc import Iterator, Sequence

from debye.indexing.classes import class_kind, stem
from debye.indexing.site import Site
from debye.unaided.looks import column_or_list, is_a_text
from debye.unaided.nodes import LONGEST_LABEL, Node
from debye.unaided.raw import Member
from debye.unaided.value_kinds import KINDS

_NAMING = ("itemprop", "data-testid")
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_ADDRESSES = {"a": "@href", "img": "@src"}
_NO_ADDRESS = re.compile("#|javascript:|data:|$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_FEWEST_RECORDS = 3
_LEAST_FILLED = 0.3
_MOST_DOUBLED = 0.1
_BY_WORD = "found: by a word beside its figure"
# The evidence that it is, what it is in particular, and what is read.
_Trait = tuple[str, str, str]


def values_by_trait(site: Site, records: Sequence[Sequence[Node]]) -> Iterator[Member]:
    holders: dict[_Trait, dict[int, list[int]]] = {}
    for record, tops in enumerate(records):
        for node in (node for top in tops for node in top.descendants() if node.has_content):
            at = site.position[node.element]
            for trait in _traits(site, node, at):
                outermost = holders.setdefault(trait, {}).setdefault(record, [])
                outermost += [] if outermost and at < site.ends[outermost[-1]] else [at]
    for (evidence, _, read), own in holders.items():
        is_often = len(own) >= max(_FEWEST_RECORDS, _LEAST_FILLED * len(records))
        if is_often and _doubled(site, list(own.values()), read) <= _MOST_DOUBLED * len(own):
            yield column_or_list(site, [(record, own[record][0]) for record in own], read, "", {evidence: 1.0})


def _doubled(site: Site, records: Sequence[Sequence[int]], read: str) -> int:
    """How many records have a second value. Of further addresses, only those count that come first elsewhere."""
    looks = {at: (site.paths[at], site.names[at]) for own in records for at in own}
    leading = {looks[own[0]] for own in records}
    return sum(
        any(
            site.text(at, read) != site.text(first, read)
            for at in others
            if read == "text" or looks[first] != looks[at] in leading
        )
        for first, *others in records
    )


def _traits(site: Site, node: Node, at: int) -> Iterator[_Trait]:
    if (read := _ADDRESSES.get(node.tag)) and not _NO_ADDRESS.match(site.text(at, read)):
        yield "found: a record's first address", "", read
    if node.tag in _HEADINGS and node.size:
        yield "found: a record's heading", "", "text"
    is_wrapper = any(child.size == node.size for child in node.children)
    if not (is_a_text(node) or (is_wrapper and node.size and node.is_inline)) or not site.text(at):
        return
    names = [stem(name) or name for name in node.classes if class_kind(name) not in ("state class", "style class")]
    names += [f"{key}={value}" for key in _NAMING if (value := node.element.attr(key))]
    yield from (("found: by its name", name, "text") for name in names)
    text = site.text(at)
    if node.size <= LONGEST_LABEL and not is_wrapper and any(map(str.isdigit, text)):
        yield from ((_BY_WORD, word.casefold().removesuffix("s"), "text") for word in _WORD.findall(text))
        if not site.struck >> at & 1:
            yield from (("found: by its kind", name, "text") for name, form in KINDS.items() if form.fullmatch(text))
