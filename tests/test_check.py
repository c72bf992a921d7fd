import json
import random
from pathlib import Path

import pytest

import debye
from debye.checking.odds import chance_of_as_many
from tests.sites import BOOKS, CARD, book_list, each, markup, only, page

OTHERS = [
    {"title": "A Year of Moths", "author": "Lena Okafor", "price": "1,204.50"},
    {"title": "Tide Tables", "author": "Jon Abara", "price": "3.10"},
    {"title": "The Copper Road", "author": "Sana Idris", "price": "18.00"},
    {"title": "Nine Doors", "author": "Per Holm", "price": "6.45"},
    {"title": "Winter Orchard", "author": "Ada Quill", "price": "12.99"},
]
LOGIN = "<h1>Welcome back</h1><form><input name=user><input type=password></form>"


def cards(card, records=OTHERS):
    return page(f"<ul>{each(card, records)}</ul>", name="new")


def table(records, *names):
    cells = "".join(f"<td>{{{name}}}" for name in names)
    return page(f"<table><tr><th>{'<th>'.join(names)}{each('<tr>' + cells, records)}")


def found(report):
    return [(finding.kind, finding.column) for finding in report.findings]


@pytest.mark.parametrize(
    "new",
    [
        cards(CARD),
        cards(f"<div class=new>{CARD}</div>"),
        page("<p>No books match your search.</p>"),
        cards(CARD, OTHERS[:1]),
    ],
    ids=["other data", "harmless redesign", "no results", "one result"],
)
def test_passes(books, new):
    assert books.extract(new) == OTHERS[: len(books.extract(new))]
    assert debye.check(books, new).findings == ()


def test_an_emptied_column(books):
    report = debye.check(books, cards(CARD.replace('<span class="by">{author}</span>', "")))
    assert not report.ok
    assert str(report).splitlines() == [
        "The site has changed: 5 records from 1 page.",
        "- Column 'author' is empty in all 5 records; it was filled in 8 of 8.",
    ]


def test_columns_swapped_with_their_headers():
    wrapper = debye.learn(table(BOOKS, "title", "author", "price"), BOOKS[:2])
    swapped = table(OTHERS, "author", "title", "price")
    assert wrapper.extract(swapped) == OTHERS or found(debye.check(wrapper, swapped)) == [("swapped", "title")]
    pins = {"title": "td:nth-child(1)", "author": "td:nth-child(2)"}
    by_rank = debye.learn(table(BOOKS, "title", "author", "price"), BOOKS[:2], pins=pins)
    assert [(f.kind, f.column, f.other_column) for f in debye.check(by_rank, swapped).findings] == [
        ("swapped", "title", "author")
    ]


def test_values_swapped_in_the_same_markup(books):
    report = debye.check(
        books, cards('<li class="book"><h3>{price}</h3> <span class="by">{author}</span> <b>${title}</b>')
    )
    assert [str(finding) for finding in report.findings] == [
        "Columns 'title' and 'price' seem swapped: title now holds \"1,204.50\", and price now holds \"A Year of Moths\"."
    ]


def test_a_column_that_holds_something_else(books):
    report = debye.check(books, cards(CARD.replace("{author}", "{price}%")))
    assert [str(finding) for finding in report.findings] == [
        'Column \'author\' now holds numbers, such as "1,204.50%", "3.10%"; it held "Ada Quill".'
    ]


