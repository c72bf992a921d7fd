"""The studio as its user sees it, in Chromium."""

import json
import shutil
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect

import debye
from tests.shop_server import DATA, STOCK
from tests.sites import BOOKS, book_list, markup
from tests.studio_user import User, authors, commands, in_shell, running, shop

STORED = Path(__file__).parent / "stored"


def test_from_an_empty_table_to_a_two_level_csv_by_clicks_alone(studio):
    user = authors(studio("demo/pages"))
    assert user.text("#status") == "7 records from 3 pages"
    lines = user.download("csv").decode("utf-8-sig").splitlines()
    assert (len(lines), lines[:2], lines[5:7]) == (
        15,
        ["name,items.title,items.price", "Ada Quill,The Salt Ledger,£9.99"],
        ["Tomás Vereda,Rain on the Plata,", "Mei Harrow,Paper Engines,£11.25"],
    )
    assert user.lit()["c1"] == ["Ada Quill", "Tomás Vereda", "Mei Harrow"]
    assert user.lines()[:2] == [["Ada Quill", "The Salt Ledger", "£9.99"], ["", "Nine Winters North", "£12.50"]]


def test_editing_the_table_with_undo_and_redo(studio):
    user = studio(shop())
    user.point("The Salt Ledger")
    user.press("Add a column")
    user.type("column in row 1", "9.99")
    user.type("Name of column column", "cost")
    user.menu("Column cost", "Move left")
    user.menu("Column cost", "Type, mandatory, count…")
    user.tab.get_by_label("Type").select_option("price")
    user.press("Apply")
    assert user.download().splitlines()[1] == b'{"cost":10.40,"name":"Glass Meadow"}'
    user.menu("Column cost", "Remove column")
    assert user.lines()[0] == ["The Salt Ledger"]
    user.tab.keyboard.press("Control+z")
    user.press("Undo", "Undo", "Redo")
    assert user.download().splitlines()[1] == b'{"cost":"10.40","name":"Glass Meadow"}'
    user.type("Name of column cost", "name")
    assert "There is a column “name” here already." in user.text("#toast")


def test_unnesting_gives_the_flat_table_again(studio):
    user = authors(studio("demo/pages"))
    user.menu("Column items", "Unnest")
    assert user.records()[1] == {"name": "Ada Quill", "title": "Nine Winters North", "price": "£12.50"}


def test_unnesting_keeps_the_rules_that_were_found(studio):
    Path("pages").mkdir()
    for at in (0, 4):
        shop(
            f"<h1>Shelf {BOOKS[at]['author']}</h1><p class=note>Room {at}</p>{book_list(BOOKS[at : at + 4])}",
            f"pages/{at}.html",
        )
    wrapper = debye.learn("pages", {"room": "0", "books": BOOKS[:1]})
    # These rules could not be learned again, because their example is not on the page.
    wrapper.save("shelves.json")
    user = studio("pages/4.html")
    user.open("shelves.json")
    user.menu("Column books", "Unnest")
    assert user.records() == [{"room": "4", **book} for book in BOOKS[4:]]


def test_cells_from_a_spreadsheet_are_spread_over_the_table(studio):
    user = studio(shop())
    user.press("Add a column")
    user.tab.evaluate("navigator.clipboard.writeText('Glass Meadow\\t10.40\\r\\nPaper Engines\\t11.25\\r\\n')")
    user.tab.get_by_label("column in row 1", exact=True).press("Control+v")
    user.wait()
    assert user.tab.get_by_label("column_2 in row 2", exact=True).input_value() == "11.25"
    assert user.lines() == [[book["title"], book["price"]] for book in BOOKS]


def test_a_rejection_outlasts_a_column_while_it_still_names_its_record(studio):
    user = studio(shop())
    user.point("The Salt Ledger", "Ada Quill", "$9.99", "Seven Ferries")
    user.press("Not a record")
    user.menu("Column by", "Remove column")
    assert [line[0] for line in user.lines()] == [book["title"] for book in BOOKS[:3] + BOOKS[4:]]
    user.menu("Column name", "Remove column")
    assert "“Not a record” is taken back" in user.text("#toast")
    assert user.lines() == [[f"${book['price']}"] for book in BOOKS]


