"""DEByE's text patterns, and the two strategies of extraction."""

import random
import re
import sys

import pytest

import debye
from debye.wrapper.text_rules import Field
from debye.wrapper.textual import expressions
from debye.wrapper.textual.assembly import Assembly
from debye.wrapper.textual.source import Hit
from tests import leagues
from tests.leagues import CLUBS, LEAGUES, OTHER_CLUBS, OTHER_LEAGUES, ROW, football, plain
from tests.sites import BOOKS, book_list, each, page


def rules(wrapper):
    return re.findall("`(.*)`", wrapper.describe())


def test_one_token_on_each_side_is_often_enough():
    wrapper = debye.learn(plain(CLUBS), CLUBS[0], method="context", count=4)
    assert rules(wrapper) == [r"<b>\s*([^<]+?)(?=\s*</b>)", r"<i>\s*([^<]+?)(?=\s*</i>)"]
    assert (wrapper.extract(plain(OTHER_CLUBS)), wrapper.doubts) == (OTHER_CLUBS, ())


@pytest.mark.parametrize(
    ("count", "pattern"),
    [
        (8, r"<b>\s*([^<]+?)(?=\s*</b>)"),
        (4, r"<b>\s*([^<]+?)(?=\s*</b>\s*of)"),
        (5, r"<b>\s*([^<]+?)(?=\s*</b>\s*of)"),
        (3, r"</b>\s*<p><b>\s*([^<]+?)(?=\s*</b>)"),
    ],
)
def test_the_count_decides_the_width(count, pattern):
    sample = football(each(f"{ROW}<p><b>Tickets</b>\n", CLUBS))
    assert rules(debye.learn(sample, {"club": "Quarry Wanderers"}, method="context", count=count)) == [pattern]


def test_a_value_in_another_context_gets_a_pattern_of_its_own():
    sample = football(each(ROW, CLUBS) + each(ROW.replace("b>", "em>"), OTHER_CLUBS))
    wrapper = debye.learn(sample, [*CLUBS[:2], OTHER_CLUBS[0]], method="context", count=7)
    assert rules(wrapper)[:-1] == [r"<b>\s*([^<]+?)(?=\s*</b>)", r"<em>\s*([^<]+?)(?=\s*</em>)"]
    assert wrapper.extract(sample) == CLUBS + OTHER_CLUBS


def test_inner_tables_single_records_and_attributes():
    wrapper = debye.learn(leagues.nested(LEAGUES), LEAGUES[0], method="context", count=3, count_of={"clubs": 4})
    assert wrapper.extract(leagues.nested(OTHER_LEAGUES)) == OTHER_LEAGUES
    sample = page(each('<p><a href="/b?by={author}">{title}</a> ${price}</p>', BOOKS))
    records = [
        {"link": f"/b?by={book['author']}", "book": {"title": book["title"], "price": book["price"]}} for book in BOOKS
    ]
    assert debye.learn(sample, records[0], method="context", count=8).extract(sample) == records


def test_plain_text_and_places_beyond_ascii():
    log = debye.Page("café=7 ms\r\nnaïve 😀=12 ms\r\nend=3 ms\r\n", name="times.txt")
    wrapper = debye.learn(log, {"time": "12"}, method="context", count=3)
    assert wrapper.extract(log, places=True)[1] == {
        "time": {"text": "12", "page": "times.txt", "line": 2, "column": 9, "start": 18, "end": 20}
    }


@pytest.mark.parametrize("example", CLUBS, ids=lambda club: club["club"])
def test_the_first_and_last_lines_of_a_text_are_like_the_others(example):
    def sheet(clubs):
        return debye.Page(each("{club},{town}\n", clubs).removesuffix("\n"), name="clubs.txt")

    wrapper = debye.learn(sheet(CLUBS), example, method="context", count=4)
    assert rules(wrapper) == [r"(?:\A|\n)([^\n]+?)(?=,)", r",([^\n]+?)(?=\n)"]
    assert wrapper.extract(sheet(OTHER_CLUBS)) == OTHER_CLUBS


