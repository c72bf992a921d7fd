"""An export gives what its wrapper gives, says where it does not, or is refused."""

import ast
import json
import subprocess
import sys
from html import escape
from pathlib import Path
from random import Random

import pytest
from lxml import etree

import debye
from debye.exporting.comparing import runnable
from tests.shop_server import DATA, DETAILS, STOCK
from tests.sites import BOOKS

HEAD = "<!doctype html><html><head></head><body>"
# What could end a string or a comment, or be taken for code.
HOSTILE = [
    *"\"'\\#{}%()[],.:;é日ﬁ²\u202e😀",
    '"""',
    "'''",
    "\\n",
    "\\N{x}",
    "{0}",
    "class",
    "import os",
    "a",
    "1",
    "]]>",
    "\\'",
]


@pytest.fixture
def wrapper(tmp_path):
    def wrapper(records, name="w.json", **more):
        data = {"format": "debye-wrapper", "version": 4, "records": records, **more}
        (tmp_path / name).write_text(json.dumps(data))
        return debye.load(tmp_path / name)

    return wrapper


def table(starts, *columns, **more):
    starts = [{"select": starts}] if isinstance(starts, str) else starts
    return {"type": "table", "starts": starts, "columns": columns, **more}


def column(name, select, read="text", cut=(), where=(), **more):
    pattern = {"select": select, "read": read, "cut": cut, "where": where}
    return {"type": "text", "name": [name] if isinstance(name, str) else name, "patterns": [pattern], **more}


def page(body, **more):
    return debye.Page(HEAD + body, **more)


BOOK = table("li.book", column("title", "h3"), column("price", "b", cut=[{"keep": "after", "mark": "$"}]))


def test_a_plain_list_becomes_a_plain_loop_with_only_its_helpers(wrapper):
    code = wrapper(BOOK).export("parsel", page("<li class=book><h3>Emma</h3><b>$4.50</b></li>")).code
    assert '''def extract(html: str) -> list[dict]:
    page = Selector(html, type="html")
    records = []
    for item in page.css("li.book"):
        record = filled({
            "title": first_text(item.css("h3")),
            "price": first(after(text(b), "$") for b in item.css("b")),
        })
        if record:
            records.append(record)
    return records
''' in code  # fmt: skip
    body = ast.parse(code).body
    functions = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    assert functions == {"extract", "first", "first_text", "filled", "flow", "text", "after"}
    assert [ast.unparse(node) for node in body if isinstance(node, ast.Import | ast.ImportFrom)] == [
        "from parsel import Selector"
    ]


def test_the_command_writes_a_module_that_runs_without_debye(shop, run):
    run("learn", "pages", "--examples", "examples.json", "-o", "books.json")
    done = run("export", "books.json", "--to", "parsel", "-o", "books.py", "pages")
    assert (done.returncode, done.stderr) == (
        0,
        "Saved books.py.\nThe export gives the same records as the wrapper on 2 pages.\n",
    )
    program = "import sys, json; sys.modules['debye'] = None; import books; print(json.dumps(books.extract(open('pages/2.html').read())))"
    assert json.loads(subprocess.check_output([sys.executable, "-c", program])) == BOOKS[:5]


def test_without_pages_it_is_unchecked_and_needs_no_parsel(shop, run, wrapper, monkeypatch):
    wrapper(BOOK)
    monkeypatch.setitem(sys.modules, "parsel", None)
    done = run("export", "w.json")
    assert (done.returncode, done.stdout) == (0, debye.load("w.json").export().code)
    assert done.stderr.startswith("The export is unchecked.")
    done = run("export", "w.json", "pages")
    assert (done.returncode, done.stdout) == (1, "")
    assert "pip install 'debye[export]'" in done.stderr


