"""Reading a text as a number inside SQL, the same way in both databases, and adding decimals exactly in SQLite."""

import re
from decimal import Decimal

# Plain enough to mean the same to Python and to PostgreSQL. A longer run of digits is a code, and would be rounded.
NUMBER = r"^-?[$€£¥₹]? ?-?(([0-9]{1,3}(,[0-9]{3}){1,4}|[0-9]{1,15})(\.[0-9]{1,15})?|\.[0-9]{1,15}) ?[$€£¥₹%]?$"
NOT_OF_A_NUMBER = r"[^-0-9.]"
_NUMBER, _NOT_OF_A_NUMBER = re.compile(NUMBER), re.compile(NOT_OF_A_NUMBER)


def number_in(text: str | None) -> Decimal | None:
    if text is None or not _NUMBER.fullmatch(text) or text.count("-") > 1:
        return None
    return Decimal(_NOT_OF_A_NUMBER.sub("", text))


def typed_number(text: str) -> Decimal | None:
    """In a query, a number may be as long as any that a typed column holds."""
    return Decimal(text) if re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]{1,30})?", text) else number_in(text)


def sqlite_number(text: str | None) -> int | float | None:
    number = number_in(text)
    return None if number is None else for_sqlite(number)


def for_sqlite(number: Decimal) -> int | float:
    return int(number) if number == number.to_integral_value() and abs(number) < 2**63 else float(number)


def from_database(number: int | float | Decimal | str) -> Decimal:
    return Decimal(f"{Decimal(str(number)):f}")


class ExactSum:
    """SQLite's own sum makes 0.30000000000000004 of 0.1 and 0.2. This one gives a text."""

    def __init__(self) -> None:
        self._total: Decimal | None = None

    def step(self, number: int | float | None) -> None:
        if number is not None:
            self._total = (self._total or 0) + from_database(number)

    def finalize(self) -> str | None:
        return None if self._total is None else str(self._total)
