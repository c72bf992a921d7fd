"""The studio's routes. They serve its own front end, and are no part of the public surface."""

import mimetypes
import secrets
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from anyio import to_thread
from starlette.applications import Starlette
from starlette.requests import Request as Http
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from debye.model.errors import Error, PageError
from debye.model.records import well_formed
from debye.pages import limits
from debye.webapp.advice import plainly
from debye.webapp.display import display
from debye.webapp.folders import zipped
from debye.webapp.guard import Guard
from debye.webapp.orders import Order
from debye.webapp.saving import ExistsError
from debye.webapp.studio import Request, Studio
from debye.webapp.stylesheets import decoded, readdressed
from debye.webapp.work import StaleError

_STATIC = Path(__file__).with_name("static")
# On Windows the registry gives the types, and may call a script text/plain, which a browser then does not run.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_MOST_REQUEST_BYTES = 5_000_000
_STATUSES = {StaleError: 409, ExistsError: 412}


def make_app(studio: Studio, more_actions: Mapping[str, Callable[[Order], object]], port: int, token: str) -> ASGIApp:
    actions: dict[str, tuple[Callable[[Any], object], type]] = {
        **{name: (action, Request) for name, action in studio.actions.items()},
        **{name: (action, Order) for name, action in more_actions.items()},
    }
    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    # A page's frame has a token of its own, which opens nothing but pages.
    view = secrets.token_urlsafe(24)

    async def start(_: Http) -> Response:
        return _encoded(studio.start() | {"view": f"/{view}/"})

    async def act(http: Http) -> Response:
        if http.path_params["action"] not in actions:
            return _failure("There is no such action. Reload the studio.", 404)
        action, kind = actions[http.path_params["action"]]
        request: object = msgspec.json.decode(await _body(http, _MOST_REQUEST_BYTES, "The example table"), type=kind)
        return await _aside(lambda: _encoded(action(request)))

    async def drop(http: Http) -> Response:
        name = http.query_params.get("name") or "page"
        content = await _body(http, limits.PAGE_BYTES, name)
        return await _aside(
            lambda: _encoded(studio.drop(zipped(content) if name.endswith("/") else content, name.rstrip("/")))
        )

    async def page(http: Http) -> Response:
        held, options = studio.held(http.path_params["number"]), http.query_params
        show = partial(display, held.page, held.assets, options.get("base", ""), is_styled="plain" not in options)
        return await _aside(lambda: HTMLResponse(well_formed(show()), headers=_policy("remote" in options)))

    async def asset(http: Http) -> Response:
        return await _aside(partial(_asset, studio, http.path_params["number"], http.path_params["name"]))

    routes = [
        Route(f"/{token}/api/start", start),
        Route(f"/{token}/api/drop", drop, methods=["POST"]),
        Route(f"/{token}/api/{{action}}", act, methods=["POST"]),
        Mount(f"/{token}", StaticFiles(directory=_STATIC, html=True)),
        Route(f"/{view}/{{number:int}}/", page),
        Route(f"/{view}/{{number:int}}/{{name}}", asset),
    ]
    handlers = {
        Error: lambda _, error: _failure(plainly(str(error)), _STATUSES.get(type(error), 400)),
        msgspec.DecodeError: lambda _, error: _failure(f"The example table is not valid: {error}.", 400),
        RecursionError: lambda *_: _failure("That is nested too deeply.", 400),
    }
    return Guard(Starlette(routes=routes, exception_handlers=handlers), port, (token, view))


async def _aside(respond: Callable[[], Response]) -> Response:
    """In a thread, which Ctrl-C does not wait for."""
    return await to_thread.run_sync(respond, abandon_on_cancel=True)


async def _body(http: Http, most: int, name: str) -> bytes:
    length = http.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > most:
        raise PageError(f"{name} is larger than {most // 10**6} MB, the limit.")
    return await http.body()


def _encoded(answer: object) -> Response:
    if isinstance(answer, bytes):
        return Response(answer, media_type="application/octet-stream")
    return Response(msgspec.json.encode(answer), media_type="application/json")


def _failure(message: str, status: int) -> Response:
    return Response(well_formed(message), status, media_type="text/plain")


def _policy(allows_remote: bool) -> dict[str, str]:
    sources = "'self' data:" + " https: http:" * allows_remote
    return {
        "Content-Security-Policy": (
            f"sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline' {sources}; img-src {sources}; "
            f"font-src {sources}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
        )
    }


def _asset(studio: Studio, number: int, name: str) -> Response:
    assets = studio.held(number).assets
    try:
        address, kind, read = assets.referred[name]
        content = read()
    except (KeyError, OSError):
        return _failure("The page has no such part.", 404)
    if kind == "text/css":
        content = well_formed(
            readdressed(decoded(content), partial(assets.address, within=address, online=address))
        ).encode()
    return Response(content, media_type=kind, headers=_policy(False))
