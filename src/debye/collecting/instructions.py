"""From what a user says to an agent."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import prod

import msgspec

from debye.collecting.addresses import check_start
from debye.collecting.agent import Agent, checked, load_agent
from debye.formats.files import FilePath, read_bytes
from debye.formats.input import read_records
from debye.model.errors import AgentError
from debye.pages.html import decode

FormValues = Mapping[str, str | Sequence[str]] | Sequence[Mapping[str, str]] | FilePath | None
_MOST_SUBMISSIONS = 100_000


def agent_from(saved: FilePath | None, **said: object) -> Agent:
    """What is said takes the place of what was saved."""
    given = {name: value for name, value in said.items() if value is not False and value not in (None, "", [], {})}
    agent = checked((msgspec.to_builtins(load_agent(saved)) if saved else {}) | given, "What the agent is told")
    if not agent.starts and not agent.sitemaps:
        raise AgentError("There is nowhere to start. Give an address, --starts FILE, --sitemap or --agent.")
    for url in (*agent.starts, *agent.sitemaps):
        check_start(url)
    return agent


def listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if texts and isinstance(texts, str) else list(texts or ())


def addresses_from(path: FilePath | None) -> list[str]:
    """One on each line. The first may be a header."""
    lines = (line.strip().strip('"') for line in decode(read_bytes(path, AgentError) if path else b"").splitlines())
    own = [line for line in lines if line and not line.startswith("#")]
    return own[1:] if own[1:] and "." not in own[0] and "/" not in own[0] else own


def submissions(form: FormValues) -> list[dict[str, str]]:
    """A mapping gives every combination of its fields' values, and a file or a list one search for each row."""
    if isinstance(form, Mapping):
        choices = [
            [(name, str(value)) for value in (own if isinstance(own, list | tuple) else [own])]
            for name, own in form.items()
        ]
        if prod(map(len, choices)) > _MOST_SUBMISSIONS:
            raise AgentError(f"The form's values make more than {_MOST_SUBMISSIONS:,} searches, which is the limit.")
        form = [dict(pairs) for pairs in product(*choices)] if choices else []
    rows = read_records(form) if isinstance(form, str | os.PathLike) else form or ()
    if isinstance(form, str | os.PathLike) and not rows:
        raise AgentError(
            f"{os.fspath(form)} has no values. Name the fields in its first row, and put values under them."
        )
    return [{name: str(value).strip() for name, value in row.items()} for row in rows]
