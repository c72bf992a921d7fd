"""Fetching through a process of its own, because Scrapy's event loop can be started only once in a process."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import count
from typing import IO, cast
from urllib.parse import urlsplit

from debye.collecting.addresses import site_of
from debye.collecting.agent import Agent
from debye.collecting.login import read_login
from debye.collecting.messages import Ask, Reply, Settings, receive, send
from debye.formats.files import FilePath
from debye.model.errors import AgentError
from debye.model.extras import needs

CHROMIUM = "DEBYE_CHROMIUM"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_SECONDS_TO_CLOSE = 10


class Fetcher:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._asks, self._replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self._numbers, self._waiting = count(), dict[int, Future[Reply]]()
        self._lock, self._has_ended = threading.Lock(), False
        threading.Thread(target=self._listen, daemon=True).start()

    def fetch(self, ask: Ask) -> Future[Reply]:
        future, number = Future[Reply](), next(self._numbers)
        with self._lock:
            if self._has_ended:
                raise _ended()
            self._waiting[number] = future
        with suppress(BrokenPipeError):  # the listener reports it
            send(self._asks, (number, ask))
        return future

    def _listen(self) -> None:
        with suppress(ValueError):  # the pipe was closed
            while message := receive(self._replies, tuple[int, Reply]):
                self._waiting.pop(message[0]).set_result(message[1])
        with self._lock:
            self._has_ended = True
            for future in self._waiting.values():
                future.set_exception(_ended())


def _ended() -> AgentError:
    return AgentError("The process that fetches pages has ended. Run the command again to resume.")


@contextmanager
def fetching(agent: Agent, starts: Sequence[str], login: FilePath | None, proxy: str | None) -> Iterator[Fetcher]:
    is_rendered = agent.render or agent.scroll or bool(agent.more)
    _need(
        "scrapy_playwright" if is_rendered else "scrapy",
        *(("render", "Rendering") if is_rendered else ("collect", "Collecting")),
    )
    if proxy and not site_of(proxy):
        raise AgentError("The proxy is no address like http://host:8080.")
    allowed = (name if "://" in name else f"//{name}" for name in agent.allow)
    settings = Settings(
        home=starts[0],
        sites=[*map(site_of, starts), *(site_of(f"http://{urlsplit(name).netloc}") for name in allowed)],
        login=read_login(login, urlsplit(starts[0]).hostname or ""),
        delay=agent.delay,
        ignore_robots=agent.ignore_robots,
        proxy=proxy,
        chromium=_chromium() if is_rendered else None,
        more=agent.more,
        scroll=agent.scroll,
    )
    # In a session of its own it gets no Ctrl-C. It ends when its input does, also if this process is killed.
    command = [sys.executable, "-P", "-m", "debye.collecting.worker"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
    pipe = cast(IO[bytes], process.stdin)
    try:
        send(pipe, settings)
        yield Fetcher(process)
    finally:
        with suppress(BrokenPipeError):
            pipe.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_CLOSE)
        process.kill()
        process.wait()
        cast(IO[bytes], process.stdout).close()


def _need(module: str, extra: str, subject: str) -> None:
    with needs(extra, subject):
        if find_spec(module) is None:
            raise ImportError(module)


def _chromium() -> str:
    names = [os.environ[CHROMIUM]] if os.environ.get(CHROMIUM) else _BROWSERS
    if (found := next(filter(None, map(shutil.which, names)), None)) is None:
        raise AgentError(
            f"Rendering needs Chromium, and there is no {names[0]}. Install it, or set {CHROMIUM} to its path."
        )
    return found
