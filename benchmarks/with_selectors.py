"""Three sources scraped the usual way: with selectors written for each site, on parsel and on turbohtml."""

import re
from pathlib import Path

import turbohtml
from corpus import Record
from parsel import Selector, SelectorList
from running import Extract


def _parse(page: Path) -> Selector:
    # Left to itself, parsel takes XHTML for XML, where these selectors match nothing.
    return Selector(page.read_text("utf-8", "replace"), type="html")


def _text(nodes: SelectorList[Selector]) -> str:
    return " ".join(nodes[:1].xpath("string()").get("").split())


def _filled(record: Record) -> Record:
    return {column: value for column, value in record.items() if value}


def hacker_news(page: Path) -> list[Record]:
    records = []
    for story in _parse(page).css("tr.athing"):
        below = story.xpath("following-sibling::tr[1]")
        record = {
            "rank": story.css(".rank::text").re_first(r"\d+"),
            "url": story.css(".titleline > a::attr(href)").get(),
            "title": _text(story.css(".titleline > a")),
            "site": story.css(".sitestr::text").get(),
            "points": below.css(".score::text").re_first(r"\d+"),
            "user": _text(below.css(".hnuser")),
            "age": below.css(".age a::text").get(),
            "comments": below.css("a::text").re_first(r"(\d+)\scomment"),
        }
        records.append(_filled(record))
    return records


def wikipedia_search(page: Path) -> list[Record]:
    return [
        _filled(
            {
                "page_url": result.css(".mw-search-result-heading > a::attr(href)").get(),
                "title": _text(result.css(".mw-search-result-heading > a")),
                "description": _text(result.css(".searchresult")),
                "data": _text(result.css(".mw-search-result-data")),
            }
        )
        for result in _parse(page).css(".mw-search-results > li")
    ]


def release_notes(page: Path) -> list[Record]:
    root, changes = _parse(page), []
    for change in root.xpath("//div[@class='sect2']/div/ul/li/p[1]"):
        if parts := re.fullmatch(r"(.*) \(([^()]*)\)[ §]*", _text(change.xpath("."))):
            commits = change.css("a.ulink::attr(href)").re(r".*postgr\.es/c/.*")
            changes.append(_filled({"summary": parts[1], "authors": parts[2].split(", "), "commits": commits}))
    version = root.css("h2.title::text").re_first(r"Release ([\d.]+)")
    date = root.xpath("//p[starts-with(strong, 'Release date')]/text()").get()
    return [_filled({"version": version, "date": date, "changes": changes})]


def _words(element: turbohtml.Element | None) -> str:
    return "" if element is None else " ".join(element.text.split())


def _figure(element: turbohtml.Element | None) -> str:
    return found[0] if (found := re.match(r"\d+", _words(element))) else ""


def hacker_news_on_turbohtml(page: Path) -> list[Record]:
    root, records = turbohtml.parse(page.read_bytes()), []
    for story, below in zip(root.select("tr.athing"), root.select("tr.athing + tr"), strict=True):
        link, last = story.select_one(".titleline > a"), below.select("a")[-1]
        record = {
            "rank": _figure(story.select_one(".rank")),
            "url": link.attr("href"),
            "title": _words(link),
            "site": _words(story.select_one(".sitestr")),
            "points": _figure(below.select_one(".score")),
            "user": _words(below.select_one(".hnuser")),
            "age": _words(below.select_one(".age a")),
            "comments": _figure(last) if "comment" in last.text else "",
        }
        records.append(_filled(record))
    return records


def wikipedia_search_on_turbohtml(page: Path) -> list[Record]:
    records = []
    for result in turbohtml.parse(page.read_bytes()).select(".mw-search-results > li"):
        link = result.select_one(".mw-search-result-heading > a")
        record = {
            "page_url": link.attr("href"),
            "title": _words(link),
            "description": _words(result.select_one(".searchresult")),
            "data": _words(result.select_one(".mw-search-result-data")),
        }
        records.append(_filled(record))
    return records


def release_notes_on_turbohtml(page: Path) -> list[Record]:
    root, changes = turbohtml.parse(page.read_bytes()), []
    for change in root.select("div.sect2 > div > ul > li > p:first-child"):
        if parts := re.fullmatch(r"(.*) \(([^()]*)\)[ §]*", _words(change)):
            commits = [link.attr("href") for link in change.select('a.ulink[href*="postgr.es/c/"]')]
            changes.append(_filled({"summary": parts[1], "authors": parts[2].split(", "), "commits": commits}))
    version = root.select_one("h2.title").re_first(r"Release ([\d.]+)")
    date = _words(next(own.parent for own in root.select("p > strong") if own.text.startswith("Release date")))
    return [_filled({"version": version, "date": date.rpartition(" ")[2], "changes": changes})]


SELECTORS: dict[str, dict[str, Extract]] = {
    "lists/hacker-news": {"turbohtml": hacker_news_on_turbohtml, "parsel": hacker_news},
    "lists/webdext-wikipedia.org-search": {"turbohtml": wikipedia_search_on_turbohtml, "parsel": wikipedia_search},
    "nested/postgres-release-notes": {"turbohtml": release_notes_on_turbohtml, "parsel": release_notes},
}
