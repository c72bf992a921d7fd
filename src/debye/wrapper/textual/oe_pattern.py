"""A context wrapper as an oe-pattern, the XML of the dissertation's figure 3.6.

The XML is another spelling of the wrapper file's data. What the original has no room for, such as examples, types
and the profile, follows it as JSON in a processing instruction, which other readers pass over.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat
from xml.sax.saxutils import quoteattr

from debye.model.errors import OutputError
from debye.model.records import MAX_DEPTH
from debye.pages.html import decode, is_charset
from debye.wrapper.text_rules import Field, Name, TextRules

_INSTRUCTION = "debye"
_MOST_ELEMENTS = 5_000
_CHILDREN = {
    "": ["OBJECTS"],
    "OBJECTS": ["TUPLE"],
    "TUPLE": ["ATOM", "LIST", "TUPLE"],
    "LIST": ["ATOM", "TUPLE"],
    "ATOM": ["PATTERN"],
    "PATTERN": [],
}
_ATTRIBUTES = ("type", "mandatory", "count")
_FOREIGN = re.compile("xmlns|.*:")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w-]{1,40})""")
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


def write_oe_pattern(rules: TextRules, rest: str) -> bytes:
    """`rest` is JSON."""
    if rules.method != "context":
        raise OutputError(f"An oe-pattern holds only the method context, not {rules.method}. Name the file .json.")
    members = (line for column in rules.columns for line in _lines(column, column.name))
    lines = _element("OBJECTS", ' mandatory="false"', _element("TUPLE", ' type="record"', members))
    instruction = "<?{} {}?>".format(_INSTRUCTION, rest.replace("?>", "?\\u003e"))
    text = "\n".join(['<?xml version="1.0" encoding="utf-8"?>', *lines, instruction, ""])
    if _FORBIDDEN.search(text):
        raise OutputError("The wrapper has a character that XML forbids. Name the file .json.")
    return text.encode()


def _element(tag: str, attributes: str, inside: Iterator[str]) -> Iterator[str]:
    yield from (f"<{tag}{attributes}>", *(f"  {line}" for line in inside), f"</{tag}>")


def _lines(column: Field, name: Name) -> Iterator[str]:
    named = f" type={quoteattr(name[0] if name else '')}"
    if len(name) > 1:
        return _element("TUPLE", named, _lines(column, name[1:]))
    own = f' mandatory="{str(column.mandatory).lower()}"{named}' + f' count="{column.count}"' * bool(column.count)
    if column.columns:
        members = (line for inner in column.columns for line in _lines(inner, inner.name))
        return _element("LIST", own, _element("TUPLE", named, members))
    patterns = (f"<PATTERN><![CDATA[{one.replace(']]>', ']]]]><![CDATA[>')}]]></PATTERN>" for one in column.patterns)
    atom = _element("ATOM", own, patterns)
    return _element("LIST", named, atom) if column.many else atom


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str]
    line: int
    children: list["_Element"] = field(default_factory=list)
    # Each stretch of text, and whether it is in a CDATA section.
    texts: list[tuple[str, bool]] = field(default_factory=list)

    def problem(self, words: str) -> ValueError:
        return ValueError(f"the {self.tag} on line {self.line} {words}")

    def only_child(self) -> "_Element":
        if len(self.children) != 1:
            raise self.problem(f"must hold one {' or '.join(_CHILDREN[self.tag])}")
        return self.children[0]

    def is_mandatory(self) -> bool:
        if (spelled := self.attributes.get("mandatory", "false")).strip().lower() not in _TRUTHS:
            raise self.problem(f'has mandatory="{spelled[:20]}", which is neither true nor false')
        return _TRUTHS[spelled.strip().lower()]


