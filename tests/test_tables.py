"""Every table of a page, found with no examples: which there are, their columns and their names."""

import copy
import json
from random import Random

import pytest

import debye
from tests.sites import BOOKS, each, markup, only, page

TOWNS = [("Arden", "1,204", "12.5"), ("Brill", "880", "3.1"), ("Corve", "15,310", "40.2"), ("Dunmow", "97", "0.8")]
TOWN_TABLE = (
    "<table><caption>Towns</caption><tr><th>Town<th>People<th>Area"
    + "".join(f"<tr><td>{town}<td>{people}<td>{area}" for town, people, area in TOWNS)
    + "</table>"
)
BOOK_TABLE = (
    "<table><tr><th>Title<th>Author<th>Price" + each("<tr><td>{title}<td>{author}<td>{price}", BOOKS) + "</table>"
)


def linked(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def of_kind(pages, kind, **options):
    return [table for table in debye.tables(pages, **options) if table.kind == kind]


def test_tables_that_are_built_alike_come_apart_by_their_headers():
    both = page(f"<h1>Facts</h1>{TOWN_TABLE}<p>And the books.</p>{BOOK_TABLE}")
    books, towns = of_kind(both, "table")
    assert (books.size, books.columns, books.preview) == (8, ["title", "author", "price"], BOOKS[:3])
    assert (towns.title, towns.size, towns.columns) == ("Towns", 4, ["town", "people", "area"])
    assert books.extract(both) == BOOKS
    assert towns.extract(both) == [dict(zip(towns.columns, row, strict=True)) for row in TOWNS]
    assert books.doubts == towns.doubts == ()


def test_a_found_table_is_a_wrapper_like_any_other(tmp_path):
    listing = page(BOOK_TABLE)
    table = debye.tables(listing)[0]
    assert repr(copy.copy(table)) == "<debye.FoundTable, table of 8 records: title, author, price>"
    table.save(tmp_path / "w.json")
    assert debye.load(tmp_path / "w.json") == table == debye.discover(listing)
    assert table.confidence.columns.keys() == {"title", "author", "price"}
    with pytest.raises(AttributeError, match="colums"):
        table.colums  # noqa: B018


def test_names_from_headers_of_two_rows():
    head = "<tr><th rowspan=2>Team<th colspan=2>Home<th colspan=2>Away<tr><th>W<th>L<th>W<th>L"
    rows = "".join(f"<tr><td>{row[0]}" + "".join(f"<td>{3 * n + k}" for k in range(4)) for n, row in enumerate(TOWNS))
    league = page(f"<table>{head}{rows}</table>")
    assert debye.discover(league).extract(league)[1] == {
        "team": "Brill", "home_w": "3", "home_l": "4", "away_w": "5", "away_l": "6"
    }  # fmt: skip


@pytest.mark.parametrize(("first", "columns"), [("<b>{}</b>", ["title", "author"]), ("{}", None)])
def test_a_first_row_of_plain_cells_is_a_header_only_if_it_is_set_apart(first, columns):
    head = f"<tr><td>{first.format('Title')}<td>{first.format('Author')}"
    [table] = of_kind(page(f"<table>{head}{each('<tr><td>{title}<td>{author}', BOOKS)}</table>"), "table")
    assert table.size == (8 if columns else 9)
    assert (table.columns == ["title", "author"]) == bool(columns)


def test_a_cell_of_invisible_signs_is_empty():
    listing = page(BOOK_TABLE.replace("Obi Marsh", "\u200b"))
    assert debye.discover(listing).extract(listing) == [
        {name: value for name, value in book.items() if value != "Obi Marsh"} for book in BOOKS
    ]


def test_a_wide_table_keeps_all_its_columns():
    rows = "".join("<tr>" + "".join(f"<td>{100 * row + at}" for at in range(45)) for row in range(1, 5))
    [table] = of_kind(page("<table><tr>" + "".join(f"<th>week {at}" for at in range(45)) + rows), "table")
    assert table.preview[0] == {f"week_{at}": str(100 + at) for at in range(45)}


def test_no_name_comes_from_a_hash_or_a_style():
    card = (
        "<div class='css-1x9k2f'><h3 class='mktybr'>{title}</h3><span class='underline-hover text-sm'>{author}</span>"
        "<span class='Card_price__a8Xq2'>{price}</span></div>"
    )
    assert debye.tables(page(each(card, BOOKS)))[0].columns == ["title", "text", "price"]


def test_names_from_the_kind_of_value():
    rows = (
        f"<li><u>{n}.</u> <a href=/b/{n}>{b['title']}</a> <del>$1{b['price']}</del> <b>${b['price']}</b> <i>2024-05-1{n}</i>"
        for n, b in enumerate(BOOKS, 1)
    )
    first = debye.tables(page(f"<ul>{''.join(rows)}</ul>"))[0].preview[0]
    assert only([first], "rank", "title", "old_price", "price", "date", "url") == [
        {
            "rank": "1.",
            "title": "The Salt Ledger",
            "old_price": "$19.99",
            "price": "$9.99",
            "date": "2024-05-11",
            "url": "/b/1",
        }
    ]


def test_twins_and_furniture_come_only_with_all_columns():
    card = "<li><a href=/{price}><img src=/{price}.png alt='{title}'></a><h3>{title}</h3><i>{author}</i>"
    listing = page(f"<ul>{each(card, BOOKS)}</ul>")
    lean, full = debye.tables(listing)[0], debye.tables(listing, all_columns=True)[0]
    assert list(lean.preview[0].values()).count("The Salt Ledger") == 1
    assert list(full.extract(listing)[0].values()).count("The Salt Ledger") == 2
    shown = [
        json.dumps([table.preview for table in debye.tables(listing, all_columns=every)]) for every in (False, True)
    ]
    assert ["About us" in own for own in shown] == [False, True]


def test_alike_records_under_other_parents_and_with_other_parts_are_all_taken():
    def card(number, book):
        sale = f"<div class=offer><em>Sale</em><span><s>1{book['price']}</s></span></div>" * (number % 3 == 0)
        return (
            f"<div class='product {'on-offer' * bool(sale)}'><h3><a href=/{number}>{book['title']}</a></h3>{sale}"
            f"<p class=author>{book['author']}</p><p class=price>{book['price']}</p></div>"
        )

    cards = [card(*pair) for pair in enumerate(BOOKS)]
    shop = page(f"<div id=top>{''.join(cards[:5])}</div><section><div><div>{''.join(cards[5:])}</div></div></section>")
    best = debye.tables(shop)[0]
    assert best.size == 8
    assert only(best.extract(shop), "title", "author", "price") == BOOKS


def test_a_list_stays_a_list_although_each_page_has_facts_of_its_own():
    def team(name, books):
        rows = each("<tr><td>{title}<td>{author}<td>{price}", books)
        return page(f"<h1>{name}</h1><p><b>Shelf:</b> {name[::-1]}</p><table><tr><th>Title<th>Author<th>Price{rows}")

    pages = [team("North", BOOKS[:4]), team("South", BOOKS[4:])]
    assert debye.discover(pages).extract(pages) == BOOKS


def test_rows_under_headings_keep_them():
    parts = {"Sea": BOOKS[:3], "Travel": BOOKS[3:6], "Letters": BOOKS[6:]}
    row = "<p><a href=/{price}>{title}</a> <i class=author>{author}</i></p>"
    listing = page("".join(f"<h2>{name}</h2>{each(row, books)}" for name, books in parts.items()))
    shelves = [list(record.values()) for record in debye.discover(listing).extract(listing)]
    assert {name: only(rows, "title", "author") for name, rows in shelves} == {
        name: only(books, "title", "author") for name, books in parts.items()
    }


def test_a_date_is_parted_from_its_time():
    rows = "".join(f"<li><b>{b['title']}</b> <i>05/1{n}/2022 {n + 1}:30 PM</i>" for n, b in enumerate(BOOKS))
    values = debye.tables(page(f"<ul>{rows}</ul>"), all_columns=True)[0].preview[1].values()
    assert {"05/11/2022", "2:30 PM"} <= set(values)


def test_labels_and_values_of_one_page_in_any_markup():
    facts = (
        "<h1>Ada Quill</h1><table><tr><th>Born<td>1961<tr><td>Town:<td>Arden</table><dl><dt>Genre<dd>Sea stories</dl>"
        "<p><b>Agent:</b> Obi Marsh<br><b>Prizes</b>: three</p><ul><li>Height: 1.71 m</ul>"
    )
    person = page(facts)
    [labels] = of_kind(person, "labels")
    known = {"born": "1961", "town": "Arden", "genre": "Sea stories", "agent": "Obi Marsh", "prizes": "three"}
    assert labels.extract(person) == [known | {"height": "1.71 m"}]
    assert only(debye.discover(person).extract(person), "title", *known) == [{"title": "Ada Quill", **known}]


def article(title, authors, day):
    people = [{"@type": "Person", "name": name} for name in authors]
    about = {
        "@type": "NewsArticle",
        "headline": title,
        "datePublished": day,
        "author": people if people[1:] else people[0],
    }
    text = f"<p>{title}, and the town has talked of little else since. The council will meet again in the spring.</p>"
    related = each("<li><a href=/{price}>{title}</a>", BOOKS)
    return page(
        linked({"@graph": [{"@type": "WebSite", "name": "The Herald"}, about]})
        + f"<article><h1>{title}</h1>{text * 3}</article><aside><ul>{related}</ul></aside>"
    )


def test_one_article_is_one_record_and_the_next_may_have_two_authors():
    wrapper = debye.discover(article("Council backs a new bridge", ["Ada Quill"], "2024-05-03"))
    records = wrapper.extract(article("Ferry to run until June", ["Obi Marsh", "Mei Harrow"], "2024-06-11"))
    assert only(records, "title", "author", "date_published") == [
        {"title": "Ferry to run until June", "author": ["Obi Marsh", "Mei Harrow"], "date_published": "2024-06-11"}
    ]


def test_linked_data_by_type():
    products = [
        {"@type": "Product", "name": b["title"], "offers": {"@type": "Offer", "price": b["price"]}} for b in BOOKS
    ]
    shop = page(
        linked({"@type": "Store", "name": "Quill & Co", "telephone": "01632 960"}) + "".join(map(linked, products))
    )
    found = {table.title: table for table in of_kind(shop, "JSON-LD")}
    assert found["Store"].preview == [{"name": "Quill & Co", "telephone": "01632 960"}]
    assert found["Product"].extract(shop) == [{"name": b["title"], "offers_price": b["price"]} for b in BOOKS]


def test_microdata_by_type():
    item = (
        "<div itemscope itemtype=https://schema.org/Book><b itemprop=name>{title}</b><span itemprop=author itemscope>"
        "<a href=/ itemprop=name>{author}</a></span><meta itemprop=price content={price}></div>"
    )
    shop = page(each(item, BOOKS))
    [books] = of_kind(shop, "microdata")
    assert books.title == "Book"
    assert books.extract(shop) == [{"name": b["title"], "author_name": b["author"], "price": b["price"]} for b in BOOKS]


SHAPES = {
    "an array": lambda books: json.dumps(books),
    "lines": lambda books: "\n".join(map(json.dumps, books)),
    "an envelope": lambda books: json.dumps({"status": "ok", "page": 1, "data": {"books": books, "next": None}}),
    "a script": lambda books: markup(
        f"<div id=app></div><script>window.state = {json.dumps({'books': books})}</script>"
    ),
    "a feed": lambda books: (
        "<?xml version='1.0'?><rss version='2.0'><channel><title>New books</title>"
        + each("<item><title>{title}</title><author>{author}</author><price>{price}</price></item>", books)
        + "</channel></rss>"
    ),
    "attributes": lambda books: (
        "<?xml version='1.0'?><stock>"
        + each("<book title='{title}' author='{author}' price='{price}'/>", books)
        + "</stock>"
    ),
    "preformatted text": lambda books: markup(
        f"<pre>{'Title':22}{'Author':20}Price\n" + each("{title:22}{author:20}{price}\n", books) + "</pre>"
    ),
    "keys in plain text": lambda books: each("Title: {title}\nAuthor: {author}\nPrice: {price}\n\n", books),
    "a table in plain text": lambda books: (
        f"{'Title':22}{'Author':20}Price\n" + each("{title:22}{author:20}{price}\n", books)
    ),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_records_in_data_and_in_text(shape):
    assert (
        debye.discover(debye.Page(SHAPES[shape](BOOKS[:6]))).extract(debye.Page(SHAPES[shape](BOOKS[::-1])))
        == BOOKS[::-1]
    )


def test_arrays_in_an_array_are_lists_and_inner_tables():
    orders = [
        {
            "buyer": b["author"],
            "notes": ["gift", f"box {n}"][: 1 + n % 2],
            "lines": only(BOOKS[n : n + 1 + n % 3], "title", "price"),
        }
        for n, b in enumerate(BOOKS[:5])
    ]
    data = debye.Page(json.dumps(orders))
    assert debye.discover(data).extract(data) == orders


def test_keys_that_are_data_and_rows_that_are_arrays():
    keyed = debye.Page(json.dumps({str(1000 + n): book for n, book in enumerate(BOOKS)}))
    assert debye.discover(keyed).extract(keyed) == [{"key": str(1000 + n), **book} for n, book in enumerate(BOOKS)]
    named = debye.Page(json.dumps({"unit": "km", "towns": {t: {"people": n, "area": a} for t, n, a in TOWNS}}))
    assert [tuple(record.values()) for record in debye.discover(named).extract(named)] == TOWNS
    rows = debye.Page(json.dumps({"rows": TOWNS}))
    assert [tuple(record.values()) for record in debye.discover(rows).extract(rows)] == TOWNS


@pytest.mark.parametrize("wrapping", ["```json\n{}\n```", "// exported today\n{}"])
def test_broken_json_is_not_taken_for_lines_of_text(wrapping):
    with pytest.raises(debye.PageError, match=r"books\.json is not valid JSON \(Expecting value: line 1"):
        debye.tables(debye.Page(wrapping.format(json.dumps(BOOKS, indent=1)), name="books.json"))


def test_lines_between_breaks():
    listing = page("<p>" + each("{title} by {author}<br>", BOOKS) + "</p>")
    records = debye.discover(listing).extract(listing)
    assert [list(record.values())[-2:] for record in records] == [[b["title"], b["author"]] for b in BOOKS]


def test_lines_of_equally_many_words():
    text = debye.Page("# town people area\n" + "".join(" ".join(row) + "\n" for row in TOWNS))
    assert [tuple(record.values()) for record in debye.discover(text).extract(text)] == TOWNS


def test_discover_says_when_another_table_comes_close():
    other = BOOK_TABLE.replace("<th>Title<th>Author", "<th>Name<th>Editor").replace("<td>", "<td>1")
    [doubt] = debye.discover(page(BOOK_TABLE + other)).doubts
    assert doubt.message.startswith("Another table may be the one that you want: 8 records of ")
    assert doubt.message.endswith("`debye tables` lists it as number 2.")
    assert debye.tables(page(BOOK_TABLE + other))[1].doubts == ()


def test_a_page_that_scripts_would_fill_has_no_tables():
    head = "<title>Shop</title><meta name=description content='The best books'><meta property=og:title content=Shop>"
    assert debye.tables(debye.Page(f"<!doctype html>{head}<div id=app></div>")) == []


@pytest.mark.parametrize("seed", range(25))
def test_any_json_gives_its_listed_tables_whole_or_says_so(seed):
    rng = Random(seed)
    words = ["salt", "ferry", "thaw", "a b", 'say "hi"', "日本", "<b>", "x/y", "0", "true"]

    def shape(depth):
        keys = rng.sample(["id", "name", "a.b", "$", "tags", "é", "type", "x y", "@id", "7"], rng.randint(1, 4))
        return {
            key: rng.choice(
                [None, None, [None], *([shape(depth - 1), [shape(depth - 1)]] * bool(depth) if depth else [])]
            )
            for key in keys
        }

    def fill(form):
        if isinstance(form, list):
            return [fill(form[0]) for _ in range(rng.randint(0, 3))]
        if form is None:
            return f"{rng.choice(words)} {rng.randint(0, 999)}"
        return {key: fill(own) for key, own in form.items() if rng.random() < 0.9}

    form = shape(1)
    data = debye.Page(json.dumps([fill(form) for _ in range(5)]), name="data.json")
    for table in debye.tables(data)[:2]:
        records = table.extract(data)
        assert (len(records), records[:3]) == (table.size, table.preview) or table.doubts
