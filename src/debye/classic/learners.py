"""From lessons to a wrapper, by one of the published methods."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from debye.classic.context import with_patterns
from debye.classic.delimiters import MOST_TRIALS, Misfit, OutOfTrials, induce
from debye.classic.finding import Finder
from debye.classic.labelling import Labelled, Unplaced, labellings
from debye.classic.placing import fields_of, place
from debye.learning.examples.example import take_apart
from debye.learning.examples.lessons import Lessons, valueless_columns, with_mandatory
from debye.learning.review.replay import shortfall
from debye.model.doubts import Doubt
from debye.model.errors import ExampleError
from debye.model.records import Record, rows_at
from debye.model.wording import counted, no_such_column, quoted
from debye.pages.document import Document
from debye.wrapper.extractor import Extractor
from debye.wrapper.file import Contents
from debye.wrapper.text_rules import NESTED, Field, Method, Name, TextRules, as_table, named_fields
from debye.wrapper.textual.assembly import Assembly
from debye.wrapper.textual.soundness import problems_with
from debye.wrapper.wrapper import Wrapper

_EXAMPLES_PLACED = 3
_FAR_OFF = 1.5


def learn_text_rules(
    method: Method, counts: Mapping[str, int], documents: Sequence[Document], lessons: Lessons
) -> Wrapper:
    if lessons.rejected[lessons.kept_rejections :]:
        raise ExampleError(f"The method {method} learns nothing from rejected records. Leave them out.")
    pages = list(map(Finder, documents))
    if method == "context":
        rules, first = _by_context(counts, pages, lessons)
    else:
        rules, first = _by_delimiters(method, pages, lessons), pages[0]
    # This refuses a name that is no column's.
    with_mandatory(as_table(rules.columns), lessons.mandatory)
    rules = replace(rules, columns=_with_values(rules.columns, "mandatory", dict.fromkeys(lessons.mandatory, True)))
    if problem := next(problems_with(rules), None):
        raise ExampleError(f"The wrapper could not be opened again, because {problem}. Give fewer columns or examples.")
    count = lessons.count if method == "context" else None
    contents = Contents(as_table(rules.columns), examples=tuple(lessons.examples), count=count, classic=rules)
    return Wrapper(contents, list(_doubts(contents, documents, lessons, pages.index(first))))


def _with_values(
    fields: tuple[Field, ...], key: str, values: Mapping[str, object], above: Name = ()
) -> tuple[Field, ...]:
    """With one setting changed in the columns of these dotted names."""
    changed = []
    for field in fields:
        name, inner = ".".join(above + field.name), _with_values(field.columns, key, values, above + field.name)
        changed.append(replace(field, columns=inner, **({key: values[name]} if name in values else {})))
    return tuple(changed)


def _by_context(counts: Mapping[str, int], pages: list[Finder], lessons: Lessons) -> tuple[TextRules, Finder]:
    if lessons.count is None:
        raise ExampleError(
            "The method context needs a count: about how many records the first example's page has. Add --count N."
        )
    examples = list(map(take_apart, lessons.examples))
    shown = [place(example, pages, lessons.title(index)) for index, example in enumerate(examples)]
    fields = fields_of(examples, [placed for _, placed in shown])
    names = [".".join(path) for path, _, _ in named_fields(fields)]
    for name, count in counts.items():
        if name not in names:
            raise ExampleError(f"Only a column can have a count. {no_such_column(name, names)}")
        if type(count) is not int or count < 1:
            raise ExampleError(f"The count of {name!r} is {count!r}. Give about how many the first example's page has.")
    first = shown[0][0]
    return TextRules(
        "context", with_patterns(_with_values(fields, "count", counts), shown, lessons.count, first)
    ), first


def _by_delimiters(method: Method, pages: list[Finder], lessons: Lessons) -> TextRules:
    """The columns' order on the page is guessed from a few examples, or else is their order in the examples."""
    examples = list(map(take_apart, lessons.examples))
    fullest = sorted(range(len(examples)), key=lambda at: -len(dict(examples[at].leaves())))[:_EXAMPLES_PLACED]
    placed = [place(examples[at], pages, lessons.title(at))[1] for at in fullest]
    orders = list(dict.fromkeys([fields_of(examples, placed), fields_of(examples, [])]))
    if method not in NESTED and (inner := next((field for field in orders[0] if field.many or field.columns), None)):
        raise ExampleError(f"No {method} wrapper fits: {'.'.join(inner.name)!r} is a list. Try nlr or nhlrt.")
    failures, reached = list[Misfit | OutOfTrials](), 0
    for fields in orders:
        try:
            found = labellings(fields, examples, pages)
        except Unplaced as unplaced:
            found, reached = [], max(reached, unplaced.index)
        for labelled in found:
            try:
                _check_grouping(fields, labelled, lessons.examples)
                return induce(method, fields, labelled)
            except (Misfit, OutOfTrials) as failure:
                failures.append(failure)
    if any(isinstance(failure, OutOfTrials) for failure in failures):
        raise ExampleError(
            f"The search for an {method} wrapper stopped at its bound of {MOST_TRIALS:,} trials, and found none. "
            "Try another class, or the default method."
        )
    if failures:
        raise ExampleError(
            f"No {method} wrapper fits: {failures[0]}. "
            "If every record of these pages is among the examples, try another class, or the default method."
        )
    place(examples[reached], pages, lessons.title(reached))
    raise ExampleError(
        f"No {method} wrapper fits: {lessons.title(reached).lower()} does not follow those before it with its columns "
        "in the same order. Give every record of each page, in the page's order."
    )


def _check_grouping(fields: tuple[Field, ...], labelled: Sequence[Labelled], examples: Sequence[Record]) -> None:
    """Records are told apart by the order of their columns alone, whatever the delimiters."""
    records = [record for _, hits in labelled for record in Assembly(str).records(fields, hits)]
    for path in [(), *(path for path, _, field in named_fields(fields) if field.columns)]:
        if len(rows_at(records, path)) < len(rows_at(examples, path)):
            which = f"the records of {'.'.join(path)!r}" if path else "records"
            raise Misfit(f"{which} would run together, since no single value starts each of them")


def _doubts(contents: Contents, documents: Sequence[Document], lessons: Lessons, first: int) -> Iterator[Doubt]:
    extractor, page = Extractor(contents), documents[first].page.name
    found = [extractor.texts(document.page).records for document in documents]
    records = [record for own in found for record in own]
    for index, example in enumerate(lessons.examples):
        for name, shown, got in shortfall(example, records)[:1] if example not in records else ():
            words = " and not ".join(quoted(text) if text else "nothing" for text in (got, shown))
            message = f"{lessons.title(index)} does not come back as shown: {'.'.join(name)} is {words}."
            yield Doubt(message=message, column=".".join(name), page=page, record=example, choices=(shown, got))
    yield from valueless_columns(lessons.examples, contents.records, page)
    if (tail := contents.classic.tail if contents.classic else "").isalnum():
        message = (
            f"The tail delimiter is only {quoted(tail)}. A page that has that between two records ends there, "
            "so lengthen it in the wrapper's file."
        )
        yield Doubt(message=message, column="", page=page, record=lessons.examples[0])
    if contents.count and not 1 / _FAR_OFF <= len(found[first]) / contents.count <= _FAR_OFF:
        message = f"{page} gives {counted(len(found[first]), 'record')}, and the count is {contents.count:,}."
        yield Doubt(message=message, column="", page=page, record=lessons.examples[0])
