"""Each quick way through extraction gives what the general way gives, on seeded random pages and rules."""

import json
import random
import re

import pytest

from debye.pages import grid, json_tree, text
from debye.pages.document import Document
from debye.pages.page import Page
from debye.pages.preparation import Preparation
from debye.wrapper.conditions import Condition, facts_of, judge, observer, subject
from debye.wrapper.cuts import After, Match, Pieces, Words, cut_values
from debye.wrapper.extraction import WHOLE_PAGE, Bounds, Extraction
from debye.wrapper.matching import Matcher
from debye.wrapper.patterns import Column, Pattern, Table
from debye.wrapper.plan import search_for
from debye.wrapper.values import PlainValues

TAGS = ["div", "div", "p", "li", "b", "span", "h2", "mark", "script"]
TEXTS = ["", " ", "a", "b", "Name:", "names", " x  y ", "1, 2", "a\nb", "\xa0c", "-", "<br>", "<!-- -->"]
SELECTORS = ["div", "p", "li", "b", "h2", "td", "tr", ".x", "div > *", "body > *", "body > div", "li.x, h2", "td b"]
SELECTORS += ["body > *", "body > .x", "body > * > *", "*"]
READS = [*text.READERS, "text", "text", "@class"]
CUTS = [(), (), (), (Words(1, 1),), (After(" "),), (Pieces((",",)),), (Match("9", 0),), (Match("a"), Words(-1))]
CONDITIONS = [
    Condition("label", "name", inflected=True),
    Condition("after", "a"),
    Condition("before", "b"),
    Condition("inside", "a", "div"),
    Condition("under", "a", "h2, b"),
    Condition("under", "b", "div", negated=True),
    Condition("header", "a"),
    Condition("header", "b", negated=True),
    Condition("column", "2"),
    Condition("column", "1", negated=True),
    Condition("contains", "a"),
]
SEEDS = range(20)


