"""Each recipe works by itself, on the shop that it tells its reader to start."""

import runpy
import shutil
import threading
from pathlib import Path

import pytest

from tests.manual import ROOT, blocks, follow, sections

RECIPES = sections((ROOT / "docs/recipes.md").read_text("utf-8"), "##")
LOGIN, SCRIPTS, DAILY = "A site behind a login", "A page that scripts fill in", "A daily job with changes"


@pytest.fixture
def server(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "demo", tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with runpy.run_path("demo/shop.py")["shop"](0) as shop:
        shop.url = f"http://127.0.0.1:{shop.server_port}"
        threading.Thread(target=shop.serve_forever, args=[0.02], daemon=True).start()
        yield shop
        shop.shutdown()


def recipe(title, server):
    return RECIPES[title].replace("http://127.0.0.1:8000", server.url)


@pytest.mark.parametrize("title", [title for title in RECIPES if title not in (LOGIN, SCRIPTS, DAILY)])
def test_recipe(title, server):
    follow(recipe(title, server))


def test_the_login_recipe_has_the_cookie_that_a_browser_gets(server, browser, run):
    with browser.new_context() as visitor:
        tab = visitor.new_page()
        tab.goto(f"{server.url}/orders")
        tab.get_by_label("Password").fill("any")
        tab.get_by_role("button", name="Log in").click()
        tab.get_by_text("A-1042").wait_for()
        assert blocks(RECIPES[LOGIN], "text") == ["Cookie: {name}={value}\n".format_map(visitor.cookies()[0])]
    follow(recipe(LOGIN, server))
    Path("login.txt").write_text("Cookie: session=expired")
    expired = run("collect", f"{server.url}/orders", "--login", "login.txt", "--wrapper", "orders.json")
    assert (expired.returncode, "probably a login page" in expired.stderr) == (3, True)


def test_the_recipe_for_scripts(server, browser):
    follow(recipe(SCRIPTS, server))


def test_the_daily_recipe(server):
    today, tomorrow = recipe(DAILY, server).split("python demo/shop.py --sale")
    follow(today)
    server.is_sale = True
    follow(tomorrow)
