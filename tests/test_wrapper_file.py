import json
import os
from datetime import date
from decimal import Decimal
from html import escape
from pathlib import Path

import pytest

import debye
from tests.commands import run_apart
from tests.sites import BOOKS, book_list, page

STORED = Path(__file__).parent / "stored"
ROOT = Path(__file__).parent.parent


@pytest.fixture
def saved(tmp_path):
    debye.learn(page(book_list()), BOOKS[0]).save(tmp_path / "w.json")
    return tmp_path / "w.json"


def test_version_1_still_opens_whole(tmp_path):
    """The stored file uses every part of the format. It must never be edited."""
    wrapper = debye.load(STORED / "wrapper-1.json")
    assert wrapper.extract(STORED / "wrapper-1.html") == json.loads((STORED / "wrapper-1.records.json").read_bytes())
    wrapper.save(tmp_path / "again.json")
    assert debye.load(tmp_path / "again.json") == wrapper


def test_version_1_with_a_template_still_opens_whole():
    wrapper = debye.load(STORED / "wrapper-1.discovered.json")
    page = debye.Page("<ul><li><h3>Ulysses</h3><a href=/b/9><b>£8.00</b></a></ul>")
    assert wrapper.extract(page) == [{"title": "Ulysses", "url": "/b/9", "price": "£8.00", "amount": "8.00"}]
    assert wrapper.describe(as_grammar=True).startswith(
        '<ul> ( <li> <h3> #title </h3> ( <a> href=#url "£" #amount </a> )?'
    )


def test_version_1_with_types_and_its_dtor_still_open_whole():
    wrapper = debye.load(STORED / "wrapper-1.typed.json")
    page = debye.Page(
        "<li><a href=1>Dune</a> <b>1.299,50 €</b> <i>05/03/2024</i> <u>7</u><li><a href=2>Kim</a> <b>frei</b>"
    )
    records = [
        {
            "link": "https://shop.example/b/1",
            "offer": {"price": Decimal("1299.50"), "day": date(2024, 3, 5)},
            "stock": [7],
        },
        {"link": "https://shop.example/b/2", "offer": {"price": None, "price_raw": "frei"}},
    ]
    with pytest.warns(debye.ConversionWarning):
        assert wrapper.extract(page) == records
    assert debye.read_records(STORED / "dtor-1.xml") == records


def test_version_2_still_opens_whole(tmp_path):
    wrapper = debye.load(STORED / "wrapper-2.json")
    film = debye.Page("<h1>Thaw</h1><dl><dt>Countries<dd>Peru, Chile<dt>Counter<dd>7</dl><dl><dt>Country<dd>Mali</dl>")
    assert wrapper.extract(film) == [{"film": "Thaw", "made_in": ["Peru", "Chile"]}]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads((STORED / "wrapper-2.json").read_bytes())


def test_a_wrapper_is_saved_in_the_oldest_version_that_holds_it(saved):
    assert json.loads(saved.read_bytes())["version"] == 3
    debye.load(STORED / "wrapper-1.json").save(saved)
    assert json.loads(saved.read_bytes())["version"] == 1


def test_version_3_still_opens_whole(tmp_path):
    wrapper = debye.load(STORED / "wrapper-3.json")
    film = debye.Page("<title>Thaw - Films</title><p><a>Obi Marsh</a> <a class=all>Full Cast</a>")
    assert wrapper.extract(film) == [{"film": "Thaw", "cast": ["Obi Marsh"]}]
    assert wrapper.confidence == debye.Confidence(records=0.97, columns={"film": 0.93, "cast": 0.61})
    assert [(doubt.kind, doubt.choices) for doubt in wrapper.doubts] == [("value", (["Mei Harrow"], None))]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads((STORED / "wrapper-3.json").read_bytes())


