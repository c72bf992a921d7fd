"""A CSS test that tells some elements from their siblings of the same tag."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from debye.indexing import css
from debye.unaided.nodes import Node

_NAMING = ("id", "itemprop", "itemtype", "role", "data-testid")
_STYLING = ("colspan", "bgcolor", "align", "valign", "size", "color", "width", "name", "rel", "key", "indent")
_MOST_TESTS = 5
_INNER_ELEMENTS = 60
_FURTHEST_PLACE = 12
_CHANCY = 0.6


def names_of(node: Node) -> list[str]:
    """What the page's author called it."""
    named = ((key, node.element.attr(key)) for key in _NAMING)
    return [f".{css.name(name)}" for name in node.classes] + [
        f"#{css.name(value)}" if key == "id" else css.attribute(key, "=", value) for key, value in named if value
    ]


def _has_digit(name: str) -> bool:
    return any(map(str.isdigit, name))


def after(tag: str) -> str:
    return f":is({css.name(tag)} + *)"


def _tests_of(node: Node) -> dict[str, float]:
    """The tests that it passes, each with how likely it is to fail on another page."""
    tests = {f":nth-of-type({node.rank})": 0.5 if node.rank == 1 else 0.6} if node.rank <= _FURTHEST_PLACE else {}
    if node.previous is not None:
        tests[after(node.previous.tag)] = 0.45
        tests |= {f":is(.{css.name(name)} + *)": 0.4 for name in node.previous.classes}
    if node.parent is not None and node is node.parent.children[-1]:
        tests[":last-of-type"] = 0.55
    for inner in islice(node.descendants(), _INNER_ELEMENTS):
        tests[f":has({css.name(inner.tag)})"] = 0.3
        tests |= {f":has(.{css.name(name)})": 0.25 for name in inner.classes}
    for child in node.children[:_INNER_ELEMENTS]:
        tests[f":has(> {css.name(child.tag)})"] = 0.28
        tests[f":has(> {css.name(child.tag)}:nth-of-type({child.rank}))"] = 0.35 + child.rank / 1000
        if child.element.attr("colspan"):
            tests[":has(> [colspan])"] = 0.32
    for key in node.element.attrs:
        tests[css.attribute(key)] = 0.2
        if key in _STYLING:
            tests[css.attribute(key, "=", node.element.attr(key) or "")] = 0.22
    return tests | {name: 0.1 + (0.6 if name[0] == "#" else 0.2) * _has_digit(name) for name in names_of(node)}


class Teller:
    """For the siblings of one tag."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._tests: dict[Node, dict[str, float]] = {}
        self._risks: dict[str, float] = {}

    def test_for(self, members: Sequence[Node]) -> tuple[str, list[Node]]:
        """The test, and the nodes that pass it, which may not be quite the members."""
        if len(members) == len(self._nodes):
            shared = set(names_of(members[0])).intersection(*map(names_of, members[1:]))
            plain = (name for name in names_of(members[0]) if name in shared and not _has_digit(name))
            return next(plain, ""), list(members)
        if not self._tests:
            self._tests = {node: _tests_of(node) for node in self._nodes}
            for tests in self._tests.values():
                self._risks |= tests
        wanted, passing, chosen = set(members), list(self._nodes), list[str]()
        while len(chosen) < _MOST_TESTS and (best := self._best(passing, wanted)):
            test, is_negated = best
            chosen.append(f":not({test})" if is_negated else test)
            passing = [node for node in passing if (test in self._tests[node]) != is_negated]
        return "".join(sorted(chosen, key=lambda test: test.startswith(":"))), passing

    def _best(self, passing: list[Node], wanted: set[Node]) -> tuple[str, bool] | None:
        ours, theirs, kept = Counter[str](), Counter[str](), 0
        for node in passing:
            (ours if node in wanted else theirs).update(self._tests[node].keys())
            kept += node in wanted
        others = len(passing) - kept
        options = [
            (shut_out / others * (1 - self._risks[test] - 0.15 * is_negated) - 2 * lost / kept, test, is_negated)
            for test in (ours.keys() | theirs.keys() if others and kept else ())
            for is_negated, shut_out, lost in (
                (False, others - theirs[test], kept - ours[test]),
                (True, theirs[test], ours[test]),
            )
            if shut_out > 2 * lost and not (is_negated and self._risks[test] >= _CHANCY)
        ]
        gain, test, is_negated = max(options, default=(0.0, "", False))
        return (test, is_negated) if gain > 0 else None
