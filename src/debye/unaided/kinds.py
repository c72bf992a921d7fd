"""Aligning the children of like elements: which of them play the same part in the template."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from debye.unaided.nodes import Node, Profile, Run, likeness, usual_profile

_ALIKE = 0.55
_RICH = 4
_ITEM_TAGS = ("li", "tr", "article", "dt", "dd", "line")
_NAMING = ("id", "itemprop", "itemtype", "role", "data-testid")
_MOST_KINDS = 40
_LABELLED_SIZE = 150


@dataclass(eq=False)
class Kind:
    """`step` tells it from the other kinds among their siblings."""

    step: str
    members: list[Node]


@dataclass
class _Group:
    names: frozenset[str]
    members: list[Node]

    def __post_init__(self) -> None:
        self.parents = {node.parent for node in self.members}
        self.profile = usual_profile(self.members[:: 1 + len(self.members) // 50])

    @property
    def is_repeated(self) -> bool:
        return len(self.members) > 1.2 * len(self.parents)


def kinds_in(runs: Sequence[Run]) -> dict[Node, Kind]:
    by_tag: dict[str, list[Node]] = {}
    for run in runs:
        for node in run.nodes:
            by_tag.setdefault(node.tag, []).append(node)
    kind_of: dict[Node, Kind] = {}
    for tag, nodes in by_tag.items():
        named = [] if _are_labelled(nodes) else _merged(_by_name(nodes))
        groups = [part for group in named for part in _split(group)] or [nodes]
        groups.sort(key=lambda members: -sum(1 + node.size for node in members))
        for number, members in enumerate(groups[:_MOST_KINDS]):
            kind_of |= dict.fromkeys(members, Kind(f"{tag} {number}", members))
    return kind_of


def _names_of(node: Node) -> list[str]:
    """What the page's author called it."""
    named = ((key, node.element.attr(key)) for key in _NAMING)
    return [*node.classes, *(f"#{value}" if key == "id" else f"{key}={value}" for key, value in named if value)]


def _are_labelled(nodes: list[Node]) -> bool:
    """Rows that their opening words tell apart are one kind, however their insides differ."""
    parents = len({node.parent for node in nodes})
    if parents < 2 or len(nodes) < 2 * parents or nodes[0].tag in ("td", "th", "cell", "table"):
        return False
    if nodes[0].tag not in _ITEM_TAGS and len({node.name for node in nodes}) > 2:
        return False
    if sum(node.size for node in nodes) > _LABELLED_SIZE * len(nodes):
        return False
    keyed: dict[str, list[Node]] = {}
    for node in nodes:
        keyed.setdefault(node.opening, []).append(node)
    usual = [
        own
        for opening, own in keyed.items()
        if opening and max(2, 0.5 * parents) <= len(own) <= 1.2 * len({node.parent for node in own})
    ]
    varied = sum(len({(node.digest, node.tail) for node in own}) > 1 for own in usual)
    return varied > 1 and sum(map(len, usual)) >= 0.4 * sum(node.size > 0 for node in nodes)


def _by_name(nodes: Sequence[Node]) -> list[_Group]:
    names = [_names_of(node) for node in nodes]
    counts = Counter(name for own in names for name in own)
    parents = len({node.parent for node in nodes})

    def is_telling(name: str) -> bool:
        """A serial number or a one-off tells nothing about the template."""
        has_digits = any(map(str.isdigit, name))
        if name.startswith("#"):
            return counts[name] > (max(2, 0.7 * parents) if has_digits else 0.3 * parents)
        return counts[name] > 1 or (parents < 3 and not has_digits)

    groups: dict[frozenset[str], list[Node]] = {}
    for node, own in zip(nodes, names, strict=True):
        groups.setdefault(frozenset(filter(is_telling, own)), []).append(node)
    return sorted((_Group(*group) for group in groups.items()), key=lambda group: -len(group.members))


def _merged(groups: list[_Group]) -> list[_Group]:
    kept: list[_Group] = []
    for group in groups:
        if host := next((host for host in kept[:_MOST_KINDS] if _belong_together(host, group)), None):
            host.members += group.members
            host.parents |= group.parents
            host.names = host.names & group.names or host.names
        else:
            kept.append(group)
    return kept


