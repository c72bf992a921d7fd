"""Comparing each column's counts and values on some pages with its profile."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import median

from debye.checking.findings import Finding
from debye.checking.fit import Likelihood, Typicality
from debye.checking.odds import EMPTY_PRIOR, chance_of_as_many, chance_of_as_many_gaps
from debye.model.wording import counted, quoted, some
from debye.wrapper.profile import ColumnProfile
from debye.wrapper.sighting import Context, Looks, Sighting
from debye.wrapper.traits import KINDS, TRAITS, skeleton, traits_of

Seen = Sequence[tuple[str, Sighting]]
# Most columns keep their kind of value. Outlines vary more.
_NOVEL_PRIORS = {"kind": (0.1, 2.0), "outline": (0.4, 2.0)}
_UNLIKELY = 0.05
_SUSPICIOUS, _UNLIKELY_GAP, _VERY_UNLIKELY = 0.09, 0.02, 0.005
_RARER, _FAR_RARER = 0.8, 0.6
_MUCH_RARER, _NEARLY_FULL = 0.7, 0.85
_FEWEST_MISSED, _FEWEST_MISFITS = 5, 3
# In the mean log chance of a value's traits.
_LESS_LIKELY, _FAR_LESS_LIKELY = 6.0, 14.0
_DISSENT = 0.1
_RARE_FORM = 0.03
_FAR_LONGER = 2.5
_SWAP_MARGIN = 0.8
_VALUES_COMPARED = 24
_TYPICAL = 0.6
_FEWEST_UNIQUE = 10
_FEWEST_FOR_PART = 10
_FEWEST_FOR_OUTLINES = 10
_NAME_WITH_FIGURE = re.compile(r"[^\W\d]{3}\D*\d+\D*$")


def column_findings(columns: Mapping[str, ColumnProfile], seen: Seen) -> list[Finding]:
    looks = {name: [(page, s.looks[name]) for page, s in seen if name in s.looks] for name in columns}
    looks = {name: own for name, own in looks.items() if own and columns[name].values}
    findings = {name: found for name, column in columns.items() if (found := _emptied(name, column, seen))}
    for name, own in looks.items():
        column = columns[name]
        if name not in findings and (
            reason := _relabelled(column, own) or _unlike(column, own) or _displaced(name, column, own, seen)
        ):
            page = max(own, key=lambda pair: bool(pair[1].has_moved))[0]
            findings[name] = Finding(kind="changed", column=name, page=page, message=f"Column {name!r} {reason}.")
    for name, own in looks.items():
        if name not in findings and (found := _disputed(name, own)):
            findings[name] = found
    for first, second in _swaps(columns, looks):
        message = f"Columns {first!r} and {second!r} seem swapped: {_now(first, looks)}, and {_now(second, looks)}."
        page = looks[first][0][0]
        findings[first] = Finding(kind="swapped", column=first, other_column=second, page=page, message=message)
        findings.pop(second, None)
    return list(findings.values())


def _values(looks: Sequence[tuple[str, Looks]]) -> list[str]:
    values = [value for _, own in looks for value in own.values]
    return values[:: 1 + len(values) // _VALUES_COMPARED]


def _now(name: str, looks: Mapping[str, Sequence[tuple[str, Looks]]]) -> str:
    return f"{name} now holds {some(_values(looks[name]), 1)}"


def _emptied(name: str, column: ColumnProfile, seen: Seen) -> Finding | None:
    counts = [(page, own) for page, sighting in seen if (own := sighting.counts.get(name)) and own[0]]
    records, filled, matches = (sum(own[at] for _, own in counts) for at in range(3))
    if not records or filled * column.records >= records * column.filled:
        return None
    then = column.records - column.filled, column.records, column.pages
    chance = chance_of_as_many((records - filled, records, len(counts)), then, EMPTY_PRIOR)
    if column.gaps:
        # It comes and goes by the page, so pages are the witnesses.
        gaps = sum(not own[1] for _, own in counts), len(counts)
        chance = max(chance, chance_of_as_many_gaps(gaps, (column.gaps, column.pages)))
    was_full, is_far_rarer = (
        column.filled == column.records,
        filled * column.records <= _FAR_RARER * records * column.filled,
    )
    # A page's own value is seldom absent. Nor is one whose element is still there, but no longer fits the cuts.
    is_of_the_page = "." not in name and (column.records, records) == (column.pages, len(counts))
    if was_full and (is_of_the_page or (matches > filled and not column.spare)):
        limit = _SUSPICIOUS if filled * column.records <= _RARER * records * column.filled else 0.0
    elif filled:
        # A column that was optional may become rarer with other data.
        limit = _VERY_UNLIKELY if was_full and is_far_rarer and column.filled >= _FEWEST_FOR_PART else 0.0
    else:
        limit = _UNLIKELY_GAP
    if chance >= limit and not _is_partly_broken(column, records, filled, matches):
        return None
    now = f"is filled in only {filled:,} of" if filled else "is empty in all" if records > 1 else "is empty in the"
    message = (
        f"Column {name!r} {now} {counted(records, 'record')}; it was filled in {column.filled:,} of {column.records:,}."
    )
    page = min(counts, key=lambda pair: pair[1][1] / pair[1][0])[0]
    return Finding(kind="emptied", column=name, page=page, message=message)


def _is_partly_broken(column: ColumnProfile, records: int, filled: int, matches: int) -> bool:
    """Signs that count even on one page, whose records are otherwise too alike to be many witnesses."""
    if not filled and not column.spare and matches >= _FEWEST_MISFITS and column.values:
        return True  # its elements are there, but none fits the cuts
    if column.filled < max(_FEWEST_FOR_PART, _NEARLY_FULL * column.records):
        return False
    if not filled:
        return not column.values and column.filled == column.records  # an inner table
    expected = records * column.filled / column.records
    return filled <= _MUCH_RARER * expected and expected - filled >= _FEWEST_MISSED


def _disputed(name: str, looks: Sequence[tuple[str, Looks]]) -> Finding | None:
    compared = [(page, own.dissent) for page, own in looks if own.dissent is not None]
    strays = [(page, dissent) for page, dissent in compared if dissent]
    if not strays or len(strays) < _DISSENT * len(compared):
        return None
    page, (ours, theirs) = strays[0]
    message = (
        f"Column {name!r} gives {quoted(ours)} on {page}, but the page's second place for it says {quoted(theirs)}."
    )
    return Finding(kind="disputed", column=name, page=page, message=message)


def _moved(looks: Sequence[tuple[str, Looks]]) -> list[Context]:
    """Where the values stand, if on most pages that is away from their label."""
    moved = [own.contexts[0] for _, own in looks if own.has_moved]
    return moved if len(moved) > sum(own.has_moved is False for _, own in looks) else []


def _label_now(column: ColumnProfile, context: Context) -> str:
    return context.header if column.header else context.label if column.label else context.mark


def _relabelled(column: ColumnProfile, looks: Sequence[tuple[str, Looks]]) -> str:
    """A label that is merely reworded is no harm. One that has moved away from the value is."""
    # The mark of a text wrapper's column is the tags before it. It takes whatever is there, so one page is enough.
    if column.mark.startswith("<"):
        page, own = next(((page, own) for page, own in looks if own.has_moved), ("", None))
        where = f" on {page}" * (len(looks) > 1)
        example = own and f"`{own.contexts[0].mark}`, and not `{column.mark}`, as in {some(own.values[-1:], 1)}"
        return f"now stands after {example}{where}" if example else ""
    # What stood before a single value may have been data itself, such as the last of some breadcrumbs.
    is_guess = column.filled < 2 and not (column.header or column.is_label_marked) and bool(column.label)
    if is_guess or all(own.dissent == [] for _, own in looks) or not (moved := _moved(looks)):
        return ""
    now, count = Counter(_label_now(column, context) for context in moved).most_common(1)[0]
    if 2 * count <= len(moved) or not any(map(str.isalpha, now)):
        return ""
    if not (column.header or column.label):
        return f"now comes from `{now}`, which held something else, and not from `{column.mark}`"
    where = "under the header" if column.header else "after"
    return f"now stands {where} {quoted(now)}, and not {quoted(column.header or column.label)}"


def _unlike(column: ColumnProfile, looks: Sequence[tuple[str, Looks]]) -> str:
    values = _values(looks)
    was = f"; it held {some(column.samples)}" if column.samples else ""
    for trait, prior in _NOVEL_PRIORS.items():
        # Names come in many outlines, and a few do not show them.
        if trait == "outline" and column.values < _FEWEST_FOR_OUTLINES and "a" in "".join(column.traits.get(trait, ())):
            continue
        usual, at = (
            {form for form, n in column.traits.get(trait, {}).items() if n > _RARE_FORM * column.values},
            TRAITS.index(trait),
        )
        novel = [value for value in values if traits_of(value)[at] not in usual and _is_novel(column, trait, value)]
        then = column.surprises.get(trait, 0), column.values, column.pages
        if len(novel) >= 0.7 * len(values) and chance_of_as_many((len(novel), len(values), len(looks)), then, prior) < (
            _UNLIKELY / 5
        ):
            kind = f"{KINDS[traits_of(novel[0])[0]]}, such as" if trait == "kind" else "values such as"
            return f"now holds {kind} {some(novel)}{was}"
    length, (shortest, longest) = median(map(len, values)), column.lengths
    is_off = length > _FAR_LONGER * longest + 10 or length < shortest / _FAR_LONGER - 2
    if is_off and len(values) + column.values >= 6 and len(values) > 1 < column.values:
        return f"now holds much {'longer' if length > longest else 'shorter'} values, such as {some(values, 1)}{was}"
    was_unique = column.distinct >= max(
        _FEWEST_UNIQUE, (0.9 if "words" in column.traits.get("kind", {}) else 0.5) * column.values
    )
    was_varied = column.distinct >= max(4, 0.7 * column.values) and len(looks) > 1
    is_constant = len(values) >= 4 and len(set(values)) == 1
    if is_constant and (was_unique or (was_varied and Typicality(column)(values) < _TYPICAL)):
        return f"is now always {quoted(values[0])}{was}"
    return ""


def _displaced(name: str, column: ColumnProfile, looks: Sequence[tuple[str, Looks]], seen: Seen) -> str:
    """Something else has taken the column's place: a label, or a new element that the rule matches first."""
    values, was = _values(looks), f"; it held {some(column.samples)}" if column.samples else ""
    endings = column.traits.get("ending", {})
    if 2 * sum(value.endswith(":") for value in values) > len(values) and not any(":" in form for form in endings):
        return f"now holds labels, such as {some(value for value in values if value.endswith(':'))}{was}"
    likelihood, counts = Likelihood(column), [own for _, sighting in seen if (own := sighting.counts.get(name))]
    gaps = [likelihood.usual - likelihood([value]) for value in values]
    is_crowded = not column.spare and all(matches >= 2 * filled for _, filled, matches in counts)
    is_odd = all(traits_of(value)[1] not in column.traits.get("outline", {}) for value in values)
    if is_crowded and is_odd and min(gaps) > _LESS_LIKELY:
        return f"now takes the first of several matches, such as {some(values)}{was}"
    if is_odd and min(len(values), column.values) >= _FEWEST_MISSED and len(looks) > 1 and min(gaps) > _FAR_LESS_LIKELY:
        return f"now holds values such as {some(values)}{was}"
    return ""


