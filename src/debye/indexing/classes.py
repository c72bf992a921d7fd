"""Which class names say what an element is, and which are accidents of its state, its style or the site's build."""

import re
from functools import lru_cache
from typing import Literal

from debye.indexing import css
from debye.pages.html import Element

ClassKind = Literal["class", "state class", "style class", "numbered class", "hashed class"]
_STATE = re.compile(
    r"(^|[-_])((odd|even|first|last|active|selected|current|hover|expanded|collapsed|focused|visited|loaded)"
    r"|(alt|open|on|off|dark|light|is|has)($|[-_\d]))",
    re.IGNORECASE,
)
_STYLE = re.compile(
    r"[:\[/!]|^-?([mp][trblxyse]?|[whd]|col|gap|bg|fs|fw|min|max|order|z|u|text|font|leading|tracking|items|justify"
    r"|align|border|rounded|flex|grid|float|overflow|shadow|space|pull)-"
    r"|^(flex|grid|block|inline|relative|absolute|clearfix|left|right|center|bold|small|nowrap|uppercase)$"
)
_PART = re.compile(r"[^\W_]+")
_WORDS = re.compile(r"(?:[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*|[A-Z]+|[^\x00-\x7f]+|)\d{0,3}")
_UNSPEAKABLE = re.compile(r"[b-df-hj-np-tv-xz]{5}", re.IGNORECASE)
_GENERATOR = re.compile(r"(css|sc|jsx|svelte|astro|emotion)-")
_SHORTEST_STEM = 5


def _first_hash(word: str) -> int | None:
    if _GENERATOR.match(word):
        return 0
    for part in _PART.finditer(word):
        if len(part[0]) > 3 and (not _WORDS.fullmatch(part[0]) or _UNSPEAKABLE.search(part[0])):
            return part.start()
    return None


@lru_cache(maxsize=1 << 14)
def class_kind(word: str) -> ClassKind:
    if _STYLE.search(word):
        return "style class"
    if _first_hash(word) is not None:
        return "hashed class"
    if _STATE.search(word):
        return "state class"
    return "numbered class" if any(map(str.isdigit, word)) else "class"


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """What stands before a name's hash or number, if that is long enough to tell: "Card_title__" of a CSS module."""
    ends = [_first_hash(word), next((at for at, sign in enumerate(word) if sign.isdigit()), None)]
    end = ends[0] or ends[1] or 0
    return word[:end] if end >= _SHORTEST_STEM and not _GENERATOR.match(word) else ""


@lru_cache(maxsize=1 << 14)
def steady_part(classes: str) -> str:
    """Of a class attribute, what elements that play one part have in common."""
    words = [word for word in classes.split() if class_kind(word) != "state class"]
    return " ".join(stem(word) or word for word in words)


def compound_of(element: Element) -> str:
    """The element's tag with its most telling class."""
    words = (element.attr("class") or "").split()
    steady = [word for word in words if class_kind(word) == "class"]
    steady += [word for word in words if class_kind(word) == "style class" and not any(map(str.isdigit, word))]
    return css.name(element.tag) + "".join(f".{css.name(word)}" for word in steady[:1])
