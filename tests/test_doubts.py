"""How sure the learner says it is, what it asks, and what the answers do."""

import json
import logging
from pathlib import Path
from random import Random

import pandas as pd
import polars as pl
import pytest

import debye
from tests.kinds import Site
from tests.sites import BOOKS, CARD, book_list, each, markup, only, page

DEMO = Path(__file__).parent.parent / "demo/pages"
SHOP = page(book_list(), name="shop.html")
ROWS = [("Tea", "3.10", "3.10"), ("Milk", "1.15", "1.15"), ("Rum", "9.00", "7.50"), ("Salt", "0.80", "0.80")]
PRICES = "".join(f"<p><b>{name}</b> <u>{old}</u> <i>{new}</i></p>" for name, old, new in ROWS)
TEA = {"name": "Tea", "cost": "3.10"}


# Each guess gives a page, an example, the column that is in doubt, and the records that may be asked about.
def equal_values_in_the_example(site):
    teams = [{"team": site.words(), "a": str(11 + n), "b": str(11 + 3 * n)} for n in site.some()]
    example = {"team": teams[0]["team"], "wins": "11", "losses": "11"}
    return (
        each("<tr><td>{team}<td>{a}<td>{b}", teams).join(["<table>", "</table>"]),
        example,
        "wins",
        [{"team": one["team"]} for one in teams[1:]],
    )


def empty_cell_with_text_in_its_place(site):
    offers = site.offers(6)
    items = list(map(site.offer, offers))
    items[3] = items[3].replace(f"${offers[3]['price']}", f"EUR {offers[3]['price']}")
    return site.listing(items), offers[0], "price", offers[3:4]


def two_values_run_together(site):
    offers = site.offers(6)
    items = list(map(site.offer, offers))
    items[4] = items[4].replace("$", "$300.00 $")
    return site.listing(items), offers[0], "price", offers[4:5]


def record_with_several_values(site):
    offers = site.offers(6)
    items = list(map(site.offer, offers))
    items[2] = items[2].replace(f"<{site.field} ", f"<{site.field} class=cost>$300.00</{site.field}><{site.field} ")
    return site.listing(items), offers[0], "price", offers[2:3]


def records_in_hidden_elements(site):
    offers = site.offers(7)
    items = [site.offer(one).replace(">", " hidden>", n > 4) for n, one in enumerate(offers)]
    return site.listing(items), offers[0], "", offers[5:]


def alike_content_elsewhere(site):
    offers = site.offers(7)
    more = site.listing(map(site.offer, offers[4:]))
    return (
        site.listing(map(site.offer, offers[:4])) + f"<aside><h4>More</h4>{more}</aside>",
        offers[0],
        "",
        offers[4:],
    )


GUESSES = [
    equal_values_in_the_example,
    empty_cell_with_text_in_its_place,
    two_values_run_together,
    record_with_several_values,
    records_in_hidden_elements,
    alike_content_elsewhere,
]


def sureness(wrapper, column):
    return wrapper.confidence.columns[column] if column else wrapper.confidence.records


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("guess", GUESSES)
def test_a_guess_lowers_the_confidence_and_is_asked_about(guess, seed):
    site = Site(Random(seed))
    body, example, column, telling = guess(site)
    wrapper = debye.learn(page(body), example)
    plain = debye.learn(page(site.listing(map(site.offer, offers := site.offers(6)))), offers[0])
    assert plain.doubts == ()
    assert sureness(wrapper, column) < sureness(plain, column and "price")
    doubt = wrapper.doubts[0]
    assert doubt.page == "page"
    assert next(iter(doubt.record.values())) in [next(iter(record.values())) for record in telling]
    assert len(doubt.message) < 200
    assert "{" not in doubt.message


def test_a_column_that_is_the_same_in_every_record_is_less_sure():
    shop = page(f"<ul>{each(CARD.replace('</b>', '</b> <i>In stock</i>'), BOOKS)}</ul>")
    sure = debye.learn(shop, BOOKS[0] | {"stock": "In stock"}).confidence.columns
    assert min(sure, key=sure.get) == "stock"