@pytest.mark.parametrize(
    "body",
    [
        f"<ul><li class=book>{each(CARD[17:-5], OTHERS)}</ul>",
        f"<ul>{each(CARD, OTHERS[:2])}</ul>{each('<div>' + CARD[17:-5] + '</div>', OTHERS[2:])}",
        each("<p><i>{title}</i> by <u>{author}</u>, now only <s>{price}</s> while our stock lasts", OTHERS * 2),
    ],
    ids=["merged", "some lost", "all lost"],
)
def test_records_merged_or_lost(body, tmp_path):
    rules = {"title": "h3", "author": "span.by"}
    columns = [{"type": "text", "name": [name], "patterns": [{"select": select}]} for name, select in rules.items()]
    records = {"type": "table", "starts": [{"select": "li.book"}], "columns": columns}
    (tmp_path / "w.json").write_text(json.dumps({"format": "debye-wrapper", "version": 1, "records": records}))
    wrapper = debye.load(tmp_path / "w.json").with_profile(page(book_list()))
    assert found(debye.check(wrapper, page(body))) == [("records", "")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (markup(LOGIN), 'asks for a password, so it is probably a login page ("Shop / Welcome back").'),
        ("<title>503 Service Unavailable</title>", 'is probably an error or login page ("503 Service Unavailable").'),
        (markup("<h1>Page not found</h1>"), 'is probably an error or login page ("Shop / Page not found").'),
    ],
)
def test_a_login_or_error_page_among_good_ones(books, content, words):
    report = debye.check(books, [cards(CARD), *[debye.Page(content, name="odd.html")] * 3])
    assert [str(finding) for finding in report.findings] == [f"odd.html {words} The same holds for 2 more."]


def test_a_login_page_on_which_a_rule_finds_something():
    pages = [page(each("<h1>{title}</h1><p class=by>{author}", [book])) for book in BOOKS]
    assert found(debye.check(debye.learn(pages, {"title": "Glass Meadow"}), page(LOGIN))) == [("page", "")]


def test_outliers_are_named_and_do_not_fail_the_check():
    wrapper = debye.learn(page(book_list(BOOKS * 2)), BOOKS[:2])
    odd = [{**BOOKS[0], "price": "ask"}, {**BOOKS[1], "price": "99999.00"}, *BOOKS[2:]]
    report = debye.check(wrapper, page(book_list(odd).replace('<span class="by">Mei Harrow</span>', "")))
    assert report.ok
    assert [(o.record["title"], o.column, o.value, o.reason) for o in report.outliers] == [
        ("The Salt Ledger", "price", "ask", '"ask" is unlike its other values, which are numbers: "9.99", "10.40"'),
        (
            "Glass Meadow",
            "price",
            "99999.00",
            '"99999.00" is far larger than its other values, such as "9.99", "10.40"',
        ),
        ("Paper Engines", "author", None, "is missing, although all 16 sample records had it"),
    ]


def test_the_profile_follows_renamed_and_dropped_columns(books):
    tidy = books.rename({"author": "writer"}).drop("price")
    assert found(debye.check(tidy, cards("<li class=book><h3>{title}</h3>"))) == [("emptied", "writer")]


def test_a_wrapper_with_no_profile_is_checked_against_its_examples(books, tmp_path):
    books.save(tmp_path / "w.json")
    data = json.loads((tmp_path / "w.json").read_bytes())
    del data["profile"]
    (tmp_path / "w.json").write_text(json.dumps(data))
    old = debye.load(tmp_path / "w.json")
    assert debye.check(old, cards(CARD)).ok
    assert found(debye.check(old, cards("<li class=book><h3>{title}</h3><b>$1.00</b>"))) == [("emptied", "author")]
    (tmp_path / "w.json").write_text(json.dumps({**data, "examples": []}))
    with pytest.raises(debye.WrapperError, match="neither a profile nor examples"):
        debye.check(debye.load(tmp_path / "w.json"), cards(CARD))


@pytest.fixture
def changed(shop, books):
    books.save("w.json")
    Path("new.html").write_text(markup(book_list(OTHERS).replace("<b>$", "<i>").replace("</b>", "</i>")))


def test_check_command(changed, run):
    assert run("check", "w.json", "pages").stdout == "The wrapper still fits: 8 records from 2 pages.\n"
    done = run("check", "w.json", "new.html", "--json")
    assert (done.returncode, json.loads(done.stdout)["findings"][0]["column"]) == (3, "price")
    assert run("check", "w.json", "new.html", "--accept").returncode == 0
    assert run("check", "w.json", "new.html").returncode == 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_extract_warns_and_writes(changed, run, jobs):
    done = run("extract", "w.json", "new.html", "--jobs", jobs)
    assert (done.returncode, len(done.stdout.splitlines())) == (3, 5)
    assert done.stderr.splitlines() == [
        "Changed: Column 'price' is empty in all 5 records; it was filled in 8 of 8.",
        "5 records from 1 page; the site has changed.",
    ]


