"""Finding the values of a page, in order: by DEByE's patterns, or by the delimiters of Kushmerick's six classes."""

from collections.abc import Callable, Iterator

from debye.wrapper.text_rules import NESTED, TextRules, text_fields
from debye.wrapper.textual.expressions import encoded, spans
from debye.wrapper.textual.source import Hit

Check = Callable[[], None]


def scan(rules: TextRules, text: str, check: Check) -> list[Hit]:
    """`check` is called between steps, none of which is worse than linear in the page."""
    scanner = _by_patterns if rules.method == "context" else _nested if rules.method in NESTED else _flat
    return sorted(scanner(rules, text, check))


def _by_patterns(rules: TextRules, text: str, check: Check) -> Iterator[Hit]:
    content = encoded(text)
    for route, field in text_fields(rules.columns):
        found = (
            (start, rank, end)
            for rank, pattern in enumerate(field.patterns)
            for start, end in spans(pattern, content, check)
        )
        # Two patterns of a column may find the same value.
        reached = 0
        for start, _, end in sorted(found):
            if start >= reached and not text[start:end].isspace():
                reached = end
                yield Hit(start, end, route)


class _Cursor:
    """It only moves forward, and remembers where each delimiter is next, so that a scan is linear."""

    def __init__(self, text: str, head: str) -> None:
        self._text, self._next = text, dict[str, int]()
        self.at, self.end = 0, len(text)
        self.go_to(head)

    def next(self, delimiter: str) -> int:
        """The end of the page if there is none."""
        if self._next.get(delimiter, -1) < self.at:
            found = self._text.find(delimiter, self.at)
            self._next[delimiter] = self.end if found < 0 else found
        return self._next[delimiter]

    def go_to(self, delimiter: str) -> None:
        """To its start, since one delimiter may overlap the next."""
        self.at = self.next(delimiter)

    def has_before(self, delimiter: str, tail: str) -> bool:
        return self.next(delimiter) < (min(self.next(tail) + 1, self.end) if tail else self.end)

    def value(self, left: str, right: str) -> tuple[int, int] | None:
        start = self.at = min(self.next(left) + len(left), self.end)
        self.go_to(right)
        return (start, self.at) if self.at < self.end else None


def _flat(rules: TextRules, text: str, check: Check) -> Iterator[Hit]:
    cursor, fields = _Cursor(text, rules.head), list(text_fields(rules.columns))
    while cursor.has_before(rules.open or fields[0][1].left, rules.tail):
        cursor.go_to(rules.open)
        record = [Hit(*span, route) for route, field in fields if (span := cursor.value(field.left, field.right))]
        if len(record) == len(fields):
            yield from record
        cursor.go_to(rules.close)
        check()


def precedence(column: int, left: str, previous: int) -> tuple[int, bool, int]:
    """Of left delimiters that start at one place: the longest, then the next column's, then the earliest column's."""
    return -len(left), column != previous + 1, column


def _nested(rules: TextRules, text: str, check: Check) -> Iterator[Hit]:
    """After a column comes the next one or any up to itself, whichever's left delimiter is first."""
    cursor, previous = _Cursor(text, rules.head), -1
    routes, fields = zip(*text_fields(rules.columns), strict=True)
    while True:
        rivals = enumerate(field.left for field in fields[: previous + 2])
        previous = min((cursor.next(left), precedence(at, left, previous), at) for at, left in rivals)[-1]
        field = fields[previous]
        if not cursor.has_before(field.left, rules.tail) or not (span := cursor.value(field.left, field.right)):
            return
        yield Hit(*span, routes[previous])
        check()