def test_one_record_from_a_long_list_is_asked_about():
    wrapper = debye.learn(SHOP, BOOKS[0], count=1)
    assert wrapper.extract(SHOP) == BOOKS[:1]
    assert (wrapper.doubts[0].kind, wrapper.doubts[0].record) == ("left out", BOOKS[1])
    assert wrapper.confidence.records < 0.7 < debye.learn(SHOP, BOOKS[0]).confidence.records


def test_every_book_of_the_demo_comes_out_at_once_or_after_one_answer():
    wrapper = debye.learn(DEMO, {"author": "Ada Quill", "title": "The Salt Ledger"})
    if len(wrapper.extract(DEMO)) < 14:
        wrapper = debye.answer(wrapper, wrapper.doubts[0], True)
    assert len(wrapper.extract(DEMO)) == 14


@pytest.mark.parametrize("choice", ["9.00", "7.50"])
def test_an_answer_settles_its_doubt(choice):
    wrapper = debye.learn(prices := page(PRICES), TEA)
    (doubt,) = wrapper.doubts
    assert (doubt.kind, doubt.column, sorted(doubt.choices)) == ("value", "cost", ["7.50", "9.00"])
    settled = debye.answer(wrapper, doubt, choice)
    assert (settled.doubts, settled.extract(prices)[2]) == ((), {"name": "Rum", "cost": choice})
    assert settled.confidence.columns["cost"] > wrapper.confidence.columns["cost"]


def test_the_other_replies():
    wrapper = debye.learn(prices := page(PRICES), TEA)
    doubt, before = wrapper.doubts[0], wrapper.extract(prices)
    assert debye.answer(wrapper, doubt, True).extract(prices) == before
    assert debye.answer(wrapper, doubt, False).extract(prices) == [one for one in before if one["name"] != "Rum"]
    assert debye.answer(wrapper, doubt, None).extract(prices)[2] == {"name": "Rum"}
    assert debye.answer(wrapper, doubt, {"name": "Rum", "cost": "7.50"}).extract(prices)[2]["cost"] == "7.50"


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ({}, "The record has no value"),
        ({"nam": "Rum"}, "no column 'nam'. Did you mean 'name'"),
        (["7.50", "9.00"], "takes one value, not a list"),
        ("70.00", "The answer, column 'cost'"),
    ],
)
def test_a_reply_that_cannot_be_meant_is_refused(reply, words):
    wrapper = debye.learn(page(PRICES), TEA)
    with pytest.raises(debye.ExampleError, match=words):
        debye.answer(wrapper, wrapper.doubts[0], reply)


def test_a_value_of_a_single_inner_record_is_answered():
    wrapper = debye.learn(prices := page(PRICES), {"name": "Tea", "offer": {"cost": "3.10"}})
    assert debye.answer(wrapper, wrapper.doubts[0], "7.50").extract(prices)[2]["offer"] == {"cost": "7.50"}


def test_learning_nothing_new_or_a_needless_repair_leaves_the_questions_as_they_are():
    wrapper = debye.learn(prices := page(PRICES), TEA)
    for again in (debye.learn(prices, base=wrapper), debye.repair(wrapper, prices)):
        assert (again.doubts, again.confidence) == (wrapper.doubts, wrapper.confidence)


def test_an_answer_can_be_undone(shop, run):
    arguments = ["learn", DEMO, "-e", "author=Ada Quill", "-e", "title=The Salt Ledger", "-o"]
    run(*arguments, "plain.json")
    done = run(*arguments, "undone.json", "--ask", input="y\nu\nq\n")
    assert ("6 records added" in done.stderr, debye.load("undone.json")) == (True, debye.load("plain.json"))


