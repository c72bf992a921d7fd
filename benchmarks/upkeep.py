"""Score `check` and `repair` on mechanically changed pages. See docs/benchmarks.md."""

import argparse
import logging
import pickle
import random
import re
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from changes import HELD_OUT, Change, changes_for, holders_in
from corpus import LabelledPage, Record, Source, find_sources, read_source
from learners import teach
from metrics import canonical, column_f1, count_values, f1, flatten, settle
from running import OutOfTime, describe, time_limit

import debye
from debye.pages.document import Document
from debye.wrapper.wrapper import contents_of

NEW_PAGES = 5
SOUND = 0.95
BROKEN_COLUMN = 0.25
CHANGED_VALUES = 0.3
# A column is wrong if its F1 is so much lower than it was before the change.
WORSE = 0.05
SLOW = 15


class Case(NamedTuple):
    """`again` are the changed pages of the known records, and `fresh` changed pages that have none of them.

    `before` has each column's F1 before the change.
    """

    name: str
    change: str
    wrapper: debye.Wrapper
    known: list[Record]
    again: list[debye.Page]
    fresh: list[debye.Page]
    truth: list[list[Record]]
    removed: str
    alternatives: frozenset[str]
    before: dict[str, float]


def taught(source: Source) -> debye.Wrapper:
    made = []

    def learn(pages, examples):
        wanted, rejected = ([e.record for e in examples if e.rejected == side] for side in (False, True))
        made.append(debye.learn(pages, wanted, reject=rejected))
        return made[-1].extract

    teach(learn, source, 5)
    return made[-1]


def wrapper_of(source: Source, kept: Path | None) -> debye.Wrapper:
    if kept is None:
        return taught(source)
    if not (path := kept / f"{source.name.replace('/', '--')}.json").exists():
        kept.mkdir(parents=True, exist_ok=True)
        taught(source).save(path)
    return debye.load(path)


def pairs_of(wrapper: debye.Wrapper, case: Case) -> list[tuple[list[Record], list[Record]]]:
    outputs = [[flatten(record) for record in wrapper.extract(page)] for page in case.fresh]
    return [(settle(want, got, case.alternatives), got) for want, got in zip(case.truth, outputs, strict=True)]


def by_column(pairs: list[tuple[list[Record], list[Record]]]) -> dict[str, float]:
    counts = [Counter[str]() for _ in range(3)]
    for want, got in ((count_values(want), count_values(got)) for want, got in pairs):
        for total, values in zip(counts, (want & got, want, got), strict=True):
            for (column, _), count in values.items():
                total[column] += count
    return {column: f1(*(total[column] for total in counts)) for column in counts[1]}


def without(records: list[Record], dotted: str) -> list[Record]:
    name, _, rest = dotted.partition(".")
    if rest:
        return [record | ({name: without(record[name], rest)} if name in record else {}) for record in records]
    return [{key: value for key, value in record.items() if key != name} for record in records]


def aged(value: object, chance: random.Random) -> object:
    """As if extracted a while ago: some of the values with figures had other ones."""
    if isinstance(value, dict):
        return {name: aged(inner, chance) for name, inner in value.items()}
    if isinstance(value, list):
        return [aged(item, chance) for item in value]
    if isinstance(value, str) and len(value) < 20 and chance.random() < CHANGED_VALUES:
        return re.sub(r"\d(?=\D*$)", lambda digit: str(int(digit[0]) % 9 + 1), value)
    return value


def cases_of(source: Source, wrapper: debye.Wrapper, is_held_out: bool) -> Iterator[Case]:
    """The changes that break a wrapper which was right."""
    old, new = source.training[:NEW_PAGES], source.test[:NEW_PAGES]
    table = contents_of(wrapper).records
    known = aged(wrapper.extract([page.path for page in old]), random.Random(0))

    def parsed(pages: list[LabelledPage]) -> list[Document]:
        return [Document(debye.Page(page.path.read_bytes(), name=page.path.name)) for page in pages]

    def saved(documents: list[Document]) -> list[debye.Page]:
        return [debye.Page(document.tree.html, name=document.page.name) for document in documents]

    truth = [page.records for page in new]
    plain = Case(source.name, "", wrapper, known, [], saved(parsed(new)), truth, "", source.alternatives, {})
    if column_f1(before := pairs_of(wrapper, plain)) < SOUND:
        return
    plain = plain._replace(before=by_column(before))

    def changed(pages: list[LabelledPage], change: Change) -> list[debye.Page]:
        documents = parsed(pages)
        for document in documents:
            change.apply(document, holders_in(document, table) if change.needs_holders else {})
        return saved(documents)

    for name, change in changes_for([holders_in(document, table) for document in parsed(old + new)]):
        if (name in HELD_OUT) == is_held_out:
            case = plain._replace(change=name, fresh=changed(new, change), removed=change.removed)
            after = by_column(pairs_of(wrapper, case))
            if any(score - after[column] >= BROKEN_COLUMN for column, score in plain.before.items()):
                yield case._replace(again=changed(old, change))


def strangers(case: Case) -> list[Record]:
    """The known records that are not on the fresh pages. Of a nested one, its longest value decides."""
    present = {value for records in case.truth for _, value in count_values(records)}

    def longest(record: Record) -> str:
        return canonical(max((value for _, value in count_values([record])), key=len))

    return [record for record in case.known if longest(record) not in present]


