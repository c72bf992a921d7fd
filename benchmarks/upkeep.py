"""Score `check` and `repair` on mechanically changed pages. See docs/benchmarks.md."""

import argparse
import random
import re
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from changes import changes_for, holders_in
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


class Case(NamedTuple):
    """`again` are the changed pages of the known records, and `fresh` changed pages that have none of them."""

    name: str
    change: str
    wrapper: debye.Wrapper
    known: list[Record]
    again: list[debye.Page]
    fresh: list[debye.Page]
    truth: list[list[Record]]
    removed: str
    alternatives: frozenset[str]


def taught(source: Source) -> debye.Wrapper:
    made = []

    def learn(pages, examples):
        wanted, rejected = ([e.record for e in examples if e.rejected == side] for side in (False, True))
        made.append(debye.learn(pages, wanted, reject=rejected))
        return made[-1].extract

    teach(learn, source, 5)
    return made[-1]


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


def cases_of(source: Source, wrapper: debye.Wrapper) -> Iterator[Case]:
    """The changes that break a wrapper which was right."""
    old, new = source.training[:NEW_PAGES], source.test[:NEW_PAGES]
    table = contents_of(wrapper).records
    known = aged(wrapper.extract([page.path for page in old]), random.Random(0))

    def parsed(pages: list[LabelledPage]) -> list[Document]:
        return [Document(debye.Page(page.path.read_bytes(), name=page.path.name)) for page in pages]

    def saved(documents: list[Document]) -> list[debye.Page]:
        return [debye.Page(document.tree.html, name=document.page.name) for document in documents]

    plain = Case(
        source.name, "", wrapper, known, [], saved(parsed(new)), [p.records for p in new], "", source.alternatives
    )
    if column_f1(before := pairs_of(wrapper, plain)) < SOUND or contents_of(wrapper).json_paths:
        return
    for name, change in changes_for([holders_in(document, table) for document in parsed(old + new)]):
        documents = parsed(old + new)
        for document in documents:
            change.apply(document, holders_in(document, table))
        pages = saved(documents)
        case = plain._replace(change=name, again=pages[: len(old)], fresh=pages[len(old) :], removed=change.removed)
        after = by_column(pairs_of(wrapper, case))
        if any(score - after[column] >= BROKEN_COLUMN for column, score in by_column(before).items()):
            yield case


def strangers(case: Case) -> list[Record]:
    """The known records that are not on the fresh pages. Of a nested one, its longest value decides."""
    present = {value for records in case.truth for _, value in count_values(records)}

    def longest(record: Record) -> str:
        return canonical(max((value for _, value in count_values([record])), key=len))

    return [record for record in case.known if longest(record) not in present]


def repaired(case: Case, pages: list[debye.Page], known: list[Record]) -> tuple[bool, str]:
    started = time.process_time()
    try:
        with time_limit():
            wrapper = debye.repair(case.wrapper, pages, known)
    except (Exception, OutOfTime) as error:
        return False, describe(error)
    gone = [repair.column for repair in wrapper.repairs if repair.state == "gone"]
    if case.removed in gone:
        case = case._replace(truth=[without(records, case.removed) for records in case.truth])
    score, columns = column_f1(pairs := pairs_of(wrapper, case)), by_column(pairs)
    wrong = [
        name + "(gone)" * (name in gone) + "(removed)" * (name == case.removed)
        for name in columns
        if columns[name] < 0.8
    ]
    # A removed value may still be on the page, as a title is in the title bar.
    is_gone_right = columns.get(case.removed, 1) >= 0.9
    return score >= SOUND and is_gone_right, f"{score:.2f} {time.process_time() - started:.1f}s {' '.join(wrong[:4])}"


def score(case: Case) -> Counter[tuple[str, str]]:
    is_caught = not debye.check(case.wrapper, case.fresh).ok
    counts, notes = {"breaking": 1, "caught": is_caught}, []
    if is_caught:
        counts["repaired"], note = repaired(case, case.again + case.fresh, case.known)
        notes.append(f"known: {'ok' if counts['repaired'] else 'FAILED'} {note}")
        if case.again[0] != case.fresh[0]:
            counts["blind"], (counts["repaired blind"], note) = 1, repaired(case, case.fresh, strangers(case))
            notes.append(f"blind: {'ok' if counts['repaired blind'] else 'FAILED'} {note}")
    print(f"{case.name:40} {case.change:16} {' | '.join(notes) or 'MISSED'}", flush=True)
    return Counter({(change, key): int(n) for key, n in counts.items() for change in (case.change, "all")})


def score_source(folder: Path) -> Counter[tuple[str, str]]:
    source = read_source(folder)
    is_html = source.pages[0].path.suffix == ".html"
    return sum(map(score, cases_of(source, taught(source)) if is_html else ()), Counter())


def summarise(totals: Counter[tuple[str, str]]) -> None:
    for change in sorted({change for change, _ in totals}, key=lambda change: (change == "all", change)):
        shares = [("caught", "breaking"), ("repaired", "caught"), ("repaired blind", "blind")]
        print(
            f"{change:16}", ", ".join(f"{part} {totals[change, part]} of {totals[change, of]}" for part, of in shares)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        summarise(sum(pool.map(score_source, find_sources(options.roots)), Counter()))


if __name__ == "__main__":
    main()
