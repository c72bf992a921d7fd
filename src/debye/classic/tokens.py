"""The tokens around a value, each as a piece of a regular expression, and the expression for the value itself."""

import re
from collections.abc import Sequence

from debye.classic.finding import TAG, Finder, Spot

_WINDOW = 1_500
_SIGNS = r"(?P<space>[ \t\n\f]+)|(?P<number>[0-9]+)|[^\W0-9]+|."
# Of a tag's attributes only the class is kept, since the others tend to differ from record to record.
_IN_TAG = re.compile(
    rf"""</?\w+|(?i:class=(?:"[^"<>]*"|'[^'<>]*'))|(?P<value>="[^"<>]*"|='[^'<>]*'|=[^\s"'<>]+)|{_SIGNS}"""
)
_IN_HTML = re.compile(rf"""(?P<tag></?[a-zA-Z][^<>]*>)|&#?\w+;|(?P<value>(?<!class)="[^"<>]*")|{_SIGNS}""")
_IN_TEXT = re.compile(r"(?P<gap>[ \t]+)|(?P<number>[0-9]+)|[^\W0-9]+|.", re.DOTALL)
_NUMBER = r"[0-9]+(?:[.,][0-9]+)*"
SPACE = r"\s*"
_LINE_START = r"(?:\A|\n)"
_GENERAL = {"space": SPACE, "gap": r"[ \t]+", "number": "[0-9]+"}
_ATTRIBUTE = {'"': '="[^"]*"', "'": "='[^']*'"}


def _piece(token: re.Match[str]) -> str:
    if token.lastgroup == "tag":
        return "".join(map(_piece, _IN_TAG.finditer(token[0])))
    if token.lastgroup == "value":
        return _ATTRIBUTE.get(token[0][1], r"=[^\s>]*")
    return _GENERAL.get(token.lastgroup or "") or "".join(map(_literal, token[0]))


def _literal(sign: str) -> str:
    if not sign.isprintable():
        return r"\n" if sign == "\n" else rf"\x{{{ord(sign):x}}}"
    return f"\\{sign}" if sign in r"\.+*?()|[]{}^$" else sign


def context(page: Finder, spot: Spot) -> tuple[list[str], list[str]]:
    """The tokens before and after, from the value outwards. In HTML, white space goes with the token beyond it."""
    tokens, text = _IN_HTML if page.is_html else _IN_TEXT, page.text
    before = [_piece(token) for token in tokens.finditer(text, max(0, spot.start - _WINDOW), spot.start)]
    if not page.is_html:
        # The first line starts as the others do.
        before = [_LINE_START if piece == r"\n" else piece for piece in [r"\n"] * (spot.start <= _WINDOW) + before]
    before = [r"\A"] * (spot.start <= _WINDOW) + before
    after = [_piece(token) for token in tokens.finditer(text, spot.end, spot.end + _WINDOW)]
    after += [r"\z"] * (spot.end + _WINDOW >= len(text))
    padding = SPACE * page.is_html
    return _joined(before[::-1], padding, "{1}{0}"), _joined(after, padding, "{0}{1}")


def _joined(pieces: list[str], space: str, layout: str) -> list[str]:
    tokens = []
    for piece in pieces:
        if piece != SPACE:
            tokens.append(layout.format(space, piece))
        space = SPACE * (piece == SPACE)
    return tokens


def value_expression(shown: Sequence[tuple[Finder, Spot]]) -> str:
    """A number, or else text that holds no more kinds of markup than the column's examples do."""
    texts = [page.text[spot.start : spot.end] for page, spot in shown]
    if all(re.fullmatch(_NUMBER, text) for text in texts):
        return _NUMBER
    is_html, is_in_markup = shown[0][0].is_html, all(spot.is_in_markup for _, spot in shown)
    stops = ['"', "<", ">"] if is_in_markup else ["<"] if is_html else ["\n"]
    tags = sorted({name for text in texts for _, name in TAG.findall(text)}) if is_html and not is_in_markup else []
    kept = [stop for stop in stops if not any(stop in (TAG.sub("", text) if tags else text) for text in texts)]
    sign = f"[^{''.join(map(_literal, kept))}]" if kept else "(?s:.)"
    return rf"(?:{sign}|</?(?:{'|'.join(tags)})\b[^>]*>)+?" if tags else f"{sign}+?"
