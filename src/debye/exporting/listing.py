"""A wrapper as standard XPath, with what remains to be done in words."""

import json
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from debye.exporting.css import parse
from debye.exporting.functions import are_elements, refusing
from debye.exporting.queries import PAGE, Queries, Scope
from debye.exporting.samples import Samples
from debye.exporting.steps import needs_tbodies
from debye.exporting.xpath import attribute
from debye.model.errors import WrapperError
from debye.wrapper.describing import describe_pattern
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Column, Pattern, Table

_EXTENTS = {
    "element": "a record is each of these, up to the next",
    "siblings": "a record runs from each of these over its following siblings, up to the next",
    "onward": "a record runs from each of these to the next",
}
_STEPS = {
    "comments": "read as a `comment` element each comment with markup in {}",
    "within": "empty all that is outside {}",
    "unwrapped": "take out the tags, but not the content, of {}",
    "cents": "join the two digits in {} to the number before them",
}


def listing(contents: Contents, samples: Samples) -> str:
    if steps := [f"`{step}`" for step in ("json_paths", "crossed", "transposed") if getattr(contents, step)]:
        raise WrapperError(
            f"Cannot export the step {' or '.join(steps)} as XPath: its elements are not in the page. Use --to parsel."
        )
    queries = Queries(samples, standard=True)
    first = ["put each table's rows in a tbody, as a browser does"] * needs_tbodies(contents)
    first += ["move what follows </body> into the body, as a browser does"] * samples.runs_past_body
    first += ["empty each //template"] * samples.has_templates
    with refusing():
        first += [
            words.format(queries.query(own).text) for step, words in _STEPS.items() if (own := getattr(contents, step))
        ]
    lines = [f"# first: {step}" for step in first]
    lines += [f"# last: make the links in {_name((name,))} absolute" for name in contents.types]
    return "\n".join([*lines, *_table(contents.records, "records", PAGE, queries, samples)]) + "\n"


def _name(name: Sequence[str]) -> str:
    dotted = ".".join(name)
    return (
        dotted if dotted.replace(".", "_").isidentifier() else json.dumps(dotted, ensure_ascii=not dotted.isprintable())
    )


def _table(table: Table, title: str, outer: Scope, queries: Queries, samples: Samples) -> Iterator[str]:
    scope = Scope("item", table if are_elements(table, samples) else None) if table.starts else outer
    notes = ["drop a record that lacks it"] * table.mandatory
    if table.extent == "values":
        scope, table = outer, replace(table, starts=())
        notes.append("the nth values of the columns make the nth record")
    elif table.starts and scope.table is None:
        notes.append(f"{_EXTENTS[table.extent]}; it takes those matches of its columns that begin in it")
    yield from (
        _rules(title, table.starts, outer, queries, is_read=False)
        if table.starts
        else [f"{title}: {'.' if outer is not PAGE else '/'}"]
    )
    yield from (f"  # {note}" for note in notes)
    for column in table.columns:
        if isinstance(column, Table):
            lines = _table(column, _name(column.name), scope, queries, samples)
        else:
            lines = _column(column, PAGE if column.carry else scope, queries, table.extent == "values")
        yield from (f"  {line}" for line in lines)


def _column(column: Column, scope: Scope, queries: Queries, is_zipped: bool) -> Iterator[str]:
    is_list = column.many or column.joined or is_zipped
    yield from _rules(_name(column.name), column.patterns, scope, queries, "and" if is_list else "or else")
    if column.witness and not is_zipped:
        yield from (
            f"  {line}" for line in _rules("or else", column.witness, scope, queries, "and" if is_list else "or else")
        )
    notes = {
        "all the values of the first match that has any" if column.once else "all the values": is_list,
        "joined with spaces": column.joined,
        "a record that has none takes the nearest above it, or the page's only one": column.carry,
        "drop a record that lacks it": column.mandatory,
    }
    yield from (f"  # {note}" for note, applies in notes.items() if applies)


def _rules(
    title: str, patterns: Sequence[Pattern], scope: Scope, queries: Queries, further: str = "and", is_read: bool = True
) -> Iterator[str]:
    for number, pattern in enumerate(patterns):
        path = queries.query(pattern.select, scope).text
        if is_attribute := is_read and pattern.read.startswith("@") and not pattern.where:
            path += f"/{attribute(pattern.read[1:].lower())}"
        yield f"  {further}: {path}" if number else f"{title}: {path}"
        if pattern.where or pattern.cut or (pattern.read != "text" and not is_attribute):
            yield f"  # then: {_remainder(pattern, is_read and not is_attribute)}"


def _remainder(pattern: Pattern, is_read: bool) -> str:
    tag = parse(pattern.select)[0][-1].tag
    words = describe_pattern(replace(pattern, select=tag))
    said = words if is_read else words.partition(f"`{tag}`")[2].lstrip(", ")
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in said)