def test_each_difference_is_reported(shop, run, wrapper):
    wrapper(table("div.r", column("name", "i"), column("note", "b")))
    # A browser opens the unclosed `b` again in the next record, and lxml does not.
    Path("odd.html").write_text(
        HEAD + "<div class=r><i>A</i></div><div class=r><i>B</i><p><b>x</p></div><div class=r><i>C</i></div>"
    )
    done = run("export", "w.json", "-o", "w.py", "odd.html")
    assert done.returncode == 3
    assert done.stderr.splitlines()[1:] == [
        "odd.html, record 3, note: the wrapper gives 'C', the export nothing",
        "The export is not exact: 1 difference on 1 page.",
    ]


@pytest.mark.parametrize(
    ("given", "said"),
    [(page("<p>Closed</p>"), "so they check nothing"), (debye.Page("Emma $4", name="a.txt"), "a.txt is not HTML")],
)
def test_pages_that_can_show_nothing_are_no_check(wrapper, given, said):
    with pytest.raises(debye.PageError, match=said):
        wrapper(BOOK).export("parsel", given)


def test_a_second_document_in_a_page_is_read_as_a_browser_reads_it(wrapper):
    glued = debye.Page("<html><head></head></html><html><body><li class=book><h3>Emma</h3></li></body></html>")
    assert runnable(wrapper(BOOK).export("parsel", glued).code)(glued.content) == [{"title": "Emma"}]


@pytest.mark.parametrize("target", ["w.json", "pages/2.html"])
def test_it_does_not_overwrite_what_it_reads(shop, run, wrapper, target):
    wrapper(BOOK)
    before = Path(target).read_bytes()
    assert run("export", "w.json", "-o", target, "pages/2.html").returncode == 1
    assert Path(target).read_bytes() == before


@pytest.mark.parametrize(
    ("records", "more", "named"),
    [
        (BOOK, {"syntax": "xml"}, "a wrapper for XML pages"),
        (BOOK, {"shadow_roots": True, "lines": "pre"}, "the step `shadow_roots`; the step `lines`"),
        (BOOK, {"strategy": "top-down"}, "the strategy `top-down`"),
        (BOOK, {"types": {"price": "price"}}, "the type `price` of 'price'. With --untyped"),
        (BOOK, {"json_paths": ["@data-item.name"]}, "as at '@data-item.name'"),
        (table("line", column("a", "cell")), {}, "a wrapper for plain text"),
        (table("p", column("a", "input:checked")), {}, "the selector ':checked', in the column 'a'"),
        (table("p", column("a", "b", cut=[{"keep": "only", "forms": ["ip"]}])), {}, "the cut `only`"),
        (table("p", column("a", '[title="\\1 "]')), {}, "the control character"),
    ],
)
@pytest.mark.parametrize("to", ["parsel", "xpath"])
def test_what_cannot_be_exported_is_refused_by_name(wrapper, records, more, named, to):
    with pytest.raises(debye.WrapperError) as refusal:
        wrapper(records, **more).export(to)
    assert named in str(refusal.value)


def test_a_wrapper_of_a_published_method_is_refused():
    learned = debye.learn(page("<b>Emma</b> <b>Kim</b>"), [{"title": "Emma"}, {"title": "Kim"}], method="lr")
    with pytest.raises(debye.WrapperError, match="the rules of the method `lr`"):
        learned.export()


def test_links_become_absolute_and_other_types_stay_text_on_request(wrapper):
    typed = wrapper(
        table("li", column("link", "a", "@href"), column("price", "b")), types={"link": "url", "price": "price"}
    )
    shown = page(
        "<li><a href='x y'>.</a><b>$34<sup>95</sup></b></li><li><a href='javascript:go()'>.</a></li>",
        url="http://shop.test/all/",
    )
    done = typed.export("parsel", shown, untyped=True)
    assert done.differences == ()
    assert runnable(done.code)(shown.content, shown.url) == [
        {"link": "http://shop.test/all/x%20y", "price": "$34.95"},
        {"link": None, "link_raw": "javascript:go()"},
    ]


