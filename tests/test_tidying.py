import json

import pytest

import debye
from tests.sites import BOOKS, book_list, only, page

SHELF = page(f"<h2>Sea</h2>{book_list(BOOKS[:3])}<h2>Travel</h2>{book_list(BOOKS[3:5])}")


@pytest.fixture(scope="module")
def wrapper():
    example = {"shelf": "Sea", "books": BOOKS[:2]}
    return debye.learn(SHELF, example, reject={"books": [{"author": "Nobody"}]}, types={"books.price": "decimal"})


def test_renaming_reaches_examples_and_types(wrapper):
    renamed = wrapper.rename(
        {"books": "stock", "books.price": "books.cost", "books.title": "author", "books.author": "title"}
    )
    assert renamed.types == {"stock.cost": "decimal"}
    assert renamed.examples[0]["stock"][0] == {"author": "The Salt Ledger", "title": "Ada Quill", "cost": "9.99"}
    assert debye.learn(SHELF, base=renamed).extract(SHELF) == renamed.extract(SHELF)
    assert list(renamed.extract(SHELF)[1]["stock"][0]) == ["author", "title", "cost"]


def test_dropping(wrapper):
    dropped = wrapper.drop(["books.price", "books.author"])
    assert (dropped.types, dropped.examples) == ({}, [{"shelf": "Sea", "books": only(BOOKS[:2], "title")}])
    assert dropped.extract(SHELF)[1] == {"shelf": "Travel", "books": only(BOOKS[3:5], "title")}
    assert dropped.drop("books.title").extract(SHELF) == [{"shelf": "Sea"}, {"shelf": "Travel"}]


def test_a_single_inner_record():
    wrapper = debye.learn(page(book_list()), {"title": "Glass Meadow", "offer": {"price": "10.40"}})
    renamed = wrapper.rename({"offer": "deal", "offer.price": "cost"})
    assert renamed.extract(page(book_list()))[0] == {"title": "The Salt Ledger", "deal": {"cost": "9.99"}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda w: w.rename({"price": "cost"}), "no column 'price'. Did you mean 'books.price'"),
        (lambda w: w.rename({"shelf": "books"}), "Two columns would be called 'books'"),
        (lambda w: w.rename({"shelf": "books.shelf"}), "without dots"),
        (lambda w: w.rename({"shelf": " "}), "cannot be called"),
        (lambda w: w.drop(["shelf", "books"]), "drop every column"),
    ],
)
def test_bad_changes(wrapper, change, message):
    with pytest.raises(debye.ColumnError, match=message):
        change(wrapper)


def test_commands(shop, run, books):
    books.save("w.json")
    assert run("rename", "w.json", "title=name").stderr == "Saved w.json.\n"
    run("drop", "w.json", "author", "price", "-o", "less.json")
    assert json.loads(run("extract", "less.json", "pages").stdout.splitlines()[0]) == {"name": "The Salt Ledger"}
    assert run("drop", "w.json", "nothing").returncode == 1
    assert run("rename", "w.json", "name").returncode == 2
    assert list(debye.load("w.json").examples[0]) == ["name", "author", "price"]