def test_strict_writes_nothing(changed, run):
    Path("out.csv").write_text("earlier")
    for output in ([], ["-o", "out.csv"]):
        done = run("extract", "w.json", "new.html", "--strict", *output)
        assert (done.returncode, done.stdout, Path("out.csv").read_text()) == (1, "", "earlier")
        assert done.stderr.startswith("Error: The site has changed, so no records were taken. Column 'price' is empty")
    assert len(run("extract", "w.json", "pages", "--strict").stdout.splitlines()) == 8


def test_a_change_late_in_a_long_run(books, tmp_path):
    pages = [cards(CARD)] * 1000 + [cards(CARD.replace("<b>${price}</b>", ""))] * 150
    summary = debye.extract_to_file(books, pages, tmp_path / "out.jsonl", report=print)
    assert found(summary) == [("emptied", "price")]


def test_a_wholly_broken_page_among_many(books):
    pages = [cards(CARD)] * 50 + [cards("<li class=book><h3>{title}</h3>")] * 2
    assert [str(finding) for finding in debye.check(books, pages).findings] == [
        "new has records, but none with author, price. The same holds for 1 more."
    ]


def test_a_short_list_in_new_markup_is_not_taken_for_no_results(books):
    assert found(debye.check(books, page(each("<div><i>{title}</i> <u>{author}</u></div>", OTHERS[:4])))) == [
        ("records", "")
    ]


def test_an_error_inside_the_template(books):
    assert found(debye.check(books, page("<h2>Sorry</h2><p>500 Internal Server Error"))) == [("page", "")]


def test_a_column_that_has_become_a_constant():
    wrapper = debye.learn(page(book_list(BOOKS + OTHERS)), BOOKS[0])
    assert found(debye.check(wrapper, cards(CARD.replace("{title}", "Quick View")))) == [("changed", "title")]


def test_a_column_that_is_lost_in_half_the_records_of_one_page():
    wrapper = debye.learn(page(book_list(BOOKS + OTHERS)), BOOKS[0])
    new = page(book_list(BOOKS + OTHERS).replace('<span class="by">', "<!--", 6).replace("</span>", "-->", 6))
    assert [str(finding) for finding in debye.check(wrapper, new).findings] == [
        "Column 'author' is filled in only 7 of 13 records; it was filled in 13 of 13."
    ]


def test_a_new_element_that_the_rule_matches_first():
    def story(*headings):
        return page("".join(f"<h1>{text}</h1>" for text in headings) + "<p>More follows.")

    wrapper = debye.learn(story("The council closes the old bridge"), {"title": "The council closes the old bridge"})
    assert debye.check(wrapper, story("Rovers win at last")).ok
    assert found(debye.check(wrapper, story("Ref 4891-0", "Rovers win at last"))) == [("changed", "title")]


def test_a_column_that_now_holds_the_next_label():
    def facts(book, author):
        return page(f"<h1>{book['title']}</h1><p><i>Author:</i> {author} <i>Printed by:</i> <i>Lee Press</i>")

    wrapper = debye.learn(
        [facts(book, f"<i>{book['author']}</i>") for book in BOOKS[:3]], only(BOOKS[:2], "title", "author")
    )
    assert found(debye.check(wrapper, [facts(book, "") for book in OTHERS[:2]])) == [("changed", "author")]


def test_an_inner_table_that_is_lost_with_most_records():
    shelves = [{"shelf": f"Shelf of {book['author']}", "books": [book, BOOKS[0]]} for book in BOOKS + OTHERS]
    old = page("".join(f"<div><h2>{one['shelf']}</h2>{book_list(one['books'])}</div>" for one in shelves))
    new = page("<div><h2>Shelf of Ada Quill</h2><p>Ask at the desk.</div>")
    assert found(debye.check(debye.learn(old, shelves[1]), new)) == [("emptied", "books")]


