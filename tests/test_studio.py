"""The studio as its user sees it, in Chromium."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import debye
from tests.shop_server import DATA, STOCK
from tests.sites import BOOKS, book_list, each, markup
from tests.studio_user import User, running

STORED = Path(__file__).parent / "stored"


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


def test_parts_of_a_text_addresses_and_lists(studio):
    user = studio("demo/pages")
    user.point("The Salt Ledger", "1998")
    user.press("Word: 1998")
    user.select("9.99")
    user.point("The Salt Ledger")
    user.press("Link address: /books/the-salt-ledger")
    user.point("sea")
    user.menu("Column tag", "Make it a list")
    user.point("history")
    second = {"title": "Nine Winters North", "year": "2004", "price": "12.50", "link": "/books/nine-winters-north"}
    assert user.records()[1:3] == [second | {"tag": ["travel"]}, user.records()[2] | {"tag": ["sea", "essays"]}]
    assert user.lit()["c3"] == ["9.99", "12.50", "8.75", "14.00", "11.25"]


def test_a_part_of_a_link_and_a_column_named_by_its_label(studio):
    card = "<table class=book><tr><td><b>Written by:</b><td><a href=/who>Dr {author} (all books)</a></table>"
    user = studio(shop(each(card, BOOKS)))
    user.select("Ada Quill")
    assert user.records() == [{"written_by": book["author"]} for book in BOOKS]


def test_a_value_that_is_lit_by_a_first_guess_can_start_a_column(studio):
    user = studio(shop(each("<p><a>{title}</a> <a>{author}</a></p>", BOOKS)))
    user.point("The Salt Ledger", "Ada Quill")
    assert user.lit()["chosen"] == ["Ada Quill"]
    user.press("Text: Ada Quill")
    assert user.lines() == [[book["title"], book["author"]] for book in BOOKS]


def test_a_picture_offers_its_address(studio):
    user = studio(
        shop(each('<div class=card><img src="/{price}.png" width=40 height=40><h3>{title}</h3></div>', BOOKS))
    )
    user.point("The Salt Ledger")
    user.tab.frame_locator("#frame").locator("img").first.click()
    user.wait()
    assert user.records() == [{"name": book["title"], "image": f"/{book['price']}.png"} for book in BOOKS]
    assert user.tab.frame_locator("#frame").locator("img[data-debye-lit='2']").count() == 8


def test_plain_text(studio):
    rows = [("Title", "Price"), ("-" * 17, "-----"), *((book["title"], book["price"]) for book in BOOKS)]
    Path("stock.txt").write_text("Stock \U0001f4da <b>\n\n" + "".join(f"{a:20}{b}\n" for a, b in rows), "utf-8")
    user = studio("stock.txt")
    user.point("The Salt Ledger", "9.99")
    assert user.records() == [{"title": title, "price": price} for title, price in rows[2:]]
    assert user.lit()["c2"] == [book["price"] for book in BOOKS]


def test_editing_the_table_with_undo_and_redo(studio):
    user = studio(shop())
    user.point("The Salt Ledger")
    user.press("Add a column")
    user.type("column in row 1", "9.99")
    user.type("Name of column column", "cost")
    user.menu("Column column", "Move left")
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


def test_not_a_record(studio):
    advert = '<li class="book"><h3>Gift vouchers</h3> <span class="by">Any amount</span> <b>$5.00</b> <i>ad</i></li>'
    user = studio(shop(book_list().replace("</li>", f"</li>{advert}", 1)))
    user.point("The Salt Ledger", "Ada Quill")
    assert len(user.records()) == 9
    user.point("Gift vouchers")
    user.press("Not a record")
    assert [record["name"] for record in user.records()] == [book["title"] for book in BOOKS]
    user.press("Take back")
    assert len(user.records()) == 9


def test_this_is_wrong_and_absent_here(studio):
    prices = [
        "<b>${price}</b>",
        "<b class=was>$99.00</b> <b>${price}</b>",
        "<b>${price}</b>",
        "<b class=soon>$1.00</b>",
    ]
    cards = [f"<li><h3>{{title}}</h3> {prices[n % 4]}</li>".format(**book) for n, book in enumerate(BOOKS)]
    user = studio(shop(f"<ul class=books>{''.join(cards)}</ul>"))
    user.point("The Salt Ledger", "$9.99")
    user.tab.locator("#Records-1-1").click()
    user.press("This is wrong")
    user.point("$10.40")
    user.tab.locator("#Records-3-1").click()
    user.press("Absent here")
    assert [record.get("price") for record in user.records()] == [
        None if n % 4 == 3 else f"${book['price']}" for n, book in enumerate(BOOKS)
    ]


def test_this_was_missed(studio):
    sale = '<li class="book"><h3>{title}</h3> <span class="by">{author}</span> <div><em>Now ${price}</em></div></li>'
    others = each("<section class=new><p>{title}</p></section>", BOOKS[6:])
    user = studio(shop(book_list(BOOKS[:4]).replace("</ul>", f"{each(sale, BOOKS[4:6])}</ul>{others}")))
    user.point("The Salt Ledger", "$9.99")
    user.select("$7.80")
    user.press("Missed in price")
    assert [record.get("price") for record in user.records()] == [f"${book['price']}" for book in BOOKS[:6]]
    user.point("Rain on the Plata")
    user.press("Missed in name")
    assert [record["name"] for record in user.records()] == [book["title"] for book in BOOKS]


def test_a_value_that_stands_out_is_a_question(studio):
    books = [{**book, "title": f"{book['title']} {n}", "price": f"{n + 3}.50"} for n, book in enumerate(BOOKS * 4)]
    books[20]["price"] = "ask in the shop"
    user = studio(shop(each("<p class=book><b>{title}</b> <i class=price>{price}</i></p>", books)))
    user.point("The Salt Ledger 0", "3.50")
    user.tab.get_by_role("tab", name="Questions").click()
    assert "“The Long Thaw 20”" in user.text("#questions") and "ask in the shop" in user.text("#questions")
    user.press("Show")
    assert user.lit()["chosen"] == ["ask in the shop"]
    user.press("Absent here")
    assert user.records()[19:21] == [{"value": "Seven Ferries 19", "price": "22.50"}, {"value": "The Long Thaw 20"}]


def test_a_result_cell_jumps_to_its_place_on_another_page(studio):
    user = authors(studio("demo/pages"))
    user.tab.get_by_role("gridcell", name="Seven Ferries").click()
    expect(user.tab.locator("#pointer p")).to_have_text("title: “Seven Ferries”.")
    assert user.lit()["chosen"] == ["Seven Ferries"]
    assert user.tab.locator("#page-list option:checked").inner_text() == "2/3 · shelf-2.html"


def test_the_keyboard_alone(studio):
    user = studio(shop())
    user.tab.get_by_role("button", name="Pages…").focus()
    for key in ["Tab", *["ArrowDown"] * 4, "Enter", "ArrowDown", "Enter"]:
        user.tab.keyboard.press(key)
        user.wait()
    assert user.lines()[1] == ["Glass Meadow", "Ines Kaltenbach"]
    user.tab.get_by_role("grid").focus()
    for key in ["End", "ArrowRight", "Enter"]:
        user.tab.keyboard.press(key)
    expect(user.tab.locator("#pointer p")).to_have_text("by: “Obi Marsh”.")
    controls = user.tab.locator("button, input, select")
    unnamed = "all => all.filter((one) => !(one.ariaLabel || one.labels.length || one.matches('button:not(:empty)')))"
    assert controls.evaluate_all(unnamed) == []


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
    user.press("Find data for me")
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
    user.point("Next »")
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
    assert Path("records.csv").read_bytes() == downloaded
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


@pytest.mark.parametrize("version", [1])
def test_stored_work_opens(studio, version):
    shutil.copytree(STORED / f"studio-{version}", "work")
    user = studio("--work", "work")
    assert user.records() == json.loads((STORED / f"studio-{version}.expected.json").read_bytes())