def test_opening_another_site_and_what_cannot_be_opened(studio):
    user = authors(studio("demo/pages"))
    user.press("Open…")
    user.tab.get_by_label("Or choose files").set_input_files("demo/pages/shelf-1.html")
    expect(user.tab.locator("dialog .error")).to_contain_text(
        "shelf-1.html is open already, as demo/pages/shelf-1.html."
    )
    user.type("Address or path", "www.shop.example/books")
    user.press("Open")
    assert user.text("dialog .error").endswith("give the whole address: https://www.shop.example/books")
    Path("app.html").write_text("<div id=app></div><script>draw()</script>")
    user.type("Address or path", "app.html")
    user.tab.get_by_label("Another site").check()
    user.press("Open")
    assert user.text("#pointer").startswith("This page has no text.")
    assert (user.text("#page-list"), user.tab.locator("#examples input").count()) == ("1/1 · app.html", 0)
    user.press("Undo")
    assert user.text("#status") == "7 records from 3 pages"


def test_a_reload_reads_the_pages_that_have_changed(studio):
    user = studio(shop())
    user.point("The Salt Ledger")
    shop(book_list(BOOKS[:3]))
    user.tab.reload()
    user.wait()
    assert user.records() == [{"name": book["title"]} for book in BOOKS[:3]]