GRID = "<table><tr><th></th><th colspan=2>2024</th><th>2025</th></tr><tr><th>Tea</th><td>$</td><td>1</td><td>2</td></tr></table>"
LINKED = {
    "@graph": [{"@type": "Shop", "name": "Ours"}, {"@type": ["Book"], "name": "Kim", "price": 4.50, "sold": True}]
}


@pytest.mark.parametrize(
    ("records", "steps", "body", "expected"),
    [
        (table("tbody > tr", column("a", "td")), {}, "<table><thead><tr><td>h</td></tr></thead><tr><td>1</td></tr><tr><td>2</td></tr></table>", [{"a": "1"}, {"a": "2"}]),
        (table("tr", column("a", "b")), {}, "<table><tr><td><table><tr><td><b>1</b></td></tr></table></td></tr></table>", [{"a": "1"}]),
        (table("p.r", column("a", ".new b")), {}, "<div class=new><p class=r><b>1</b></p></div><p class=r><b>2</b></p>", [{"a": "1"}]),
        (table("p", column("a", "b")), {}, "<template><p><b>1</b></p></template><p><b>2</b></p>", [{"a": "2"}]),
        (table("body > p", column("a", "b"), extent="onward"), {}, "<p><b>1</b></p></body><p><b>2</b></p></html><p><b>3</b></p>", [{"a": "1"}, {"a": "2"}, {"a": "3"}]),
        (table("p", column("a", "b")), {"within": "main"}, "<p><b>1</b></p><main><p><b>2</b></p></main>", [{"a": "2"}]),
        (table("p", column("a", "p", "own text")), {"unwrapped": "em"}, "<p>a <em>b</em> c<i>d</i></p>", [{"a": "a b c"}]),
        (table("p", column("a", "b")), {"comments": "div"}, "<div><!-- <p><b>1</b></p> --><!-- no --></div>", [{"a": "1"}]),
        (table("tbody tr", column("year", "th"), column("tea", "td")), {"transposed": "table"}, GRID, [{"year": "2024", "tea": "$1"}, {"year": "2025", "tea": "2"}]),
        (table(".crossing", column("year", ".header-i"), column("n", ".cell")), {"crossed": "table"}, GRID, [{"year": "2024", "n": "$"}, {"year": "2024", "n": "1"}, {"year": "2025", "n": "2"}]),
        (
            table('[type="Book"]', column("name", 'json:is([path$=".name"], [path="$.title"])'), column("sold", '[path$=".sold"]')),
            {"json_paths": ["$.@graph[].name", "$.@graph[].sold"]},
            f"<script>var data = {json.dumps(LINKED)};</script>",
            [{"name": "Kim", "sold": "true"}],
        ),
    ],
)  # fmt: skip
@pytest.mark.parametrize("is_shown", [True, False])
def test_the_tree_is_prepared_as_the_wrapper_prepares_it(wrapper, records, steps, body, expected, is_shown):
    made = wrapper(records, **steps)
    assert runnable(made.export("parsel", page(body) if is_shown else None).code)(HEAD + body) == expected
    assert made.extract(page(body)) == expected


def test_xpath_is_standard_and_says_what_remains(wrapper):
    price = column(
        "price", "b:not(del *)", cut=[{"keep": "after", "mark": "$"}], where=[{"test": "label", "text": "Now"}]
    )
    made = wrapper(table("li.book", column("link", "h3 > a", "@href"), price, column("shelf", "h2", carry=True)))
    shown = page("<h2>New</h2><li class=book><h3><a href=/1>Emma</a></h3>Now: <b>$4.50</b></li>")
    assert made.export("xpath", shown) == (
        """records: //li[contains(concat(' ', normalize-space(@class), ' '), ' book ')]
  link: .//a[parent::h3]/@href
  price: .//b[not(ancestor::del)]
    # then: the text of `b` after the label "Now", after "$"
  shelf: //h2
    # a record that has none takes the nearest above it, or the page's only one
""",
        1,
        (),
    )


def hostile(rng):
    return "".join(rng.choices(HOSTILE, k=rng.randint(1, 4)))


