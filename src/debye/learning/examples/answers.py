"""What an answer to a doubt teaches."""

from collections.abc import Mapping
from copy import deepcopy
from typing import NamedTuple

from debye.learning.review.replay import shortfall
from debye.model.doubts import Doubt
from debye.model.errors import ExampleError
from debye.model.records import Record, clean_records, is_table, paths_and_texts, rows_at, texts
from debye.model.wording import no_such_column
from debye.wrapper.file import Contents
from debye.wrapper.patterns import column_paths, columns_by_name

Reply = bool | str | list[str] | Mapping[str, object] | None
_LIKELY = 0.5


class Answer(NamedTuple):
    """`declined` are no records, but may equal some that are. `unwanted` has items that do not belong in a list.

    If it `amends`, an example that is nearly an earlier one is a correction of that.
    """

    key: str = ""
    examples: tuple[Record, ...] = ()
    rejected: tuple[Record, ...] = ()
    declined: tuple[Record, ...] = ()
    amends: bool = True
    unwanted: Mapping[str, list[str]] = {}


def read_answer(contents: Contents, doubt: Doubt, reply: Reply) -> Answer:
    if not isinstance(doubt, Doubt):
        raise ExampleError(f"{doubt!r} is not a question. Give one of `wrapper.doubts`.")
    answer = Answer(doubt.key, amends=doubt.kind != "left out")
    # To say that something is a record of its own is to say that there are two.
    others = (doubt.beside,) if doubt.beside and shortfall(doubt.beside, contents.examples) else ()
    if isinstance(reply, Mapping):
        return answer._replace(examples=(*others, _checked(reply, contents, doubt)))
    if doubt.kind == "note" and reply is True:
        return answer
    if reply is False:
        own = (doubt.record,)
        return answer._replace(declined=own) if doubt.kind == "left out" else answer._replace(rejected=own)
    if doubt.kind != "value" and (reply is not True or not any(texts(doubt.record))):
        raise ExampleError(f"{reply!r} does not answer this question. Give True, False, or the right record.")
    example = _sure_part(contents, doubt)
    if doubt.kind != "value":
        return answer._replace(examples=(*others, example))
    if (path := column_paths(contents.records).get(doubt.column)) is None:
        raise ExampleError(f"The question is about {doubt.column!r}, which is no column of this wrapper.")
    value = doubt.choices[0] if reply is True else reply
    is_list = columns_by_name(contents.records)[doubt.column].many and value is not None
    if isinstance(value, list | tuple) and not is_list:
        raise ExampleError(f"Column {doubt.column!r} takes one value, not a list.")
    holder = row = example
    for name in path[:-1]:
        cell = holder.setdefault(name, {})
        holder, row = (cell[0], cell[0]) if isinstance(cell, list) else (cell, row)
    holder[path[-1]] = [value] if is_list and isinstance(value, str) else value
    if not any(texts(clean_records([row]))):
        # Nothing is left of the record.
        return answer._replace(rejected=(doubt.record,))
    kept = set(texts(value))
    unwanted = [item for item in texts(doubt.choices[0]) if is_list and item not in kept]
    return answer._replace(examples=(example,), unwanted={doubt.column: unwanted} if unwanted else {})


def _checked(reply: Mapping[str, object], contents: Contents, doubt: Doubt) -> Record:
    if not (records := clean_records(reply)):
        raise ExampleError("The record has no value. To say that it is no record, reply False.")
    known = column_paths(contents.records)
    if unknown := [name for name, _ in paths_and_texts(records) if name not in (*known, doubt.column)]:
        raise ExampleError(no_such_column(unknown[0], known))
    return records[0]


def _sure_part(contents: Contents, doubt: Doubt) -> Record:
    """An answer vouches for no other value. Those in doubt stay out, as long as some are left to find the record by."""
    chances = contents.confidence.columns if contents.confidence else {}
    asked = {other.column for other in contents.doubts if other.kind == "value" and other.record == doubt.record}
    unsure = asked | {name for name, chance in chances.items() if chance < _LIKELY}

    def prune(record: Record, above: str) -> None:
        own = [name for name, value in record.items() if value and not is_table(value) and not isinstance(value, dict)]
        ranked = sorted(own, key=lambda name: (above + name in asked, -chances.get(above + name, 1.0)))
        for name in [name for name in ranked if above + name != doubt.column][2:]:
            if above + name in unsure or isinstance(record[name], list):
                del record[name]
        for name in record:
            for row in rows_at([record], (name,)):
                prune(row, f"{above}{name}.")

    prune(example := deepcopy(doubt.record), "")
    return example
