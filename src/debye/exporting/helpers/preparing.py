"""Changes to a page's tree, as in `debye.pages.reshaping`."""

import re
from collections.abc import Iterable
from copy import deepcopy
from itertools import zip_longest
from typing import Any

from parsel import Selector

from debye.exporting.helpers.tables import rows_of, slots_of


def extend_body(page: Selector) -> None:
    """A browser shows what follows </body> or </html> as part of the body, and lxml sets it aside."""
    if (body := page.root.find("body")) is None:
        page.root.append(body := page.root.makeelement("body"))
    body.extend([*body.itersiblings(), *page.root.itersiblings("html")])
    for extra in body.xpath("html | html/body | body"):
        extra.drop_tag()


def add_tbodies(page: Selector) -> None:
    """A browser puts a table's rows in a tbody, and lxml does not."""
    for row in page.root.xpath("//table/tr"):
        body = next(row.itersiblings("*", preceding=True), None)
        if body is None or body.get("implied") is None:
            row.addprevious(body := row.makeelement("tbody", implied=""))
        body.append(row)


def keep_only(page: Selector, nodes: Iterable[Selector]) -> None:
    """Empty all other elements. Those beside a kept one stay in place, for selectors that count siblings."""
    kept = {node.root for node in nodes}
    ways, pending = {above for element in kept for above in element.iterancestors()}, [page.root]
    while pending:
        if (element := pending.pop()) in kept:
            continue
        if element not in ways and element.tag != "base":
            for name in set(element.attrib) - {"class", "id", "lang", "path"}:
                del element.attrib[name]
        element.text = None
        for child in list(element):
            child.tail = None
            if isinstance(child.tag, str) and (element in ways or child.tag in ("head", "base", "body")):
                pending.append(child)
            else:
                element.remove(child)


def unwrap(nodes: Iterable[Selector]) -> None:
    for node in nodes:
        node.root.drop_tag()


def join_cents(nodes: Iterable[Selector], sign: str) -> None:
    """34<sup>95</sup> becomes 34.95<sup></sup>. Other digits there, as of a footnote, are kept apart."""
    for node in nodes:
        inside = [one for one in node.root.xpath(".//text()") if one.strip()]
        earlier = [
            one for one in node.root.xpath("preceding::text()[normalize-space()][position() < 9]") if one.strip()
        ]
        if earlier and re.fullmatch(r"[^\w.,]", earlier[-1].strip()):
            earlier.pop()
        if not (inside and earlier and (gap := re.search(r"(?<=\d)\s*[^\w\s.,]?\s*\Z", earlier[-1]))):
            continue
        own, units, changes = inside[0], earlier[-1], []
        if cents := re.match(r"\s*([$€£]?)(?:(\d\d)|[-–—]{1,2})(?![\w.,])", own):
            price = units[: gap.start()] + sign + (cents[2] or "00") + gap[0].rstrip()
            changes = [(units, price), (own, cents[1] + own[cents.end() :])]
        elif own[0].isdecimal():
            changes = [(own, f" {own}")]
        for old, new in changes:
            setattr(old.getparent(), "tail" if old.is_tail else "text", new)


def add(parent: Any, tag: str, *sources: Any) -> Any:
    """A new last child, with a copy of what is in the sources."""
    parent.append(element := parent.makeelement(tag))
    for source in (deepcopy(one) for one in sources if one is not None):
        element.append(source)
        source.tail = None
        source.drop_tag()
    return element


def unfold_comments(nodes: Iterable[Selector]) -> None:
    """Each comment with markup in it becomes a <comment> element."""
    for comment in [one for node in nodes for one in node.root.xpath("comment()")]:
        if re.search(r"(?i)</[a-z][\w:-]*>|<(?:br|p|li|img|hr)[\s/>]", comment.text or ""):
            holder = Selector(f"<body>{comment.text}", type="html").root.find("body")
            holder.tag, holder.attrib["hidden"] = "comment", ""
            comment.addprevious(holder)


def put_headers_in_cells(nodes: Iterable[Selector]) -> None:
    """The header rows go, and each cell becomes a div.crossing that opens with the headers above it."""
    for table in (node.root for node in nodes):
        rows, slots = rows_of(table), slots_of(table)
        data = (
            [cell for cell in row if cell is not None and cell.xpath("self::td") and cell.text_content().strip()]
            for row in slots
        )
        count = next((at for at, cells in enumerate(data) if cells and not cells[0].xpath("ancestor::thead")), 1) or 1
        for at, cell in (pair for row in slots[count:] for pair in enumerate(row)):
            if at and cell is not None and cell.xpath("self::td[node()][..]"):
                record = cell.makeelement("div", {"class": "crossing"})
                for level, row in enumerate(slots[:count], 1):
                    add(record, "div", *row[at : at + 1]).set("class", f"header-{'i' * level}")
                add(record, "div", cell).set("class", "cell")
                cell.addprevious(record)
                cell.drop_tree()
        for line, _ in rows[:count]:
            line.drop_tree()


def has_words(cell: Any) -> bool:
    return cell is not None and any(map(str.isalnum, cell.text_content()))


def transpose(nodes: Iterable[Selector]) -> None:
    """Columns become rows. Neighbours under one header, such as a currency and its amount, become one."""
    for table in (node.root for node in nodes):
        runs: list[list[Any]] = []
        for column in zip_longest(*slots_of(table)):
            pairs = list(zip(runs[-1][-1], column, strict=True)) if runs[1:] else []
            worded = [ours is theirs for ours, theirs in pairs if has_words(ours) and has_words(theirs)]
            runs += [[*runs.pop(), column] if worded and all(worded) else [column]]
        for old in table.xpath("thead | tbody | tfoot | tr"):
            old.drop_tree()
        head, body = add(table, "thead"), add(table, "tbody")
        for number, run in enumerate(runs):
            row = add(body if number else head, "tr")
            for cells in zip(*run, strict=True):
                own = [cell for cell in dict.fromkeys(cells) if cell is not None]
                new = add(row, own[0].tag if own else "td", *own)
                kept = own[0].items() if own else []
                new.attrib.update({name: value for name, value in kept if name not in ("colspan", "rowspan")})
