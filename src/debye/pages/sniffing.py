"""What the first bytes of a file say: that it is packed, that a browser saved it in a format of its own, or neither."""

import re
from collections.abc import Iterator

from debye.model.errors import PageError
from debye.pages import limits
from debye.pages.html import MARKS
from debye.pages.mhtml import is_mhtml, main_page
from debye.pages.page import Page, media_type

Found = Iterator[Page | PageError]
SIGNATURES = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY&SY)|(?P<xz>\xfd7zXZ\0)|(?P<zip>PK\x03\x04|PK\x05\x06)|(?P<warc>WARC/\d)"
    rb"|(?P<tar>.{257}ustar[\0 ])"
    rb'|(?P<har>(?:\xef\xbb\xbf)?\s*\{\s*"log"\s*:\s*\{\s*"(?:version|creator|browser|pages|entries|comment)")',
    re.DOTALL,
)


def is_packed(opening: bytes) -> bool:
    return SIGNATURES.match(opening) is not None


def page_from(content: bytes, name: str, url: str | None = None, content_type: str = "") -> Page:
    limits.check_page_size(len(content), name)
    if is_mhtml(content):
        return main_page(content, name)
    if (content.startswith(b"bplist00") or b"<!DOCTYPE plist" in content[:200]) and b"WebMainResource" in content:
        from debye.pages.browser_files import page_in_web_archive

        return page_in_web_archive(content, name)
    if content.startswith(b"%PDF-") or (content.count(b"\0", 0, 1024) > 2 and not _is_wide(content, content_type)):
        raise PageError(f"{name} is a binary file, not HTML or text. Leave it out, or save the page again as HTML.")
    return Page(content, name=name, url=url, content_type=content_type)


def _is_wide(content: bytes, content_type: str) -> bool:
    return content.startswith(tuple(MARKS)) or "utf-16" in (media_type(content_type)[1] or "")
