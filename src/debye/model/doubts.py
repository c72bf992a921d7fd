"""How sure the learner is, and what it would ask."""

import json
import logging
from collections.abc import Container
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import PurePath
from typing import Literal

from debye.model.records import Record, paths_and_texts, well_formed
from debye.model.wording import counted, quoted

# A value, the items of a list, or None for "absent".
Choice = str | list[str] | None
_NAMING_VALUES = 2


@dataclass(frozen=True, kw_only=True)
class Doubt:
    """A question about one `record` of a `page`, which `debye.answer` settles.

    Its `kind` is "value" if it asks what a `column` has in the record. The first of the `choices` is then what the
    wrapper gives. The kinds "record" and "left out" ask whether something that the wrapper gives, or does not, is a
    record; `column` is its inner table, if any, and `beside` a record that now covers what is left out.
    A "note" is about what the wrapper was taught.
    """

    message: str
    column: str
    page: str
    record: Record
    choices: tuple[Choice, ...] = ()
    kind: Literal["value", "record", "left out", "note"] = "note"
    beside: Record = field(default_factory=dict)

    def __post_init__(self) -> None:
        # A file's name may not be valid text, and a doubt is saved.
        for name in ("message", "page"):
            object.__setattr__(self, name, well_formed(getattr(self, name)))

    @property
    def key(self) -> str:
        """The same whenever the same is asked, by whichever path the page is reached."""
        asked = [self.kind, self.column, PurePath(self.page).name, self.record]
        return sha256(json.dumps(asked).encode()).hexdigest()[:12]

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True, kw_only=True)
class Confidence:
    """The chance, from 0 to 1, that the `records` are the right ones on further pages like the sample's.

    `columns` has the same for each column's values and each inner table's records, by dotted name.
    """

    records: float
    columns: dict[str, float]


def name_of(record: Record, without: str = "", common: Container[str] = (), *, in_full: bool = False) -> str:
    """Enough of a record to find it on its page: a value or two, if possible words, and none of the `common` ones."""
    pairs = [(name, text) for name, text in paths_and_texts(record) if name != without]
    ranked = sorted(pairs, key=lambda pair: (-pair[0].count("."), pair[1] in common, not _is_telling(pair[1])))
    values = list(dict.fromkeys(text for _, text in ranked))
    is_enough = values and _is_telling(values[0]) and values[0] not in common and not in_full
    return " / ".join(map(quoted, values[: 1 if is_enough else _NAMING_VALUES]))


def _is_telling(text: str) -> bool:
    return sum(map(str.isalpha, text)) > max(3, len(text) / 2) and (" " in text or "/" not in text)


def open_doubts(doubts: tuple[Doubt, ...]) -> str:
    """What a job says of them, once."""
    return f"The wrapper has {counted(len(doubts), 'open question')}, so some records may be wrong. {doubts[0]}"


def log_doubts(doubts: tuple[Doubt, ...]) -> None:
    if doubts:
        logging.getLogger("debye.doubts").warning("%s", open_doubts(doubts))
