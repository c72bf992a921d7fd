"""The features of a value in JSON: the keys that lead to it, and what the objects around it say they are."""

from collections.abc import Iterator

from debye.indexing import css
from debye.indexing.css import Step
from debye.indexing.site import Site
from debye.learning.candidates.feature import Feature

_LEVELS = 5


def one_or_many(path: str) -> list[str]:
    """The path with its last object alone, and in an array: JSON-LD gives one author so, and two otherwise."""
    head, dot, key = path.rpartition(".")
    return [f"{head.removesuffix('[]')}{many}{dot}{key}" for many in ("", "[]")] if head else [path]


def json_features(site: Site, at: int) -> Iterator[Feature]:
    sort, path = site.sort(at), site.names[at]

    def feature(kind: str, level: int, test: str, words: str) -> Feature:
        mask = site.select(css.chain(Step(0, sort), step := Step(level, test=test)))
        return Feature(kind, mask, (step,), words=words, qualities={"rule: levels up": level})

    yield feature("JSON path", 0, css.attribute("path", "=", path), path)
    if path.count(".") > 1:
        endings = one_or_many("." + ".".join(path.split(".")[-2:]))
        tests = ", ".join(css.attribute("path", "$=", ending) for ending in endings)
        yield feature("JSON path's last keys", 0, f":is({tests})", endings[0])
    for level, above in enumerate(site.lineage(at)[:_LEVELS]):
        for key in ("type", "name") if site.tags[above] == "json" else ():
            if value := site.elements[above].attr(key):
                yield feature(f"JSON {key}", level, css.attribute(key, "=", value), value)
    if site.ranks[at] == 0 and path.endswith("[]"):
        yield feature("first child", 0, ":first-child", "")
