"""A column that is being looked for, and what its old values and labels say of new ones."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from debye.checking.fit import Likelihood, Typicality
from debye.learning.placement.naming import named_in
from debye.learning.ranking.evidence import total
from debye.repairing.known import plain
from debye.wrapper.conditions import label
from debye.wrapper.patterns import Column
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.sighting import Context

_WORD = re.compile(r"[^\W\d_]{2,}")
_LABEL_TESTS = ("label", "header", "headers", "side", "after", "inside", "under")
_LONGEST_LABEL = 30
_TELLING_LENGTH = 6
_WORDS_READ = 200


@dataclass(eq=False)
class Sought:
    """`name` is dotted, and `key` is the part of it below the column's table. `known` are its earlier values.

    `per_page` is how many values a page had, and `length` how many a record had, where that is known.
    `is_faulted` says that the check has a finding about it. `marks` are those of the elements that were around it.
    The `overlapping` columns used to share text with it.
    """

    name: str
    key: str
    old: Column
    profile: ColumnProfile
    known: Sequence[str] = ()
    per_page: float = 0.0
    length: float = 0.0
    is_faulted: bool = False
    marks: frozenset[str] = frozenset()
    overlapping: Collection[str] = ()
    others: list["Sought"] = field(default_factory=list, repr=False)

    @property
    def many(self) -> bool:
        return self.old.many or self.old.joined

    @property
    def usual_fill(self) -> float:
        return min(1.0, self.profile.filled / max(1, self.profile.records))

    @cached_property
    def is_wordy(self) -> bool:
        return 2 * self.profile.traits.get("kind", {}).get("words", 0) > self.profile.values

    @cached_property
    def typicality(self) -> Typicality:
        return Typicality(self.profile)

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(self.profile)

    @cached_property
    def labels(self) -> set[str]:
        tests = (one for pattern in self.old.patterns for one in pattern.where if not one.negated)
        spelled = (label(one.text) for one in tests if one.test in _LABEL_TESTS)
        then = self.profile
        # What stood before a single value may have been data itself.
        return {then.label if then.filled > 1 or then.is_label_marked else "", then.header, *spelled} - {""}

    @cached_property
    def vocabulary(self) -> set[str]:
        return set(map(plain, self.known))

    @cached_property
    def _words(self) -> set[str]:
        return {word for value in set(self.known) for word in _WORD.findall(value[:_WORDS_READ].lower())}

    def familiarity(self, values: Sequence[str]) -> float:
        """The share of the different values that are known, of which a short one may be by chance."""
        if not self.known:
            return 0.0
        own = set(map(plain, values))
        return sum(min(1, len(value) / _TELLING_LENGTH) for value in own & self.vocabulary) / len(own)

    def known_words(self, values: Sequence[str]) -> float:
        words = {word for value in values for word in _WORD.findall(value[:_WORDS_READ].lower())}
        return len(words & self._words) / len(words) if words else 0.0

    def sameness(self, values: Sequence[str]) -> float:
        """From -1 to 1: how much more the values repeat than the column's did."""
        then = self.profile
        if len(values) < 2 or then.values < 2:
            return 0.0
        expected = (min(then.distinct, len(values)) - 1) / (min(then.values, len(values)) - 1)
        now = (len(set(values)) - 1) / (len(values) - 1)
        return 1 - now / expected if now < expected * then.distinct / then.values else min(0.0, expected - now)

    def label_evidence(self, contexts: Sequence[Context]) -> dict[str, float]:
        """What the words before the values, their header and their class say."""
        each = [self.words_evidence(one.label, one.header, one.mark, one.name) for one in contexts]
        return {name: amount / len(each) for name, amount in total(each).items()}

    def words_evidence(self, before: str, header: str, mark: str, itemprop: str) -> dict[str, float]:
        then, words, own = self.profile, {before, header} - {""}, self.name.rpartition(".")[2]
        evidence = {
            "element: named like the column": _overlap(own, f"{mark.partition('.')[2]} {itemprop}"),
            "element: the same tag": float(_tag(mark) == _tag(then.mark)),
        }
        if then.mark not in (mark, "") and self.marks:
            evidence["element: was there before" if mark in self.marks else "element: new"] = 1.0
            evidence["element: a column's"] = float(any(mark == other.profile.mark for other in self.others))
        if not mark.isalnum():
            evidence["element: the same class"] = float(mark == then.mark)
            evidence["element: another column's class"] = float(
                mark != then.mark and any(mark == other.profile.mark for other in self.others)
            )
        if not self.labels.isdisjoint(words):
            return evidence | {"label: the same": 1.0}
        short = [text for text in words if len(text) < _LONGEST_LABEL]
        return evidence | {
            "label: lost": float(bool(self.labels)),
            "label: stood beside its own": float(not words.isdisjoint(then.other_labels)),
            "label: another column's": float(any(not words.isdisjoint(other.labels) for other in self.others)),
            "label: like the name or the old one": max(
                (_overlap(name, text) for name in (own, *self.labels) for text in short), default=0.0
            ),
        }


def _overlap(name: str, text: str) -> float:
    forward = named_in((name,), text)
    return forward and forward * (1 + named_in((text,), name)) / 2


def _tag(mark: str) -> str:
    return mark.partition(".")[0].partition("#")[0]
