"""Three sources scraped the usual way: with parsel selectors written for each site."""

import re
from pathlib import Path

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


SELECTORS: dict[str, Extract] = {
    "lists/hacker-news": hacker_news,
    "lists/webdext-wikipedia.org-search": wikipedia_search,
    "nested/postgres-release-notes": release_notes,
}
