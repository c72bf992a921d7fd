"""An old pattern with less said, so that it survives one sort of change: of nesting, of classes, or of tags."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from debye.pages.document import Document
from debye.pages.html import selector_problem
from debye.pages.preparation import Preparation, with_steps
from debye.wrapper.patterns import Pattern

_MENDED_STEPS = ("comments", "crossed", "transposed", "lines")
_CHILD_STEP = re.compile(r"(?: > \*)* > ")
_NAME = re.compile(r"""\[(?:class|id)\b[^]]*\]|(\[[^]]*\])|[.#](?:[\w-]|\\[0-9a-f]+ ?|\\.)+""")
_TAG = re.compile(r"(\[[^]]*\])|(?:^|(?<=[ (]))[a-z][a-z0-9]*(?=[.#\[])")
_BARE = re.compile(r"(?:^|(?<=[ (]))\0+")
_TABLE_PART = re.compile(r"(?<![\w.#-])(?:table|thead|tbody|tr|td|th)(?![\w-])")


def _loose(selector: str) -> str:
    return _CHILD_STEP.sub(" ", selector)


def _nameless(selector: str) -> str:
    return _BARE.sub("*", _NAME.sub(lambda found: found[1] or "\0", selector)).replace("\0", "")


def _tagless(selector: str) -> str:
    return _TABLE_PART.sub("*", _TAG.sub(lambda found: found[1] or "", selector))


_MENDS: dict[str, Callable[[str], str]] = {"nesting": _loose, "classes": _nameless, "tags": _tagless}


def mended(patterns: tuple[Pattern, ...]) -> Iterator[tuple[str, tuple[Pattern, ...]]]:
    """Each with what it no longer depends on."""
    for name, mend in _MENDS.items():
        own = tuple(_with(mend, pattern) for pattern in patterns)
        if own != patterns:
            yield name, own


def _with(mend: Callable[[str], str], pattern: Pattern) -> Pattern:
    def safely(selector: str) -> str:
        return selector if not selector or selector_problem(new := mend(selector)) else new

    where = tuple(replace(condition, select=safely(condition.select)) for condition in pattern.where)
    return replace(pattern, select=safely(pattern.select), where=where)


def with_mended_steps(steps: Preparation, documents: Sequence[Document]) -> Preparation:
    """A step of preparation whose elements are no longer on the pages takes those of a mended selector."""
    changes = {}
    for step in (step for step in _MENDED_STEPS if getattr(steps, step)):
        old = Pattern(getattr(steps, step))
        options = [old.select, *(own.select for _, (own,) in mended((old,)))]
        found = (one for one in options if any(page.tree.select_one(one) is not None for page in documents))
        changes[step] = next(found, old.select)
    return with_steps(steps, **changes)
