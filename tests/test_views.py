from decimal import Decimal
from pathlib import Path

import pytest

import debye

STORED = Path(__file__).parent / "stored"
SOURCES = """view: 1
sources:
  north: {from: north.db, columns: {title: books.name, author: writer, price: books.cost}}
  south: {from: south.csv, columns: [title, author, price]}
"""
NORTH = {"The Salt Ledger": "9.99", "Nine Winters North": "12.50", "Tide Tables 1": "5.00", "Paper Engines": "7.00"}


@pytest.fixture(autouse=True)
def shops(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    books = [{"name": name, "cost": Decimal(cost)} for name, cost in NORTH.items()]
    debye.store_records([{"writer": "Ada Quill", "books": books}], "north.db")
    rows = [
        '"Salt Ledger, The",Ada Quill,8.75',
        "Nine Winter North,A. Quill,13.00",
        "Tide Tables 2,Ada Quill,6.00",
        "Paper Engines,Ada Quill,7.50",
    ]
    Path("south.csv").write_text("\n".join(["Title,Author,Price", *rows]))


def view(text):
    Path("view.yaml").write_text(text)
    return "view.yaml"


def test_a_union_keeps_each_source_and_sees_new_pages():
    assert debye.query(view(SOURCES), where="price < 7", sort="price desc") == [
        {"title": "Tide Tables 2", "author": "Ada Quill", "price": "6.00", "_source": "south"},
        {"title": "Tide Tables 1", "author": "Ada Quill", "price": Decimal("5.00"), "_source": "north"},
    ]
    debye.store_records([{"writer": "Mei", "books": [{"name": "New", "cost": Decimal(1)}]}], "north.db", page="b")
    assert debye.query("view.yaml", select="_source,count") == [
        {"_source": "north", "count": 5},
        {"_source": "south", "count": 4},
    ]


def test_an_exact_join():
    found = debye.query(
        view(f"{SOURCES}join: {{on: title, nest: {{offers: price}}}}"),
        select="title,count(offers)",
        sort="count(offers) desc",
    )
    assert (found[0], len(found)) == ({"title": "Paper Engines", "count_offers": 2}, 7)


def test_version_1_with_a_fuzzy_join(run):
    """The stored file must never be edited."""
    view((STORED / "view-1.yaml").read_text())
    assert debye.query("view.yaml", where="title starts nine", report=print) == [
        {
            "title": "Nine Winters North",
            "author": "Ada Quill",
            "offers": [
                {"price": Decimal("12.50"), "_source": "north"},
                {"price": "13.00", "_source": "south", "_likeness": Decimal("0.97")},
            ],
            "_sources": {"title": "north", "author": "north"},
        }
    ]
    done = run("query", "view.yaml", "--select", "title,min(offers.price)", "--limit", 1)
    assert done.stdout == '{"title":"The Salt Ledger","min_offers_price":8.75}\n'
    assert done.stderr.startswith("Of the sources' records: 1 doubtful, 1 in conflict, 2 unmatched.")
    assert run("matches", "view.yaml", "--format", "csv").stdout.splitlines()[1:] == [
        "doubtful,south,Tide Tables 2,north,Tide Tables 1,0.92,not joined: the numbers in the keys differ",
        'conflict,south,Nine Winter North,north,,,"its author is A. Quill, and the view has Ada Quill"',
        "unmatched,north,Tide Tables 1,,,,no other source has it",
        "unmatched,south,Tide Tables 2,,,,no other source has it",
    ]


def test_two_equally_good_matches_are_not_guessed_between():
    Path("south.csv").write_text("title,author,price\nPaper Engine,A,1\nPaper Enginez,A,2\n,A,3")
    remarks = debye.matches(view(f"{SOURCES}join: {{on: title, fuzzy: title, nest: {{offers: 'price, author'}}}}"))
    assert [remark["reason"] for remark in remarks if remark["source"] == "south"] == [
        *["not joined: another match is about as good"] * 2,
        *["no other source has it"] * 2,
        "it lacks the key",
    ]


def test_a_source_in_any_store(store):
    debye.store_records([{"title": "Dune", "offer": {"price": 3}}], store, page="a.html")
    text = f"view: 1\nsources:\n  one:\n    from: '{store}'\n    columns: {{title: title, price: offer.price, page: _page}}"
    assert debye.query(view(text)) == [{"title": "Dune", "price": 3, "page": "a.html", "_source": "one"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOURCES.replace("view: 1", "view: 2"), "version 2"),
        (SOURCES.replace("view: 1", ""), "does not begin with the line"),
        (SOURCES.replace("books.name", "books.nam"), "source north: There is no column 'books.nam'. Did you mean"),
        (SOURCES.replace("south.csv", "gone.csv"), "source south: Cannot read gone.csv"),
        (SOURCES.replace("south.csv", "view.yaml"), "It is a view"),
        (SOURCES + "jion: {on: title}", "unknown field `jion`"),
        (SOURCES + "join: {on: titel}", "Did you mean 'title'"),
        (SOURCES + "join: {on: title, fuzzy: author}", "`fuzzy` some of those"),
    ],
)
def test_bad_views(text, message):
    with pytest.raises(debye.Error, match=message):
        debye.query(view(text))


def test_the_answer_does_not_overwrite_a_source(run):
    before = Path("south.csv").read_text()
    assert [run(command, view(SOURCES), "-o", "south.csv").returncode for command in ("query", "matches")] == [2, 2]
    assert Path("south.csv").read_text() == before


def test_keys_with_other_decimals_are_not_joined():
    debye.store_records([{"writer": "A", "books": [{"name": "Charging cable 1.5 m"}]}], "north.db")
    Path("south.csv").write_text("title,author,price\nCharging cable 5.1 m,A,1\n")
    assert len(debye.query(view(f"{SOURCES}join: {{on: title, fuzzy: title}}"), report=print)) == 2
