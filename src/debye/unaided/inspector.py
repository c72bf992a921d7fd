"""What the evidence about columns and tables needs to know of the sample pages."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import log2

from debye.indexing.bitsets import members, range_mask
from debye.indexing.folding import fold
from debye.indexing.site import Site
from debye.unaided.vocabulary import CHROME, has_word

HEADINGS = ("h2", "h3", "h4", "h5", "caption")
PROSE_LENGTH = 120
NAMED_LEVELS = 3
_CHROME_LEVELS = 8
_SEEN = 8
_NEAR = 40
_TITLE_REACH = 20
_LEAST_CONTENT = 5
_PAGERS = (
    ':is([class*="pagin" i], [class*="pager" i], [class*="paging" i], [id*="pagin" i], [aria-label*="pagin" i])'
    ' a[href], a:is([href*="page=" i], [href*="/page/"], [href*="offset="], [href*="start="])'
)


def spread(items: Iterable[int]) -> list[int]:
    """A few from all over."""
    own = list(items)
    return own[:: 1 + len(own) // _SEEN]


def share(mask: int, positions: Sequence[int]) -> float:
    return sum(mask >> at & 1 for at in positions) / len(positions)


class Inspector:
    """`titles` and `texts` are the pages', folded. What is `unseen` is in the head or in a script."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.unseen = site.within("head, script")
        self.titles = [fold("".join(one.text for one in own.tree.select("title")[:1])) for own in site.documents]
        self.texts = [fold(site.text(start)) for start in site.pages.starts]

    @cached_property
    def headings(self) -> list[int | None]:
        """Each page's main heading: the longest `h1`, if possible one that the title repeats."""
        site, headings = self.site, list[int | None]()
        for title, stretch in zip(self.titles, site.pages.ranges, strict=True):
            texts = ((fold(site.sketch(at)), at) for at in members(site.select("h1") & range_mask(*stretch)))
            ranks = [(text[:_TITLE_REACH] in title, len(text), -at) for text, at in texts if text]
            headings.append(-max(ranks)[-1] if ranks else None)
        return headings

    @cached_property
    def content_size(self) -> int:
        """How much text the pages have outside their menus and hidden parts."""
        site, apart, size = self.site, self.site.furniture | self.site.hidden, sum(map(len, self.texts))
        tops = (at for at in members(apart & ~self.unseen) if not apart >> max(0, site.parents[at]) & 1)
        return max(size - sum(len(site.text(at)) for at in tops), size // _LEAST_CONTENT)

    @cached_property
    def pagers(self) -> list[int]:
        """The links to a list's other pages."""
        return list(members(self.site.select(_PAGERS)))

    def has_pager_after(self, last: int) -> bool:
        """Whether one comes soon after the element."""
        end = self.site.ends[last]
        return any(0 <= at - end < _NEAR for at in self.pagers)

    def names(self, at: int, levels: int) -> str:
        """What the markup calls the element, and those around it below the body."""
        elements = (self.site.elements[own] for own in self.site.lineage(at)[:-2][:levels])
        return " ".join(one.attr(key) or "" for one in elements for key in ("class", "id", "itemprop", "rel"))

    def _is_chrome(self, positions: Sequence[int], levels: int) -> bool:
        """A list may open with an advert, so the last is asked too."""
        return all(has_word(self.names(at, levels), CHROME) for at in {positions[0], positions[-1]})

    @cached_property
    def _plain_texts(self) -> int:
        site = self.site
        apart = site.furniture | site.hidden | self.unseen | site.within("a, button, label, select, header")
        return site.select(":not(:has(*), :empty)") & ~apart

    def _texts_between(self, *ends: int) -> int:
        """Menus and forms between a heading and its content do not count."""
        return (self._plain_texts & range_mask(min(ends), max(ends))).bit_count()

    def places(self, positions: Sequence[int]) -> dict[str, float]:
        """Evidence from where some elements stand."""
        site, first = self.site, positions[0]
        is_seen = not self.unseen >> first & 1
        heading = (self.headings[site.page_of(first)] if is_seen else None) or first
        levels = len(site.lineage(first)) - len(site.lineage(site.common_ancestor(first, heading)))
        return {
            "in a menu": share(site.furniture, positions),
            "hidden": share(site.hidden, positions),
            "out of view": not is_seen,
            "in the main part": share(site.within('main, article, [role="main"]'), positions),
            "named like the page's chrome": self._is_chrome(positions, NAMED_LEVELS),
            "inside the page's chrome": self._is_chrome(positions, _CHROME_LEVELS),
            "before the main heading": first < heading,
            "just after the main heading": 0 < first - heading < _NEAR,
            "from the main heading (log)": log2(1 + abs(first - heading)) / 4,
            "texts from the main heading (log)": log2(1 + self._texts_between(first, heading)) / 3,
            "levels from the main heading (log)": log2(1 + levels) / 2,
        }
