"""Writing CSS selectors."""

import re
from functools import lru_cache
from typing import NamedTuple

_UNSAFE_IN_NAME = re.compile(r"^-?\d|^-$|[^\w-]", re.ASCII)
_UNSAFE_IN_STRING = re.compile(r'["\\\x00-\x1f\x7f]')


class Step(NamedTuple):
    """A demand on the element (level 0), its parent (level 1), and so on."""

    level: int
    tag: str = ""
    test: str = ""


def _escape(match: re.Match[str]) -> str:
    plain = (sign if sign > "\x9f" else f"\\{sign}" if _is_mark(sign) else f"\\{ord(sign):x} " for sign in match[0])
    return "".join(plain)


def _is_mark(sign: str) -> bool:
    return sign.isprintable() and not sign.isalnum()


@lru_cache(maxsize=4096)
def name(text: str) -> str:
    return _UNSAFE_IN_NAME.sub(_escape, text)


def attribute(key: str, operator: str = "", value: str = "") -> str:
    if not operator:
        return f"[{name(key)}]"
    return f'[{name(key)}{operator}"{_UNSAFE_IN_STRING.sub(_escape, value)}"]'


@lru_cache(maxsize=1 << 14)
def chain(*steps: Step) -> str:
    compounds = []
    for level in range(max(step.level for step in steps), -1, -1):
        here = [step for step in steps if step.level == level]
        tests = sorted({step.test for step in here}, key=lambda test: (test.startswith(":"), test))
        compounds.append(max((step.tag for step in here), default="") + "".join(tests) or "*")
    return " > ".join(compounds)