def test_an_answer_vouches_for_no_other_doubtful_value():
    rows = [
        (name, old, new, f"{n * n + 21}", f"{n * n + 21 + 9 * (name == 'Rum')}")
        for n, (name, old, new) in enumerate(ROWS)
    ]
    body = "".join("<p><b>{}</b> <q>Bin {}</q> <u>{}</u> <i>{}</i> <s1>{}</s1> <s2>{}</s2></p>".format(row[0], row[0][::-1], *row[1:]) for row in rows)  # fmt: skip
    wrapper = debye.learn(page(body), TEA | {"bin": "aeT", "stock": "21"})
    doubt = next(one for one in wrapper.doubts if one.column == "cost")
    settled = debye.answer(wrapper, doubt, "7.50")
    assert settled.examples[1] == {"name": "Rum", "cost": "7.50", "bin": "muR"}
    assert [one.column for one in settled.doubts] == ["stock"]


def test_an_item_that_is_answered_out_of_a_list_stays_out():
    films = [{"film": book["title"], "cast": [book["author"], f"Kim {book['title'][-4:].title()}"]} for book in BOOKS]
    cast = "<div class=film><h3>{film}</h3><p><a href=/p>{cast[0]}</a> <a href=/p>{cast[1]}</a> {more}</p></div>"
    credits = page("".join(cast.format(**one, more="<a href=/p class=all>Full Cast</a>" * (n % 3 == 1)) for n, one in enumerate(films)))  # fmt: skip
    wrapper = debye.learn(credits, films[0])
    doubt = next(one for one in wrapper.doubts if one.column == "cast")
    assert doubt.choices[0] == [*doubt.choices[1], "Full Cast"]
    assert debye.answer(wrapper, doubt, doubt.choices[1]).extract(credits) == films


def test_a_page_with_no_records_is_asked_about_once():
    other = page(each("<div><i>New {title}</i> <u>Kim {author}</u> <q>1{price}</q></div>", BOOKS), name="other.html")
    wrapper = debye.learn([SHOP, other], BOOKS[0])
    (doubt,) = wrapper.doubts
    assert (doubt.page, doubt.record) == ("other.html", dict.fromkeys(BOOKS[0]))
    with pytest.raises(debye.ExampleError, match="True does not answer this question"):
        debye.answer(wrapper, doubt, True)
    settled = debye.answer(wrapper, doubt, False)
    assert (settled.doubts, debye.learn([SHOP, other], base=settled).doubts) == ((), ())


def test_doubts_are_logged_saved_and_mentioned_once(tmp_path, caplog, job):
    with caplog.at_level(logging.WARNING, "debye"):
        wrapper = debye.learn(prices := page(PRICES), TEA)
        wrapper.extract(prices)
        wrapper.save(tmp_path / "w.json")
        loaded = debye.load(tmp_path / "w.json")
        loaded.extract([prices] * 3)
        loaded.extract(prices)
    words = f"The wrapper has 1 open question, so some records may be wrong. {wrapper.doubts[0]}"
    assert caplog.messages == [words] * 2
    assert (loaded.doubts, loaded.confidence) == (wrapper.doubts, wrapper.confidence)
    assert job([prices] * 3, loaded)[1] == [words]
    with pytest.raises(debye.PageError, match="pages="):
        debye.answer(loaded, loaded.doubts[0], "7.50")
    assert debye.answer(loaded, loaded.doubts[0], "7.50", pages=prices).doubts == ()


def test_doubts_and_confidence_follow_renamed_and_dropped_columns():
    wrapper = debye.learn(page(PRICES), TEA)
    renamed = wrapper.rename({"cost": "price"})
    assert (list(renamed.confidence.columns), renamed.doubts[0].column) == (["name", "price"], "price")
    assert renamed.doubts[0].message.startswith('On page, what is price for "Rum"')
    assert debye.answer(renamed, renamed.doubts[0], "7.50").examples[1] == {"name": "Rum", "price": "7.50"}
    assert wrapper.drop("name").doubts == ()
    assert (wrapper.drop("cost").doubts, list(wrapper.drop("cost").confidence.columns)) == ((), ["name"])


@pytest.fixture
def learn(shop, run):
    Path("p.html").write_text(markup(PRICES))
    return lambda *more, **options: run("learn", "p.html", "-e", "name=Tea", "-e", "cost=3.10", "-o", "w.json", *more, **options)  # fmt: skip


