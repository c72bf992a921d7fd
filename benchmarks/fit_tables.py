"""Fit which columns and tables `debye.tables` prefers, on labelled sources. See docs/benchmarks.md."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from corpus import LabelledPage, Source, find_sources, read_source
from fit import FOLDS, fold_of, laid_out
from fitting.choices import Choice, Lesson, Option
from fitting.logistic import Logistic, Observation
from fitting.regression import Choices
from metrics import canonical, column_f1, count_values, f1, record_f1
from running import run
from unaided import level, match_columns, plain_names, rename

from debye.indexing.garbage import collector_paused
from debye.learning.ranking.evidence import GENERAL, Weights
from debye.unaided import choosing, sampling
from debye.unaided.choosing import options
from debye.unaided.column_evidence import judged
from debye.unaided.finding import find
from debye.unaided.inspector import Inspector
from debye.unaided.leaning import Leanness
from debye.unaided.naming import named
from debye.unaided.raw import RawColumn, RawTable

PRIORS = Path(__file__).parent / "fitting" / "table_priors.json"
SHIPPED = Path(choosing.__file__).parent / "weights.json"
PULLS = (0.7, 2.5)
WRONG_SHAPE, FURTHER_TABLE = 0.3, 0.12
# People who give one page mostly give a list.
LIST_ALONE, RECORD_ALONE = 0.5, 0.15


class Sample(NamedTuple):
    """Some `pages` of a source. They count for a `weight` of a source's training pages."""

    source: Source
    pages: list[LabelledPage]
    weight: float
    fold: int
    inspector: Inspector
    tables: list[RawTable]


def read_samples(folder: Path) -> Iterator[Sample]:
    """The training pages, and the last page alone, since a user may have just one."""
    source = read_source(folder)
    yield sample_of(folder, source.training, 1.0)
    if len(source.pages) > 1 and source.pages[-1].records:
        yield sample_of(folder, source.pages[-1:], LIST_ALONE if is_a_list(source) else RECORD_ALONE)


def is_a_list(source: Source) -> bool:
    return any(len(page.records) > 1 for page in source.training)


def sample_of(folder: Path, pages: list[LabelledPage], weight: float) -> Sample:
    site = sampling.sample([page.path for page in pages]).site
    site.check_time = lambda: None
    return Sample(read_source(folder), pages, weight, fold_of(folder), Inspector(site), find(site).tables)


def agreements(sample: Sample, table: RawTable) -> tuple[float, dict[RawColumn, float]]:
    """For each labelled column, the found ones that agree with it best, and how well; and the sum of that."""
    site, source = sample.inspector.site, sample.source
    names = [Path(document.page.name) for document in site.documents]
    wanted = defaultdict[str, Counter[object]](Counter)
    for page in (page for page in sample.pages if page.path in names):
        for (column, value), count in count_values(page.records).items():
            wanted[column][names.index(page.path), value] = count
    found = {
        one: Counter((site.page_of(one.holders[record]), canonical(value)) for record, value in one.values.items())
        for one in table.all_columns()
    }
    total, best = 0.0, dict[RawColumn, float]()
    for name, want in wanted.items():
        # Of the accepted spellings, one is enough.
        size = len({page for page, _ in want}) if name in source.alternatives else want.total()
        own = {one: f1((want & got).total(), size, got.total()) for one, got in found.items()}
        most = min(1.0, max(own.values()))
        best |= {one: max(best.get(one, 0.0), most) for one in own if own[one] >= most}
        total += most
    return total, best


def observations(sample: Sample) -> Iterator[Observation]:
    """Of the tables that come near the labels, since the choice of a table is the other model's."""
    agreed = {table: agreements(sample, table) for table in sample.tables if table.members}
    worth = {table: total for table, (total, _) in agreed.items()}
    page, lists = [one for one in agreed if one.kind == "page"], [one for one in agreed if one.kind != "page"]
    best = max(map(worth.__getitem__, lists), default=0.0)
    near = sorted((one for one in lists if worth[one] > max(0.5, 0.8 * best)), key=worth.__getitem__)[-2:]
    if all(len(one.records) == 1 for one in sample.source.training) and page:
        near = page + [one for one in near if worth[one] > worth[page[0]]]
    for table in near:
        for column, settings, evidence in judged(sample.inspector, table):
            label = max(0.0, min(1.0, 2 * agreed[table][1].get(column, 0) - 0.7))
            yield Observation(sample.source.name, settings, evidence, label, sample.weight / len(near))


