"""Splitting the texts of one slot at the tokens that they all have: "by Ada Quill (1990)" holds two fields."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from debye.pages.shapes import UNSPACED, shape
from debye.unaided.value_kinds import is_date, kind_of_values
from debye.wrapper.cuts import After, Before, Cut, Match, Pieces, Words, cut_values, first_values

# Signs inside a number, a word or an address are no tokens, and a currency belongs to its amount.
_TOKEN = re.compile(
    rf"\w+://\S+|[$€£¥]?\d+(?:[.,:/-]\d+)*%?|[{UNSPACED}]+|[^\W\d{UNSPACED}]\w*(?:['’.@&/-]\w+)*|--+|\S"
)
_SEPARATORS = frozenset("|,;:-–—·•/()[]（）：、") | {"--"}
_BRACKETS = frozenset("()[]（）")
_NUMBER_AND_UNIT = re.compile(r"\d+(?:[.,]\d+)* ?([^\W\d]+)\.?")
_PRICE = re.compile(r"([$€£¥]) ?\d[\d.,]*")
_COMMAS = Pieces((", ",))
_AGREEMENT = 0.9
_MOST_PIECES = 8
_TEXTS_COMPARED = 300


class Piece(NamedTuple):
    """The cuts that give it, and the constant text on each side."""

    cut: tuple[Cut, ...]
    before: str = ""
    after: str = ""


def pieces_of(texts: Sequence[str]) -> list[Piece]:
    """With the whole text first, unless what is cut off is plainly a label or punctuation."""
    texts = list(dict.fromkeys(texts))[:_TEXTS_COMPARED]
    whole = _trimmed(Piece(()), texts, is_cautious=True)
    found = list(dict.fromkeys(_split(whole, texts, _MOST_PIECES))) if len(texts) > 2 else []
    if len(found) == 1 and found[0].before.startswith(",") and texts[0].startswith(","):
        return found  # a text that opens with a comma is the rest of a sentence, and no value
    return [whole, *(piece for piece in found[:_MOST_PIECES] if piece.cut != whole.cut)]


def _split(piece: Piece, texts: list[str], depth: int) -> Iterator[Piece]:
    untrimmed = _values(piece, texts)
    if unit := _unit(untrimmed):
        yield Piece((*piece.cut, Match("number")), piece.before, unit)
        return
    if sign := _currency(untrimmed):
        yield from (piece, Piece((*piece.cut, After(sign)), sign, piece.after))
        return
    if is_date(untrimmed) and (halves := _around_a_time(untrimmed)):
        yield from (piece, *(Piece((*piece.cut, words)) for words in halves))
        return
    piece = _trimmed(piece, texts, is_cautious=False)
    values = _values(piece, texts)
    if len(set(values)) < 2:
        return
    is_divisible = depth and not is_date(values) and not _is_list(values)
    mark, halves = (_separator(values), _around_a_figure(values)) if is_divisible else (None, [])
    if mark and not (halves and mark.strip().isalpha()):
        yield from _split(Piece((*piece.cut, Before(mark)), piece.before, mark), texts, depth - 1)
        yield from _split(Piece((*piece.cut, After(mark)), mark, piece.after), texts, depth - 1)
        return
    yield Piece((*piece.cut, _COMMAS), *piece[1:]) if _is_list(values) else piece
    for half in (Piece((*piece.cut, words)) for words in halves):
        yield from [half, *_split(half, texts, depth - 1)] if mark else [half]


def _values(piece: Piece, texts: list[str]) -> list[str]:
    return [value for value in first_values(piece.cut, texts) if value]


def _around_a_figure(values: list[str]) -> list[Words]:
    """A first or last word that always has one shape of figures, such as a time, is a field of its own."""
    lists = [value.split() for value in values]
    for at, halves in ((-1, [Words(1, -2), Words(-1, -1)]), (0, [Words(1, 1), Words(2, -1)])):
        usual, count = Counter(shape(own[at]) if len(own) > 1 else "" for own in lists).most_common(1)[0]
        if "9" in usual and "a" not in usual and len(usual) > 1 and count >= _AGREEMENT * len(values):
            return halves
    return []


def _around_a_time(values: list[str]) -> list[Words]:
    """A date, and the time of day after it."""
    for count in (2, 1):
        if kind_of_values([" ".join(value.split()[-count:]) for value in values]) == "time":
            return [Words(1, -count - 1), Words(-count, -1)]
    return []


def _currency(values: list[str]) -> str:
    signs = {found[1] if (found := _PRICE.fullmatch(value)) else "" for value in values}
    return signs.pop() if len(signs) == 1 else ""


def _is_list(values: list[str]) -> bool:
    """Names or categories between commas: a varying number of short items, which recur."""
    lists = [cut_values([_COMMAS], value) for value in values]
    items = [item for own in lists for item in own]
    is_varied = len(set(map(len, lists))) > 1 and sum(len(own) > 1 for own in lists) >= 0.2 * len(lists)
    return is_varied and fmean(map(len, items)) < 25 and len(set(items)) < 0.75 * len(items)


def _unit(values: list[str]) -> str:
    """The word after each number. As a constant to cut at, it would miss "1 point" among the "points"."""
    units = [found[1] for value in values if (found := _NUMBER_AND_UNIT.fullmatch(value))]
    is_one = len({unit.removesuffix("s") for unit in units}) == 1
    return max(units, key=len) if is_one and len(units) >= 0.8 * len(values) else ""


def _trimmed(piece: Piece, texts: list[str], is_cautious: bool) -> Piece:
    values = _values(piece, texts)
    if len(set(values)) < 2:
        return piece
    prefix, suffix = _affix(values, at_start=True), _affix(values, at_start=False)
    if is_cautious:
        prefix = re.sub(r"[^:：]*$", "", prefix) or (prefix if _is_punctuation(prefix, suffix) else "")
        suffix = suffix if _is_punctuation(suffix, prefix) else ""
    elif suffix == "." and not all(value[-2:-1].isdigit() for value in values):
        suffix = ""
    cuts: list[Cut] = [After(prefix)] if prefix else []
    cuts += [Before(suffix, nth=-1)] if suffix else []
    return Piece((*piece.cut, *cuts), prefix or piece.before, suffix or piece.after)


def _is_punctuation(affix: str, opposite: str) -> bool:
    """A bracket is punctuation only if its partner is cut too."""
    signs = set(affix.replace(" ", ""))
    return signs <= _SEPARATORS and (signs.isdisjoint(_BRACKETS) or not _BRACKETS.isdisjoint(opposite))


def _affix(values: list[str], at_start: bool) -> str:
    """The longest run of tokens, with no figure among them, that nearly all the values begin or end with."""
    counts = Counter[str]()
    for value in values:
        tokens = list(_TOKEN.finditer(value))
        for token in (tokens if at_start else tokens[::-1])[: min(8, len(tokens) - 1)]:
            if any(map(str.isdigit, token[0])) and not value[token.end() :].startswith(":"):
                break
            counts[value[: token.end()] if at_start else value[token.start() :]] += 1
    return max((affix for affix, count in counts.items() if count >= _AGREEMENT * len(values)), key=len, default="")


def _separator(values: list[str]) -> str | None:
    """A token that nearly all the values have equally often, with the spaces around it."""
    tallies: dict[str, Counter[int]] = {}
    is_long = fmean(map(len, values)) > 100
    for value in values:
        inner = list(_TOKEN.finditer(value))[1:-1]
        marks = Counter(
            " " * (value[token.start() - 1] == " ") + token[0] + " " * (value[token.end()] == " ")
            for token in inner
            if (token[0] in _SEPARATORS or token[0].isalpha()) and not (is_long and token[0] not in "(|:—")
        )
        for mark, count in marks.items():
            tallies.setdefault(mark, Counter())[count] += 1
    options = [
        (tally.total(), mark.strip() in _SEPARATORS, -fmean(value.find(mark) for value in values), mark)
        for mark, tally in tallies.items()
        if tally.total() >= _AGREEMENT * len(values) and max(tally.values()) >= 0.7 * len(values)
    ]
    return max(options)[-1] if options else None