def test_a_far_count_and_a_lost_example_are_doubts():
    assert list(map(str, debye.learn(plain(CLUBS), CLUBS[0], method="context", count=40).doubts)) == [
        "clubs.html gives 4 records, and the count is 40."
    ]
    sample = football("<i>Nowhere</i>" + each(ROW, CLUBS))
    assert list(map(str, debye.learn(sample, CLUBS[1], method="context", count=5).doubts)) == [
        'Example 1 does not come back as shown: town is "Saltby" and not "Kelderwick".'
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": None}, "The method context needs a count"),
        ({"reject": CLUBS[1]}, "The method context learns nothing from rejected records"),
        ({"count_of": {"twon": 3}}, "There is no column 'twon'. Did you mean 'town'"),
        ({"count_of": {"town": 0}}, "The count of 'town' is 0"),
        ({"mandatory": "city"}, "'city' cannot be mandatory"),
        ({"method": "lr"}, "The method lr takes no count"),
        ({"method": "tree", "count_of": {"town": 3}}, "The method tree takes no count for a column"),
        ({"method": "stalker"}, "There is no method 'stalker'. The methods are tree, context, lr,"),
        ({"examples": [CLUBS[0], {"club": [{"name": "Ferry United"}]}]}, "'club' has different types"),
    ],
)
def test_wrong_lessons_are_refused(options, message):
    with pytest.raises(debye.ExampleError, match=message):
        debye.learn(plain(CLUBS), **{"examples": CLUBS[0], "method": "context", "count": 4} | options)


def test_only_the_context_method_needs_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "re2", None)
    expressions.compiled.cache_clear()
    assert debye.learn(plain(CLUBS), CLUBS, method="lr").extract(plain(OTHER_CLUBS)) == OTHER_CLUBS
    with pytest.raises(debye.Error, match=r"The context method needs a library .* 'debye\[classic\]'"):
        debye.learn(plain(CLUBS), CLUBS[0], method="context", count=4)


def dated(leagues):
    def part(layout, record, name):
        return layout.format(record[name]) if name in record else ""

    def row(club):
        return f"<li><b>{club['club']}</b> {part('<i>{}</i>', club, 'town')}</li>"

    heads = (f"<h2>{league['league']}</h2> {part('<small>{}</small>', league, 'since')}" for league in leagues)
    rows = ("".join(map(row, league["clubs"])) for league in leagues)
    return football("".join(f"{head}<ul>{own}</ul>" for head, own in zip(heads, rows, strict=True)))


@pytest.mark.parametrize("options", [{}, {"method": "context", "count": 3, "count_of": {"clubs": 6}}])
def test_top_down_takes_only_records_as_whole_as_an_example(options, tmp_path):
    coast = {"league": "Coast", "since": "1901", "clubs": [*CLUBS[:2], {"club": "Weir City"}]}
    fen, vale = {"league": "Fen", "clubs": OTHER_CLUBS[:1]}, {"league": "Vale", "since": "1888", "clubs": CLUBS[2:]}
    sample = dated([coast, fen, vale])
    wrapper = debye.learn(dated([coast, fen | {"since": "1950"}, vale]), vale, **options)
    assert wrapper.extract(sample) == wrapper.extract(sample, strategy="bottom-up") == [coast, fen, vale]
    assert wrapper.extract(sample, strategy="top-down") == [coast | {"clubs": CLUBS[:2]}, vale]
    summary = debye.extract_to_file(wrapper, sample, tmp_path / "out.json", strategy="top-down")
    assert (summary.records, summary.dropped, summary.findings) == (2, {"since": 1, "clubs.town": 1}, ())
    taught = debye.learn(sample, [vale, fen], **options)
    assert taught.extract(sample, strategy="top-down") == [coast | {"clubs": CLUBS[:2]}, fen, vale]


