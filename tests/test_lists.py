"""Kinds of list page. Each test learns from the first books, and extracts from a page of the others."""

import json

import pytest

import debye
from tests.sites import BOOKS, CARD, book_list, each, only, page

SEEN, UNSEEN = BOOKS[:5], BOOKS[4:]


def learned_on(layout, examples=BOOKS[:1], **options):
    return debye.learn(layout(SEEN), examples, **options).extract(layout(UNSEEN))


def table(records, head="<tr><th>Title<th>Author<th>Price", foot=""):
    return page(f"<table>{head}{each('<tr><td>{title}<td>{author}<td>{price}', records)}{foot}</table>")


LAYOUTS = {
    "cards": lambda books: page(book_list(books)),
    "table": table,
    "header of plain cells": lambda books: table(books, head="<tr><td>Title<td>Author<td>Price"),
    "bold header": lambda books: table(books, head="<tr><td><b>Title</b><td><b>Author</b><td><b>Price</b>"),
    "total across columns": lambda books: table(books, foot="<tr><td colspan=2>Total<td>48.64"),
    "total in a footer": lambda books: table(books, foot="<tfoot><tr><td>Total<td><td>48.64"),
    "total with nothing to mark it": lambda books: table(
        books, foot=f"<tr><td>All<td>Everyone<td>{sum(float(book['price']) for book in books):.2f}"
    ),
    "pager row": lambda books: table(books, foot='<tr><td colspan=3><a href="?p=2">Next page</a>'),
    "zebra rows": lambda books: page(
        "<table>"
        + "".join(
            f"<tr class={('odd', 'even')[n % 2]}><td>{b['title']}<td>{b['author']}<td>{b['price']}"
            for n, b in enumerate(books)
        )
    ),
    "first card is selected": lambda books: page(book_list(books).replace('"book"', '"book selected"', 1)),
    "advertisements between": lambda books: page(
        "<ul>"
        + '<li class="ad"><h3>Cheap flights</h3><a href="/ad">Book now</a></li>'.join(CARD.format(**b) for b in books)
    ),
    "copies in a menu and a script": lambda books: page(
        f"<select>{each('<option>{title}', books)}</select>{book_list(books)}<script>var b = {json.dumps(books)}</script>"
    ),
    "copies in a side bar": lambda books: page(
        f"<aside><ul>{each('<li><h3>{title}</h3>', books[:2])}</ul></aside><main>{book_list(books)}</main>"
    ),
    "terms and definitions": lambda books: page(f"<dl>{each('<dt>{title}<dd>{author}<dd>{price}', books)}</dl>"),
    "across sibling rows": lambda books: page(
        f"<table>{each('<tr><td colspan=2><b>{title}</b><tr><td>{author}<td>{price}<tr><td colspan=2><hr>', books)}</table>"
    ),
    "between rules": lambda books: page(each("<hr><b>{title}</b><br>by {author}<br>Price: {price}", books)),
    "bare lines": lambda books: page(f"<p>{each('{title} by {author} (${price})<br>', books)}</p>"),
    "lines that begin with bare text": lambda books: page(
        f"<div>{each('{author}: <a href=#>{title}</a> {price}<br>', books)}</div>"
    ),
    "bare blocks of lines": lambda books: page(
        f"<div>{each('{title}<br>by {author}<br>${price}<br><br>', books)}</div>"
    ),
    "preformatted table": lambda books: page(
        f"<pre>{'Title':22}{'Author':20}Price\n" + each("{title:22}{author:20}{price}\n", books) + "</pre>"
    ),
    "sentences": lambda books: page(each("<p>“{title}” was written by {author} and costs {price} euros.</p>", books)),
    "attributes": lambda books: page(
        each('<div class="b" data-price="{price}"><img alt="Cover of {title}"><a title="{author}"></a></div>', books)
    ),
    "grid of rows": lambda books: page(
        "".join(f"<div class=row>{book_list(books[at : at + 2])}</div>" for at in range(0, len(books), 2))
    ),
    "utility classes": lambda books: page(
        each(
            '<div class="p-4 md:w-1/2"><p class="text-lg">{title}</p><p class="text-sm">{author}</p><p class="text-sm">{price}</p></div>',
            books,
        )
    ),
    "json-ld": lambda books: page(
        '<script type="application/ld+json">'
        + json.dumps(
            {
                "@type": "ItemList",
                "items": [
                    {"name": b["title"], "author": {"name": b["author"]}, "offers": {"price": b["price"]}}
                    for b in books
                ],
            }
        )
        + "</script>"
    ),
    "next data": lambda books: page(
        '<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">'
        + json.dumps({"props": {"menu": [{"title": "Home"}, {"title": "Help"}], "books": books}})
        + "</script>"
    ),
    "script assignment": lambda books: page(
        f"<script>window.state = {json.dumps({'found': books})}; start();</script>"
    ),
    "fixed-width text": lambda books: debye.Page(
        f"Stock report\n\n{'Title':22}{'Author':20}Price\n{'-' * 47}\n"
        + each("{title:22}{author:20}{price:>6}\n", books)
        + "\nEnd of report\n"
    ),
    "text without a header": lambda books: debye.Page(each("{title:22}{author:20}{price}\n", books)),
    "text in pipes": lambda books: debye.Page(
        f"| {'Title':20} | {'Author':18} | Price  |\n|{'-' * 22}|{'-' * 20}|--------|\n"
        + each("| {title:20} | {author:18} | {price:6} |\n", books)
    ),
    "text with separators": lambda books: debye.Page(
        "title;author;price\n" + each("{title};{author};{price}\n", books)
    ),
    "key: value text": lambda books: debye.Page(
        "Catalogue\n\n" + each("Title: {title}\nShelf: upstairs\nAuthor: {author}\nPrice: {price}\n\n", books)
    ),
    "indented text": lambda books: debye.Page(
        each("{title}\n  written by {author}, in stock\n  {price} euros\n", books)
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(
    "shown", [BOOKS[:1], BOOKS[2:3], [BOOKS[3], BOOKS[0], BOOKS[1]]], ids=["first", "third", "three"]
)
def test_layout(layout, shown):
    assert learned_on(layout, shown) == UNSEEN


def test_columns_are_found_by_header_when_reordered():
    reordered = (
        f"<table><tr><th>Price<th>Title<th>Author{each('<tr><td>{price}<td>{title}<td>{author}', UNSEEN)}</table>"
    )
    assert debye.learn(table(SEEN), BOOKS[:1]).extract(page(reordered)) == UNSEEN


def test_empty_cells_of_a_wide_table_shift_nothing():
    rows = [
        ["Oslo", "3", "", "3", "7"],
        ["Bern", "", "4", "4", ""],
        ["Riga", "5", "6", "1", "2"],
        ["Rome", "", "", "", "9"],
    ]
    grid = page("<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows))
    expected = [{name: cell for name, cell in zip("tabcd", row, strict=True) if cell} for row in rows]
    assert debye.learn(grid, expected[2]).extract(grid) == expected


def test_colspan_shifts_nothing():
    grid = page(
        "<table><tr><th>Town<th>Jan<th>Feb<th>Total<tr><td>Oslo<td>3<td>4<td>7"
        "<tr><td colspan=3>Bern<td>0<tr><td>Riga<td>5<td>6<td>11</table>"
    )
    records = debye.learn(grid, {"town": "Oslo", "feb": "4", "total": "7"}).extract(grid)
    assert records == [
        {"town": "Oslo", "feb": "4", "total": "7"},
        {"town": "Bern", "total": "0"},
        {"town": "Riga", "feb": "6", "total": "11"},
    ]


def test_optional_value_before_the_rest_stays_in_its_record():
    books = [{"badge": "New", **book} if number in (1, 4, 6) else book for number, book in enumerate(BOOKS)]
    cards = "".join(
        CARD.format(**book).replace("<h3>", "<em>New</em><h3>" if "badge" in book else "<h3>") for book in books
    )
    assert debye.learn(page(cards), books[1]).extract(page(cards)) == books


def test_hashed_classes_of_another_build_still_match():
    def layout(books, hashed):
        card = f'<div class="Card_root__{hashed}"><p class="Card_title__{hashed}">{{title}}</p><p class="Card_price__{hashed}">{{price}}</p></div>'
        return page(each(card, books))

    wrapper = debye.learn(layout(SEEN, "a1B2c"), only(BOOKS[:1], "title", "price"))
    assert wrapper.extract(layout(UNSEEN, "9zY8x")) == only(UNSEEN, "title", "price")


SHELVED = [
    {"shelf": shelf, **book} for shelf, book in zip(["Sea"] * 3 + ["Travel"] * 2 + ["History"] * 3, BOOKS, strict=True)
]


def under_headings(books):
    shelves = dict.fromkeys(book["shelf"] for book in books)
    return page("".join(f"<h2>{s}</h2>{book_list([b for b in books if b['shelf'] == s])}" for s in shelves))


def with_ditto_cells(books):
    rows = [
        {**b, "shelf": "" if n and books[n - 1]["shelf"] == b["shelf"] else b["shelf"]} for n, b in enumerate(books)
    ]
    return page(f"<table>{each('<tr><td>{shelf}<td>{title}<td>{author}<td>{price}', rows)}</table>")


def with_row_spans(books):
    rows = ""
    for number, book in enumerate(books):
        is_first = not number or books[number - 1]["shelf"] != book["shelf"]
        span = sum(other["shelf"] == book["shelf"] for other in books)
        rows += (
            "<tr>"
            + f"<td rowspan={span}>{book['shelf']}" * is_first
            + "<td>{title}<td>{author}<td>{price}".format(**book)
        )
    return page(f"<table>{rows}</table>")


@pytest.mark.parametrize(
    ("layout", "shown"),
    [
        (under_headings, [0]),
        (under_headings, [1]),
        (under_headings, [0, 3]),
        (with_ditto_cells, [1]),
        (with_ditto_cells, [0, 1]),
        (with_row_spans, [0]),
        (with_row_spans, [1]),
        (with_row_spans, [0, 4]),
    ],
)
def test_value_is_carried_down(layout, shown):
    assert debye.learn(layout(SHELVED[:6]), [SHELVED[n] for n in shown]).extract(layout(SHELVED[2:])) == SHELVED[2:]


def test_scripts_without_spaces():
    rows = [("山田太郎", "東京", "1200"), ("佐藤花子", "大阪", "980"), ("鈴木一", "名古屋", "15000")]
    lines = page("".join(f"<p>{name}さんは{town}で{yen}円を払った。</p>" for name, town, yen in rows))
    expected = [dict(zip(("name", "town", "yen"), row, strict=True)) for row in rows]
    assert debye.learn(lines, expected[0]).extract(lines) == expected


def test_long_text_across_inline_tags_and_blocks():
    notes = page(
        "<article><h2>One</h2><div>A <b>bold</b>er&nbsp;start,<br>then<p>more</p><script>no()</script></div></article>"
        "<article><h2>Two</h2><div>Plain\n  words</div></article>"
        "<article><h2>Three</h2><div><ul><li>x<li>y</ul><style>p{}</style>z</div></article>"
    )
    assert debye.learn(notes, {"title": "One", "body": "A bolder start, then more"}).extract(notes) == [
        {"title": "One", "body": "A bolder start, then more"},
        {"title": "Two", "body": "Plain words"},
        {"title": "Three", "body": "x y z"},
    ]


def test_text_of_several_paragraphs_under_a_heading():
    notes = page(
        "<div><h3>One</h3><p>First part.</p><p>Second part.</p><h3>Two</h3><p>Alone.</p><h3>Three</h3><p>A.</p><p>B.</p><p>C.</p></div>"
    )
    assert debye.learn(notes, {"title": "One", "body": "First part. Second part."}).extract(notes) == [
        {"title": "One", "body": "First part. Second part."},
        {"title": "Two", "body": "Alone."},
        {"title": "Three", "body": "A. B. C."},
    ]


def test_placeholder_shown_as_null_is_no_value_in_any_column():
    grid = page("<table><tr><td>Oslo<td>3<td>7<tr><td>Bern<td>n/a<td>2<tr><td>Riga<td>5<td>n/a<tr><td>Rome<td>1<td>8")
    examples = [{"town": "Oslo", "low": "3", "high": "7"}, {"town": "Bern", "low": None, "high": "2"}]
    assert debye.learn(grid, examples).extract(grid)[1:3] == [
        {"town": "Bern", "high": "2"},
        {"town": "Riga", "low": "5"},
    ]


def test_counted_noun_may_be_singular():
    posts = page(
        each(
            "<p><b>{t}</b> <a>share</a> <a>{c}</a></p>",
            [{"t": "A", "c": "12 comments"}, {"t": "B", "c": "1 comment"}, {"t": "C", "c": "discuss"}],
        )
    )
    assert debye.learn(posts, {"title": "A", "replies": "12"}).extract(posts) == [
        {"title": "A", "replies": "12"},
        {"title": "B", "replies": "1"},
        {"title": "C"},
    ]


def test_one_key_of_json_gives_no_other_keys():
    data = page(
        '<script>x = {"items": [{"name": "Kettle", "price": 19.99}, {"name": "Urn \\ud83d", "price": 5}]}</script>'
    )
    assert debye.learn(data, {"n": "Kettle"}).extract(data) == [{"n": "Kettle"}, {"n": "Urn \ufffd"}]


@pytest.mark.parametrize("shown", [[1], [0, 1]])
def test_ditto_cells_in_a_table_of_two_columns(shown):
    talks = page("<table><tr><th>Day<th>Talk<tr><td>Mon<td>Intro<tr><td><td>Types<tr><td>Tue<td>Tests<tr><td><td>Docs")
    expected = [{"d": d, "t": t} for d, t in [("Mon", "Intro"), ("Mon", "Types"), ("Tue", "Tests"), ("Tue", "Docs")]]
    assert debye.learn(talks, [expected[number] for number in shown]).extract(talks) == expected


def test_blocks_of_text_whose_keys_are_reordered():
    people = debye.Page(
        "Name: Ann\nPhone: 555-1\nCity: Oslo\n\nName: Bob\nCity: Bern\n\nPhone: 555-3\nName: Cy\nCity: Riga\n"
    )
    assert debye.learn(people, {"name": "Ann", "phone": "555-1", "city": "Oslo"}).extract(people)[1:] == [
        {"name": "Bob", "city": "Bern"},
        {"name": "Cy", "phone": "555-3", "city": "Riga"},
    ]


ONE_FIELD = {
    "a headed table": "<tr><td>{title}<td>{author}<td>{author} Jr",
    "a table of unlike texts": "<tr><td>{title}<td>{price}<td>1{price}",
    "cards with classes": "<div><span class=what>{title}</span><span class=who>{author}</span><span>{author}</span></div>",
}


@pytest.mark.parametrize("name", ONE_FIELD)
def test_one_value_is_not_taken_for_the_other_fields_of_its_record(name):
    head = "<table>" * ("table" in name) + "<tr><th>Book<th>By<th>And" * ("headed" in name)
    wrapper = debye.learn(page(head + each(ONE_FIELD[name], SEEN)), {"x": BOOKS[0]["title"]})
    assert wrapper.extract(page(head + each(ONE_FIELD[name], UNSEEN))) == [{"x": book["title"]} for book in UNSEEN]
    assert wrapper.doubts == ()


@pytest.mark.parametrize("row", ["<tr>{}</tr>", "<tr><td>Tags: {}</tr>"])
def test_one_value_stands_for_all_of_a_list_that_is_laid_out_in_rows(row):
    item = "<a>{title}</a> " if "Tags" in row else "<td>{title}"
    shown = page("<table>" + "".join(row.format(each(item, BOOKS[at : at + 2])) for at in range(0, 8, 2)))
    assert debye.learn(shown, {"title": BOOKS[0]["title"]}).extract(shown) == only(BOOKS, "title")


def test_records_that_were_all_expanded_still_match_when_they_are_not():
    def results(state, records):
        card = f"<li class={state}><div class=info><h3>{{title}}</h3><span class=by>{{author}}</span></div></li>"
        return page(f"<ul><li><a href=/>Home</a><li><h3>Filters</h3></ul><ul>{each(card, records)}</ul>")

    wrapper = debye.learn(results("list-item-expanded", BOOKS[:5]), only(BOOKS, "title", "author")[0])
    assert wrapper.extract(results("list-item", BOOKS[5:])) == only(BOOKS[5:], "title", "author")
