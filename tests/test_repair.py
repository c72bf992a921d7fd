import json
import os
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest

import debye
from tests.sites import BOOKS, CARD, book_list, each, markup, only, page
from tests.test_check import LOGIN, OTHERS, table

TILE = "<div class=tile><p class=cost>${price}</p><div><a href=#>{title}</a></div><em>{author}</em><s>Free delivery</s></div>"
REPRICED = [{**book, "price": f"{Decimal(book['price']) + n % 2}"} for n, book in enumerate(BOOKS)]


def tiles(records, tile=TILE):
    return page(f"<section>{each(tile, records)}</section>")


def states(wrapper):
    return {repair.column: (repair.state, repair.confidence) for repair in wrapper.repairs}


def test_known_records_are_found_although_prices_changed(books):
    repaired = debye.repair(books, tiles(REPRICED[2:] + OTHERS[:2]), BOOKS)
    assert repaired.extract(tiles(OTHERS)) == OTHERS
    assert states(repaired) == dict.fromkeys(BOOKS[0], ("repaired", "high")) | {"price": ("repaired", "medium")}
    assert debye.check(repaired, tiles(OTHERS)).ok


def test_known_words_count_although_the_signs_between_them_changed():
    known = [book | {"author": book["author"].replace(" ", ", ")} for book in BOOKS]
    wrapper = debye.learn(page(book_list(known)), known[0])
    assert debye.repair(wrapper, page(book_list(BOOKS)), known).extract(page(book_list(BOOKS))) == BOOKS


def test_a_rule_that_passes_the_check_is_not_dropped_for_its_values_look():
    def story(title, topics):
        return page(f"<h1>{title}</h1><ul class=topics><li>{'<li>'.join(topics)}</ul>"), {
            "title": title,
            "topics": topics,
        }

    new, record = story("Rovers win", ["Football, and other games (abroad)", "12 points"])
    repaired = debye.repair(debye.learn(*story("Tide turns", ["SEA", "SKY"])), new)
    assert (repaired.extract(new), states(repaired)["topics"]) == ([record], ("kept", "low"))


def test_new_cuts_are_learned(books):
    line = "<p class=entry><span>{title} / {author}</span> <i>USD {price} each</i>"
    assert debye.repair(books, tiles(BOOKS, line), BOOKS).extract(tiles(OTHERS, line)) == OTHERS


def test_with_no_known_record_on_the_pages_it_goes_by_shapes(books):
    repaired = debye.repair(books, tiles(OTHERS), BOOKS)
    assert repaired.extract(tiles(BOOKS)) == BOOKS
    assert states(repaired)["title"] == ("repaired", "medium")


def test_with_no_known_record_on_the_pages_it_goes_by_labels():
    def old(book):
        return page(each("<h1>{title}</h1><table><tr><th>Author:<td>{author}<tr><th>Price:<td>{price}", [book]))

    def new(book):
        rows = "<dt>Price<dd>{price}<dt>Postage<dd>2.{price:.1}0<dt>Translator<dd>Kim {title:.4}<dt>Author<dd>{author}"
        return page(each("<h1>{title}</h1><dl>" + rows + "</dl>", [book]))

    wrapper = debye.learn(list(map(old, BOOKS)), BOOKS[:2])
    assert debye.repair(wrapper, list(map(new, OTHERS[:4]))).extract(list(map(new, BOOKS))) == BOOKS


@pytest.mark.parametrize("records", [BOOKS, OTHERS], ids=["known", "unknown"])
def test_a_column_that_is_gone_is_not_filled_with_something_else(records):
    card = CARD.replace("</b>", "</b> <span class=shop>Shop {title:.3}</span>")
    wrapper = debye.learn(page(f"<ul>{each(card, BOOKS)}</ul>"), BOOKS[:2], mandatory="author")
    new = page(f"<ul>{each(re.sub('<span class=.by.*?span>', '', card), records)}</ul>")
    repaired = debye.repair(wrapper, new, BOOKS)
    assert repaired.extract(new) == only(records, "title", "price")
    assert str(repaired.repairs[1]).startswith("author: this column is gone")
    assert debye.check(repaired, new).ok


def test_swapped_columns_are_put_back():
    wrapper = debye.discover(table(BOOKS, "title", "author", "price"))
    swapped = table(OTHERS, "author", "title", "price")
    assert debye.repair(wrapper, swapped).extract(swapped) == OTHERS