@pytest.mark.parametrize(
    ("typed", "rum", "doubts"),
    [
        ("1\n", {"name": "Rum", "cost": "9.00"}, 0),
        ("n\n2\n", {"name": "Rum", "cost": "7.50"}, 0),
        ("t\n70.00\nT\n7.50\n", {"name": "Rum", "cost": "7.50"}, 0),
        ("a\nq\n", {"name": "Rum"}, None),
        ("x\nq\n", {"name": "Salt", "cost": "0.80"}, None),
        ("s\n", {"name": "Rum", "cost": "9.00"}, 1),
        ("", {"name": "Rum", "cost": "9.00"}, 1),
    ],
    ids=["first choice", "second choice", "typed", "absent", "no record", "skip", "end of input"],
)
def test_asking_in_the_terminal(learn, typed, rum, doubts):
    done = learn("--ask", input=typed)
    assert (done.returncode, '  2  "7.50"' in done.stderr.splitlines()) == (0, True)
    wrapper = debye.load("w.json")
    assert (wrapper.extract("p.html")[2], doubts in (None, len(wrapper.doubts))) == (rum, True)


def test_commands_say_the_doubts_and_keep_their_status(learn, run):
    question = 'On p.html, what is cost for "Rum": "9.00" or "7.50"? Two rules fit the examples, and they differ here.'
    assert learn().stderr.splitlines()[1:3] == [
        f"Unsure: {question}",
        "To answer, run: debye learn PAGES --from w.json --ask -o w.json",
    ]
    done = run("extract", "w.json", "p.html", "p.html")
    assert (done.returncode, done.stderr.count(question)) == (0, 1)
    sure = debye.load("w.json").confidence
    assert run("show", "w.json").stdout.splitlines()[-2:] == [
        f"confidence: the records {sure.records:.0%}, name {sure.columns['name']:.0%}, cost {sure.columns['cost']:.0%}",
        f"unsure: {question}",
    ]
    assert run("learn", "p.html", "--from", "w.json", "--ask", "-o", "w.json", input="2\n").returncode == 0
    assert run("extract", "w.json", "p.html").stderr == "4 records from 1 page.\n"


def test_json_for_programs(learn):
    report, wrapper = json.loads(learn("--json", "--type", "cost=price").stdout), debye.load("w.json")
    assert report["confidence"] == {"records": wrapper.confidence.records, "columns": wrapper.confidence.columns}
    assert [(one["record"], one["choices"]) for one in report["questions"]] == [
        ({"name": "Rum", "cost": "9.00"}, ["9.00", "7.50"])
    ]
    assert (report["preview"]["records"], report["preview"]["first"][0]) == (4, {"name": "Tea", "cost": 3.1})
    assert [(one["name"], one["filled"], one["distinct"]) for one in report["preview"]["columns"]] == [
        ("name", 4, 4),
        ("cost", 4, 4),
    ]


def test_the_preview_shows_the_record_least_like_the_examples(shop, run):
    Path("p.html").write_text(markup(book_list([*BOOKS * 3, {**BOOKS[0], "title": "404", "price": "ask us"}, *BOOKS])))
    arguments = ["learn", "p.html", "--examples", "examples.json"]
    assert json.loads(run(*arguments, "--json").stdout)["preview"]["unlike"][0]["price"] == "ask us"
    assert "ask us" in run(*arguments).stdout.partition("Least like the examples:")[2]


def test_a_notebook_shows_the_preview_with_page_text_as_text(tmp_path):
    wrapper = debye.learn(page(PRICES.replace("Rum", "&lt;img src=x&gt;")), TEA)
    shown = wrapper._repr_html_()
    assert ("<img" in shown, shown.count("&lt;img src=x&gt;") > 1) == (False, True)
    assert f"<td>cost</td><td>100%</td><td>4</td><td>{wrapper.confidence.columns['cost']:.0%}</td>" in shown
    wrapper.save(tmp_path / "w.json")
    assert "<b>Examples;" in debye.load(tmp_path / "w.json")._repr_html_()


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_data_frame_serves_as_examples(frame):
    examples = frame({"title": ["Glass Meadow", "Below the Dike", "Seven Ferries"], "price": [10.4, 16.0, None]})
    wrapper = debye.learn(SHOP, examples, reject=frame({"title": ["Harmattan Post"]}))
    assert wrapper.extract(SHOP) == only(BOOKS[:-1], "title", "price")
    nested = frame({"author": ["Ada Quill"] * 2, "books.title": ["The Salt Ledger", "Nine Winters North"]})
    assert debye.learn(DEMO, nested).extract(DEMO)[-1] == {
        "author": "Piet van Lune",
        "books": [{"title": "Below the Dike"}],
    }


