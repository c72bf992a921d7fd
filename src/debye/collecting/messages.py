"""What passes between a run and the process that fetches for it."""

from typing import IO, TypeVar

import msgspec
from msgspec import Struct

from debye.pages.page import Page
from debye.pages.preparation import Syntax
from debye.pages.syntax import syntax_of

Message = TypeVar("Message")


class Login(Struct):
    """`storage` is for rendered pages. By origin, it has the items of `localStorage` and `sessionStorage`, as JSON."""

    headers: dict[str, str] = {}
    cookies: dict[str, str] = {}
    storage: dict[str, str] = {}


class Settings(Struct):
    """`sites` may be visited. The `login` goes to the site of `home` alone. `chromium` is set if pages are rendered."""

    home: str
    sites: list[str]
    login: Login
    delay: float
    ignore_robots: bool
    proxy: str | None
    chromium: str | None
    more: str
    scroll: bool
    language: str


class Ask(Struct):
    """`is_page` is False for what needs no rendering, such as a sitemap."""

    url: str
    method: str = "GET"
    body: bytes = b""
    headers: dict[str, str] = {}
    is_page: bool = True


class Reply(Struct):
    """`url` is where the request led. With a `problem`, there is nothing else.

    A `gap` says why a rendered page may be incomplete, and `had_more` that it had the button to load more.
    """

    url: str
    content: bytes = b""
    content_type: str = ""
    problem: str = ""
    remarks: list[str] = []
    gap: str = ""
    had_more: bool = False

    def syntax(self) -> Syntax:
        return syntax_of(Page(self.content, name=self.url, content_type=self.content_type))


def send(pipe: IO[bytes], message: object) -> None:
    content = msgspec.msgpack.encode(message)
    pipe.write(len(content).to_bytes(4) + content)
    pipe.flush()


def receive(pipe: IO[bytes], kind: type[Message]) -> Message | None:
    """None once the other side has gone."""
    size = int.from_bytes(pipe.read(4))
    content = pipe.read(size)
    return msgspec.msgpack.decode(content, type=kind) if size and len(content) == size else None
