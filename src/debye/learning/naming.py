"""Whether a column's name is written near a value: in its label, header or class."""

import re
from functools import lru_cache

from debye.learning.examples import Name
from debye.learning.spots import PageText, Spot
from debye.pages.text import BLOCKS

_NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}|[^\W\d_a-zA-Z]{2,}")
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "header", "name", "property", "data-testid", "path")
_STEM = 5
_REACH = 30


@lru_cache(maxsize=1024)
def stems(name: Name) -> tuple[str, ...]:
    return tuple(word.lower()[:_STEM] for word in _NAME_WORD.findall(name[-1]))


@lru_cache(maxsize=1 << 14)
def named_in(name: Name, text: str) -> float:
    """The share of the name's words that are in the text, whole or cut short."""
    wanted = stems(name)
    words = [word.lower()[:_STEM] for word in _NAME_WORD.findall(text)]
    found = sum(any(word == stem or (len(word) > 2 and stem.startswith(word)) for word in words) for stem in wanted)
    return found / len(wanted) if wanted else 0.0


def is_flag(name: Name, value: str) -> bool:
    """A value that is its column's name, such as "log", is there or is not."""
    return bool(stems(name)) and stems((value,)) == stems(name) and not any(map(str.isdigit, value))


def naming(page: PageText, spot: Spot, name: Name) -> float:
    """From 0 to about 1: how plainly the page calls this occurrence by the column's name."""
    site = page.site
    if site.tags[spot.element] == "cell" and (key := site.elements[spot.element].attr("header")):
        # "ip" and "management-ip" hold equally much of the name "ip_address", but one also says something else.
        return 0.7 * named_in(name, key) + 0.5 * named_in((key,), name[-1])
    marks = [spot.read]
    for at in site.lineage(spot.element)[:2]:
        marks += [site.elements[at].attr(attribute) or "" for attribute in _NAMING_ATTRIBUTES]
    if cell := site.documents[page.page].cell(site.elements[spot.element]):
        marks.append(cell.header)
    score = named_in(name, " ".join(marks))
    if spot.read or not (wanted := stems(name)):
        return score
    text = page.visible.text
    # A label may stand in the cell before its value, but one that follows its value is in the same line.
    line = next(at for at in site.lineage(spot.element) if site.tags[at] in BLOCKS or site.parents[at] < 0)
    floor = page.text_start(line) if site.tags[line] == "line" else 0
    before = text[max(floor, spot.start - _REACH) : spot.start]
    after = text[spot.end : min(page.text_end(line), spot.end + _REACH)]
    nearness = 0.0
    for stem in wanted:
        gaps = [_gap(after[: after.find(stem)]) + 0.5] if stem in after else []
        if stem in before:
            gaps.append(max(0, _gap(before[before.rfind(stem) + len(stem) :]) - 3))
        nearness += 1 / (1 + min(gaps) / 6) if gaps else 0.0
    return max(score, nearness / len(wanted) ** 0.85)


def _gap(between: str) -> int:
    """A comma or a bracket between a name and a value suggests that they do not belong together."""
    return len(between) + 6 * any(sign in between for sign in ",;()")
