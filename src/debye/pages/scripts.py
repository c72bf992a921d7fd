"""JSON inside scripts, grafted into the page as `json` elements so that the rules for HTML apply to it."""

import json
import re
from collections.abc import Collection, Iterator

from debye.model.records import well_formed
from debye.pages.html import Element, Text, Tree

# Numbers stay as the page spells them.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_OPENING = re.compile(r'(?:^|[=(])\s*(?=\{\s*"|\[\s*[{"])')
_ID_LIKE = re.compile(r"^\d+$|\d{3}|:\d")
_TOKEN = re.compile(r'(?P<text>"(?:[^"\\]|\\.)*+")(?P<key>\s*:)?|[][{}]|[^][{},\s"]+', re.DOTALL)
_NAMING_KEYS = {"@type": "type", "__typename": "type", "name": "name", "label": "name", "key": "name"}
_MAX_FAILED_OPENINGS = 20
_MAX_DEPTH = 60


def graft(tree: Tree, paths: Collection[str] | None, scripts: str = "script") -> None:
    """Put each script's data beneath it: all of it, or only the way to the given paths."""
    wanted = None
    if paths is not None:
        wanted = {path[: step.start()] for path in paths for step in re.finditer(r"\.|\[\]|$", path)}
    for script in tree.select(scripts):
        for data, _, _ in _data_in(script.text):
            script.append(_element(data, "$", wanted, 0))


def _data_in(source: str) -> Iterator[tuple[object, int, int]]:
    position = failures = 0
    while failures < _MAX_FAILED_OPENINGS and (opening := _OPENING.search(source, position)):
        try:
            data, position = _DECODER.raw_decode(source, opening.end())
        except (ValueError, RecursionError):
            position, failures = opening.end() + 1, failures + 1
        else:
            yield data, opening.end(), position


def _member(path: str, key: str) -> str:
    return f"{path}.{'*' if _ID_LIKE.search(key) else key}"


def value_spans(source: str) -> dict[str, list[tuple[int, int]]]:
    """Where in a script the texts, numbers and truth values of each path are spelled, without their quotes."""
    spans: dict[str, list[tuple[int, int]]] = {}
    for _, start, end in _data_in(source):
        path, containers = "$", list[str]()
        for token in _TOKEN.finditer(source, start, end):
            if token["key"]:
                path = _member(containers[-1], _DECODER.decode(token["text"]))
            elif token[0] in "{[":
                containers.append(path)
                path += "[]"
            elif token[0] in "]}":
                path = containers.pop()
            elif token[0] != "null":
                quotes = bool(token["text"])
                spans.setdefault(path, []).append((token.start() + quotes, token.end() - quotes))
    return spans


def _element(data: object, path: str, wanted: set[str] | None, depth: int) -> Element:
    attributes = {"path": path}
    members: list[tuple[str, object]] = []
    if isinstance(data, dict):
        attributes |= {name: data[key] for key, name in _NAMING_KEYS.items() if isinstance(data.get(key), str)}
        members = [(_member(path, key), value) for key, value in data.items()]
    elif isinstance(data, list):
        members = [(f"{path}[]", item) for item in data]
    elif data is not None:
        return Element(
            "json", attributes, [Text(str(data).lower() if isinstance(data, bool) else well_formed(str(data)))]
        )
    kept = [(inner, value) for inner, value in members if depth < _MAX_DEPTH and (wanted is None or inner in wanted)]
    return Element("json", attributes, [_element(value, inner, wanted, depth + 1) for inner, value in kept])
