"""What a user can tell the learner, and what it says back."""

import pytest

import debye
from tests.sites import BOOKS, CARD, book_list, each, only, page

SHOP = page(book_list(), name="shop.html")
WITH_GIFT = page(book_list().replace("</ul>", '<li class="book"><h3>Gift card</h3> <b>$20.00</b></ul>'))


def test_mandatory_column_drops_records_that_lack_it():
    assert debye.learn(WITH_GIFT, BOOKS[0]).extract(WITH_GIFT) == [*BOOKS, {"title": "Gift card", "price": "20.00"}]
    assert debye.learn(WITH_GIFT, BOOKS[0], mandatory="author").extract(WITH_GIFT) == BOOKS


def test_mandatory_inner_column():
    wrapper = debye.learn(WITH_GIFT, {"home": "Home", "books": BOOKS[:2]}, mandatory=["books.author"])
    assert wrapper.extract(WITH_GIFT) == [{"home": "Home", "books": BOOKS}]


def test_unknown_mandatory_column():
    with pytest.raises(debye.ExampleError, match=r"'isbn' cannot be mandatory: .* title, author, price"):
        debye.learn(SHOP, BOOKS[0], mandatory=["isbn"])


def sponsored(books, advert):
    card = CARD.format(title=advert, author="Sponsor", price="1.00").replace('"book"', '"book paid"')
    return page(f"<ul>{each(CARD, books[:2])}{card}{each(CARD, books[2:])}</ul>")


def test_rejection_holds_for_like_records_on_other_pages():
    seen, unseen = sponsored(BOOKS[:5], "Buy Now"), sponsored(BOOKS[4:], "Act Fast")
    assert len(debye.learn(seen, BOOKS[0]).extract(unseen)) == 5
    assert debye.learn(seen, BOOKS[0], reject=[{"title": "Buy Now"}]).extract(unseen) == BOOKS[4:]


def test_rejecting_a_nested_record_means_its_innermost():
    seen = sponsored(BOOKS, "Buy Now")
    wrapper = debye.learn(
        seen, {"home": "Home", "books": BOOKS[:2]}, reject={"home": "Home", "books": [{"title": "Buy Now"}]}
    )
    assert wrapper.extract(seen) == [{"home": "Home", "books": BOOKS}]


def test_rejection_that_is_on_no_page_is_a_doubt():
    (doubt,) = debye.learn(SHOP, BOOKS[0], reject={"title": "No Such Book"}).doubts
    assert doubt.message == 'The rejected record "No Such Book" is on no page. Copy it from the output.'


def test_rejection_that_is_only_part_of_a_record_is_a_doubt():
    (doubt,) = debye.learn(SHOP, BOOKS[0], reject={"title": "Glass"}).doubts
    assert doubt.message == 'The rejected record "Glass" is only part of one that was extracted. Copy it whole.'


@pytest.mark.parametrize(("count", "expected"), [(3, BOOKS[:3]), (9, BOOKS), (1, BOOKS[:1])])
def test_count_chooses_among_rules(count, expected):
    two_lists = page(f"<div id=new>{book_list(BOOKS[:3])}</div><div id=old>{book_list(BOOKS[3:])}</div>")
    assert debye.learn(two_lists, BOOKS[0], count=count).extract(two_lists) == expected


def test_base_gains_a_column_in_its_own_example():
    base = debye.learn(SHOP, only(BOOKS[:1], "title", "price"))
    wrapper = debye.learn(SHOP, only(BOOKS[:1], "title", "author"), base=base)
    assert wrapper.examples == BOOKS[:1]
    assert wrapper.extract(SHOP) == BOOKS


def test_base_gains_a_column_from_another_record():
    wrapper = debye.learn(SHOP, BOOKS[3], base=debye.learn(SHOP, only(BOOKS[:1], "title", "price")))
    assert len(wrapper.examples) == 2
    assert wrapper.extract(SHOP) == BOOKS


def test_base_is_corrected():
    base = debye.learn(SHOP, {**BOOKS[0], "price": "$9.99"}, mandatory="author")
    assert debye.learn(WITH_GIFT, BOOKS[0], base=base).extract(WITH_GIFT) == BOOKS


def test_base_whose_pages_are_not_given():
    with pytest.raises(
        debye.ExampleError, match=r"The wrapper's own example 1, column 'title'.*pages that it was learned"
    ):
        debye.learn(page(book_list(BOOKS[2:])), BOOKS[2], base=debye.learn(SHOP, BOOKS[0]))


def test_missing_value_shows_the_nearest_text():
    with pytest.raises(debye.ExampleError) as error:
        debye.learn(SHOP, {"title": "The Salt Leger", "price": "9.99"})
    assert str(error.value) == (
        "Example 1, column 'title': 'The Salt Leger' is not on shop.html. "
        "The nearest text is 'The Salt Ledger', on shop.html. Copy the value as the page shows it."
    )


def test_value_that_is_only_part_of_a_number_is_a_doubt():
    doubt = debye.learn(SHOP, {"title": "Glass Meadow", "price": "10.4"}).doubts[0]
    assert '"10.4" is on shop.html only as part of "$10.40"' in doubt.message


