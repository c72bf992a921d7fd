"""A run of the agent, in a thread: what `debye collect` does, but with its records in sight as they come."""

import re
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from contextlib import closing
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from debye.collecting.agent import Agent
from debye.collecting.fetcher import Fetcher, fetching
from debye.collecting.following import MOST_FOLLOWED, Follower
from debye.collecting.journal import Journal, journal_at
from debye.collecting.messages import Login, Reply
from debye.collecting.outcomes import outcomes_of
from debye.collecting.supply import Pending, Supply
from debye.collecting.walk import Walk
from debye.model.errors import AgentError, Error
from debye.model.layout import Layout
from debye.model.records import Batch
from debye.model.wording import counted
from debye.pipeline.run import Run
from debye.pipeline.verdict import Verdict
from debye.webapp.advice import plainly
from debye.webapp.run_records import without_raw_twins
from debye.webapp.work import digest
from debye.wrapper.extractor import Extractor
from debye.wrapper.wrapper import Wrapper, contents_of

MOST_RECORDS = 100_000
_MOST_NOTES = 50
_ALLOW_ADVICE = re.compile(r"; --allow (\S+) lets it")
Stage = Literal["running", "stopped", "complete", "incomplete"]


class _Stopped(BaseException):
    """Like Ctrl-C, it must pass whatever catches a page's errors."""


class _StoppableSupply(Supply):
    def __init__(self, journal: Journal, fetcher: Fetcher, report: Callable[[str], None], stop: threading.Event):
        super().__init__(journal, fetcher, None, report)
        self._stop = stop

    def reply(self, pending: Pending) -> Reply:
        while not self._stop.is_set():
            if wait([pending.future], 0.1).done:
                return super().reply(pending)
        raise _Stopped


class AgentRun:
    """`wrappers` are for the list and for any followed pages. Fetched pages are kept in `journal` until it is complete.

    `shown` counts the records of the pages in the studio, by address. `reason` says why the run is not complete, and
    `refused` are the other sites that it was not allowed to ask.
    """

    def __init__(self, agent: Agent, wrappers: Sequence[Wrapper], journal: Path, shown: Mapping[str, int]) -> None:
        self._shown = shown
        self._agent, self._journal, self._stop = agent, journal, threading.Event()
        self._main = Extractor(contents_of(wrappers[0]), watch=True)
        self._main.gives_base |= bool(agent.follow)
        self._followers = [
            Follower(column, name, Extractor(contents_of(wrappers[1]), watch=True), self._main.layout, MOST_FOLLOWED)
            for column, name in agent.follow.items()
        ]
        self._run = Run(self._note)
        self.summary = self._run.summary
        self.stage: Stage = "running"
        self.reason = ""
        self.batches: list[Batch] = []
        self.notes: list[str] = []
        self.refused: list[str] = []

    @property
    def layout(self) -> Layout:
        return self._main.layout if self.summary.unconverted else without_raw_twins(self._main.layout)

    def start(self, login: Login, resume: bool) -> None:
        threading.Thread(target=self._work, args=[login, resume], daemon=True).start()

    def stop(self) -> None:
        self._stop.set()

    def _note(self, text: str) -> None:
        if len(self.notes) < _MOST_NOTES:
            self.notes.append(self._without_flags(text))

    def _without_flags(self, text: str) -> str:
        self.refused += [site for site in _ALLOW_ADVICE.findall(text) if site not in self.refused]
        return plainly(_ALLOW_ADVICE.sub("", text))

    def _work(self, login: Login, resume: bool) -> None:
        stage: Stage = "incomplete"
        self.reason = "debye failed at this. The terminal has the details."
        try:
            self._collect(login, resume)
            if self.summary.is_complete:
                stage = "complete"
                self._journal.unlink(missing_ok=True)
            self.reason = self.summary.gaps and f"{self.summary.gaps[0].upper()}{self.summary.gaps[1:]}."
        except _Stopped:
            stage, self.reason = "stopped", ""
        except Error as error:
            self.reason = self._without_flags(str(error))
        finally:
            self.stage = stage

    def _collect(self, login: Login, resume: bool) -> None:
        agent, run = self._agent, self._run
        plan = digest(msgspec.json.encode(replace(agent, wrapper=None, follow={})))
        with journal_at(self._journal, plan, not resume) as journal, fetching(agent, agent.starts, login, None) as own:
            supply = _StoppableSupply(journal, own, self._note, self._stop)
            walk = Walk(agent, supply, self._note, self._main.contents)
            verdict = Verdict(run.summary, self._note, strict=False, allow_incomplete=False)
            with closing(outcomes_of(walk, agent, self._main, self._followers, supply, run, verdict, None)) as found:
                for outcome in found:
                    self.batches.append(Batch(outcome.url or outcome.page, outcome.records))
                    if len(outcome.records) < (shown := self._shown.get(outcome.url or "", 0)):
                        self._note(
                            f"{outcome.url} gave {counted(len(outcome.records), 'record')}, but its copy in the studio "
                            f"has {shown:,}. If it shows more after a login, a click or scrolling, see the Agent tab."
                        )
                    if run.summary.records > MOST_RECORDS:
                        raise AgentError(
                            f"The studio holds up to {MOST_RECORDS:,} records. Save the agent, and run its command."
                        )