def test_the_named_index_of_a_frame_is_a_column():
    assert debye.learn(SHOP, pd.DataFrame(BOOKS[:1]).set_index("title")).extract(SHOP) == BOOKS


def test_a_correction_says_what_else_changed():
    rows = [*ROWS, ("Oil", "4.40", "3.90"), ("Jam", "2.20", "2.00"), ("Figs", "6.00", "5.10")]
    prices = page("".join(f"<p><b>{name}</b> <u>{old}</u> <i>{new}</i></p>" for name, old, new in rows))
    wrapper = debye.learn(prices, [TEA, {"name": "Rum", "cost": "9.00"}])
    assert debye.learn(prices, {"name": "Rum", "cost": "7.50"}, base=wrapper).revision == (
        '3 records changed in cost: "4.40" to "3.90"; "2.20" to "2.00"; …',
        "The rule for cost was replaced. It was: the text of `u`.",
    )
    assert debye.learn(prices, {"name": "Oil", "cost": "4.40"}, base=wrapper).revision == ("No other record changed.",)


def test_a_rejection_says_which_other_records_went():
    shop = page(book_list(BOOKS[:5]) + book_list(BOOKS[5:]).replace('"book"', '"book paid"'))
    revised = debye.learn(shop, reject=BOOKS[5], base=debye.learn(shop, BOOKS[0]))
    assert (
        revised.revision[0]
        == '2 records removed: "Rain on the Plata" / "Tomas Vereda"; "Harmattan Post" / "Obi Marsh".'
    )


def test_a_rule_edited_by_hand_is_kept_where_it_fits_and_named_where_it_goes(shop, run):
    run("learn", "pages", "--examples", "examples.json", "-o", "w.json")
    data = json.loads(Path("w.json").read_bytes())
    data["records"]["columns"][0]["patterns"] = [{"select": "ul > li > h3"}]
    data["records"]["columns"][1]["patterns"] = [{"select": "li:first-child span"}]
    Path("w.json").write_text(json.dumps(data))
    done = run(
        "learn", "pages", "--from", "w.json", "-e", "title=Glass Meadow", "-e", "author=Ines Kaltenbach", "-o", "w.json"
    )
    assert [line for line in done.stderr.splitlines() if "replaced" in line] == [
        "The rule for author was replaced. It was: the text of `li:first-child span`."
    ]
    assert "title: the text of `ul > li > h3`" in debye.load("w.json").describe()


def test_an_answer_about_a_record_leaves_its_empty_cells_in_doubt():
    def price(number, book):
        plain = f"<span class=amount>${book['price']}</span>"
        return plain if number % 4 else f"<del><span class=amount>$1{book['price']}</span></del> <ins>{plain}</ins>"

    cards = (f"<li><h3>{b['title']}</h3><i>{b['author']}</i><p class=price>{price(n, b)}" for n, b in enumerate(BOOKS))
    shop, (first, second, *_) = page(f"<ul>{''.join(cards)}</ul>"), BOOKS
    shown = {"title": first["title"], "author": first["author"], "was": "$19.99", "price": "$9.99"}
    wrapper = debye.learn(shop, [shown, {"title": second["title"], "author": second["author"]}])
    asked = {doubt.column: doubt.choices for doubt in wrapper.doubts}
    assert "price" not in wrapper.extract(shop)[1]
    assert asked["price"][0] is None
    assert asked["price"][1] in [f"${book['price']}" for book in BOOKS]
