"""Numbers and prices as pages write them. Each reader raises ValueError with the reason, and never guesses."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from debye.model.locales import conventions

# What a 64-bit integer and a Parquet decimal hold.
_TOO_LARGE = 2**63
MOST_DECIMALS = 18
NUMERAL = re.compile(r"(?:\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}(?!\d))*|[.,]\d+)")
_SIGNS = str.maketrans("−–‐٫٬’", "---.,'")
_GROUPED = re.compile(r"[1-9]\d{0,2}(\D)(?:\d{3}\1)*\d{3}|[1-9]\d?(?:,\d\d)+,\d{3}")
_PRICE = re.compile(rf"([-+]?) ?([^\d+-]*?) ?([-+]?) ?({NUMERAL.pattern})(?:[.,]-+)? ?([^\d+-]*)")
_SCIENTIFIC = re.compile(r"(.*\d)[eE]([-+]?\d{1,2})")
# Signs that the locale data has only for the currency's own country.
_LOCAL_SIGNS = "kr zł kč ft lei лв руб р грн fr sfr rs rp rm r tl kn din 円 元 원 euro euros eur usd gbp dollar dollars"


def values_of(numeral: str, decimal_signs: str = ".,") -> set[Decimal]:
    """What digits and separators can mean: "1,299" has two values, "1,299.5" one and "1,2,3" none."""
    values = set()
    for sign in decimal_signs:
        whole, point, fraction = numeral.partition(sign)
        if (not point or fraction.isdecimal()) and (
            whole.isdecimal() or _GROUPED.fullmatch(whole) or point == numeral[0]
        ):
            values.add(Decimal(re.sub(r"\D", "", whole) + (f".{fraction}" if point else "")))
    return values


def read_decimal(text: str, locale: str) -> Decimal:
    scientific = _SCIENTIFIC.fullmatch(text)
    if scientific is None:
        return _only(_signed_values(text, locale), locale)
    # Thousands are never grouped before an exponent, so the lesser value is meant.
    values = sorted(_signed_values(scientific[1], locale), key=abs)[:1]
    return _only({value.scaleb(int(scientific[2])) for value in values}, locale)


def read_integer(text: str, locale: str) -> int:
    values = _signed_values(text, locale)
    whole = {value for value in values if value == value.to_integral_value()}
    if values and not whole:
        raise ValueError("it is not a whole number")
    # No page writes the whole number one as "1.000".
    return int(_only({max(whole, key=abs)} if whole else whole, locale))


def read_price(text: str, locale: str) -> Decimal:
    """The amount. Any word but a currency, as in "$1.2M" or "from $5", could change what it means."""
    text = _plain(text)
    is_bracketed = text.startswith("(") and text.endswith(")")
    parts = _PRICE.fullmatch(text[1:-1] if is_bracketed else text)
    if parts is None or (parts[1] and parts[3]):
        raise ValueError("it is not one amount")
    for words in (parts[2], parts[5]):
        if not _is_currency(words):
            raise ValueError("it has more than an amount and a currency")
    if is_bracketed:
        raise ValueError("brackets may or may not mean a negative amount")
    amount = parts[1] + parts[3] + parts[4]
    return _only(_signed_values(amount, locale), locale)


def _plain(text: str) -> str:
    if text.isascii():
        return text
    # Compatibility forms would make "5²" fifty-two, so only wide forms and spaces are folded.
    signs = (unicodedata.normalize("NFKC", sign) if sign.isspace() or sign >= "\uff00" else sign for sign in text)
    return "".join(sign for sign in signs if unicodedata.category(sign[0]) != "Cf").translate(_SIGNS)


def _signed_values(text: str, locale: str) -> set[Decimal]:
    text = _plain(text)
    numeral = text[1:] if text.startswith(("-", "+")) else text
    if not NUMERAL.fullmatch(numeral):
        return set()
    values = values_of(numeral, conventions(locale).decimal_sign if locale else ".,")
    return {value.copy_negate() for value in values} if text.startswith("-") else values


def _only(values: set[Decimal], locale: str) -> Decimal:
    if len(values) > 1:
        raise ValueError(f"it can be {min(values, key=abs)} or {max(values, key=abs)}; give a locale")
    if not values:
        raise ValueError(f"it is not a number as {locale} writes one" if locale else "it is not a number")
    (value,) = values
    if abs(value) >= _TOO_LARGE or len(f"{value:f}".partition(".")[2]) > MOST_DECIMALS:
        raise ValueError("it has too many digits")
    return Decimal(f"{value:f}")


@lru_cache(maxsize=256)
def _is_currency(text: str) -> bool:
    from babel.numbers import is_currency

    rest = "".join(sign for sign in text if unicodedata.category(sign) != "Sc" or sign == "¢").strip(" .")
    is_country = re.fullmatch(r"[A-Z]{1,3}\$", text.strip()) is not None
    return not rest or is_country or rest.lower() in _LOCAL_SIGNS.split() or is_currency(rest)
