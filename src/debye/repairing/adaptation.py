"""Making a wrapper for a site from records that are known from elsewhere, with no example typed."""

from debye.learning.by_example import Records
from debye.model.errors import ExampleError, PageError
from debye.model.records import is_table
from debye.model.scheme import Scheme, in_order, scheme_of
from debye.pages.locations import Pages
from debye.repairing.account import account
from debye.repairing.known import read_known
from debye.repairing.loose import loose_examples
from debye.repairing.relearning import choose_pages, finished, relearn
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Table, columns_by_name
from debye.wrapper.tidying import dropped
from debye.wrapper.wrapper import Wrapper


def adapt(pages: Pages, known: Records) -> Wrapper:
    """Learn from records of the same kind, from another site or from other pages. See the wrapper's `repairs`.

    `known` may be loose columns instead, as {"title": [...], "price": [...]}, whose nesting is then found.
    """
    records = read_known(known)
    if not records:
        raise ExampleError("There is no known record with a value. Give a file that `debye extract` wrote.")
    is_loose = len(records) == 1 and all(isinstance(v, list) and not is_table(v) for v in records[0].values())
    rows = [{name: text} for name, texts in records[0].items() for text in texts] if is_loose else records
    spellers = choose_pages(pages, rows)
    if is_loose:
        records = loose_examples(records[0], spellers)
    old = Contents(_skeleton(scheme_of(records), ()))
    result = relearn(old, spellers, records)
    if not result.records:
        raise PageError(
            f"Nothing like the known records is on {spellers[0].document.page.name} or the other pages. "
            "Give pages of the same kind of data, or learn from an example."
        )
    repairs = list(account(old, result, records))
    result.contents = dropped(result.contents, columns_by_name(old.records).keys() - result.fit.verdicts.keys())
    return Wrapper(finished(result), repairs=repairs)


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
