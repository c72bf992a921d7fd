"""What the user says is a constraint, and a true example spoils nothing. Seeded over invented sites."""

from random import Random

import pytest

import debye
from tests.kinds import KINDS, Site, draw
from tests.sites import BOOKS, book_list, page

DRAWS = [(name, seed) for name in KINDS for seed in (200, 201)]
# With no column of its own left, a record is none.
WIDER = [(name, seed) for name, seed in DRAWS if not name.startswith(("one_column", "cell_stands"))]


def learned(name, seed):
    drawn = draw(name, seed)
    pages = [debye.Page(drawn.seen.text, name="seen"), debye.Page(drawn.unseen.text, name="unseen")]
    return pages, drawn, debye.learn(pages[0], drawn.examples, reject=drawn.reject, count=drawn.count)


def without(records, column):
    return [own for record in records if (own := {name: value for name, value in record.items() if name != column})]


@pytest.mark.parametrize(("name", "seed"), DRAWS)
def test_confirming_a_record_changes_no_value(name, seed):
    pages, drawn, wrapper = learned(name, seed)
    confirmed = Random(seed).choice(wrapper.extract(pages[0]))
    assert debye.learn(pages[0], confirmed, base=wrapper).extract(pages) == wrapper.extract(pages)
    afresh = debye.learn(pages[0], [*drawn.examples, confirmed], reject=drawn.reject, count=drawn.count)
    assert afresh.extract(pages[0]) == wrapper.extract(pages[0])


@pytest.mark.parametrize(("name", "seed"), WIDER)
def test_removing_a_column_and_adding_it_again_changes_no_other_value(name, seed):
    pages, drawn, wrapper = learned(name, seed)
    column = list(drawn.examples[0])[-1]
    narrower = debye.learn(pages[0], base=wrapper.drop(column))
    assert narrower.extract(pages) == without(wrapper.extract(pages), column)
    wider = debye.learn(pages[0], drawn.examples, base=narrower)
    assert without(wider.extract(pages), column) == narrower.extract(pages)
    assert wider.extract(pages[0]) == drawn.seen.records


@pytest.mark.parametrize("adds", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_rejecting_an_ordinary_row_drops_that_row_alone(seed, adds):
    site = Site(Random(seed))
    rows = [{"name": f"Blue {site.words()}", "price": site.price()} for _ in range(104)]
    rows[0]["name"], unwanted = site.words(), site.rng.choice(rows[1:])
    shop = debye.Page(site.page(site.listing(map(site.offer, rows)), rows).text)
    wrapper = debye.learn(
        shop, () if adds else rows[0], reject=unwanted, base=debye.learn(shop, rows[0]) if adds else None
    )
    assert wrapper.extract(shop) == [row for row in rows if row is not unwanted]


@pytest.mark.parametrize(
    "name", ["suggestions_follow_the_results", "hidden_panes_hold_like_tables", "advertisement_is_rejected"]
)
@pytest.mark.parametrize("seed", range(300, 306))
def test_a_later_rejection_drops_the_whole_section(name, seed):
    seen, unseen, examples, reject, _ = draw(name, seed)
    wrapper = debye.learn(debye.Page(seen.text), reject=reject, base=debye.learn(debye.Page(seen.text), examples))
    assert wrapper.extract([debye.Page(seen.text), debye.Page(unseen.text)]) == seen.records + unseen.records


@pytest.mark.parametrize("seed", range(12))
def test_any_examples_come_back_or_are_named(seed):
    """Values from different records, which no sensible rule gives."""
    rng, shop = Random(seed), page(book_list())
    examples = [{name: rng.choice(BOOKS)[name] for name in BOOKS[0]} for _ in range(2)]
    wrapper = debye.learn(shop, examples)
    lost = [f"Example {n} does" for n, example in enumerate(examples, 1) if example not in wrapper.extract(shop)]
    assert sorted({doubt.message[:14] for doubt in wrapper.doubts if "does not come back" in doubt.message}) == lost


@pytest.mark.parametrize("book", [0, 2])
def test_an_inner_column_that_a_correction_leaves_out_is_kept(book):
    shelves = [{"shelf": "Sea", "books": BOOKS[:4]}, {"shelf": "Travel", "books": BOOKS[4:]}]
    shop = page("".join(f"<section><h2>{own['shelf']}</h2>{book_list(own['books'])}</section>" for own in shelves))
    base = debye.learn(shop, {"shelf": "Sea", "books": BOOKS[:2]})
    corrected = {"title": BOOKS[book]["title"], "price": f"${BOOKS[book]['price']}"}
    wrapper = debye.learn(shop, {"shelf": "Sea", "books": [corrected]}, base=base)
    assert wrapper.extract(shop) == [
        {**own, "books": [{**one, "price": f"${one['price']}"} for one in own["books"]]} for own in shelves
    ]
    assert wrapper.describe().splitlines()[0] == base.describe().splitlines()[0]
