"""Kushmerick's six wrapper classes."""

import random
from itertools import product

import pytest

import debye
from debye.classic import delimiters
from debye.classic.finding import Finder
from debye.classic.labelling import Labelled
from debye.pages.document import Document
from debye.wrapper.text_rules import Field, TextRules
from debye.wrapper.textual.scanning import scan
from debye.wrapper.textual.source import Hit
from tests import leagues
from tests.leagues import CLUBS, LEAGUES, OTHER_CLUBS, OTHER_LEAGUES, ROW, football, plain
from tests.sites import each

CLASSES = ("lr", "hlrt", "oclr", "hoclrt", "nlr", "nhlrt")


def fitting(page, records):
    found = []
    for method in CLASSES:
        try:
            assert debye.learn(page, records, method=method).extract(page) == records
            found.append(method)
        except debye.ExampleError as error:
            assert str(error).startswith(f"No {method} wrapper fits: ")
    return found


@pytest.mark.parametrize(
    ("layout", "classes"),
    [
        (leagues.plain, list(CLASSES)),
        (leagues.headed, ["hlrt", "hoclrt", "nhlrt"]),
        (leagues.sponsored, ["oclr", "hoclrt"]),
        (leagues.headed_and_sponsored, ["hoclrt"]),
        (leagues.nested, ["nlr", "nhlrt"]),
        (leagues.nested_and_headed, ["nhlrt"]),
    ],
)
def test_each_page_needs_its_class(layout, classes):
    shown, others = (LEAGUES, OTHER_LEAGUES) if "nested" in layout.__name__ else (CLUBS, OTHER_CLUBS)
    assert fitting(layout(shown), shown) == classes
    assert debye.learn(layout(shown), shown, method=classes[0]).extract(layout(others)) == others


def test_the_shortest_delimiters_are_taken():
    assert debye.learn(plain(CLUBS), CLUBS, method="lr").describe().splitlines() == [
        "scheme: (club: text, town: text)",
        "method: lr",
        "records: one value of each column in turn",
        '  club: the text between "b>" and "<"',
        '  town: the text between "i>" and "<"',
    ]


def test_lr_takes_the_last_modified_line_and_check_catches_it():
    wrapper, changed = debye.learn(plain(CLUBS), CLUBS, method="lr"), leagues.redesigned(CLUBS)
    assert wrapper.extract(changed) == [{"club": "Last modified", "town": "March 2004"}]
    assert list(map(str, debye.check(wrapper, changed).findings)) == [
        "Column 'club' now stands after `</table><b>`, and not `<p><b>`, as in \"Last modified\"."
    ]
    assert [debye.check(wrapper, plain(clubs)).ok for clubs in (OTHER_CLUBS, OTHER_CLUBS[:1], [])] == [True] * 3


def test_check_catches_a_footer_that_is_taken_for_one_more_record():
    wrapper = debye.learn(plain(CLUBS), CLUBS, method="lr")
    page = football(f"{each(ROW, OTHER_CLUBS)}<hr><b>Last modified</b>: <i>March 2004</i>")
    assert [(finding.kind, finding.column) for finding in debye.check(wrapper, page).findings] == [("changed", "club")]


def test_check_catches_a_heading_that_is_taken_for_the_first_record():
    wrapper = debye.learn(plain(CLUBS), CLUBS, method="lr")
    page = football(f"<b>County clubs</b>\n{each(ROW, OTHER_CLUBS)}")
    assert wrapper.extract(page)[0] == {"club": "County clubs", "town": "Oxlode"}
    assert list(map(str, debye.check(wrapper, page).findings)) == [
        "Column 'club' now stands after `<body><b>`, and not `<p><b>`, as in \"County clubs\"."
    ]


def test_labels_find_their_pages_and_their_order():
    examples = [{"town": club["town"], "club": club["club"]} for club in CLUBS + OTHER_CLUBS]
    unlabelled = plain([{"club": "Weir City", "town": "Saltby"}])
    wrapper = debye.learn([plain(OTHER_CLUBS), unlabelled, plain(CLUBS)], examples, method="lr")
    assert wrapper.extract(unlabelled) == [{"club": "Weir City", "town": "Saltby"}]


