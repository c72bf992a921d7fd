"""When a typed value and a page's text count as the same."""

import unicodedata
from functools import lru_cache

INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad"
_PLAIN = str.maketrans("‘’‚′ʼ“”„″‐‑‒–—−İ", "'''''\"\"\"\"------i", INVISIBLE)


def fold(text: str) -> str:
    """No white space, case or typographic quotes. Each visible character stays one, so offsets can be traced."""
    compact = "".join(text.split())
    return compact.lower() if compact.isascii() else compact.translate(_PLAIN).lower().replace("ς", "σ")


def spellings(value: str) -> list[str]:
    """The folded forms in which a page may hold a value."""
    forms = [value, unicodedata.normalize("NFC", value), unicodedata.normalize("NFD", value)]
    return [form for form in dict.fromkeys(map(fold, forms)) if form]


def same(first: str, second: str) -> bool:
    return first == second or canonical(first) == canonical(second)


@lru_cache(maxsize=1 << 14)
def canonical(value: str) -> str:
    return fold(unicodedata.normalize("NFC", value))


def unfold(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The span in a text of a span in its folded form."""
    kept = _kept(text)
    if not 0 <= start < end <= len(kept):
        return None
    return 0 if start == 0 else kept[start], len(text) if end == len(kept) else kept[end - 1] + 1


@lru_cache(maxsize=256)
def _kept(text: str) -> list[int]:
    return [index for index, sign in enumerate(text) if not sign.isspace() and sign not in INVISIBLE]
