"""Wrappers of the published methods in files, and in every command."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import debye
from debye.wrapper import deadline
from tests import leagues
from tests.leagues import CLUBS, LEAGUES, OTHER_CLUBS, OTHER_LEAGUES, football, plain
from tests.shop_server import STOCK, listing

STORED = Path(__file__).parent / "stored"
BARE = (STORED / "oe-pattern-1.bare.xml").read_text()
LISTING = football(
    '<h2 class="l">Coast:</h2>\n<li><b>Åsby &amp; District</b> (1901); red; white\n<li><em>Weir City</em> (1922)\n'
    '<li><B>Mill Albion</B>; blue\n<h2 class="l">Vale :</h2>\n'
)
LISTED = [
    {
        "League": "Coast",
        "Clubs": [
            {"Club": "Åsby & District", "Founded": "1901", "Colours": ["red", "white"]},
            {"Club": "Weir City", "Founded": "1922"},
        ],
    },
    {"League": "Vale"},
]


@pytest.fixture
def opened(tmp_path):
    def opened(text, encoding="utf-8"):
        (tmp_path / "w.xml").write_text(text, encoding)
        return debye.load(tmp_path / "w.xml")

    return opened


def test_an_oe_pattern_in_the_published_form_opens(tmp_path):
    """The stored files must never be edited."""
    wrapper = debye.load(STORED / "oe-pattern-1.bare.xml")
    summary = debye.extract_to_file(wrapper, LISTING, tmp_path / "out.json")
    assert (debye.read_records(tmp_path / "out.json"), summary.dropped) == (LISTED, {"Clubs.Founded": 1})
    assert wrapper.extract(LISTING, strategy="top-down") == [LISTED[0] | {"Clubs": LISTED[0]["Clubs"][:1]}]


@pytest.mark.parametrize(
    ("name", "layout", "records"),
    [
        ("oe-pattern-1.xml", leagues.nested, [{"league": "Fen", "clubs": [{"name": "Mill Albion"}]}]),
        ("wrapper-1.context.json", leagues.nested, [{"league": "Fen", "clubs": [{"name": "Mill Albion"}]}]),
        ("wrapper-1.nhlrt.json", leagues.nested_and_headed, OTHER_LEAGUES[:1]),
        ("wrapper-1.hoclrt.json", leagues.headed_and_sponsored, OTHER_CLUBS),
    ],
)
def test_version_1_still_opens_whole(name, layout, records, tmp_path):
    wrapper, page = debye.load(STORED / name), layout(OTHER_CLUBS if "hoclrt" in name else OTHER_LEAGUES[:1])
    assert (wrapper.extract(page), debye.check(wrapper, page).ok) == (records, True)
    wrapper.save(tmp_path / name)
    assert debye.load(tmp_path / name) == wrapper


def test_an_oe_pattern_keeps_all_that_the_wrapper_has(tmp_path):
    names = ['a "b" <c>', "No. ?>", "é&"]
    page = debye.Page("".join(f"<p>]]>{n}]]> <b>{n}{n}</b> <i>?>x{n}</i>" for n in range(1, 4)))
    example = {names[0]: "1", "in": {names[1]: "11", names[2]: ["?>x1"]}}
    wrapper = debye.learn(
        page,
        example,
        method="context",
        count=3,
        count_of={names[0]: 3},
        mandatory=names[0],
        types={names[0]: "integer"},
    )
    wrapper.save(tmp_path / "w.XML")
    assert '<ATOM mandatory="true" type=\'a "b" &lt;c&gt;\' count="3">' in (tmp_path / "w.XML").read_text("utf-8")
    assert debye.load(tmp_path / "w.XML") == wrapper
    assert wrapper.extract(page)[2] == {names[0]: 3, "in": {names[1]: "33", names[2]: ["?>x3"]}}


def test_what_xml_cannot_hold_is_not_saved(tmp_path):
    with pytest.raises(debye.OutputError, match="An oe-pattern holds only the method context, not lr"):
        debye.learn(plain(CLUBS), CLUBS, method="lr").save(tmp_path / "w.xml")
    with pytest.raises(debye.OutputError, match="a character that XML forbids"):
        debye.learn(plain(CLUBS), {"a\x01": "Saltby"}, method="context", count=4).save(tmp_path / "w.xml")
    assert list(tmp_path.iterdir()) == []


def test_an_oe_pattern_as_editors_save_it(opened):
    indented = BARE.replace("<PATTERN>", "<PATTERN>\n  ").replace("</PATTERN>", "\n</PATTERN><!-- a note -->")
    undeclared = BARE.partition("\n")[2]
    indented = indented.replace("<OBJECTS", '<OBJECTS xmlns="urn:a" xml:lang="en"')
    for text, encoding in [(f"\n{indented}", "latin-1"), (undeclared, "utf-16"), (undeclared, "utf-8-sig")]:
        assert opened(text, encoding).extract(LISTING) == LISTED


@pytest.mark.parametrize(
    ("declared", "saved", "sign"),
    [
        ("iso-8859-1", "latin-1", "£"),
        ("iso-8859-1", "cp1252", "€"),
        ("iso-8859-1", "utf-8", "£"),
        ("iso-8859-1", "utf-8-sig", "£"),
        ("iso-8859-1", "utf-16", "€"),
        ("Shift_JIS", "shift_jis", "円"),
    ],
)
def test_the_bytes_outrank_the_declared_encoding(opened, declared, saved, sign):
    text = "\n" + BARE.replace("iso-8859-1", declared).replace(r"\([", f"{sign}[").replace("Founded", f"Fee {sign}")
    page = football(f'<h2 class="l">Coast:</h2><li><b>Weir City</b> {sign}12)')
    assert opened(text, saved).extract(page) == [
        {"League": "Coast", "Clubs": [{"Club": "Weir City", f"Fee {sign}": "12"}]}
    ]


@pytest.mark.parametrize("declared", ["klingon", "utf-8", "hex"])
def test_an_encoding_is_not_guessed(opened, declared):
    with pytest.raises(debye.WrapperError, match="it is not in UTF-8, nor in an encoding that its first line names"):
        opened(BARE.replace("iso-8859-1", declared).replace("Founded", "Fondé"), "latin-1")


FOUNDED = r"\([\s]*?([0-9]+)(?=[\s]*?\))"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<OBJECTS ", '<!DOCTYPE x [<!ENTITY a "b">]><OBJECTS ', "it has a DOCTYPE, which is refused"),
        ("</LIST>", "", r"it is not valid XML \(mismatched tag: line 21"),
        ('"true" type="Founded"', '"yes" type="Founded"', 'the ATOM on line 13 has mandatory="yes"'),
        ('mandatory="true"', 'Mandatory="true"', "line 4 has the attribute Mandatory, which is none of type, mand"),
        ("OBJECTS", "objects", "the objects on line 2 stands where only OBJECTS may"),
        (' type="Founded"', "", "the ATOM on line 13 has no type"),
        ('"Founded"', '"Club"', "two columns of a table are called 'Club'"),
        ('"Founded"', '"Founded" count="many"', "Expected `int | null`, got `str`"),
        ("PATTERN", "VALUE", "the VALUE on line 5 stands where only PATTERN may"),
        (f"<PATTERN><![CDATA[{FOUNDED}]]></PATTERN>", "", "the column 'Clubs.Founded' must have one or more patterns"),
        (FOUNDED, "[0-9]+(?=x)", "it has no group in round brackets for the value"),
        (FOUNDED, "(?<=x)(a)", "only a positive look-ahead that ends the pattern is supported"),
        (FOUNDED, "(?=x)(a)", "only a positive look-ahead that ends the pattern is supported"),
        (FOUNDED, r"(a)\1", "of the column 'Clubs.Founded' cannot be used: invalid escape sequence"),
        (FOUNDED, "(" + r"\pL{1000}" * 200 + ")", "pattern too large"),
        (FOUNDED, f"({'a' * 2_000})", "longer than 2,000 characters"),
        ("</PATTERN>", "</PATTERN>" + "<PATTERN>(a)</PATTERN>" * 101, "more than 500 patterns"),
        (
            '<LIST type="Colours">',
            '<LIST type="a"><TUPLE type="a">' * 40,
            "is past the limit of 5,000 elements and 32 levels",
        ),
        ("</OBJECTS>", '</OBJECTS><?debye {"version": 99}?>', "has format version 99.*Upgrade debye"),
        ("</OBJECTS>", "</OBJECTS><?debye [?>", "holds no valid JSON object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_oe_pattern_is_refused(opened, old, new, message):
    with pytest.raises(debye.WrapperError, match=message):
        opened(BARE.replace(old, new))


@pytest.mark.parametrize("name", ["oe-pattern-1.xml", "oe-pattern-1.bare.xml", "wrapper-1.nhlrt.json"])
def test_any_damage_gives_a_wrapper_or_a_clear_error(opened, name):
    chance, lines, refused = random.Random(name), (STORED / name).read_text("utf-8").splitlines(), 0
    for _ in range(300):
        damaged, at = list(lines), chance.randrange(min(len(lines), 30))
        cut = chance.randrange(len(lines[at]))
        damaged[at] = chance.choice(
            ["", chance.choice(lines), lines[at][:cut] + lines[at][cut + chance.randint(1, 3) :]]
        )
        try:
            opened("\n".join(damaged)).extract([LISTING, leagues.nested(LEAGUES)], places=True)
        except debye.WrapperError:
            refused += 1
    assert 100 < refused < 300


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"method": "nhlrt"', '"method": "nlr"', 'the method nlr has no "head"'),
        ('"method": "nhlrt"', '"method": "hlrt"', "the method hlrt has no lists or inner tables"),
        ('"right": "<"', '"right": ""', "the column 'league' must have a left and a right delimiter"),
        ('"version": 1', '"version": 1, "lines": "p"', 'it has both "classic" rules and rules for the tree'),
        ('"version": 1', '"version": 1, "strategy": "top-down"', "the method nhlrt reads a page from left to right"),
    ],
)
def test_unsound_delimiters_are_refused(opened, old, new, message):
    with pytest.raises(debye.WrapperError, match=message):
        opened((STORED / "wrapper-1.nhlrt.json").read_text().replace(old, new))


def test_an_oe_pattern_is_no_file_of_records_and_the_bare_one_no_base():
    with pytest.raises(debye.FormatError, match="it is an oe-pattern, which is a wrapper"):
        debye.read_records(STORED / "oe-pattern-1.xml")
    with pytest.raises(debye.WrapperError, match="is not a debye wrapper"):
        debye.load(STORED / "dtor-1.xml")
    with pytest.raises(debye.ExampleError, match="has patterns but no examples"):
        debye.learn(LISTING, {"League": "Coast"}, count=2, base=STORED / "oe-pattern-1.bare.xml")


def test_a_page_has_its_deadline(opened, monkeypatch):
    monkeypatch.setattr(deadline, "SECONDS", -1.0)
    with pytest.raises(debye.PageError, match="which is the limit"):
        opened(BARE).extract(LISTING)


@pytest.mark.parametrize("options", [{"method": "nlr"}, {"method": "context", "count": 3}])
def test_renaming_and_dropping_leave_the_records_apart(options):
    wrapper, page = debye.learn(leagues.nested(LEAGUES), LEAGUES, **options), leagues.nested(OTHER_LEAGUES)
    tidy = wrapper.rename({"clubs": "sides", "clubs.town": "home"}).drop(["league", "sides.club"])
    assert tidy.extract(page) == [
        {"sides": [{"home": "Oxlode"}]},
        {"sides": [{"home": "Fenny Cross"}, {"home": "Highfold"}]},
    ]
    assert wrapper.drop(["clubs.club", "clubs.town"]).extract(page) == [{"league": "Fen"}, {"league": "Ridge"}]
    if "count" in options:
        assert tidy.extract(page, strategy="top-down") == tidy.extract(page)
        assert wrapper.drop("clubs").extract(page, strategy="top-down") == [{"league": "Fen"}, {"league": "Ridge"}]


def test_learning_from_a_wrapper_keeps_its_method_and_counts():
    page = leagues.nested(LEAGUES)
    first = debye.learn(
        page,
        {"league": "Vale", "clubs": [{"club": "Quarry Wanderers"}]},
        method="context",
        count=3,
        count_of={"clubs": 4},
    )
    assert debye.learn(page, LEAGUES[2], base=first) == debye.learn(
        page, LEAGUES[2], method="context", count=3, count_of={"clubs": 4}
    )
    pages, by_lr = [plain(CLUBS), plain(OTHER_CLUBS)], debye.learn(plain(CLUBS), CLUBS, method="lr")
    assert debye.learn(pages, OTHER_CLUBS, base=by_lr) == debye.learn(pages, CLUBS + OTHER_CLUBS, method="lr")
    assert debye.learn(pages, base=by_lr, method="tree") == debye.learn(pages, CLUBS)


@pytest.fixture
def county(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("1.html").write_text(plain(CLUBS).content)
    Path("2.html").write_text(plain(OTHER_CLUBS).content)
    Path("clubs.json").write_text(json.dumps(CLUBS))


@pytest.mark.parametrize("options", [{"method": "hoclrt"}, {"method": "context", "count": 4}])
def test_every_output(county, options):
    wrapper, pages = debye.learn("1.html", CLUBS, **options), ["1.html", "2.html"]
    for name in ("jsonl", "json", "csv", "tsv", "xlsx", "parquet", "xml"):
        debye.extract_to_file(wrapper, pages, f"out.{name}", strict=True, flag_outliers=name == "json")
        assert debye.read_records(f"out.{name}") == CLUBS + OTHER_CLUBS
    debye.extract_to_store(wrapper, pages, "clubs.db", jobs=2)
    assert debye.query("clubs.db") == CLUBS + OTHER_CLUBS
    place = {"page": "2.html", "line": 3, "column": 7, "start": 41, "end": 52}
    assert wrapper.extract("2.html", places=True)[0]["club"] == {"text": "Mill Albion", **place}


def test_commands(county, run):
    learning = ["learn", "1.html", "--examples", "clubs.json", "--method"]
    assert run(*learning, "context", "--count", "4", "--count-of", "town=4", "-o", "w.xml").returncode == 0
    assert run("rename", "w.xml", "town=home").returncode == 0
    assert "<home> → ⟦the matches of `<i>\\s*([^<]+?)(?=\\s*</i>)`⟧" in run("show", "w.xml", "--grammar").stdout
    Path("2.html").write_text(plain(OTHER_CLUBS).content.replace("<i>Oxlode</i>", ""))
    done = run("extract", "w.xml", "2.html", "--strategy", "top-down", "--format", "csv")
    assert done.stdout.splitlines() == ["club,home", "Dike Rangers,Fenny Cross", "Beacon Town,Highfold"]
    assert done.stderr == "2 records from 1 page; 1 record dropped for lack of home.\n"
    done = run("repair", "w.xml", "2.html")
    assert (done.returncode, "this wrapper has text rules of the method context" in done.stderr) == (1, True)
    assert run(*learning, "lr", "-o", "w.json").returncode == 0
    Path("2.html").write_text(leagues.redesigned(CLUBS).content)
    assert [run("check", "w.json", page).returncode for page in ("1.html", "2.html")] == [0, 3]
    assert run(*learning, "context", "--count-of", "town").returncode == 2
    assert run("learn", "1.html", "--known", "clubs.json", "--method", "lr").returncode == 2


def test_collecting(collect):
    debye.learn(debye.Page(listing(STOCK, "/books", 1, 8)), STOCK[:8], method="hlrt").save("list.json")
    assert collect("/books", next="Next")[0] == STOCK


def test_the_default_path_imports_none_of_it(county):
    script = (
        "import sys, debye; wrapper = debye.learn('1.html', 'clubs.json'); wrapper.save('w.json');"
        "debye.extract_to_file(debye.load('w.json'), '2.html', 'out.csv'); wrapper.describe();"
        "print([name for name in sys.modules if name.startswith(('debye.classic', 'debye.wrapper.textual', 're2'))])"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
