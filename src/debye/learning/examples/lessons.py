"""What the user teaches: examples, rejections, mandatory columns and a count, on top of an earlier wrapper's."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from debye.formats.examples import read_examples
from debye.learning.examples.answers import Answer
from debye.learning.examples.example import Example, Name, Reach, take_apart
from debye.learning.review.replay import differences, shortfall
from debye.model.doubts import Doubt
from debye.model.errors import ExampleError
from debye.model.records import Record, clean_records, is_table, texts
from debye.pages.html import selector_problem
from debye.wrapper.file import Contents
from debye.wrapper.patterns import Pattern, Table, column_paths, walk_columns

_PIN = re.compile(r"""(?P<select>.*?)(?:::text|::attr\(["']?(?P<attribute>[^()"']+)["']?\))?\Z""", re.DOTALL)


class Pointed(NamedTuple):
    """For each example and each rejected record, the leads of its values, as `take_apart` takes them.

    `reaches` are those of the rejected records.
    """

    examples: Sequence[Record] = ()
    rejected: Sequence[Record] = ()
    reaches: Sequence[Reach] = ()


@dataclass(frozen=True)
class Lessons:
    """`earlier` is the wrapper that they add to, if its rules are for the tree.

    `settled` has the keys of the doubts that were answered, and `unwanted` the items that were taken out of lists.
    `scattered` are the examples' values that no sample page has in one piece.
    """

    examples: list[Record]
    rejected: list[Record]
    mandatory: frozenset[str]
    count: int | None
    kept: int = 0
    kept_rejections: int = 0
    pointed: Pointed = field(default_factory=Pointed)
    earlier: Contents | None = None
    answer: Answer = field(default_factory=Answer)
    settled: tuple[str, ...] = ()
    unwanted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    pins: Mapping[str, str] = field(default_factory=dict)
    scattered: frozenset[str] = frozenset()

    @cached_property
    def pinned(self) -> dict[Name, Pattern]:
        return {tuple(name.split(".")): pinned_pattern(pin) for name, pin in self.pins.items()}

    def title(self, index: int) -> str:
        """How messages name an example. The first `kept` come from an earlier wrapper."""
        new = "The answer" if self.answer.key else f"Example {index - self.kept + 1}"
        return f"The wrapper's own example {index + 1}" if index < self.kept else new


def pinned_pattern(pin: str) -> Pattern:
    """As in Scrapy, `a::attr(href)` reads an attribute and `p::text` the text."""
    parts = next(_PIN.finditer(pin.strip()))
    return Pattern(parts["select"].strip(), read=f"@{parts['attribute']}" if parts["attribute"] else "text")


def checked_selector(selector: str, what: str) -> str:
    if problem := selector_problem(selector) if isinstance(selector, str) else "it is no text":
        is_xpath = str(selector).startswith(("/", "./"))
        raise ExampleError(
            f"{what} is {selector!r}, which is no CSS selector: {'it is XPath' if is_xpath else problem}."
        )
    return selector


def checked_pins(pins: object) -> dict[str, str]:
    """An empty one unpins its column."""
    if not isinstance(pins, Mapping) or not all(isinstance(text, str) for pair in pins.items() for text in pair):
        raise ExampleError(f'The pins are {pins!r}. Give them as {{"price": "span.cost"}}.')
    for name, pin in pins.items():
        if pin:
            checked_selector(pinned_pattern(pin).select, f"The pin of {name!r}")
    return dict(pins)


def gather(examples: object, reject: object, mandatory: str | Iterable[str], count: int | None) -> Lessons:
    if count is not None and (type(count) is not int or count < 1):
        raise ExampleError(f"The count is {count!r}. Give about how many records the first example's page has.")
    names = frozenset([mandatory] if isinstance(mandatory, str) else mandatory or ())
    rejected = [] if reject is None else read_examples(reject, "rejected record")
    return Lessons(read_examples(examples), rejected, names, count)


def on_top_of(base: Contents, lessons: Lessons, extracted: Sequence[Record]) -> Lessons:
    """An example of a record that was shown before amends it. `extracted` is what the base gives on the pages."""
    kept, added = clean_records(base.examples), []
    meant = [_record_meant(example, extracted) for example in kept]
    added_leads = []
    for example, leads in zip_longest(lessons.examples, lessons.pointed.examples):
        # Its values cannot say which record an example is of that has a place of its own.
        record = None if leads else _record_meant(example, extracted)
        if record is not None and record in meant and lessons.answer.amends:
            corrected = {name for name, _, _ in differences(take_apart(example), extracted[record])}
            kept[meant.index(record)] = _amended(kept[meant.index(record)], example, corrected, ())
        else:
            added.append(example)
            added_leads.append(leads or {})
    unwanted = [take_apart(reject) for reject in lessons.rejected]
    kept = [old for old in kept if all(reject.tables or differences(reject, old) for reject in unwanted)]
    rejected = [old for old in base.rejected if old not in lessons.examples and old not in lessons.rejected]
    answer = lessons.answer
    # To reject one that is much like a true record would reject that too.
    declined = ((record, len(shortfall(record, extracted))) for record in clean_records(answer.declined))
    rejected += [record for record, unlike in declined if 2 * unlike >= len(list(texts(record)))]
    reaches: list[Reach] = ["any"] * len(rejected)
    strays = {name: (*base.unwanted.get(name, ()), *items) for name, items in answer.unwanted.items()}
    mandatory = {".".join(name) for name, column in walk_columns(base.records) if column.mandatory}
    return Lessons(
        kept + added,
        rejected + lessons.rejected,
        lessons.mandatory | mandatory,
        lessons.count or base.count,
        len(kept),
        len(rejected) + len(lessons.rejected) * bool(answer.key),
        Pointed(
            [*({} for _ in kept), *added_leads],
            [*({} for _ in rejected), *lessons.pointed.rejected],
            [*reaches, *lessons.pointed.reaches],
        ),
        None if base.classic else base,
        answer=answer,
        settled=(*base.settled, *filter(None, [answer.key])),
        unwanted=base.unwanted | strays,
        pins=lessons.pins,
    )


def _amended(old: Record, new: Record, corrected: Collection[Name], above: Name) -> Record:
    """What the new example leaves out stays, at any depth, unless it is of a column that is being corrected."""
    amended = old | new
    for name, value in old.items():
        path = (*above, name)
        if isinstance(value, dict) and isinstance(new.get(name), dict):
            amended[name] = _amended(value, new[name], corrected, path)
        elif is_table(value) and is_table(new.get(name)):
            rows, added = [_without(row, corrected, path) for row in value], []
            for row in new[name]:
                if (index := _record_meant(row, rows)) is None:
                    added.append(row)
                else:
                    rows[index] = _amended(rows[index], row, corrected, path)
            amended[name] = [row for row in rows if any(texts(row))] + added
    return amended


def _without(row: Record, columns: Collection[Name], above: Name) -> Record:
    return {
        name: [_without(inner, columns, (*above, name)) for inner in value] if is_table(value) else value
        for name, value in row.items()
        if (*above, name) not in columns
    }


def _record_meant(example: Record, extracted: Sequence[Record]) -> int | None:
    """The one record that has more of the example's values than any other."""
    wanted = take_apart(example)
    misses = [sum(shown is not None for _, shown, _ in differences(wanted, record)) for record in extracted]
    fewest = min(misses, default=0)
    is_clear = misses.count(fewest) == 1 and fewest < sum(shown is not None for _, shown, _ in differences(wanted, {}))
    return misses.index(fewest) if is_clear else None


