"""What pages say of themselves in their titles, `meta` tags and JSON-LD, which a redesign tends to leave alone."""

import html
import re
from collections.abc import Sequence

from debye.learning.placement.naming import named_in
from debye.pages.document import Document
from debye.pages.json_tree import LINKED_DATA, unescaped
from debye.repairing.known import plain

_KEY_OR_TEXT = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*+:)?')
_TITLE_PARTS = re.compile(r"\s+[-|–—:·»]+\s+|: ")
_SHORTEST = 4
# A name or a text says what it is by the key above it.
_VAGUE_KEYS = ("name", "text", "url")
_NO_THINGS = ("@type", "@id", "@context", "position")
_KEYS_KEPT = 8


class Statements:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._keys: dict[str, set[str]] = {}
        for document in documents:
            for meta in document.tree.select("meta[content]"):
                self._note(
                    " ".join(filter(None, map(meta.attr, ("name", "property", "itemprop")))), meta.attr("content")
                )
            for title in document.tree.select("title")[:1]:
                for part in (title.text, *_TITLE_PARTS.split(title.text)):
                    self._note("title", part)
            for script in document.tree.select(LINKED_DATA):
                self._note_data(script.text)

    def _note_data(self, source: str) -> None:
        key = above = ""
        for text, colon in _KEY_OR_TEXT.findall(source):
            if colon:
                key, above = text, above if text in (*_VAGUE_KEYS, *_NO_THINGS) else text
            elif key not in _NO_THINGS:
                self._note(f"{above} {key}", html.unescape(unescaped(text)))

    def _note(self, key: str, text: str | None) -> None:
        if text and len(own := plain(text.strip() or " ")) >= _SHORTEST:
            keys = self._keys.setdefault(own, set())
            keys.update([key] if len(keys) < _KEYS_KEPT else [])

    def evidence(self, name: str, values: Sequence[str]) -> dict[str, float]:
        if not (stated := [keys for value in values if (keys := self._keys.get(plain(value)))]):
            return {}
        named = (max(named_in((name.rpartition(".")[2],), key) for key in keys) for keys in stated)
        return {"stated: at all": len(stated) / len(values), "stated: by the column's name": sum(named) / len(values)}
