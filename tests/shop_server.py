"""An invented shop on loopback, with the troubles of a real one."""

import gzip
import json
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.sites import BOOKS, each, markup

STOCK = [{**book, "url": f"/book/{book['title'].lower().replace(' ', '-')}"} for book in BOOKS]
DETAILS = {
    book["url"]: {"publisher": f"{book['author'].split()[-1]} Press", "pages": str(200 + 17 * n)}
    for n, book in enumerate(STOCK)
}
DATA = [book | DETAILS[book["url"]] for book in STOCK]
CARD = '<li class="book"><h3><a href="{url}">{title}</a></h3> <span class="by">{author}</span> <b>${price}</b></li>'
FORM = """<form action=/find><input name=quick></form>
<form method={method} action=/results><input type=hidden name=token value={token}>
<label for=w>Words in the title:</label> <input id=w name=q>
<label>Order <select name=order><option value=a>As stocked<option value=z>Newest first</select></label>
<input type=checkbox name=cheap value=1 id=c><label for=c>Under 10</label> <input type=password name=pin>
<button name=go value=1>Search</button></form>"""
APP = """<ul></ul><button>Load more…</button><div style='height: 3000px'></div><img src=/cover.png><script>
let page = 0, busy = false;
async function more() {
  if (busy) return;
  busy = true;
  const books = await (await fetch('/api?page=' + ++page)).json();
  for (const b of books) document.querySelector('ul').insertAdjacentHTML('beforeend',
    `<li class=book><h3><a href="${b.url}">${b.title}</a></h3> <span class=by>${b.author}</span> <b>$${b.price}</b>`);
  if (books.length < 3) document.querySelector('button').hidden = true;
  busy = false;
}
more(); document.querySelector('button').onclick = more; onscroll = more;
</script>"""


class Seen(NamedTuple):
    path: str
    headers: object
    time: float


def listing(books, path, number, size=3):
    last = -(-len(books) // size)
    pager = "".join(f'<a href="{path}?page={n}">{n}</a> ' for n in range(1, last + 1) if n != number)
    pager += f'<a class=on href="{path}?page={number + 1}">Next »</a>' if number < last else ""
    favourite = f'<aside><a href="{STOCK[-1]["url"]}">Our favourite</a></aside>'
    return markup(
        f"<ul class=books>{each(CARD, books[size * (number - 1) : size * number])}</ul><p>{pager}</p>{favourite}"
    )


def detail(url):
    book = next(book for book in DATA if book["url"] == url)
    return markup(each("<h1>{title}</h1><dl><dt>Publisher<dd>{publisher}<dt>Pages<dd>{pages}</dl>", [book]))


class Shop(BaseHTTPRequestHandler):
    """`server.troubles` has, for an address, what happens on its first requests."""

    def do_GET(self):
        parts = urlsplit(self.path)
        address, server = parts._replace(scheme="", netloc="").geturl(), self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        query = dict(parse_qsl(body or parts.query))
        server.seen.append(Seen(address, self.headers, time.monotonic()))
        with suppress(OSError):
            if troubles := server.troubles.get(address):
                self.trouble(troubles.pop(0))
            else:
                self.serve(parts.path, query, int(query.get("page", 1)))

    do_POST = do_GET

    def trouble(self, what):
        if what == "cut":
            self.answer(200, "<html><ul>", {"Content-Length": "5000"})
        elif isinstance(what, threading.Event):
            what.wait(60)
        else:
            self.answer(*what)

    def serve(self, path, query, number):
        server, session = self.server, self.headers.get("Cookie", "").partition("session=")[2].partition(";")[0]
        if path == "/robots.txt":
            self.answer(200, server.robots)
        elif path == "/books":
            self.answer(200, listing(STOCK, path, number), {"Set-Cookie": "visit=secret-visit"})
        elif path in DETAILS:
            self.answer(200, detail(path))
        elif path == "/search":
            token = f"t{len(server.seen)}"
            self.answer(
                200,
                markup(FORM.format(method=query.get("by", "post"), token=token)),
                {"Set-Cookie": f"session={token}"},
            )
        elif path == "/results":
            if "q" in query and (query["token"], query["go"]) == (session, "1"):
                found = [
                    b for b in STOCK if query["q"] in b["title"] and ("cheap" not in query or float(b["price"]) < 10)
                ]
                server.searches[session] = found[:: -1 if query["order"] == "z" else 1]
            self.answer(
                *((200, listing(server.searches[session], path, number)) if session in server.searches else (403, ""))
            )
        elif path == "/app":
            self.answer(200, markup(APP + server.script))
        elif path == "/api":
            self.answer(200, json.dumps(STOCK[3 * number - 3 : 3 * number]), {"Content-Type": "application/json"})
        elif path == "/sitemap.xml":
            self.answer(200, f"<sitemapindex><sitemap><loc>{server.url}/books.xml.gz</loc></sitemap></sitemapindex>")
        elif path == "/books.xml.gz":
            entries = "".join(f"<url><loc>{server.url}{own}</loc></url>" for own in ["/about", *DETAILS])
            self.answer(
                200,
                gzip.compress(
                    f"<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>{entries}</urlset>".encode()
                ),
            )
        elif path == "/loop":
            self.answer(302, "", {"Location": "/loop"})
        else:
            self.answer(404, "")

    def answer(self, status, content, headers=None):
        body = content.encode() if isinstance(content, str) else content
        self.send_response(status)
        for name, value in {
            "Content-Type": "text/html; charset=utf-8",
            "Content-Length": len(body),
            **(headers or {}),
        }.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Shop) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.seen, server.troubles, server.searches, server.script = [], {}, {}, ""
        server.robots = "User-agent: *\nDisallow: /private\n"
        server.counts = lambda: Counter(seen.path for seen in server.seen)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
