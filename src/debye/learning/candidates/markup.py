"""The features of an element that CSS can say: its attributes, ancestors, rank and neighbours."""

import re
from collections.abc import Hashable, Iterator, Sequence
from math import log2
from typing import NamedTuple

from debye.indexing import css
from debye.indexing.classes import class_kind, compound_of, stem
from debye.indexing.css import Step
from debye.indexing.site import Site
from debye.learning.candidates.feature import Feature

_LEVELS = 4
_RANKED_LEVELS = 6
_ANCESTORS = 25
_LONG_PATH = 8
_LONGEST_VALUE = 60
_MEANINGFUL = frozenset("itemprop itemtype property name header type".split())  # noqa: SIM905
_HOOKS = re.compile(r"role|rel|summary|for|data-(test|qa|cy|component|stat|field|label|th|title|col|k).*")
_LANDMARKS = frozenset({"main", "article", "header", "h1"})
_DIVIDERS = frozenset({"blank", "rule", "hr"})
_ADDRESS_STOP = re.compile(r"[/?=:#]")
_HOST = re.compile(r"(\w+:)?//[^/]*|")
# An ancestor's other attributes say too little to be worth a search of the page.
_ANCESTOR_KINDS = ("class", "stem of a class", "id", "stem of an id", "meaningful attribute", "hook attribute")


class Test(NamedTuple):
    kind: str
    css: str
    words: str = ""


def attribute_tests(site: Site, at: int, read: str) -> Iterator[Test]:
    element = site.elements[at]
    for key in list(element.attrs)[:12]:
        value = element.attr(key) or ""
        if key == "class":
            for word in value.split()[:8]:
                yield Test(class_kind(word), f".{css.name(word)}", word)
                if stem(word):
                    yield Test("stem of a class", css.attribute(key, "*=", stem(word)), stem(word))
            continue
        yield Test("has the attribute read" if read == f"@{key}" else "has an attribute", css.attribute(key), key)
        if key in ("href", "src", "action"):
            host = _HOST.match(value)
            ends = [stop.end() for stop in _ADDRESS_STOP.finditer(value[:120]) if host and stop.end() > host.end()]
            for end in [end for end in ends if end > 1][:2]:
                yield Test("start of an address", css.attribute(key, "^=", value[:end]), value[:end])
        elif key == "id" and value:
            is_plain = class_kind(value) in ("class", "style class") and " " not in value
            yield Test("id" if is_plain else "generated id", f"#{css.name(value)}", value)
            if stem(value):
                yield Test("stem of an id", css.attribute(key, "^=", stem(value)), stem(value))
        elif value and len(value) <= _LONGEST_VALUE and read != f"@{key}":
            kind = "meaningful" if key in _MEANINGFUL else "hook" if _HOOKS.fullmatch(key) else "other"
            kind = "numbered" if kind != "meaningful" and any(map(str.isdigit, value)) else kind
            yield Test(f"{kind} attribute", css.attribute(key, "=", value), value)