def test_a_sound_wrapper_keeps_its_rules_and_an_optional_column_that_the_pages_lack():
    badged = book_list().replace("</b>", "</b> <i>Signed</i>", 2)
    wrapper = debye.learn(page(badged), [{**BOOKS[0], "note": "Signed"}, {**BOOKS[3], "note": None}])
    repaired = debye.repair(wrapper, page(book_list(OTHERS)), BOOKS)
    assert [repair.state for repair in repaired.repairs] == ["kept", "kept", "kept", "unseen"]
    assert repaired.extract(page(badged)) == wrapper.extract(page(badged))


SHELVES = [{"shelf": "Sea stories", "books": BOOKS[:3]}, {"shelf": "Travel writing", "books": BOOKS[3:]}]
OTHER_SHELVES = [{"shelf": "Natural history", "books": OTHERS[:2]}, {"shelf": "Old letters", "books": OTHERS[2:]}]


def boxes(shelves):
    return page("".join(f"<div class=box><header>{s['shelf']}</header>{each(TILE, s['books'])}</div>" for s in shelves))


def test_nested_records_keep_their_scheme_and_types():
    old = page("".join(f"<h2>{shelf['shelf']}</h2>{book_list(shelf['books'])}" for shelf in SHELVES))
    wrapper = debye.learn(old, SHELVES[0], types={"books.price": "price"})
    repaired = debye.repair(wrapper, boxes(SHELVES), wrapper.extract(old))
    assert repaired.types == {"books.price": "price"}
    assert repaired.with_types({"books.price": "text"}).extract(boxes(OTHER_SHELVES)) == OTHER_SHELVES


def test_values_that_moved_into_a_script(books):
    def app(records):
        return page(f"<script type=application/json>{json.dumps({'items': records})}</script>")

    assert debye.repair(books, app(BOOKS), BOOKS).extract(app(OTHERS)) == OTHERS


def test_the_repaired_wrapper_can_be_refined(books):
    repaired = debye.repair(books, tiles(BOOKS), BOOKS)
    refined = debye.learn(tiles(BOOKS), {**repaired.examples[0], "note": "Free delivery"}, base=repaired)
    assert refined.extract(tiles(OTHERS)) == [{**book, "note": "Free delivery"} for book in OTHERS]


def test_a_column_is_not_taken_from_one_that_stood_beside_it():
    def detail(book, *labels):
        rows = "".join(f"<dt>{label}<dd>{n + 1}{book['price']}" for n, label in enumerate(labels))
        return page(f"<h1>{book['title']}</h1><dl>{rows}</dl>")

    pages = [detail(book, "Price", "List price") for book in BOOKS]
    wrapper = debye.learn(pages, [{"title": book["title"], "price": f"1{book['price']}"} for book in BOOKS[:2]])
    assert states(debye.repair(wrapper, [detail(book, "List price") for book in OTHERS]))["price"][0] == "gone"


def test_changed_pages_late_among_unchanged_ones(books):
    new = page(book_list(OTHERS).replace("span", "em").replace('"by"', '"writer"'))
    repaired = debye.repair(books, [page(book_list())] * 220 + [new] * 6, BOOKS)
    assert repaired.extract([page(book_list()), new]) == BOOKS + OTHERS


def test_a_column_that_stays_partly_empty_has_low_confidence():
    wrapper = debye.learn(page(book_list(BOOKS * 3)), BOOKS[0])
    new = page(
        book_list(BOOKS[:3]) + book_list(BOOKS * 2).replace('<span class="by">', "<!--").replace("</span>", "-->")
    )
    assert states(debye.repair(wrapper, [new] * 4, BOOKS))["author"] == ("kept", "low")


def test_refusals(books):
    with pytest.raises(debye.PageError, match="page asks for a password"):
        debye.repair(books, page(LOGIN), BOOKS)
    with pytest.raises(debye.PageError, match="page looks like a page with no results"):
        debye.repair(books, page("<p>No books match."), BOOKS)
    with pytest.raises(debye.ExampleError, match="none of the wrapper's columns, which are title, author, price"):
        debye.repair(books, tiles(BOOKS), [{"name": "Glass Meadow"}])


