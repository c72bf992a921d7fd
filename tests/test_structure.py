import json
import random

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


RIDERS = {
    "Alpha Wheels": {"1": "Ann Reed", "2": "Bo Lund", "3": "Cy Park"},
    "Beta Spokes": {"11": "Di Moss", "12": "Ed Shaw"},
    "Gamma Gears": {"21": "Flo Hart", "22": "Gus Vane", "23": "Hal Roth"},
}
TEAMS = [{"team": team, "items": [{"bib": b, "name": n} for b, n in own.items()]} for team, own in RIDERS.items()]


def teams_as(team, rider):
    return "".join(team.format(one["team"], each(rider, one["items"])) for one in TEAMS)


START_LISTS = {
    "html": page(teams_as("<div class=team><h3>{}</h3><ul>{}</ul></div>", "<li><span>{bib}</span> <a>{name}</a>")),
    "json": debye.Page(json.dumps({"teams": TEAMS})),
    "script": page(f"<script>var teams = {json.dumps(TEAMS)}</script>"),
    "xml": debye.Page(
        '<?xml version="1.0"?><race>'
        + teams_as("<team><title>{}</title>{}</team>", '<rider bib="{bib}"><name>{name}</name></rider>')
        + "</race>"
    ),
    "text": debye.Page(teams_as("Team {}\n{}", "  {bib:>3}  {name}\n")),
}


@pytest.mark.parametrize("syntax", START_LISTS)
def test_neighbours_in_different_records_are_not_paired(syntax):
    """Each name is followed directly by a given number, which is the next rider's."""
    wrapper = debye.structure(START_LISTS[syntax], {"bib": ["2", "12"], "name": ["Ann Reed", "Di Moss"]})
    assert wrapper.extract(START_LISTS[syntax]) == [rider for team in TEAMS for rider in team["items"]]
    assert wrapper.doubts == ()


@pytest.mark.parametrize("seed", range(30))
def test_any_values_of_the_columns_give_the_true_records(seed):
    rng, start_list = random.Random(seed), list(START_LISTS.values())[seed % len(START_LISTS)]
    riders = [rider for team in TEAMS for rider in team["items"]]
    columns = {"team": list(RIDERS), **by_column(riders)}
    wrapper = debye.structure(start_list, {name: rng.sample(own, rng.randint(1, 3)) for name, own in columns.items()})
    assert wrapper.extract(start_list) == TEAMS
    for example in wrapper.examples:
        for rider in example.get("items", ()):
            assert any(rider.items() <= true.items() for true in riders)


def test_a_heading_among_the_items_opens_their_group():
    groups = [
        {"part": ["2 eggs", "1 cup flour"]},
        {"group": "Sauce", "part": ["1 onion", "3 tomatoes", "Salt"]},
        {"group": "Topping", "part": ["Basil", "Cheese"]},
    ]
    items = (
        each("<li class=group>{group}", [own] * ("group" in own)) + "".join(f"<li class=part>{p}" for p in own["part"])
        for own in groups
    )
    recipe = page(f"<h1>Pasta</h1><ul>{''.join(items)}</ul>")
    values = {"dish": "Pasta", "group": "Sauce", "part": ["1 onion", "2 eggs", "Salt", "1 cup flour"]}
    assert debye.structure(recipe, values).extract(recipe) == [{"dish": "Pasta", "items": groups}]


def members_table(team_cell):
    rows = (
        f"<tr><td>{'' if at else team_cell.format(team['team'])}<td>{rider['bib']}<td>{rider['name']}"
        for team in TEAMS
        for at, rider in enumerate(team["items"])
    )
    return page(f"<table><tr><th>Team<th>No.<th>Rider{''.join(rows)}</table>")


MEMBERS = {"team": ["Beta Spokes", "Alpha Wheels"], **by_column(TEAMS[0]["items"][:2] + TEAMS[1]["items"])}


def test_a_first_cell_with_blank_ones_below_is_an_outer_value():
    table = members_table("<strong>{}</strong>")
    assert debye.structure(table, MEMBERS).extract(table) == TEAMS


def test_a_guess_that_needs_a_rule_for_each_record_is_given_up():
    """Only their ranks tell the rows that open a team, so to nest them would lose the third team."""
    wrapper = debye.structure(table := members_table("{}"), MEMBERS)
    assert wrapper.doubts[0].message == (
        "The values were taken to nest as (team: text, bib: text, name: text), but they may be meant as "
        "(team: text, items: (bib: text, name: text)). If so, give a record of that form to `learn`."
    )
    assert wrapper.extract(table) == [
        ({} if at else {"team": team["team"]}) | rider for team in TEAMS for at, rider in enumerate(team["items"])
    ]


