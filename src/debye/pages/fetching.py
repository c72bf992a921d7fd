"""Downloading one http(s) address."""

import os
import time
from functools import lru_cache
from http import HTTPStatus
from importlib.metadata import version
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple
from urllib.parse import unquote, urljoin
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError
from urllib3.util import Url, parse_url

from debye.model.errors import PageError
from debye.pages import limits
from debye.pages.names import is_archive_name
from debye.pages.responses import refusal

CONNECT_SECONDS = 10.0
READ_SECONDS = 30.0
_SLOWEST_BYTES_A_SECOND = 2_000
_KEPT_IN_MEMORY = 10_000_000
_RETRY = urllib3.Retry(
    total=None,
    connect=2,
    read=2,
    status=3,
    other=0,
    redirect=10,
    status_forcelist=(408, 429, 500, 502, 503, 504),
    backoff_factor=0.5,
    retry_after_max=60,
    raise_on_status=False,
)


class Download(NamedTuple):
    """`name` is the address that was asked for, and `url` where it led. Neither holds a password."""

    body: IO[bytes]
    name: str
    url: str
    content_type: str


def fetch(address: str) -> Download:
    try:
        parts = parse_url(address)
    except HTTPError as error:
        raise PageError(f"{address.rpartition('@')[2]} is not a valid address. Check its spelling.") from error
    name = url = parts._replace(auth=None).url
    is_archive = is_archive_name(name)
    headers = urllib3.make_headers(
        user_agent=f"debye/{version('debye')}", accept_encoding=not is_archive, basic_auth=_login(parts)
    )
    try:
        proxy = None if proxy_bypass(parts.netloc or "") else getproxies().get(parts.scheme or "")
        timeout = urllib3.Timeout(connect=CONNECT_SECONDS, read=READ_SECONDS)
        response = _pool(proxy, os.getpid()).request(
            "GET", name, headers=headers, retries=_RETRY, timeout=timeout, preload_content=False
        )
        with response:
            if response.status >= HTTPStatus.MULTIPLE_CHOICES:
                raise refusal(name, response.status)
            body = _body(response, name, is_archive)
    except HTTPError as error:
        cause = error.reason if isinstance(error, MaxRetryError) else error
        raise PageError(f"Cannot fetch {name}: {_plainly(cause)}. Check the address and the connection.") from error
    for step in response.retries.history if response.retries else ():
        url = urljoin(url, step.redirect_location or "")
    return Download(body, name, url, response.headers.get("Content-Type", ""))


def _login(parts: Url) -> str | None:
    return unquote(parts.auth) if parts.auth else None


@lru_cache(maxsize=4)
def _pool(proxy: str | None, process: int) -> urllib3.PoolManager:
    """Connections are kept, but never shared with a forked process."""
    if not proxy:
        return urllib3.PoolManager()
    return urllib3.ProxyManager(proxy, proxy_headers=urllib3.make_headers(proxy_basic_auth=_login(parse_url(proxy))))


def _body(response: urllib3.BaseHTTPResponse, name: str, is_archive: bool) -> IO[bytes]:
    body: IO[bytes] = SpooledTemporaryFile(_KEPT_IN_MEMORY)  # noqa: SIM115 - the caller closes it
    started = time.monotonic()
    try:
        _check_size(response.length_remaining or 0, name, is_archive)
        while chunk := response.read1(1 << 16, decode_content=not is_archive):
            body.write(chunk)
            _check_size(body.tell(), name, is_archive)
            # A time-out on each read would wait for ever on a server that sends a byte now and then.
            if time.monotonic() - started > READ_SECONDS + body.tell() / _SLOWEST_BYTES_A_SECOND:
                raise HTTPError("timed out")
    except BaseException:
        body.close()
        raise
    body.seek(0)
    return body


def _check_size(size: int, name: str, is_archive: bool) -> None:
    if not is_archive:
        limits.check_page_size(size, name)
    elif size > limits.DOWNLOADED_ARCHIVE_BYTES:
        raise PageError(f"{name} is larger than {limits.DOWNLOADED_ARCHIVE_BYTES // 10**9} GB. Download it first.")


def _plainly(error: BaseException | None) -> str:
    while error is not None and error.__cause__ is not None:
        error = error.__cause__
    return (error.strerror if isinstance(error, OSError) else None) or str(error)