def test_bottom_up_takes_values_out_of_order_and_top_down_does_not():
    wrapper = debye.learn(plain(CLUBS), CLUBS[0], method="context", count=4)
    turned = football(each("<p><i>{town}</i>: <b>{club}</b>", OTHER_CLUBS[:1]))
    assert (wrapper.extract(turned), wrapper.extract(turned, strategy="top-down")) == (OTHER_CLUBS[:1], [])


def test_a_strategy_that_cannot_be_used_is_refused(books):
    with pytest.raises(debye.WrapperError, match="There is no strategy 'sideways'"):
        books.extract(page(book_list()), strategy="sideways")
    with pytest.raises(debye.WrapperError, match="cannot run top-down: the method lr reads a page from left to right"):
        debye.learn(plain(CLUBS), CLUBS, method="lr").extract(plain(CLUBS), strategy="top-down")


def test_assembly_undoes_the_flattening_of_records():
    columns = (Field(("a",)), Field(("rows",), columns=(Field(("b",)), Field(("c",), many=True))), Field(("d",)))
    chance = random.Random(3)
    for _ in range(200):
        hits = []

        def value(*route, hits=hits):
            hits.append(Hit(len(hits), len(hits), route))
            return f"v{len(hits) - 1}"

        def filled(record):
            return {name: cell for name, cell in record.items() if cell}

        def row():
            return filled({"b": value(1, 0), "c": [value(1, 1) for _ in range(chance.randint(0, 2))]})

        records = [
            filled(
                {
                    "a": value(0),
                    "rows": [row() for _ in range(chance.randint(0, 3))],
                    "d": chance.random() < 0.5 and value(2),
                }
            )
            for _ in range(chance.randint(0, 4))
        ]
        assert Assembly(lambda hit: f"v{hit.start}").records(columns, hits) == records


def test_a_final_look_ahead_matches_as_in_a_backtracking_engine():
    chance = random.Random(5)
    pieces = ["a", "b", "é", "[(?=]", r"\(", r"\)", "[ab]+?", "(?:a|b)", "a*", "[^a]", "[]a]"]
    for _ in range(500):
        before, value, ahead = ("".join(chance.choices(pieces, k=chance.randint(1, 2))) for _ in range(3))
        pattern, text = f"{before}({value}b)(?={ahead})", "".join(chance.choices("aabbbé()=]", k=40))
        expected = [match.span(1) for match in re.finditer(pattern, text)]
        assert list(expressions.spans(pattern, text.encode())) == expected, pattern


def test_a_pattern_that_would_backtrack_for_ever_ends():
    assert list(expressions.spans("((?:a+)+)(?=b)", b"a" * 5_000 + b"c" + b"ab")) == [(5_001, 5_002)]


def test_values_that_shift_to_the_next_record_are_noticed():
    wrapper = debye.learn(plain(CLUBS), CLUBS[0], method="context", count=4)
    lacking = debye.Page(plain(CLUBS).content.replace(f"<b>{CLUBS[1]['club']}</b>", ""))
    assert wrapper.extract(lacking)[1] == {"club": CLUBS[2]["club"], "town": CLUBS[1]["town"]}
    assert [(own.kind, own.column) for own in debye.check(wrapper, lacking).findings] == [("changed", "town")]


def test_top_down_keeps_a_column_that_was_renamed_in_the_file(tmp_path):
    debye.learn(plain(CLUBS), CLUBS[0], method="context", count=4).save(path := tmp_path / "clubs.xml")
    path.write_text(path.read_text().replace('type="town"', 'type="city"'))
    expected = [{"club": own["club"], "city": own["town"]} for own in CLUBS]
    assert debye.load(path).extract(plain(CLUBS), strategy="top-down") == expected


def test_a_tree_wrapper_is_not_saved_as_xml(tmp_path):
    with pytest.raises(debye.OutputError, match="holds only the method context, not tree"):
        debye.learn(plain(CLUBS), CLUBS[0]).save(tmp_path / "clubs.xml")
    assert list(tmp_path.iterdir()) == []