class _Parser:
    """It refuses a DOCTYPE, without which there are no entities to expand or fetch."""

    def __init__(self, text: str) -> None:
        self.rest: str | None = None
        self._open, self._elements, self._is_quoting = [_Element("", {}, 0)], 0, False
        parser = self._parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, lambda _: self._open.pop()
        parser.CharacterDataHandler, parser.buffer_text = self._text, True
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_quoting
        parser.ProcessingInstructionHandler, parser.StartDoctypeDeclHandler = self._instruction, self._doctype
        try:
            parser.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            raise ValueError(f"it is not valid XML ({error})") from error
        self.root = self._open[0].children[0]

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        parent, element = self._open[-1], _Element(tag, attributes, self._parser.CurrentLineNumber)
        if tag not in _CHILDREN[parent.tag]:
            raise element.problem(f"stands where only {' or '.join(_CHILDREN[parent.tag]) or 'text'} may")
        if unknown := [name for name in attributes if name not in _ATTRIBUTES and not _FOREIGN.match(name)]:
            raise element.problem(f"has the attribute {unknown[0][:20]}, which is none of {', '.join(_ATTRIBUTES)}")
        self._elements += 1
        if self._elements > _MOST_ELEMENTS or len(self._open) > 2 * MAX_DEPTH + 4:
            raise element.problem(f"is past the limit of {_MOST_ELEMENTS:,} elements and {MAX_DEPTH} levels of tables")
        parent.children.append(element)
        self._open.append(element)

    def _text(self, text: str) -> None:
        if self._open[-1].tag != "PATTERN" and text.strip():
            raise self._open[-1].problem("holds text outside a PATTERN")
        self._open[-1].texts.append((text, self._is_quoting))

    def _toggle_quoting(self) -> None:
        self._is_quoting = not self._is_quoting

    def _instruction(self, target: str, text: str) -> None:
        self.rest = text if target == _INSTRUCTION else self.rest

    def _doctype(self, *_: object) -> None:
        raise ValueError("it has a DOCTYPE, which is refused because it could define entities")


def is_oe_pattern(content: bytes) -> bool:
    """Without its zero bytes, UTF-16 reads as ASCII. Extracted records have OBJECTS too, but with values."""
    text = content.replace(b"\0", b"").upper()
    return (
        text.lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")[:1] == b"<" and b"<OBJECTS" in text and b"<DTOR" not in text[:200]
    )


def read_oe_pattern(content: bytes) -> dict[str, Any]:
    """The data of a wrapper file. Raises ValueError with the reason if the XML is no oe-pattern."""
    parsed = _Parser(_decoded(content))
    try:
        rest = json.loads(parsed.rest or "{}")
    except (ValueError, RecursionError):
        rest = None
    if not isinstance(rest, dict):
        raise ValueError(f"its <?{_INSTRUCTION} ?> instruction holds no valid JSON object")
    return rest | {"classic": {"method": "context", "columns": list(_columns(parsed.root.only_child(), ()))}}


def _decoded(content: bytes) -> str:
    """The bytes outrank the declaration, which is often copied from the figure into a file saved as Unicode."""
    with suppress(UnicodeError):
        return content.decode(json.detect_encoding(content))
    charset = declared[1].decode() if (declared := _DECLARED.match(content)) else ""
    if charset and is_charset(charset) and "\ufffd" not in (text := decode(content, charset)):
        return text
    raise ValueError("it is not in UTF-8, nor in an encoding that its first line names")


def _columns(holder: _Element, above: Name) -> Iterator[dict[str, Any]]:
    if not holder.children:
        raise holder.problem("has no columns")
    for element in holder.children:
        if "type" not in element.attributes:
            raise element.problem("has no type, which is the name of its column")
        name = (*above, element.attributes["type"]) if element.attributes["type"] else ()
        if element.tag == "TUPLE":
            if element.is_mandatory():
                raise element.problem("is a single record, of which only the columns can be mandatory")
            yield from _columns(element, name)
            continue
        item = element.only_child() if element.tag == "LIST" else element
        column: dict[str, Any] = {"name": name, "mandatory": element.is_mandatory() or item.is_mandatory()}
        if count := (item.attributes | element.attributes).get("count", "").strip():
            column["count"] = int(count) if count.isdecimal() and len(count) < 10 else count
        if item.tag == "TUPLE":
            yield column | {"columns": list(_columns(item, ()))}
        else:
            yield column | {"many": item is not element, "patterns": list(map(_pattern, item.children))}


def _pattern(element: _Element) -> str:
    """White space counts, except where it only lays the XML out."""
    if any(is_quoted for _, is_quoted in element.texts):
        return "".join(text for text, is_quoted in element.texts if is_quoted or text.strip())
    text = "".join(text for text, _ in element.texts)
    return text.strip() if "\n" in text else text
