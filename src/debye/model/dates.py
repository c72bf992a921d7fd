"""Dates as pages write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from debye.model.locales import Conventions, conventions

_TIME = re.compile(
    r"(?:t|,? (?:at |um |à )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]\.?m\.?)? ?(?:z|[a-z]{3,4})? ?(?:[-+]\d\d:?\d\d)?$"
)
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|º)\b")
_TOKEN = re.compile(r"\d+|[^\d\s.,/()-]+")
_FILLERS = frozenset(["of", "the", "年", "月", "日", "년", "월", "일"])


def read_date(text: str, locale: str) -> date:
    """Raises ValueError with the reason, and never guesses."""
    days = dates_in(text, locale)
    if len(days) > 1:
        raise ValueError(f"it can be {min(days)} or {max(days)}; give a locale")
    if not days:
        raise ValueError("its year has two digits" if dates_in(text, locale, short_years=True) else "it is not a date")
    return days.pop()


def dates_in(text: str, locale: str, short_years: bool = False) -> set[date]:
    """Every day that the whole text can mean. A time after it is left out. English names are always understood."""
    text = _ORDINAL.sub("", _TIME.sub("", unicodedata.normalize("NFKC", text).lower()))
    local = conventions(locale or "en")
    for language in (local, conventions("en")):
        if parts := _parts(text, language):
            numbers, month = parts
            orders = _orders(numbers, month, local.order if locale else "", short_years)
            return {
                day for order in orders if (day := _day(dict(zip(order, numbers, strict=True)), month, short_years))
            }
    return set()


def _parts(text: str, language: Conventions) -> tuple[list[str], int | None] | None:
    """The numbers, and the month if it is named."""
    for day in language.weekdays:
        # These are not one token each: "segunda-feira", and "火曜日" with no space before it.
        if "-" in day or (len(day) > 2 and day >= "\u2e80"):
            text = text.replace(day, " ")
    tokens = _TOKEN.findall(text)
    numbers = [token for token in tokens if token.isdecimal()]
    words = [token for token in tokens if not token.isdecimal() and token not in _FILLERS | language.date_words]
    # A weekday may be spelled like a month, as "mar" in Spanish; the month comes later.
    months = [(word, month) for word in words if (month := _month(word, language))][-1:]
    for word, _ in months:
        words.remove(word)
    if not language.weekdays.issuperset(words) or len(numbers) + len(months) != 3 or max(map(len, numbers)) > 4:
        return None
    return numbers, months[0][1] if months else None


def _month(word: str, language: Conventions) -> int | None:
    begun = {number for name, number in language.months.items() if len(word) >= 3 and name.startswith(word)}
    return language.months.get(word) or (begun.pop() if len(begun) == 1 else None)


def _orders(numbers: list[str], month: int | None, local_order: str, short_years: bool) -> list[str]:
    if len(numbers[0]) == 4:
        return ["yd" if month else "ymd"]
    if month:
        return ["dy"]
    return [local_order] if local_order in ("dmy", "mdy") else ["dmy", "mdy", *(["ymd"] if short_years else [])]


def _day(fields: dict[str, str], month: int | None, short_years: bool) -> date | None:
    year = fields["y"]
    if len(year) == 4 or (short_years and len(year) == 2):
        with suppress(ValueError):
            return date(int(year) + 2000 * (len(year) == 2), month or int(fields["m"]), int(fields["d"]))
    return None
