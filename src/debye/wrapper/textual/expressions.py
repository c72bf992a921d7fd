"""DEByE's attribute-value patterns: regular expressions whose first group is the value. RE2 runs them."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from debye.model.extras import needs

_AHEAD = b"debye_ahead"
_LONGEST_REASON = 80
_MOST_MEMORY = 2 << 20
_PIECE = re.compile(r"\\Q.*?(?:\\E|\Z)|\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]])*+\]?|\(\?=|.", re.DOTALL)
_CONTINUATION = bytes(range(0x80, 0xC0))


@lru_cache(maxsize=128)
def compiled(pattern: str) -> Any:
    """Raises ValueError with the reason if the pattern cannot be used."""
    with needs("classic", "The context method"):
        import re2
    options = re2.Options()
    options.log_errors, options.max_mem = False, _MOST_MEMORY
    try:
        expression = re2.compile(encoded(_with_plain_ending(pattern)), options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        limit = "; only a positive look-ahead that ends the pattern is supported" * bool(
            re.search(r": \(\?[=!<]", reason)
        )
        raise ValueError(reason[:_LONGEST_REASON] + limit) from error
    if not expression.groups or expression.groupindex.get(_AHEAD) == 1:
        raise ValueError("it has no group in round brackets for the value")
    return expression


def _with_plain_ending(pattern: str) -> str:
    """RE2 cannot look ahead, so a final look-ahead becomes a group, at whose start the next search begins."""
    pieces, depth, opening = _PIECE.findall(pattern), 0, 0
    for index, piece in enumerate(pieces):
        opening = opening if depth else index
        depth += (piece in ("(", "(?=")) - (piece == ")")
    if pieces and pieces[opening] == "(?=":
        pieces[opening] = f"(?P<{_AHEAD.decode()}>"
    return "".join(pieces)


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def spans(pattern: str, content: bytes, check: Callable[[], None] = lambda: None) -> Iterator[tuple[int, int]]:
    """Each value's span, in characters. RE2 gets bytes, because it would encode a text again for each search."""
    expression, position, counted, characters = compiled(pattern), 0, 0, 0
    ahead = expression.groupindex.get(_AHEAD)
    check()
    while position < len(content) and (match := expression.search(content, position)):
        start, end = match.span(1)
        if start < end:
            first = characters + len(content[counted:start].translate(None, _CONTINUATION))
            counted, characters = end, first + len(content[start:end].translate(None, _CONTINUATION))
            yield first, characters
        resumption = match.start(ahead) if ahead and match.start(ahead) >= 0 else match.end()
        position = max(resumption, match.start() + 1)
        check()
