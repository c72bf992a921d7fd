"""What the markup calls some elements that play one part. A hash or a class for their looks calls them nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from debye.indexing.classes import class_kind, stem
from debye.indexing.site import Site
from debye.unaided.vocabulary import CHROME, FIELDS, LOOKS, is_among, words_of

_UNSPEAKABLE = re.compile(r"[^aeiouy]{4}|^[^aeiouy]{3}|[aeiouy]{4}|\d")
_QUALIFIERS = ("old", "new", "sale", "start", "end")
_LEVELS = 3
# With more, an element is styled by its classes, and their words name nothing.
_FEW_CLASSES = 3
_SHORTEST_WORD = 4


class Markup:
    """The first element's record begins at `start`, and the ancestors up to `ceiling` say nothing of it alone."""

    def __init__(self, site: Site, elements: Sequence[int], start: int, ceiling: int) -> None:
        self._site, self._elements, self._start, self._ceiling = site, elements, start, ceiling

    @property
    def properties(self) -> Iterator[str]:
        return self._shared("itemprop", 2)

    @property
    def header(self) -> str:
        """In the table whose row the record is."""
        site, at = self._site, self._elements[0]
        if site.tags[at] == "cell":
            return site.names[at]
        is_in_a_row = self._start >= 0 and site.tags[self._start] == "tr"
        return site.documents[site.page_of(at)].names(site.elements[at]).above if is_in_a_row else ""

    @property
    def fields(self) -> Iterator[str]:
        """The names with a common word for a field, nearest first."""
        return filter(None, map(_field_words, (*self._shared("class", _LEVELS), *self._shared("data-testid", 2))))

    @property
    def field(self) -> str:
        return next(self.fields, "")

    @property
    def own(self) -> str:
        """Any other class of the elements themselves, if it reads like words."""
        names = list(self._shared("class", 1))
        plain = (_own_words(name) for name in names if class_kind(name) == "class" and len(names) <= _FEW_CLASSES)
        return next((words[-1] for words in plain if words and all(map(_is_speakable, words))), "")

    def _shared(self, attribute: str, levels: int) -> Iterator[str]:
        """The words of an attribute that most of the elements have, and then those of their parents."""
        site, elements = self._site, self._elements
        for _ in range(levels):
            words = (dict.fromkeys((site.elements[at].attr(attribute) or "").split()) for at in elements)
            counts = Counter(word for own in words for word in own)
            yield from (word for word, count in counts.most_common() if 2 * count > len(elements))
            elements = [site.parents[at] for at in elements]
            if elements[0] <= self._ceiling or min(elements) < 0:
                return


def _own_words(class_name: str) -> list[str]:
    """In "card__price--sale", those after the block's name."""
    name = stem(class_name).rstrip("_-") if class_kind(class_name) == "hashed class" else class_name
    words = words_of(name.partition("--")[0].rpartition("__")[2])
    return [word for word in words if not (is_among(word, LOOKS) or is_among(word, CHROME))]


def _field_words(class_name: str) -> str:
    """With a word before it that tells it from others of its kind, as in "old price"."""
    words = [] if class_kind(class_name) == "style class" else _own_words(class_name)
    last = max((at for at, word in enumerate(words) if is_among(word, FIELDS)), default=None)
    if last is None:
        return ""
    before = words[last - 1] if last else ""
    is_telling = (before in _QUALIFIERS or is_among(before, FIELDS)) and before != words[last]
    return f"{before}_{words[last]}" if is_telling else words[last]


def _is_speakable(word: str) -> bool:
    return len(word) >= _SHORTEST_WORD and not (word.isascii() and _UNSPEAKABLE.search(word))
