"""A page in hand."""

import os
import re
from dataclasses import KW_ONLY, dataclass, field

from debye.model.errors import PageError
from debye.pages.html import decode

HTML_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
TEXT_ENDINGS = (".txt", ".text", ".log")
_MARKUP = re.compile(r"<!doctype|<(?:html|body|br|p|li|tr|img)[\s/>]|</[a-z][a-z0-9]*>", re.IGNORECASE)
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


@dataclass(frozen=True)
class Page:
    """HTML or plain text that is already in memory. Bytes are decoded as a browser would decode them.

    `name` stands for the page in messages. Its ending, or else the content, tells HTML from plain text.
    """

    content: str | bytes = field(repr=False)
    _: KW_ONLY
    name: str = "page"

    def __post_init__(self) -> None:
        if not isinstance(self.content, str | bytes):
            raise PageError(f"A Page holds markup as str or bytes, not {type(self.content).__name__}.")


def is_html(page: Page) -> bool:
    name = page.name.lower()
    if name.endswith(HTML_ENDINGS):
        return True
    return not name.endswith(TEXT_ENDINGS) and bool(_MARKUP.search(decode(page.content)))


def read_file(path: str | os.PathLike[str]) -> Page:
    name = os.fspath(path)
    try:
        with open(name, "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs as much as parsing a small page
            content = file.read()
    except OSError as error:
        raise PageError(f"Cannot read {name}: {error.strerror}. Check the path and its permissions.") from error
    if content.count(b"\0", 0, 1024) > 2 and not content.startswith(_UTF16_MARKS):
        raise PageError(f"{name} is a binary file, not HTML or text. Leave it out, or save the page again as HTML.")
    return Page(content, name=name)