class Markup:
    """The features of one element. `floor` is where its record starts: what is true of that says nothing more."""

    def __init__(self, site: Site, at: int, floor: int) -> None:
        self._site, self._sort = site, site.sort(at)
        self._line = [step for step in site.lineage(at) if step >= min(floor, at)]
        self._own = [step for step in self._line if step > floor and site.parents[step] >= floor]
        self._floor = floor

    def feature(self, test: Test, level: int, **qualities: float) -> Feature:
        step = Step(level, test=test.css)
        mask = self._site.select(css.chain(Step(0, self._sort), step))
        return Feature(test.kind, mask, (step,), words=test.words, qualities={"rule: levels up": level, **qualities})

    def attributes(self, read: str) -> Iterator[Feature]:
        site = self._site
        for level, at in enumerate(self._line[:_LEVELS]):
            if site.tags[at] not in ("line", "html", "body") and (not level or at != self._floor):
                yield from (self.feature(test, level) for test in attribute_tests(site, at, "" if level else read))

    def paths(self) -> Iterator[Feature]:
        site, line = self._site, self._line
        steps = [Step(level, css.name(site.tags[at])) for level, at in enumerate(line)]
        for length in sorted({min(length, len(line)) for length in (2, 3, 5, 8, 40)} - {1}):
            mask = site.select(css.chain(Step(0, self._sort), *steps[1:length]))
            qualities = {"rule: steps of path (log)": log2(length), "rule: a very long path": length > _LONG_PATH}
            yield Feature("path", mask, tuple(steps[1:length]), qualities=qualities)

    def ancestors(self) -> Iterator[Feature]:
        site, seen = self._site, set[str]()
        for level, at in enumerate(self._line[1:_ANCESTORS], 1):
            if (tag := site.tags[at]) in ("html", "tbody", "line") or at == self._floor:
                continue
            tests = [test for test in attribute_tests(site, at, "") if test.kind in _ANCESTOR_KINDS and tag != "body"]
            qualities = {"rule: of an ancestor": 1.0, "rule: height of the ancestor (log)": log2(level)}
            for test in [Test("landmark" if tag in _LANDMARKS else "tag", css.name(tag), tag), *tests[:3]]:
                if test.css not in seen:
                    seen.add(test.css)
                    mask = site.select(f"{test.css} {self._sort}")
                    yield Feature(test.kind, mask, ancestor=test.css, words=test.words, qualities=qualities)

    def ranks(self) -> Iterator[Feature]:
        site, route = self._site, list[Step]()
        for level, at in enumerate(self._own[:12]):
            siblings, index = site.siblings(at)
            route.append(Step(level, css.name(site.tags[at]), f":nth-of-type({site.type_ranks[at] + 1})"))
            if level < _RANKED_LEVELS:
                is_cell = site.tags[at] in ("td", "th", "cell")
                kind = "rank of a cell" if is_cell else "rank" if index else "first child"
                yield self._ranked(kind, Step(level, test=f":nth-child({index + 1})"), site.ranks)
                kind = "rank of its tag" if site.type_ranks[at] else "first of its tag"
                yield self._ranked(kind, route[-1], site.tagged_ranks)
            if level < _LEVELS and (from_end := len(siblings) - index) <= 3:
                test = ":last-child" if from_end == 1 else f":nth-last-child({from_end})"
                kind = "last child" if from_end == 1 else "rank from the end"
                yield self._ranked(kind, Step(level, test=test), site.ranks_from_end)
            if level in (2, 4, 7, 11):
                mask = site.select(css.chain(Step(0, self._sort), *route[1:], route[0]._replace(tag="")))
                yield Feature("route", mask, tuple(route), qualities={"rule: levels up": level})

    def _ranked(self, kind: str, step: Step, ranks: Sequence[Hashable]) -> Feature:
        """Counted here and not by CSS, which would count a wide row's cells anew for each column."""
        site, level = self._site, step.level
        above = site.all_above(level)
        groups = site.groups(self._sort, (step.test.partition("(")[0], level), lambda at: ranks[above[at]])
        at = self._line[level]
        qualities = {"rule: levels up": level, "rule: rank (log)": log2(1 + site.ranks[at])}
        if site.tags[at] in ("td", "th") and self._has_shifted_cells(at):
            qualities["rule: rank among merged cells"] = 1.0
        return Feature(kind, groups.like(self._line[0]), (step,), qualities=qualities)

    def _has_shifted_cells(self, cell: int) -> bool:
        site = self._site
        table = site.elements[cell].closest("table")
        return table is not None and site.documents[site.page_of(cell)].has_shifted_cells(table)

    def neighbours(self) -> Iterator[Feature]:
        site, line = self._site, self._line
        for level, at in enumerate(at for at in line[: max(1, min(3, len(self._own)))] if site.tags[at] != "body"):
            siblings, index = site.siblings(at)
            own = {form for _, form in _forms(site, at)}
            for kind, form in _forms(site, siblings[index - 1]) if index else ():
                kind = "twin" if form in own else kind
                kind = "divider" if form in _DIVIDERS else kind
                yield self.feature(Test(f"after a {kind}", f":is({form} + *)", form), level)
            for kind, form in _forms(site, siblings[index + 1]) if index + 1 < len(siblings) else ():
                yield self.feature(Test(f"before a {'twin' if form in own else kind}", f":has(+ {form})"), level)
            children = [child for child in site.children(at)[:4] if child not in line and site.tags[child] != "json"]
            for kind, form in dict.fromkeys(form for child in children for form in _forms(site, child)):
                yield self.feature(Test(f"has a {kind}", f":has(> {form})"), level)
        if site.size(line[0]) == 1:
            yield self.feature(Test("has no element", ":not(:has(*))"), 0)

    def place_in_record(self, start_selector: str) -> Iterator[Feature]:
        """How deep the element is below its record's start, or below which of the start's following siblings."""
        site, start = self._site, self._floor
        for level, at in enumerate(self._line[:8] if self._line[0] != start else ()):
            if site.parents[at] == site.parents[start] and 0 <= (away := site.ranks[at] - site.ranks[start]) < 7:
                test = Test("place in the record", f":is({start_selector}{' + *' * away})")
                yield self.feature(test, level, **{"rule: siblings after the start": away})

    def dividers_before(self) -> Iterator[Feature]:
        """Earlier siblings of another look, such as a heading or a notice, that the element or its list follows."""
        site = self._site
        for level, at in enumerate(self._line[:3]):
            siblings, index = site.siblings(at)
            forms = dict.fromkeys(_forms(site, other)[-1][1] for other in siblings[max(0, index - 200) : index][::-1])
            own = {form for _, form in _forms(site, at)}
            for form in [form for form in forms if form not in own and "[first=" not in form][:3]:
                yield self.feature(Test("in a later section", f":is({form} ~ *)", form), level)


