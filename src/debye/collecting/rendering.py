"""Letting a page's scripts run in Chromium.

The browser itself reaches no server. Each of its requests is made by the visitor, so the rules on sites, robots and
logins hold for it too, and for every redirect.
"""

import asyncio
import json
import re
import time
from contextlib import suppress
from http import HTTPStatus

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page, Route
from scrapy.http import Response

from debye.collecting.addresses import site_of
from debye.collecting.browser import Browser
from debye.collecting.login import cookies_in
from debye.collecting.manners import RefusedError, TransferError, Visitor
from debye.collecting.messages import Ask, Reply, Settings
from debye.pages.client import PASSING_STATUSES
from debye.pages.query_charsets import QUERY_CHARSET, UTF8

_UNNEEDED = ("image", "media", "font", "ping", "eventsource", "manifest", "texttrack")
_PARTS = ("script", "stylesheet")
_NOT_PASSED_ON = ("content-length", "content-encoding", "transfer-encoding", "cookie", "host", "accept-encoding")
_QUIET_SECONDS = 0.6
_MOST_SECONDS = 30
_MOST_ROUNDS = 200
_PATIENT_SECONDS = 3
# The document and each open shadow root, which selectors do not enter.
_ROOTS = """const roots = [document];
  for (const root of roots)
    for (const one of root.querySelectorAll('*')) one.shadowRoot && roots.push(one.shadowRoot);"""
_SCROLL = f"""() => {{ {_ROOTS}
  for (const root of roots) for (const box of root.querySelectorAll('*')) box.scrollTop = box.scrollHeight; }}"""
_SIZE = f"""() => {{ {_ROOTS}
  return roots.reduce((size, root) => size + (root.documentElement?.outerHTML ?? root.innerHTML).length, 0); }}"""
# What a page has stored since, such as a renewed token, stands.
_RESTORE = """(stored) => {
  for (const [kind, items] of Object.entries(JSON.parse(stored[location.origin] ?? '{}')))
    for (const [key, value] of items) if (window[kind].getItem(key) === null) window[kind].setItem(key, value); }"""
MARKUP = f"""() => {{ {_ROOTS}
  // Markup that is written out no longer shows which form the parser gave a field in a table to.
  for (const [at, form] of [...document.querySelectorAll('form')].entries())
    for (const field of document.querySelectorAll('input, select, textarea, button'))
      if (field.form === form && field.closest('form') !== form && !field.hasAttribute('form')) {{
        if (!form.getAttribute('id')) form.setAttribute('id', 'debye-form-' + at);
        field.setAttribute('form', form.getAttribute('id'));
      }}
  const html = document.documentElement, shadowRoots = roots.slice(1);
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  if (!shadowRoots.length) return doctype + html.outerHTML;
  const opening = html.cloneNode().outerHTML.slice(0, -'</html>'.length);
  return doctype + opening + html.getHTML({{shadowRoots}}) + '</html>'; }}"""


