"""Telling JSON and XML from HTML and plain text."""

from collections.abc import Sequence
from contextlib import suppress

from debye.model.errors import PageError
from debye.pages.document import Document
from debye.pages.html import decode
from debye.pages.json_tree import ALL, ROOT, opens_as_json
from debye.pages.names import HTML_ENDINGS, JSON_ENDINGS, XML_ENDINGS, plain_name
from debye.pages.page import HTML_TYPES, Page, charset_of, media_type
from debye.pages.preparation import AS_IT_IS, Preparation, Syntax, with_steps
from debye.pages.sharing import json_in, shared, xml_in
from debye.pages.text import BLOCKS
from debye.pages.xml_tree import root_name

OPENING = 4096
_JSON_TYPES = ("/json", "+json", "/x-ndjson", "/ndjson", "/jsonl", "/jsonlines", "/x-jsonlines", "/json-seq")
_HTML_ROOTS = BLOCKS | set("html head body a b i span font script style meta link svg".split())  # noqa: SIM905


def declared_syntax(name: str, content_type: str = "") -> Syntax:
    """What the content type says, or without one the ending."""
    kind, name = media_type(content_type)[0], "" if content_type else plain_name(name)
    if kind.endswith(_JSON_TYPES) or name.endswith(JSON_ENDINGS):
        return "json"
    is_xml = kind.endswith(("/xml", "+xml")) and kind not in (*HTML_TYPES, "image/svg+xml")
    return "xml" if is_xml or name.endswith(XML_ENDINGS) else ""


def apparent_syntax(opening: str | bytes) -> Syntax:
    """What a page's first characters suggest."""
    text = decode(opening[:OPENING])
    if opens_as_json(text):
        return "json"
    root = root_name(text)
    is_announced = text.lstrip().startswith("<?xml") and root.lower() != "html"
    return "xml" if root and (is_announced or (root.lower() not in _HTML_ROOTS and "-" not in root)) else ""


def syntax_of(page: Page) -> Syntax:
    """Servers and people call JSON and XML all sorts of things, so what reads as one is one.

    To tell may take a parse, which is not lost if the page is `shared`.
    """
    declared = declared_syntax(page.name, page.content_type)
    if declared == "xml" and root_name(decode(page.content[:OPENING])).lower() not in ("", "html"):
        return declared
    if not (apparent := apparent_syntax(page.content)):
        return ""
    if apparent == declared:
        return declared
    source = decode(page.content, charset_of(page))
    if source.lstrip().startswith("<?xml"):
        return apparent
    with suppress(PageError):
        if apparent == "json":
            json_in(page, charset_of(page))
            return "json"
        if not (plain_name(page.name).endswith(HTML_ENDINGS) and "<!doctype" in source[:99].lower()):
            xml_in(page, charset_of(page))
            return "xml"
    return ""


def opened(page: Page, steps: Preparation = AS_IT_IS, *, keeps_syntax: bool = False) -> Document:
    """For a learner: with its own syntax, all of its JSON if it is that, and any shadow roots."""
    once = shared(page)
    syntax, content = steps.syntax if keeps_syntax else syntax_of(once), page.content
    has_shadows = " shadowroot" in content if isinstance(content, str) else b" shadowroot" in content
    own = {"syntax": syntax, "shadow_roots": steps.shadow_roots or (has_shadows and not syntax), "lines": ""}
    steps = with_steps(steps, **own, json_paths=(ROOT + ALL,) * (syntax == "json"))
    document = Document(once if once.parses else page, steps)
    document.page = page
    return document


def steps_for(documents: Sequence[Document]) -> Preparation:
    """Those that suit all the documents that were opened alike."""
    return next((one for one in documents if one.preparation.shadow_roots), documents[0]).preparation
