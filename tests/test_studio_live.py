"""The live browser: from a login to the records of a whole site."""

import email
import json
import shlex
from contextlib import closing
from pathlib import Path

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

import debye
from debye.webapp.live_browser import LiveBrowser, cookies_for, web_address
from tests.club_server import BOOKS, PASSWORD, SESSION, club_serving
from tests.shop_server import APP
from tests.sites import markup
from tests.studio_user import chromium_path
from tests.test_studio_pages import RED, colour, in_frame, widths


@pytest.fixture
def club(site, monkeypatch, tmp_path_factory):
    """The studio's browsers can reach loopback alone, and note their arguments in `club.arguments`."""
    program = tmp_path_factory.mktemp("browser") / "chromium"
    offline = "'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' --no-proxy-server"
    noting = 'printf "%s\\n" "$@" >> "$0.arguments"'
    program.write_text(f'#!/bin/sh\n{noting}\nexec {shlex.quote(chromium_path())} {offline} "$@"\n')
    program.chmod(0o700)
    monkeypatch.setenv("DEBYE_CHROMIUM", str(program))
    monkeypatch.setenv("DEBYE_HEADLESS", "1")
    with club_serving(site.url) as server:
        server.arguments = program.with_suffix(".arguments")
        yield server


def open_in_a_browser(user, address):
    user.press("Open…")
    user.type("Address or path", address)
    user.press("Open in a browser")


