"""Pointing at values in the studio, and correcting by pointing."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.sites import BOOKS, book_list, each
from tests.studio_user import authors, commands, shop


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
    user.press("It has none")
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
    expect(user.tab.get_by_role("button", name="This is wrong")).to_be_focused()
    user.tab.keyboard.press("Escape")
    expect(user.tab.get_by_role("grid")).to_be_focused()
    controls = user.tab.locator("button, input, select")
    unnamed = "all => all.filter((one) => !(one.ariaLabel || one.labels.length || one.matches('button:not(:empty)')))"
    assert controls.evaluate_all(unnamed) == []


def test_clicking_along_a_row_of_a_plain_table(studio):
    user = studio(
        shop("<table><tr><th>Title<th>Author<th>Price" + each("<tr><td>{title}<td>{author}<td>{price}", BOOKS))
    )
    user.point("The Salt Ledger", "Ada Quill", "9.99")
    assert user.records() == BOOKS


def test_of_two_equal_values_the_one_that_was_clicked_is_meant(studio):
    rows = [("Saltby", "3", "3"), ("Oxlode", "5", "1"), ("Fenwick", "2", "7"), ("Marsh End", "4", "6")]
    user = studio(shop("<table>" + "".join("<tr><td><b>{}</b><td>{}<td>{}".format(*row) for row in rows)))
    user.point("Saltby")
    user.point("3", nth=1)
    assert user.lines() == [[team, lost] for team, _, lost in rows]
    # A file of examples could not say which was meant.
    user.press("Save wrapper…", "Save")
    assert list(commands(user)) == ["Extract the records"]
    user.press("Close")
    user.tab.locator("#Records-0-1").click()
    user.press("This is wrong")
    user.point("3")
    assert user.lines() == [[team, won] for team, won, _ in rows]


def test_a_click_takes_a_whole_title_or_sentence_but_not_a_label(studio):
    card = "<div class=book><div class=what>{title}: a novel</div><p>Told by <em>{author}</em> and friends</p><span>Price: {price}</span></div>"
    user = studio(shop(each(card, BOOKS)))
    user.point("The Salt Ledger", "Told by", "9.99")
    assert user.lines()[1] == ["Glass Meadow: a novel", "Told by Ines Kaltenbach and friends", "10.40"]


def test_a_new_column_can_be_shown_in_another_record_or_page(studio):
    user = studio("demo/pages")
    user.point("The Salt Ledger", "£12.50")
    user.press("Next page")
    user.point("poetry")
    assert user.lines()[:2] == [["The Salt Ledger", "£9.99", "sea"], ["Nine Winters North", "£12.50", "travel"]]
    user.point("Obi Marsh")
    assert "Click it on the page of your example." in user.text("#pointer")
    assert user.text("#status") == "14 records from 3 pages"


def test_a_correction_that_is_given_up_takes_no_later_click(studio):
    user = authors(studio("demo/pages"))
    before = user.records()
    for give_up in (lambda: user.tab.keyboard.press("Escape"), user.tab.locator("#Records-2-1").click):
        user.tab.locator("#Records-1-2").click()
        user.press("This is wrong")
        give_up()
        user.point("Paper Engines")
        assert user.records() == before


@pytest.mark.parametrize("name", ["shop.json", "shop.xml"])
def test_json_and_xml_are_shown_as_a_tree_to_point_at(name, studio):
    books = [{"shelf": "7", "title": book["title"], "left": str(7 + n)} for n, book in enumerate(BOOKS)]
    xml = each('<book shelf="{shelf}"><title><![CDATA[{title}]]></title><left>{left}</left></book>', books)
    Path(name).write_text(json.dumps({"books": books}) if "json" in name else f"<books>{xml}</books>", "utf-8")
    user = studio(name)
    user.point("The Salt Ledger")
    user.point("7", nth=1)
    assert user.records() == [{"title": book["title"], "left": book["left"]} for book in books]
    assert user.lit()["c2"] == [book["left"] for book in books]


def test_values_that_follow_the_last_inner_record_go_to_the_outer_table(studio):
    team = "<div><h2>Team {0}</h2><ul><li>Rider {0}a<li>Rider {0}b<li>Rider {0}c</ul><p><i>Coach {0}a</i> <i>Coach {0}b</i></div>"
    user = studio(shop("".join(map(team.format, "XYZ"))))
    user.point("Team X", "Rider Xa")
    user.menu("Column value", "Nest into an inner table…")
    user.press("Nest")
    user.point("Coach Xa")
    assert user.text("#pointer p").endswith("of the outer table.")


def test_a_click_on_digits_is_read_as_the_column_s_other_numbers_are(studio):
    offer = "<li><h3>{title}</h3><p><bdi><span>€</span>{price}</bdi> in stock</p></li>"
    user = studio(shop(f"<ul>{each(offer, BOOKS)}</ul>"))
    user.point("The Salt Ledger", "9.99")
    user.press("Whole: €9.99", "Add a row")
    user.point("Glass Meadow", "10.40")
    assert user.lines() == [[book["title"], f"€{book['price']}"] for book in BOOKS]
    assert user.text("#pointer p") == "“€10.40” is in “price”."