def markup(rng, depth):
    parts = []
    for _ in range(rng.randint(1, 4)):
        tag, mark = rng.choice(TAGS), rng.choice(["", " class=x", " class=' x  y'"])
        if not depth or rng.random() < 0.3:
            parts.append(rng.choice(TEXTS))
        elif rng.random() < 0.15:
            cells = ["<td>", "<td>", "<td>", "<th>", "<td colspan=2>", "<td rowspan=2>"]
            rows = ("".join(rng.choice(cells) + markup(rng, depth // 3) for _ in range(3)) for _ in range(3))
            parts.append(f"<table><tr>{'<tr>'.join(rows)}</table>")
        else:
            parts.append(f"<{tag}{mark}>{markup(rng, depth - 1)}</{tag}>")
    return "".join(parts)


def random_page(rng):
    return Page(f"<!doctype html><body>{''.join(markup(rng, 2) for _ in range(3))}{markup(rng, 3)}", name="a.html")


def patterns(rng, fewest=1):
    return tuple(
        Pattern(
            rng.choice(SELECTORS),
            tuple(rng.sample(CONDITIONS, rng.choice([0, 0, 0, 0, 0, 1, 1, 2]))),
            rng.choice(READS),
            rng.choice(CUTS),
        )
        for _ in range(rng.choice([fewest, fewest, 1, 1, 2]))
    )


def random_table(rng, name=(), depth=2):
    columns = []
    for _ in range(rng.randint(1, 3)):
        own = rng.choice([("a",), ("b",), ("c",), ("d",), ("e", "f")])
        if depth and rng.random() < 0.3:
            columns.append(random_table(rng, own, depth - 1))
        else:
            flags = {flag: rng.random() < 0.12 for flag in ("many", "carry", "mandatory", "once", "joined")}
            columns.append(Column(own, patterns(rng), **flags, witness=patterns(rng) if rng.random() < 0.2 else ()))
    extent = rng.choice(["element", "element", "element", "siblings", "siblings", "onward", "values"])
    return Table(tuple(columns), name, () if extent == "values" else patterns(rng, 0), extent)


def outcome(document, table):
    extraction = Extraction(document)
    records = json.dumps(extraction.records(table))
    fillings = [(own.path, list(own.cells.items()), own.records, own.matches) for own in extraction.fillings]
    return records, extraction.dropped, fillings


@pytest.mark.parametrize("seed", SEEDS)
def test_records_are_the_same_whether_or_not_the_page_is_numbered(seed):
    rng, never_numbered = random.Random(seed), 0
    for _ in range(100):
        page, table = random_page(rng), random_table(rng)
        plain, numbered = Document(page), Document(page)
        assert numbered.position
        found = outcome(plain, table)
        assert found == outcome(numbered, table)
        never_numbered += bool(table.starts) and found[0] != "[]" and not plain.is_numbered
    assert never_numbered


@pytest.mark.parametrize("seed", SEEDS)
def test_a_column_is_read_as_each_of_its_elements_is(seed):
    rng = random.Random(seed)
    page = random_page(rng)
    elements = Document(page).elements
    assert text.read_all("text", elements) == [" ".join(text._flow(element).split()) for element in elements]
    for read in READS:
        texts = list(map(text.reader(read), elements))
        assert text.read_all(read, elements) == texts
        for cuts in CUTS:
            found = PlainValues().every(Pattern("*", (), read, cuts), elements)
            assert found == [cut_values(cuts, own) for own in texts]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_facts_of_a_column_are_those_of_each_element(seed):
    page = random_page(random.Random(seed))
    for about in (subject(condition, "text") for condition in CONDITIONS):
        for selector in ("*", "td, td *", "b"):
            ours, theirs = Document(page), Document(page)
            expected = list(map(observer(theirs, about), theirs.tree.select(selector)))
            assert facts_of(ours, about, ours.tree.select(selector)) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_a_search_finds_the_elements_that_each_meet_its_conditions(seed):
    rng = random.Random(seed)
    page = Page("".join(random_page(rng).content for _ in range(5)), name="a.html")
    ours, theirs = Document(page), Document(page)
    matcher = Matcher(ours)
    for _ in range(40):
        pattern = Pattern(
            rng.choice(["*", "td", "td, th", "td *", "b"]), tuple(rng.sample(CONDITIONS, rng.randint(0, 2)))
        )
        expected = [
            theirs.position[element]
            for element in theirs.tree.select(pattern.select)
            if all(judge(own)(observer(theirs, subject(own, "text"))(element)) for own in pattern.where)
        ]
        assert [ours.position[own] for own in matcher.first(search_for(pattern))] == expected[:1]
        if rng.random() < 0.5:
            assert [ours.position[own] for own in matcher.find(search_for(pattern))] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_a_page_that_is_one_record_gives_what_a_record_as_large_does(seed):
    rng = random.Random(seed)
    page, as_large = random_page(rng), Bounds(WHOLE_PAGE.starts, WHOLE_PAGE.ends, [0])
    for _ in range(50):
        column = Column(("a",), patterns(rng))
        quick, general = (Extraction(Document(page)).cells(column, own, own) for own in (WHOLE_PAGE, as_large))
        assert quick == general


def test_matches_are_counted_past_the_first():
    column = Column(("a",), (Pattern("b", (Condition("after", "x"),)), Pattern("b")))
    page = Page("".join(f"<p>{'xy'[n % 2]} <b>{n}</b>" for n in range(600)), name="a.html")
    assert outcome(Document(page), Table((column,))) == ('[{"a": "0"}]', {}, [(("a",), [(0, "0")], 1, 900)])


def laid_out_cell_by_cell(table):
    cells, headers, taken, is_first = {}, {}, set(), True
    for number, row in enumerate(table.select(":scope > * > tr")):
        members, column = row.select(":scope > :is(td, th)"), 1
        has_digit = any(map(str.isdigit, row.text))
        is_header = len(members) > 1 and (row.matches("thead > *, :not(:has(> td))") or (is_first and not has_digit))
        is_first = is_first and len(members) < 2
        for rank, cell in enumerate(members, 1):
            while (row.parent, number, column) in taken:
                column += 1
            cells[cell] = grid.Cell(column, "" if is_header else headers.get(column, ""), column != rank)
            for own in range(column, column := column + grid.span(cell, "colspan")):
                taken |= {(row.parent, number + below, own) for below in range(grid.span(cell, "rowspan"))}
                headers |= {own: text.whole_text(cell)} if is_header else {}
    return cells


@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_is_laid_out_as_it_is_cell_by_cell(seed):
    rng = random.Random(seed)
    openings = ["<tr>"] * 10 + ["<tbody><tr>", "<thead><tr>", "<tr><script></script>"]
    for _ in range(50):
        cells = ["<td>"] * rng.choice([1, 30]) + ["<th>", "<td colspan=2>", "<td rowspan=2>"]
        rows = (
            rng.choice(openings) + "".join(rng.choice(cells) + rng.choice(TEXTS) for _ in range(width))
            for width in rng.choices([3, 3, 3, 3, 0, 1, 2, 4], k=8)
        )
        document = Document(Page(f"<table>{''.join(rows)}</table>", name="a.html"))
        found = {cell: document.cell(cell) for cell in document.tree.select("td, th")}
        assert found == laid_out_cell_by_cell(document.tree.select_one("table"))


@pytest.mark.parametrize("filling", ["", "x" * 200, "é" * 200, "\0" * 200])
def test_every_kind_of_white_space_is_squeezed(filling):
    for sign in filter(str.isspace, map(chr, range(0x10000))):
        texts = [f"a{sign}b", f"{sign}a {sign}{sign}b ", sign, filling]
        assert text._squeezed(texts) == ["a b", "a b", "", filling]


def test_a_header_that_reaches_down_is_a_cell_and_heads_no_others():
    rows = "<tr><td>a<td rowspan=2 colspan=2>B<td>C<tr><td>1<td>2<tr><td>3<td>4<td>5<td>6"
    tree = Document(Page(f"<table>{rows}</table>", name="a.html"), Preparation(crossed="table")).tree
    found = [[own.text for own in crossing] for crossing in tree.select(".crossing")]
    assert found == [["C", "2"], ["", "4"], ["", "5"], ["C", "6"]]


def test_patterns_that_begin_alike_share_their_searches():
    first, second = (Pattern("td", (CONDITIONS[0], other), "@href") for other in CONDITIONS[1:3])
    assert search_for(first).source is search_for(second).source is search_for(Pattern("td", (CONDITIONS[0],)))
    assert search_for(first) is not search_for(second)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_large_script_gives_the_tree_that_a_small_one_does(seed):
    rng = random.Random(seed)
    keys = ["a", "b", "name", "@type", "1234", "é", "\\u0061"]
    values = ["1.50", '"x"', '{"a": [1e3, null]}', "[true]", '"\\ud83d"'] * 4 + ["NaN", "01", '"\\x"', '"\t"', "[1,]"]
    for _ in range(30):
        members = ", ".join(f'"{rng.choice(keys)}": {rng.choice(values)}' for _ in range(4))
        before, after = rng.choice(["", "x = ", "f("]), rng.choice(["", ";", ");\n", '; y = {"a": 2}'])
        steps = Preparation(json_paths=tuple(rng.sample(["$.a", "$.b.a[]", "$.*", "$.é", "$..", "$.b.."], 2)))
        pages = (Page(f"<script>{before}{{{members}{gap}}}{after}</script>") for gap in ("", " " * 5000))
        small, large = ([own.html for own in Document(page, steps).tree.select("script > json")] for page in pages)
        assert large == small


@pytest.mark.parametrize("seed", SEEDS)
def test_the_data_in_a_script_is_what_one_search_from_the_left_finds(seed):
    rng, opening = random.Random(seed), re.compile(r'(?:^|[=(])\s*(?=\{\s*"|\[\s*[{"])')
    pieces = ['{"a": "=[\\"b\\"]"}', '["c"]', '[{"d": "("}]', '{"broken": ', "=", "(", " ", "x", "[", '"']
    for _ in range(30):
        source, position, failures, expected = "".join(rng.choices(pieces, k=rng.choice([5, 400]))), 0, 0, []
        while failures < 20 and (found := opening.search(source, position)):
            try:
                data, position = json.JSONDecoder().raw_decode(source, found.end())
                expected.append((data, found.end(), position))
            except ValueError:
                position, failures = found.end() + 1, failures + 1
        assert list(json_tree.data_in(source)) == expected