def in_css(text):
    return "".join(sign if sign.isalpha() else f"\\{ord(sign):x} " for sign in text)


@pytest.mark.parametrize("seed", range(40))
def test_page_text_and_column_names_stay_text(wrapper, tmp_path, seed):
    rng = Random(seed)
    names = [rng.choice(["", "\n", "\r", "\0", " ", "\u2028"]).join([hostile(rng), str(n)]) for n in range(5)]
    inner, twin = rng.choice([("class", "Class"), ("ﬁ", "fi"), ("1", "-"), ("text", "text\n"), tuple(names[3:])])
    title, mark, label, kind = (
        f"{hostile(rng)}\n{hostile(rng)}",
        f"|{hostile(rng)}|",
        f"w{hostile(rng)}",
        hostile(rng).replace(" ", ""),
    )
    select = f'[title="{in_css(title)}"]' if seed % 2 else f".{in_css(kind)}"
    made = wrapper(
        table(
            "p",
            column(names[0], select, cut=[{"keep": "after", "mark": mark}]),
            column(names[1], "i", where=[{"test": "label", "text": label}], mandatory=True),
            column(names[2], "h2", where=[{"test": "contains", "text": mark}], carry=True),
            table("u", column(names[3], "u", cut=[{"keep": "pieces", "separators": [mark]}], many=True), name=[inner]),
            table(
                "u",
                column(names[4], "u", cut=[{"keep": "match", "shape": f"9{mark.replace('a', '')}"}], carry=True),
                column("k", "u"),
                name=[twin],
            ),
        )
    )
    own = escape(mark)
    shown = page(
        f'<h2>{own}</h2><p><b title="{escape(title)}" class="{escape(kind)}">x{own}1</b><br>{escape(label)}<i>2</i><u>3{own}4</u></p>'
    )
    (record,) = made.extract(shown)
    assert [record[names[0]], record[names[1]], record[names[2]], record[inner]] == [
        "1",
        "2",
        mark,
        [{names[3]: ["3", "4"]}],
    ]
    for to in ("parsel", "xpath"):
        assert made.export(to, shown).differences == ()
    path = made.export("xpath").code.partition(": //*")[2].partition("\n    # then")[0]
    assert [found.text for found in etree.HTML(shown.content).xpath(f"//*{path}")] == [f"x{mark}1"]

    start = f"http://shop.test/{hostile(rng).replace('{0}', '')}"
    agent = {
        "format": "debye-agent",
        "version": 3,
        "starts": [start + "{1..2}"],
        "language": title,
        "next": {"text": title, "select": select},
        "links": [{"address": title}],
        "follow": {names[1]: "w.json"},
    }
    (tmp_path / "it's.json").write_text(json.dumps(agent))
    spider = {}
    exec(made.export("scrapy", agent=tmp_path / "it's.json").code, spider)
    assert spider["extract"](shown.content) == spider["extract_w"](shown.content) == [record]
    assert spider["ItSSpider"].start_urls == [start + "1", start + "2"]
    assert spider["ItSSpider"].custom_settings["DEFAULT_REQUEST_HEADERS"] == {"Accept-Language": title}


WORDS = [
    "Price:",
    "prices",
    "Country",
    "Countries",
    "by",
    "-5",
    "1,5",
    "x-2",
    "(a, b)",
    "$",
    "7:30 pm",
    "日本",
    "&nbsp;",
]
SELECTORS = [
    "*",
    " b",
    " i",
    " p",
    " div",
    " td",
    " th",
    " tr",
    " .a",
    " div.b",
    " b, i",
    " div b",
    " div > *",
    " .a > .b",
    " .a i",
    " p + p",
    " p ~ div b",
    " b + *",
    " td:nth-child(2)",
    " tr:last-child td",
    "\n    :nth-child(odd)",
    " p:nth-of-type(2)",
    " :nth-last-child(-n+2)",
    " b:only-child",
    " b:not(.a)",
    " b:not(.a, .a *)",
    " :has(> b)",
    " div:has(+ p)",
    " p:has(b i, .a)",
    "\n    b:is(.a, p > .b)",
    " div :is(b, i)",
    " [title]",
    ' [title^="P"]',
    " [title$=s]",
    ' [title*="r" i]',
    " [title~=by]",
    " [title|=x]",
    " tbody > tr",
    " table > * > tr > td",
]
TESTS = "label after before inside under header headers side column contains starts ends is kind".split()  # noqa: SIM905
READS = ["text"] * 5 + ["lines", "first line", "own text", "next text", "rest of line", "section", "@title"]


