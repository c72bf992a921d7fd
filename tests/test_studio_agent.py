"""Teaching an agent in the studio, and running it there."""

import json
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

import debye
from debye.model.layout import layout_of
from debye.model.records import Batch
from debye.webapp.agents import next_key, next_link
from debye.webapp.run_records import converted, with_pages
from tests.shop_server import DATA, STOCK, listing
from tests.sites import each, markup
from tests.tabled_pages import tides, tides_table

FOLLOW = "Column of links to follow"


def titles_and_links(user):
    user.point("The Salt Ledger", "The Salt Ledger")
    user.press(f"Link address: {STOCK[0]['url']}")
    user.press("Agent", role="tab")


def follow(user, column):
    user.tab.get_by_label(FOLLOW).select_option(column)
    user.wait()


def test_a_run_is_stopped_resumed_and_says_whether_it_is_complete(site, studio):
    user = studio(f"{site.url}/books")
    titles_and_links(user)
    user.type("Link to the next page", "Next")
    follow(user, "link")
    site.troubles[STOCK[0]["url"]] = [(404, "")]
    user.press("Teach the linked pages")
    assert user.text("#toast span").startswith(f"Skipped: {site.url}{STOCK[0]['url']} answered with HTTP status 404")
    user.point("Kaltenbach Press")

    site.seen.clear()
    site.troubles |= {"/books?page=2": [hanging := threading.Event()], STOCK[7]["url"]: [(404, "")]}
    status = user.tab.locator("#run [role=status]")
    user.press("Run the agent")
    expect(status).to_have_text("The agent is running: 3 records from 4 pages so far.")
    user.tab.reload()
    user.press("Stop")
    expect(status).to_have_text("Stopped, so not complete: 3 records from 4 pages.")
    hanging.set()
    user.press("Download…")
    assert "These are the agent's records. Stopped, so not complete: 3 records from 4 pages." in user.text("dialog")
    with user.tab.expect_download() as started:
        user.press("Download")
    assert started.value.suggested_filename.startswith("records.incomplete.")

    user.press("Resume")
    expect(status).to_have_text("Not complete: 8 records from 10 pages. 1 page could not be had.")
    assert STOCK[7]["url"] in user.text("#run li")
    user.press("Resume")
    expect(status).to_have_text("Complete: 8 records from 11 pages.")
    assert user.records() == [
        {"title": own["title"], "link": site.url + own["url"], "publisher": own["publisher"]} for own in DATA
    ]
    twice = {path for path, count in site.counts().items() if count > 1}
    assert twice == {"/robots.txt", "/books?page=2", STOCK[7]["url"]}
    assert not Path(".debye-studio/1/agent.resume").exists()

    user.type("Name of column publisher", "house")
    assert user.lines()[0] == ["Kaltenbach Press"] and user.records()[0] == {"house": "Kaltenbach Press"}
    user.press("Show the agent's records")
    expect(status).to_contain_text("That was before your last change, so run it again.")


def test_only_a_chosen_column_is_followed_and_only_to_its_own_pages(site, studio):
    card = '<li><h3><a href="{url}">{title}</a></h3><a class=by href="/by/{price}">{author}</a>'
    site.troubles["/shelf"] = [(200, markup(f"<ul>{each(card, STOCK[:3])}</ul>"))]
    site.troubles |= {f"/by/{own['price']}": [(200, markup(f"<h2>All by {own['author']}</h2>"))] for own in STOCK}
    user = studio(f"{site.url}/shelf")
    user.find_data()
    user.press("Agent", role="tab")
    assert user.tab.get_by_label(FOLLOW).input_value() == ""
    user.press("Undo")
    titles_and_links(user)
    user.point("Ada Quill")
    user.press("Link address: /by/9.99")
    follow(user, "link")
    user.press("Teach the linked pages")
    user.point("Quill Press")
    follow(user, "none")
    follow(user, "link")
    user.press("Teach the linked pages")
    assert user.records()[0] == {"publisher": "Quill Press"}
    user.tab.get_by_label(FOLLOW).select_option(index=user.tab.get_by_label(FOLLOW).locator("option").count() - 1)
    user.wait()
    user.press("Teach the linked pages")
    assert user.text("#page-list").splitlines() == ["1/3 · 9.99", "2/3 · 10.40", "3/3 · 11.25"]
    assert user.text("#status") == ""

    user.press("Back to the list pages")
    user.menu("The whole table", "Clear the table")
    user.point("The Salt Ledger", "Ada Quill", "Made up")
    assert user.tab.get_by_label(FOLLOW).input_value() == ""


