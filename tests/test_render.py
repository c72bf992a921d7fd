import json
import os
import shutil

import pytest

import debye
from tests.shop_server import STOCK, serving


@pytest.fixture(autouse=True)
def chromium():
    if not shutil.which(os.environ.get("DEBYE_CHROMIUM", "chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")


@pytest.mark.parametrize(
    ("options", "count"), [({"render": True}, 3), ({"more": "load more"}, 8), ({"scroll": True}, 8)]
)
def test_a_page_filled_by_scripts(site, collect, options, count):
    assert collect("/app", **options) == (STOCK[:count], [])
    assert (site.counts()["/app"], site.counts()["/cover.png"]) == (1, 0)


def test_a_button_that_is_missing_or_has_no_effect(site, collect):
    assert collect("/app", more="Show more")[1] == ["Skipped: No page has a button 'Show more'."]
    site.script = "<script>document.querySelector('button').onclick = null</script>"
    assert collect("/app", more="Load more")[1] == [
        "Skipped: The rest of /app: 'Load more' is still there, but brings nothing more."
    ]


def test_scripts_keep_to_the_same_rules(site, collect, monkeypatch):
    monkeypatch.setenv("DEBYE_LOGIN", "Authorization: Bearer secret")
    with serving() as other:
        other.troubles = {
            "/library.js": [(200, "fetch('/private/1'); fetch('/hop')", {"Content-Type": "text/javascript"})]
        }
        site.troubles = {"/hop": [(302, "", {"Location": f"{other.url}/api"})]}
        site.script = f"<script src={other.url}/library.js></script><script>fetch('{other.url}/api'); new WebSocket('ws{other.url[4:]}/ws')</script>"
        records, messages = collect("/app", render=True)
        assert [(seen.path, seen.headers["Authorization"]) for seen in other.seen] == [("/library.js", None)]
    assert (records, len(messages), site.counts()["/private/1"]) == (STOCK[:3], 3, 0)
    assert {seen.headers["Authorization"] for seen in site.seen} == {"Bearer secret"}


def test_learn_and_extract_render_addresses(site, run):
    url = f"{site.url}/app"
    assert run("learn", url, "--render", "-e", "title=Glass Meadow", "-o", "w.json").returncode == 0
    done = run("extract", "w.json", url, f"{site.url}/gone", "--render", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)) == (3, [{"title": book["title"]} for book in STOCK[:3]])
    assert debye.load("list.json").extract(debye.render(url, more="Load more")) == STOCK


def test_a_missing_browser(site, monkeypatch):
    monkeypatch.setenv("DEBYE_CHROMIUM", "no-such-browser")
    with pytest.raises(debye.AgentError, match="there is no no-such-browser"):
        debye.render(site.url)
