"""A column that is being looked for, and the rules that might fill it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import log
from statistics import fmean

from msgspec.structs import replace

from debye.checking.fit import Typicality
from debye.indexing.folding import fold
from debye.learning.placement.naming import named_in
from debye.repairing.roles import Role, Roles
from debye.wrapper.cuts import After, Before, Cut, cut_values
from debye.wrapper.patterns import Column, Pattern
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.sighting import Context, spread

_CHILD_STEP = re.compile(r"(?: > \*)* > ")
_MEMBERS_READ = 8
_ROLES_TRIED = 24
_PLAIN_READINGS = ("text", "own text", "next text")
Reading = tuple[str, tuple[Cut, ...]]


@dataclass(eq=False)
class Sought:
    """`old` is its rule so far, and `learned` those from known records. `per_page` is how many values pages had."""

    name: str
    old: Column
    learned: list[Column]
    profile: ColumnProfile
    vocabulary: set[str]
    per_page: float | None
    roles: Roles
    texts: dict[Reading, dict[int, list[str]]] = field(repr=False)

    @cached_property
    def typicality(self) -> Typicality:
        return Typicality(self.profile)

    @cached_property
    def labels(self) -> set[str]:
        tests = ("label", "header", "after")
        spelled = (one.text for pattern in self.old.patterns for one in pattern.where if one.test in tests)
        return {self.profile.label, self.profile.header, *(text.casefold().strip(": ") for text in spelled)} - {""}

    def labelling(self, context: Context) -> float:
        """Up to 1: how well the words before a value, or its header or class, name this column. -1 if another."""
        words = [text for text in (context.label, context.header) if text]
        if self.labels.intersection(words):
            return 1.0
        if not set(words).isdisjoint(self.profile.other_labels):
            return -1.0
        short = [text for text in words if len(text) < 30]
        names = [self.name.rpartition(".")[2], *self.labels]
        by_words = max((_overlap(name, text) for name in names for text in short), default=0.0)
        # A class has more to say where there is no old rule to go by.
        by_class = _overlap(names[0], context.mark.partition(".")[2] + " " + context.name)
        return max(0.7 * by_words, (0.3 if self.old.patterns else 0.6) * by_class)

    def variety(self, values: Sequence[str]) -> float:
        """1, or less if the column varied and these do not."""
        if len(values) < 2 or self.profile.distinct < min(3, self.profile.values):
            return 1.0
        expected = min(1.0, self.profile.distinct / min(self.profile.values, max(len(values), self.profile.distinct)))
        return min(1.0, 0.4 + (len(set(values)) - 1) / (len(values) - 1) / expected)

    def familiarity(self, values: Sequence[str]) -> float:
        """The share of the different values that are known, of which a short one may be by chance."""
        return fmean(min(1, len(value) / 6) * (value in self.vocabulary) for value in set(map(fold, values)))

    @cached_property
    def offers(self) -> list[Column]:
        """The likeliest rules by the look of the whole pages, before anything is known of the records."""
        promising = sorted(self._promising(), key=lambda pair: -pair[0])[:_ROLES_TRIED]
        patterns = [pattern for _, pattern in promising]
        # The old conditions may hold as they are, on other elements.
        conditions = dict.fromkeys(old.where for old in self.old.patterns if old.where)
        patterns += [replace(p, where=where) for where in conditions for p in patterns[:10] if not p.where]
        patterns += [replace(old, select=_last_tag(old.select)) for old in self.old.patterns if old.where]
        new = [replace(self.old, patterns=(pattern,)) for pattern in patterns]
        return list(dict.fromkeys(rule for rule in (self.old, self.loosened, *self.learned, *new) if rule.patterns))

    @cached_property
    def loosened(self) -> Column:
        """The old rule, with room for new elements between its steps."""
        return replace(self.old, patterns=tuple(map(loosen, self.old.patterns)))

    @cached_property
    def worded_cuts(self) -> set[tuple[Cut, ...]]:
        """The old cuts that look for a word, which is as good as a label."""
        cuts = (pattern.cut for pattern in self.old.patterns)
        return {own for own in cuts if any(_is_at_a_word(cut) for cut in own)}

    @cached_property
    def _readings(self) -> list[Reading]:
        old = [(pattern.read, pattern.cut) for column in (self.old, *self.learned) for pattern in column.patterns]
        if "address" in self.profile.traits.get("kind", {}):
            return list(dict.fromkeys([*old, ("@href", ()), ("@src", ()), ("text", ())]))
        # Markup that changes around a text leaves the cuts in it as they were.
        cuts = dict.fromkeys([*(cut for read, cut in old if not read.startswith("@")), ()])
        return list(dict.fromkeys([*old, *((read, cut) for cut in list(cuts)[-3:] for read in _PLAIN_READINGS)]))

    def _promising(self) -> Iterator[tuple[float, Pattern]]:
        pages = len(self.roles.site.documents)
        for role in self.roles.all:
            members = spread(role.members, _MEMBERS_READ)
            best, reading, share = 0.0, None, 0.0
            for option in self._readings:
                own = [self._values(option, at) for at in members]
                if values := [value for cell in own for value in cell[: 3 if self.old.many else 1]]:
                    filled = sum(map(bool, own)) / len(own)
                    merit = (self.typicality(values) + self.familiarity(values)) * self.variety(values) * filled**0.2
                    merit += 0.4 * (option[1] in self.worded_cuts)
                    if merit > best + 0.02:
                        best, reading, share = merit, option, filled
            if reading and best > 0.2:
                count = len(role.members) * share / pages
                off = abs(log(count / self.per_page)) if self.per_page else max(0.0, -log(count))
                merit = best + 0.6 * self.labelling(self.roles.context(members[-1])) - 0.12 * min(off, 4) - _cost(role)
                yield merit, replace(role.pattern, read=reading[0], cut=reading[1])

    def _values(self, reading: Reading, at: int) -> list[str]:
        known = self.texts.setdefault(reading, {})
        if at not in known:
            text = self.roles.site.text(at, reading[0])
            known[at] = (
                cut_values(reading[1], text) if text and (reading[1] or reading[0] == "lines") else [text][: bool(text)]
            )
        return known[at]


def loosen(pattern: Pattern) -> Pattern:
    return replace(pattern, select=_CHILD_STEP.sub(" ", pattern.select))


def _is_at_a_word(cut: Cut) -> bool:
    return isinstance(cut, After | Before) and not cut.optional and sum(map(str.isalpha, cut.mark)) > 2


def _overlap(name: str, text: str) -> float:
    forward = named_in((name,), text)
    return forward and forward * (0.6 + 0.4 * named_in((text,), name))


def _cost(role: Role) -> float:
    return 0.02 * role.pattern.select.count(":nth")


def _last_tag(selector: str) -> str:
    last = selector.rpartition(" ")[2]
    tag = last[: next((at for at, sign in enumerate(last) if not sign.isalnum()), len(last))]
    return tag if tag and last.count("(") == last.count(")") else "*"
