"""A wrapper's tables as Python functions: one for the page, and one for each inner table."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from debye.exporting.bundling import free_names
from debye.exporting.cells import Cells
from debye.exporting.code import INDENT, Code, Group, Names, affixed, call, either, lay_out, literal
from debye.exporting.css import UnexportableError, parse
from debye.exporting.queries import PAGE, Queries, Scope
from debye.exporting.samples import Samples
from debye.exporting.steps import preparing
from debye.model.errors import WrapperError
from debye.wrapper.columns import types_of
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Table

_UNTIL = {"element": "itself", "siblings": "parent", "onward": "page"}
Path = tuple[str, ...]


class _Entry(NamedTuple):
    name: Path
    value: Code


@contextmanager
def refusing(subject: str = "") -> Iterator[None]:
    try:
        yield
    except UnexportableError as error:
        raise WrapperError(f"Cannot export {error}{subject}.") from error


def are_elements(table: Table, samples: Samples) -> bool:
    """Whether a plain loop over the starts gives the records."""
    is_one_query = len(table.starts) == 1 or not any(start.where for start in table.starts)
    if not table.starts or table.extent != "element" or not is_one_query:
        return False
    if table in samples.overlapping:
        return not samples.overlapping[table]
    # A bare `tr` or `div` often holds others, as in a page that is laid out with tables.
    ends = [chain[-1] for start in table.starts for chain in parse(start.select)]
    return all(any(simple.sign != ":" for simple in step.simples) for step in ends)


class Functions:
    """`written` has their sources, the page's first. `takes_url` says that it has a second argument."""

    def __init__(self, contents: Contents, name: str, names: Names, samples: Samples, standard: bool = False) -> None:
        self._names, self._samples, self._queries = names, samples, Queries(samples, standard)
        self._cells = Cells(self._queries)
        self.written: list[str] = []
        links = list(types_of(contents.records, contents.types, contents.locale, contents.base_url))
        self.name, self.takes_url = name, bool(links)
        with refusing():
            steps = preparing(contents, self._queries, samples)
        body = ['page = Selector(html, type="html")', *(line for step in steps for line in lay_out(step, 0))]
        *loop, result = self._body(contents.records, PAGE, ())
        if links:
            loop += [f"records = {result}"] * (result != "records")
            loop += [str(call("make_absolute", "records", "base_of(page, url)", *map(literal, own))) for own in links]
        arguments = f"html: str, url: str = {literal(contents.base_url)}" if links else "html: str"
        ending = f"return {'records' if links else result}"
        self.written.insert(0, _function(f"{name}({arguments}) -> list[dict]", [*body, *loop, ending]))

    def _inner(self, table: Table, scope: Scope, path: Path) -> str:
        name, at = self._names.new("extract_{}", table.name), len(self.written)
        outer = scope if scope is PAGE else scope._replace(variable="outer")
        *loop, result = self._body(table, outer, path)
        body = [*loop, f"return {result}"]
        page = ["page"] * (scope is PAGE or "page" in free_names(_function("f()", body)))
        own = [] if scope is PAGE else [scope.variable]
        self.written.insert(at, _function(f"{name}({', '.join(page + ['outer'] * len(own))})", body))
        return f"{name}({', '.join(page + own)})"

    def _body(self, table: Table, outer: Scope, path: Path) -> list[str]:
        """Statements, and last the expression for the records."""
        before: list[Code] = []
        head: Code | None
        subject = f", in the records of {'.'.join(path)!r}" if path else ", in the rule for the records"
        with refusing(subject):
            if table.extent == "values":
                scope, head, entries = outer, *self._zipped(table, outer, path)
            else:
                scope, head = self._loop(table, outer)
                entries = [self._entry(column, scope, outer, path, before) for column in table.columns]
            record, condition = affixed("record = ", _record(entries)), _condition(table)
        lines = [line for statement in before for line in lay_out(statement, 0)]
        if head is None:
            return [*lines, *lay_out(record, 0, broken=len(entries) > 1), f"[record] if {condition} else []"]
        return [
            *lines,
            "records = []",
            *lay_out(head, 0),
            *lay_out(record, 1, broken=len(entries) > 1),
            f"{INDENT}if {condition}:",
            f"{INDENT * 2}records.append(record)",
            "records",
        ]

    def _loop(self, table: Table, outer: Scope) -> tuple[Scope, Code | None]:
        if not table.starts:
            return outer, None
        starts = self._cells.starts(table.starts, outer)
        if starts and are_elements(table, self._samples):
            is_row = all(chain[-1].tag == "tr" for start in table.starts for chain in parse(start.select))
            scope = Scope("row" if is_row else "item", table)
            return scope, affixed(f"for {scope.variable} in ", starts, ":")
        each = [affixed("*", self._cells.starts([start], outer) or "") for start in table.starts]
        arguments = [starts or Group("[", each, "]"), literal(_UNTIL[table.extent])]
        found = call("spans", "page", *arguments, *[outer.variable] * (outer is not PAGE))
        return Scope("item"), affixed("for item in ", found, ":")

    def _zipped(self, table: Table, outer: Scope, path: Path) -> tuple[Code, list[_Entry]]:
        lists = []
        for column in table.columns:
            if isinstance(column, Table):
                raise UnexportableError("an inner table among columns that are paired by their order")
            with refusing(f", in the column {'.'.join(path + column.name)!r}"):
                lists.append(self._cells.values(column, outer))
        entries = [_Entry(column.name, f"values[{number}]") for number, column in enumerate(table.columns)]
        return affixed("for values in ", call("zip_longest", *lists), ":"), entries

    def _entry(self, column: Column | Table, scope: Scope, outer: Scope, path: Path, before: list[Code]) -> _Entry:
        if isinstance(column, Table):
            return _Entry(column.name, self._inner(column, scope, path + column.name))
        with refusing(f", in the column {'.'.join(path + column.name)!r}"):
            readings = [column, column.witnessed] if column.witness else [column]
            values = [
                self._carried(one, scope, outer, before) if one.carry else self._cells.value(one, scope)
                for one in readings
            ]
        return _Entry(column.name, either(values))

    def _carried(self, column: Column, scope: Scope, outer: Scope, before: list[Code]) -> Code:
        name = self._names.new("every_{}", column.name)
        before.append(affixed(f"{name} = ", self._cells.in_page_order(column, PAGE)))
        values = f"nearest({name}, {scope.variable}, {outer.variable})"
        return values if column.many else f"first({values})"


