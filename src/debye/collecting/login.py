"""Headers and cookies for a login, from the environment or a file."""

import os
import re
from http.cookiejar import LoadError, MozillaCookieJar

from debye.collecting.messages import Login
from debye.formats.files import FilePath, read_bytes
from debye.model.errors import AgentError
from debye.pages.html import decode

VARIABLE = "DEBYE_LOGIN"
_HEADER = re.compile(r"([\w-]+)\s*:\s*([ -~]*)", re.ASCII)


def read_login(path: FilePath | None, host: str) -> Login:
    """Lines such as "Cookie: id=1", or a browser's cookies.txt, of which only the host's cookies are taken."""
    name = VARIABLE if path is None else os.fspath(path)
    text = os.environ.get(VARIABLE, "") if path is None else decode(read_bytes(path, AgentError))
    if path is not None and "HTTP Cookie File" in text.partition("\n")[0]:
        return Login(cookies=_cookies_for(name, host))
    login = Login()
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line and not line.startswith("#"):
            # The line is not quoted, since it is a secret.
            if (found := _HEADER.fullmatch(line)) is None:
                raise AgentError(f"Line {number} of {name} is no header. Write it as Name: value, in ASCII.")
            if found[1].lower() == "cookie":
                login.cookies.update(cookies_in(found[2]))
            else:
                login.headers[found[1]] = found[2]
    return login


def cookies_in(header: str) -> dict[str, str]:
    return dict(pair.strip().partition("=")[::2] for pair in header.split(";") if "=" in pair)


def _cookies_for(name: str, host: str) -> dict[str, str]:
    jar = MozillaCookieJar()
    try:
        jar.load(name, ignore_discard=True, ignore_expires=True)
    except (LoadError, UnicodeError):
        raise AgentError(f"{name} is not a valid cookies.txt. Export it again.") from None
    own = (cookie for cookie in jar if f".{host}".endswith(f".{cookie.domain.lstrip('.').removeprefix('www.')}"))
    return {cookie.name: cookie.value or "" for cookie in own}