def test_labels_may_be_padded_highlighted_coded_repeated_or_blank():
    row = '<tr><td><a href="/c?id={0}&copy=1" title="{1}">{2}</a><td class=t>{3}</td>\n'
    cells = [
        (1, "Ash &amp; Elm", "Ash &amp; Elm", "  Oxlode "),
        (2, "Mill Albion", "<b>Mill</b> Albion", "&nbsp;"),
        (3, "Weir", "<b>Weir</b>", "Saltby"),
        (4, "Dike", "Dike", "Fen"),
    ]
    records = [
        {"link": "/c?id=1&copy=1", "club": "Ash & Elm", "town": "Oxlode"},
        {"link": "/c?id=2&copy=1", "club": "Mill Albion"},
        {"link": "/c?id=3&copy=1", "club": "Weir", "town": "Saltby"},
        {"link": "/c?id=4&copy=1", "club": "Dike", "town": "Fen"},
    ]
    for titled in (row, row.replace('title="{1}"', "")):
        page = football("<table>" + "".join(titled.format(*own) for own in cells))
        assert debye.learn(page, records, method="lr").extract(page) == records


def test_plain_text_with_a_list():
    def sheet(squads):
        lines = (f"Team {squad['team']}\n" + "".join(f"  - {name}\n" for name in squad["players"]) for squad in squads)
        return debye.Page("".join(lines), name="squads.txt")

    shown = [{"team": "Rovers", "players": ["Ann <GK>", "Bo"]}, {"team": "Albion", "players": ["Cy", "Di Lee"]}]
    other = [{"team": "United", "players": ["Ed &amp; Flo"]}]
    assert debye.learn(sheet(shown), shown, method="nlr").extract(sheet(other)) == other


@pytest.mark.parametrize("ending", ["\n", ""])
def test_the_last_line_of_a_text_needs_no_line_break(ending):
    def sheet(clubs, ending):
        return debye.Page(each("Club: {club}\nTown: {town}\n", clubs).removesuffix("\n") + ending, name="clubs.txt")

    wrapper = debye.learn(sheet(CLUBS, ending), CLUBS, method="lr")
    assert wrapper.extract(sheet(OTHER_CLUBS, "")) == OTHER_CLUBS
    assert wrapper.extract(sheet(OTHER_CLUBS[:1], ""), places=True)[0]["town"]["end"] == 30


@pytest.mark.parametrize(
    ("page", "examples", "message"),
    [
        (
            plain(CLUBS),
            CLUBS[::2],
            "No lr wrapper fits: no text stands before every value of 'club' and nowhere sooner",
        ),
        (plain(CLUBS), CLUBS[:2], "no delimiters tell the start of a record, at 'club', from the rest of the pages"),
        (plain(CLUBS), CLUBS[::-1], "example 2 does not follow those before it"),
        (plain(CLUBS), [{"club": "Harbour Rovers"}, *CLUBS[1:]], "a record on clubs.html lacks 'town'"),
        (
            plain(CLUBS),
            [*CLUBS, {"club": "Nobody"}],
            "Example 5: \"Nobody\", of the column 'club', is not in the source",
        ),
        (leagues.nested(LEAGUES), LEAGUES, "No lr wrapper fits: 'clubs' is a list. Try nlr or nhlrt."),
    ],
)
def test_a_misfit_names_its_cause(page, examples, message):
    with pytest.raises(debye.ExampleError, match=message):
        debye.learn(page, examples, method="lr")


def test_the_search_stops_at_its_bound(monkeypatch):
    monkeypatch.setattr(delimiters, "MOST_TRIALS", 20)
    with pytest.raises(debye.ExampleError, match="The search for an nhlrt wrapper stopped at its bound of"):
        debye.learn(leagues.nested_and_headed(LEAGUES), LEAGUES, method="nhlrt")


def ends_cleanly(rules, rest):
    """Extraction drops a record that a page only begins, but the learner allows none."""
    rest = rest[rest.find(rules.close) :] if rules.close in rest else None
    openers = [rules.open or field.left for field in rules.columns[: 2 if "n" in rules.method else 1]]
    if rest is None or rules.tail not in rest:
        return False
    return all(opener not in rest or (rules.tail and rest.find(rules.tail) < rest.find(opener)) for opener in openers)


