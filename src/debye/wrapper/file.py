"""The wrapper file: versioned JSON that holds rules and examples, and no code or pages."""

import json
import os
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from debye.formats.files import FilePath
from debye.model.column_types import is_in_format_1
from debye.model.doubts import Confidence, Doubt
from debye.model.errors import ColumnError, OutputError, WrapperError
from debye.model.records import MAX_DEPTH, Record
from debye.pages.html import is_charset, selector_problem
from debye.pages.json_tree import ALL, IN_STRING, ROOT
from debye.pages.preparation import AS_IT_IS, SELECTORS, Preparation, steps_of
from debye.pages.text import READERS
from debye.wrapper.columns import types_of
from debye.wrapper.conditions import INFLECTED_TESTS
from debye.wrapper.cuts import Lines, Pieces
from debye.wrapper.patterns import Column, Pattern, Table, all_patterns, walk_columns
from debye.wrapper.profile import Profile
from debye.wrapper.template import Form
from debye.wrapper.text_rules import TextRules, as_table, top_down_problem

FORMAT = "debye-wrapper"
VERSION = 4
_LINE_WIDTH = 110
MOST_BYTES = 10_000_000
_LONGEST_SELECTOR = 2_000
_MOST_STEPS = 50
Strategy = Literal["bottom-up", "top-down"]


class Contents(Preparation, Struct, frozen=True):
    """How pages are prepared, and the rules for them. `pins` has the selectors that the user gave, by dotted name.

    `types` has a type for some columns, by dotted name. `examples`, `rejected` and `count` are what the user
    taught, `template` is what `discover` inferred, and `profile` is what the rules gave on the sample pages.
    A wrapper of a published method has its rules in `classic`, and `records` is then only their shape.
    `settled` has the keys of the doubts that were answered, and `unwanted` the items that answers took out of lists.
    """

    records: Table
    types: dict[str, str] = {}
    locale: str = ""
    base_url: str = ""
    pins: dict[str, str] = {}
    examples: tuple[Record, ...] = ()
    rejected: tuple[Record, ...] = ()
    count: int | None = None
    template: Form | None = None
    profile: Profile | None = None
    classic: TextRules | None = None
    strategy: Strategy = "bottom-up"
    confidence: Confidence | None = None
    doubts: tuple[Doubt, ...] = ()
    settled: tuple[str, ...] = ()
    unwanted: dict[str, tuple[str, ...]] = {}


def encode(contents: Contents) -> bytes:
    encoded = (_lay_out(_data(contents), "") + "\n").encode()
    # Doubts quote whole records, and must not make the file too large to open.
    is_too_large = len(encoded) > MOST_BYTES and contents.doubts
    return encode(replace(contents, doubts=contents.doubts[:-1])) if is_too_large else encoded


def _data(contents: Contents) -> dict[str, Any]:
    data = msgspec.to_builtins(contents)
    if contents.classic:
        del data["records"]
        data = {"classic": None} | data
    return {"format": FORMAT, "version": _version(contents), **data}


def _version(contents: Contents) -> int:
    """The oldest version that can hold it all, so that as many releases as possible read the file."""
    table, columns = contents.records, [one for _, one in walk_columns(contents.records) if isinstance(one, Column)]
    if _needs_version_4(contents, columns):
        return 4
    is_marked = contents.profile and any(own.is_label_marked for own in contents.profile.columns.values())
    if contents.confidence or contents.doubts or contents.settled or is_marked or any(one.witness for one in columns):
        return 3
    has_once = any(column.once for column in columns)
    has_inflected = any(condition.inflected for pattern in all_patterns(table) for condition in pattern.where)
    return 2 if has_once or has_inflected else 1


def _needs_version_4(contents: Contents, columns: list[Column]) -> bool:
    patterns = list(all_patterns(contents.records))
    steps = steps_of(contents).items()
    return (
        any(own != getattr(AS_IT_IS, step) for step, own in steps if step not in ("json_paths", "lines"))
        or any(not path.startswith(ROOT) or IN_STRING in path or path.endswith(ALL) for path in contents.json_paths)
        or bool(contents.pins)
        or not all(map(is_in_format_1, contents.types.values()))
        or any(column.joined for column in columns)
        or any(isinstance(cut, Lines) for pattern in patterns for cut in pattern.cut)
        or any(condition.test in ("headers", "side") for pattern in patterns for condition in pattern.where)
    )


def encode_for(path: FilePath, contents: Contents) -> bytes:
    """A wrapper whose file ends in .xml is an oe-pattern."""
    if not os.fspath(path).lower().endswith(".xml"):
        return encode(contents)
    if not contents.classic:
        raise OutputError("An oe-pattern holds only the method context, not tree. Name the file .json.")
    from debye.wrapper.textual.oe_pattern import write_oe_pattern

    rest = {key: value for key, value in _data(contents).items() if key != "classic"}
    return write_oe_pattern(contents.classic, _lay_out(rest, ""))


