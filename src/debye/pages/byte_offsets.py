"""From offsets in a page's decoded text to offsets in its bytes."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from debye.pages.html import MARKS, codec_of

_LONGEST_SEQUENCE = 8  # a character, and an escape sequence before it


def byte_offsets(content: str | bytes, charset: str | None, offsets: Iterable[int]) -> dict[int, int]:
    """A page given as text counts as UTF-8.

    A browser's codecs only decode, so each offset is found as the shortest stretch of bytes that gives the text.
    """
    if isinstance(content, str):
        content, charset = content.encode("utf-8", "surrogatepass"), "utf-8"
    codec = codec_of(content, charset)
    position = next((len(mark) for mark in MARKS if content.startswith(mark)), 0)
    text, done = content[position:].decode(codec, "replace"), 0
    # Where the decoded text is one shorter, for each CRLF.
    joins = [match.start() - number for number, match in enumerate(re.finditer("\r\n", text))]
    found = {}
    for offset in sorted(offsets):
        end = offset + bisect_left(joins, offset)
        found[offset] = position + _length(content, position, codec, text[done:end])
        # Escape sequences make a byte's meaning depend on those before it.
        if "2022" not in codec:
            position, done = found[offset], end
    return found


def _length(content: bytes, start: int, codec: str, text: str) -> int:
    def decoded(length: int) -> str:
        return content[start : start + length].decode(codec, "replace")

    if decoded(len(text)) == text:
        return len(text)
    least = bisect_left(range(_LONGEST_SEQUENCE * len(text)), len(text), key=lambda length: len(decoded(length)))
    return next((length for length in range(least, least + _LONGEST_SEQUENCE) if decoded(length) == text), least)
