"""An invented shop to try docs/recipes.md on. Run `python demo/shop.py`, and open the address that it prints."""

import argparse
import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

COLUMNS = ("name", "price", "stock", "maker", "weight")
PRODUCTS = [
    ("Copper Kettle", "49.00", "In stock", "Hale & Sons", "1.2 kg"),
    ("Cast Iron Pan", "34.50", "In stock", "Forge Lane", "2.4 kg"),
    ("Bread Knife", "18.95", "Only 2 left", "Tarn Steel", "0.2 kg"),
    ("Range Cooker", "1,249.00", "Ships in May", "Forge Lane", "96 kg"),
    ("Oak Chopping Board", "27.00", "In stock", "Woodend", "1.6 kg"),
    ("Pepper Mill", "15.25", "Only 5 left", "Woodend", "0.3 kg"),
    ("Stoneware Jug", "22.00", "In stock", "Kiln Row", "0.9 kg"),
]
ORDERS = [
    ("A-1042", "3 March 2025", "83.50"),
    ("A-1177", "19 April 2025", "18.95"),
    ("A-1310", "2 June 2025", "49.25"),
]
PAGE_SIZE = 3
COOKIE = "session=4f1c9a"
FRAME = """<!doctype html><html lang="en-GB"><meta charset="utf-8"><title>{0} | Pots and Pans</title>
<nav><a href="/products">Products</a> <a href="/orders">My orders</a></nav>
<main><h1>{0}</h1>{1}</main><footer>An invented shop.</footer></html>"""
CARD = """<div class="card"><h3><a href="{url}">{name}</a></h3>
<span class="price">£{price}</span> <p class="stock">{stock}</p></div>"""
DETAILS = "<p class=price>£{price}</p><dl><dt>Maker<dd>{maker}<dt>Weight<dd>{weight}</dl>"
LOGIN = """<form method="post" action="/login"><label>Password <input type="password" name="password"></label>
<button>Log in</button></form><p>Any password will do.</p>"""
APP = """<div id="list"></div><button>Load more</button><script>
let next = "/api/products";
const button = document.querySelector("button");
button.onclick = async () => {
  const answer = await (await fetch(next)).json();
  for (const { name, price } of answer.products)
    list.insertAdjacentHTML("beforeend", `<div class="card"><h3>${name}</h3><b>£${price}</b></div>`);
  next = answer.next;
  button.hidden = !next;
};
button.click();
</script>"""


def catalogue(is_sale: bool) -> list[dict[str, str]]:
    products = [dict(zip(COLUMNS, values, strict=True)) for values in PRODUCTS]
    if is_sale:
        products[0]["price"] = "39.00"
        products.pop()
    return [own | {"url": "/products/" + own["name"].lower().replace(" ", "-")} for own in products]


class Shop(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        address = urlsplit(self.path)
        path, number = address.path, int(dict(parse_qsl(address.query)).get("page", 1))
        products = catalogue(self.server.is_sale)
        shown = products[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
        following = f"{path}?page={number + 1}" if number * PAGE_SIZE < len(products) else None
        if path in ("/", "/products"):
            pager = f'<p><a href="{following}">Next</a></p>' if following else ""
            self.page("Products", "".join(map(CARD.format_map, shown)) + pager)
        elif product := next((own for own in products if own["url"] == path), None):
            self.page(product["name"], DETAILS.format_map(product))
        elif path == "/orders" and COOKIE in self.headers.get("Cookie", ""):
            rows = "".join("<tr><td>{}<td>{}<td>£{}".format(*order) for order in ORDERS)
            self.page("My orders", f"<table><tr><th>Order<th>Date<th>Total{rows}</table>")
        elif path == "/orders":
            self.page("Log in", LOGIN)
        elif path == "/api/products":
            self.answer(200, json.dumps({"products": shown, "next": following}), {"Content-Type": "application/json"})
        elif path == "/feed.xml":
            items = "".join(map("<item><title>New: {name}</title><guid>{url}</guid></item>".format_map, products))
            feed = f'<rss version="2.0"><channel><title>Pots and Pans</title>{items}</channel></rss>'
            self.answer(200, feed, {"Content-Type": "application/rss+xml"})
        elif path == "/app":
            self.page("Products", APP)
        else:
            self.answer(404, "", {})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.answer(303, "", {"Location": "/orders", "Set-Cookie": COOKIE})

    def page(self, title: str, content: str) -> None:
        self.answer(200, FRAME.format(title, content), {"Content-Type": "text/html; charset=utf-8"})

    def answer(self, status: int, content: str, headers: dict[str, str]) -> None:
        body = content.encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def shop(port: int, is_sale: bool = False) -> ThreadingHTTPServer:
    server = ThreadingHTTPServer(("127.0.0.1", port), Shop)
    server.is_sale = is_sale
    return server


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--sale", action="store_true", help="cut one price, and sell out of one product")
    options = parser.parse_args()
    with shop(options.port, options.sale) as server, suppress(KeyboardInterrupt):
        print(f"http://127.0.0.1:{server.server_port}/products", flush=True)
        server.serve_forever()