def valueless_columns(examples: Sequence[Record], table: Table, page: str) -> Iterator[Doubt]:
    learned = set(column_paths(table).values())
    pending: list[tuple[Name, Example, Record]] = [((), take_apart(example), example) for example in examples]
    absent: dict[Name, Record] = {}
    while pending:
        above, example, record = pending.pop()
        absent |= {above + name: record for name in example.absent if above + name not in learned}
        pending += [(above + name, row, record) for name, rows in example.tables.items() for row in rows]
    for name, record in sorted(absent.items()):
        message = f"No example has a value for {'.'.join(name)}, so it is not extracted. Add an example that has one."
        yield Doubt(message=message, column=".".join(name), page=page, record=record)


def with_mandatory(table: Table, names: frozenset[str]) -> Table:
    known = [".".join(name) for name, _ in walk_columns(table)]
    if unknown := sorted(names.difference(known)):
        raise ExampleError(f"{unknown[0]!r} cannot be mandatory: the examples' columns are {', '.join(known)}.")
    return _marked(table, names, ())


def _marked(table: Table, names: frozenset[str], above: tuple[str, ...]) -> Table:
    columns = [
        replace(
            _marked(column, names, above + column.name) if isinstance(column, Table) else column,
            mandatory=".".join(above + column.name) in names,
        )
        for column in table.columns
    ]
    return replace(table, columns=tuple(columns))