def everything_in(*folders):
    """With what is encoded in MHTML."""
    files = [path.read_bytes() for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    parts = [part for own in files if own.startswith(b"Content-Type") for part in email.message_from_bytes(own).walk()]
    return b"".join([*files, *(part.get_payload(decode=True) or b"" for part in parts)])


def test_from_a_login_to_the_records_of_a_site_that_scripts_fill_in(browser, club, site, studio):
    user, tabs = (own := studio()), own.tab.get_by_label("Tab of the browser")
    open_in_a_browser(user, f"{club.url}/shelf")
    expect(tabs).to_have_text(f"Shop · {club.url}/login")
    user.press("Take this page")
    assert b"Members only" in everything_in(".debye-studio") and PASSWORD.encode() not in everything_in(".debye-studio")
    user.press("Pages…", f"Remove {club.url}/login", "Remove", "Close")
    arguments = club.arguments.read_text().splitlines()
    assert [own for own in arguments if "remote-debugging" in own] == ["--remote-debugging-pipe"]

    club.typing = True
    expect(tabs).to_have_text(f"Shelf · {club.url}/shelf")
    club.typing = False
    user.press("Take this page", "Take this page")
    assert user.text("#page-list").count("\n") == 0
    looks = [colour(user, selector) for selector in ("h3 a", "h1", ".cost", "body > span")]
    assert (looks, widths(user)) == ([RED, "rgb(0, 128, 0)", "rgb(0, 0, 255)", "rgb(0, 0, 0)"], [37])
    assert in_frame(user, "getComputedStyle(page.querySelector('price-tag')).borderTopWidth") == "2px"
    assert in_frame(user, "page.querySelectorAll('script, [onload]').length") == 0

    user.point("The Salt Ledger", "The Salt Ledger")
    user.press(f"Link address: {BOOKS[0]['url']}")
    user.point("9.99")
    user.press("Agent", role="tab")
    user.press("Point at it")
    user.point("Next »")
    user.tab.get_by_label("Column of links to follow").select_option("link")
    user.press("Teach the linked pages")
    user.point("Quill Press")

    club.seen.clear()
    user.press("Run the agent")
    status = user.tab.locator("#run [role=status]")
    expect(status).to_contain_text("Not complete: 0 records")
    expect(status).to_contain_text("If the site needs your login, allow it in the Agent tab.")
    assert {seen.headers["Cookie"] for seen in club.seen} == {None}

    site.seen.clear()
    user.press("Agent", role="tab")
    user.tab.get_by_label(f"Use my login at {club.url.removeprefix('http://')}").check()
    user.press("Run the agent")
    expect(status).to_have_text("Complete: 5 records from 7 pages.")
    expected = [[book["title"], club.url + book["url"], book["price"], book["publisher"]] for book in BOOKS]
    assert user.lines("The agent's records") == expected
    assert [list(record.values()) for record in user.records()] == expected
    Path("run.xlsx").write_bytes(user.download("xlsx"))
    assert [own.value for own in load_workbook("run.xlsx").active["C"][1:]] == [float(own["price"]) for own in BOOKS]
    # The price is no column of the linked pages, which are the open ones.
    user.press("Download…")
    assert "Otherwise Excel gets true numbers or dates in “cost”." in user.text("dialog")
    user.press("Cancel")
    assert {(seen.path, seen.headers["Cookie"]) for seen in site.seen} == {("/counter.js", None)}

    club.troubles[BOOKS[1]["url"]] = [(404, "")]
    user.press("Agent", role="tab")
    user.press("Save the agent…", "Save", "Close", "Run the agent")
    expect(status).to_have_text("Not complete: 5 records from 6 pages. 1 page could not be had.")
    assert '"render": true' in Path("records.agent.json").read_text()
    profile = next(own.partition("=")[2] for own in arguments if own.startswith("--user-data-dir="))
    assert Path(".debye-studio/1/member.resume").exists() and SESSION.encode() not in everything_in(".", profile)

    user.press("Close the browser")
    user.press("Agent", role="tab")
    assert user.tab.get_by_label("Use my login").count() == 0 and not Path(profile).exists()
    user.press("Resume")
    assert user.text("#toast span").startswith("That run used your login.")


def test_a_list_that_grows_in_place_with_data_from_another_site(browser, club, site, studio):
    app = APP.replace("'/api", f"'{club.url}/open.json").replace("onscroll = more", "")
    clicked = app.replace("more(); ", "more().then(more).then(() => document.title = 'Six'); ")
    site.troubles["/app"] = [(200, markup(own)) for own in (clicked, app, app, app)]
    user = studio()
    open_in_a_browser(user, f"{site.url}/app")
    expect(user.tab.get_by_label("Tab of the browser")).to_contain_text("Six")
    user.press("Take this page")
    user.point("The Salt Ledger")
    user.press("Agent", role="tab")
    user.press("Run the agent", f"Let it ask {club.url.removeprefix('http://')}, and run again")
    expect(user.tab.locator("#run [role=status]")).to_have_text(
        "Complete: 3 records from 1 page. It was given no link to a next page."
    )
    assert user.text("#run li").startswith(f"{site.url}/app gave 3 records, but its copy in the studio has 6.")
    user.press("Agent", role="tab")
    user.type("Button that loads more", "Load more")
    user.press("Run the agent")
    expect(user.tab.locator("#run [role=status]")).to_have_text("Complete: 8 records from 1 page.")


def test_a_login_that_the_site_keeps_in_storage(browser, club, site, studio):
    entry = "<script>localStorage.token = 's3cr3t' + '-token'; sessionStorage.user = 'ada'; location = '/app'</script>"
    app = """<ul></ul><script>
    const headers = {Authorization: `${sessionStorage.user} ${localStorage.token}`};
    if (localStorage.token) fetch('/api', {headers}).then(() => {
      document.querySelector('ul').innerHTML = '<li><b>Dune</b><li><b>Emma</b><li><b>Kim</b>';
      document.title = 'Inside';
    });
    </script>"""
    site.troubles |= {"/enter": [(200, markup(entry))], "/app": [(200, markup(app))] * 9}
    user = studio()
    open_in_a_browser(user, f"{site.url}/enter")
    expect(user.tab.get_by_label("Tab of the browser")).to_contain_text("Inside")
    user.press("Take this page")
    user.point("Dune")
    site.seen.clear()
    user.press("Agent", role="tab")
    user.press("Run the agent")
    status = user.tab.locator("#run [role=status]")
    expect(status).to_contain_text("Not complete: 0 records")
    assert "--" not in user.text("#run") and "/api" not in site.counts()

    user.press("Agent", role="tab")
    user.tab.get_by_label("Use my login").check()
    user.press("Save the agent…", "Save", "Close", "Run the agent")
    expect(status).to_contain_text("Complete: 3 records from 1 page.")
    assert [seen.headers["Authorization"] for seen in site.seen if seen.path == "/api"] == ["ada s3cr3t-token"]
    assert b"s3cr3t-token" not in everything_in(".")


def test_only_the_storage_of_the_site_is_handed_over(browser, club, site):
    with closing(LiveBrowser()) as live:
        for server, name in ((site, "shop"), (club, "club")):
            server.troubles["/keep"] = [(200, markup(f"<script>localStorage.owner = '{name}'</script>"))]
            live.open(f"{server.url}/keep")
        live.take(1)
        storage = {origin: json.loads(items) for origin, items in live.login(f"{site.url}/books").storage.items()}
    assert storage == {site.url: {"localStorage": [["owner", "shop"]], "sessionStorage": []}}


def test_what_the_browser_cannot_open_or_take(browser, club, site, studio):
    user = studio()
    open_in_a_browser(user, "file:///nowhere.html")
    assert user.text("dialog .error").startswith("The browser opens addresses on the web.")
    user.type("Address or path", "")
    user.press("Open in a browser", "Take this page")
    assert user.text("#toast span") == "That tab shows no web page. Go to the page with your data first."
    open_in_a_browser(user, f"{site.url}/api")
    user.press("Take this page")
    assert user.text("#toast span").startswith("That tab shows application/json, not a web page.")
    assert user.tab.get_by_label("Tab of the browser").locator("option").count() == 2


def test_only_the_cookies_of_the_site_are_handed_over():
    def cookie(name, domain, path="/", secure=False):
        return {"name": name, "value": domain + path, "domain": domain, "path": path, "secure": secure}

    cookies = [
        cookie("own", "shop.club.example", "/shelf"),
        cookie("own", "shop.club.example", "/admin/deep"),
        cookie("own", "shop.club.example"),
        cookie("shared", ".club.example"),
        cookie("safe", ".club.example", secure=True),
        cookie("parent's", "club.example"),
        cookie("sibling's", ".mail.club.example"),
        cookie("namesake's", ".b.example"),
    ]
    plain = {"own": "shop.club.example/shelf", "shared": ".club.example/"}
    assert cookies_for("http://shop.club.example/shelf", cookies) == plain
    assert cookies_for("https://shop.club.example/shelf", cookies) == plain | {"safe": ".club.example/"}


def test_an_address_as_it_is_typed():
    assert [web_address(own) for own in (" club.example/a ", "", "http://club.example")] == [
        "https://club.example/a",
        "",
        "http://club.example",
    ]
    for typed in ("pages/", "javascript:1", "https://me:secret@club.example"):
        with pytest.raises(debye.PageError):
            web_address(typed)
