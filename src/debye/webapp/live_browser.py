"""The user's own browser, in a window that the studio can take pages from.

It is driven through a pipe, so no other process can reach it. Its profile is a private one, which keeps logins in
memory alone. Playwright is loaded only when the window is first opened.
"""

import asyncio
import os
import re
import sys
import threading
from collections.abc import Coroutine
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

from msgspec import Struct

from debye.collecting.addresses import site_of
from debye.collecting.browser_paths import find_browser
from debye.collecting.messages import Login
from debye.model.errors import PageError
from debye.model.extras import needs
from debye.webapp.snapshots import Snapshot, settle, snapshot_of

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Playwright

HEADLESS = "DEBYE_HEADLESS"
_MOST_SECONDS = 60
_SECONDS_TO_CLOSE = 5
_CLOSED = "The browser is closed. Choose Open in a browser, and log in again if the site asks for that."
_STORED = """() => {
  const itemsOf = (kind) => { try { return Object.entries(window[kind]); } catch { return []; } };
  const items = {localStorage: itemsOf('localStorage'), sessionStorage: itemsOf('sessionStorage')};
  return [location.origin, JSON.stringify(items)]; }"""
Answer = TypeVar("Answer")


class Tab(Struct):
    number: int
    title: str
    url: str


class LiveBrowser:
    """Its methods may be called from any thread. Playwright itself is used only on this object's own loop."""

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._playwright: Playwright | None = None
        self._context: BrowserContext | None = None
        self._opening, self._numbers = threading.Lock(), count(1)
        # In the order in which the user last went somewhere in them.
        self._tabs: dict[int, Page] = {}

    def open(self, address: str) -> None:
        """The window, or a further tab in it."""
        url = web_address(address)
        with self._opening:
            with needs("render", "The live browser"):
                import playwright.async_api  # noqa: F401
            if self._loop is None:
                # Only this kind of loop can start a process on Windows.
                if sys.platform == "win32":
                    self._loop = asyncio.ProactorEventLoop()
                else:
                    self._loop = asyncio.SelectorEventLoop()
                threading.Thread(target=self._loop.run_forever, daemon=True).start()
            self._wait_for(self._open(url), f"Cannot open {url or 'the browser'}")

    def tabs(self) -> list[Tab]:
        """The latest first, and none if the window is closed."""
        return self._wait_for(self._listed(), "Cannot reach the browser") if self._tabs else []

    def take(self, number: int) -> Snapshot:
        if (page := self._tabs.get(number)) is None:
            raise PageError("That tab is closed. Choose another." if self._tabs else _CLOSED)
        if not site_of(page.url):
            raise PageError("That tab shows no web page. Go to the page with your data first.")
        return self._wait_for(snapshot_of(page), f"Cannot take {page.url}")

    def visit(self, url: str) -> Snapshot:
        """In a tab that is closed again."""
        return self._wait_for(self._visit(self._open_context(), url), f"Cannot open {url}")

    def login(self, url: str) -> Login:
        """The cookies that the browser would send to this address's host, and what the site's tabs have stored."""
        return self._wait_for(self._login(self._open_context(), url), "Cannot reach the browser")

    def close(self) -> None:
        if self._playwright:
            with suppress(PageError):
                self._wait_for(self._close(), "", _SECONDS_TO_CLOSE)

    def _open_context(self) -> "BrowserContext":
        if self._context is None or not self._tabs:
            raise PageError(_CLOSED)
        return self._context

    def _wait_for(self, work: Coroutine[Any, Any, Answer], failure: str, seconds: float = _MOST_SECONDS) -> Answer:
        assert self._loop
        try:
            return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, seconds), self._loop).result()
        except TimeoutError as error:
            raise PageError(f"{failure}: there is no answer. See whether the browser is asking something.") from error
        except PageError:
            raise
        except Exception as error:  # Playwright raises a bare one when its driver has gone
            raise PageError(f"{failure}: {_plainly(error)}.") from error

    async def _open(self, url: str) -> None:
        from playwright.async_api import async_playwright

        if self._context is None or not self._tabs:
            await self._close()
            path = find_browser()
            self._playwright = await async_playwright().start()
            # Chromium has no sandbox for root.
            is_root = hasattr(os, "geteuid") and os.geteuid() == 0
            browser = await self._playwright.chromium.launch(
                executable_path=path,
                headless=os.environ.get(HEADLESS, "0") not in ("", "0"),
                chromium_sandbox=not is_root,
            )
            self._context = await browser.new_context(no_viewport=True, accept_downloads=False, color_scheme="null")
            self._context.on("page", self._watch)
        is_first = not self._tabs
        page = await self._context.new_page()
        try:
            await page.goto(url or "about:blank", wait_until="commit")
        except Exception:
            await (self._close() if is_first else page.close())
            raise

    def _watch(self, page: "Page") -> None:
        number = next(self._numbers)

        def put_last(frame: object) -> None:
            if frame is page.main_frame and number in self._tabs:
                self._tabs[number] = self._tabs.pop(number)

        async def forget(_: object) -> None:
            self._tabs.pop(number, None)
            # The user has closed the window, and the login must end with it.
            if not self._tabs and page.context is self._context:
                await self._close()

        self._tabs[number] = page
        page.on("framenavigated", put_last)
        page.on("close", forget)
        # Without a listener, Playwright would answer "No" before the user has seen the question.
        page.on("dialog", lambda _: None)

    async def _listed(self) -> list[Tab]:
        async def tab(number: int, page: "Page") -> Tab:
            title = ""
            with suppress(Exception):  # it is busy, or between two documents
                title = await asyncio.wait_for(page.title(), 0.5)
            return Tab(number, title, page.url)

        return list(await asyncio.gather(*(tab(*pair) for pair in reversed(self._tabs.items()))))

    async def _visit(self, context: "BrowserContext", url: str) -> Snapshot:
        page = await context.new_page()
        try:
            response = await page.goto(url, wait_until="domcontentloaded")
            if response and not response.ok:
                raise PageError(f"Cannot open {url}: the answer is HTTP status {response.status}.")
            await settle(page)
            if site_of(page.url) != site_of(url):
                raise PageError(f"Cannot open {url}: it leads to another site, {site_of(page.url)}.")
            if page.url != url and await page.locator("input[type=password]:visible").count():
                raise PageError(f"Cannot open {url}: it asks for a login. Log in again in the browser.")
            return await snapshot_of(page)
        finally:
            await page.close()

    async def _login(self, context: "BrowserContext", url: str) -> Login:
        tabs = [page for page in self._tabs.values() if site_of(page.url) == site_of(url)]
        stored = [await page.evaluate(_STORED) for page in tabs]
        # A tab may have gone elsewhere meanwhile.
        storage = {origin: items for origin, items in stored if site_of(origin) == site_of(url)}
        return Login(cookies=cookies_for(url, [dict(cookie) for cookie in await context.cookies()]), storage=storage)

    async def _close(self) -> None:
        playwright, context = self._playwright, self._context
        self._playwright, self._context = None, None
        self._tabs.clear()
        if context and context.browser:
            with suppress(Exception):  # it has gone already
                await context.browser.close()
        if playwright:
            await playwright.stop()


