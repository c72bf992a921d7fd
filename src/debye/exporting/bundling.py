"""Completing exported code with the helpers and imports that it uses, and no others."""

import ast
import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_MODULES = ("values", "reading", "cuts", "labels", "tables", "spans", "preparing", "embedded", "links")


class _Library(NamedTuple):
    """Each helper's source, and the module of each imported name, which is empty for a whole module."""

    helpers: dict[str, str]
    imports: dict[str, str]


@cache
def _library() -> _Library:
    library = _Library({}, {"scrapy": ""})
    for module in _MODULES:
        source = (files("debye.exporting.helpers") / f"{module}.py").read_text("utf-8")
        source = re.sub(r"  # noqa.*", "", _without_annotations(source))
        lines = source.split("\n")
        for node in ast.parse(source).body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                origin = getattr(node, "module", "")
                library.imports.update({alias.name: origin for alias in node.names if not origin.startswith("debye")})
            elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
                name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
                start = min(one.lineno for one in (node, *getattr(node, "decorator_list", ()))) - 1
                library.helpers[name] = "\n".join(lines[start - lines[start - 1].startswith("#") : node.end_lineno])
    return library


def _without_annotations(source: str) -> str:
    """Each must stand on one line."""
    lines = source.encode().split(b"\n")
    found = [
        (one.lineno - 1, one.col_offset, one.end_col_offset, is_argument) for one, is_argument in _annotations(source)
    ]
    for number, start, end, is_argument in sorted(found, reverse=True):
        head, tail = re.sub(rb"(: | -> )$", b"", lines[number][:start]), lines[number][end:]
        lines[number] = head + (re.sub(rb"^ = ", b"=", tail) if is_argument else tail)
    return b"\n".join(lines).decode()


def _annotations(source: str) -> Iterator[tuple[ast.expr, bool]]:
    for node in ast.walk(ast.parse(source)):
        if annotation := getattr(node, "annotation", None) or getattr(node, "returns", None):
            yield annotation, isinstance(node, ast.arg)


def is_taken(name: str) -> bool:
    """Whether a variable of this name would hide a helper or an import."""
    return name in _library().helpers or name in _library().imports


@cache
def free_names(source: str) -> frozenset[str]:
    """The names that each definition uses and does not bind itself."""
    free: set[str] = set()
    for definition in ast.parse(source).body:
        nodes = list(ast.walk(definition))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        free |= {node.id for node in names} - bound - {node.arg for node in nodes if isinstance(node, ast.arg)}
    return frozenset(free)


def module(docstring: str, parts: list[str]) -> str:
    """The docstring is never text from a page or a user."""
    helpers, imports = _library()
    used: set[str] = set()
    pending = [name for part in parts for name in free_names(part)]
    while pending:
        if (name := pending.pop()) not in used:
            used.add(name)
            pending += free_names(helpers.get(name, ""))
    own = [source for name, source in helpers.items() if name in used and not name.isupper()]
    constants = [source for name, source in helpers.items() if name in used and name.isupper()]
    head = [f'"""{docstring}"""', *_import_blocks({name: imports[name] for name in used & imports.keys()})]
    return "\n\n\n".join(["\n\n".join(filter(None, [*head, "\n".join(constants)])), *parts, *own]) + "\n"


def _import_blocks(origins: dict[str, str]) -> list[str]:
    """The standard library's, then the others."""
    blocks: tuple[list[str], list[str]] = ([], [])
    for name in sorted(name for name, origin in origins.items() if not origin):
        blocks[name not in sys.stdlib_module_names].append(f"import {name}")
    for origin in sorted(set(filter(None, origins.values()))):
        names = ", ".join(sorted(name for name, own in origins.items() if own == origin))
        blocks[origin.partition(".")[0] not in sys.stdlib_module_names].append(f"from {origin} import {names}")
    return ["\n".join(block) for block in blocks]