def trials_of(case: Case) -> Iterator[tuple[str, list[debye.Page], list[Record]]]:
    """A source of one page has no page without known records."""
    is_one_page = case.again[0] == case.fresh[0]
    yield "known", case.again + case.fresh * (not is_one_page), case.known
    if not is_one_page:
        yield "blind", case.fresh, strangers(case)


def judged(case: Case, wrapper: debye.Wrapper) -> tuple[float, list[str]]:
    """The column F1, and the wrong columns. A removed one is right only if it is reported gone or has its values."""
    if any(repair.column == case.removed and repair.state == "gone" for repair in wrapper.repairs):
        case = case._replace(truth=[without(records, case.removed) for records in case.truth])
    columns = by_column(pairs := pairs_of(wrapper, case))
    return column_f1(pairs), [name for name, own in columns.items() if own < case.before.get(name, 0) - WORSE]


def repaired(case: Case, trial: str, pages: list[debye.Page], known: list[Record]) -> tuple[Counter[str], str]:
    started, counts = time.process_time(), Counter({trial: 1})
    try:
        with time_limit():
            wrapper = debye.repair(case.wrapper, pages, known)
    except (Exception, OutOfTime) as error:
        return counts, f"{trial}: FAILED {describe(error)}"
    seconds, (score, wrong) = time.process_time() - started, judged(case, wrapper)
    is_right = score >= SOUND and case.removed not in wrong
    is_silent = all(own.state != "gone" and own.confidence == "high" for own in wrapper.repairs)
    counts.update({f"{trial} right": is_right, "slow": seconds > SLOW, "ms": int(1000 * seconds)})
    counts["silent"] = is_silent and not is_right
    for own in (own for own in wrapper.repairs if own.state in ("kept", "repaired") and own.column in case.before):
        counts.update({own.confidence: 1, f"{own.confidence} wrong": own.column in wrong})
    notes = [f"{own.column}({own.state},{own.confidence})" for own in wrapper.repairs if own.column in wrong]
    return counts, f"{trial}: {'ok' if is_right else 'FAILED'} {score:.2f} {seconds:.1f}s {' '.join(notes[:4])}"


def score(case: Case) -> Counter[tuple[str, str]]:
    is_caught = not debye.check(case.wrapper, case.fresh).ok
    results = [repaired(case, *trial) for trial in trials_of(case)] if is_caught else []
    counts = sum((own for own, _ in results), Counter({"breaking": 1, "caught": int(is_caught)}))
    print(f"{case.name:40} {case.change:16} {' | '.join(note for _, note in results) or 'MISSED'}", flush=True)
    groups = case.change, "all held out" if case.change in HELD_OUT else "all tuned on"
    return Counter({(group, key): count for key, count in counts.items() for group in groups})


def cases_in(folder: Path, kept: Path | None, is_held_out: bool) -> list[Case]:
    if (source := read_source(folder)).pages[0].path.suffix != ".html":
        return []
    wrapper, name = wrapper_of(source, kept), f"{source.name.replace('/', '--')}{'.held-out' * is_held_out}.cases"
    if kept and (kept / name).exists():
        return [
            Case(*own)._replace(wrapper=wrapper) for own in pickle.loads(zlib.decompress((kept / name).read_bytes()))
        ]
    cases = list(cases_of(source, wrapper, is_held_out))
    if kept:
        (kept / name).write_bytes(zlib.compress(pickle.dumps([tuple(one._replace(wrapper=None)) for one in cases]), 1))
    return cases


def score_source(folder: Path, kept: Path | None, kinds: str) -> Counter[tuple[str, str]]:
    sides = {"all": (False, True), "tuned": (False,), "held-out": (True,)}[kinds]
    return sum((score(case) for side in sides for case in cases_in(folder, kept, side)), Counter())


def summarise(totals: Counter[tuple[str, str]]) -> None:
    for group in sorted({group for group, _ in totals}, key=lambda one: (one.startswith("all"), one in HELD_OUT, one)):
        shares = [("caught", "breaking"), ("known right", "known"), ("blind right", "blind")]
        shares += [(f"{level} wrong", level) for level in ("high", "medium", "low") if group.startswith("all")]
        print(f"{group:16}", ", ".join(f"{part} {totals[group, part]} of {totals[group, of]}" for part, of in shares))
        if group.startswith("all"):
            mean = totals[group, "ms"] / 1000 / max(1, totals[group, "known"] + totals[group, "blind"])
            slow, silent = totals[group, "slow"], totals[group, "silent"]
            print(f"{'':16} {mean:.1f} s a repair, {slow} over {SLOW} s; {silent} failed with every column high")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth source")
    parser.add_argument("--changes", choices=("all", "tuned", "held-out"), default="all")
    parser.add_argument(
        "--wrappers", type=Path, metavar="FOLDER", help="keep the wrappers and changed pages, and reuse any"
    )
    options = parser.parse_args()
    logging.getLogger("debye.doubts").disabled = True
    work = partial(score_source, kept=options.wrappers, kinds=options.changes)
    with ProcessPoolExecutor(options.jobs) as pool:
        summarise(sum(pool.map(work, find_sources(options.roots)[:: options.every]), Counter()))


if __name__ == "__main__":
    main()
