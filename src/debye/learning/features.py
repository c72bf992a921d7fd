"""Features: the true statements about an element from which rules are made.

A feature's `cost` is how likely it is to fail on pages not yet seen. Its `weight` is how much it says, before any
counting, about what the element means.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from debye.learning import css
from debye.learning.css import Step
from debye.learning.examples import Name
from debye.learning.naming import named_in
from debye.learning.site import Matches, Site
from debye.pages.html import Element
from debye.pages.shapes import TOKEN, kind
from debye.pages.text import first_words, text_after, text_before
from debye.wrapper.conditions import Condition, label

_LEVELS = 4
_LEVEL_COST = 0.04
_LONGEST_VALUE = 60
_STATE = re.compile(r"(^|[-_])(odd|even|alt|first|last|active|selected|current|hover|open|on|off|dark|light)", re.I)
_GENERATED = re.compile(r"\d|[a-z][A-Z]{2}|^(css|sc|jsx)-")
_MEANINGFUL = frozenset(
    "itemprop itemtype property name rel role header key path type summary for data-testid data-test data-qa".split()  # noqa: SIM905
)
_INNER_RANK = re.compile(r":nth-[a-z-]+\((?!1\))")
_PLURAL = re.compile(r"(?<=[a-z]{3})s$")
_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6", "dt", "th", "caption", "legend", "label"})
_LABELS = _HEADINGS | {"b", "strong"}


# A "name" (a class) or a "label" says what the element is; a "quote" may be the example's own data.
Role = Literal["plain", "position", "name", "label", "quote", "content"]


class Feature(NamedTuple):
    cost: float
    weight: float
    steps: tuple[Step, ...] = ()
    ancestor: str = ""
    condition: Condition | None = None
    role: Role = "plain"

    def matches(self, site: Site, tag: str, read: str) -> Matches:
        if self.condition:
            return site.meeting(tag, self.condition, read)
        return site.select(f"{self.ancestor} {tag}" if self.ancestor else css.chain(Step(0, tag), *self.steps))

    def negation(self) -> "Feature | None":
        cost = self.cost + (0.08 if self.role == "name" else 0.2)
        if self.condition:
            return Feature(cost + 0.2 * (self.role == "quote"), 0.0, condition=replace(self.condition, negated=True))
        if self.ancestor:
            return Feature(cost, 0.0, (Step(0, test=f":not({self.ancestor} *)"),))
        # A header or a total has a rank of its own. Anything else that is not a record could stand anywhere.
        if len(self.steps) == 1 and (step := self.steps[0]) and not _INNER_RANK.match(step.test):
            return Feature(cost, 0.0, (Step(step.level, test=f":not({step.tag}{step.test})"),))
        return None


def features_of(site: Site, at: int, read: str, name: Name, floor: int) -> list[Feature]:
    """`floor` is where the enclosing record starts: its rank, or a label before it, is not this element's."""
    line = site.lineage(at)
    found = [*_paths(site, line), *_ancestors(site, line)]
    for level, step in enumerate(line[:_LEVELS]):
        for test, cost, weight, role in _attribute_tests(site, step, name, read if level == 0 else ""):
            steps = (Step(level, test=test),)
            found.append(Feature(cost + _LEVEL_COST * level, weight * 0.85**level, steps, role=role))
    if site.tags[at] != "json":
        own = [step for step in line if step > floor and site.parents[step] >= floor]
        found += [*_positions(site, own), *_neighbours(site, line[: max(1, len(own))]), *_cell_features(site, at, name)]
        found += [feature for feature in _labels(site, line, read, name, floor) if not _quotes_value(site, feature)]
    return found


def _quotes_value(site: Site, feature: Feature) -> bool:
    return feature.condition is not None and label(feature.condition.text) in site.shown


class _Test(NamedTuple):
    css: str
    cost: float
    weight: float
    role: Role = "plain"