def figures(sample: Sample, table: RawTable) -> tuple[float, float, float]:
    """Record F1, column F1 and width on the sample pages."""
    site, source, names = sample.inspector.site, sample.source, plain_names(sample.source)
    table = named(site, table)
    by_page = defaultdict[Path, list[dict[str, object]]](list)
    for owner, record in zip(table.owners, table.records(), strict=True):
        by_page[Path(site.documents[owner].page.name)].append(record)
    seen = {Path(document.page.name) for document in site.documents}
    results = run(by_page.__getitem__, [page for page in sample.pages if page.path in seen], source)
    found = match_columns(results, names)
    pairs = [(rename(expected, names), rename(extracted, found)) for _, expected, extracted in results]
    cells = column_f1([(level(want), level(got)) for want, got in pairs])
    return record_f1(pairs), cells, len(list(table.all_columns())) / len(names)


def handicap(option: choosing.Option, *, is_list: bool) -> float:
    """The scores ignore columns and levels that nobody asked for, but people do not."""
    is_page = option.table.kind in ("page", "labels")
    return WRONG_SHAPE * (is_page and is_list) + FURTHER_TABLE * (len(option.parts) > 1)


def lesson(sample: Sample, weights: Weights) -> tuple[Lesson, list[tuple[float, float, float]]]:
    found = options(sample.inspector, sample.tables, weights, Leanness())
    values = {value for page in sample.pages for _, value in count_values(page.records)}
    given = ((canonical(own) for column in one.table.all_columns() for own in column.values.values()) for one in found)
    scores = [
        (0.0, 0.0, 0.0) if values.isdisjoint(own) else figures(sample, one.table)
        for one, own in zip(found, given, strict=True)
    ]
    is_list = is_a_list(sample.source)
    labelled = [
        Option(0.2 * records + 0.8 * cells - handicap(one, is_list=is_list), (GENERAL,), dict(one.evidence))
        for one, (records, cells, _) in zip(found, scores, strict=True)
    ]
    return Lesson(sample.source.name, 0, [Choice("table", sample.weight, labelled)], 0, 0), scores


def write_tables(columns: object, tables: object, path: Path) -> None:
    path.write_text(f'{{\n"columns": {laid_out(columns)},\n"tables": {laid_out(tables)}\n}}\n', "utf-8")


@collector_paused()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("roots", nargs="+", type=Path, help="corpora, suites or single sources")
    parser.add_argument("--output", "-o", type=Path, default=SHIPPED, help="by default, the weights that ship")
    parser.add_argument("--held-out", type=Path, metavar="FOLDER", help="also write weights without each fold there")
    options = parser.parse_args()
    priors = json.loads(PRIORS.read_bytes())
    samples = [one for folder in find_sources(options.roots) for one in read_samples(folder)]
    folds = [[one.source.name for one in samples if one.fold == fold] for fold in range(FOLDS)]
    columns = Logistic([own for one in samples for own in observations(one)], priors["columns"], PULLS)
    of_folds = [columns.table(columns.fit(names)) for names in folds]
    # The order of tables must be learned from columns that were chosen as on a new site.
    taught = [(one, *lesson(one, Weights(of_folds[one.fold]))) for one in samples]
    taught = [own for own in taught if own[2]]
    tables = Choices([own for _, own, _ in taught], priors["tables"])
    orders = [tables.table(tables.fit(frozenset(names))) for names in folds]
    write_tables(columns.table(columns.fit()), tables.table(tables.fit()), options.output)
    for fold in range(FOLDS) if options.held_out else ():
        write_tables(of_folds[fold], orders[fold], options.held_out / f"tables-{fold}.json")
    suites = defaultdict[str, list[tuple[float, ...]]](list)
    print(f"{'held out, on the sample pages':44} record column  width   best")
    for sample, own, scores in taught:
        scale = Weights(orders[sample.fold]).scale()
        _, chosen = max(zip((scale(one.evidence) for one in own.choices[0].options), scores, strict=True))
        alone = ", one page" * (sample.weight < 1)
        suites[sample.source.name.partition("/")[0] + alone].append(row := (*chosen, max(one[1] for one in scores)))
        print(f"{sample.source.name[:34] + alone:44}", *(f"{figure:6.2f}" for figure in row))
    for name, rows in suites.items():
        records, cells, widths, best = zip(*rows, strict=True)
        print(f"{name:44} {mean(records):6.3f} {mean(cells):6.3f} {median(widths):6.1f} {mean(best):6.3f}")


if __name__ == "__main__":
    main()
