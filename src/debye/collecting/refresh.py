"""Where a page's <meta http-equiv=refresh> sends its reader."""

import re

from debye.collecting.addresses import absolute
from debye.collecting.notices import Wording
from debye.pages.document import Document
from debye.pages.page import Page
from debye.pages.query_charsets import sending_charset

_MAY_REFRESH = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.IGNORECASE)
# The "shared declarative refresh steps" of the HTML standard.
_CONTENT = re.compile(r"""\s*(?=[\d.])(\d{0,9})[\d.]*(?:[;,\s]\s*[;,]?\s*(?:url\s*=\s*)?(["']?)(.*))?""", re.I | re.S)
_LONGEST_WAIT = 30
_TEXTS_IN_A_STUB = 6


def refresh_target(page: Page, *, places: bool = False) -> str:
    """Empty unless the page only passes its reader on. One that is there to be read may reload or log out later.

    `places` says how the page will be parsed next, so that a shared one is parsed only once.
    """
    content, url = page.content, page.url or ""
    if not isinstance(content, bytes) or not (tag := _MAY_REFRESH.search(content)):
        return ""
    document = Document(page, places=places)
    for meta in document.tree.select("meta[http-equiv=refresh i][content]"):
        if found := _CONTENT.fullmatch(meta.attr("content") or ""):
            seconds, link = int(found[1] or 0), found[3].partition(found[2])[0] if found[2] else found[3]
            target = absolute(document.tree.base_url(url) or url, link, sending_charset(document)) if link else ""
            if target in ("", url.partition("#")[0]) or seconds > _LONGEST_WAIT:
                return ""
            # Full pages keep one for readers without scripts. The parser may have moved it out of its element.
            before = content[: tag.start()].lower()
            is_at_once = not seconds and before.rfind(b"<noscript") <= before.rfind(b"</noscript")
            wording = Wording(document)
            is_stub = wording.is_slight(None) and len(wording.own(None)) <= _TEXTS_IN_A_STUB
            return target if is_at_once or is_stub else ""
    return ""
