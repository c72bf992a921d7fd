"""Running an export on pages, and saying where it differs from the wrapper."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from json import dumps
from typing import Any

from debye.model.extras import needs
from debye.model.prefixes import shared_start
from debye.model.records import Record

_LONGEST_SHOWN = 100


def runnable(source: str) -> Callable[..., list[Record]]:
    """The `extract` of a module that was just written."""
    namespace: dict[str, Any] = {}
    with needs("export", "Checking an export"):
        exec(compile(source, "<export>", "exec"), namespace)
    extract: Callable[..., list[Record]] = namespace["extract"]
    return extract


def differences(ours: Any, theirs: Any, place: str = "") -> Iterator[str]:
    """Between what the wrapper and the export give. Records are lined up, so that one lost record is one difference."""
    if ours == theirs:
        return
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for name in ours | theirs:
            yield from differences(ours.get(name), theirs.get(name), f"{place}, {name}")
    elif _is_table(ours) and _is_table(theirs):
        left, right = ([dumps(record, sort_keys=True) for record in table] for table in (ours, theirs))
        for _, start, end, first, last in SequenceMatcher(None, left, right, autojunk=len(ours) > 1000).get_opcodes():
            for step in range(max(end - start, last - first)):
                own = ours[start + step] if start + step < end else None
                other = theirs[first + step] if first + step < last else None
                where = f"record {start + step + 1}" if own else f"after record {end}"
                yield from differences(own, other, f"{place}, {where}")
    else:
        shared = len(shared_start([repr(ours), repr(theirs)]))
        yield f"{place}: the wrapper gives {_shown(ours, shared)}, the export {_shown(theirs, shared)}"


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _shown(value: Any, shared: int) -> str:
    """A long value from a little before where the two part."""
    text = "nothing" if value is None else repr(value)
    text = f"…{text[shared - 20 :]}" if shared > _LONGEST_SHOWN // 2 else text
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"