def random_markup(rng, depth, is_inline=False):
    """Nested so that every parser builds the same tree."""
    parts = []
    for _ in range(rng.randint(1, 4)):
        words = " ".join(rng.choices(WORDS, k=rng.randint(1, 3))) + rng.choice(["", " "])
        tag = (
            rng.choice(["", "b", "i", "br", "!"] + ([] if is_inline else ["p", "p", "div", "div", "table"]))
            if depth
            else ""
        )
        own = f'class={rng.choice("abc")} title="{rng.choice(WORDS)}"'
        if tag == "table":
            cells = ["th", "td", "td", "td colspan=2", "td rowspan=2"]
            rows = [rng.choices(cells[:1] if rng.random() < 0.3 else cells, k=rng.randint(1, 3)) for _ in range(3)]
            spelled = (
                "".join(
                    f"<{c}>{rng.choice(WORDS) if c == 'th' else random_markup(rng, 1, True)}</{c[:2]}>" for c in row
                )
                for row in rows
            )
            parts.append(f"<table><tr>{'</tr><tr>'.join(spelled)}</tr></table>")
        elif tag in ("", "br", "!"):
            parts.append({"": words, "br": "<br>", "!": rng.choice(["<!-- by -->", "<script>by</script>"])}[tag])
        else:
            parts.append(f"<{tag} {own}>{random_markup(rng, depth - 1, tag != 'div')}</{tag}>")
    return "".join(parts)


def random_pattern(rng, is_start=False):
    test, nth = rng.choice(TESTS), rng.choice([1, 1, 2, -1, -2])
    text = {"column": rng.choice("123"), "kind": rng.choice(["words", "mixed"])}.get(test) or rng.choice(
        [*WORDS[:6], " by", "by "]
    )
    condition = {"test": test, "text": text, "negated": rng.random() < 0.3}
    condition |= {"select": rng.choice(["div", "p, tr", ".a b"])} if test in ("inside", "under") else {}
    condition |= {"inflected": rng.random() < 0.5} if test in ("label", "inside", "under", "header") else {}
    marked = {
        "mark": rng.choice([" by ", " ", ",", "x", ": ", " \n "]),
        "nth": nth,
        "optional": rng.random() < 0.3,
        "inclusive": rng.random() < 0.2,
    }
    cuts = [
        {"keep": "after", **marked},
        {"keep": "before", **marked},
        {"keep": rng.choice(["words", "lines"]), "first": rng.choice([1, 2, -2]), "last": rng.choice([2, -1])},
        {"keep": "match", "shape": rng.choice(["number", "9:9 a", "a", "a-9"]), "nth": rng.choice([nth, 0])},
        {"keep": "pieces", "separators": rng.choice([[","], [" ", ", "]])},
    ]
    cut = [] if is_start else rng.sample(cuts, rng.choice([0, 0, 1, 2]))
    where = [condition] * (rng.random() < (0.15 if is_start else 0.5))
    return {"select": rng.choice(SELECTORS).strip(), "where": where, "read": rng.choice(READS), "cut": cut}