@pytest.mark.parametrize("method", CLASSES)
def test_the_learner_finds_a_wrapper_wherever_one_exists(method):
    """Pages are labelled by a wrapper drawn at random, so there is one."""
    chance, learned = random.Random(method), 0

    def text(signs, shortest, longest):
        return "".join(chance.choices(signs, k=chance.randint(shortest, longest)))

    for _ in range(400):
        fields = tuple(Field((name,), left=text("<>/=", 1, 2), right=text("<>/=", 1, 2)) for name in "ab")
        keys = ["head", "tail"] * ("h" in method) + ["open", "close"] * ("oc" in method)
        rules = TextRules(method, fields, **{key: text("<>/=#", 1, 2) for key in keys})

        def record(rules=rules):
            cells = "".join(f"{field.left}{text('xy', 1, 3)}{field.right}{text('/=', 0, 1)}" for field in rules.columns)
            return rules.open + cells + rules.close

        pages = [f"{text('<>/=', 0, 4)}{rules.head}{record()}{record()}{rules.tail}{text('<>/=', 0, 4)}" for _ in "12"]
        labelled = [
            Labelled(Finder(Document(debye.Page(page, name="p.txt"))), scan(rules, page, lambda: None))
            for page in pages
        ]
        is_as_meant = all(
            [hit.route for hit in hits] == [(0,), (1,)] * 2
            and all(page.text[hit.start : hit.end].isalpha() for hit in hits)
            for page, hits in labelled
        )
        if is_as_meant and all(ends_cleanly(rules, page.text[hits[-1].end :]) for page, hits in labelled):
            found = delimiters.induce(method, (Field(("a",)), Field(("b",))), labelled)
            assert [scan(found, page, lambda: None) for page in pages] == [hits for _, hits in labelled]
            learned += 1
    assert learned > 20


def test_lr_delimiters_are_the_shortest_of_all_that_work():
    chance = random.Random(1)
    candidates = ["".join(signs) for length in range(1, 7) for signs in product("<>", repeat=length)]
    for _ in range(60):
        before, after = ("".join(chance.choices("<>", k=3)) for _ in "ab")
        text, hits = f"{before}x{after}" * 3, [Hit(3 + 7 * at, 4 + 7 * at, (0,)) for at in range(3)]
        working = [
            left
            for left in candidates
            if scan(TextRules("lr", (Field(("a",), left=left, right=after[0]),)), text, lambda: None) == hits
        ]
        try:
            labelled = [Labelled(Finder(Document(debye.Page(text, name="p.txt"))), hits)]
            found = [delimiters.induce("lr", (Field(("a",)),), labelled).columns[0].left]
        except delimiters.Misfit:
            found = []
        assert found == working[:1]


def test_one_changed_page_among_good_ones_is_named():
    wrapper = debye.learn(plain(CLUBS), CLUBS, method="lr")
    changed = debye.Page(leagues.redesigned(CLUBS).content, name="changed.html")
    (finding,) = debye.check(wrapper, [plain(CLUBS), changed, plain(OTHER_CLUBS)]).findings
    assert finding.page == "changed.html" and str(finding).endswith('as in "Last modified" on changed.html.')


def test_a_text_with_a_record_on_each_line():
    def sheet(clubs):
        return debye.Page("Clubs\n" + each("{club}: {town}\n", clubs), name="clubs.txt")

    assert debye.learn(sheet(CLUBS), CLUBS, method="lr").extract(sheet(OTHER_CLUBS)) == OTHER_CLUBS


def test_records_that_would_run_together_are_refused():
    rows = debye.Page("<table><tr><td>ab</td><td>cd</td><tr><td>ef</td><td>gh</td></table>")
    with pytest.raises(debye.ExampleError, match="No nlr wrapper fits: records would run together"):
        debye.learn(rows, [{"cells": ["ab", "cd"]}, {"cells": ["ef", "gh"]}], method="nlr")


def test_a_tail_of_letters_is_a_doubt():
    listed = debye.Page("<h1>Clubs</h1><ul>" + each("<li><b>{club}</b> - <i>{town}</i><br>", CLUBS) + "</ul>")
    assert [str(doubt)[:33] for doubt in debye.learn(listed, CLUBS, method="hlrt").doubts] == [
        'The tail delimiter is only "u". A'
    ]