def test_version_4_still_opens_whole(tmp_path):
    data = escape(json.dumps({"about": "<p>Light.</p><aside>Ad</aside><p>Dry.</p>", "stock": {"red": 1, "tan": 2}}))
    table = (
        "<table><tr><th rowspan=2>Tent<th>Model<td>Łoś<tr><th>Price<td><b>19<sup>90</sup> zł</b>"
        f'<tr><th colspan=2>More<td data-x="{data}"><address>Shop<br>Unit 4<br>Mill Lane<br>0163</address></table>'
    )
    page = f"<b>1</b>{table}<x-a><template shadowrootmode=open><main><!--{table}--></main></template></x-a>"
    wrapper = debye.load(STORED / "wrapper-4.json")
    record = {"model": "Łoś", "price": Decimal("19.90"), "price_currency": "zł", "shop": "Unit 4 Mill Lane"}
    assert wrapper.extract(debye.Page(page.encode("cp1250"))) == [
        record | {"text": "Light. Dry.", "colour": ["red", "tan"]}
    ]
    wrapper.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads((STORED / "wrapper-4.json").read_bytes())


def test_same_input_gives_the_same_bytes(tmp_path):
    for seed in "123":
        arguments = ["learn", "demo/pages", "--examples", "demo/examples.json", "-o", tmp_path / seed]
        assert run_apart(*arguments, cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": seed}).returncode == 0
    assert len({(tmp_path / seed).read_bytes() for seed in "123"}) == 1


def test_file_holds_the_example_and_nothing_else_of_the_page(saved):
    assert debye.load(saved).examples == BOOKS[:1]
    assert "Glass Meadow" not in saved.read_text()


def test_an_edit_takes_effect(saved):
    saved.write_text(saved.read_text().replace('"select": "h3"', '"select": "li:first-child h3"'), encoding="utf-8-sig")
    assert debye.load(saved).extract(page(book_list(BOOKS[:2]))) == [
        BOOKS[0],
        {"author": "Ines Kaltenbach", "price": "10.40"},
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 3', '"version": 99', "format version 99.*Upgrade debye"),
        ('"version": 3', '"version": "3"', "no valid version"),
        ('"confidence": {"records": 0', '"confidence": {"records": 7', "a confidence is not between 0 and 1"),
        ('"debye-wrapper"', '"other"', "is not a debye wrapper"),
        ('"records"', "records", "is damaged: it is not valid JSON"),
        ('"select": "h3"', '"select": "h3["', "invalid CSS selector"),
        ('"select": "h3"', '"selct": "h3"', r"unknown field `selct` - at `\$.records.columns\[0\].patterns\[0\]`"),
        ('"select": "h3"', '"select": "h3", "read": "txt"', "\"read\" is 'txt'"),
        ('"keep": "after"', '"keep": "eval"', "Invalid value 'eval'"),
    ],
)
def test_damaged_or_newer_file_is_refused(saved, old, new, message):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(debye.WrapperError, match=message):
        debye.load(saved)


def test_describe(saved):
    assert debye.load(saved).describe().splitlines() == [
        "scheme: (title: text, author: text, price: text)",
        "records: a record is each `li.book`",
        "  title: the text of `h3`",
        "  author: the text of `span.by`",
        '  price: the text of `b`, after " $"',
    ]


def test_grammar_has_all_four_kinds_of_production():
    lines = debye.load(STORED / "wrapper-1.json").describe(as_grammar=True).splitlines()
    assert lines[0] == "<records> → <records[]> <records> | <records[]>"
    assert "<cost> → <cost/1> | <cost/2>" in lines
    assert "<cost/1[]> → (<cost/1[].size> <cost/1[].price>)Δ" in lines
    assert "<name> → ⟦the first line of `h3`⟧" in lines


def test_version_1_with_a_profile_still_opens_whole():
    wrapper = debye.load(STORED / "wrapper-1.profiled.json")
    rows = "".join(f"<tr><td>{book['title']}<td>{book['author']}" for book in BOOKS)
    report = debye.check(wrapper, page(f"<table><tr><th>title<th>author{rows}"))
    assert [str(finding) for finding in report.findings] == [
        "Column 'price' is empty in all 8 records; it was filled in 8 of 8."
    ]
