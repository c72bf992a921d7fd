"""Texts of one look as a column. This needs no alignment, so it holds where records are built irregularly."""

from collections.abc import Hashable, Iterator, Sequence

from debye.indexing.site import Site
from debye.pages.text import BLOCKS
from debye.unaided.nodes import LONGEST_LABEL, Node
from debye.unaided.raw import FURNITURE, Member, RawColumn, RawTable

_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6"})
_WHOLE_ITEMS = frozenset({"li", "dd", "h1"})
_LONGEST_TEXT = 1500
_LONGEST_LIST = 80
_NAMED_LEVELS = 3
# A longer heading over paragraphs is part of a text, and no name for them.
_NAME_WORDS = 2


def texts_by_look(site: Site, records: Sequence[Sequence[Node]]) -> Iterator[Member]:
    """Each is a list if a record has several. A list's items under one heading are offered apart too."""
    alike: dict[tuple[Hashable, str], list[tuple[int, int]]] = {}
    furniture: set[int] = set()
    for record, tops in enumerate(records):
        heading = ""
        for node in filter(is_a_text, (node for top in tops for node in top.descendants())):
            at = site.position[node.element]
            named = next((own for own in site.lineage(at)[1 : 1 + _NAMED_LEVELS] if site.names[own]), at)
            look: Hashable = site.paths[at], site.names[at], site.names[named], node.element.attr("itemprop")
            alike.setdefault((look, ""), []).append((record, at))
            if (
                any(above.is_furniture for above in node.ancestors() if above.depth > tops[0].depth)
                or node.is_furniture
            ):
                furniture.add(at)
            if node.tag in _HEADINGS:
                heading = site.text(at)
            elif heading and (node.tag == "li" or (node.tag == "p" and len(heading.split()) <= _NAME_WORDS)):
                alike.setdefault((look, heading), []).append((record, at))
    for (look, heading), places in alike.items():
        is_list = len(places) > len(dict(places))
        # A row's cells have one look, but each is a column.
        is_cells = is_list and site.tags[places[0][1]] in ("td", "th", "cell") and records[0][0].tag in ("tr", "line")
        if len(places) <= _LONGEST_LIST * len(records) and (is_list or not heading) and not is_cells:
            marks = {"found: texts of one look": 1.0, "found: under a heading": float(bool(heading))}
            marks["found: only some of their look"] = float(places != alike[look, ""])
            marks[FURNITURE] = float(places[0][1] in furniture)
            yield column_or_list(site, places, "text", heading, marks)


def links_by_wording(site: Site, records: Sequence[Sequence[Node]]) -> Iterator[Member]:
    """A link with the same words in each record, such as "Download", which an alignment takes for a label."""
    alike: dict[str, dict[int, int]] = {}
    for record, tops in enumerate(records):
        for node in (
            node for top in tops for node in top.descendants() if node.tag == "a" and 0 < node.size < LONGEST_LABEL
        ):
            if site.text(at := site.position[node.element], "@href"):
                alike.setdefault(site.text(at), {}).setdefault(record, at)
    for words, holders in alike.items():
        if 2 * len(holders) > len(records):
            yield column_or_list(site, list(holders.items()), "@href", words, {"found: a link by its words": 1.0})


def is_a_text(node: Node) -> bool:
    """A line or paragraph, an item, or a part of one that has an element of its own."""
    if not 0 < node.size < _LONGEST_TEXT:
        return False
    if node.tag in _WHOLE_ITEMS:
        return node.element.select_one("li") is None
    names = [child.name for child in node.children if child.size]
    if len(set(names)) == 1 < len(names) and node.bare_size <= 2 * len(names):
        return False  # a list, whose items are texts
    is_wrapper = not node.bare_size and any(child.size == node.size for child in node.children)
    return node.is_inline and (not is_wrapper or (node.tag in BLOCKS and node.tag != "div"))


def column_or_list(
    site: Site, places: Sequence[tuple[int, int]], read: str, label: str, marks: dict[str, float]
) -> Member:
    """`places` are records' numbers, each with the position of an element to read."""
    is_list = len(places) > len(dict(places))
    holders = dict(enumerate(at for _, at in places) if is_list else places)
    column = RawColumn({number: site.text(at, read) for number, at in holders.items()}, holders, read, label, marks)
    if not is_list:
        return column
    return RawTable("list", [record for record, _ in places], list(holders.values()), [column], label)
