"""The features of an element that CSS cannot say: its label, its header, and the words around a value in it."""

import re
from collections.abc import Iterator, Sequence
from math import log2

from msgspec.structs import replace

from debye.indexing.classes import compound_of
from debye.indexing.site import Site
from debye.learning.candidates.feature import Feature
from debye.pages.grid import BETWEEN_HEADERS
from debye.pages.shapes import COLONS, TOKEN, kind
from debye.pages.text import first_words, text_after, text_before
from debye.wrapper.conditions import INFLECTED_TESTS, Condition, label
from debye.wrapper.cuts import Span, pad

_LONGEST_LABEL = 60
_LONGEST_PLACEHOLDER = 14
_WORDS_QUOTED = 6
_LABEL_LEVELS = 3
_PLURAL = re.compile(r"(?<=[a-z]{3})s$")
_HEADINGS = frozenset({"h2", "h3", "h4", "h5", "h6", "dt", "th", "caption", "legend", "label"})
_LABELS = _HEADINGS | {"b", "strong"}
# What a list opens with labels its first item alone.
_LISTS = frozenset({"table", "tbody", "ul", "ol", "dl", "body", "html"})
_OWN_READINGS = ("text", "lines", "first line", "own text")


class Wording:
    """`shown` are the examples' values as labels. A rule that quotes one is likely to hold for that record alone."""

    def __init__(self, site: Site, at: int, read: str, shown: frozenset[str]) -> None:
        self._site, self._at, self._read, self._shown = site, at, read, shown
        self._sort, self._line = site.sort(at), site.lineage(at)

    def _feature(self, name: str, condition: Condition, source: str = "", **qualities: float) -> Feature:
        """`source` is the whole text that the condition quotes from."""
        text = label(condition.text)
        qualities |= {
            "rule: quotes a value": text in self._shown or label(source) in self._shown,
            "rule: quotes digits": kind(text) in ("number", "mixed"),
            "rule: quotes no word": sum(map(str.isalpha, text)) < (2 if text.isascii() else 1),
            "rule: words quoted (log)": log2(1 + text.count(" ")),
        }
        mask = self._site.meeting(self._sort, condition, self._read)
        kept = {quality: amount for quality, amount in qualities.items() if amount}
        return Feature(name, mask, condition=condition, words=condition.text, qualities=kept)

    def _label(
        self, name: str, condition: Condition, source: str, is_marked: bool, level: int = 0
    ) -> Iterator[Feature]:
        """A colon, or a tag such as `th`, marks a text as a label."""
        if 0 < len(text := label(condition.text)) <= _LONGEST_LABEL:
            is_marked = source.rstrip().endswith(COLONS) or (is_marked and ":" not in source)
            qualities = {"rule: marked as a label": float(is_marked), "rule: levels up": level}
            exact = self._feature(name, condition, source, **qualities)
            if is_marked and condition.test in INFLECTED_TESTS and kind(text) == "words":
                # Of labels that select the same elements here, the inflected one holds on more pages.
                inflected = self._feature(name, replace(condition, inflected=True), source, **qualities)
                yield inflected
                if inflected.mask == exact.mask:
                    return
            yield exact

    def labels(self, floor: int, of_record: bool) -> Iterator[Feature]:
        """`floor` is where the element's record starts: a label before that is another record's."""
        site, line = self._site, self._line
        element, is_line = site.elements[self._at], site.tags[self._at] in ("line", "cell")
        before = " ".join(text_before(element).split())
        opens_record = floor in line[:-1] and first_words(site.elements[floor]) == first_words(element)
        # The end of the line above is seldom a label, and the start of the one below still less.
        # Nor is what stands before the element's great-grandparent.
        is_far = (
            len(line) > _LABEL_LEVELS
            and all(site.ranks[at] == 0 for at in line[:_LABEL_LEVELS])
            and not before.endswith(COLONS)
        )
        before = "" if opens_record or is_far or (is_line and not before.endswith(":")) else before
        starts = [token.start() for token in TOKEN.finditer(before.rstrip(": ："))]
        siblings, index = site.siblings(self._at)
        is_marked = (
            bool(index) and site.tags[siblings[index - 1]] in _LABELS and site.text(siblings[index - 1]) == before
        )
        # What stands beside a record is mostly another record.
        is_data = of_record and not (is_marked or before.endswith(COLONS))
        for start in dict.fromkeys([] if is_data else [*starts[:1], *starts[:-3:-1]]):
            condition = Condition("after" if start else "label", before[start:])
            yield from self._label("end of a label" if start else "label", condition, before, is_marked)
        after = "" if of_record else " ".join(text_after(element).split())
        if not is_line and (tokens := [*TOKEN.finditer(after[:30])]):
            # "(Author" says more than "(".
            first = tokens[0] if tokens[0][0].isalnum() else tokens[:2][-1]
            yield self._feature("words after", Condition("before", after[: first.end()]), after)
        if not is_line:
            yield from self._openings(floor)
            yield from self.headings(floor)
            yield from self._in_table()

    def _openings(self, floor: int) -> Iterator[Feature]:
        site, line, seen = self._site, self._line, set[str]()
        own = " ".join(first_words(site.elements[self._at]).split())
        for level, at in enumerate(line[:5]):
            form, words = compound_of(site.elements[at]), " ".join(first_words(site.elements[at]).split())
            is_own_text = words == own if self._read in _OWN_READINGS else not level and self._read.startswith("@")
            if at >= floor and form not in seen and not is_own_text and site.tags[at] not in _LISTS:
                opener = next((step for step in range(at, site.ends[at]) if site.text(step, "own text")), at)
                if not (level and opener != at and _are_twins(site, site.child_toward(at, opener), line[level - 1])):
                    is_marked = not _LABELS.isdisjoint((site.tags[opener], site.tags[site.parents[opener]]))
                    yield from self._label("opening words", Condition("inside", words, form), words, is_marked, level)
            seen.add(form)

    def headings(self, floor: int) -> Iterator[Feature]:
        """The nearest earlier elements that may introduce this one."""
        site, forms = self._site, set[str]()
        for at in range(self._at - 1, max(floor, self._at - 400), -1):
            is_label = site.tags[at] in _LABELS or (site.size(at) < 3 and site.text(at).endswith(COLONS))
            if is_label and (form := compound_of(site.elements[at])) not in forms and site.text(at):
                forms.add(form)
                condition = Condition("under", words := " ".join(first_words(site.elements[at]).split()), form)
                if not _heads_column(site, at) and site.fact(self._at, condition) == label(words):
                    yield from self._label("heading", condition, words, site.tags[at] in _HEADINGS)
                if len(forms) == 3:
                    return

    def _in_table(self) -> Iterator[Feature]:
        site, element = self._site, self._site.elements[self._at]
        if cell := site.documents[site.page_of(self._at)].cell(element):
            condition = Condition("column", str(cell.column))
            yield Feature("column number", site.meeting(self._sort, condition, self._read), condition=condition)
            table = element.closest("table")
            is_marked = table is not None and table.select_one("th, thead, tr:first-child :is(b, strong)") is not None
            if 0 < len(cell.header) <= _LONGEST_LABEL:
                qualities = {"rule: marked as a label": float(is_marked)}
                yield self._feature("header", Condition("header", cell.header), "", **qualities)
            above, side = site.documents[site.page_of(self._at)].names(element)
            if BETWEEN_HEADERS in above and len(above) <= 2 * _LONGEST_LABEL:
                yield self._feature("headers", Condition("headers", above), "", **{"rule: marked as a label": 1.0})
            # The cell beside a header has it as its label, and one further on has it as its row's opening words.
            if BETWEEN_HEADERS in side and len(side) <= 2 * _LONGEST_LABEL:
                yield self._feature("headers", Condition("side", side), "", **{"rule: marked as a label": 1.0})

    def contents(self, target: Span | None, values: Sequence[Span]) -> Iterator[Feature]:
        """What the text says outside the examples' `values`, and above all next to the `target`."""
        padded = pad(self._site.sketch(self._at, self._read))
        start, end = target or (0, 0)
        left = [*TOKEN.finditer(padded, max(0, start - 80), start)]
        right = [*TOKEN.finditer(padded, end, end + 160)]

        def is_fixed(first: int, last: int) -> bool:
            is_value = any(a < last and first < b for a, b in values)
            return not is_value and "\n" not in padded[first:last] and kind(padded[first:last]) in ("words", "signs")

        phrases = [("words before the value", token.start(), left[-1].end()) for token in left[:-4:-1]]
        phrases += [("words after the value", right[0].start(), token.end()) for token in right[:2] if target]
        words = [token for token in [*left[::-1], *right] if token[0].isalpha() and is_fixed(*token.span())]
        phrases += [("a word of the text", *token.span()) for token in words[:_WORDS_QUOTED]]
        # A line's key is a feature already, and holds however the line is spaced.
        key, seen = label(self._site.elements[self._at].attr("key") or ""), set()
        for name, first, last in phrases:
            if is_fixed(first, last) and (first, last) not in seen and not (key and label(padded[first:last]) == key):
                seen.add((first, last))
                phrase = padded[first:last]
                is_counted = first >= end > 0 and padded[end - 1].isdecimal()
                marked = {"rule: marked as a label": float(last <= start and phrase.endswith((*COLONS, "=")))}
                # A whole word, so that "inet" does not find "inet6".
                spaced = (
                    " " * (padded[first - 1] == " ") + phrase + " " * (padded[last] == " " and phrase[-1].isalpha())
                )
                yield self._feature(
                    name, Condition("contains", _PLURAL.sub("", phrase) if is_counted else spaced), "", **marked
                )
        opening = TOKEN.search(padded)
        if opening and (not target or opening.end() <= start) and is_fixed(*opening.span()):
            yield self._feature("start of the text", Condition("starts", opening[0]))

    def kind(self) -> Feature:
        condition = Condition("kind", kind(self._site.sketch(self._at, self._read)))
        return Feature("kind of text", self._site.meeting(self._sort, condition, self._read), condition=condition)

    def quotes(self, texts: Sequence[str], of_record: bool) -> Iterator[Feature]:
        """That the element has one of these texts, as a placeholder for no value or as a record's own."""
        own = self._site.sketch(self._at, self._read)
        for text in texts:
            if not of_record and is_placeholder(text) and own.endswith(text) and label(text) not in self._shown:
                yield self._feature("placeholder", Condition("is" if own == text else "ends", text))
            elif text in own:
                yield self._feature("own words", Condition("contains", text[:_LONGEST_LABEL]))


def is_placeholder(text: str) -> bool:
    """Whether a text could stand for "no value"."""
    return 0 < len(text) <= _LONGEST_PLACEHOLDER and kind(text) in ("words", "signs")


def _are_twins(site: Site, first: int, second: int) -> bool:
    """Two siblings with the same inner markup are two records, and the words of one do not label the other."""
    tags = [site.tags[at : min(at + 4, site.ends[at])] for at in (first, second)]
    return first != second and site.size(first) > 1 and tags[0] == tags[1]


def _heads_column(site: Site, at: int) -> bool:
    return site.tags[at] == "th" and sum(site.tags[cell] == "th" for cell in site.siblings(at)[0]) > 1
