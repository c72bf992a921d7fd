"""Tables in data that names its own parts: JSON, XML, JSON-LD and microdata."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from debye.indexing.bitsets import members
from debye.indexing.site import Site
from debye.pages.json_tree import ANY_KEY, IN_STRING, LINKED_DATA
from debye.pages.xml_tree import RENAMED
from debye.unaided.raw import Kind, RawColumn, RawTable

_MOST_KEYS = 200
_DEEPEST = 12
_LEAST_FILLED = 0.05
_FEWEST_OF_A_MAP = 4
_TYPE_NAME = re.compile(r"[^/#\s]*$")
# Where microdata has a value that is not the element's text, as the HTML standard lists them.
_PROPERTY_READS = {
    **dict.fromkeys(("audio", "embed", "iframe", "img", "source", "track", "video"), "@src"),
    **dict.fromkeys(("a", "area", "link"), "@href"),
    "meta": "@content",
    "object": "@data",
    "data": "@value",
    "meter": "@value",
    "time": "@datetime",
}


class _Datum(NamedTuple):
    """A thing with `parts`, or a value: `text`, or else what is `read` there. An item has its array's key."""

    key: str
    at: int
    read: str = "text"
    parts: Sequence["_Datum"] = ()
    is_item: bool = False
    text: str = ""


def data_tables(site: Site) -> Iterator[RawTable]:
    """A table for each type of thing, or for each kind of document. Their arrays are their inner tables."""
    alike: dict[tuple[Kind, str, str], list[_Datum]] = {}
    for kind, label, datum in (*_of_json(site), *_of_xml(site), *_of_microdata(site)):
        # A page's scripts hold all sorts of objects, which their first keys tell apart.
        in_script = kind == "JSON" and site.tags[site.parents[datum.at]] != "body" and datum.parts
        alike.setdefault((kind, label, datum.parts[0].key if in_script else ""), []).append(datum)
    for (kind, label, _), things in alike.items():
        table = _table(site, kind, [(site.page_of(thing.at), thing) for thing in things], 0)
        table.label = label
        if table.members:
            yield table


def _of_json(site: Site) -> Iterator[tuple[Kind, str, _Datum]]:
    linked = site.within(LINKED_DATA)
    for root in members(site.select(":not(json) > json")):
        for thing in _json(site, root, ""):
            if linked >> root & 1:
                graph = [part for part in thing.parts if part.key == "@graph"]
                yield from (("JSON-LD", site.elements[own.at].attr("type") or "", own) for own in graph or [thing])
            else:
                yield "JSON", "", thing


def _json(site: Site, at: int, key: str, is_item: bool = False) -> list[_Datum]:
    path, children = site.names[at], site.children(at)
    if children and site.names[children[0]] == path + IN_STRING:
        return _json(site, children[0], key, is_item)
    if not (children and site.names[children[0]] == f"{path}[]"):
        return [_Datum(key, at, parts=list(_parts(site, at)), is_item=is_item)]
    if not is_item:
        return [item for child in children for item in _json(site, child, key, True)]
    # An array in an array is a row, whose cells have only their ranks for names.
    cells = [cell for rank, child in enumerate(children, 1) for cell in _json(site, child, str(rank))]
    return [_Datum(key, at, parts=cells, is_item=True)]


def _parts(site: Site, at: int) -> Iterator[_Datum]:
    """Where an object's keys are data, such as numbers or names of like things, each is a value of an item."""
    children = site.children(at)
    keys = [site.names[child][len(site.names[at]) + 1 :] for child in children]
    builds = {tuple(site.names[own][len(site.names[child]) :] for own in site.children(child)) for child in children}
    is_map = len(children) >= _FEWEST_OF_A_MAP and len(builds) == 1 and any(builds)
    for child, key in zip(children, keys, strict=True):
        if key != ANY_KEY and not is_map:
            yield from _json(site, child, key)
            continue
        own = _Datum("key", child, "@key", text=site.text(child, "@key") or key)
        for item in _json(site, child, "", True):
            yield item._replace(parts=[own, *(item.parts or [item._replace(key="value", is_item=False)])])


