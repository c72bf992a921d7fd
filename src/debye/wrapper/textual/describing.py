"""A text wrapper in plain words."""

import json
from collections.abc import Iterator

from debye.wrapper.text_rules import NESTED, Field, TextRules, named_fields


def describe_rules(rules: TextRules) -> str:
    frame = {"from the first": rules.head, "up to": rules.tail, "each opened by": rules.open, "closed by": rules.close}
    limits = "".join(f", {words} {_quote(delimiter)}" for words, delimiter in frame.items() if delimiter)
    is_flat = rules.method not in ("context", *NESTED)
    record = "one value of each column in turn" if is_flat else "a record goes on until a column comes again"
    return "\n".join([f"method: {rules.method}", f"records: {record}{limits}", *_lines(rules.columns, "  ")])


def _lines(columns: tuple[Field, ...], indent: str) -> Iterator[str]:
    for field in columns:
        name = (".".join(field.name) or "(dropped)") + " (mandatory)" * field.mandatory
        rule = f"\n{indent}    and ".join(_rules(field))
        yield f"{indent}{name}: {'an inner table' if field.columns else 'a list of ' * field.many + rule}"
        yield from _lines(field.columns, indent + "  ")


def _rules(field: Field) -> list[str]:
    if field.left:
        return [f"the text between {_quote(field.left)} and {_quote(field.right)}"]
    return [f"the matches of `{pattern}`" for pattern in field.patterns]


def rules_by_name(rules: TextRules) -> dict[tuple[str, ...], list[str]]:
    return {path: _rules(field) for path, _, field in named_fields(rules.columns)}


def _quote(delimiter: str) -> str:
    return json.dumps(delimiter, ensure_ascii=False)
