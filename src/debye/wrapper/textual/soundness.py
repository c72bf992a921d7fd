"""Whether text rules from a file can be run."""

from collections.abc import Iterator
from itertools import pairwise

from debye.model.records import MAX_DEPTH
from debye.model.wording import quoted
from debye.wrapper.text_rules import BRACKETED, FENCED, NESTED, Field, TextRules, quoted_names, text_fields
from debye.wrapper.textual.expressions import compiled

MOST_RULES = 500
LONGEST_RULE = 2_000


def problems_with(rules: TextRules) -> Iterator[str]:
    """The limits come first, so that a caller who stops at one problem never compiles too much."""
    method, fields = rules.method, list(text_fields(rules.columns))
    texts = [text for _, field in fields for text in (*field.patterns, field.left, field.right) if text]
    if max(len(texts), len(fields)) > MOST_RULES:
        yield f"it has more than {MOST_RULES} patterns, delimiters or columns"
    if any(len(text) > LONGEST_RULE for text in (*texts, rules.head, rules.tail, rules.open, rules.close)):
        yield f"a pattern or delimiter is longer than {LONGEST_RULE:,} characters"
    if any(len(route) > MAX_DEPTH for route, _ in fields):
        yield f"its tables are nested more than {MAX_DEPTH} levels deep"
    yield from _table_problems(rules.columns)
    for key, methods in {"head": FENCED, "tail": FENCED, "open": BRACKETED, "close": BRACKETED}.items():
        if bool(getattr(rules, key)) != (method in methods):
            yield f'the method {method} {"needs" if method in methods else "has no"} "{key}"'
    if method not in ("context", *NESTED) and any(field.many or field.columns for field in rules.columns):
        yield f"the method {method} has no lists or inner tables"
    names = quoted_names(rules.columns)
    for route, field in fields:
        yield from _rule_problems(field, names.get(route, "that was dropped"), method == "context")


def _table_problems(columns: tuple[Field, ...]) -> Iterator[str]:
    names = sorted(field.name for field in columns if field.name)
    if not names:
        yield "a table has no columns"
    for name, following in pairwise(names):
        if following[: len(name)] == name:
            yield f"two columns of a table are called {'.'.join(name)!r}"
    for field in columns:
        if not all(map(str.strip, field.name)) or (field.mandatory and not field.name):
            yield "a column has no name"
        if field.columns and (field.many or field.patterns or field.left or field.right):
            yield f"the table {'.'.join(field.name)!r} has a rule of its own"
        yield from _table_problems(field.columns) if field.name and field.columns else ()


def _rule_problems(field: Field, name: str, has_patterns: bool) -> Iterator[str]:
    if (bool(field.patterns), bool(field.left), bool(field.right)) != (has_patterns, *[not has_patterns] * 2):
        rule = "one or more patterns" if has_patterns else "a left and a right delimiter"
        yield f"the column {name} must have {rule}, and no other rule"
    for pattern in field.patterns:
        try:
            compiled(pattern)
        except ValueError as error:
            yield f"the pattern {quoted(pattern)} of the column {name} cannot be used: {error}"
