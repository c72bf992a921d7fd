"""How a language and country write numbers and dates, from the Unicode locale data."""

import re
from dataclasses import dataclass
from functools import lru_cache

from debye.model.errors import ColumnError


@dataclass(frozen=True)
class Conventions:
    """`order` is that of a date in digits, such as "dmy". Names are in lower case, without a closing full stop."""

    name: str
    decimal_sign: str
    order: str
    months: dict[str, int]
    weekdays: frozenset[str]
    date_words: frozenset[str]


@lru_cache(maxsize=64)
def conventions(name: str) -> Conventions:
    from babel import Locale, UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        locale = Locale.parse(name.strip().replace("-", "_"))
    except (UnknownLocaleError, ValueError) as error:
        raise ColumnError(f"There is no locale {name!r}. Give a language and maybe a country: de, en_GB.") from error
    contexts, widths = ("format", "stand-alone"), ("wide", "abbreviated")
    months = [pair for context in contexts for width in widths for pair in locale.months[context][width].items()]
    days = [day for context in contexts for width in widths for day in locale.days[context][width].values()]
    short = re.sub("'.*?'", "", locale.date_formats["short"].pattern).lower()
    # What the long form has besides its fields: the "de" of Spanish, the "年" of Japanese.
    long = re.sub("'(.*?)'|[A-Za-z]+", r" \1 ", locale.date_formats["long"].pattern)
    return Conventions(
        str(locale),
        get_decimal_symbol(locale),
        "".join(sorted("dmy", key=short.find)),
        {_plain(month): number for number, month in months},
        frozenset(map(_plain, days)),
        frozenset(re.findall(r"[^\W\d_]+", long.lower())),
    )


def _plain(name: str) -> str:
    return name.lower().rstrip(".")
