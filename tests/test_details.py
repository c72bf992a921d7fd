"""Kinds of page that hold one record."""

import json

import pytest

import debye
from tests.sites import BOOKS, book_list, each, page


def facts(book, row, turn):
    """The label rows, in another order on every page."""
    rows = [("Author", book["author"]), ("Binding", "Cloth"), ("Price", book["price"]), ("Pages", str(200 + turn))]
    rows = rows[turn % 4 :] + rows[: turn % 4]
    return "".join(row.format(label=label, value=value) for label, value in rows)


def others(book):
    return [other for other in BOOKS if other is not book][:3]


LAYOUTS = {
    "table": lambda b, n: f"<h1>{b['title']}</h1><table>{facts(b, '<tr><th>{label}<td>{value}', n)}</table>",
    "plain cells": lambda b, n: f"<h1>{b['title']}</h1><table>{facts(b, '<tr><td>{label}<td>{value}', n)}</table>",
    "definitions": lambda b, n: f"<h1>{b['title']}</h1><dl>{facts(b, '<dt>{label}<dd>{value}', n)}</dl>",
    "bold labels": lambda b, n: f"<h1>{b['title']}</h1><ul>{facts(b, '<li><b>{label}:</b> {value}', n)}</ul>",
    "labels in the text": lambda b, n: f"<h1>{b['title']}</h1>{facts(b, '<p>{label}: {value}</p>', n)}",
    "lines": lambda b, n: f"<h1>{b['title']}</h1><p>{facts(b, '{label}: {value}<br>', n)}</p>",
    "bold labels in lines": lambda b, n: f"<h1>{b['title']}</h1><p>{facts(b, '<b>{label}</b> {value}<br>', n)}</p>",
    "spans": lambda b, n: f"<h1>{b['title']}</h1>{facts(b, '<div><span>{label}</span><span>{value}</span></div>', n)}",
    "related items": lambda b, n: (
        f"<ol><li>Books<li>{b['title']}</ol><h1>{b['title']}</h1>"
        f"<dl>{facts(b, '<dt>{label}<dd>{value}', n)}</dl><h2>Also</h2>{book_list(others(b))}"
    ),
    "price only in json-ld": lambda b, n: (
        f"<h1>{b['title']}</h1><p class=by>{b['author']}</p><script type='application/ld+json'>"
        + json.dumps(
            [{"@type": "Shop", "name": "Shop"}, {"@type": "Book", "offers": {"price": b["price"]}}][:: n % 2 * 2 - 1]
        )
        + "</script>"
    ),
    "name and value pairs in json": lambda b, n: (
        f"<h1>{b['title']}</h1><script>var facts = [{facts(b, PAIR, n)} null];</script>"
    ),
}
PAIR = '{{"name": "{label}", "value": "{value}"}},'


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize(("seen", "shown"), [(1, 1), (4, 1), (4, 3)])
def test_layout(layout, seen, shown):
    pages = [page(layout(book, number)) for number, book in enumerate(BOOKS)]
    assert debye.learn(pages[:seen], BOOKS[:shown]).extract(pages) == BOOKS


def test_one_value_with_a_label_that_recurs_is_the_only_one_of_its_page():
    pages = [page(f"<dl><dt>Author<dd>{book['author']}<dt>Price<dd>{book['price']}</dl>") for book in BOOKS]
    assert debye.learn(pages[:3], {"name": "Ada Quill"}).extract(pages) == [{"name": book["author"]} for book in BOOKS]


def test_missing_row_gives_no_value():
    seen = page("<h1>Kettle</h1><dl><dt>Colour<dd>Red<dt>Power<dd>2200 W<dt>Cable<dd>75 cm</dl>")
    unseen = page("<h1>Urn</h1><dl><dt>Colour<dd>Grey<dt>Cable<dd>60 cm</dl>")
    assert debye.learn(seen, {"name": "Kettle", "watts": "2200 W"}).extract(unseen) == [{"name": "Urn"}]


def test_label_may_turn_plural():
    def film(title, label, names):
        links = ", ".join(f"<a href='/p'>{name}</a>" for name in names)
        return page(f"<h1>{title}</h1><p><b>{label}:</b> {links}</p><p><b>Stars:</b> <a href='/p'>Ola Fenn</a></p>")

    wrapper = debye.learn(film("Tide", "Director", ["Ada Quill"]), {"film": "Tide", "directors": ["Ada Quill"]})
    assert wrapper.extract(film("Thaw", "Directors", ["Obi Marsh", "Mei Harrow"])) == [
        {"film": "Thaw", "directors": ["Obi Marsh", "Mei Harrow"]}
    ]


def test_key_value_text_whose_spacing_varies():
    pages = [
        debye.Page(each(layout, [book]))
        for layout, book in zip(
            [
                "Title  : {title}\nAuthor : {author}\nPrice  : {price}\n",
                "Price:{price}\nTitle:{title}\nAuthor:{author}\n",
            ]
            * 2,
            BOOKS,
            strict=False,
        )
    ]
    assert debye.learn(pages[:2], BOOKS[0]).extract(pages) == BOOKS[:4]


def among_related_items(book):
    filler = "<div><p>Free delivery</p><p>Easy returns</p></div>" * 20
    body = f"<h2>{book['title']}</h2>{filler}<i>{book['author']}</i>{filler}<em>{book['price']}</em>"
    return debye.Page(f"<title>{book['title']} - Shop</title>{body}{book_list(others(book))}")


def test_example_is_placed_on_its_own_page_and_not_among_another_pages_related_items():
    pages = [among_related_items(book) for book in BOOKS]
    assert debye.learn(pages, BOOKS[1]).extract(pages) == BOOKS


def test_label_is_not_the_end_of_a_longer_one():
    seen = page("<h1>Kettle</h1><dl><dt>Power<dd>2200 W<dt>Colour<dd>Red</dl>")
    unseen = page("<h1>Urn</h1><dl><dt>Power<dd>900 W<dt>Handle colour<dd>Black</dl>")
    assert debye.learn(seen, {"name": "Kettle", "colour": "Red"}).extract(unseen) == [{"name": "Urn"}]


def test_short_list_is_not_taken_from_a_menu_or_a_neighbour():
    kinds = ["Pizza", "Thai", "Steak", "Seafood"]
    places = [{"name": book["title"], "kinds": kinds[n % 3 : n % 3 + 1 + n % 2]} for n, book in enumerate(BOOKS)]

    def layout(place):
        menu, own = ("".join(f'<a href="/c/{kind}">{kind}</a> ' for kind in found) for found in (kinds, place["kinds"]))
        return page(f"<div>{menu}</div><h1>{place['name']}</h1><p>{own}<a href='/area/1'>Old town</a></p>")

    pages = list(map(layout, places))
    assert debye.learn(pages[:5], places[1]).extract(pages) == places
