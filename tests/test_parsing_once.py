"""A page is parsed once, however many parts of debye read it."""

import json
import random
from collections import Counter
from pathlib import Path

import pytest

import debye
from debye.pages import html, json_tree, xml_tree
from debye.pages.document import Document
from debye.pages.preparation import Preparation
from debye.pages.sharing import shared
from debye.pages.syntax import opened
from tests.shop_server import DATA, STOCK, listing
from tests.sites import markup


@pytest.fixture
def parses(monkeypatch):
    """How often each text went to a parser."""
    seen = Counter()

    def count(owner, name):
        parse = getattr(owner, name)

        def counted(source, *arguments, **options):
            if source not in (b"", "<!doctype html>"):
                seen[source.decode() if isinstance(source, bytes) else source] += 1
            return parse(source, *arguments, **options)

        monkeypatch.setattr(owner, name, counted)

    count(html, "parse")
    count(xml_tree, "parse_xml")
    count(json_tree._DECODER, "raw_decode")
    return seen


@pytest.mark.parametrize("steps", [{}, {"unwrapped": "nav a, a[rel]", "cents": "sup"}])
def test_collect_parses_each_page_once(site, collect, parses, steps):
    wrapper = json.loads(Path("list.json").read_bytes())
    Path("list.json").write_text(json.dumps(wrapper | steps | {"version": 4}))
    parses.clear()
    assert collect("/books", next="Next", follow={"url": "detail.json"}) == (DATA, [])
    assert list(parses.values()) == [1] * (3 + len(STOCK))


LOGS_OUT = "<meta http-equiv=refresh content='900; url=/login'>"
SHADOW = "<x-menu><template shadowrootmode=open><a href=/about>About</a><slot></slot></template></x-menu>"


@pytest.mark.parametrize("extra", [LOGS_OUT, SHADOW, LOGS_OUT + SHADOW, "<script>menu.shadowRoot</script>"])
@pytest.mark.parametrize("steps", [{}, {"shadow_roots": True}])
def test_collect_parses_a_page_with_a_refresh_or_shadow_roots_once(site, collect, parses, extra, steps):
    wrapper = json.loads(Path("list.json").read_bytes())
    Path("list.json").write_text(json.dumps(wrapper | steps | {"version": 4}))
    addresses = ["/books", "/books?page=2", "/books?page=3"]
    site.troubles = {own: [(200, listing(STOCK, "/books", n) + extra)] for n, own in enumerate(addresses, 1)}
    parses.clear()
    assert collect("/books", next="Next") == (STOCK, [])
    assert list(parses.values()) == [1, 1, 1]


@pytest.mark.parametrize("extra", ["", LOGS_OUT, SHADOW])
def test_collect_parses_a_form_once(site, collect, parses, extra):
    site.troubles = {"/search": [(200, markup(f"<form action=/books><input name=page></form>{extra}"))]}
    parses.clear()
    assert collect("/search", form={"page": "2"}) == (STOCK[3:6], [])
    assert list(parses.values()) == [1, 1]


@pytest.mark.parametrize("seed", range(10))
def test_a_shared_page_gives_each_reader_the_tree_of_a_parse_of_its_own(seed):
    rng = random.Random(seed)
    tags = ["div", "p", "b", "x-card", "li", "table", "td", "svg", "slot", "template", "select"]
    pieces = [*(f"<{tag}>" for tag in tags), *(f"</{tag}>" for tag in tags), "a", " ", "b &amp; c", "<!-- -->"]
    roots = ["shadowrootmode=open", "shadowRootMode=CLOSED", "shadowrootmode=other", "shadowroot=open"]
    pieces += [f"<template {own}>{rest}" for own in roots for rest in ("", "in<slot></slot></template>out")]
    for _ in range(200):
        page = debye.Page("<div>" + "".join(rng.choices(pieces, k=10)), name="a.html")
        once = shared(page)
        for steps in rng.sample([Preparation(), Preparation(shadow_roots=True)] * 2, 4):
            ours, theirs = (Document(own, steps).tree for own in (once, page))
            assert (ours.html, list(ours.strings)) == (theirs.html, list(theirs.strings))


@pytest.mark.parametrize(
    "spelled",
    [
        lambda names, to: json.dumps({"items": [{"name": name} for name in names], "next": to}),
        lambda names, to: f"<all><next>{to}</next>{''.join(f'<one><name>{own}</name></one>' for own in names)}</all>",
    ],
)
def test_collect_parses_undeclared_data_once(site, collect, parses, spelled):
    pages = {"/feed": spelled(["Ada", "Obi"], "/feed?p=b"), "/feed?p=b": spelled(["Mei", "Kim"], "")}
    debye.learn(debye.Page(pages["/feed"]), [{"name": "Ada"}, {"name": "Obi"}]).save("list.json")
    site.troubles = {address: [(200, own, {"Content-Type": "text/plain"})] for address, own in pages.items()}
    parses.clear()
    assert collect("/feed", next="next") == ([{"name": name} for name in ("Ada", "Obi", "Mei", "Kim")], [])
    assert list(parses.values()) == [1, 1]


@pytest.mark.parametrize(("content", "syntax"), [('{"name": "Ada"}', "json"), ("<all><name>Ada</name></all>", "xml")])
def test_the_parse_that_tells_the_syntax_is_the_one_that_is_used(parses, content, syntax):
    document = opened(page := debye.Page(content))
    assert (document.preparation.syntax, document.tree.text, list(parses.values())) == (syntax, "Ada", [1])
    assert document.page is page


def test_one_reader_of_a_shared_page_does_not_change_it_for_another():
    page = shared(debye.Page("<p><a>Next</a><div><template shadowRootMode=open><a>More</a></template></div>"))
    steps = [Preparation(unwrapped="a"), Preparation(shadow_roots=True), Preparation()] * 2
    links = [[link.text for link in Document(page, own).tree.select("a")] for own in steps]
    assert links == [[], ["Next", "More"], ["Next"]] * 2