def _is_novel(column: ColumnProfile, trait: str, value: str) -> bool:
    """Another currency or decimal sign makes an outlier, but the column is still the same."""
    forms, own = column.traits.get(trait, {}), traits_of(value)[TRAITS.index(trait)]
    kinds = column.traits.get("kind", {})
    # Whether a name with a figure in it counts as words or as a code is chance.
    if _NAME_WITH_FIGURE.match(value) and ("words" in kinds or (own == "words" and "code" in kinds)):
        return False
    alike = (count for form, count in forms.items() if skeleton(form) == skeleton(own))
    return sum(alike) <= _RARE_FORM * column.values


def _swaps(
    columns: Mapping[str, ColumnProfile], looks: Mapping[str, Sequence[tuple[str, Looks]]]
) -> Iterator[tuple[str, str]]:
    """Two columns of one table, each of which has the other's label, or values clearly likelier in the other."""
    values = {name: _values(own) for name, own in looks.items()}
    likelihoods = {name: Likelihood(columns[name]) for name in looks}
    own = {name: likelihoods[name](values[name]) for name in looks}
    moved = {name: _moved(looks[name]) for name in looks}

    def prefers(name: str, other: str) -> bool:
        column, theirs = columns[name], columns[other]
        if moved[name] and (theirs.header or theirs.label or theirs.mark) == _label_now(column, moved[name][0]):
            return True
        margin = _SWAP_MARGIN * (1 + 6 / min(len(values[name]), column.values))
        # Values that are at home in their own column need no comparing.
        return own[name] < -margin and likelihoods[other](values[name]) > own[name] + margin

    # A swap shows in at least one of its columns, and most runs have no such column.
    odd = {name for name in looks if moved[name] or own[name] < likelihoods[name].usual - _SWAP_MARGIN}
    for first, second in (pair for pair in combinations(looks, 2) if not odd.isdisjoint(pair)):
        if first.rpartition(".")[0] == second.rpartition(".")[0] and prefers(first, second) and prefers(second, first):
            yield first, second