def _attribute_tests(site: Site, at: int, name: Name, read: str) -> Iterator[_Test]:
    element = site.elements[at]
    for key in list(element.attrs)[:12]:
        if site.tags[at] == "line" and key in ("outline", "table"):
            continue
        value = element.attr(key) or ""
        naming = named_in(name, value) if name else 0.0
        if key == "class":
            for word in value.split()[:8]:
                yield from _class_tests(word, named_in(name, word) if name else 0.0)
            continue
        yield _Test(css.attribute(key), 0.25 + 0.2 * (key == "under"), 0.4)
        if key in ("href", "src", "action"):
            yield from _address_tests(key, value)
        elif key == "id" and value:
            is_generated = bool(_GENERATED.search(value))
            role: Role = "quote" if is_generated else "label"
            yield _Test(f"#{css.name(value)}", 0.08 + 0.25 * is_generated, 1.5 + naming, role)
            if (stem := re.match(r"\D{3,}(?=\d)", value)) is not None:
                yield _Test(css.attribute(key, "^=", stem[0]), 0.14, 1.2)
        elif key == "under" and not value.isalpha():
            continue
        elif (len(value) <= _LONGEST_VALUE or key == "path") and read != f"@{key}":
            if site.tags[at] == "line" and key in ("shape", "indent"):
                yield _Test(css.attribute(key, "=", value), 0.3, 1.5)
            elif site.tags[at] == "line" and key == "words":
                yield _Test(css.attribute(key, "=", value), 0.38, 0.7, "quote")
            elif key == "under":
                yield _Test(css.attribute(key, "=", value), 0.45, 0.7, "quote")
            elif key in _MEANINGFUL:
                yield _Test(css.attribute(key, "=", value), 0.07, 2.0 + naming, "label" if key == "name" else "name")
            else:
                yield _Test(css.attribute(key, "=", value), 0.24, 0.7, "quote")


def _class_tests(word: str, naming: float) -> Iterator[_Test]:
    if _STATE.search(word):
        yield _Test(f".{css.name(word)}", 0.4, 0.2)
    elif _GENERATED.search(word):
        yield _Test(f".{css.name(word)}", 0.22, 1.0, "quote")
        stable = max((part for part in word.split("_") if not _GENERATED.search(part)), key=len, default="")
        if len(stable) > 4:
            yield _Test(css.attribute("class", "*=", stable), 0.18, 1.0, "name")
    else:
        yield _Test(f".{css.name(word)}", 0.1 - 0.05 * naming, 1.5 + naming, "name")


def _address_tests(key: str, address: str) -> Iterator[_Test]:
    host = re.match(r"(\w+:)?//[^/]*|", address)
    ends = [stop.end() for stop in re.finditer(r"[/?=:#]", address[:120]) if host and stop.end() > host.end()]
    for end in [end for end in ends if end > 1][:3]:
        yield _Test(css.attribute(key, "^=", address[:end]), 0.25, 0.7, "quote")


def _paths(site: Site, line: list[int]) -> Iterator[Feature]:
    steps = [Step(level, css.name(site.tags[at])) for level, at in enumerate(line)]
    for length in sorted({min(length, len(line)) for length in (2, 3, 4, 6, 9, 40)} - {1}):
        yield Feature(0.08 + 0.03 * min(length, 12), 0.8, tuple(steps[1:length]))


def _ancestors(site: Site, line: list[int]) -> Iterator[Feature]:
    tags = set()
    for level, at in enumerate(line[1:25], 1):
        if (tag := site.tags[at]) not in tags and tag not in ("html", "tbody"):
            tags.add(tag)
            yield Feature(0.2, 0.3, ancestor=css.name(tag))
        tests = [
            test for test in _attribute_tests(site, at, (), "") if test.cost < 0.25 and tag not in ("html", "body")
        ]
        for test, cost, weight, role in sorted(tests, key=lambda test: test.cost)[:3]:
            yield Feature(cost + 0.06 + 0.003 * level, 0.6 * weight, ancestor=test, role=role)


def _positions(site: Site, line: list[int]) -> Iterator[Feature]:
    exact = []
    for level, at in enumerate(line[:12]):
        siblings, index = site.siblings(at)
        of_type = sum(site.tags[sibling] == site.tags[at] for sibling in siblings[: index + 1])
        tag = css.name(site.tags[at])
        exact.append(Step(level, tag, f":nth-of-type({of_type})"))
        cost = (0.22 if tag in ("td", "th") else 0.33) + _LEVEL_COST * level
        if level < _LEVELS + 2 and not (tag in ("td", "th") and _has_shifted_cells(site, at)):
            yield Feature(cost, 0.6, (Step(level, test=f":nth-child({index + 1})"),), role="position")
            yield Feature(cost + 0.01, 0.6, (exact[-1],), role="position")
        if level < _LEVELS and (from_end := len(siblings) - index) <= 3:
            test = ":last-child" if from_end == 1 else f":nth-last-child({from_end})"
            yield Feature(cost + 0.04 * from_end, 0.4, (Step(level, test=test),), role="position")
        if level in (2, 4, 7, 11):
            yield Feature(0.5 + 0.08 * level, 0.3, tuple(exact), role="position")


def _has_shifted_cells(site: Site, cell: int) -> bool:
    table = site.elements[cell].closest("table")
    return table is not None and any(
        cell.is_shifted for cell in site.documents[site.page_of(cell)].cells(table).values()
    )


