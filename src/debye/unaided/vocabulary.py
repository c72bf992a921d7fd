"""Words that markup commonly uses for a field, for its looks, and for the parts of a page that are no content."""

import re
from functools import lru_cache
from unicodedata import category

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
FIELDS = frozenset(
    """abstract address age area artist author availability bedrooms brand byline caption category channel city
    company condition country county creator cuisine currency date day deadline department description directions
    director discount distance duration edition email employer episode excerpt format genre headline height hours id
    ingredient instruction intro isbn judge keyword kicker language lead level location manufacturer method model
    month name number origin overview pages phone place points position preparation price published publisher
    quantity quote rank rating region result role rooms salary score season seller servings shop sku snippet source
    standfirst stars status step stock street subheadline subject subtitle summary tag team teaser telephone time
    title topic total type unit updated user venue version views volume votes website weight writer year yield
    """.split()  # noqa: SIM905
)
# Fields whose values are words, and those that have figures.
WORDY = frozenset({"author", "channel", "description", "headline", "name", "summary", "teaser", "title"})
FIGURED = frozenset({"price", "phone", "telephone", "year"})
MAKERS = frozenset({"author", "creator", "actor", "director"})
LOOKS = frozenset(
    """a active align auto base block body bold border bottom box btn button card cell center clear clearfix col
    color colour column container content dark data default desktop div element even field first flex float font
    full grid group heading hidden hover icon image img inline inner item js large last layout left lg light line
    link list main md medium middle mini mobile module none normal nowrap odd outer primary right row secondary
    section size sm small spacing span style td text tiny top tr truncate txt underline value white wrap wrapper xl
    xs
    """.split()  # noqa: SIM905
)
CHROME = frozenset(
    """ad ads advert advertisement aside banner breadcrumb button btn carousel comment consent cookie copyright
    dropdown filter footer login menu modal more nav navbar navigation newsletter pager pagination popular popup
    promo recommendation recommended related share sharing sidebar similar slider social subscribe toolbar trending
    """.split()  # noqa: SIM905
)


@lru_cache(maxsize=1 << 14)
def words_of(text: str) -> tuple[str, ...]:
    """In lower case. A combining mark is part of its word."""
    spaced = "".join(sign if category(sign)[0] in "LNM" else " " for sign in _HUMP.sub(" ", text))
    return tuple(spaced.lower().split())


def is_among(word: str, known: frozenset[str]) -> bool:
    """In the singular or the plural."""
    return word in known or word.removesuffix("s") in known or word.removesuffix("ies") + "y" in known


@lru_cache(maxsize=1 << 14)
def has_word(text: str, known: frozenset[str]) -> bool:
    return any(is_among(word, known) for word in words_of(text))
