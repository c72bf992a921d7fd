"""A page that a browser saved as one file."""

import re

from debye.model.errors import PageError
from debye.pages.page import HTML_TYPES, Page

_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(?:From|MIME-Version|Content-Type|Subject|Date):", re.IGNORECASE)
_RELATED = re.compile(rb"^Content-Type:\s*multipart/related", re.IGNORECASE | re.MULTILINE)


def is_mhtml(content: bytes) -> bool:
    return bool(_OPENING.match(content) and _RELATED.search(content, 0, 8192))


def main_page(content: bytes, name: str) -> Page:
    """The other parts are its frames, styles and pictures."""
    import email

    message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf"))
    parts = [part for part in message.walk() if part.get_content_type() in HTML_TYPES]
    if not parts:
        raise PageError(f"{name} is an MHTML file with no HTML in it. Save the page again.")
    start = message.get_param("start")
    main = next((part for part in parts if start and part["Content-ID"] == start), parts[0])
    if message.defects and main is list(message.walk())[-1]:
        raise PageError(f"{name} is cut short. Save the page again.")
    body = main.get_payload(decode=True)
    url = "".join(str(main["Content-Location"] or "").split())
    return Page(
        body if isinstance(body, bytes) else b"",
        name=name,
        url=url if url.startswith(("http://", "https://")) else None,
        content_type=str(main["Content-Type"]),
    )
