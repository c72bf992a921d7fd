"""Groups of like elements, any of which may be a column's. They have no selector until one is chosen."""

from collections.abc import Collection, Hashable, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from msgspec.structs import replace

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.pages.text import OUTSIDE_READERS, UNSEEN
from debye.repairing.statements import Statements
from debye.wrapper.conditions import label
from debye.wrapper.sighting import Context, context_of, spread

_LARGEST = 120
_LEVELS = 6
_CLASSES = 3
_LARGEST_HEADER = 4
_RANKS_COMBINED = 3
_FURTHEST_RANK = 30
_LONGEST_LABEL = 35
_MEMBERS_READ = 5
_HEADINGS = "h2, h3, h4, h5, h6, dt, caption, legend"
_PASSED_OVER = {*UNSEEN, "json", "link"} - {"title"}
_NAMING = ("itemprop", "property", "name", "data-testid")


class Group(NamedTuple):
    """`kinds` says what its members have in common, in each of the ways that give just these."""

    members: list[int]
    sample: list[int]
    kinds: dict[str, float]


class Groups:
    """`headers` are those that columns had when they stood in a table."""

    def __init__(self, site: Site, headers: Collection[str] = ()) -> None:
        self.site, self._headers = site, _headed(site, headers)
        self.statements = Statements(site.documents)
        self._contexts: dict[int, Context] = {}

    def context(self, at: int, read: str = "text") -> Context:
        """Of a value that is read beside its element, that element is the label."""
        if read in OUTSIDE_READERS:
            return replace(self.context(at), label=label(self.site.sketch(at)))
        if self.site.tags[at] == "json":
            # Its key names it. The words before it are far away, past all the other JSON.
            return Context("", "", "json", self.site.names[at].rpartition(".")[2], at)
        if at not in self._contexts:
            self._contexts[at] = context_of(self.site.documents[self.site.page_of(at)], self.site.elements[at])
            self._contexts[at].header = self._contexts[at].header or self._headers.get(at, "")
        return self._contexts[at]

    @cached_property
    def all(self) -> list[Group]:
        site, found = self.site, dict[tuple[str, str, Hashable], list[int]]()
        headings, heading = set(members(site.select(_HEADINGS))), ""
        unseen = set(members(site.within("svg, script, style") & ~site.select("json")))
        for at, tag in enumerate(site.tags):
            is_leaf = tag == "json" and site.size(at) <= 1
            if at not in unseen and site.size(at) <= _LARGEST and (is_leaf or tag not in _PASSED_OVER):
                for kind, key in self._keys(at, heading):
                    found.setdefault((kind, tag, key), []).append(at)
            heading = site.sketch(at) if at in headings else "" if site.parents[at] < 0 else heading
        unique: dict[tuple[int, ...], Group] = {}
        for (kind, _, _), own in found.items():
            if (group := unique.get(key := tuple(own))) is None:
                group = unique[key] = Group(own, spread(own, _MEMBERS_READ), {})
            group.kinds[f"group: by {kind}"] = 1.0
        return list(unique.values())

    def _keys(self, at: int, heading: str) -> Iterator[tuple[str, Hashable]]:
        site, element = self.site, self.site.elements[at]
        if site.tags[at] == "json":
            yield "name", site.names[at]
            return
        line, steps = self._line(at), self._steps
        if named := next(filter(None, map(element.attr, _NAMING)), None):
            yield "name", named
        if site.tags[at] == "meta":
            return
        if steps[at][1] or site.tags[at] == "h1":
            yield "class", steps[at]
        yield from (("class", (site.tags[at], word)) for word in site.names[at].split()[1:_CLASSES])
        if anchor := next((steps[above] for above in line[1:] if steps[above][1]), None):
            yield "ancestor", (anchor, steps[at])
        near = tuple(steps[step] for step in line[:3])
        place = site.paths[at], site.names[at], *(steps[step] for step in line)
        yield from (("parents", near), ("path", site.paths[at]), ("place", place), ("heading", (heading, near)))
        ranked = [(level, self._ranks[step]) for level, step in enumerate(line) if step in self._ranks]
        for ranks in [*combinations(ranked[:_RANKS_COMBINED], 1), *combinations(ranked[:_RANKS_COMBINED], 2)]:
            yield "rank", (ranks, tuple(steps[step] for step in line[: max(3, ranks[-1][0] + 2)]))
        if ranked:
            yield "place and rank", (site.paths[at], near, ranked[0])
        if (
            site.size(at) <= _LARGEST_HEADER
            and (text := element.text.strip()).endswith(":")
            and len(text) <= _LONGEST_LABEL
        ):
            yield "its own words", text
        if site.size(at) > 1 or element.attr("href") or element.text.strip():
            context = self.context(at)
            if context.header:
                yield "header", (steps[at], context.header, steps[site.parents[at]])
            if 1 < len(context.label) <= _LONGEST_LABEL and not context.label[-1].isdigit():
                yield "label", (steps[at], context.label)

    def _line(self, at: int) -> list[int]:
        line, parents = [at], self.site.parents
        while len(line) < _LEVELS and (at := parents[at]) >= 0:
            line.append(at)
        return line

    @cached_property
    def _steps(self) -> list[tuple[str, str]]:
        """Each element's tag, with its first class, or its id if that has no number."""
        site = self.site
        ids = (element.attr("id") or "" for element in site.elements)
        return [
            (tag, own if own and not any(map(str.isdigit, own)) else name.partition(" ")[0] if tag != "cell" else name)
            for tag, name, own in zip(site.tags, site.names, ids, strict=True)
        ]

    @cached_property
    def _ranks(self) -> dict[int, int]:
        """The rank among siblings of its tag, of each element that its step does not tell from them."""
        site, twins = self.site, dict[tuple[int, object], list[int]]()
        for at, (parent, step) in enumerate(zip(site.parents, self._steps, strict=True)):
            twins.setdefault((parent, step), []).append(at)
        crowded = {(parent, site.tags[at]) for at, parent in enumerate(site.parents) if site.type_ranks[at]}
        return {
            at: site.type_ranks[at]
            for (parent, _), own in twins.items()
            for at in own
            if (len(own) > 1 or (not self._steps[at][1] and (parent, site.tags[at]) in crowded))
            and site.type_ranks[at] < _FURTHEST_RANK
        }


def _headed(site: Site, headers: Collection[str]) -> dict[int, str]:
    """The header of each element in a grid that is no longer marked up as a table."""
    found: dict[int, str] = {}
    outside = ~site.within("th, td") & ((1 << len(site.tags)) - 1)
    for cell in members(outside) if headers else ():
        is_small = site.size(cell) <= _LARGEST_HEADER and (width := len(site.siblings(cell)[0])) > 1
        if is_small and (text := label(site.elements[cell].text)) in headers:
            siblings, rank = site.siblings(site.parents[cell])
            below = siblings[rank + 1 :]
            if not below:
                sections, rank = site.siblings(site.parents[site.parents[cell]])
                below = [row for section in sections[rank + 1 :] for row in site.children(section)]
            for own in (site.children(row)[site.ranks[cell]] for row in below if len(site.children(row)) == width):
                is_header_again = label(site.elements[own].text) == text
                found |= dict.fromkeys(range(own, site.ends[own]), "" if is_header_again else text)
    return found
