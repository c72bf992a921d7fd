"""The roles that elements play on the pages, each as a pattern that picks those elements."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from debye.indexing import css
from debye.indexing.classes import compound_of
from debye.indexing.site import Site
from debye.pages.text import UNSEEN
from debye.wrapper.conditions import Condition
from debye.wrapper.patterns import Pattern
from debye.wrapper.sighting import Context, context_of

_LARGEST = 120
_LEVELS = 3
_RANKED_LEVELS = 6
_FURTHEST_RANK = 30
_LONGEST_LABEL = 35


class Role(NamedTuple):
    pattern: Pattern
    members: list[int]


class Roles:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._contexts: dict[int, Context] = {}

    def context(self, at: int) -> Context:
        if at not in self._contexts:
            self._contexts[at] = context_of(self.site.documents[self.site.page_of(at)], self.site.elements[at])
        return self._contexts[at]

    @cached_property
    def all(self) -> list[Role]:
        """Of patterns that pick the same elements, the first and plainest."""
        site, groups = self.site, dict[tuple[str, Condition | None], list[int]]()
        for at, tag in enumerate(site.tags):
            if site.size(at) <= _LARGEST and (tag not in UNSEEN or (tag == "json" and site.size(at) == 1)):
                for key in [*((selector, None) for selector in self.selectors(at)), *self._by_label(at)]:
                    groups.setdefault(key, []).append(at)
        unique: dict[tuple[int, ...], Role] = {}
        for (selector, condition), members in sorted(groups.items(), key=lambda pair: _plainness(*pair[0])):
            picks = (condition is None, ">" in selector, *members)
            unique.setdefault(picks, Role(Pattern(selector, (condition,) if condition else ()), members))
        return list(unique.values())

    def selectors(self, at: int) -> Iterator[str]:
        site, steps = self.site, self._steps
        if site.tags[at] == "json":
            yield "json" + css.attribute("path", "=", site.names[at])
            return
        line = site.lineage(at)
        if name := site.elements[at].attr("itemprop") or site.elements[at].attr("property"):
            yield css.attribute("itemprop" if site.elements[at].attr("itemprop") else "property", "=", name)
        yield from [steps[at]] if "." in steps[at] or "#" in steps[at] or steps[at] == "h1" else []
        if anchor := next((steps[above] for above in line[1:8] if steps[above] != css.name(site.tags[above])), None):
            yield f"{anchor} {steps[at]}"
        yield " > ".join(steps[step] for step in line[_LEVELS - 1 :: -1])
        yield " > ".join(steps[step] for step in line[_RANKED_LEVELS - 1 :: -1])
        ranked = [level for level, step in enumerate(line[:_RANKED_LEVELS]) if step in self._ranks][:3]
        for levels in [*combinations(ranked, 1), *([ranked[:2]] if len(ranked) > 1 else [])]:
            yield " > ".join(
                steps[step] + (f":nth-of-type({self._ranks[step]})" if level in levels else "")
                for level, step in reversed(list(enumerate(line[: max(_LEVELS, levels[-1] + 2)])))
            )

    def _by_label(self, at: int) -> Iterator[tuple[str, Condition]]:
        if self.site.tags[at] != "json":
            context = self.context(at)
            if context.header:
                yield self._steps[at], Condition("header", context.header)
            is_short = 1 < len(context.label) <= _LONGEST_LABEL and context.label.count(" ") < 5
            if is_short and not any(map(str.isdigit, context.label)):
                yield self._steps[at], Condition("label", context.label)

    @cached_property
    def _steps(self) -> list[str]:
        site = self.site
        ids = Counter(element.attr("id") for element in site.elements)
        steps = list(map(compound_of, site.elements))
        for at, element in enumerate(site.elements):
            # An id that several pages have names a part of the template.
            if (name := element.attr("id")) and ids[name] > 1 and not any(map(str.isdigit, name)):
                steps[at] = f"{css.name(site.tags[at])}#{css.name(name)}"
        return steps

    @cached_property
    def _ranks(self) -> dict[int, int]:
        """The rank among siblings of its tag, of each element that its step does not tell from them."""
        site, ranks = self.site, dict[int, int]()
        for parent in range(len(site.elements)):
            children, seen = site.children(parent), Counter[str]()
            tags, steps = Counter(site.tags[at] for at in children), Counter(self._steps[at] for at in children)
            for at in children if len(children) > 1 else ():
                seen[site.tags[at]] += 1
                is_bare = self._steps[at] == css.name(site.tags[at])
                if (tags[site.tags[at]] if is_bare else steps[self._steps[at]]) > 1 and seen[
                    site.tags[at]
                ] <= _FURTHEST_RANK:
                    ranks[at] = seen[site.tags[at]]
        return ranks


def _plainness(selector: str, condition: Condition | None) -> tuple[int, int, str]:
    return selector.count(":nth"), len(selector), selector + (condition.text if condition else "")