def _lay_out(value: Any, indent: str) -> str:
    """JSON in which whatever fits on a line stays on one, so that a rule reads and diffs as a unit."""
    flat = json.dumps(value, ensure_ascii=False)
    if len(indent) + len(flat) <= _LINE_WIDTH or not isinstance(value, dict | list | tuple):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        items = [f"{json.dumps(key, ensure_ascii=False)}: {_lay_out(item, inner)}" for key, item in value.items()]
    else:
        items = [_lay_out(item, inner) for item in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{flat[-1]}"


def decode(content: bytes, name: str) -> Contents:
    def damaged(cause: object) -> WrapperError:
        return WrapperError(f"{name} is damaged: {cause}. Undo the last edit, or learn the wrapper again.")

    if len(content) > MOST_BYTES:
        raise WrapperError(f"{name} is larger than {MOST_BYTES // 10**6} MB, the limit for a wrapper. Is it one?")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        from debye.wrapper.textual.oe_pattern import is_oe_pattern, read_oe_pattern

        data = None
        if is_oe_pattern(content):
            try:
                data = {"format": FORMAT, "version": 1} | read_oe_pattern(content)
            except ValueError as cause:
                raise damaged(cause) from cause
        elif FORMAT.encode() in content[:200]:
            raise damaged(f"it is not valid JSON ({error})") from error
    if not isinstance(data, dict) or data.pop("format", None) != FORMAT:
        raise WrapperError(f"{name} is not a debye wrapper. Give the file that `debye learn -o` wrote.")
    version = data.pop("version", None)
    if type(version) is not int or version < 1:
        raise damaged("it has no valid version")
    if version > VERSION:
        raise WrapperError(f"{name} has format version {version}, and this debye reads up to {VERSION}. Upgrade debye.")
    if data.get("classic"):
        if not data.keys().isdisjoint({"records", "template", *steps_of(AS_IT_IS)} - {"encoding"}):
            raise damaged('it has both "classic" rules and rules for the tree')
        data["records"] = {"type": "table", "columns": []}
    try:
        contents = msgspec.json.decode(msgspec.json.encode(data), type=Contents)
    except (msgspec.ValidationError, RecursionError, UnicodeError) as error:
        raise damaged(error) from error
    if contents.classic:
        from debye.wrapper.textual.soundness import problems_with

        if problem := next(problems_with(contents.classic), None):
            raise damaged(problem)
        if contents.strategy == "top-down" and (problem := top_down_problem(contents.classic)):
            raise damaged(problem)
        contents = replace(contents, records=as_table(contents.classic.columns))
    if any(not column.name for _, column in walk_columns(contents.records)):
        raise damaged("an inner table has no name")
    if any(len(path) > MAX_DEPTH for path, _ in walk_columns(contents.records)):
        raise damaged(f"its tables are nested more than {MAX_DEPTH} levels deep")
    chances = [contents.confidence.records, *contents.confidence.columns.values()] if contents.confidence else []
    if not all(0 <= chance <= 1 for chance in chances):
        raise damaged("a confidence is not between 0 and 1")
    if any(doubt.kind == "value" and not doubt.choices for doubt in contents.doubts):
        raise damaged("a question about a value has no choices")
    for selector in filter(None, (getattr(contents, step) for step in SELECTORS)):
        if problem := _selector_problem(selector):
            raise damaged(problem)
    if contents.encoding and not is_charset(contents.encoding):
        raise damaged(f"there is no encoding {contents.encoding!r}")
    try:
        types_of(contents.records, contents.types, contents.locale, contents.base_url)
    except ColumnError as error:
        raise WrapperError(f"{name}: {error}") from error
    for pattern in all_patterns(contents.records):
        if problem := _problem_with(pattern):
            raise damaged(problem)
    return contents


def _problem_with(pattern: Pattern) -> str | None:
    if pattern.read not in READERS and not (pattern.read.startswith("@") and pattern.read[1:]):
        return f'"read" is {pattern.read!r}, but must be "@attribute" or one of {", ".join(map(repr, READERS))}'
    separators = [len(cut.separators) for cut in pattern.cut if isinstance(cut, Pieces)]
    if max(len(pattern.cut), len(pattern.where), *separators) > _MOST_STEPS:
        return f"a pattern has more than {_MOST_STEPS} cuts, conditions or separators"
    if any(condition.inflected and condition.test not in INFLECTED_TESTS for condition in pattern.where):
        return f'only the tests {", ".join(INFLECTED_TESTS)} can be "inflected"'
    selectors = [pattern.select, *(c.select for c in pattern.where if c.test in ("inside", "under"))]
    return next(filter(None, map(_selector_problem, selectors)), None)


def _selector_problem(selector: str) -> str | None:
    if len(selector) > _LONGEST_SELECTOR:
        return f"a selector is longer than {_LONGEST_SELECTOR:,} characters"
    return selector_problem(selector)
