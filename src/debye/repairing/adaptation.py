"""Making a wrapper for a site from records that are known from elsewhere, with no example typed."""

from debye.learning.learn import Records
from debye.model.errors import ExampleError, PageError
from debye.model.records import Record, is_table, leaves
from debye.model.scheme import Scheme, in_order, scheme_of
from debye.pages.locations import Pages
from debye.repairing.account import Side, account
from debye.repairing.choosing_pages import choose_pages
from debye.repairing.finishing import finished
from debye.repairing.known import read_known
from debye.repairing.loose import from_loose
from debye.repairing.model import shipped_model
from debye.repairing.past import Past
from debye.repairing.relearning import relearn
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Table, columns_by_name
from debye.wrapper.tidying import dropped
from debye.wrapper.wrapper import Making, Wrapper, contents_of, making_of


def adapt(pages: Pages, known: Records) -> Wrapper:
    """Learn from records of the same kind, from another site or from other pages. See the wrapper's `repairs`.

    `known` may be loose columns instead, as {"title": [...], "price": [...]}, whose nesting is then found.
    """
    records = read_known(known)
    if not records:
        raise ExampleError("There is no known record with a value. Give a file that `debye extract` wrote.")
    if len(records) == 1 and all(isinstance(cell, list) and not is_table(cell) for cell in records[0].values()):
        return _from_columns(pages, records[0])
    past, sample = past_of(records), choose_pages(pages, records)
    result = relearn(past, sample, shipped_model())[0]
    if not result.records:
        raise PageError(
            f"Nothing like the known records is on {sample.judged[0].name} or the other pages. "
            "Give pages of the same kind of data, or learn from an example."
        )
    wanted = columns_by_name(past.old.records)
    sides = Side(wanted, records), Side(columns_by_name(result.contents.records), result.records)
    repairs = list(account(*sides, {name: (one.confidence, one.reason) for name, one in result.verdicts.items()}))
    result.contents = dropped(result.contents, wanted.keys() - result.verdicts.keys())
    return Wrapper(finished(past, result, sample.judged), repairs=repairs, making=Making(pages=tuple(sample.judged)))


def past_of(records: list[Record]) -> Past:
    return Past(Contents(_skeleton(scheme_of(records), ())), records)


def _from_columns(pages: Pages, columns: dict[str, list[str]]) -> Wrapper:
    rows = [{name: text} for name, texts in columns.items() for text in texts]
    documents = choose_pages(pages, rows).documents
    wrapper, verdicts = from_loose(columns, documents)
    rules = {rule.name[-1]: rule for rule in columns_by_name(contents_of(wrapper).records).values()}
    found = [dict([leaf]) for record in wrapper.extract([one.page for one in documents]) for leaf in leaves(record)]
    sides = Side({name: Column((name,), ()) for name in columns}, rows), Side(rules, found)
    return Wrapper(contents_of(wrapper), (), list(account(*sides, verdicts)), making_of(wrapper))


def _skeleton(scheme: Scheme, name: tuple[str, ...]) -> Table:
    return Table(tuple(_columns(scheme, ())), name)


def _columns(scheme: Scheme, above: tuple[str, ...]) -> list[Column | Table]:
    """With no rules yet. Of a column's variants, the fullest."""
    columns: list[Column | Table] = []
    for name, variants in scheme.columns.items():
        variant, path = in_order(variants)[-1], (*above, name)
        if not isinstance(variant, Scheme):
            columns.append(Column(path, (), many=variant.many))
        else:
            columns += [_skeleton(variant, path)] if variant.many else _columns(variant, path)
    return columns