def test_typing_the_first_address_does_not_end_the_pointing(tmp_path, studio):
    (tmp_path / "saved.html").write_text(listing(STOCK, "/books", 1), "utf-8")
    user = studio("saved.html")
    user.press("Agent", role="tab")
    user.press("Point at it")
    user.point("Next »")
    expect(user.tab.locator("#toast")).to_contain_text("An agent needs the address of the first page")
    user.type("First page on the web", "https://shop.example/books")
    user.point("Next »")
    expect(user.tab.locator("#toast")).to_contain_text("goes on to https://shop.example/books?page=2")
    assert user.tab.locator("#examples input").count() == 0


def test_pointing_at_the_cursor_of_json(site, studio):
    for path, books, cursor in [("/feed", STOCK[:3], "x7"), ("/feed?pageToken=x7", STOCK[3:], None)]:
        content = json.dumps({"items": books, "meta": {"nextPageToken": cursor}})
        site.troubles[path] = [(200, content, {"Content-Type": "application/json"})] * 2
    user = studio(f"{site.url}/feed")
    user.point("The Salt Ledger")
    user.press("Agent", role="tab")
    user.press("Point at it")
    user.point("x7")
    expect(user.tab.locator("#toast")).to_contain_text(f"goes on to {site.url}/feed?pageToken=x7")
    user.press("Run the agent")
    expect(user.tab.locator("#run [role=status]")).to_have_text("Complete: 8 records from 2 pages.")


@pytest.mark.parametrize(
    ("content", "name", "value"),
    [
        ('{"links": {"self": {"href": "/a"}, "next": {"href": "/a?p=2"}}}', "href", "/a?p=2"),
        ('{"links": [{"rel": "next", "href": "/a?p=2"}, {"rel": "last", "href": "/a?p=9"}]}', "href", "/a?p=2"),
        (
            '<?xml version="1.0"?><feed><link rel="next" href="/a?p=2"/><link rel="self" href="/a"/></feed>',
            "@href",
            "/a?p=2",
        ),
        ('<?xml version="1.0"?><list xmlns:x="x"><x:more>\n /a?p=2 </x:more></list>', "x:more", "/a?p=2"),
    ],
)
def test_the_next_page_of_json_and_xml(content, name, value):
    page, start = debye.Page(content), "https://shop.example/a"
    assert next_link(page, start, next_key(page, start, name, value)) == "https://shop.example/a?p=2"
    with pytest.raises(debye.Error, match="has no key, address or cursor for 'onward'"):
        next_link(page, start, "onward")


def test_only_whole_columns_of_a_run_become_numbers():
    records = [
        {"size": "12", "code": "7", "weight": "3", "parts": [{"count": "1,200"}, {"count": "5"}]},
        {"size": "large", "code": "8", "parts": [{"count": "1,200,000"}]},
    ]
    batches = [Batch(f"https://shop.example/{n}", [record]) for n, record in enumerate(records)]
    typed, layout, types = converted(batches, layout_of(records), "", {"code"})
    assert types == {"weight": "integer", "parts.count": "integer"}
    changed, layout = with_pages(typed, layout)
    assert [record for batch in changed for record in batch.records] == [
        records[0] | {"weight": 3, "parts": [{"count": 1200}, {"count": 5}], "_url": "https://shop.example/0"},
        records[1] | {"parts": [{"count": 1_200_000}], "_url": "https://shop.example/1"},
    ]
    assert (layout["weight"].kinds, records[0]["weight"]) == ({"integer"}, "3")


def test_data_is_found_on_the_linked_pages_and_the_link_stays(site, studio):
    card = '<li><h3><a href="{url}">{title}</a></h3>'
    site.troubles["/shelf"] = [(200, markup(f"<ul>{each(card, STOCK[:3])}</ul>"))]
    site.troubles |= {own["url"]: [(200, tides_table(tides(day)))] for day, own in enumerate(STOCK[:3])}
    user = studio(f"{site.url}/shelf")
    titles_and_links(user)
    user.press("Agent", role="tab")
    follow(user, "link")
    followed = user.tab.get_by_label(FOLLOW).input_value()
    user.press("Teach the linked pages")
    user.find_data()
    assert user.records() == [record for day in range(3) for record in tides(day)]
    user.press("Back to the list pages")
    assert (user.text("#status"), user.tab.get_by_label(FOLLOW).input_value()) == ("3 records from 1 page", followed)
