"""Python expressions, laid out as a formatter would. Text enters code through `literal` and `Names` only."""

import builtins
import keyword
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from debye.exporting.bundling import is_taken

# It leaves room for the indent of a class and a method.
_WIDTH = 112
INDENT = "    "
# The variables of the code that is written.
_OURS = frozenset(
    """html url page base record records item row outer node piece extract response self number values""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Group:
    """On one line if it fits, and else with each part on its own. `bare` brackets are written only then."""

    opening: str
    parts: Sequence["Code"]
    closing: str
    separator: str = ","
    bare: bool = False

    def __str__(self) -> str:
        inside = f"{self.separator} ".join(map(str, self.parts))
        return inside if self.bare else self.opening + inside + self.closing


Code = str | Group


def literal(text: str) -> str:
    """`repr` escapes all that is not printable. Double quotes are the more usual."""
    spelled = repr(text)
    return f'"{spelled[1:-1]}"' if '"' not in text else spelled


def call(function: str, *arguments: Code) -> Group:
    only = arguments[0] if len(arguments) == 1 else None
    if isinstance(only, Group) and only.opening == "(" and not only.separator and not only.bare:
        return Group(f"{function}(", only.parts, ")", "")
    if isinstance(only, Group) and only.opening in "{[":
        return Group(f"{function}({only.opening}", only.parts, f"{only.closing})", only.separator)
    return Group(f"{function}(", arguments, ")")


def generator(*clauses: Code) -> Group:
    return Group("(", clauses, ")", "")


def either(options: Sequence[Code]) -> Code:
    if len(options) == 1:
        return options[0]
    return Group("(", [options[0], *(affixed("or ", option) for option in options[1:])], ")", "", bare=True)


def affixed(prefix: str, code: Code, suffix: str = "") -> Code:
    if isinstance(code, str):
        return prefix + code + suffix
    if code.bare:
        return Group(prefix, [code], suffix, "")
    return Group(prefix + code.opening, code.parts, code.closing + suffix, code.separator)


def lay_out(code: Code, depth: int, suffix: str = "", *, broken: bool = False) -> list[str]:
    indent = INDENT * depth
    if isinstance(code, str) or (not broken and len(indent + str(code) + suffix) <= _WIDTH):
        return [f"{indent}{code}{suffix}"]
    if len(code.parts) == 1 and isinstance(inner := code.parts[0], Group) and inner.bare:
        code = Group(code.opening + inner.opening, inner.parts, inner.closing + code.closing, "")
    parts = [line for part in code.parts for line in lay_out(part, depth + 1, code.separator)]
    return [indent + code.opening, *parts, indent + code.closing + suffix]


def is_free(name: str) -> bool:
    is_reserved = keyword.iskeyword(name) or hasattr(builtins, name) or name in _OURS or is_taken(name)
    return name.isidentifier() and not is_reserved


class Names:
    """Distinct identifiers that recall the names of columns."""

    def __init__(self) -> None:
        self._given: set[str] = set()

    def new(self, template: str, words: Sequence[str]) -> str:
        # Python takes names that differ only in compatibility forms for one.
        stem = unicodedata.normalize("NFKC", "_".join(words).lower())
        stem = "".join(sign if f"a{sign}".isidentifier() and sign.isalnum() else "_" for sign in stem)
        stem = unicodedata.normalize("NFKC", re.sub("_+", "_", stem)[:40].strip("_")) or "column"
        name, number = template.format(stem), 1
        while name in self._given or not is_free(name):
            number += 1
            name = template.format(f"{stem}_{number}")
        self._given.add(name)
        return name
