"""What kind of thing a column's values are, to judge by their looks."""

import re
from collections.abc import Sequence

from debye.model.dates import dates_in
from debye.pages.shapes import kind

KINDS = {
    "price": re.compile(r"\D{0,3}[$€£¥₹] ?[\d.,]+|[\d., ]+[$€£¥₹]"),
    "percent": re.compile(r"[-+]?[\d.,]+ ?%"),
    "time": re.compile(r"\d\d?[:h]\d\d(?::\d\d)?(?: ?[apAP]\.?[mM]\.?)?"),
    "email": re.compile(r"\S+@\S+\.\w+"),
    "url": re.compile(r"(?:https?://|www\.)\S+"),
    "phone": re.compile(r"(?=(?:\D*\d){9})(?=.*[ ()./-])\+?[\d ()./-]{9,20}"),
}
_MOSTLY = 0.8
_LONGEST_DATE = 40


def is_date(values: Sequence[str]) -> bool:
    some = values[:20]
    dates = (
        len(value) < _LONGEST_DATE and kind(value) != "words" and dates_in(value, "", short_years=True)
        for value in some
    )
    return sum(map(bool, dates)) >= _MOSTLY * len(some)


def kind_of_values(values: Sequence[str]) -> str:
    if is_date(values):
        return "date"
    for name, pattern in KINDS.items():
        if sum(pattern.fullmatch(value) is not None for value in values) >= _MOSTLY * len(values):
            return name
    return "number" if sum(kind(value) == "number" for value in values) >= _MOSTLY * len(values) else "text"
