"""Putting the learner's questions in the terminal."""

from collections.abc import Callable

import debye
from debye.cli.terminal import printable, tell
from debye.learning.examples.answers import Reply
from debye.model.doubts import Choice, Doubt
from debye.model.errors import ExampleError
from debye.model.records import Record, is_table
from debye.model.wording import counted, quoted, some

_VALUES_SHOWN = 12
# What a key stands for, and how to get the reply.
Option = tuple[str, Callable[[], Reply]]


def ask(wrapper: debye.Wrapper, keep: Callable[[debye.Wrapper], None]) -> debye.Wrapper:
    """Until the learner is sure, or the user stops. `keep` gets each new wrapper, so that no answer is lost."""
    skipped: set[tuple[str, str]] = set()
    earlier: list[debye.Wrapper] = []
    while doubt := next((one for one in wrapper.doubts if (one.kind, one.column) not in skipped), None):
        try:
            options = _options(doubt)
            if (key := _put(doubt, options, bool(earlier))) == "q":
                break
            if key == "s":
                skipped.add((doubt.kind, doubt.column))
                continue
            if key == "u":
                keep(wrapper := earlier.pop())
                continue
            revised = debye.answer(wrapper, doubt, options[key][1]())
            earlier.append(wrapper)
            keep(wrapper := revised)
        except EOFError:
            break
        except ExampleError as error:
            tell(f"Not taken: {error}")
        else:
            for line in wrapper.revision:
                tell(line)
    if not wrapper.doubts:
        tell("No more questions.")
    return wrapper


def _put(doubt: Doubt, options: dict[str, Option], can_undo: bool) -> str:
    tell(f"\n{doubt}")
    for name, value in [pair for pair in _cells(doubt.record, "") if pair[1]][:_VALUES_SHOWN]:
        tell(f"    {name}: {quoted(value) if isinstance(value, str) else some(value or (), 3)}")
    words = {key: own for key, (own, _) in options.items()} | {"s": "skip"}
    words |= ({"u": "undo the last answer"} if can_undo else {}) | {"q": "stop"}
    for key, own in words.items():
        tell(f"  {key}  {own}")
    while (key := _typed("Your answer").lower()) not in words:
        tell(f"Type one of {', '.join(words)}.")
    return key


def _options(doubt: Doubt) -> dict[str, Option]:
    def given(reply: Reply) -> Callable[[], Reply]:
        return lambda: reply

    corrected = ("type the record", lambda: _corrected(doubt.record, ""))
    if doubt.kind == "note":
        return {"y": ("leave it so", given(True)), "t": corrected}
    if doubt.kind != "value":
        yes = {"y": ("yes", given(True))} if any(value for _, value in _cells(doubt.record, "")) else {}
        return yes | {"n": ("not a record", given(False)), "t": corrected}
    values = [choice for choice in doubt.choices if choice is not None]
    is_list = any(isinstance(choice, list) for choice in values)
    return {
        **{str(number): (_spelled(one, doubt.choices[0]), given(one)) for number, one in enumerate(values, 1)},
        "t": ("type the items", _items) if is_list else ("type the value", lambda: _typed(doubt.column) or None),
        "a": ("absent", given(None)),
        # Not "n", which people would type for "this value is wrong".
        "x": ("not a record", given(False)),
    }


def _spelled(choice: Choice, ours: Choice) -> str:
    if not isinstance(choice, list):
        return quoted(str(choice), 200)
    lost, won = [one for one in ours or () if one not in choice], [one for one in choice if one not in (ours or ())]
    changes = [f"{word} {some(items)}" for word, items in (("without", lost), ("with", won)) if items]
    return f"{counted(len(choice), 'item')}, {' and '.join(changes) or 'as it is'}"


def _typed(prompt: str) -> str:
    tell(f"{printable(prompt)}: ", end="")
    return input().strip()


def _items() -> list[str]:
    tell("One item a line, and an empty line at the end.")
    return list(iter(lambda: _typed("Item"), ""))


def _corrected(record: Record, above: str) -> Record:
    if not above:
        tell("Enter keeps a value, and - makes it absent.")
    own: Record = {}
    for name, value in record.items():
        if isinstance(value, dict) or is_table(value):
            rows = [_corrected(row, f"{above}{name}.") for row in (value if isinstance(value, list) else [value])]
            own[name] = rows if isinstance(value, list) else rows[0]
        elif text := _typed(
            f"{above}{name}" + (f" [{some([value] if isinstance(value, str) else value)}]" if value else "")
        ):
            own[name] = None if text == "-" else [text] if isinstance(value, list) else text
        elif value:
            own[name] = value
    return own


def _cells(record: Record, above: str) -> list[tuple[str, Choice]]:
    cells: list[tuple[str, Choice]] = []
    for name, value in record.items():
        rows = [value] if isinstance(value, dict) else value if is_table(value) else None
        cells += (
            [(above + name, value)] if rows is None else [c for row in rows for c in _cells(row, f"{above}{name}.")]
        )
    return cells
