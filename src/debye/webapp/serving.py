"""Starting the studio on loopback."""

import secrets
import socket
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import uvicorn

from debye.model.errors import Error
from debye.webapp.agent_actions import AgentActions
from debye.webapp.app import make_app
from debye.webapp.live_browser import LiveBrowser
from debye.webapp.page_actions import PageActions
from debye.webapp.shelf import Shelf, without_login
from debye.webapp.studio import Studio
from debye.webapp.work import Work, folder_for

_LOOPBACK = "127.0.0.1"


def serve(pages: Sequence[str], folder: Path | None, port: int, announce: Callable[[str, Studio], None]) -> None:
    """Until the process is interrupted. `announce` gets the address, once a request to it would be answered."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise Error(f"Cannot listen on port {port}: {cause}. Leave --port out to take a free one.") from error
    # asyncio does this only for sockets of its own making. Without it, each answer's body waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with (
        listener,
        closing(Work(folder or folder_for(list(map(without_login, pages))))) as work,
        closing(LiveBrowser()) as browser,
    ):
        studio = Studio(work, Shelf(work))
        studio.shelf.start(pages)
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        actions = (*PageActions(studio.shelf, browser).all, *AgentActions(studio, browser).all)
        config = uvicorn.Config(
            make_app(studio, {action.__name__: action for action in actions}, port, token),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        announce(f"http://{_LOOPBACK}:{port}/{token}/", studio)
        uvicorn.Server(config).run([listener])
