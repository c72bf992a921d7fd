"""The choices that a repair made, each option labelled by its F1 against the truth."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from corpus import Record
from metrics import canonical, f1

from debye.indexing.bitsets import members
from debye.learning.candidates.candidate import Candidate
from debye.model.records import paths_and_texts, rows_at
from debye.repairing.known import values_by_name
from debye.repairing.refitting import Fit
from debye.repairing.relearning import Relearned
from debye.repairing.sought import Sought
from debye.repairing.weighing import Filling
from fitting.choices import Choice, Option

# To say that a column is gone is better than to fill it with less than this F1.
GONE = 0.2
# A repair counts only if it is nearly all right, so small differences in F1 weigh more than for the learner.
SHARPER = 2.0
GOOD_GROUP = 0.6


class Truth(NamedTuple):
    """Each page's records, by its name. Nothing is known of the columns that are not `labelled`."""

    pages: Mapping[str, list[Record]]
    alternatives: frozenset[str]
    labelled: frozenset[str]
    removed: str


def overlap(wanted: Counter, got: Counter) -> float:
    return f1((wanted & got).total(), wanted.total(), got.total())


class Labeller:
    def __init__(self, result: Relearned, truth: Truth) -> None:
        self._result, self._truth, self._site = result, truth, result.refitter.space.site
        self._pages = [truth.pages[document.page.name] for document in self._site.documents]
        self._values = defaultdict[str, Counter](Counter)
        for page, own in enumerate(self._pages):
            for name, text in paths_and_texts(own):
                self._values[name][name, page, canonical(text)] += 1

    def choices(self) -> Iterator[Choice]:
        yield from self._table(self._result.fit)
        for sought, options in self._result.refitter.offers.compared.items():
            if sought.name in self._truth.labelled and options:
                labels = [self._group(sought, option) for option in options]
                if max(labels) >= GOOD_GROUP:
                    yield from _choice("groups", options, labels)

    def _table(self, chosen: Candidate[Fit]) -> Iterator[Choice]:
        for options in (chosen.rule.drafts, [chosen, *chosen.rivals]):
            labels = [self._fit(option.rule) for option in options]
            yield from _choice("records", options, [SHARPER * label for label in labels])
        best = options[labels.index(max(labels))].rule
        for sought, option in best.filled.columns.items():
            if sought.name in self._truth.labelled:
                own, gone = [option, *option.rivals], 1.0 if sought.name == self._truth.removed else GONE
                yield from _choice("columns", own, [SHARPER * (self._column(o.rule) if o.rule else gone) for o in own])
        for inner in best.inner.values():
            yield from self._table(inner)

    def _wanted(self, name: str, got: Counter) -> Counter:
        wanted = self._values[name]
        if name not in self._truth.alternatives:
            return wanted
        return Counter({key[1]: key for key in sorted(wanted, key=got.__contains__)}.values())

    def _cells(self, filling: Filling) -> dict[int, list[str]]:
        cells = {index: cell.values for index, cell in filling.rule.cells(filling.records).items()}
        is_joined = filling.sought.old.joined
        return {index: list(map(canonical, ["".join(own)] if is_joined else own)) for index, own in cells.items()}

    def _column(self, filling: Filling) -> float:
        name, starts, cells = filling.sought.name, filling.records.starts, self._cells(filling)
        got = Counter((name, self._site.page_of(starts[at]), value) for at, cell in cells.items() for value in cell)
        return overlap(self._wanted(name, got), got)

    def _group(self, sought: Sought, option: Candidate) -> float:
        group, values = option.rule
        got = Counter(
            {(sought.name, self._site.page_of(at), canonical(v)) for at in group.members for v in values.at(at)}
        )
        return overlap(Counter(set(self._wanted(sought.name, got))), got)

    def _fit(self, fit: Fit) -> float:
        """Of the values, each by itself and together with the first of its record and of its outer one."""
        wanted = (
            item
            for page, own in enumerate(self._pages)
            for item in self._true(fit, page, rows_at(own, fit.past.path), "")
        )
        return overlap(Counter(wanted), Counter(self._given(fit, lambda _: "")))

    def _columns(self, fit: Fit) -> list[Sought]:
        return [one for one in fit.filled.columns if one.name in self._truth.labelled - self._truth.alternatives]

    def _true(self, fit: Fit, page: int, rows: Sequence[Record], outer: str) -> Iterator[tuple]:
        for row in rows:
            values = values_by_name(row, fit.past.known.columns)
            cells = {one: list(map(canonical, values.get(one.key, ()))) for one in self._columns(fit)}
            yield from _items(page, cells, outer)
            for name, inner in fit.inner.items():
                yield from self._true(inner.rule, page, rows_at([row], name), _first(cells))

    def _given(self, fit: Fit, outer) -> Iterator[tuple]:
        records, firsts = fit.filled.frame.records, {}
        found = {one.sought: self._cells(one) for one in fit.filled.fillings}
        for index in map(records.index, members(fit.records)):
            cells = {one: found.get(one, {}).get(index, []) for one in self._columns(fit)}
            firsts[index] = _first(cells)
            yield from _items(self._site.page_of(records.starts[index]), cells, outer(records.starts[index]))
        for inner in fit.inner.values():
            yield from self._given(inner.rule, lambda at: firsts.get(records.index(at), ""))


def _first(cells: Mapping[Sought, list[str]]) -> str:
    return next((cell[0] for cell in cells.values() if cell), "")


def _items(page: int, cells: Mapping[Sought, list[str]], outer: str) -> Iterator[tuple]:
    for sought, cell in cells.items():
        for value in cell:
            yield from ((page, sought.name, value), (page, sought.name, value, _first(cells), outer))


def _choice(kind: str, options: Sequence[Candidate], labels: Sequence[float]) -> Iterator[Choice]:
    if len(set(labels)) > 1:
        rows = [Option(label, one.scale.settings, one.evidence) for label, one in zip(labels, options, strict=True)]
        yield Choice(kind=kind, weight=1.0, options=rows)
