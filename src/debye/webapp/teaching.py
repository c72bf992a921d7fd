"""From an example table to a wrapper."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from debye.learning.examples.answers import Answer
from debye.learning.examples.lessons import Pointed, with_mandatory
from debye.learning.learn import learn
from debye.model.records import Record, paths_and_texts
from debye.pages.page import Page
from debye.pages.syntax import syntax_of
from debye.webapp.desk import Column, Path, Sheet, walk
from debye.webapp.pictures import with_real_pictures
from debye.webapp.sheets import lessons_of, records_of, rejections_of, sheet_of, unwanted_in
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column as Rule
from debye.wrapper.patterns import Table, column_paths, walk_columns
from debye.wrapper.wrapper import Making, Wrapper, contents_of, making_of


class Taught(NamedTuple):
    """Unless it `is_from_examples`, it has rules from another wrapper. Its `making` places its doubts."""

    wrapper: Wrapper
    is_from_examples: bool
    making: Making = Making()


def suited(wrapper: Wrapper, pages: Sequence[Page]) -> list[Page]:
    """Those of the wrapper's syntax, since an archive may hold both HTML and JSON. If there are none, all are tried."""
    return [page for page in pages if syntax_of(page) == contents_of(wrapper).syntax] or list(pages)


def teach(
    sheet: Sheet,
    pages: Sequence[Page],
    base: Wrapper | None,
    *,
    by_places: bool = True,
    unrejected: Taught | None = None,
) -> Taught | None:
    """None while there is nothing to learn from. `unrejected` is what the sheet teaches without its rejections."""
    examples, rejected = records_of(sheet.rows, sheet.columns), records_of(sheet.rejected, sheet.columns)
    count = next((column.count for column in sheet.columns if column.count), None)
    kept = base and _as_in(sheet.columns, base)
    if kept and _lessons(kept) == (examples, rejected, count):
        return Taught(_finished(Wrapper(kept), sheet, pages), False)
    if not examples:
        return None
    # The learner keeps the rules of a discovered, opened or repaired wrapper where the examples agree with them.
    # Learned afresh, the rules might be rid of a rejected record by cutting all the records otherwise.
    earlier = kept or (unrejected and contents_of(unrejected.wrapper))
    filled = {name for name, _ in paths_and_texts(examples)}
    marked = [".".join(path) for path, column in walk(sheet.columns) if column.mandatory and column.kind != "record"]
    mandatory = [name for name in marked if any(f"{own}.".startswith(f"{name}.") for own in filled)]
    rejections = rejections_of(sheet, filled)
    pointed = Pointed(
        [own.leads for own in lessons_of(sheet.rows, sheet.columns)],
        [own.leads for own, _ in rejections],
        [reach for _, reach in rejections],
    )
    wrapper = learn(
        pages,
        examples,
        reject=[own.record for own, _ in rejections],
        mandatory=mandatory,
        count=count,
        base=Wrapper(_bare(earlier)) if earlier else None,
        pointed=pointed if by_places else None,
        answer=Answer(unwanted=unwanted_in(sheet.rows, sheet.columns)) if by_places else None,
        locale=sheet.locale,
        base_url=sheet.base_url,
    )
    real = with_real_pictures(wrapper, pages)
    return Taught(_finished(real, sheet, pages), kept is None and real is wrapper, making_of(wrapper))


def _bare(contents: Contents) -> Contents:
    """Its rules, without what they were taught."""
    return replace(_with_mandatory(contents, frozenset()), examples=(), rejected=(), count=None, types={})


def _lessons(contents: Contents) -> tuple[list[Record], list[Record], int | None]:
    shown = sheet_of(contents)
    return records_of(shown.rows, shown.columns), records_of(shown.rejected, shown.columns), contents.count


def _as_in(columns: Sequence[Column], base: Wrapper) -> Contents | None:
    """The base with the columns that are left of it, under their present names."""
    names, known = _origins(columns, ()), column_paths(contents_of(base).records)
    rules = [path for path, rule in walk_columns(contents_of(base).records) if isinstance(rule, Rule)]
    if not any(path in names for path in rules):
        return None
    left = base.drop([name for name, path in known.items() if path not in names])
    known = column_paths(contents_of(left).records)
    return contents_of(left.rename({name: names[path] for name, path in known.items() if names[path] != path[-1]}))


def _origins(columns: Sequence[Column], above: Path) -> dict[Path, str]:
    names: dict[Path, str] = {}
    for column in columns:
        if column.origin:
            path = (*above, column.origin)
            names |= {path: column.name} | _origins(column.columns, path)
    return names


def _with_mandatory(contents: Contents, names: frozenset[str]) -> Contents:
    return replace(contents, records=with_mandatory(contents.records, names))


def _finished(wrapper: Wrapper, sheet: Sheet, pages: Sequence[Page]) -> Wrapper:
    """With the table's order of columns and its settings."""
    old, columns, pages = contents_of(wrapper), dict(walk(sheet.columns)), suited(wrapper, pages)
    rules = [(".".join(path), columns[path], rule) for path, rule in walk_columns(old.records) if path in columns]
    contents = _with_mandatory(old, frozenset(name for name, column, _ in rules if column.mandatory))
    if contents != old and any(Wrapper(replace(contents, types={})).stream(pages)):
        contents = contents_of(Wrapper(contents).with_profile(pages))
    ranks = {path: rank for rank, path in enumerate(columns)}
    # The learner makes a column of absolute links a url, which holds unless the user says otherwise.
    types = {name: column.type for name, column, rule in rules if column.type and isinstance(rule, Rule)}
    kept = {name: own for name, own in old.types.items() if own == "url" or name in types}
    contents = replace(contents, records=_in_order(contents.records, ranks, ()), types=kept)
    sampled = Wrapper(contents, making=Making(pages=tuple(pages)))
    return Wrapper(contents_of(sampled.with_types(types, locale=sheet.locale, base_url=sheet.base_url)))


def _in_order(table: Table, ranks: Mapping[Path, int], above: Path) -> Table:
    own = (_in_order(one, ranks, above + one.name) if isinstance(one, Table) else one for one in table.columns)
    return replace(table, columns=tuple(sorted(own, key=lambda one: ranks.get(above + one.name, len(ranks)))))
