"""Inferring the template of like pages, from the root down.

RoadRunner matches one page against the next, and backtracks. Here all the elements that play one part are aligned at
once. Where their texts differ there is a field, a part that some lack is optional, and a part that one has several
times is a repetition.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from statistics import fmean, median

from debye.pages.shapes import shape
from debye.pages.text import first_words, read_all
from debye.unaided.cells import table_columns
from debye.unaided.kinds import Kind, kinds_in
from debye.unaided.nodes import LONGEST_LABEL, Node, Run, likeness
from debye.unaided.vocabulary import FIELDS, has_word
from debye.wrapper.conditions import label
from debye.wrapper.cuts import After, Cut

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_WHOLE_TAGS = ("a", *_HEADINGS, "title", "button")
_ATTRIBUTES = ("href", "src", "datetime", "content", "title", "alt")
_MOST_PLACES = 40
_RARE = 0.02
_SHORT = 150


@dataclass(frozen=True)
class Role:
    """The elements that play one part: a step for each level of the tree, and the labels and header above them."""

    steps: tuple[str, ...]
    labels: tuple[str, ...] = ()
    header: str = ""

    def child(self, step: str) -> "Role":
        return replace(self, steps=(*self.steps, step))


@dataclass(eq=False)
class Slot:
    """A text or an attribute, with its node and value in each record that has one. It may prove constant."""

    role: Role
    read: str
    nodes: dict[int, Node]
    values: dict[int, str]
    cut: tuple[Cut, ...] = ()
    is_prose: bool = False


@dataclass(eq=False)
class Tag:
    """An element, or with no `name` the stretch under a label."""

    name: str
    records: set[int]
    parts: list["Part"]


@dataclass(eq=False)
class Repeat:
    """Its parts number their records anew. `owners` has the outer record of each."""

    start: Role
    segments: list[Sequence[Node]]
    owners: list[int]
    parts: list["Part"] = field(default_factory=list)


Part = Slot | Tag | Repeat


def infer(roots: Sequence[Node]) -> list[Part]:
    return _element(Role(("html",)), dict(enumerate(roots)))


def repeat_of(nodes: Sequence[Node]) -> Repeat:
    """With these for its records, wherever on their pages they stand."""
    role = Role((nodes[0].tag,))
    return Repeat(
        role, [[node] for node in nodes], [node.page for node in nodes], _element(role, dict(enumerate(nodes)))[:1]
    )


def _element(role: Role, members: dict[int, Node]) -> list[Part]:
    """The element, and the text after it."""
    nodes = list(members.values())
    tag = Tag(_shared_name(nodes), set(members), [])
    # A menu that each record has is the record's.
    is_furniture = 2 * sum(node.is_furniture for node in nodes) > len(nodes)
    if not is_furniture or len(nodes) > 3 * len({node.page for node in nodes}):
        tag.parts = [slot for name in _attributes(nodes[0]) for slot in _slot(role, f"@{name}", members)]
        tag.parts += _content(role, members)
    return [tag, *(_slot(role, "next text", members) if any(node.tail for node in nodes) else ())]


def _shared_name(nodes: list[Node]) -> str:
    return nodes[0].name if len({node.name for node in nodes}) == 1 else nodes[0].tag


def _attributes(node: Node) -> list[str]:
    own = [name for name in node.element.attrs if name.startswith("data-") and _holds_a_field(name)]
    return [name for name in _ATTRIBUTES if name in node.element.attrs or (name, node.tag) == ("href", "a")] + own


def _holds_a_field(attribute: str) -> bool:
    return attribute.endswith(("src", "original", "href", "url")) or has_word(attribute, FIELDS)


def _slot(role: Role, read: str, members: dict[int, Node]) -> list[Slot]:
    texts = read_all(read, [node.element for node in members.values()])
    values = {record: text for record, text in zip(members, texts, strict=True) if text}
    return [Slot(role, read, members, values)] if values else []


def _content(role: Role, members: dict[int, Node]) -> list[Part]:
    nodes = list(members.values())
    if not any(node.children for node in nodes):
        return [*_slot(role, "text", members)]
    is_constant = len(nodes) > 1 and len({node.digest for node in nodes}) == 1
    if is_constant and (nodes[0].size > 200 or len({node.page for node in nodes}) == len(nodes) > 2 < nodes[0].size):
        return [*_slot(role, "text", members)] if nodes[0].size <= LONGEST_LABEL else []
    runs = [Run(record, node.children) for record, node in members.items()]
    inner = _sequence(role, runs, kinds_in(runs), None)
    own = _slot(role, "own text", members) if any(node.lead for node in nodes) else []
    if not _is_one_text(nodes):
        return [*own, *inner]
    whole = _slot(role, "text", members)
    # In running text, only what nearly every record has is part of the template.
    regular = [part for part in inner if _is_regular(part, len(members))]
    if len(regular) == len(inner) and nodes[0].tag not in _WHOLE_TAGS:
        return [*own, *inner]
    for slot in whole:
        slot.is_prose = True
    return [*whole, *(own if regular or _opens_a_line(nodes) else ()), *regular]


def _opens_a_line(nodes: list[Node]) -> bool:
    """Whether short texts begin with words that stand before some markup, as a name before its remarks."""
    return (
        median(node.size for node in nodes) < _SHORT and fmean(0 < len(node.lead) < node.size for node in nodes) > 1 / 2
    )


def _is_one_text(nodes: list[Node]) -> bool:
    if 5 * sum(not node.is_inline for node in nodes) > len(nodes):
        return False
    breaks = fmean(sum(child.tag == "br" for child in node.children) for node in nodes)
    words = [" ".join([node.lead, *(child.tail for child in node.children)]).split() for node in nodes]
    counts = Counter(word for own in words for word in set(own))
    # Figures, and words that most have, are fields and labels and not running text.
    own = (word for own in words for word in own if counts[word] <= max(1, 0.6 * len(nodes)))
    bare = sum(1 + len(word) for word in own if any(map(str.isalpha, word)))
    is_many_lines = breaks > 6 or (nodes[0].tag == "pre" and fmean(len(node.children) for node in nodes) > 6)
    return nodes[0].tag in _WHOLE_TAGS or (not is_many_lines and bare > 0.15 * sum(node.size for node in nodes))


def _is_regular(part: Part, records: int) -> bool:
    if isinstance(part, Repeat):
        return all(segment[0].tag == "a" for segment in part.segments) and len(set(part.owners)) >= 0.8 * records
    if isinstance(part, Tag):
        return not part.name or len(part.records) >= 0.8 * records
    return bool(part.cut) or len(part.nodes) >= 0.8 * records


def _sequence(parent: Role, runs: Sequence[Run], kind_of: dict[Node, Kind], start: Kind | None) -> list[Part]:
    """The parts of like runs of siblings, in order. `start` is set if the runs are records that begin with it."""
    places = _places(runs, kind_of)
    least = 1 + int(_RARE * len(runs))
    parts: list[tuple[float, list[Part]]] = []
    done: set[Kind] = set()
    order = {kind: fmean(found[0] for found in places[kind].values()) for kind in places}
    # A record begins with something to read, rather than with the line break before it.
    for kind in sorted(places, key=lambda kind: (not any(node.has_content for node in kind.members[:9]), order[kind])):
        found = places[kind]
        if kind in done or len(found) < least:
            continue
        done.add(kind)
        role = parent.child(kind.step)
        if sum(len(own) > 1 for own in found.values()) <= 0.05 * len(found):
            members = {runs[at].record: runs[at].nodes[own[0]] for at, own in found.items()}
            parts.append((order[kind], _element(role, members)))
            continue
        companions = {other for other in places if other not in done and _is_between(places[other], found)}
        segments = _segments(runs, found, {kind, *companions}, kind_of)
        if labelled := _under_labels(parent, kind, segments, kind_of):
            parts.append((order[kind], labelled))
            done |= companions
        elif _is_tuple(kind, runs, found) and not _heads_sections(kind, companions):
            parts += _by_place(parent, kind, runs, found, start, least)
        else:
            repeat = Repeat(role, [segment.nodes for segment in segments], [segment.record for segment in segments])
            repeat.parts = _sequence(parent, [Run(*pair) for pair in enumerate(repeat.segments)], kind_of, kind)
            parts.append((order[kind], [repeat]))
            done |= companions
    return [part for _, own in sorted(parts, key=lambda pair: pair[0]) for part in own]


def _places(runs: Sequence[Run], kind_of: dict[Node, Kind]) -> dict[Kind, dict[int, list[int]]]:
    """For each kind, its indexes in each run that has it."""
    places: dict[Kind, dict[int, list[int]]] = {}
    for at, run in enumerate(runs):
        for index, node in enumerate(run.nodes):
            if kind := kind_of.get(node):
                places.setdefault(kind, {}).setdefault(at, []).append(index)
    return places


def _is_between(others: dict[int, list[int]], starts: dict[int, list[int]]) -> bool:
    """Whether a kind stands among the starts, and not merely before or after them all."""
    several = [(starts[at], own) for at, own in others.items() if len(starts.get(at, ())) > 1]
    among = sum(any(first[0] < index < first[-1] for index in own) for first, own in several)
    is_repeated = any(len(own) > 1 for _, own in several)
    return is_repeated and among >= 0.4 * len(several)


def _segments(
    runs: Sequence[Run], starts: dict[int, list[int]], kinds: set[Kind], kind_of: dict[Node, Kind]
) -> list[Run]:
    return [
        Run(runs[at].record, [node for node in runs[at].nodes[first:end] if kind_of.get(node) in kinds])
        for at, own in starts.items()
        for first, end in zip(own, [*own[1:], None], strict=True)
    ]


def _under_labels(parent: Role, kind: Kind, segments: list[Run], kind_of: dict[Node, Kind]) -> list[Part]:
    """Repeats that open with the same few words in every record, once each, are a record's labelled fields."""
    records = len({segment.record for segment in segments})
    keyed: dict[tuple[str, bool], list[Run]] = {}
    for segment in segments:
        first = segment.nodes[0]
        if text := first.opening:
            is_inline = not first.size or text != first_words(first.element)
            keyed.setdefault((text if is_inline else label(text), is_inline), []).append(segment)
    labels = {
        key: own
        for key, own in keyed.items()
        if len(own) >= max(2, 0.1 * records) and len({segment.record for segment in own}) >= 0.8 * len(own)
    }
    is_varied = [len({tuple((n.digest, n.tail) for n in s.nodes) for s in own}) > 1 for own in labels.values()]
    usual = [own for own in labels.values() if len(own) >= 0.5 * records]
    if len(usual) < 2 or sum(map(len, usual)) < 0.35 * len(segments) or sum(is_varied) < 0.2 * len(labels):
        return []
    if len(labels) > 2 * _MOST_PLACES or _are_like_lists(usual):
        return []
    parts: list[Part] = []
    role = parent.child(kind.step)
    for (text, is_inline), own in labels.items():
        own = list({segment.record: segment for segment in reversed(own)}.values())[::-1]
        members = {segment.record: segment.nodes[0] for segment in own}
        if is_inline:
            slots = _slot(role, "text" if own[0].nodes[0].size else "rest of line", members)
            for slot in slots:
                slot.cut = (After(text),)
            parts.append(Tag("", set(members), [*slots]))
        else:
            under = replace(parent, labels=(*parent.labels, first_words(own[0].nodes[0].element)))
            parts.append(Tag("", set(members), _sequence(under, own, kind_of, kind)))
    return parts


