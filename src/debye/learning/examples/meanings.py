"""Numbers, dates and times by what they mean, so that 10.4 in a spreadsheet finds 10.40 on a page."""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from debye.model.dates import dates_in
from debye.model.numerals import NUMERAL, values_of

_MONTH = r"[^\W\d_]{3,}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b\.?)?", re.IGNORECASE)
_DATES = [
    re.compile(rf"(?<![^\W_])(?:{shape})(?!\d)")
    for shape in (
        r"\d{1,4}(?:[/-]|\. ?)\d\d?(?:[/-]|\. ?)\d{1,4}|\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]",
        rf"{_DAY}[ -](?:de |of )?{_MONTH},?[ -](?:de )?\d{{2,4}}",
        rf"{_MONTH} {_DAY},? \d{{4}}",
        rf"{_MONTH} \d{{4}}",
    )
]
_CLOCK_AFTER = re.compile(rf"\D{{1,5}}{_CLOCK.pattern}", re.IGNORECASE)
# A space may group thousands, or stand between two numbers.
_NUMERALS = [NUMERAL, re.compile(r"\d+(?:[.,'’]\d+)*")]
_NUMBER = re.compile(rf"([-−–+]?)({NUMERAL.pattern})(?:[eE]([-+]?\d\d?))?(%?)")


@lru_cache(maxsize=4096)
def meanings(text: str, locale: str) -> set[Hashable]:
    """Everything that the whole text may stand for."""
    if len(text) > 60 or not any(map(str.isdecimal, text)):
        return set()
    found: set[Hashable] = set()
    bare = "".join(sign for sign in text if unicodedata.category(sign) != "Sc").strip().replace(" %", "%")
    if number := _NUMBER.fullmatch(bare):
        factor = Decimal(-1 if number[1].strip("+") else 1).scaleb(int(number[3] or 0) - 2 * bool(number[4]))
        found.update(value * factor for value in values_of(number[2].replace("’", "'")))
        if number[2].count(".") != 2:
            return found
    clock = _CLOCK.search(text)
    seconds = _seconds(clock) if clock else 0
    if clock and clock[0] == text:
        return {("time", seconds)}
    # A spreadsheet makes "March 2024" the first of that month.
    spelled = f"1 {text}" if re.fullmatch(rf"{_MONTH} \d{{4}}", text) else text
    days = dates_in(spelled, "", short_years=True) | dates_in(spelled, locale, short_years=True)
    return found | {(day, seconds) for day in days}


def as_serial_date(text: str) -> str | None:
    """A spreadsheet shows a date as its count of days when the cell loses its format."""
    return str(date(1899, 12, 30) + timedelta(int(text))) if re.fullmatch(r"[1-6]\d{4}", text) else None


def _seconds(clock: re.Match[str]) -> int:
    hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "p") if clock[4] else int(clock[1])
    return 3600 * hour + 60 * int(clock[2]) + int(clock[3] or 0)


def figures_in(text: str) -> Iterator[tuple[int, str]]:
    """Each stretch that may be a number, a date or a time, and where it starts. They overlap."""
    for pattern in _NUMERALS:
        for match in pattern.finditer(text):
            start, end = match.span()
            starts = [start, start - 1] if start and text[start - 1] in "-−–" else [start]
            ends = [end, *(end + len(sign) for sign in ("%", " %") if text.startswith(sign, end))]
            yield from ((first, text[first:last]) for first in starts for last in ends)
    for pattern in (*_DATES, _CLOCK):
        for match in pattern.finditer(text):
            yield match.start(), match[0]
            if clock := _CLOCK_AFTER.match(text, match.end()):
                yield match.start(), match[0] + clock[0]