def test_page_filled_in_by_javascript():
    shell = debye.Page('<body><div id="root"></div><script src="app.js"></script>', name="app.html")
    with pytest.raises(debye.ExampleError, match=r"app\.html has scripts and almost no text.*JavaScript"):
        debye.learn(shell, BOOKS[0])


def test_values_from_two_pages():
    pages = [page(book_list(BOOKS[:1]), name="a"), page(book_list(BOOKS[1:2]), name="b")]
    with pytest.raises(debye.ExampleError, match=r"'10\.40' is on b, but the rest of the record is on a"):
        debye.learn(pages, {**BOOKS[0], "price": "10.40"})


def test_typed_quotes_case_and_spacing_need_not_match():
    titles = page("<ul><li>The Clockmaker’s  Orchard<li>Cafe\u0301 “Nord”<li>Thaw</ul>")
    wrapper = debye.learn(titles, [{"t": "the clockmaker's orchard"}, {"t": 'Café "Nord"'}])
    assert wrapper.extract(titles) == [{"t": "The Clockmaker’s Orchard"}, {"t": "Cafe\u0301 “Nord”"}, {"t": "Thaw"}]
    assert wrapper.doubts == ()


def test_no_doubt_on_a_plain_list():
    assert debye.learn(SHOP, BOOKS[0]).doubts == ()


def test_doubt_names_the_column_page_and_the_example_that_settles_it():
    rows = [("Tea", "3.10", "3.10"), ("Milk", "1.15", "1.15"), ("Rum", "9.00", "7.50"), ("Salt", "0.80", "0.80")]
    prices = page("".join(f"<p><b>{n}</b> <u>{old}</u> <i>{new}</i></p>" for n, old, new in rows), name="prices.html")
    example = {"name": "Tea", "cost": "3.10"}
    (doubt,) = debye.learn(prices, example).doubts
    assert (doubt.column, doubt.page, doubt.record["name"]) == ("cost", "prices.html", "Rum")
    assert set(doubt.choices) == {"9.00", "7.50"}
    for choice in doubt.choices:
        settled = debye.learn(prices, [example, {**doubt.record, "cost": choice}])
        assert settled.doubts == ()
        assert settled.extract(prices)[2] == {"name": "Rum", "cost": choice}


def test_examples_with_no_column_in_common_are_a_doubt():
    rows = [("Rovers", "Mill Lane", "Ashby"), ("Athletic", "The Dell", "Norwood"), ("United", "Kiln Park", "Hove")]
    clubs = page("<table>" + "".join(f"<tr><td>{a}<td>{b}<td>{c}" for a, b, c in rows) + "</table>")
    apart = [{"ground": "Mill Lane"}, {"town": "Norwood"}]
    assert [doubt.message for doubt in debye.learn(clubs, apart).doubts] == [
        "No example shows columns 'ground' and 'town' together, so how they pair up is a guess. "
        "Give both in one record."
    ]
    assert [doubt.column for doubt in debye.learn(clubs, {"clubs": apart}).doubts] == ["clubs.town"]
    settled = debye.learn(clubs, [{"ground": "Mill Lane", "town": "Ashby"}, apart[1]])
    assert settled.extract(clubs) == [{"ground": ground, "town": town} for _, ground, town in rows]
    assert settled.doubts == ()


def test_examples_that_contradict_each_other_are_a_doubt():
    wrapper = debye.learn(SHOP, [BOOKS[0], {**BOOKS[0], "price": None}])
    assert [(doubt.column, doubt.page) for doubt in wrapper.doubts if "does not come back" in doubt.message] == [
        ("price", "shop.html")
    ]


@pytest.mark.parametrize("number", [2, 7])
def test_rejection_costs_no_record_of_the_same_rank_elsewhere(number):
    wrapper = debye.learn(SHOP, BOOKS[0], reject=BOOKS[number])
    assert wrapper.extract(SHOP) == BOOKS[:number] + BOOKS[number + 1 :]
    assert wrapper.doubts == ()
    others = [{**book, "title": f"Not {book['title']}"} for book in BOOKS]
    assert wrapper.extract(page(book_list(others))) == others


def test_count_that_cannot_be_met_is_a_doubt():
    assert [doubt.message[:17] for doubt in debye.learn(SHOP, BOOKS[0], count=500).doubts] == ["The count is 500,"]


def test_two_prices_run_together_are_a_doubt():
    sale = page(book_list().replace("$11.25", "$30.00 $25.00"))
    (doubt,) = debye.learn(sale, BOOKS[0]).doubts
    assert (doubt.column, doubt.record["title"]) == ("price", "Paper Engines")
    assert "30.00 $25.00" in doubt.choices


def test_base_may_be_a_file(tmp_path):
    debye.learn(SHOP, only(BOOKS[:1], "title")).save(tmp_path / "w.json")
    assert debye.learn(SHOP, BOOKS[0], base=tmp_path / "w.json").extract(SHOP) == BOOKS
