"""Inner tables, lists and records."""

import json

import pytest

import debye
from tests.sites import BOOKS, book_list, each, only, page

SHELVES = [
    {"shelf": "Sea", "books": BOOKS[:3]},
    {"shelf": "Travel", "books": BOOKS[3:5]},
    {"shelf": "History", "books": BOOKS[5:6]},
    {"shelf": "Weather", "books": BOOKS[6:]},
]
ROW = "<tr><td>{title}<td>{author}<td>{price}"
LAYOUTS = {
    "sections": lambda s: f"<section><h2>{s['shelf']}</h2>{book_list(s['books'])}</section>",
    "headings": lambda s: f"<h2>{s['shelf']}</h2>{book_list(s['books'])}",
    "wrapped headings": lambda s: (
        f"<div class=head><h2>{s['shelf']}</h2></div>{each('<p><a>{title}</a> <i>{author}</i> {price}</p>', s['books'])}"
    ),
    "heading rows": lambda s: (
        "<table>" * (s["shelf"] in ("Sea", "History")) + f"<tr><th colspan=3>{s['shelf']}{each(ROW, s['books'])}"
    ),
    "captions": lambda s: (
        f"<table><caption>{s['shelf']}</caption><tr><th>Title<th>Author<th>Price{each(ROW, s['books'])}</table>"
    ),
    "label after the items": lambda s: f"<div class=shelf>{book_list(s['books'])}<p>Shelf: {s['shelf']}</p></div>",
    "items in one text": lambda s: (
        f"<p><b>{s['shelf']}</b> <span>{each('{title} by {author} (${price}); ', s['books'])[:-2]}</span></p>"
    ),
    "lines of parallel cells": lambda s: (
        f"<table><tr><th>{s['shelf']}"
        + "".join("<td>" + "<br>".join(book[name] for book in s["books"]) for name in ("title", "author", "price"))
        + "</table>"
    ),
    "json": lambda s: f"<script type='application/json'>{json.dumps(s)}</script>",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("shown", [(0, 1), (0, 2)], ids=["neighbours", "apart"])
def test_layout(layout, shown):
    example = {"shelf": "Sea", "books": [BOOKS[number] for number in shown]}
    wrapper = debye.learn(page("".join(map(layout, SHELVES[:2]))), example)
    assert wrapper.extract(page("".join(map(layout, SHELVES[2:])))) == SHELVES[2:]


def test_groups_in_plain_text():
    def text(shelves):
        return debye.Page(
            "".join(f"Shelf {s['shelf']}\n" + each("  {title}, by {author}: {price}\n", s["books"]) for s in shelves)
        )

    assert (
        debye.learn(text(SHELVES[:2]), {"shelf": "Sea", "books": BOOKS[:2]}).extract(text(SHELVES[2:])) == SHELVES[2:]
    )


def test_three_levels_marked_only_by_headings():
    floors = [{"floor": "Ground", "shelves": SHELVES[:2]}, {"floor": "Attic", "shelves": SHELVES[2:]}]
    body = "".join(
        f"<h1>{floor['floor']}</h1>" + "".join(map(LAYOUTS["headings"], floor["shelves"])) for floor in floors
    )
    example = {"floor": "Ground", "shelves": [{"shelf": "Sea", "books": BOOKS[:2]}]}
    assert debye.learn(page(body), example).extract(page(body)) == floors


def test_sibling_tables_are_told_apart_by_their_labels():
    def method(name, takes, raises):
        parts = [("Takes:", takes), ("Raises:", raises)]
        lists = "".join(
            f"<dt>{label}" + "".join(f"<dd><code>{a}</code> - {b}" for a, b in rows) for label, rows in parts if rows
        )
        return f"<section><h3>{name}</h3><dl>{lists}</dl></section>"

    methods = page(
        method("open", [("path", "the file"), ("mode", "how")], [("OSError", "if absent")])
        + method("close", [], [("ValueError", "if closed"), ("Busy", "if in use")])
        + method("seek", [("offset", "where to")], [])
    )
    example = {
        "name": "open",
        "arguments": [{"word": "path", "means": "the file"}, {"word": "mode", "means": "how"}],
        "errors": [{"kind": "OSError", "when": "if absent"}],
    }
    assert debye.learn(methods, example).extract(methods) == [
        example,
        {
            "name": "close",
            "errors": [{"kind": "ValueError", "when": "if closed"}, {"kind": "Busy", "when": "if in use"}],
        },
        {"name": "seek", "arguments": [{"word": "offset", "means": "where to"}]},
    ]


def test_several_values_in_one_text():
    papers = page(
        "<p><b>Tides</b> <i>by Ada Quill, Obi Marsh and Mei Harrow</i></p>"
        "<p><b>Ice</b> <i>by Runa Solberg</i></p>"
        "<p><b>Dikes</b> <i>by Piet van Lune and Sandy Anders</i></p>"
    )
    assert debye.learn(papers, {"title": "Tides", "authors": ["Ada Quill", "Obi Marsh", "Mei Harrow"]}).extract(papers)[
        1:
    ] == [
        {"title": "Ice", "authors": ["Runa Solberg"]},
        {"title": "Dikes", "authors": ["Piet van Lune", "Sandy Anders"]},
    ]


def test_list_whose_items_differ_in_shape():
    papers = page(
        "<div><h3>Tides</h3><p><a href=/a>Ada Quill</a> <span>Obi Marsh</span></p></div>"
        "<div><h3>Ice</h3><p><span>Runa Solberg</span> <a href=/m>Mei Harrow</a> <span>Ola Fenn</span></p></div>"
    )
    records = debye.learn(papers, {"title": "Tides", "authors": ["Ada Quill", "Obi Marsh"]}).extract(papers)
    assert records[1] == {"title": "Ice", "authors": ["Runa Solberg", "Mei Harrow", "Ola Fenn"]}


def test_two_items_of_fifty_give_all_fifty():
    tags = [f"tag{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(50)]
    cloud = page(f"<h1>Tags</h1><ul>{''.join(f'<li>{tag}' for tag in tags)}</ul>")
    assert debye.learn(cloud, {"name": "Tags", "tags": [tags[7], tags[31]]}).extract(cloud) == [
        {"name": "Tags", "tags": tags}
    ]


def test_list_wrapped_over_lines_of_text():
    report = debye.Page(
        "Team    Floor  Members\n------  -----  --------------\n"
        "red     1      Ada, Obi, Mei,\n               Runa, Piet\n"
        "green   2      Ines\n"
        "blue    2      Ola, Tam, Kit,\n               Lou, Max, Ned,\n               Pia\n"
    )
    records = debye.learn(report, {"team": "red", "members": ["Ada", "Obi", "Mei", "Runa", "Piet"]}).extract(report)
    assert records[1:] == [
        {"team": "green", "members": ["Ines"]},
        {"team": "blue", "members": ["Ola", "Tam", "Kit", "Lou", "Max", "Ned", "Pia"]},
    ]


def test_single_inner_record():
    expected = [{"title": book["title"], "offer": only([book], "author", "price")[0]} for book in BOOKS]
    assert debye.learn(page(book_list()), expected[0]).extract(page(book_list())) == expected


def test_column_that_is_text_in_some_records_and_a_table_in_others():
    shop = page(
        "<div><h3>Tea</h3><p class=price>3.10</p></div>"
        "<div><h3>Coffee</h3><ul><li><b>small</b> <i>2.00</i><li><b>large</b> <i>2.80</i></ul></div>"
        "<div><h3>Milk</h3><p class=price>1.15</p></div>"
        "<div><h3>Juice</h3><ul><li><b>glass</b> <i>2.40</i></ul></div>"
    )
    examples = [
        {"name": "Tea", "price": "3.10"},
        {"name": "Coffee", "price": [{"size": "small", "cost": "2.00"}, {"size": "large", "cost": "2.80"}]},
    ]
    wrapper = debye.learn(shop, examples)
    assert wrapper.extract(shop) == [
        *examples,
        {"name": "Milk", "price": "1.15"},
        {"name": "Juice", "price": [{"size": "glass", "cost": "2.40"}]},
    ]
    assert wrapper.describe().splitlines()[0] == "scheme: (name: text, price: [text; (size: text, cost: text)])"


def test_headings_that_mis_nested_markup_puts_in_the_group_before():
    def muddled(shelves):
        return page("<font>" + "".join(f"<b>{s['shelf']}</b></font><font>{book_list(s['books'])}" for s in shelves))

    wrapper = debye.learn(muddled(SHELVES), {"shelf": "Travel", "books": BOOKS[3:5]})
    assert wrapper.extract(muddled(SHELVES[::-1])) == SHELVES[::-1]


def test_reply_is_not_its_own_reply():
    def thread(user, *replies):
        return f"<li class=c><b>{user}</b>" + (f"<ul>{''.join(replies)}</ul>" if replies else "") + "</li>"

    talk = page(f"<ol>{thread('ann', thread('bob', thread('cy')), thread('dee'))}{thread('fay', thread('gus'))}</ol>")
    example = {"user": "ann", "replies": [{"user": "bob", "replies": [{"user": "cy"}]}, {"user": "dee"}]}
    assert debye.learn(talk, example).extract(talk) == [example, {"user": "fay", "replies": [{"user": "gus"}]}]


def test_an_inner_record_whose_nearest_namesakes_are_in_other_tables():
    riders = [{"rank": str(n + 1), "rider": book["author"], "team": book["title"]} for n, book in enumerate(BOOKS[:7])]
    others = [{**rider, "rank": str(7 - n)} for n, rider in enumerate(riders)]
    result = each("<tr><td>{rank}<td><a href=#>{rider}</a><td>{team}", riders)
    side = each("<li><i>{rank}</i> <b>{rider}</b> <u>{team}</u>", others)
    race = page(f"<table>{result}</table>{f'<ol>{side}</ol>' * 14}<p>Departure: <b>Lourdes</b>")
    wrapper = debye.learn(race, {"departure": "Lourdes", "results": riders[:2]})
    assert wrapper.extract(race) == [{"departure": "Lourdes", "results": riders}]


def test_the_one_item_shown_of_a_list_need_not_be_its_first():
    body = "".join(
        f"<h2>{own['shelf']}</h2><ul>{each('<li><a>{title}</a> ${price}', own['books'])}</ul>" for own in SHELVES
    )
    wrapper = debye.learn(page(body), {"shelf": "Travel", "titles": [BOOKS[4]["title"]]})
    assert wrapper.extract(page(body)) == [
        {"shelf": own["shelf"], "titles": [book["title"] for book in own["books"]]} for own in SHELVES
    ]
