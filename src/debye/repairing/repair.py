"""Repairing a wrapper after its site has changed."""

from collections.abc import Sequence

from msgspec.structs import replace

from debye.checking.check import check
from debye.checking.findings import Finding
from debye.learning.learn import Records
from debye.learning.review.replay import shortfall
from debye.model.errors import ExampleError, PageError, WrapperError
from debye.model.records import Record, paths_and_texts
from debye.pages.locations import Pages
from debye.pages.page import Page
from debye.repairing.account import Side, account
from debye.repairing.choosing_pages import Sample, choose_pages
from debye.repairing.finishing import finished
from debye.repairing.known import read_known
from debye.repairing.locating import Census
from debye.repairing.model import shipped_model
from debye.repairing.past import Past
from debye.repairing.relearning import Relearned, relearn
from debye.repairing.swaps import unswapped
from debye.wrapper.file import Contents
from debye.wrapper.patterns import columns_by_name, with_columns
from debye.wrapper.wrapper import Making, Wrapper, contents_of


def repair(wrapper: Wrapper, pages: Pages, known: Records = ()) -> Wrapper:
    """A wrapper with the same columns for the changed pages. Its `repairs` say what became of each column.

    `known` are records extracted earlier, or the path of a file of them. A column that is gone stays, with no rule.
    """
    past, sample = examined(wrapper, pages, known)
    return repaired(wrapper, past, sample, relearn(past, sample, shipped_model())[0])


def examined(wrapper: Wrapper, pages: Pages, known: Records) -> tuple[Past, Sample]:
    old = contents_of(wrapper)
    rules = columns_by_name(old.records)
    records = read_known(known, rules)
    if old.classic:
        raise WrapperError(
            f"Repair works on a page's tree, and this wrapper has text rules of the method {old.classic.method}. "
            "Learn it again from the changed pages."
        )
    if records and not any(name in rules for record in records for name, _ in paths_and_texts(record)):
        raise ExampleError(f"The known records have none of the wrapper's columns, which are {', '.join(rules)}.")
    examples = read_known(old.examples)
    sample = _sample(wrapper, pages, [*examples, *records])
    findings = check(wrapper, sample.judged).findings if old.profile else ()
    return Past(unswapped(old, findings), [*examples, *records], findings, len(examples)), sample


def _sample(wrapper: Wrapper, pages: Pages, known: Sequence[Record]) -> Sample:
    old, left_out = contents_of(wrapper), list[str]()

    def health(page: Page, census: Census) -> int:
        if not old.profile:
            return 0
        report = check(wrapper, page)
        refusal = next((str(finding) for finding in report.findings if finding.kind == "page"), None)
        if (refusal or (report.ok and not report.records)) and not census.count(page):
            left_out.append(refusal or f"{page.name} looks like a page with no results.")
            return -1
        return report.ok

    if not (sample := choose_pages(pages, known, old, health)).documents:
        raise PageError(f"{left_out[0]} Repair needs pages with records.")
    return sample


def repaired(wrapper: Wrapper, past: Past, sample: Sample, result: Relearned) -> Wrapper:
    old = contents_of(wrapper)
    if not result.records and not any(document.is_reached for document in sample.documents):
        raise PageError(
            f"The wrapper keeps within `{old.within}`, and the pages have no such part. Learn it anew with --within."
        )
    if not result.records:
        raise PageError(
            f"Nothing like the wrapper's records is on {sample.judged[0].name} or the other pages. "
            "Give pages with records, or learn anew from an example."
        )
    rules = columns_by_name(old.records)
    missing = [name for name in rules if name not in result.verdicts]
    unseen = {name for name in missing if _may_be_absent(old, name, past.findings)}
    emptied = {name: replace(rules[name], patterns=(), witness=(), mandatory=False) for name in missing}
    table = with_columns(result.contents.records, emptied | {name: rules[name] for name in unseen})
    result.contents = replace(result.contents, records=table)
    new = finished(
        past, result, sample.judged, [name for name in missing if name not in unseen and rules[name].patterns]
    )
    if table == old.records and not any(verdict.losses for verdict in result.verdicts.values()):
        # What the learner was taught, and what it doubted, holds as long as its rules do.
        is_shown = not new.examples or not any(shortfall(example, result.records) for example in old.examples)
        taught = {name: getattr(old, name) for name in ("confidence", "doubts", "settled", "count", "template")}
        new = replace(new, **taught, examples=old.examples if is_shown else new.examples)
    sides = Side(rules, past.known), Side(columns_by_name(table), result.records)
    verdicts = {name: (verdict.confidence, verdict.reason) for name, verdict in result.verdicts.items()}
    return Wrapper(new, repairs=list(account(*sides, verdicts, unseen)), making=Making(pages=tuple(sample.judged)))


def _may_be_absent(old: Contents, name: str, findings: Sequence[Finding]) -> bool:
    """Whether an optional column may simply have no value on these pages, where the old records are still found."""
    column = old.profile.columns.get(name) if old.profile else None
    is_optional = column is not None and not column.is_always_filled
    return is_optional and not any(f.column in (name, "") or name.startswith(f"{f.column}.") for f in findings)
