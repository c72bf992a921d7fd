"""From what is known of a wrapper, and some pages, to new rules and a verdict on each column."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate

from msgspec.structs import replace

from debye.checking.drift import Watch
from debye.indexing.site import Site
from debye.learning.candidates.candidate import Breadth, Candidate
from debye.learning.candidates.space import Space
from debye.learning.choosing import steps_used
from debye.learning.examples.respelling import Speller
from debye.learning.learn import learn
from debye.learning.ranking.evidence import shipped_weights
from debye.model.errors import ExampleError, PageError
from debye.model.records import Record
from debye.model.wording import counted
from debye.pages.document import Document
from debye.pages.json_tree import ALL, root_of
from debye.pages.preparation import AS_IT_IS, Preparation, steps_of, with_steps
from debye.pages.syntax import steps_for
from debye.repairing.choosing_pages import Sample
from debye.repairing.judging import Judge, Verdict
from debye.repairing.locating import Census, left_out, located
from debye.repairing.mending import with_mended_steps
from debye.repairing.model import Model
from debye.repairing.past import Past
from debye.repairing.refitting import Fit, Refitter
from debye.repairing.writing import Writer
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Table
from debye.wrapper.wrapper import contents_of

_ELEMENTS_LEARNED_FROM = 6_000
_ELSEWHERE = 0.05


@dataclass
class Relearned:
    """`pages` has the records of each judged page, and `verdicts` each column that was found, by dotted name."""

    contents: Contents
    pages: list[list[Record]]
    verdicts: dict[str, Verdict]
    fit: Candidate[Fit]
    refitter: Refitter

    @property
    def records(self) -> list[Record]:
        return [record for page in self.pages for record in page]

    @property
    def merit(self) -> float:
        """How many columns are expected to be right."""
        return sum(verdict.chance for verdict in self.verdicts.values())


def relearn(past: Past, sample: Sample, model: Model) -> list[Relearned]:
    """Best first. The old cuts are tried on new elements first, and only if that leaves doubt are new ones learned."""
    steps = _steps([with_mended_steps(past.old, sample.documents), steps_for(sample.documents)])
    results = [_refitted(first := _refitter(past, sample, steps, model), None, past, sample, model)]
    verdicts = [results[0].verdicts.get(one.name) for one in past.columns]
    if (past.is_new or not all(one and one.is_settled for one in verdicts)) and (learned := _learned(past, sample)):
        wider = _steps([steps, learned])
        refitter = first if wider == steps else _refitter(past, sample, wider, model)
        results.insert(0, _refitted(refitter, learned.records, past, sample, model))
    return sorted(results, key=lambda result: -result.merit)


def _learned(past: Past, sample: Sample) -> Contents | None:
    """With the known records that are on the pages as examples."""
    old, spellers = past.old, [Speller(one, past.old.locale, past.old.base_url) for one in sample.documents]
    examples, holding = located(past.known, spellers)
    ranked = [one.document for one in dict.fromkeys([*holding, *spellers])]
    sizes = accumulate(len(one.elements) for one in ranked)
    pages = [one.page for one in ranked[: max(len(holding), sum(size <= _ELEMENTS_LEARNED_FROM for size in sizes))]]
    with suppress(ExampleError, PageError):
        if examples:
            return contents_of(learn(pages, examples, locale=old.locale, base_url=old.base_url, encoding=old.encoding))
    return None


def _steps(sources: Sequence[Preparation]) -> Preparation:
    """Those of them all, with all of the JSON that any reads some of."""
    taken = {step: own for steps in sources for step, own in steps_of(steps).items() if own != getattr(AS_IT_IS, step)}
    roots = {root_of(path) for steps in sources for path in steps.json_paths}
    return with_steps(AS_IT_IS, **taken | {"json_paths": tuple(sorted(root + ALL for root in roots))})


def _refitter(past: Past, sample: Sample, steps: Preparation, model: Model) -> Refitter:
    site = Site([one if one.preparation == steps else Document(one.page, steps) for one in sample.documents])
    return Refitter(Space(site, (), shipped_weights(), Breadth()), model, past)


def _refitted(refitter: Refitter, learned: Table | None, past: Past, sample: Sample, model: Model) -> Relearned:
    fit, site = refitter.fit(learned), refitter.space.site
    shown = [value for filling in fit.rule.all_fillings() for value in refitter.weigher.looked(filling).values]
    writer = Writer(refitter.space, shown)
    table = writer.table(fit.rule, site.pages)
    steps = steps_used(site, table, site.documents[0].preparation, past.old.json_paths)
    contents = replace(past.old, records=table, **steps)
    outcomes = list(map(Extractor(replace(contents, types={}), watch=True, closely=True).texts, sample.judged))
    findings = Watch(table, contents.profile).over(outcomes) if contents.profile else ()
    pages = [outcome.records for outcome in outcomes]
    lost = _lost(past, sample, pages) if table.starts and not past.is_new else []
    verdicts = Judge(model, refitter.weigher, writer, pages, findings, past.is_new).verdicts(fit, lost)
    return Relearned(contents, pages, verdicts, fit, refitter)


def _lost(past: Past, sample: Sample, pages: Sequence[Sequence[Record]]) -> list[str]:
    """The records that were found may all be right, and yet be only some. A few known ones may stand in a side bar."""
    census, found = Census(past.known), {id(page): own for page, own in zip(sample.judged, pages, strict=True)}
    spellers = (Speller(one, past.old.locale, past.old.base_url) for one in sample.documents)
    missed = [one for own in spellers for one in left_out(census, own, found[id(own.document.page)])]
    if sum(missed) <= _ELSEWHERE * len(missed):
        return []
    return [f"the records leave out {sum(missed):,} of {counted(len(missed), 'known record')} seen on the pages"]