def compound(site: Site, at: int) -> str:
    return compound_of(site.elements[at])


def compound_of(element: Element) -> str:
    """The element's tag with its most telling class."""
    words = (element.attr("class") or "").split()
    steady = [word for word in words if not _STATE.search(word) and not _GENERATED.search(word)]
    return css.name(element.tag) + "".join(f".{css.name(word)}" for word in steady[:1])


def _forms(site: Site, at: int) -> list[str]:
    opening = site.elements[at].attr("first") if site.tags[at] == "line" else None
    forms = [css.name(site.tags[at]), compound(site, at)]
    return list(dict.fromkeys([*forms, f"line{css.attribute('first', '=', opening)}"] if opening else forms))


def _neighbours(site: Site, line: list[int]) -> Iterator[Feature]:
    for level, at in enumerate(at for at in line[:3] if site.tags[at] != "body"):
        siblings, index = site.siblings(at)
        cost = 0.27 + _LEVEL_COST * level + 0.15 * (site.tags[at] == "line")
        for form in _forms(site, siblings[index - 1]) if index else ():
            steps = (Step(level, test=f":is({form} + *)"),)
            is_divided = form in ("blank", "rule", "hr") and level == 0
            yield Feature(0.06, 2.5, steps) if is_divided else Feature(cost, 0.5, steps)
        for form in _forms(site, siblings[index + 1]) if index + 1 < len(siblings) else ():
            yield Feature(cost + 0.03, 0.4, (Step(level, test=f":has(+ {form})"),))
        children = [child for child in site.children(at) if child not in line and site.tags[child] != "json"]
        for form in dict.fromkeys(form for child in children[:3] for form in _forms(site, child)):
            yield Feature(cost, 0.5, (Step(level, test=f":has(> {form})"),))
    if site.size(line[0]) == 1:
        yield Feature(0.35, 0.4, (Step(0, test=":not(:has(*))"),))


def _label_feature(condition: Condition, source: str, is_marked: bool, name: Name, extra: float) -> Iterator[Feature]:
    """`source` is the text that the label comes from; a colon or a tag such as `th` marks it as a label."""
    text = label(condition.text)
    if not text or len(text) > _LONGEST_VALUE:
        return
    naming = named_in(name, text) if name else 0.0
    is_marked = source.rstrip().endswith((":", "：")) or (is_marked and ":" not in source)
    if kind(text) in ("signs", "number") or (len(text) == 1 and text.isascii()):
        yield Feature(0.4 + extra, 0.5, condition=condition, role="quote")
    elif (is_marked or naming) and (kind(text) == "words" or len(text) < 12):
        yield Feature(
            0.08 - 0.05 * naming + extra, 2.0 + 2 * naming, condition=condition, role="name" if naming else "label"
        )
    else:
        yield Feature(0.3 + extra + 0.02 * text.count(" "), 1.0, condition=condition, role="quote")


def _labels(site: Site, line: list[int], read: str, name: Name, floor: int) -> Iterator[Feature]:
    element = site.elements[line[0]]
    # The end of the line above is seldom a label, and the start of the one below still less.
    is_line = site.tags[line[0]] == "line"
    before = " ".join(text_before(element).split())
    opens_record = floor in line[:-1] and first_words(site.elements[floor]) == first_words(element)
    before = "" if opens_record or (is_line and not before.endswith(":")) else before
    starts = [token.start() for token in TOKEN.finditer(before.rstrip(": ："))]
    for count, start in enumerate(dict.fromkeys([*starts[:-5:-1], *starts[:1]])):
        extra = 0.02 + (0.03 + 0.002 * count) * (start > 0)
        for feature in _label_feature(
            Condition("after" if start else "label", before[start:]), before, False, name, extra
        ):
            yield _unless_data(site, feature, before)
    after = " ".join(text_after(element).split())
    if not is_line and (tokens := [*TOKEN.finditer(after[:30])]):
        # "(Author" says more than "(".
        first = tokens[0] if tokens[0][0].isalnum() else tokens[:2][-1]
        feature = Feature(0.42, 0.5, condition=Condition("before", after[: first.end()]), role="quote")
        yield _unless_data(site, feature, after)
    seen = set()
    for level, at in enumerate(line[:5]):
        form, words = compound(site, at), " ".join(first_words(site.elements[at]).split())
        is_own_text = read in ("text", "lines", "first line", "own text") and words == " ".join(
            first_words(element).split()
        )
        is_new = form not in seen
        seen.add(form)
        if at >= floor and is_new and not is_own_text and not (level == 0 and read.startswith("@")):
            opener = next((step for step in range(at, site.ends[at]) if site.text(step, "own text")), at)
            marked = not _LABELS.isdisjoint(site.path(opener)[:2])
            if level and opener != at and _are_twins(site, site.child_toward(at, opener), line[level - 1]):
                continue
            yield from _label_feature(Condition("inside", words, form), words, marked, name, 0.01 * level)
    for heading in _headings_above(site, line, floor):
        form, words = compound(site, heading), " ".join(first_words(site.elements[heading]).split())
        condition = Condition("under", words, form)
        if site.fact(line[0], condition) == label(words):
            yield from _label_feature(condition, words, site.tags[heading] in _HEADINGS, name, 0.08)