def _are_like_lists(sections: list[list[Run]]) -> bool:
    """Headings over lists of one kind name groups of records, and not fields."""
    lengths = [[sum(1 for node in run.nodes for _ in node.descendants()) for run in own] for own in sections]
    fullest = [own[counts.index(max(counts))] for own, counts in zip(sections, lengths, strict=True)]
    profiles = [frozenset[str]().union(*(node.profile for node in run.nodes)) for run in fullest]
    is_long = median(map(fmean, lengths)) > 10 and fmean(len(set(own)) / len(own) for own in lengths) > 0.5
    return is_long and fmean(likeness(*pair) for pair in pairwise(profiles)) > 0.65


def _is_tuple(kind: Kind, runs: Sequence[Run], found: dict[int, list[int]]) -> bool:
    """Whether like siblings are different fields, as the cells of a row are, rather than the items of a list."""
    groups = [[runs[at].nodes[index] for index in own] for at, own in list(found.items())[:200]]
    counts = Counter(map(len, groups))
    usual, agreeing = counts.most_common(1)[0]
    neighbours = [pair for group in groups for pair in pairwise(group[:10])]
    alike = fmean([likeness(first.profile, second.profile) for first, second in neighbours] or [0.0])
    richness = median(len(node.profile) for group in groups for node in group)
    tag = groups[0][0].tag
    if tag in ("td", "th", "cell"):
        return richness < 4 or alike < 0.7
    if usual > (8 if richness < 4 else 2) or agreeing < 0.7 * len(groups):
        return False
    same_shape = fmean([_outline(first) == _outline(second) for first, second in neighbours] or [0.0])
    if usual == 1:
        return same_shape < 0.4 and tag not in ("li", "tr", "dt", "dd")
    return len(groups) > 2 and (same_shape < 0.7 or tag not in ("li", "tr")) and (richness < 4 or alike < 0.9)