def _forms(site: Site, at: int) -> list[tuple[str, str]]:
    """The ways to name a neighbour."""
    element, tag = site.elements[at], css.name(site.tags[at])
    forms = [("tag", tag)]
    if (compound := compound_of(element)) != tag:
        forms.append(("class", compound))
    if tag == "line" and not element.attr("table"):
        fact = "key" if element.attr("key") else "first"
        if not any(map(str.isdigit, value := element.attr(fact) or "")):
            forms.append(("line", f"line{css.attribute(fact, '=', value)}"))
    return forms


def line_tests(site: Site, at: int) -> Iterator[Test]:
    """What plain text has in place of markup."""
    line = site.elements[at]
    for key, kind in (("indent", "indent"), ("key", "key"), ("shape", "shape of the first word"), ("words", "words")):
        if value := line.attr(key):
            yield Test(kind, css.attribute(key, "=", value), value if key == "key" else "")
    for key, kind in (("first", "first word"), ("under", "under a line")):
        if (value := line.attr(key)) and not value[0].isdigit():
            yield Test(kind, css.attribute(key, "=", value), value)
    for key, kind in (("key", "has a key"), ("under", "indented"), ("table", "in a table"), ("class", "header line")):
        if line.attr(key):
            yield Test(kind, css.attribute(key))
    if table := line.attr("table"):
        yield Test("in this table", css.attribute("table", "=", table))
    forms = (line.attr("outline") or "").split()
    for length in range(1, min(5, len(forms) + 1)):
        # A name such as "eth" may have a digit on the next page.
        kind = "opens with words" if {"word", "code"} & set(forms[:length]) else "opens with forms"
        yield Test(kind, css.attribute("outline", "^=", " ".join(forms[:length])))
    for form in dict.fromkeys(forms):
        if form not in ("word", "code"):
            yield Test("has a form" if form.isalpha() else "has a sign", css.attribute("outline", "~=", form))
    if forms:
        yield Test("outline", css.attribute("outline", "=", " ".join(forms)))
    for cell in site.children(at)[:12]:
        if site.tags[cell] == "cell" and (header := site.names[cell]):
            yield Test("has a cell", f":has(> cell{css.attribute('header', '=', header)})")