def web_address(typed: str) -> str:
    """As an address bar would read it. Nothing stays nothing."""
    typed = typed.strip()
    url = typed if "://" in typed or not re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", typed) else f"https://{typed}"
    if url and not site_of(url):
        raise PageError("The browser opens addresses on the web. Give one that begins with https://, or none.")
    if url and urlsplit(url).username is not None:
        raise PageError("The address holds a login, which would be kept with its pages. Log in in the browser instead.")
    return url


def cookies_for(url: str, cookies: list[dict[str, Any]]) -> dict[str, str]:
    """A domain with a leading dot takes in its subdomains. Of two with one name, that for the address's path wins."""
    parts = urlsplit(url)
    host = (parts.hostname or "").encode("idna").decode()
    is_safe = parts.scheme == "https" or host in ("localhost", "127.0.0.1")
    own = [
        cookie
        for cookie in cookies
        if (f".{host}".endswith(cookie["domain"]) if cookie["domain"].startswith(".") else host == cookie["domain"])
        and (is_safe or not cookie["secure"])
    ]
    own.sort(key=lambda cookie: ((parts.path or "/").startswith(cookie["path"]), len(cookie["path"])))
    return {cookie["name"]: cookie["value"] for cookie in own}


def _plainly(error: Exception) -> str:
    if re.search("X server|XServer|DISPLAY", str(error)):
        return "there is no screen here to show its window on"
    return re.sub(r"^\w+\.\w+: | at https?://\S+$", "", str(error).partition("\n")[0]).rstrip(".")