def test_one_changed_page_among_many(books, tmp_path):
    pages = [cards(CARD)] * 30 + [cards(CARD.replace("<b>${price}</b>", ""))]
    summary = debye.extract_to_file(books.with_profile(pages[:5]), pages, tmp_path / "out.jsonl", flag_outliers=True)
    assert (summary.findings, summary.flagged) == ((), 5)


def test_flags_in_the_output(changed, run):
    Path("new.html").write_text(markup(book_list([{**BOOKS[0], "price": "ask"}, *BOOKS[1:]])))
    done = run("extract", "w.json", "new.html", "--flag-outliers", "--type", "price=price", "-o", "out.json")
    assert done.stderr.splitlines()[-1] == "8 records from 1 page; 1 value of price not converted; 1 record flagged."
    assert [record.get("_outliers") for record in debye.read_records("out.json")[:2]] == [
        ['price "ask" is unlike its other values, which are numbers: "9.99"'],
        None,
    ]


@pytest.mark.parametrize("seed", range(30))
def test_more_hits_are_never_likelier(seed):
    rng = random.Random(seed)
    trials, pages, then = rng.randint(1, 500), rng.randint(1, 20), rng.randint(1, 500)
    before = rng.randint(0, then), then, rng.randint(1, 20)
    chances = [chance_of_as_many((hits, trials, pages), before, (0.15, 1.5)) for hits in range(0, trials + 1, 7)]
    assert chances[0] == pytest.approx(1)
    assert chances == sorted(chances, reverse=True)


def test_a_run_in_which_no_page_has_a_record():
    wrapper = debye.learn([page(book_list(BOOKS[at : at + 2]), name=str(at)) for at in range(0, 8, 2)], BOOKS[0])
    nothing = [page("<p>No books match your search.</p>", name=str(at)) for at in range(3)]
    assert list(map(str, debye.check(wrapper, nothing).findings)) == [
        "None of the 3 pages has a record; 4 of 4 had some."
    ]
    assert debye.check(wrapper, [*nothing, cards(CARD)]).ok
    assert (
        str(debye.check(wrapper, nothing[0]))
        == "No change is seen, but there was nothing to check: 0 records from 1 page."
    )


def test_renamed_classes_on_a_page_with_less_prose_are_not_taken_for_no_results():
    def manual(prefix, sentences, records):
        frame = "".join(f"<div class={prefix}{part}></div>" for part in ("top", "crumbs", "side", "intro", "foot"))
        rows = each(f"<div class={prefix}row><h3>{{title}}</h3><p class={prefix}cost>{{price}}</p></div>", records)
        prose = "This sentence says something about the books below. " * sentences
        return debye.Page(f"<p>Prev<p>Up<p>Home<p>Next</p>{frame}<p>{prose}</p><section>{rows}</section>")

    wrapper = debye.learn([manual("a-", 60, BOOKS[:4]), manual("a-", 50, BOOKS[4:])], only(BOOKS, "title", "price")[0])
    assert found(debye.check(wrapper, manual("b-", 5, OTHERS))) == [("template", "")]
    assert debye.check(wrapper, manual("a-", 5, [])).ok


def test_a_column_that_few_records_lacked_is_lost_in_half():
    bare = CARD.replace('<span class="by">{author}</span>', "")
    wrapper = debye.learn(page(f"<ul>{each(CARD, BOOKS * 3)}{each(bare, OTHERS[:2])}</ul>"), BOOKS[0])
    assert found(debye.check(wrapper, page(f"<ul>{each(CARD, BOOKS)}{each(bare, BOOKS)}</ul>"))) == [
        ("emptied", "author")
    ]
    assert debye.check(wrapper, page(f"<ul>{each(CARD, BOOKS * 2)}{each(bare, OTHERS[:3])}</ul>")).ok