class Rendering:
    """`first` is the page as it was fetched. It is made on the visitor's event loop, and works on the browser's."""

    def __init__(self, browser: Browser, visitor: Visitor, settings: Settings, first: Response) -> None:
        self._browser, self._visitor, self._settings, self._url = browser, visitor, settings, first.url
        self._visitor_loop = asyncio.get_running_loop()
        self._first: Response | None = first
        self._had_more, self._gap = False, ""
        self._pending, self._remarks = 0, dict[str, None]()

    async def reply(self) -> Reply:
        try:
            return await self._browser.in_new_page(self._render)
        except BrowserError as error:
            cause = f"{self._settings.chromium} does not start" if "launch" in error.message else "the browser failed"
            raise RefusedError(f"{cause} ({error.message.splitlines()[0]})") from error
        except TimeoutError as error:
            raise RefusedError("its scripts keep the browser busy") from error

    async def _render(self, page: Page) -> Reply:
        await page.route("**", self._route)
        if storage := self._settings.login.storage:
            await page.add_init_script(f"({_RESTORE})({json.dumps(storage)})")
        await asyncio.wait_for(page.goto(self._url, wait_until="commit", timeout=0), 10 * _MOST_SECONDS)
        await self._settle(page)
        gap = await self._load_more(page)
        content = (await asyncio.wait_for(page.evaluate(MARKUP), _MOST_SECONDS)).encode(errors="replace")
        charset = await asyncio.wait_for(page.evaluate("document.characterSet"), _MOST_SECONDS)
        kind = "text/html; charset=utf-8" + ("" if charset == UTF8 else f"; {QUERY_CHARSET}={charset}")
        return Reply(page.url, content, kind, remarks=[*self._remarks], gap=self._gap or gap, had_more=self._had_more)

    async def _route(self, route: Route) -> None:
        self._pending += 1
        with suppress(BrowserError):  # the page has been closed
            try:
                if (response := await self._response(route)) is None:
                    await route.abort("aborted")
                else:
                    pairs = ((name.decode().lower(), values) for name, values in response.headers.items())
                    headers = {n: b"\n".join(own).decode("latin-1") for n, own in pairs if n not in _NOT_PASSED_ON}
                    await route.fulfill(status=response.status, headers=headers, body=response.body)
            finally:
                self._pending -= 1

    async def _response(self, route: Route) -> Response | None:
        request = route.request
        if self._first is not None:
            first, self._first = self._first, None
            return first
        is_elsewhere = site_of(request.url) not in self._settings.sites
        is_frame = request.is_navigation_request() and request.frame.parent_frame is not None
        if request.resource_type in _UNNEEDED or is_frame:
            return None
        headers = await request.all_headers()
        cookies = cookies_in(headers.get("cookie", ""))
        own = {name: value for name, value in headers.items() if name not in _NOT_PASSED_ON}
        # The browser knows only the first of the user's languages.
        if own.get("accept-language") == self._browser.locale:
            del own["accept-language"]
        ask = Ask(request.url, request.method, request.post_data_buffer or b"", own)
        asking = self._visitor.request(ask, is_part=request.resource_type in _PARTS, cookies=cookies)
        try:
            response = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(asking, self._visitor_loop))
            if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status in PASSING_STATUSES:
                raise TransferError(f"the answer is HTTP status {response.status}")
            if response.status >= HTTPStatus.BAD_REQUEST and request.resource_type not in _PARTS:
                raise RefusedError(f"the answer is HTTP status {response.status}")
        except RefusedError as error:
            where = site_of(request.url) if is_elsewhere else request.url.partition("?")[0]
            # Whole pages also ask for what is forbidden or gone, and other sites' trackers may well be out of reach.
            is_needed = isinstance(error, TransferError) and not is_elsewhere and request.resource_type != "stylesheet"
            if is_needed or request.is_navigation_request():
                self._gap = self._gap or f"its script asked for {where} in vain: {error}"
            else:
                self._remarks[f"A page's script asked for {where} in vain: {error}."] = None
            return None
        return response

    async def _settle(self, page: Page) -> int:
        """Wait until nothing is on its way and the page has stopped changing, and give its size."""
        size, started = -1, time.monotonic()
        changed = started
        while time.monotonic() - changed < _QUIET_SECONDS:
            await asyncio.sleep(0.1)
            now = -1
            with suppress(BrowserError):  # it is between two documents
                now = await asyncio.wait_for(page.evaluate(_SIZE), _MOST_SECONDS)
            # A clock or a carousel never comes to rest, so after a while only requests count.
            waited = time.monotonic() - started
            if (self._pending and waited < 4 * _MOST_SECONDS) or (now != size and waited < _MOST_SECONDS / 6):
                changed = time.monotonic()
            size = now
        if self._pending and time.monotonic() - started >= 4 * _MOST_SECONDS:
            self._gap = self._gap or f"its scripts were still fetching after {4 * _MOST_SECONDS} seconds"
        return size

    async def _load_more(self, page: Page) -> str:
        """Gives the reason if there may be still more."""
        more, scroll = self._settings.more, self._settings.scroll
        words = re.compile(rf"^\W*{re.escape(more.strip())}\W*$", re.IGNORECASE)
        button = page.get_by_text(words).or_(page.get_by_role("button", name=words)).filter(visible=True).last
        for _ in range(_MOST_ROUNDS):
            # Unlike the page's own selectors, Playwright's enter open shadow roots.
            before = await page.locator("body *").count()
            if scroll:
                await page.evaluate(_SCROLL)
            if is_clicked := bool(more and await button.count() and await button.is_enabled()):
                self._had_more = True
                await button.dispatch_event("click")
            elif not scroll:
                return ""
            # Some pages show what they have fetched only after a pause.
            patience = time.monotonic() + _PATIENT_SECONDS
            await self._settle(page)
            while (now := await page.locator("body *").count()) <= before and time.monotonic() < patience:
                await self._settle(page)
            if now <= before:
                is_stuck = is_clicked and await button.count() and await button.is_enabled()
                return f"{more!r} is still there, but brings nothing more" if is_stuck else ""
        return f"it still grew after {_MOST_ROUNDS} rounds of loading more, the limit"
