"""Many lessons from one labelled source: any record, any of its columns, and the corrections that follow."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from corpus import LabelledPage, Record, Source, read_source
from examples import Example, columns, shorten
from metrics import count_rows, is_table
from running import run

_MOST_UNSEEN = 4
_MOST_COLUMNS = 9


@dataclass(frozen=True)
class Course:
    """A user's first lesson, and how many corrections may follow. With `adds`, each builds on the last wrapper."""

    source: Source
    seen: list[LabelledPage]
    unseen: list[LabelledPage]
    first: list[Example]
    corrections: int = 0
    adds: bool = False
    count: int | None = None


def only(records: list[Record], kept: Collection[str], prefix: str = "") -> list[Record]:
    """With just these columns, by dotted name, and without the records that have none of them."""
    narrowed = []
    for record in records:
        own = {
            name: only(value, kept, f"{prefix}{name}.") if is_table(value) else value
            for name, value in record.items()
            if is_table(value) or prefix + name in kept
        }
        if own := {name: value for name, value in own.items() if value}:
            narrowed.append(own)
    return narrowed


def courses(folder: Path, draws: range) -> Iterator[Course]:
    """A source that states its own lesson has that alone."""
    source, about = read_source(folder), json.loads((folder / "source.json").read_bytes())
    seen, unseen = source.training, source.test
    if "examples" in about:
        first = [
            Example(seen[0].path, one, key == "reject") for key in ("examples", "reject") for one in about.get(key, ())
        ]
        yield Course(source, seen, _some(unseen), first, count=about.get("count"))
        return
    for number in draws:
        if course := _drawn(source, Random(f"{source.name} {number}"), number):
            yield course


def _some(pages: list[LabelledPage]) -> list[LabelledPage]:
    return pages[:: -(-len(pages) // _MOST_UNSEEN)]


def _drawn(source: Source, rng: Random, number: int) -> Course | None:
    # The first two draws see each half in turn. Later ones often see one page alone, where only lasting rules win.
    is_plain = number < 2
    pages = source.pages[:: 1 - 2 * number] if is_plain else rng.sample(source.pages, len(source.pages))
    half = 1 if not is_plain and rng.random() < 0.5 else min(4, (len(pages) + 1) // 2)
    seen, unseen = pages[:half], _some(pages[half:] or pages)
    names = sorted({name for page in seen for record in page.records for name in columns(record)})
    if len(names) > _MOST_COLUMNS or (not is_plain and len(names) > 2 and rng.random() < 0.4):
        kept = rng.sample(
            names, _MOST_COLUMNS if is_plain else rng.randint(1 + (rng.random() < 0.8), min(_MOST_COLUMNS, len(names)))
        )
        seen, unseen = ([LabelledPage(page.path, only(page.records, kept)) for page in own] for own in (seen, unseen))
    shown = [(path, record) for path, records, _ in run(lambda _: [], seen, source) for record in records]
    if not shown:
        return None
    path, record = max(rng.choices(shown, k=3) if number else shown, key=lambda pair: len(columns(pair[1])))
    example = shorten(record, set(), count_rows([]))
    if not is_plain and rng.random() < 0.25:
        example = _with_short_lists(example, rng)
    course = Course(
        source,
        seen,
        unseen,
        [Example(path, example)],
        corrections=1 + (not number),
        adds=bool(number) and rng.random() < 0.4,
    )
    if not is_plain and len(shown) > 5 and rng.random() < 0.1:
        return replace(course, count=sum(own == path for own, _ in shown))
    if not is_plain and len(shown) > 5 and rng.random() < 0.15 and not any(map(is_table, record.values())):
        return _rejecting(course, *rng.choice([pair for pair in shown if pair[1] != record] or shown))
    return course


def _with_short_lists(record: Record, rng: Random) -> Record:
    """People often show the first few items only."""
    return {
        name: [_with_short_lists(row, rng) for row in value]
        if is_table(value)
        else value[: rng.randint(2, 3)]
        if isinstance(value, list)
        else value
        for name, value in record.items()
    }


def _rejecting(course: Course, path: object, unwanted: Record) -> Course:
    """One ordinary record is not wanted, and all the others still are."""
    seen, unseen = (
        [LabelledPage(page.path, [record for record in page.records if record != unwanted]) for page in own]
        for own in (course.seen, course.unseen)
    )
    first = [*course.first, Example(course.first[0].page, unwanted, rejected=True)]
    return replace(course, seen=seen, unseen=unseen, first=first, corrections=0)