def _function(signature: str, body: Sequence[str]) -> str:
    return "\n".join([f"def {signature}:", *(INDENT + line for line in body)])


def _record(entries: Sequence[_Entry]) -> Code:
    """Of two columns with one name, the first that finds something stands."""
    items = []
    for name in dict.fromkeys(entry.name[0] for entry in entries):
        own = [_Entry(entry.name[1:], entry.value) for entry in entries if entry.name[0] == name]
        runs = [(is_inner, list(run)) for is_inner, run in groupby(own, lambda entry: bool(entry.name))]
        if sum(is_inner for is_inner, _ in runs) > 1:
            raise UnexportableError(f"a value {name!r} between the columns of an inner record of that name")
        options = [one for is_inner, run in runs for one in ([_record(run)] if is_inner else (e.value for e in run))]
        items.append(affixed(f"{literal(name)}: ", either(options)))
    return call("filled", Group("{", items, "}"))


def _condition(table: Table) -> str:
    """A record is kept if it has its mandatory columns, and something that was not carried in."""
    carried = {column.name for column in table.columns if isinstance(column, Column) and column.carry}
    own = list(dict.fromkeys(one.name for one in table.columns if isinstance(one, Table) or not one.carry))
    if mixed := [name for name in carried for other in own if name[: len(other)] == other[: len(name)]]:
        raise UnexportableError(f"{'.'.join(min(mixed))!r}, of whose variants only some are carried")
    mandatory = list(dict.fromkeys(column.name for column in table.columns if column.mandatory))
    tests = list(map(_holds, mandatory))
    if carried and not set(mandatory) - carried:
        if all(len(name) == 1 for name in carried):
            tests.append(f"record.keys() - {{{', '.join(literal(name[0]) for name in sorted(carried))}}}")
        else:
            tests.append(f"({' or '.join(map(_holds, own)) or False})")
    return " and ".join(tests) or "record"


def _holds(name: Path) -> str:
    return f"{literal(name[0])} in record" if len(name) == 1 else str(call("holds", "record", *map(literal, name)))