def _belong_together(host: _Group, other: _Group) -> bool:
    """Names also mark states, such as odd, first, sold out or four stars."""
    shared, alike = host.names & other.names, likeness(host.profile, other.profile)
    if host.parents.isdisjoint(other.parents) and (shared or (alike > 0.8 and len(host.profile) >= _RICH)):
        return alike > 0.3 or host.names <= other.names or other.names <= host.names
    if (
        len(host.parents) > 1
        and not host.is_repeated
        and any(name.startswith("#") for name in host.names ^ other.names)
    ):
        return False
    tag, is_rich = host.members[0].tag, min(len(host.profile), len(other.profile)) >= _RICH
    if tag in ("td", "th") and not is_rich:
        return False
    if is_rich:
        return alike >= (_ALIKE if host.is_repeated or shared or tag in _ITEM_TAGS else 0.85)
    return alike >= _ALIKE and host.is_repeated and bool(shared or tag in _ITEM_TAGS)


def _split(group: _Group) -> Iterator[list[Node]]:
    if not group.is_repeated or group.members[0].tag in ("td", "th", "cell"):
        yield group.members
        return
    for cluster in _by_profile(group.members):
        for part in _without_edges(cluster):
            yield from _by_neighbour(part)


def _by_profile(nodes: list[Node]) -> list[list[Node]]:
    by_profile: dict[Profile, list[Node]] = {}
    for node in nodes:
        by_profile.setdefault(node.profile, []).append(node)
    clusters: dict[Profile, list[Node]] = {}
    for profile, members in sorted(by_profile.items(), key=lambda pair: -len(pair[1])):
        nearest = max(list(clusters)[:_MOST_KINDS], key=lambda leader: likeness(leader, profile), default=profile)
        is_prose = "/#" in profile and "/#" in nearest and members[0].is_inline
        clusters.setdefault(nearest if is_prose or likeness(nearest, profile) >= _ALIKE else profile, []).extend(
            members
        )
    # A few that have much of what the many have are the same kind, with parts missing or added.
    (_, many), *others = sorted(clusters.items(), key=lambda pair: -len(pair[1]))
    core, apart = usual_profile(many[:: 1 + len(many) // 50]), []
    for profile, members in others:
        if _open_alike(many[0], members[0]) or (
            4 * len(members) <= len(many) and len(profile & core) >= 0.6 * min(len(core), max(3, len(profile)))
        ):
            many += members
        else:
            apart.append(members)
    return [many, *apart]


def _open_alike(first: Node, second: Node) -> bool:
    """Items that begin the same way are records of one list, whatever forms the rest of them takes."""
    is_item = first.tag in ("li", "article") or (
        bool(first.classes) and first.name == second.name and first.tag != "tr"
    )
    openings = [next((child for child in node.children if child.size), None) for node in (first, second)]
    names = {child and (child.name, child.profile) for child in openings}
    return is_item and None not in names and len(names) == 1


def _without_edges(nodes: list[Node]) -> list[list[Node]]:
    """A header is marked up like the rows under it, but lacks the figures or the links that all of them have."""
    firsts: dict[Node | None, Node] = {}
    for node in sorted(nodes, key=lambda node: node.rank):
        firsts.setdefault(node.parent, node)
    heads = list(firsts.values())
    rest = [node for node in nodes if firsts[node.parent] is not node]
    if nodes[0].tag in ("tr", "line") and len(rest) >= 2 * len(heads):
        is_constant = len(heads) > 1 and len({node.digest for node in heads}) == 1
        for has in (_has_digit, _has_link):
            if is_constant or (not any(map(has, heads)) and sum(map(has, rest)) >= 0.9 * len(rest)):
                return [rest, heads]
    return [nodes]


def _has_digit(node: Node) -> bool:
    return any(map(str.isdigit, node.element.text))


def _has_link(node: Node) -> bool:
    return node.element.select_one("a[href]") is not None


def _by_neighbour(nodes: list[Node]) -> Iterator[list[Node]]:
    """Two that take turns, each after another tag, are two parts of a record that no element encloses."""
    nodes = sorted(nodes, key=lambda node: (node.page, id(node.parent), node.rank))
    before = [node.previous.tag if node.previous else "" for node in nodes]
    for tag, count in Counter(before).most_common(3):
        marks = [own == tag for own in before]
        neighbours = zip(pairwise(nodes), pairwise(marks), strict=True)
        doubled = sum(first and second and a.parent is b.parent for (a, b), (first, second) in neighbours)
        parents = len({node.parent for node in nodes})
        if tag and count >= 3 * parents and 0.15 < count / len(nodes) < 0.6 and doubled <= 0.1 * count:
            yield [node for node, mark in zip(nodes, marks, strict=True) if mark]
            yield from _by_neighbour([node for node, mark in zip(nodes, marks, strict=True) if not mark])
            return
    yield nodes