def _unless_data(site: Site, feature: Feature, neighbour: str) -> Feature:
    """Words from a neighbour that is another column's value are a last resort."""
    return feature._replace(cost=feature.cost + 0.4, weight=0.1) if label(neighbour) in site.shown else feature


def _are_twins(site: Site, first: int, second: int) -> bool:
    """Two siblings with the same inner markup are two records, and the words of one do not label the other."""
    return (
        first != second
        and site.size(first) > 1
        and site.tags[first : site.ends[first]][:4] == site.tags[second : site.ends[second]][:4]
    )


def _heads_column(site: Site, at: int) -> bool:
    return site.tags[at] == "th" and sum(site.tags[cell] == "th" for cell in site.siblings(at)[0]) > 1


def _headings_above(site: Site, line: list[int], floor: int) -> Iterator[int]:
    """The nearest earlier elements that may introduce this one."""
    forms = set()
    for at in range(line[0] - 1, max(floor, line[0] - 400), -1):
        is_label = site.tags[at] in _LABELS or (site.size(at) < 3 and site.text(at).endswith((":", "：")))
        if is_label and (form := compound(site, at)) not in forms and site.text(at):
            forms.add(form)
            if not _heads_column(site, at):
                yield at
            if len(forms) == 3:
                return


def _cell_features(site: Site, at: int, name: Name) -> Iterator[Feature]:
    if cell := site.documents[site.page_of(at)].cell(site.elements[at]):
        yield Feature(0.27, 1.2, condition=Condition("column", str(cell.column)), role="position")
        table = site.elements[at].closest("table")
        is_marked = table is not None and table.select_one("th, thead, tr:first-child :is(b, strong)") is not None
        yield from _label_feature(Condition("header", cell.header), "", is_marked, name, 0.08)


def place_in_record(site: Site, at: int, start: int, start_selector: str) -> list[Feature]:
    """How deep the element is below its record's start, or below which of the start's following siblings."""
    for level, step in enumerate(site.lineage(at)[:8]):
        if site.parents[step] == site.parents[start] and 0 < len(start_selector) < 40:
            distance = site.siblings(step)[1] - site.siblings(start)[1]
            test = f":is({start_selector}{' + *' * distance})"
            return [
                Feature(
                    0.2 + 0.04 * level + (0.2 if site.tags[step] == "line" else 0.04) * distance,
                    1.0,
                    (Step(level, test=test),),
                    role="position",
                )
            ] * (distance < 7)
    return []


def text_features(text: str, spans: Sequence[tuple[int, int]], name: Name) -> list[Feature]:
    """What the text says around the values, which lie at `spans` of its padded form."""
    found = [Feature(0.5, 0.8, condition=Condition("kind", kind(text)))]
    padded = f" {text} "
    start, end = (spans[0][0], spans[-1][1]) if spans else (len(padded), len(padded))
    left = [*TOKEN.finditer(padded, max(0, start - 80), start)]
    right = [*TOKEN.finditer(padded, end, end + 80)]
    phrases = [padded[token.start() : left[-1].end()] for token in left[-3:]]
    phrases += [padded[right[0].start() : token.end()] for token in right[:3]]
    words = [token[0] for token in left if token[0].isalpha()][-3:] + [t[0] for t in right if t[0].isalpha()][:2]
    for phrase in dict.fromkeys(phrases + words):
        if kind(phrase) in ("words", "signs") and "\n" not in phrase:
            naming, is_word = named_in(name, phrase) if name else 0.0, kind(phrase) == "words"
            cost = 0.25 - 0.1 * naming + (0.1 if phrase not in phrases else -0.07 * is_word)
            condition = Condition("contains", _PLURAL.sub("", phrase) if padded[end - 1].isdecimal() else phrase)
            role: Role = "plain" if naming else "quote"
            found.append(Feature(cost, (1.2 + naming) if is_word else 0.5, condition=condition, role=role))
    opening = TOKEN.search(padded, 0, start)
    if opening and kind(opening[0]) != "number":
        found.append(Feature(0.24, 1.2, condition=Condition("starts", opening[0]), role="quote"))
    return found
