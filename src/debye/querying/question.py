"""What a query asks, and reading that from the words of its flags."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from debye.model.errors import ColumnError, QueryError
from debye.model.wording import no_such_column

TOTALS = ("count", "min", "max", "sum")
QUANTIFIERS = ("any", "all", "none")
_MOST_TERMS = 200
_TEST = re.compile(
    r"(<=|>=|=<|=>|!=|<>|==|=|<|>)\s*(.*)"
    r"|((?:not\s+)?(?:contains|in)|starts\s+with|starts)\b\s*(.*)"
    r"|(?:is\s+)?(present|absent|null|not\s+null)",
    re.IGNORECASE | re.DOTALL,
)
_OPERATOR = re.compile(r"\s*[<>=!]|\s+(?:contains|starts|in|is|not|present|absent)\b", re.IGNORECASE)
_SYNONYMS = {
    "==": "=",
    "<>": "!=",
    "=<": "<=",
    "=>": ">=",
    "starts with": "starts",
    "null": "absent",
    "not null": "present",
}
_COMPARISON = re.compile(r"(?:^|[\s,])(?:[<>]=?|!=)\s*\W?\d")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"|\'((?:[^\']|\'\')*)\'|“(.*)”', re.DOTALL)
_TOTAL = re.compile(rf"({'|'.join(TOTALS)})\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_DIRECTION = re.compile(r"(.*?)\s+(asc|desc)", re.IGNORECASE | re.DOTALL)
Words = str | Iterable[str]


class Literal(NamedTuple):
    """In quotes, even "7" is a text."""

    text: str
    is_quoted: bool


class Test(NamedTuple):
    column: str
    operator: str
    values: tuple[Literal, ...] = ()
    quantifier: str = ""


class Shown(NamedTuple):
    """A column, or with a `total` its count, least, greatest or sum. The count of no column is that of the records."""

    column: str
    total: str = ""

    @property
    def name(self) -> str:
        return "_".join(filter(None, [self.total, self.column.replace(".", "_") if self.total else self.column]))


@dataclass
class Question:
    """`order` has True for a descending column, and `nest` the columns of each new inner table."""

    tests: list[Test] = field(default_factory=list)
    shown: list[Shown] = field(default_factory=list)
    order: list[tuple[Shown, bool]] = field(default_factory=list)
    limit: int | None = None
    unnest: str | None = None
    nest: dict[str, list[str]] = field(default_factory=dict)


class Reader:
    """Adds to a question. Names are matched against those of the columns, so they may hold any sign."""

    def __init__(self, names: Collection[str]) -> None:
        self.question, self._names = Question(), names

    def column(self, text: str) -> str:
        name = literal(text).text
        alike = [known for known in self._names if known == name] or [
            k for k in self._names if k.lower() == name.lower()
        ]
        # An inner column may go by its own name, if no other has it.
        alike = alike or [known for known in self._names if known.lower().endswith(f".{name.lower()}")]
        if not alike and re.fullmatch(r"\w+\s*\(.*\)", name):
            raise QueryError(f"{name} cannot be used here. The totals are {', '.join(TOTALS)}, to select and sort by.")
        if len(alike) != 1:
            raise ColumnError(no_such_column(name, self._names))
        return alike[0]

    def where(self, conditions: Words) -> None:
        for text in (own.strip() for own in _each(conditions)):
            first, _, rest = text.partition(" ")
            is_quantified = first.lower() in QUANTIFIERS and not _OPERATOR.match(f" {rest}") and not self._opening(text)
            quantifier, text = (first.lower(), rest.strip()) if is_quantified else ("", text)
            quoted, operator = _QUOTED.match(text), _OPERATOR.search(text)
            name = quoted[0] if quoted else self._opening(text) or text[: operator.start() if operator else None]
            self.test(self.column(name) if operator else name, text[len(name) :], quantifier)

    def test(self, column: str, text: str, quantifier: str = "") -> None:
        found = _TEST.fullmatch(text.strip())
        if found is None or not (found[5] or (value := found[2] or found[4])):
            raise QueryError(
                f"{f'{column} {text.strip()}'.strip()!r} is no condition. Write a column, then one of "
                "= != < <= > >= contains starts in, and a value; or a column and present or absent."
            )
        operator = " ".join((found[1] or found[3] or found[5]).lower().split())
        is_list = operator.endswith("in")
        texts = [] if found[5] else split(re.sub(r"^[(\[](.*)[)\]]$", r"\1", value.strip())) if is_list else [value]
        if is_list and not texts:
            raise QueryError(f"The list of values for {column} is empty.")
        for own in texts:
            if own.strip().lower() == "null":
                raise QueryError(f"For no value, write `{column} absent`. For the word itself, put it in quotes.")
            if not literal(own).is_quoted and self._holds_a_condition(own):
                raise QueryError(
                    f"{own!r} looks like a further condition. Give each on its own, or put the value in quotes."
                )
        self.question.tests.append(
            Test(column, _SYNONYMS.get(operator, operator), tuple(map(literal, texts)), quantifier)
        )
        if len(self.question.tests) > _MOST_TERMS or len(texts) > _MOST_TERMS:
            raise QueryError(f"A query has at most {_MOST_TERMS} conditions, and a list at most as many values.")

    def select(self, columns: Words) -> None:
        self.question.shown += map(self._shown, self._listed(columns))

    def sort(self, columns: Words) -> None:
        for text in self._listed(columns):
            direction = None if text in self._names else _DIRECTION.fullmatch(text)
            is_negative = text.startswith("-") and text not in self._names
            name = direction[1] if direction else text[is_negative:]
            self.question.order.append(
                (self._shown(name), direction[2].lower() == "desc" if direction else is_negative)
            )

    def limit(self, count: object) -> None:
        if isinstance(count, str) and count.strip().isdecimal() and len(count) < 18:
            count = int(count)
        if count is not None:
            if type(count) is not int or not 0 <= count < 2**62:
                raise QueryError(f"The limit is {count!r}. Give a number of records.")
            self.question.limit = count

    def unnest(self, column: str | None) -> None:
        self.question.unnest = self.column(column) if column else self.question.unnest

    def nest(self, tables: Mapping[str, Words] | Words) -> None:
        pairs = tables.items() if isinstance(tables, Mapping) else (own.partition("=")[::2] for own in _each(tables))
        for name, columns in pairs:
            if not name.strip() or not (inner := self._listed(columns)):
                raise QueryError("To nest, name the new table and its columns, as in books=title,price.")
            self.question.nest[name.strip()] = [self._shown(column).name for column in inner]

    def _listed(self, words: Words) -> list[str]:
        return [name for text in _each(words) for name in ([text] if text in self._names else split(text))]

    def _shown(self, text: str) -> Shown:
        total = None if text in self._names else _TOTAL.fullmatch(text)
        if total and total[1].lower() == "count" and total[2].strip() in ("", "*"):
            return Shown("", "count")
        if text.lower() == "count" and text not in self._names:
            return Shown("", "count")
        return Shown(self.column(total[2]), total[1].lower()) if total else Shown(self.column(text))

    def _opening(self, text: str) -> str:
        """The longest column name with which the text begins, before an operator."""
        names = (name for name in self._names if text.startswith(name) and _OPERATOR.match(text, len(name)))
        return max(names, key=len, default="")

    def _holds_a_condition(self, value: str) -> bool:
        rests = (value[word.end() :] for word in re.finditer(r"\s(?:and|or)\s+", value, re.IGNORECASE))
        return bool(_COMPARISON.search(value)) or any(
            re.match(r"[\w.]*\s*[<>=!]", r) or self._opening(r) for r in rests
        )


def literal(text: str) -> Literal:
    found = _QUOTED.fullmatch(text.strip())
    if found is None:
        return Literal(text.strip(), False)
    return Literal(found[3] if found[3] is not None else found[0][1:-1].replace(found[0][0] * 2, found[0][0]), True)


def split(text: str, separator: str = ",") -> list[str]:
    """At separators outside quotes. An apostrophe inside a word is no quote."""
    piece = rf"""(?:"(?:[^"]|"")*"|(?<!\w)'(?:[^']|'')*'(?!\w)|[^{separator}])+"""
    return [own.strip() for own in re.findall(piece, text) if own.strip()]


def _each(words: Words) -> list[str]:
    texts = [words] if isinstance(words, str) else list(words or ())
    if not all(isinstance(text, str) for text in texts):
        raise QueryError(f"{words!r:.60} is not a text or a list of texts, such as 'price < 20'.")
    return texts
