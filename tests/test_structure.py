import json

import pytest

import debye
from tests.sites import BOOKS, book_list, each, only, page

SHELVES = [{"shelf": "Sea stories", "items": BOOKS[:3]}, {"shelf": "Travel", "items": BOOKS[3:5]}]
OTHER_SHELVES = [{"shelf": "History", "items": BOOKS[5:6]}, {"shelf": "Letters", "items": BOOKS[6:]}]


def shelves(records):
    return page("".join(f"<h2>{shelf['shelf']}</h2>{book_list(shelf['items'])}" for shelf in records))


def by_column(records):
    return {name: [record[name] for record in reversed(records)] for name in records[0]}


def test_values_of_whole_records():
    assert debye.structure(page(book_list(BOOKS[:5])), by_column(BOOKS[:3])).extract(page(book_list())) == BOOKS


@pytest.mark.parametrize(
    "values",
    [
        {"shelf": ["Travel", "Sea stories"], **by_column([BOOKS[0], BOOKS[1], BOOKS[3], BOOKS[4]])},
        {"shelf": "Travel", "title": "Glass Meadow", "author": "Obi Marsh", "price": "9.99"},
        {
            "shelf": ["Travel"],
            "title": ["Glass Meadow", "The Long Thaw"],
            "author": ["Obi Marsh", "Mei Harrow"],
            "price": ["9.99"],
        },
    ],
    ids=["whole records", "one each", "from different records"],
)
def test_nesting_is_found(values):
    assert debye.structure(shelves(SHELVES), values).extract(shelves(OTHER_SHELVES)) == OTHER_SHELVES


def test_one_record_on_each_page():
    pages = [page(each("<h1>{title}</h1><p>Price: <b>{price}</b>", [book])) for book in BOOKS]
    wrapper = debye.structure(pages[:4], {"title": ["Glass Meadow", "Paper Engines"], "price": ["9.99"]})
    assert wrapper.extract(pages[4:]) == only(BOOKS[4:], "title", "price")


def test_a_cell_that_spans_rows_is_an_outer_value():
    def table(records):
        rows = (
            f"<tr><td rowspan={len(r['items'])}>{r['shelf']}" + each("<tr><td>{title}<td>{price}", r["items"])[4:]
            for r in records
        )
        return page(f"<table>{''.join(rows)}</table>")

    values = {"shelf": ["Travel", "Sea stories"], **by_column(only(BOOKS[:5], "title", "price"))}
    assert debye.structure(table(SHELVES), values).extract(table(OTHER_SHELVES)) == [
        {**shelf, "items": only(shelf["items"], "title", "price")} for shelf in OTHER_SHELVES
    ]


def test_the_wrapper_can_be_refined():
    wrapper = debye.structure(page(book_list()), {"title": ["Glass Meadow", "Paper Engines"]})
    refined = debye.learn(page(book_list()), only(BOOKS[1:2], "title", "price"), base=wrapper)
    assert refined.extract(page(book_list())) == only(BOOKS, "title", "price")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "There are no values"),
        ({"title": ["Glass Meadow"], "price": []}, "The column 'price' has no value"),
        ({"title": ["Glass Medow"]}, "'Glass Medow' is not on page. The nearest text is 'Glass Meadow'"),
        ({"n": list(range(301))}, "more than 300 values"),
    ],
)
def test_bad_values(values, message):
    with pytest.raises(debye.ExampleError, match=message):
        debye.structure(page(book_list()), values)


def test_command_with_a_ragged_spreadsheet(shop, run):
    (shop / "v.csv").write_text("title;price\nPaper Engines;9.99\nGlass Meadow;\n")
    done = run("structure", "pages", "--values", "v.csv", "-e", "author=Ada Quill", "-o", "w.json")
    assert (done.returncode, done.stderr) == (0, "8 records from 2 pages.\nSaved w.json.\n")
    assert json.loads(run("extract", "w.json", "pages", "--format", "json").stdout) == BOOKS
    assert run("structure", "pages").returncode == 2


def test_small_numbers_go_to_the_table_column_that_has_them_all():
    rows = [("Comet", 1, 3, 2), ("Drift", 2, 1, 4), ("Ember", 3, 4, 1), ("Fable", 4, 2, 3), ("Gale", 5, 6, 5)]
    records = [dict(zip(("horse", "a", "b", "c"), map(str, row), strict=True)) for row in rows]
    race = page("<table>" + each("<tr><td>{a}<td>{b}<td>{horse}<td>{c}", records))
    assert debye.structure(race, by_column(records[:3])).extract(race) == records


def test_lists_side_by_side_are_one_table():
    bets = [
        ("Win", ["7"], ["280"]),
        ("Place", ["6", "8"], ["170", "140"]),
        ("Wide", ["3", "5", "9"], ["31", "52", "96"]),
    ]
    rows = "".join(f"<tr><th>{bet}<td>{'<br>'.join(horses)}<td>{'<br>'.join(pays)}" for bet, horses, pays in bets)
    values = {"bet": ["Win", "Place"], "horse": ["8", "7", "6"], "pays": ["140", "280", "170"]}
    assert debye.structure(page(f"<table>{rows}"), values).extract(page(f"<table>{rows}"))[2] == {
        "bet": "Wide",
        "items_2": [{"horse": "3", "pays": "31"}, {"horse": "5", "pays": "52"}, {"horse": "9", "pays": "96"}],
    }
