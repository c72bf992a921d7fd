"""A real studio in a process of its own, and someone who uses it in Chromium."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.sites import book_list, markup

_PATIENT_SECONDS = 60
expect.set_options(timeout=_PATIENT_SECONDS * 1000)
# Each window would start a process for its address bar's menu. This list replaces Playwright's, so it goes on with that.
_UNNEEDED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)

# The rectangle of the nth occurrence of a text in the frame, scrolled into sight.
_FIND = """([text, nth]) => {
  const frame = document.getElementById("frame"), page = frame.contentDocument;
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    for (let at = -1; (at = node.data.indexOf(text, at + 1)) >= 0; ) {
      const range = page.createRange();
      range.setStart(node, at);
      range.setEnd(node, at + text.length);
      if (!range.getClientRects().length || nth--) continue;
      node.parentElement.scrollIntoView({block: "nearest"});
      const far = range.getBoundingClientRect();
      // A drag near the edge would scroll the page.
      if (far.top < 30 || far.bottom > frame.clientHeight - 30) frame.contentWindow.scrollBy(0, far.top - 100);
      if (far.left < 0 || far.right > frame.clientWidth) frame.contentWindow.scrollBy(far.left - 100, 0);
      const rects = [...range.getClientRects()], {left, top, width} = frame.getBoundingClientRect();
      const zoom = width / frame.offsetWidth;
      return [rects[0], rects.at(-1)].map((r) => [left + zoom * r.left, left + zoom * r.right, top + zoom * (r.top + r.height / 2)]);
    }
  }
  throw new Error(`The page does not show ${text}`);
}"""
_FIND_PICTURE = """([selector, nth]) => {
  const frame = document.getElementById("frame"), picture = frame.contentDocument.querySelectorAll(selector)[nth];
  picture.scrollIntoView({block: "center"});
  const box = picture.getBoundingClientRect(), {left, top, width} = frame.getBoundingClientRect();
  const zoom = width / frame.offsetWidth;
  return [left + zoom * (box.left + box.width / 2), top + zoom * (box.top + box.height / 2)];
}"""
# Playwright's own waiting looks only every half second. A dialog leaves the document a moment after it has closed.
_REST = """async (patience) => {
  const busy = "[data-learning=yes], [data-kept=no], :has([aria-busy=true], dialog:not([open]))";
  const end = Date.now() + patience;
  while (!document.querySelector(`body[data-learning]:not(${busy}) #frame:is([data-lit], [hidden])`)) {
    if (Date.now() > end) throw new Error("The studio does not come to rest");
    await new Promise((resume) => setTimeout(resume, 15));
  }
}"""
_LIT = """() => {
  const view = document.getElementById("frame").contentWindow, lit = {};
  for (const [name, ranges] of view.CSS.highlights) lit[name] = [...ranges].map((own) => {
    const range = view.document.createRange();
    range.setStart(own.startContainer, own.startOffset);
    range.setEnd(own.endContainer, own.endOffset);
    return range.toString();
  });
  return lit;
}"""


def chromium_path():
    return shutil.which(os.environ.get("DEBYE_CHROMIUM", "chromium"))


@contextmanager
def chromium():
    """It can reach loopback and nothing else."""
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        arguments = [offline, "--no-proxy-server", f"--disable-features={_UNNEEDED}"]
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=arguments)
        yield browser
        browser.close()


@contextmanager
def running(*arguments, ending=signal.SIGINT, says=""):
    """Gives the address that the studio prints."""
    command = [sys.executable, "-m", "debye", "studio", "--no-browser", *map(str, arguments)]
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=environment) as own:
        try:
            address = own.stdout.readline().strip()
            assert address, own.stderr.read()
            yield address
        finally:
            own.send_signal(ending)
            said = own.communicate(timeout=_PATIENT_SECONDS)[1]
    assert says in said and "Traceback" not in said, said


class User:
    def __init__(self, browser, address, **options):
        permissions = ["clipboard-read", "clipboard-write"]
        self.tab = browser.new_page(viewport={"width": 1440, "height": 860}, permissions=permissions, **options)
        self.tab.set_default_timeout(_PATIENT_SECONDS * 1000)
        self.errors = []
        self.tab.on("pageerror", lambda error: self.errors.append(error.stack))
        self.tab.goto(address)
        self.wait()

    def wait(self):
        """Until the table is learned and kept, and its values are lit."""
        self.tab.evaluate(_REST, _PATIENT_SECONDS * 1000)
        assert self.errors == []

    def point(self, *texts, nth=0):
        for text in texts:
            left, right, middle = self.tab.evaluate(_FIND, [text, nth])[0]
            self.tab.mouse.click((left + right) / 2, middle)
            self.wait()

    def double_click(self, text, nth=0):
        left, right, middle = self.tab.evaluate(_FIND, [text, nth])[0]
        self.tab.mouse.dblclick((left + right) / 2, middle)
        self.wait()

    def point_at_picture(self, selector, nth=0):
        self.tab.mouse.click(*self.tab.evaluate(_FIND_PICTURE, [selector, nth]))
        self.wait()

    def paste(self, label, text):
        self.tab.evaluate("(text) => navigator.clipboard.writeText(text)", text)
        self.tab.get_by_label(label, exact=True).press("Control+v")
        self.wait()

    def select(self, text, nth=0):
        (left, _, top), (_, right, bottom) = self.tab.evaluate(_FIND, [text, nth])
        # Playwright's own drag waits for a timer in every frame, and this one runs none.
        mouse = self.tab.context.new_cdp_session(self.tab)
        start, end = {"x": left + 1, "y": top}, {"x": right - 1, "y": bottom}
        for kind, where in [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)]:
            mouse.send("Input.dispatchMouseEvent", {"type": kind, "button": "left", "clickCount": 1, **where})
        self.wait()

    def press(self, *names, role="button"):
        for name in names:
            within = self.tab.locator("dialog").last if self.tab.locator("dialog").count() else self.tab
            within.get_by_role(role, name=name, exact=True).first.click()
            self.wait()

    def find_data(self):
        """Takes the best table."""
        self.press("Find data for me")
        self.tab.locator("#found li").first.click()
        self.wait()

    def menu(self, name, item):
        self.press(name)
        self.press(item, role="menuitem")

    def type(self, label, text):
        field = self.tab.get_by_label(label, exact=True).first
        field.fill(text)
        field.blur()
        self.wait()

    def open(self, location, opener="Open…"):
        self.press(opener)
        self.type("Address or path", location)
        self.press("Open")

    def text(self, selector):
        return self.tab.locator(selector).inner_text()

    def lit(self):
        """The lit texts of each colour."""
        return {name: texts for name, texts in self.tab.evaluate(_LIT).items() if texts}

    def lines(self, label="Records"):
        rows = self.tab.get_by_role("grid", name=label, exact=True).locator("tbody tr:not([aria-hidden])")
        rows.first.wait_for()
        return rows.evaluate_all("rows => rows.map((row) => [...row.cells].slice(1).map((cell) => cell.title))")

    def records(self):
        return [json.loads(line) for line in self.download("jsonl").splitlines()]

    def download(self, format_name="jsonl", opener="Download…"):
        self.press(opener)
        self.tab.get_by_label("Format of the records").select_option(format_name)
        with self.tab.expect_download() as started:
            self.press("Download")
        return Path(started.value.path()).read_bytes()


def shop(body=None, name="shop.html"):
    Path(name).write_text(markup(body or book_list()), "utf-8")
    return name


def authors(user):
    user.point("Ada Quill", "The Salt Ledger", "£9.99")
    user.menu("Column title", "Nest into an inner table…")
    user.press("Nest")
    return user


def commands(user):
    return dict(
        user.tab.locator(".command").evaluate_all(
            "all => all.map((one) => [...one.children].slice(0, 2).map((own) => own.textContent))"
        )
    )


def in_shell(command):
    subprocess.run(command.replace("debye ", f"{shlex.quote(sys.executable)} -m debye "), shell=True, check=True)
