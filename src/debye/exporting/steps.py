"""The statements that prepare a page, and the refusal of wrappers that need what an export cannot do."""

import re
from itertools import pairwise

from msgspec.structs import replace

from debye.exporting import css
from debye.exporting.code import Code, Group, call, literal
from debye.exporting.queries import PAGE, Queries
from debye.exporting.samples import Samples
from debye.model.errors import WrapperError
from debye.pages.json_tree import ALL, IN_STRING, ROOT
from debye.pages.preparation import SELECTORS
from debye.wrapper.columns import types_of
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Table, all_patterns, walk_columns

_REFUSED_STEPS = ("shadow_roots", "json_maps", "markup", "lines")
_PLAIN_TEXT_TAGS = {"line", "cell", "blank", "rule", "joined"}
# Where linked data may put a thing.
_TOPS = ("$[].@graph[]", "$.@graph[]", "$[]", "$")


def exportable(contents: Contents, untyped: bool) -> Contents:
    """The wrapper that the export is to equal. Raises WrapperError with all that stands in the way."""
    types = types_of(contents.records, contents.types, contents.locale, contents.base_url)
    typed = {".".join(path): declared.kind for path, declared in types.items() if declared.kind != "url"}
    tags = {step.tag for selector in _selectors(contents) for step in css.all_steps(css.parse(selector))}
    problems = [f"the step `{step}`" for step in _REFUSED_STEPS if getattr(contents, step)]
    problems += [f"the rules of the method `{contents.classic.method}`"] if contents.classic else []
    problems += ["the step `transposed` on JSON"] * bool(contents.transposed and contents.json_paths)
    problems += ["the strategy `top-down`"] * (contents.strategy == "top-down")
    if contents.syntax:
        problems.append(f"a wrapper for {contents.syntax.upper()} pages")
    elif tags & _PLAIN_TEXT_TAGS and not contents.lines:
        problems.append("a wrapper for plain text")
    elif odd := [path for path in contents.json_paths if path[0] != ROOT or IN_STRING in path or path.endswith(ALL)]:
        problems.append(f"JSON in a string or an attribute, or taken whole, as at {odd[0]!r}")
    if typed and not untyped:
        problems += [f"the type `{kind}` of {name!r}" for name, kind in typed.items()]
    if problems:
        advice = " With --untyped, such columns keep the page's text." if typed and not untyped else ""
        raise WrapperError(f"Cannot export {'; '.join(problems)}.{advice}")
    links = {name: spelled for name, spelled in contents.types.items() if name not in typed}
    return replace(contents, types=links, cents=contents.cents or "sup" * ("price" in typed.values()))


def _selectors(contents: Contents) -> list[str]:
    patterns = list(all_patterns(contents.records))
    inner = [condition.select for pattern in patterns for condition in pattern.where]
    own = [getattr(contents, step) for step in SELECTORS]
    return [selector for selector in [*(pattern.select for pattern in patterns), *inner, *own] if selector]


def needs_tbodies(contents: Contents) -> bool:
    """Whether a selector may match a `tbody` or count on one, or a record may end with one."""
    tables = [one for one in all_tables(contents.records) if one.extent == "siblings"]
    if any(chain[-1].tag == "tr" for table in tables for start in table.starts for chain in css.parse(start.select)):
        return True
    for chains in map(css.parse, _selectors(contents)):
        steps = css.all_steps(chains)
        every = [*chains, *(chain for step in steps for simple in step.simples for chain in simple.arguments)]
        if any(
            one.tag == "table" and following.combinator == ">" for chain in every for one, following in pairwise(chain)
        ):
            return True
        if any(_is_anything(step) for chain in chains if chain[-1].tag != "json" for step in chain):
            return True
        if any(step.tag == "tbody" or (step.tag == "tr" and _counts_on_parent(step)) for step in steps):
            return True
    return False


def _is_anything(step: css.Step) -> bool:
    return step.tag == "*" and all(simple.sign == ":" for simple in step.simples)


def _counts_on_parent(step: css.Step) -> bool:
    return step.combinator != " " or any(simple.name.endswith(("-child", "-of-type")) for simple in step.simples)


def all_tables(table: Table) -> list[Table]:
    return [table, *(one for _, one in walk_columns(table) if isinstance(one, Table))]


def preparing(contents: Contents, queries: Queries, samples: Samples) -> list[Code]:
    def nodes(selector: str) -> str:
        return queries.query(selector).on(PAGE)

    steps: list[Code] = ["extend_body(page)"] * (samples.runs_past_body or not samples.pages)
    steps += [call("unfold_comments", nodes(contents.comments))] if contents.comments else []
    steps += ["add_tbodies(page)"] * needs_tbodies(contents)
    steps += ['page.css("template > *").drop()'] * (samples.has_templates or not samples.pages)
    steps += [call("add_json", "page", _paths(contents.json_paths))] if contents.json_paths else []
    steps += [call("keep_only", "page", nodes(contents.within))] if contents.within else []
    steps += [call("unwrap", nodes(contents.unwrapped))] if contents.unwrapped else []
    steps += [call("put_headers_in_cells", nodes(contents.crossed))] if contents.crossed else []
    steps += [call("transpose", nodes(contents.transposed))] if contents.transposed else []
    steps += [call("join_cents", nodes(contents.cents), literal(contents.cents_sign))] if contents.cents else []
    return steps


def _paths(paths: tuple[str, ...]) -> Code:
    tops = re.compile("|".join(map(re.escape, _TOPS)))
    endings = sorted({tops.sub("", path, count=1) for path in paths})
    if {top + ending for top in _TOPS for ending in endings} == set(paths):
        return call("linked_data", *map(literal, endings))
    return Group("[", list(map(literal, paths)), "]")
