import gzip
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import version

import httpx
import pytest
import requests
from scrapy.http import HtmlResponse

import debye
from debye.pages import fetching, limits
from tests.packing import PAGES, zipped
from tests.sites import BOOKS, book_list, markup

RUSSIAN = [{"title": "Чай", "author": "Ян", "price": "1.00"}]
KOI8 = markup(book_list(RUSSIAN)).encode("koi8-r")
LINKS = (
    "<ul><li><a href='../b/1'>Dune</a><li><a href='/b/2?x=1&amp;y=2'>Emma</a><li><a href='//cdn.example/3'>Kim</a></ul>"
)


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers))
        name = self.path.rpartition("/")[2]
        if name == "flaky" and len(self.server.seen) < 3:
            self.answer(503, b"", {"Retry-After": "0"})
        elif name == "silent":
            self.rfile.read()  # until the client gives up
        elif name in ("drip", "endless"):
            self.answer(200, None)
            with suppress(OSError):
                while True:
                    self.wfile.write(b" " * (1 if name == "drip" else 50_000))
                    time.sleep(0.02)
        else:
            answers = {
                "2.html": (200, gzip.compress(PAGES["2.html"]), {"Content-Encoding": "gzip"}),
                "10.html": (200, PAGES["10.html"]),
                "flaky": (200, PAGES["2.html"]),
                "ru": (200, KOI8, {"Content-Type": "text/html; charset=koi8-r"}),
                "a.zip": (200, zipped(PAGES), {"Content-Type": "application/zip"}),
                "old": (302, b"", {"Location": "shop/list/links"}),
                "links": (200, LINKS.encode()),
                "loop": (302, b"", {"Location": "/loop"}),
                "short": (200, b"<p>", {"Content-Length": "99"}),
                "busy": (503, b""),
            }
            self.answer(*answers.get(name, (404, PAGES["2.html"])))

    def answer(self, status, body, headers=None):
        self.send_response(status)
        length = {} if body is None else {"Content-Length": str(len(body))}
        for name, value in ({"Content-Type": "text/html"} | length | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetching, "_RETRY", fetching._RETRY.new(backoff_factor=0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("jobs", [1, 2])
def test_addresses(server, job, jobs):
    urls = [f"{server.url}/{name}" for name in ("2.html", "10.html", "ru", "a.zip")]
    assert job(urls, jobs=jobs) == (BOOKS + RUSSIAN + BOOKS, [])
    assert {headers["User-Agent"] for _, headers in server.seen} == {f"debye/{version('debye')}"}


def test_busy_server_is_tried_again(server, books):
    assert (books.extract(f"{server.url}/flaky"), len(server.seen)) == (BOOKS[:5], 3)


def test_learn_fetches_once_and_links_count_from_where_a_redirect_led(server, run, tmp_path):
    done = run("learn", f"{server.url}/old", "-e", f"link={server.url}/shop/b/1", "-o", tmp_path / "w.json")
    assert (done.returncode, [path for path, _ in server.seen]) == (0, ["/old", "/shop/list/links"])
    assert [record["link"] for record in debye.load(tmp_path / "w.json").extract(f"{server.url}/old")] == [
        f"{server.url}/shop/b/1",
        f"{server.url}/b/2?x=1&y=2",
        "http://cdn.example/3",
    ]


def test_password_is_sent_and_not_kept(server, books):
    record = books.extract(server.url.replace("//", "//ada:s%40lt@") + "/10.html", page_columns=True)[0]
    assert record["_page"] == record["_url"] == f"{server.url}/10.html"
    assert server.seen[0][1]["Authorization"] == "Basic YWRhOnNAbHQ="


def test_proxy_from_the_environment(server, books, monkeypatch):
    monkeypatch.setenv("no_proxy", "elsewhere.example")
    monkeypatch.setenv("http_proxy", server.url)
    assert books.extract(f"{server.url}/10.html") == BOOKS[5:]
    assert server.seen[0][0] == f"{server.url}/10.html"


@pytest.mark.parametrize(
    ("name", "message", "requests_made"),
    [
        ("absent", "HTTP status 404 Not Found", 1),
        ("busy", "HTTP status 503", 4),
        ("loop", "too many redirects", 11),
        ("silent", "timed out", 3),
        ("drip", "timed out", 1),
        ("endless", "the limit for one page", 1),
        ("short", "IncompleteRead", 1),
    ],
)
def test_address_that_gives_no_page(name, message, requests_made, server, books, monkeypatch):
    monkeypatch.setattr(fetching, "READ_SECONDS", 1 if name in ("silent", "drip") else 30)
    monkeypatch.setattr(limits, "PAGE_BYTES", 100_000)
    with pytest.raises(debye.PageError, match=message):
        books.extract(f"{server.url}/{name}")
    assert len(server.seen) == requests_made


def test_nobody_listening(server, books):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(debye.PageError, match="Connection refused"):
            books.extract(f"http://127.0.0.1:{ours.getsockname()[1]}/")


def scrapy_get(url):
    got = requests.get(url)
    return HtmlResponse(url, status=got.status_code, headers=dict(got.headers), body=got.content)


@pytest.mark.parametrize("get", [requests.get, httpx.get, scrapy_get])
def test_response_objects(get, server, books):
    url = f"{server.url}/ru"
    assert books.extract(get(url), page_columns=True) == [RUSSIAN[0] | {"_page": url, "_url": url}]
    assert debye.learn([get(f"{server.url}/10.html")], BOOKS[5]).extract([get(url)]) == RUSSIAN
    with pytest.raises(debye.PageError, match="HTTP status 404"):
        books.extract(get(f"{server.url}/absent"))