def random_table(rng, depth):
    extent = rng.choice(["element"] * 4 + ["siblings", "onward", "values"])
    columns = []
    for number in range(rng.randint(1, 4)):
        name = rng.choice([[f"c{number}"]] * 4 + [["c0"], ["c0", "x"], ["c1", f"y{number}"]])
        if depth and extent != "values" and rng.random() < 0.25:
            columns.append(random_table(rng, depth - 1) | {"name": [f"t{number}"], "mandatory": rng.random() < 0.1})
            continue
        patterns, witness = (
            [random_pattern(rng) for _ in range(rng.choice(counts))] for counts in ([1, 1, 2], [0, 0, 1])
        )
        form = rng.choice([{}, {}, {}, {"many": True}, {"many": True, "once": True}, {"joined": True}])
        flags = {"carry": rng.random() < 0.15, "mandatory": rng.random() < 0.1}
        columns.append({"type": "text", "name": name, "patterns": patterns, "witness": witness, **form, **flags})
    count = 0 if extent == "values" else rng.choice([0, 1, 1, 1, 2])
    return table([random_pattern(rng, True) for _ in range(count)], *columns, extent=extent)


def compare_random_wrappers(wrapper, seeds):
    """How many gave records."""
    with_records = 0
    for seed in seeds:
        rng = Random(seed)
        pages = [page(random_markup(rng, 3) + random_markup(rng, 3), name=f"seed {seed}") for _ in range(2)]
        try:
            made = wrapper(random_table(rng, 2))
            assert made.export("xpath" if seed % 4 == 0 else "parsel", pages).differences == ()
        except (debye.WrapperError, debye.PageError):
            continue
        with_records += 1
    return with_records


def test_random_wrappers_and_their_exports_agree(wrapper):
    assert compare_random_wrappers(wrapper, range(200)) > 60


def crawl(run, *arguments):
    done = run("export", *arguments, "--to", "scrapy", "--agent", "agent.json", "-o", "spider.py")
    assert done.returncode == 0, done.stderr
    settings = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0", "-L", "WARNING"]
    command = [sys.executable, "-m", "scrapy", "runspider", "spider.py", "-O", "items.jsonl", *settings]
    log = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stderr
    return [json.loads(line) for line in Path("items.jsonl").read_text("utf-8").splitlines()], log


def by_text(records):
    return sorted(records, key=lambda record: json.dumps(record, sort_keys=True))


def test_a_spider_takes_the_next_pages_and_joins_the_followed_ones(site, run):
    debye.collect(
        f"{site.url}/books",
        next="Next",
        wrapper="list.json",
        follow={"url": "detail.json"},
        delay=0,
        output="out.jsonl",
        save_agent="agent.json",
    )
    site.seen.clear()
    site.robots += f"Disallow: {STOCK[1]['url']}\n"
    items, log = crawl(run, "list.json")
    assert by_text(items) == by_text([DATA[0], STOCK[1], *DATA[2:]])
    assert log.count("Its record is kept without it.") == 1
    assert set(site.counts().values()) == {1}


def test_a_spider_takes_linked_pages_by_a_numbered_pager_up_to_its_limit(site, run):
    options = {"next": "2", "link": STOCK[0]["title"], "max_pages": 7, "delay": 0}
    debye.collect(f"{site.url}/books", wrapper="detail.json", output="out.jsonl", save_agent="agent.json", **options)
    items, log = crawl(run, "detail.json")
    assert (by_text(items), log) == (by_text(list(DETAILS.values())[:5]), "")


@pytest.mark.parametrize(
    ("agent", "named"),
    [
        ({"render": True, "sitemaps": ["http://shop.test/map.xml"]}, "`sitemaps`; `render`"),
        ({"next": {"key": "next"}}, "next page in JSON or XML"),
        ({"next": "Next"}, "link 'Next', which no page has yet made a rule"),
    ],
)
def test_what_a_spider_cannot_do_is_refused_by_name(wrapper, tmp_path, agent, named):
    (tmp_path / "agent.json").write_text(json.dumps({"format": "debye-agent", "version": 2, **agent}))
    with pytest.raises(debye.AgentError, match=named):
        wrapper(BOOK).export("scrapy", agent=tmp_path / "agent.json")
