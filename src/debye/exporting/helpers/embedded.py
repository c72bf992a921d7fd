"""JSON in scripts as elements, as in `debye.pages.json_tree`."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from parsel import Selector


def linked_data(*paths: str) -> list[str]:
    """JSON-LD may put a thing at the top, in a list or in a graph."""
    return [top + path for top in ("$", "$[]", "$.@graph[]", "$[].@graph[]") for path in paths]


def json_in(script: str) -> Iterator[Any]:
    """The objects and arrays that a script is, assigns or passes on. Numbers stay as they are spelled."""
    decoder, at = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False), 0
    failures = 0
    while failures < 20 and (opening := re.compile(r'(?:^|[=(])\s*(?=\{\s*"|\[\s*[{"])').search(script, at)):
        try:
            data, at = decoder.raw_decode(script, opening.end())
            yield data
        except (ValueError, RecursionError):
            at, failures = opening.end() + 1, failures + 1


def storable(value: str) -> str:
    """lxml refuses control characters."""
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", value)


def add_data(parent: Any, data: Any, path: str, wanted: Collection[str]) -> None:
    parent.append(element := parent.makeelement("json", path=path))
    members = [(f"{path}[]", item) for item in data] if isinstance(data, list) else []
    if isinstance(data, dict):
        members = [(f"{path}.{key}", value) for key, value in data.items()]
        for key in ("@type", "__typename", "name", "label", "key"):
            value = data[key][0] if isinstance(data.get(key), list) and data[key] else data.get(key)
            if isinstance(value, str):
                element.set("type" if "type" in key else "name", storable(value))
    elif isinstance(data, str | bool):
        element.text = storable(data) if isinstance(data, str) else json.dumps(data)
    for way, value in members:
        if way in wanted:
            add_data(element, value, way, wanted)


def add_json(page: Selector, paths: Collection[str]) -> None:
    """Turn these parts of the scripts' JSON into <json path="..."> elements, so that selectors reach them."""
    wanted = {path[: step.start()] for path in paths for step in re.finditer(r"\.|\[\]|$", path)}
    for script in page.css("script"):
        for data in json_in(script.root.text or ""):
            add_data(script.root, data, "$", wanted)
