"""What browsers save besides HTML and MHTML: a log of responses (HAR), and Safari's web archive."""

import base64
import plistlib
import re
from collections.abc import Iterator
from http import HTTPStatus

import msgspec
from msgspec import Struct

from debye.model.errors import PageError
from debye.pages.bodies import CutShortError, check_length, check_status, header_map
from debye.pages.html import decode
from debye.pages.page import Page, media_type
from debye.pages.responses import is_no_page, naming_damage, refusal
from debye.pages.sieve import Sieve

# In any other encoding, a text takes no more bytes than in UTF-8.
_WIDE = re.compile(r"""charset\s*=\s*["']?(?:utf-?16|iso-2022|gb18030)""", re.IGNORECASE)
_CALLED_OFF = re.compile("ABORTED|BLOCKED|cancel", re.IGNORECASE)


class _Content(Struct, rename="camel"):
    mime_type: str | None = None
    text: str | None = None
    encoding: str | None = None
    size: float = 0


class _Request(Struct):
    url: str


class _Header(Struct):
    name: str = ""
    value: object = ""


class _Response(Struct):
    """Chrome notes a failed transfer in `error`, and Playwright in `failure`."""

    status: int
    headers: list[_Header] | None = None
    error: object = msgspec.field(default=None, name="_error")
    failure: object = msgspec.field(default=None, name="_failureText")
    content: _Content = msgspec.field(default_factory=_Content)


class _Entry(Struct):
    request: _Request
    response: _Response
    kind: object = msgspec.field(default=None, name="_resourceType")


class _Log(Struct):
    entries: list[_Entry]


class _Har(Struct):
    log: _Log


def pages_in_har(content: bytes, name: str, sieve: Sieve) -> Iterator[Page | PageError]:
    try:
        entries = msgspec.json.decode(decode(content, "utf-8"), type=_Har).log.entries
    except msgspec.DecodeError as error:
        raise PageError(f"{name} is not a HAR file that can be read ({error}). Export it again.") from error
    for entry in entries:
        try:
            if (page := _page(entry, f"{name}/{entry.request.url}", sieve)) and sieve.takes_page(page):
                yield page
        except PageError as error:
            yield error


def _page(entry: _Entry, name: str, sieve: Sieve) -> Page | None:
    url, response, body = entry.request.url, entry.response, entry.response.content
    # The browser fills in the body of a page that it had in its cache.
    status = HTTPStatus.OK if response.status == HTTPStatus.NOT_MODIFIED else response.status
    kind, failure = body.mime_type or "", str(response.error or response.failure or "")
    if not url.startswith(("http://", "https://")) or is_no_page(status, url):
        return None
    if status <= 0 and entry.kind == "document" and failure and not _CALLED_OFF.search(failure):
        raise PageError(f"{name} was not loaded ({failure}). Fetch it again.")
    if status <= 0 or not sieve.takes_type(kind):
        return None
    if status // 100 != 2:
        raise refusal(name, status)
    if not body.text and body.size > 0 and not failure:
        raise PageError(f"{name} was saved without its content. Export the HAR file with content.")
    try:
        content = base64.b64decode(body.text or "") if body.encoding == "base64" else body.text or ""
    except ValueError as error:
        raise PageError(f"{name} is not encoded as the HAR file says. Export it again.") from error
    with naming_damage(name):
        # Chrome also calls a request aborted when its script has read all of the answer.
        if failure and not (content and _CALLED_OFF.search(failure) and entry.kind in ("fetch", "xhr")):
            raise CutShortError(failure)
        if not content:
            return None
        _check_whole(content, response)
    # A text has been decoded already.
    return Page(content, name=name, url=url, content_type=kind if body.encoding else media_type(kind)[0])


def _check_whole(content: str | bytes, response: _Response) -> None:
    headers = header_map((header.name, str(header.value)) for header in response.headers or ())
    check_status(response.status, headers)
    size = len(content if isinstance(content, bytes) else content.encode(errors="replace"))
    if isinstance(content, str):
        # Decoding drops a byte-order mark, which may be all that told of UTF-16.
        marked = (size + 3, len(content.encode("utf-16", "replace")))
        if response.content.size in marked or headers.get("content-length", "") in list(map(str, marked)):
            return
        if _WIDE.search(f"{response.content.mime_type} {content[:1024]}"):
            return
    if size < response.content.size:
        raise CutShortError(f"{size:,} of {int(response.content.size):,} bytes")
    if "content-encoding" not in headers:
        check_length(size, response.status, headers)


def page_in_web_archive(content: bytes, name: str) -> Page:
    """The other resources are its frames, styles and pictures."""
    try:
        main = plistlib.loads(content)["WebMainResource"]
        url, charset = str(main.get("WebResourceURL", "")), main.get("WebResourceTextEncodingName", "")
        kind, body = f"{main.get('WebResourceMIMEType', '')}; charset={charset}", bytes(main["WebResourceData"])
    except Exception as error:  # plistlib lets the errors of whatever it calls through
        raise PageError(f"{name} is a damaged web archive. Save the page again.") from error
    return Page(body, name=name, url=url if url.startswith(("http://", "https://")) else None, content_type=kind)
