"""Lists whose records are not all built alike, found with no examples."""

import debye
from debye.unaided.finding import find
from debye.unaided.sampling import sample
from tests.sites import BOOKS, each, only, page

FLATS = [
    ("Mill Lane", "3 beds", "2 baths", "95 sqm"),
    ("Quay Street", None, "1 bath", "31 sqm"),
    ("Orchard Row", "4 beds", "3 baths", "140 sqm"),
    ("Tanners Yard", "1 bed", None, "44 sqm"),
    ("Abbey Close", "2 beds", "1 bath", "67 sqm"),
    ("Fore Street", "5 beds", "2 baths", None),
]


def columns_of(markup):
    """Each column's values, with None where a record has none."""
    listing = page(markup)
    records = debye.discover(listing).extract(listing)
    return [[record.get(name) for record in records] for name in {name for record in records for name in record}]


def test_facts_that_shift_places_go_by_their_words():
    cards = "".join(
        f"<article><h3><a href=/{n}>{street}</a></h3><ul>{''.join(f'<li>{one}' for one in facts if one)}</ul></article>"
        for n, (street, *facts) in enumerate(FLATS)
    )
    found = columns_of(f"<main>{cards}</main>")
    assert [list(wanted) for wanted in zip(*FLATS, strict=True) if list(wanted) not in found] == []


def test_a_value_of_one_name_is_one_column_at_any_depth():
    forms = ("<a href=/by><span class=author>{author}</span></a>", "<p><em><b class=author>{author}</b></em></p>")
    cards = "".join(
        f"<div class=card><h3>{{title}}</h3>{forms[n % 2]}<i>${{price}}</i></div>".format(**book)
        for n, book in enumerate(BOOKS)
    )
    assert [book["author"] for book in BOOKS] in columns_of(cards)


def test_a_price_that_the_sample_has_always_the_same_is_a_column_and_a_button_is_not():
    card = "<li><h3>{title}</h3><i class=author>{author}</i><span class=price>$5.00</span><a href=#>Add to basket</a>"
    sale = page(f"<ul>{each(card, BOOKS)}</ul>")
    later = page(f"<ul>{each(card.replace('5.00', '{price}'), BOOKS)}</ul>")
    assert debye.discover(sale).extract(later) == [book | {"price": f"${book['price']}"} for book in BOOKS]


def test_a_list_inside_something_named_like_a_menu_is_found():
    cards = each("<div class=hit><h3>{title}</h3><i class=author>{author}</i><b class=price>{price}</b></div>", BOOKS)
    filler = "".join(f"<noscript></noscript><div hidden>{'Terms of use apply. ' * 20}</div>" for _ in range(3))
    listing = page(f"<div class=nav_redesign>{cards}</div>{filler}")
    assert only(debye.discover(listing).extract(listing), "title", "author", "price") == BOOKS


def test_a_list_is_also_judged_without_the_headings_that_are_marked_up_like_its_records():
    row = "<div class=row><div class=cell>{title}</div><div class=by>{author}</div><div class=price>{price}</div></div>"
    heading = "<div class=row><div class=cell>{}</div></div>"
    listing = page(heading.format("Morning") + each(row, BOOKS[:4]) + heading.format("Evening") + each(row, BOOKS[4:]))
    lists = [one for one in find(sample(listing).site).tables if len(one.owners) >= len(BOOKS)]
    assert [len(one.owners) for one in lists] == [10, 8]
    assert list(lists[1].columns[0].values.values()) == [book["title"] for book in BOOKS]


def test_a_value_is_not_given_again_in_its_brackets():
    listing = page("<ul>" + each("<li><h3>{title}</h3><span>(<i>{author}</i>)</span><b>{price}</b>", BOOKS) + "</ul>")
    assert list(debye.tables(listing)[0].preview[0].values()) == list(BOOKS[0].values())


def test_a_name_on_an_outer_element_is_not_given_to_a_value_of_another_kind():
    card = "<li><div class=title><a href=/{price}>{title}</a></div><div class=title><span>1{n}:05</span></div>"
    listing = page("<ul>" + "".join(card.format(n=n, **book) for n, book in enumerate(BOOKS)) + "</ul>")
    assert debye.tables(listing)[0].preview[0] == {"title": "The Salt Ledger", "time": "10:05", "url": "/9.99"}


def test_a_unit_does_not_name_the_next_value():
    card = "<li><p><b>1{n}:05</b> <small>GMT</small></p><p><a href=/{price}>{title}</a></p><p>{author}</p>"
    listing = page("<ul>" + "".join(card.format(n=n, **book) for n, book in enumerate(BOOKS)) + "</ul>")
    assert [name for name in debye.tables(listing)[0].columns if "gmt" in name] == []