def test_work_is_found_by_its_opened_pages_and_after_they_have_moved(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with running() as address:
        user = User(browser, address)
        user.open(shop())
        user.point("The Salt Ledger")
    with running("shop.html") as address:
        assert User(browser, address).text("#status") == "8 records from 1 page"
    Path("shop.html").rename("moved.html")
    with running("moved.html", says="add --work .debye-studio/1"):
        pass
    with running() as address:
        user = User(browser, address)
        assert "There are no pages. Open some first." in user.text("#records") and "shop.html" in user.text("#records")
        user.open("moved.html")
        user.press("Save wrapper…", "Save")
        assert commands(user)["Extract the records"].startswith("debye extract records.wrapper.json moved.html --")


def test_rows_of_different_shapes(studio):
    parts = "<ul><li><i>{title} I</i> <u>{price}</u><li><i>{title} II</i> <u>{price}1</u></ul>"
    cards = (f"<div class=card><h3>{{title}}</h3>{parts if n % 2 else '<b>{author}</b>'}</div>" for n in range(8))
    user = studio(shop("".join(card.format(**book) for card, book in zip(cards, BOOKS, strict=True))))
    user.point("The Salt Ledger", "Ada Quill")
    user.press("Add a row")
    user.point("Glass Meadow")
    user.menu("Cell value in row 2", "In this row, an inner table")
    user.point("Glass Meadow I")
    assert [list(record.values()) for record in user.records()[2:4]] == [
        ["Paper Engines", "Mei Harrow"],
        ["Seven Ferries", [{"value": "Seven Ferries I"}, {"value": "Seven Ferries II"}]],
    ]


def test_a_value_that_is_not_on_the_pages_is_named(studio):
    user = studio(shop())
    user.point("The Salt Ledger")
    user.type("name in row 1", "The Salt Lodger")
    assert "'The Salt Lodger' is not on shop.html. The nearest text is 'The Salt Ledger'" in user.text("#records")
    assert user.tab.get_by_role("button", name="Download…").is_disabled()


def test_themes(studio):
    user = studio("demo/pages", color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert user.tab.evaluate(background) == "rgb(20, 23, 29)"
    user.press("Light or dark theme")
    user.tab.reload()
    user.wait()
    assert user.tab.evaluate(background) == "rgb(244, 245, 248)"


def test_suggest_structure(studio):
    user = studio("demo/pages")
    user.point("Ada Quill", "Rain on the Plata")
    user.press("Add a row")
    user.point("Tomás Vereda", "The Salt Ledger")
    user.press("Add a row")
    user.point("Mei Harrow", "Nine Winters North")
    user.press("Suggest structure")
    assert user.records()[1] == {"name": "Tomás Vereda", "title": ["The Clockmaker’s Orchard", "Rain on the Plata"]}


def test_found_data_keeps_its_rules_while_it_is_tidied_and_added_to(studio):
    found = debye.discover(shop()).extract("shop.html")
    user = studio("shop.html")
    user.find_data()
    assert user.records() == found
    first, second, *rest = found[0]
    user.type(f"Name of column {first}", "book")
    user.menu("The whole table", "Columns to keep…")
    user.tab.locator("dialog").get_by_label(second, exact=True).uncheck()
    user.press("Keep these")
    assert user.records() == [{"book": record[first]} | {name: record[name] for name in rest} for record in found]
    user.point("Ada Quill")
    assert [record["by"] for record in user.records()] == [book["author"] for book in BOOKS]


def test_a_query_in_the_skeleton(studio):
    user = authors(studio("demo/pages"))
    user.press("Query", role="tab")
    user.type("Ask of name", "show")
    user.type("Ask of price", "< 9; show")
    expect(user.tab.locator(".answer [role=status]")).to_have_text("2 records in the answer.")
    expected = [
        {"name": "Ada Quill", "items": [{"price": "£8.75"}]},
        {"name": "Runa Solberg", "items": [{"price": "£7.80"}]},
    ]
    assert json.loads(user.download("json", "Download the answer…")) == expected
    user.press("Save wrapper…", "Save")
    in_shell(commands(user)["Answer the query"])
    assert json.loads(Path("records-answer.json").read_bytes()) == expected
    user.press("Close")
    user.type("Ask of price", "<")
    expect(user.tab.locator(".answer .error")).to_contain_text("price")


def test_checking_new_pages_and_reviewing_a_repair(studio):
    user = studio("demo/pages")
    user.point("The Salt Ledger", "£9.99")
    user.press("Check", role="tab")
    user.press("Check the open pages")
    assert user.text("#upkeep .good") == "The wrapper still fits: 14 records from 3 pages."
    user.open("demo/redesign", "Add new pages…")
    user.press("Repair…")
    assert user.lines("Records after the repair")[0] == ["The Salt Ledger", "£10.49"]
    assert user.tab.locator(".repairs tbody th").all_inner_texts() == ["title", "price"]
    user.press("Accept the repair")
    assert user.records()[4:] == [{"title": "The Weather House", "price": "£15.00"}]
    user.press("Undo")
    assert len(user.records()) == 14


def test_an_agent_from_a_next_link_and_a_link_column(site, studio):
    user = studio()
    user.open(f"{site.url}/books", "Open pages…")
    user.point("The Salt Ledger", "The Salt Ledger")
    user.press(f"Link address: {STOCK[0]['url']}")
    user.press("Agent", role="tab")
    user.press("Point at it")
    user.point("Made up", "Next »")
    expect(user.tab.locator("#toast")).to_contain_text(f"the agent goes on to {site.url}/books?page=2")
    user.tab.get_by_label("Column of links to follow").select_option("link")
    user.press("Teach the linked pages")
    user.point("Quill Press", "200")
    user.press("Save the agent…", "Save")
    in_shell(f"no_proxy=127.0.0.1 {commands(user)['Collect the records']} --delay 0")
    assert debye.read_records("records.csv") == [
        {"title": own["title"], "link": own["url"], "publisher": own["publisher"], "pages": own["pages"]}
        for own in DATA
    ]


def test_the_saved_files_and_commands_do_the_same(studio):
    shutil.copytree("demo/pages", "it's $(mine)")
    user = authors(studio("it's $(mine)"))
    user.menu("Column price", "Type, mandatory, count…")
    user.tab.get_by_label("Mandatory").check()
    user.tab.get_by_label("Type", exact=True).select_option("price")
    user.press("Apply")
    downloaded = user.download("csv")
    Path("records.examples.json").write_text("mine")
    user.press("Save wrapper…", "Save")
    assert "records.examples.json" in user.text("dialog [role=status] .error")
    assert (Path("records.examples.json").read_text(), Path("records.wrapper.json").exists()) == ("mine", False)
    user.press("Replace", "Copy the command: Extract the records")
    saved = debye.load("records.wrapper.json")
    in_shell(commands(user)["Learn it again"])
    assert debye.load("records.wrapper.json") == saved
    in_shell(user.tab.evaluate("navigator.clipboard.readText()"))
    assert Path("records.csv").read_bytes().replace(b",items.price_raw", b"").replace(b",\r", b"\r") == downloaded
    assert b"Rain on the Plata" not in downloaded


def test_every_format_downloads(studio):
    user = studio(shop())
    user.point("The Salt Ledger")
    for name in ("csv", "tsv", "json", "jsonl", "xlsx", "parquet", "xml"):
        Path(f"out.{name}").write_bytes(user.download(name))
        assert debye.read_records(f"out.{name}") == [{"name": book["title"]} for book in BOOKS], name
    assert b"<td>Harmattan Post" in user.download("html")


def test_a_wrapper_opens_with_its_own_rules(studio):
    wrapper = debye.learn("demo/pages", "demo/examples.json", types={"books.year": "integer"})
    wrapper.save("authors.json")
    # Its example is not on this page, so it could not be learned again.
    user = studio("demo/pages/shelf-3.html")
    user.press("Open…")
    user.tab.get_by_label("Or choose files").set_input_files("authors.json")
    expect(user.tab.locator("#status")).to_have_text("2 records from 1 page")
    assert user.records() == wrapper.extract("demo/pages/shelf-3.html")


def test_a_reload_and_a_killed_studio_lose_nothing(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drop = """(text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "dropped.html"));
      document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    with running(ending=signal.SIGKILL) as address:
        user = User(browser, address)
        user.tab.evaluate(drop, markup(book_list()))
        user.tab.wait_for_selector("#frame[data-lit]")
        user.point("The Salt Ledger", "Ada Quill")
        user.tab.reload()
        user.wait()
        assert user.lines()[7] == ["Harmattan Post", "Obi Marsh"]
        user.press("Undo")
        assert user.lines()[7] == ["Harmattan Post"]
    user.press("Redo")
    assert "not saved. The studio has stopped." in user.text("#alarm")
    with running() as address:
        assert User(browser, address).records() == [{"name": book["title"]} for book in BOOKS]
    with running(shop()) as address:
        assert User(browser, address).tab.locator("#examples input").count() == 0


def test_a_second_tab_does_not_overwrite_the_first(studio, browser):
    first = studio(shop())
    second = User(browser, first.tab.url)
    first.point("The Salt Ledger")
    second.point("Ada Quill")
    assert "changed in another tab" in second.text("#alarm")
    assert User(browser, first.tab.url).lines()[0] == ["The Salt Ledger"]


def test_ten_thousand_records_draw_only_the_lines_in_sight(studio):
    user = studio(
        shop("<table>" + "".join(f"<tr><td class=code>K{n}x<td class=size>{n % 97} kg" for n in range(10_000)))
    )
    user.point("K0x", "0 kg")
    assert user.text("#status") == "10,000 records from 1 page"
    user.tab.get_by_role("grid").press("End")
    assert user.lines()[-1] == ["K9999x", "8 kg"] and len(user.lines()) < 40
    user.tab.keyboard.press("Enter")
    expect(user.tab.locator("#pointer p")).to_have_text("code: “K9999x”.")
    expect(user.tab.frame_locator("#frame").get_by_text("K9999x")).to_be_in_viewport()


@pytest.mark.parametrize("version", [1, 2])
def test_stored_work_opens(studio, version):
    shutil.copytree(STORED / f"studio-{version}", "work")
    user = studio("--work", "work")
    expected = json.loads((STORED / f"studio-{version}.expected.json").read_bytes())
    # A download has links in full.
    assert user.records() == [one | {"link": f"http://127.0.0.1:36475{one['link']}"} for one in expected["list"]]
    user.press("Query", role="tab")
    expect(user.tab.locator(".answer [role=status]")).to_have_text("1 record in the answer.")
    user.press("Agent", role="tab")
    assert user.tab.get_by_label("Link to the next page").input_value() == "Next »"
    user.press("Teach the linked pages")
    assert user.records() == expected["linked"]


def test_stored_work_with_a_list_that_grows_in_place_opens(studio):
    shutil.copytree(STORED / "studio-2-loading", "work")
    user = studio("--work", "work")
    assert user.lines() == [["The Salt Ledger"], ["Glass Meadow"], ["Paper Engines"]]
    user.press("Agent", role="tab")
    user.press("Save the agent…", "Save")
    agent = json.loads(Path("records.agent.json").read_bytes())
    assert (agent["more"], agent["scroll"], agent["allow"]) == ("Load more", True, ["data.shop.example"])
