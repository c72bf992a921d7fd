"""The list of tables behind "Find data for me", in Chromium."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import debye
from tests.tabled_pages import OPENINGS, PORTS, harbour, tides, tides_table


def entry(user, words):
    return user.tab.locator("#found li").filter(has=user.tab.get_by_role("button", name=words))


def by_colour(records):
    return {f"c{at}": [record[name] for record in records] for at, name in enumerate(records[0], 1)}


def test_tables_are_lit_when_looked_at_and_taken_by_a_click(tmp_path, studio):
    for day in range(2):
        (tmp_path / f"{day}.html").write_text(harbour(day), "utf-8")
    user = studio("0.html", "1.html")
    user.point("Brindisi")
    before = {"c1": list(PORTS)}, user.records()
    user.press("Find data for me")
    table, events = entry(user, "Table “Tides”: 8 records"), entry(user, "JSON-LD data “Event”: 6 records")
    assert table.locator("p").inner_text() == "3 columns: port, height, keeper"
    assert table.locator("tr").nth(1).locator("td").all_inner_texts() == list(tides(0)[0].values())

    events.hover()
    expect(events.get_by_role("status")).to_have_text("Not in view: it is in the page's code.")
    assert user.lit() == {}
    table.get_by_role("button").focus()
    expect(table.get_by_role("status")).to_have_text("Lit in the page.")
    assert user.lit() == by_colour(tides(0))
    assert user.tab.frame_locator("#frame").locator("tr[data-debye-record]").count() == 4
    user.press("Next page")
    expect(user.tab.frame_locator("#frame").locator("tr[data-debye-record]").first).to_contain_text("5,00")
    expect(table.get_by_role("status")).to_have_text("Lit in the page.")
    assert user.lit() == by_colour(tides(1))
    assert list(Path(".debye-studio").glob("*/wrappers/*")) == []

    user.press("Previous page", "Cancel")
    assert (user.lit(), user.records()) == before
    user.press("Find data for me")
    events.click()
    user.wait()
    assert [record["name"] for record in user.records()] == [f"{name} {day}" for day in range(2) for name in OPENINGS]
    user.press("Find data for me")
    table.get_by_role("button").press("Enter")
    user.wait()
    assert (user.records(), user.lit()) == (tides(0) + tides(1), by_colour(tides(0)))
    user.press("Undo", "Undo")
    assert user.records() == before[1]


def test_the_list_goes_by_keys_and_gives_way_to_a_click_in_the_page(tmp_path, studio):
    (tmp_path / "0.html").write_text(harbour(0), "utf-8")
    user = studio("0.html")
    user.press("Find data for me")
    user.tab.keyboard.press("ArrowDown")
    assert user.text("#found .current button").startswith("2. ")
    user.tab.keyboard.press("Escape")
    expect(user.tab.get_by_role("button", name="Find data for me")).to_be_focused()
    user.press("Find data for me")
    user.point("Brindisi")
    assert user.tab.locator("#found").is_hidden()
    assert user.lit()["c1"] == list(PORTS)


def test_all_columns(studio):
    user = studio("demo/pages")
    user.press("Find data for me")
    user.press("All columns", role="checkbox")
    shown = [int(text.split()[0]) for text in user.tab.locator("#found li > p").all_inner_texts()]
    assert shown == [len(table.columns) for table in debye.tables("demo/pages", all_columns=True)]


def as_text(records):
    return "".join(
        "".join(f"{text:14}" for text in row) + "\n" for row in [map(str.upper, records[0]), *map(dict.values, records)]
    )


def as_xml(records):
    items = ("".join(f"<{name}>{text}</{name}>" for name, text in record.items()) for record in records)
    return f"<?xml version='1.0'?><tides>{''.join(f'<tide>{item}</tide>' for item in items)}</tides>"


@pytest.mark.parametrize(("name", "spell"), [("t.txt", as_text), ("t.json", json.dumps), ("t.xml", as_xml)])
def test_values_are_lit_in_their_own_places_in_text_and_data(tmp_path, studio, name, spell):
    records = [record for day in range(2) for record in tides(day)]
    (tmp_path / name).write_text(spell(records), "utf-8")
    user = studio(name)
    user.press("Find data for me")
    table = entry(user, ": 8 records").first
    table.hover()
    expect(table.get_by_role("status")).to_have_text("Lit in the page.")
    assert user.lit() == by_colour(records)
    tops = """() => [...document.getElementById("frame").contentWindow.CSS.highlights.get("c1")].map((own) => {
      const range = own.startContainer.ownerDocument.createRange();
      range.setStart(own.startContainer, own.startOffset);
      range.setEnd(own.endContainer, own.endOffset);
      return range.getBoundingClientRect().top;
    })"""
    assert len(set(user.tab.evaluate(tops))) == 8


def test_a_hidden_table_says_so_and_an_empty_page_has_no_list(tmp_path, studio):
    (tmp_path / "hidden.html").write_text(f"<h1>Harbour</h1><div hidden>{tides_table(tides(0))}</div>", "utf-8")
    user = studio("hidden.html")
    user.press("Find data for me")
    entry(user, "Tides").hover()
    expect(entry(user, "Tides").get_by_role("status")).to_have_text("Not in view: the page hides it.")
    (tmp_path / "hidden.html").write_text("<p>Closed today.")
    user.tab.reload()
    user.wait()
    user.press("Find data for me")
    assert "hidden.html has no repeated records." in user.text("#toast") and user.tab.locator("#found").is_hidden()