def test_the_pages_are_prepared_as_for_examples():
    rates = debye.Page(json.dumps({"EUR": {"rate": 1.1}, "GBP": {"rate": 1.3}, "JPY": {"rate": 0.01}}))
    assert debye.structure(rates, {"code": "EUR", "rate": "1.3"}).extract(rates) == [
        {"code": "EUR", "rate": "1.1"},
        {"code": "GBP", "rate": "1.3"},
        {"code": "JPY", "rate": "0.01"},
    ]
    commented = page(f"<div class=list><!--{book_list()}--></div>")
    assert debye.structure(commented, by_column(BOOKS[:2])).extract(commented) == BOOKS


def test_a_value_that_ends_in_no_record_is_a_doubt():
    shop = page(f"<h1>Closed on Sundays</h1>{book_list()}<p>Gift wrap: 2.50")
    wrapper = debye.structure(shop, by_column(only(BOOKS[:3], "title", "price")) | {"price": ["9.99", "10.40", "2.50"]})
    assert wrapper.extract(shop) == only(BOOKS, "title", "price")
    assert "the value \"2.50\" of column 'price' is in no record" in wrapper.doubts[0].message


def test_an_optional_value_of_an_earlier_record_is_no_heading():
    books = only(BOOKS, "title", "price")
    books[::3] = [book | {"note": f"Signed in {year}"} for year, book in enumerate(books[::3], 2000)]
    notes = (f"<em>{book['note']}</em>" if "note" in book else "" for book in books)
    shop = page(
        "".join(
            each(f"<div class=book>{n}<h3>{{title}}</h3><b>{{price}}</b></div>", [b])
            for n, b in zip(notes, books, strict=True)
        )
    )
    values = {"note": "Signed in 2000", **by_column(books[1:3])}
    assert debye.structure(shop, values).extract(shop) == books


def test_a_second_link_that_each_record_has_makes_no_inner_table():
    row = "<tr><td>{title}<td><a href=/view/{price}>{author}</a> <a href=/pdf/{price}.pdf><img src=/pdf.gif></a>"
    listing = page(f"<table>{each(row, BOOKS)}</table>")
    wanted = [{"title": b["title"], "author": b["author"], "file": f"/pdf/{b['price']}.pdf"} for b in BOOKS]
    wrapper = debye.structure(listing, by_column(wanted[:3]))
    assert (wrapper.extract(listing), wrapper.doubts) == (wanted, ())


def test_a_neighbour_that_most_records_have_makes_no_list():
    wanted = [{"title": book["title"], "posted": f"{at + 2} weeks ago"} for at, book in enumerate(BOOKS)]
    views = ["" if at == 5 else f"<li>{at + 1},{at}17 views</li>" for at in range(len(wanted))]
    card = "<div class=video><h3>{title}</h3><ul><li>{posted}</li>"
    listing = page("".join(f"{each(card, [one])}{count}</ul></div>" for one, count in zip(wanted, views, strict=True)))
    assert debye.structure(listing, by_column(wanted[:2])).extract(listing) == wanted


def test_first_items_of_lists_of_many_lengths_stand_for_the_lists():
    words = ["sea", "salt", "winter", "north", "iron"]
    wanted = [{"title": b["title"], "tags": [f"{w}-{at}" for w in words[: 2 + at % 4]]} for at, b in enumerate(BOOKS)]
    tags = ("".join(f"<li>{tag}</li>" for tag in book["tags"]) for book in wanted)
    shop = page("".join(f"<div><h3>{b['title']}</h3><ul>{own}</ul></div>" for b, own in zip(wanted, tags, strict=True)))
    values = {"title": [book["title"] for book in wanted[:3]], "tags": [book["tags"][0] for book in wanted[:3]]}
    assert debye.structure(shop, values).extract(shop) == wanted


def test_a_value_that_is_cut_in_two_ways_makes_no_list():
    wanted = [{"title": book["title"], "price": book["price"]} for book in BOOKS]
    plain = "<div class=row><div class=name>{title}</div><b>{price}</b></div>"
    linked = "<div class=row><div class=name><a href=/b>{title}</a> <small>In stock</small></div><b>{price}</b></div>"
    shop = page("".join(each(linked if at else plain, [book]) for at, book in enumerate(wanted)))
    assert debye.structure(shop, by_column(wanted[:3])).extract(shop) == wanted


def test_a_value_given_for_each_record_is_theirs_and_not_the_menus():
    wanted = [{"time": f"{hour:02}:30", "category": "Music" if hour < 16 else "Film"} for hour in range(20)]
    menu = "".join(f"<li><a class=category href=/{name}>{name}</a>" for name in ("News", "Sport", "Music", "Series"))
    show = "<div class=show><div><b>{time}</b></div><div><h3>A show</h3><p><i>{category} (90')</i></p></div></div>"
    listing = page(f"<ul>{menu}</ul>{each(show, wanted)}")
    assert debye.structure(listing, by_column(wanted[:3])).extract(listing) == wanted