@pytest.fixture
def redesigned(shop, books):
    books.save("books.json")
    Path("new.html").write_text(markup(each(TILE, REPRICED)))


@pytest.mark.parametrize("ending", ["jsonl", "csv", "xlsx", "parquet"])
def test_repair_command(redesigned, run, ending):
    run("extract", "books.json", "pages", "--type", "price=price", "--page-columns", "-o", f"old.{ending}")
    done = run("repair", "books.json", "new.html", "--known", f"old.{ending}", "-o", "new.json")
    advice = "The new wrapper has open questions. To answer, run: debye learn PAGES --from new.json --ask -o new.json"
    assert (done.returncode, done.stderr) == (0, f"{advice}\nSaved new.json.\n")
    # Half of the prices differ from the known ones.
    assert [doubt.column for doubt in debye.load("new.json").doubts] == ["price"]
    assert done.stdout.splitlines()[:5] == [
        "title: repaired (high confidence: 8 of 8 known records agree)",
        "  old: the text of `h3`",
        '       "The Salt Ledger", "Glass Meadow", "Paper Engines"',
        "  new: the text of `a`",
        '       "The Salt Ledger", "Glass Meadow", "Paper Engines"',
    ]
    assert debye.load("new.json").extract("new.html") == REPRICED


def test_the_old_wrapper_is_overwritten_only_on_request(redesigned, run, books):
    assert run("repair", "books.json", "new.html", "-o", "./books.json").returncode == 2
    assert run("repair", "books.json", "new.html").stderr == "Not saved: add -o WRAPPER to keep it.\n"
    assert debye.load("books.json") == books
    done = run("repair", "books.json", "new.html", "--overwrite", "--json")
    assert [repair["state"] for repair in json.loads(done.stdout)] == ["repaired"] * 3
    assert debye.load("books.json").extract("new.html") == REPRICED


def test_the_scheduled_job_in_the_docs(redesigned):
    text = (Path(__file__).parent.parent / "docs/upkeep.md").read_text("utf-8")
    Path("daily.sh").write_text(re.search(r"```sh\n(.*?)```", text, re.DOTALL)[1])
    path = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def daily(pages):
        return subprocess.run(["sh", "daily.sh", pages], env=path, capture_output=True, check=False).returncode

    assert [daily("pages"), daily("new.html")] == [0, 1]
    assert debye.read_records("books.jsonl") == BOOKS
    Path("books.new.json").replace("books.json")
    assert (daily("new.html"), debye.read_records("books.jsonl")) == (0, BOOKS + REPRICED)


def test_adapting_to_another_site_that_has_some_of_the_records(shop, run):
    Path("known.json").write_text(
        json.dumps([{**book, "isbn": f"978-0-{n}77-1234{n}"} for n, book in enumerate(BOOKS)])
    )
    Path("other.html").write_text(markup(each(TILE, OTHERS + REPRICED[:3])))
    done = run("learn", "other.html", "--known", "known.json", "-o", "w.json")
    assert done.returncode == 3
    assert "isbn: not found" in [line.partition(" (")[0] for line in done.stderr.splitlines()]
    assert debye.load("w.json").extract(tiles(BOOKS)) == BOOKS


def test_adapting_by_the_names_of_the_columns():
    assert (
        debye.adapt(table(OTHERS, "price", "author", "title"), BOOKS).extract(table(BOOKS, "price", "author", "title"))
        == BOOKS
    )


def test_adapting_from_loose_columns():
    known = {
        "shelf": ["Cookery", "Travel writing", "Sea stories"],
        **{name: sorted(b[name] for b in BOOKS + OTHERS) for name in BOOKS[0]},
    }
    assert debye.adapt(boxes(SHELVES), known).rename({"items": "books"}).extract(boxes(OTHER_SHELVES)) == OTHER_SHELVES


def test_a_column_that_has_moved_out_of_its_record_is_found_there():
    moved = "<li class=book><h3>{title}</h3><span class=price>${price}</span></li><span class=by>{author}</span>"
    card = "<li class=book><h3>{title}</h3><span class=price>${price}</span><span class=by>{author}</span></li>"
    wrapper = debye.learn(page(f"<ul>{each(card, BOOKS * 2)}</ul>"), BOOKS[0])
    new = page(f"<ul>{each(moved, OTHERS)}</ul>")
    assert debye.repair(wrapper, new).extract(new) == OTHERS
