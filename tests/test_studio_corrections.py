"""Corrections in the studio that hold, on pages whose records share their values."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.sites import BOOKS, book_list, each, markup
from tests.studio_user import authors, shop

JOB = "<tr><td><a>{0}</a><td>{1}<td><span>{2}</span><td>{3}"
JOBS = [
    ("Insurance Agent", "Harbour Life", "Saltby", "Oct 22"),
    ("Night Porter", "Hotel Fen", "Saltby", "Oct 22"),
    ("Insurance Agent", "Harbour Life", "Oxlode", "Oct 22"),
    ("Crane Driver", "Dock Works", "Fenwick", "Oct 21"),
    ("Insurance Agent", "Harbour Life", "Marsh End", "Oct 22"),
    ("Baker", "Crumb and Sons", "Oxlode", "Oct 20"),
]
TAGS = [["sea", "history", "new"], ["travel", "essays"], ["poetry", "new"], ["sea", "crime"]]


def jobs():
    return shop(f"<table>{''.join(JOB.format(*job) for job in JOBS)}</table>")


def examples(user):
    cells = "(row) => [...row.querySelectorAll('td input')].map((own) => own.value || own.placeholder)"
    return user.tab.locator("#examples tbody tr").evaluate_all(f"rows => rows.map({cells})")


def choose(user, line, column):
    user.tab.locator(f"#Records-{line}-{column}").click()
    user.wait()


def test_a_correction_is_of_its_own_record_among_those_with_equal_values(studio):
    user = studio(jobs())
    user.point("Insurance Agent", "Harbour Life", "Saltby", "Oct 22")
    choose(user, 2, 2)
    user.press("This is wrong")
    user.point("Oxlode")
    choose(user, 4, 0)
    user.press("Use as example")
    assert examples(user) == [list(JOBS[at]) for at in (0, 2, 4)]
    choose(user, 2, 0)
    user.press("Not a record")
    assert examples(user) == [list(JOBS[at]) for at in (0, 4)]
    assert user.lines() == [list(job) for job in JOBS[:2] + JOBS[3:]]


def test_of_records_that_are_equal_in_every_column_only_the_one_pointed_at_is_meant(studio):
    row = '<li class="{0}"><b>{1}</b> <i>{2}</i></li>'
    rows = [("job", *job[:2]) for job in JOBS]
    user = studio(shop(f"<ul>{''.join(row.format(*own) for own in [*rows, ('job promoted', *JOBS[0][:2])])}</ul>"))
    user.point("Night Porter", "Hotel Fen")
    choose(user, 6, 0)
    user.press("Not a record")
    assert user.lines() == [list(job[:2]) for job in JOBS]
    assert user.text("#changes") == "No other record changed."
    assert "still comes out" not in user.text("#next-question")


def test_a_rejection_leaves_an_earlier_absent_here(studio):
    card = "<li class='{0}'><h3>{1}</h3> <span>{2}</span> <b class={3}>{4}</b></li>"
    cards = [("film", "Tides", "Ada", "views", "12 views"), ("film", "Ferries", "Obi", "live", "3 watching")]
    cards += [("film", "Ferries", "Obi", "views", "9 views"), ("film", "Meadows", "Mei", "views", "70 views")]
    user = studio(shop(f"<ul>{''.join(card.format(*own) for own in cards)}</ul>"))
    user.point("Tides", "Ada", "12 views")
    choose(user, 1, 2)
    user.press("Absent here")
    choose(user, 2, 0)
    user.press("Not a record", "Only this one")
    assert examples(user) == [["Tides", "Ada", "12 views"], ["Ferries", "Obi", "absent"]]
    assert user.lines() == [["Tides", "Ada", "12 views"], ["Ferries", "Obi", ""], ["Meadows", "Mei", "70 views"]]


def test_inner_rejections_leave_the_other_records_and_outlast_a_column(studio):
    rider = "<li><span class=bib>{0}</span><a href=/r/{0}>{1}</a></li>"
    names = [f"{book['author'].split()[-1]} {word}" for word in ("Ash", "Elm") for book in BOOKS]
    riders = [(str(11 + n), f"{name}{'s' * (n % 8 // 4)}") for n, name in enumerate(names)]
    team = "<div class=team><h4>{0}</h4><ul>{1}</ul></div>"
    teams = [
        team.format(BOOKS[n]["title"], "".join(rider.format(*own) for own in riders[4 * n :][:4])) for n in range(4)
    ]
    user = studio(shop("".join(teams)))
    user.point("The Salt Ledger", "11", riders[0][1])
    user.menu("Column bib", "Nest into an inner table…")
    user.press("Nest")
    for line in (10, 2):
        choose(user, line, 1)
        user.press("Not a record")
        if user.tab.get_by_role("button", name="Only this one").count():
            user.press("Only this one")
    user.menu("Column bib", "Remove column")
    found = [name for record in user.records() for row in record["items"] for name in row.values()]
    assert found == [name for at, (_, name) in enumerate(riders) if at not in (2, 10)]


def test_what_else_changed_is_said_marked_and_undone(studio):
    card = "<li><h3>{title}</h3> <b class=list>$1{price}</b> <b class=ours>${price}</b></li>"
    user = studio(shop(f"<ul>{each(card, BOOKS)}</ul>"))
    user.point("The Salt Ledger", "$19.99")
    user.type("Name of column price", "cost")
    assert user.text("#changes") == "No other record changed."
    choose(user, 0, 1)
    user.press("This is wrong")
    user.point("$9.99")
    assert user.text("#changes p") == "7 other records changed in cost."
    assert user.tab.locator("td.touched").all_inner_texts() == [f"${book['price']}" for book in BOOKS[1:]]
    user.press("Undo that")
    assert examples(user) == [["The Salt Ledger", "$19.99"]]
    assert user.lines() == [[book["title"], f"$1{book['price']}"] for book in BOOKS]


def test_not_a_record_for_only_this_one_or_for_those_like_it(studio):
    cards = (f'<li class="book{" paid" * (n % 2)}"><h3>{book["title"]}</h3></li>' for n, book in enumerate(BOOKS))
    user = studio(shop(f"<ul>{''.join(cards)}</ul>"))
    user.point("The Salt Ledger")
    for answer, left in [("And the 3 like it", BOOKS[::2]), ("Only this one", BOOKS[:3] + BOOKS[4:])]:
        choose(user, 3, 0)
        user.press("Not a record")
        assert user.text("#changes p") == "3 other records were removed."
        user.press(answer)
        assert user.lines() == [[book["title"]] for book in left]
        user.press("Undo")


def test_one_item_of_a_list_is_removed_or_corrected_alone(studio):
    def card(book, tags):
        items = " ".join(f"<a class=tag>{tag}</a>" for tag in tags)
        return f"<li><h3>{book['title']}</h3><p>{items}</p></li>"

    user = studio(shop(f"<ul>{''.join(map(card, BOOKS, TAGS))}</ul>"))
    user.point("The Salt Ledger", "sea")
    user.menu("Column tag", "Make it a list")
    user.point("history")
    user.tab.keyboard.press("Escape")
    user.point("new", nth=1)
    user.press("Remove this item")
    assert [record["tag"] for record in user.records()] == [[tag for tag in own if tag != "new"] for own in TAGS]
    assert user.text("#changes p") == "1 other record changed in tag."
    user.point("essays")
    user.press("This is wrong")
    assert examples(user)[2] == ["Glass Meadow", "travel", "another…"]
    user.point("essays")
    assert examples(user)[2] == ["Glass Meadow", "travel", "essays", "another…"]


def test_an_empty_inner_table_is_told_what_it_missed(studio):
    listed = "<div class=shelf><h2>{author}</h2><ul><li><i>{title}</i></li><li><i>{title} II</i></li></ul></div>"
    single = "<div class=shelf><h2>{author}</h2><p>Only <em>{title}</em></p></div>"
    user = studio(shop(each(listed, BOOKS[:2]) + each(single, BOOKS[2:4])))
    user.point("Ada Quill", "The Salt Ledger")
    user.menu("Column value", "Nest into an inner table…")
    user.press("Nest")
    choose(user, 4, 1)
    user.press("This was missed")
    user.select("Paper Engines")
    assert [record["items"] for record in user.records()[2:]] == [[{"value": book["title"]}] for book in BOOKS[2:4]]


def test_cancel_leaves_no_trace_and_typing_has_its_own_undo(studio):
    user = studio(jobs())
    user.point("Insurance Agent", "Harbour Life")
    for line in (0, 3):
        choose(user, line, 1)
        user.press("This is wrong", "Cancel")
        assert examples(user) == [list(JOBS[0][:2])]
    choose(user, 0, 1)
    user.press("This is wrong")
    user.tab.reload()
    user.wait()
    assert examples(user) == [list(JOBS[0][:2])]
    heading = user.tab.locator("#examples th input").first
    name = heading.input_value()
    heading.press("End")
    user.tab.keyboard.type("xy")
    user.tab.keyboard.press("Control+z")
    assert (heading.input_value(), examples(user)) == (name, [list(JOBS[0][:2])])
    user.press("Undo")
    assert examples(user) == [["Insurance Agent"]]


def test_suggest_structure_keeps_rejections(studio):
    advert = '<li class="book"><h3>Gift vouchers</h3> <span class="by">Any amount</span> <b>$5.00</b> <i>ad</i></li>'
    user = studio(shop(book_list().replace("</li>", f"</li>{advert}", 1)))
    user.point("The Salt Ledger", "Ada Quill", "Gift vouchers")
    user.press("Not a record", "Suggest structure")
    assert user.lines() == [[book["title"], book["author"]] for book in BOOKS]


def test_the_next_question_is_in_view_until_it_is_answered(studio):
    user = studio("demo/pages")
    user.point("Ada Quill", "The Salt Ledger")
    strip = user.tab.get_by_role("region", name="Next question")
    expect(strip).to_contain_text("a record? It is")
    assert user.lit()["asked"] == ["Nine Winters North"]
    assert user.tab.locator("#records th .sureness").count() == 2
    user.press("Download…")
    assert "open, so some records may be wrong." in user.text("dialog .open-questions")
    user.press("Cancel")
    asked = strip.locator("p").inner_text()
    user.press("Dismiss")
    assert asked not in strip.all_inner_texts()
    user.menu("The whole table", "Clear the table")
    user.point("Ada Quill", "The Salt Ledger")
    assert strip.locator("p").inner_text() == asked
    user.press("It is a record")
    assert user.text("#status") == "14 records from 3 pages"


def test_a_record_that_was_left_out_is_taught_in_its_own_place(studio):
    video = "<li class=video><h3><a class=title>{title}</a></h3><a class=by>{author}</a><ul class=meta>{meta}</ul></li>"
    videos = [book | {"meta": "<li>{price} days ago</li><li>{price} views</li>".format(**book)} for book in BOOKS]
    advert = video.format(title="Learn to Sail", author="Sea School", meta="<li>4.20 views</li>")
    user = studio(shop(f"<nav><b>Learn to Sail</b></nav><ol><div class=ads>{advert}</div>{each(video, videos)}</ol>"))
    user.point("The Salt Ledger", "Ada Quill", "9.99 days ago", "9.99 views")
    expect(user.tab.locator("#next-question")).to_contain_text('Is "Learn to Sail" a record?')
    asked = "() => [...frame.contentWindow.CSS.highlights.get('asked')].map((own) => own.startContainer.parentNode.localName)"
    assert user.tab.evaluate(asked) == ["a"]
    user.press("It is a record")
    assert examples(user)[1] == ["Learn to Sail", "Sea School", "", ""]
    taught = json.loads(Path(".debye-studio/1/work.json").read_bytes())["desk"]["sheets"][0]["rows"][1]
    assert taught["c1"]["pointed"][0].endswith("LearntoSailLearntoSail")


def test_a_question_about_another_page_is_answered_in_its_own_record(studio):
    Path("pages").mkdir()
    books = [{**book, "title": f"{book['title']} {n}", "price": f"{n + 3}.50"} for n, book in enumerate(BOOKS * 4)]
    books[20]["price"] = "ask in the shop</i> <u>7.25</u><i>"
    for at in (0, 16):
        shop(
            each("<p class=book><b>{title}</b> <i class=price>{price}</i></p>", books[at : at + 16]), f"pages/{at}.html"
        )
    user = studio("pages")
    user.point("The Salt Ledger 0", "3.50")
    user.press("Point at the right value")
    assert user.text("#pointer p").startswith("Click or select the value for “price”")
    user.point("7.25")
    assert examples(user) == [["The Salt Ledger 0", "3.50"], ["The Long Thaw 20", "7.25"]]
    assert "The Long Thaw 20" not in user.text("#questions")


def test_a_repair_shows_the_records_before_and_after_and_asks_of_unsure_columns(studio):
    user = authors(studio("demo/pages"))
    user.press("Check", role="tab")
    user.open("demo/redesign", "Add new pages…")
    user.press("Repair…")
    assert user.tab.locator("dialog h3").all_inner_texts() == [
        "Before: 7 records, 14 in items, from 3 pages",
        "After: 5 records, 5 in items, from 1 page",
    ]
    assert user.lines("Records before the repair")[0] == ["Ada Quill", "The Salt Ledger", "£9.99"]
    user.press("Cancel", "Undo")
    card = "<section><h5>{author}</h5><ol><li><q>{title}</q> <b>£{price}</b></ol></section>"
    user.open(
        shop(
            each(card, [book | {"author": f"Jo {book['title']}", "price": book["price"][:-1] + "3"} for book in BOOKS])
        ),
        "Add new pages…",
    )
    user.press("Repair…")
    assert user.text("dialog .open-questions") == "These will be asked about: name, items.title, items.price."
    user.press("Accept the repair")
    assert "The repair is not sure of name:" in user.text("#next-question")
    user.press("It is right")
    assert "The repair is not sure of items.title:" in user.text("#next-question")
    user.press("It is right")
    assert "The repair is not sure of items.price:" in user.text("#next-question")


def test_of_an_archive_with_html_and_json_only_the_wrappers_kind_is_read(studio):
    answers = [("/books", "text/html", markup(book_list())), ("/api", "application/json", '{"stock": [{"n": "k7"}]}')]
    entries = [
        {
            "request": {"method": "GET", "url": f"https://shop.example{path}"},
            "response": {"status": 200, "content": {"mimeType": kind, "text": text}},
        }
        for path, kind, text in answers
    ]
    Path("visit.har").write_text(json.dumps({"log": {"entries": entries}}))
    user = studio("visit.har")
    assert user.tab.locator("#page-list option").count() == 2
    user.point("The Salt Ledger")
    assert user.text("#status") == "8 records from 1 page"
    assert "gave no records" not in user.text("#next-question")
    assert user.records() == [{"name": book["title"]} for book in BOOKS]


def test_a_page_without_records_is_asked_about_once_and_by_its_name(studio):
    Path("pages").mkdir()
    shop(name="pages/full.html")
    shop("<p>We are closed today.</p>" * 40, "pages/closed.html")
    user = studio("pages")
    user.press("Next page")
    user.point("The Salt Ledger", "Ada Quill")
    assert [own for own in user.tab.locator("#questions li p").all_text_contents() if "closed.html" in own] == [
        "1 page gave no records, such as closed.html. If it has some, add one as an example."
    ]


def test_an_error_advises_the_studio_and_not_a_flag(studio):
    user = studio(shop(f"{book_list()}<template><p>Members only</p></template>"))
    user.point("The Salt Ledger")
    user.type("name in row 1", "Members only")
    assert user.text("#records .error").endswith(
        "which only a script shows. If scripts fill the page in, use Open in a browser."
    )
