"""JSON as `json` elements, so that the rules for HTML apply to it: a whole page, or data in scripts and attributes."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

import msgspec

from debye.model.errors import PageError
from debye.model.records import well_formed
from debye.pages.flight import flight_data
from debye.pages.html import Element, Text, Tree

# A path begins with where its data is: in a page or script, in a string in a script, or in an attribute.
ROOT, IN_STRING, IN_ATTRIBUTE = "$", '"', "@"
# It ends with this to mean all that is beneath.
ALL = ".."
ANY_KEY = "*"
LINKED_DATA = 'script[type="application/ld+json"]'
MAX_DEPTH = 150
# Numbers stay as the page spells them.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
_DATA = r'(?=\{\s*"|\[\s*[{"])'
_DATA_IN_STRING = r'(?=\{\s*"|\[\s*[{"[])'
# Data opens at the start or after a sign. A search for each sign is thirty times as quick as one for any of them.
_OPENINGS = tuple(re.compile(rf"{sign}\s*+{_DATA}") for sign in ("", "=", r"\("))
_OPENINGS_IN_STRING = tuple(re.compile(rf"{sign}\s*+{_DATA_IN_STRING}") for sign in ("", "=", r"\(", ":"))
_STARTS_AS_DATA = _OPENINGS[0]
# What servers put around a response: a guard against running it, or the call of JSONP.
_BEFORE_PAGE = re.compile(r"\s*(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);|(?:/\*\*/)? ?[\w$.]+\()?\s*(?=[{[])")
_BETWEEN = re.compile(r"[\s\x1e]*(?:\);?\s*\Z)?")
_STRING = re.compile(r"""(?P<quote>["'])(?P<text>(?:(?!(?P=quote))[^\\\n]|\\.)*+)(?P=quote)""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|(.))|\"", re.DOTALL)
_ID_LIKE = re.compile(r"^\d+$|\d{3}|:\d")
_TOKEN = re.compile(r'(?P<text>"(?:[^"\\]|\\.)*+")(?P<key>\s*:)?|[][{}]|[^][{},\s"]+', re.DOTALL)
_STEP = re.compile(r'\.|\[\]|(?<!^)"|$')
_NAMING_KEYS = {"@type": "type", "__typename": "type", "name": "name", "label": "name", "key": "name"}
_MAX_FAILED_OPENINGS = 20
_LARGE = 4000
_MEMBERS = msgspec.json.Decoder(dict[str, msgspec.Raw])
Found = Iterator[tuple[object, int, int]]
_Decode = Callable[[str, int], tuple[object, int]]


class Builder:
    """Builds only the ways to the `paths`. The keys of the objects at the `maps` are data, and so no part of a path."""

    def __init__(self, paths: Collection[str], maps: Collection[str] = (), *, is_page: bool = False) -> None:
        self._whole, self._wanted = _ways_to(tuple(paths))
        self._maps, self._is_page = maps, is_page
        self.is_cut_short = False

    def graft(self, tree: Tree, scripts: str = "script") -> None:
        """Put the data of each script and attribute beneath its element."""
        carriers = tree.select(scripts) if not self._wanted.isdisjoint((ROOT, IN_STRING)) else []
        sources = [script.text for script in carriers]
        for script, source in zip(carriers, sources, strict=True) if ROOT in self._wanted else ():
            for data, _, _ in data_in(source, decode=self._wanted_data) if "{" in source or "[" in source else ():
                script.append(self.element(data, ROOT))
        for number, text in _strings_in(sources) if IN_STRING in self._wanted else ():
            found = flight_data(text, _decoded) or [data for data, _, _ in data_in(text, _OPENINGS_IN_STRING)]
            carriers[number].extend([self.element(data, IN_STRING) for data in found])
        roots = {root_of(path) for path in self._wanted if path.startswith(IN_ATTRIBUTE)}
        for element in tree.select(":not(json)") if roots else ():
            for root in sorted(roots):
                if (data := data_of(element.attr(root[1:]) or "")) is not None:
                    element.append(self.element(data, root))

    def element(self, data: object, path: str, key: str | None = None, depth: int = 0, whole: bool = False) -> Element:
        attributes = {"path": path} if key is None else {"path": path, "key": well_formed(key)}
        whole = whole or path in self._whole
        # Where a list has one item, some servers send just the item.
        if self._is_page and f"{path}[]" in self._wanted and not isinstance(data, list | None):
            data = [data]
        members: list[tuple[str, str | None, object]] = []
        if isinstance(data, dict):
            for own, name in _NAMING_KEYS.items():
                # JSON-LD may give a thing several types.
                given = data.get(own)
                if isinstance(first := given[0] if isinstance(given, list) and given else given, str):
                    attributes[name] = first
            keys = data if whole else self._wanted_keys(path, data)
            inner = ((self._member(path, own), own, data[own]) for own in keys)
            members = [(way, own if way.endswith(ANY_KEY) else None, value) for way, own, value in inner]
        elif isinstance(data, list):
            members = [(f"{path}[]", None, item) for item in data]
        elif isinstance(data, str) and (whole or path + IN_STRING in self._wanted) and (quoted := data_of(data)):
            members = [(path + IN_STRING, None, quoted)]
        elif data is not None:
            text = str(data).lower() if isinstance(data, bool) else well_formed(str(data))
            return Element("json", attributes, [Text(text)])
        kept = [member for member in members if whole or member[0] in self._wanted]
        if kept and depth >= MAX_DEPTH:
            kept, self.is_cut_short = [], True
        return Element(
            "json", attributes, [self.element(value, way, own, depth + 1, whole) for way, own, value in kept]
        )

    def _wanted_keys(self, path: str, keys: Iterable[str]) -> list[str]:
        """It may keep too many. Most keys are not wanted, and this tells so more quickly than their paths do."""
        wanted = self._wanted
        if f"{path}.{ANY_KEY}" in wanted:
            return list(keys)
        return [key for key in keys if f"{path}.{key}" in wanted or not key.isascii()]

    def _wanted_data(self, source: str, start: int) -> tuple[object, int]:
        """Half of a page may be one object that no pattern reads. Its members are checked, which is quick."""
        if len(source) - start > _LARGE and ROOT not in self._whole:
            with suppress(ValueError, msgspec.DecodeError, RecursionError):
                members = _MEMBERS.decode(text := source[start:].rstrip(" \t\r\n;)"))
                kept = {*self._wanted_keys(ROOT, members), *_NAMING_KEYS}
                data = {key: _DECODER.decode(str(raw, "utf-8")) for key, raw in members.items() if key in kept}
                return data, start + len(text)
        return _DECODER.raw_decode(source, start)

    def _member(self, path: str, key: str) -> str:
        return f"{path}.{ANY_KEY if path in self._maps or _ID_LIKE.search(key) else well_formed(key)}"

    def spans(self, host: Element, source: str, found: Found) -> dict[Element, tuple[int, int]]:
        """Where in the source the host's texts, numbers and truth values are spelled, without their quotes."""
        by_path: dict[str, list[tuple[int, int]]] = {}
        for _, start, end in found:
            path, containers = ROOT, list[str]()
            for token in _TOKEN.finditer(source, start, end):
                if token["key"]:
                    path = self._member(containers[-1], _DECODER.decode(token["text"]))
                elif token[0] in "{[":
                    containers.append(path)
                    path += "[]"
                elif token[0] in "]}":
                    path = containers.pop()
                elif token[0] != "null":
                    quotes = bool(token["text"])
                    by_path.setdefault(path, []).append((token.start() + quotes, token.end() - quotes))
        pending = {path: iter(spans) for path, spans in by_path.items()}
        leaves = (one for one in host.select("json") if len(one) and not _is_container(one))
        return {leaf: span for leaf in leaves if (span := next(pending.get(leaf.attr("path") or "", iter(())), None))}


@lru_cache(maxsize=64)
def _ways_to(paths: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    """The paths that are wanted with all beneath them, and each step on the way to any path."""
    whole = frozenset(path.removesuffix(ALL) for path in paths if path.endswith(ALL))
    return whole, frozenset(path[: step.start()] for path in paths for step in _STEP.finditer(path.removesuffix(ALL)))


def root_of(path: str) -> str:
    return _STEP.split(path, maxsplit=1)[0]


def unescaped(source: str) -> str:
    """Roughly, with the escapes of JSON undone however often they were done. It serves only for searching."""
    plain = re.sub(r"\\+(?:u([0-9a-fA-F]{4})|(.))", _plain_sign, source)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _plain_sign(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else " " if escape[2] in "nrt" else escape[2]


def _is_container(element: Element) -> bool:
    first = element[0]
    return type(first) is Element and first.tag == "json" and first.attr("path") != f"{element.attr('path')}{IN_STRING}"


def page_data(source: str, name: str) -> Found:
    """The value that a page is, or those of JSON Lines."""
    opening = _BEFORE_PAGE.match(source)
    position = opening.end() if opening else len(source) - len(source.lstrip())
    while True:
        try:
            data, end = _DECODER.raw_decode(source, position)
        except (ValueError, RecursionError) as error:
            cause = f"it is nested more than {MAX_DEPTH} deep" if isinstance(error, RecursionError) else error
            raise PageError(f"{name} is not valid JSON ({cause}). Fetch or save it again.") from error
        yield data, position, end
        if (position := next(_BETWEEN.finditer(source, end)).end()) == len(source):
            return


def opens_as_json(text: str) -> bool:
    return _BEFORE_PAGE.match(text) is not None


def data_in(
    source: str, openings: tuple[re.Pattern[str], ...] = _OPENINGS, decode: _Decode = _DECODER.raw_decode
) -> Found:
    """The objects and arrays that stand in a script. `decode` is for the first."""
    position = failures = 0
    # What opens the script mostly fills it, and then there is nothing left to search.
    for is_at_start in (True, False):
        if is_at_start:
            spans = [first.span()] if (first := openings[0].match(source)) else []
        else:
            spans = sorted([found.span() for sign in openings[1:] for found in sign.finditer(source, position)])
        for sign, start in spans:
            if sign >= position and failures < _MAX_FAILED_OPENINGS:
                try:
                    data, position = (_DECODER.raw_decode if position else decode)(source, start)
                except (ValueError, RecursionError):
                    position, failures = start + 1, failures + (openings is _OPENINGS or not failures)
                else:
                    yield data, start, position


def data_of(text: str) -> object:
    """The object or array that the whole text is, if it is one."""
    return _decoded(text) if _STARTS_AS_DATA.match(text) else None


def _decoded(text: str) -> object:
    """None if it is no JSON."""
    with suppress(ValueError, RecursionError):
        return _DECODER.decode(text)
    return None


def _strings_in(sources: list[str]) -> Iterator[tuple[int, str]]:
    """The strings in scripts that may hold JSON, each with its script's number.

    A stream such as that of Next.js is cut anywhere, so the strings of scripts that are otherwise the same are joined.
    """
    parts = [(number, source, [*_STRING.finditer(source)]) for number, source in enumerate(sources)]

    def frame(part: tuple[int, str, list[re.Match[str]]]) -> object:
        number, source, strings = part
        return (source[: strings[0].start()], source[strings[0].end() :]) if len(strings) == 1 else number

    for _, group in groupby((part for part in parts if part[2]), frame):
        alike = list(group)
        texts = [
            _unquoted(string["text"])
            for _, _, strings in alike
            for string in strings
            if alike[1:] or '"' in string["text"] or "\\" in string["text"]
        ]
        yield from ((alike[0][0], text) for text in (["".join(texts)] if alike[1:] else texts))


def _unquoted(text: str) -> str:
    """JavaScript has more escapes than JSON."""

    def as_json(found: re.Match[str]) -> str:
        if found[1] or not found[2]:
            return f"\\u00{found[1] or 22}"
        return found[0] if found[2] in '"\\/bfnrtu' else found[2]

    return str(_decoded(f'"{_ESCAPE.sub(as_json, text)}"') or "")