def _heads_sections(kind: Kind, companions: set[Kind]) -> bool:
    """Headings over like blocks are a list, even if every sample page has equally many."""
    return kind.members[0].tag in _HEADINGS and any(len(other.members[0].profile) > 3 for other in companions)


def _outline(node: Node) -> frozenset[str]:
    return frozenset(shape(node.element.text[:60] or node.tail[:60])) & frozenset("a9$:/@%(")


def _by_place(
    parent: Role, kind: Kind, runs: Sequence[Run], found: dict[int, list[int]], start: Kind | None, least: int
) -> list[tuple[float, list[Part]]]:
    placed = [(runs[at], index, runs[at].nodes[index]) for at, own in found.items() for index in own[:_MOST_PLACES]]
    columns = table_columns([node for _, _, node in placed])
    by_role: dict[Role, dict[int, tuple[int, Node]]] = {}
    for run, index, node in placed:
        if columns:
            role = replace(parent.child(kind.step), header=columns[node])
        else:
            role = parent.child(f"{kind.step} at {_place(node, run, start)}")
        by_role.setdefault(role, {})[run.record] = index, node
    return [
        (fmean(index for index, _ in own.values()), _element(role, {record: node for record, (_, node) in own.items()}))
        for role, own in by_role.items()
        if len(own) >= least
    ]


def _place(node: Node, run: Run, start: Kind | None) -> str:
    """In a record with no element of its own, a place is the tags that lead to it from the record's start."""
    if start is None:
        return str(node.rank)
    between, earlier = list[str](), node.previous
    while earlier is not None and earlier is not run.nodes[0]:
        between.append(earlier.tag)
        earlier = earlier.previous
    return " ".join(between)