def _of_xml(site: Site) -> Iterator[tuple[Kind, str, _Datum]]:
    for root in members(site.select("body > *")) if site.is_xml else ():
        yield "XML", site.tags[root], _xml(site, root)


def _xml(site: Site, at: int) -> _Datum:
    element, key = site.elements[at], site.tags[at].removeprefix(RENAMED)
    parts = [_Datum(name, at, f"@{name}") for name in element.attrs if not name.startswith("xmlns")]
    if children := site.children(at):
        return _Datum(key, at, parts=[*parts, *(_xml(site, child) for child in children)])
    return _Datum(key, at, parts=[_Datum("", at), *parts] if parts else ())


def _of_microdata(site: Site) -> Iterator[tuple[Kind, str, _Datum]]:
    scopes = site.select("[itemscope]")
    properties: dict[int, list[int]] = {}
    for at in members(site.select("[itemscope] [itemprop]")):
        properties.setdefault(next(own for own in site.lineage(at)[1:] if scopes >> own & 1), []).append(at)

    def datum(at: int) -> _Datum:
        element = site.elements[at]
        key, read = "".join((element.attr("itemprop") or "").split()[:1]), _PROPERTY_READS.get(site.tags[at], "text")
        if at in properties:
            return _Datum(key, at, parts=list(map(datum, properties[at])))
        # Sites often put the name of a person or place in a link, and a price in `content`.
        read = "@content" if element.attr("content") else read if site.text(at, read) else "text"
        is_worded = read == "@href" and site.text(at) and key not in ("url", "sameAs", "item", "image")
        return _Datum(key, at, "text" if is_worded else read)

    owned = {at for own in properties.values() for at in own}
    for at in (at for at in properties if at not in owned):
        yield "microdata", next(_TYPE_NAME.finditer((site.elements[at].attr("itemtype") or "").strip()))[0], datum(at)


def _table(site: Site, kind: Kind, things: Sequence[tuple[int, _Datum]], depth: int, label: str = "") -> RawTable:
    table = RawTable(kind, [owner for owner, _ in things], [thing.at for _, thing in things], label=label)
    table.members = list(_members(site, table, dict(enumerate(thing for _, thing in things)), (), depth))
    return table


def _members(
    site: Site, table: RawTable, data: Mapping[int, _Datum], keys: tuple[str, ...], depth: int
) -> Iterator[RawColumn | RawTable]:
    """`data` are what the table's records have at the `keys`. A thing that each has once gives them its columns."""
    label = "_".join([key for key in keys if key and not key.isdecimal()][-2:])
    values = {
        record: text
        for record, own in data.items()
        if not own.parts and (text := own.text or site.text(own.at, own.read))
    }
    if len(values) > _LEAST_FILLED * len(table.owners):
        marks = {"found: a key's value": 1.0, "found: keys deep": float(len(keys[1:]))}
        holders, read = {record: data[record].at for record in values}, data[next(iter(values))].read
        yield RawColumn(values, holders, read, label or table.label, marks, is_declared=True)
    by_key: dict[str, list[tuple[int, _Datum]]] = {}
    for record, datum in data.items() if depth < _DEEPEST else ():
        for part in datum.parts:
            by_key.setdefault(part.key, []).append((record, part))
    for key, parts in list(by_key.items())[:_MOST_KEYS]:
        if key.startswith(("@", "__")):
            continue
        if any(part.is_item for _, part in parts) or max(Counter(record for record, _ in parts).values()) > 1:
            inner = _table(site, table.kind, parts, depth + 1, key or label)
            yield from [inner] if inner.members else []
        else:
            yield from _members(site, table, dict(parts), (*keys, key), depth + 1)
