"""Who may talk to the server: this computer's browser, from the studio's own page, with the token."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """A token is the first step of each path. A cookie would also be sent to every other port of this computer."""

    def __init__(self, app: ASGIApp, port: int, tokens: tuple[str, ...]) -> None:
        self._app, self._tokens = app, tokens
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope)
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, send_guarded)

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        if headers.get("host") not in self._hosts:
            return "The studio answers only at 127.0.0.1 and localhost."
        own = f"http://{headers['host']}"
        if headers.get("origin", own if scope["method"] in ("GET", "HEAD") else "") != own:
            return "The studio answers only its own page."
        first = scope["path"].lstrip("/").partition("/")[0].encode(errors="replace")
        if not any(secrets.compare_digest(first, token.encode()) for token in self._tokens):
            return (
                "This is not the running studio's address. Open the one that `debye studio` printed. No work is lost."
            )
        return ""
