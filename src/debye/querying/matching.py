"""Which records of several sources are about the same thing."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from debye.model.errors import QueryError
from debye.model.records import Record

# A rival this near the best, or a likeness this near the least allowed, makes a match doubtful.
_CLOSE = 0.05
_MOST_COMPARISONS = 500_000_000
_DECIMAL_SIGN = re.compile(r"(?<=\d)[.,](?=\d)")
_FIGURES = re.compile(r"[\d·]+|\b(?:i{2,3}|iv|vi{0,3}|ix)\b")


class Key(NamedTuple):
    exact: tuple[str, ...]
    fuzzy: str


@dataclass(eq=False)
class Thing:
    """Each source's records of it, and how alike the key was if it was not the same."""

    key: Key
    records: dict[str, list[Record]]
    likeness: dict[str, float] = field(default_factory=dict)


class Doubtful(NamedTuple):
    source: str
    record: Record
    other: Thing
    likeness: float
    is_joined: bool
    reason: str


class Matcher:
    """Sources are added in turn. A thing takes one key from each, the most alike first."""

    def __init__(self, exact: Sequence[str], fuzzy: Sequence[str], least: float) -> None:
        self._exact, self._fuzzy, self._least = exact, fuzzy, least
        self.things: list[Thing] = []
        self.doubts: list[Doubtful] = []
        self._by_key: dict[Key, Thing] = {}

    def add(self, source: str, records: Sequence[Record]) -> None:
        groups: dict[Key | int, list[Record]] = {}
        for at, record in enumerate(records):
            groups.setdefault(self._key(record) or at, []).append(record)
        strangers: dict[Key, list[Record]] = {}
        for key, own in groups.items():
            if isinstance(key, Key) and key in self._by_key:
                self._by_key[key].records.setdefault(source, []).extend(own)
            elif isinstance(key, Key):
                strangers[key] = own
        joined = set(self._join_alike(source, strangers)) if self._fuzzy else set()
        for key, own in groups.items():
            if not isinstance(key, Key):
                self.things.append(Thing(Key((), ""), {source: own}))
            elif key in strangers and key not in joined:
                self.things.append(self._by_key.setdefault(key, Thing(key, {source: own})))

    def _key(self, record: Record) -> Key | None:
        """A record that lacks a part of its key is like no other."""
        if any(record.get(name) is None for name in (*self._exact, *self._fuzzy)):
            return None
        fuzzy = " ".join(_plain(_spelled(record[name])) for name in self._fuzzy)
        return Key(tuple(_spelled(record[name]) for name in self._exact), fuzzy)

    def _join_alike(self, source: str, strangers: Mapping[Key, list[Record]]) -> Iterator[Key]:
        offers = sorted(self._offers(source, strangers), key=lambda offer: -offer[0])
        claims: dict[Thing, list[float]] = {}
        for likeness, _, thing, _ in offers:
            claims.setdefault(thing, []).append(likeness)
        for likeness, key, thing, rival in offers:
            others = [rival, *(own for at, own in enumerate(claims[thing]) if at != claims[thing].index(likeness))]
            if likeness < self._least:
                objection = "the keys are not quite alike enough"
            elif sorted(_FIGURES.findall(key.fuzzy)) != sorted(_FIGURES.findall(thing.key.fuzzy)):
                objection = "the numbers in the keys differ"
            else:
                objection = "another match is about as good" if max(others) > likeness - _CLOSE else ""
            if objection or likeness < self._least + _CLOSE:
                reason = objection or "the keys are only just alike enough"
                self.doubts.append(Doubtful(source, strangers[key][0], thing, likeness, not objection, reason))
            if not objection:
                thing.records[source], thing.likeness[source] = strangers[key], likeness
                yield key

    def _offers(self, source: str, strangers: Mapping[Key, object]) -> Iterator[tuple[float, Key, Thing, float]]:
        """For each key, the thing most like it that the source has not yet, and how alike the next is."""
        from rapidfuzz import fuzz, process

        blocks: dict[tuple[str, ...], list[Thing]] = {}
        for thing in self._by_key.values():
            if source not in thing.records:
                blocks.setdefault(thing.key.exact, []).append(thing)
        if sum(len(blocks.get(key.exact, ())) for key in strangers) > _MOST_COMPARISONS:
            raise QueryError(
                f"Matching {source} takes over {_MOST_COMPARISONS:,} comparisons. Add an exact key column."
            )
        texts = {exact: [_in_order(thing.key.fuzzy) for thing in things] for exact, things in blocks.items()}
        floor = 100 * (self._least - 2 * _CLOSE)
        for key in strangers:
            found = process.extract(
                _in_order(key.fuzzy), texts.get(key.exact, []), scorer=fuzz.ratio, limit=2, score_cutoff=floor
            )
            if found:
                yield found[0][1] / 100, key, blocks[key.exact][found[0][2]], found[1][1] / 100 if found[1:] else 0.0


def _spelled(value: object) -> str:
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)


def _plain(text: str) -> str:
    """Without case, accents or punctuation. In other scripts than Latin, a mark is part of the word."""
    signs = (
        sign
        for sign in unicodedata.normalize("NFKD", _DECIMAL_SIGN.sub("·", text.casefold()))
        if not "\u0300" <= sign <= "\u036f"
    )
    spaced = "".join(
        sign if unicodedata.category(sign)[0] in "LNM" or sign in "+#·" else " " for sign in signs if sign not in "'’"
    )
    return " ".join(spaced.split()) or text


def _in_order(text: str) -> str:
    return " ".join(sorted(text.split()))
