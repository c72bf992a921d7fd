"""Whom the studio's server answers, what it refuses, and the work that it keeps."""

import http.client
import json
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

import debye
from tests.packing import zipped
from tests.ports import reserved_port
from tests.sites import BOOKS, book_list, page
from tests.studio_user import running

pytestmark = pytest.mark.served
DESK = {"sheets": [{"pages": ["pages"]}]}


def client(address):
    return httpx.Client(base_url=address, headers={"Origin": address.rsplit("/", 2)[0]}, trust_env=False)


def page_names(address):
    with client(address) as own:
        return [page["name"] for source in own.get("api/start").json()["sources"] for page in source["pages"]]


@pytest.fixture
def server(shop):
    with running("pages") as address, client(address) as own:
        yield own


def test_it_needs_its_token_its_host_and_its_origin(server):
    top, start = server.headers["Origin"], server.get("api/start").json()

    def keep(url="api/keep", **headers):
        return server.post(url, json={"desk": DESK}, headers=headers).status_code

    assert [keep(f"{top}/{token}api/keep") for token in ("", "wrong/", "é/")] == [403] * 3
    assert keep(f"{top}{start['view']}api/keep") == 404
    assert [keep(Host=host) for host in ("shop.example", f"shop.example:{server.base_url.port}")] == [403] * 2
    assert [keep(Origin=origin) for origin in ("http://shop.example", "null", "http://127.0.0.1:1")] == [403] * 3
    assert httpx.post(f"{server.base_url}api/keep", json={"desk": DESK}, trust_env=False).status_code == 403
    assert server.get("api/start").json()["revision"] == 0
    assert keep() == 200


def test_it_listens_on_loopback_at_the_port_given_with_a_new_token_each_time(shop):
    port, addresses = reserved_port(), []
    for _ in range(2):
        with running("pages", "--port", port) as address:
            addresses.append(urlsplit(address))
            assert page_names(address) == ["pages/2.html", "pages/10.html"]
    assert {own.netloc for own in addresses} == {f"127.0.0.1:{port}"}
    assert addresses[0].path != addresses[1].path


def test_a_port_in_use_and_work_in_use(server, run):
    done = run("studio", "pages", "--no-browser", "--port", server.base_url.port)
    assert done.returncode == 1 and f"Cannot listen on port {server.base_url.port}" in done.stderr
    done = run("studio", "pages", "--no-browser")
    assert done.returncode == 1 and "The work in .debye-studio/1 is open in another studio" in done.stderr


def test_a_request_cannot_name_a_page_that_was_not_opened(server):
    Path("private.html").write_text(book_list())
    answer = server.post("api/discover", json={"desk": {"sheets": [{"pages": ["private.html"]}]}})
    assert (answer.status_code, answer.text) == (400, "There are no pages. Open some first.")
    answer = server.post("api/learn", json={"desk": {"sheets": [{"base": "../../examples"}]}})
    assert answer.status_code == 400 and answer.text.startswith("The example table is not valid")


def test_a_table_is_taken_only_from_the_list_that_it_was_in(server):
    desk = {"sheets": [{"pages": ["pages"]}]}
    listing = server.post("api/tables", json={"desk": desk}).json()
    answer = server.post("api/discover", json={"desk": desk, "listed": listing["pages"][1:]})
    assert (answer.status_code, answer.text.split(".")[0]) == (400, "The pages have changed since this list was made")
    answer = server.post("api/discover", json={"desk": desk, "table": len(listing["tables"])})
    assert (answer.status_code, answer.text.split(".")[0]) == (400, "There is no such table")


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("learn", "The example table is larger than 5 MB, the limit."),
        ("drop?name=big.html", "big.html is larger than 100 MB, the limit."),
    ],
)
def test_too_large_a_request_is_refused_unread(server, path, message):
    connection = http.client.HTTPConnection("127.0.0.1", server.base_url.port, timeout=10)
    headers = {"Origin": server.headers["Origin"], "Content-Length": str(10**9)}
    connection.request("POST", f"{server.base_url.path}api/{path}", headers=headers)
    assert connection.getresponse().read().decode() == message
    connection.close()


def test_what_is_refused_leaves_the_work_as_it_was(server):
    kept = Path(".debye-studio/1/work.json").read_bytes()
    debye.learn(page(book_list()), BOOKS, method="hlrt").save("hlrt.json")
    for name, content, message in [
        ("many.zip", zipped({f"{n}.html": f"<p>{n}" for n in range(999)}), "more than 1,000 pages"),
        ("none.zip", zipped({"a.png": ""}), "none.zip holds no .html or .txt pages."),
        ("folder/", b"<p>No list of files", "The folder did not arrive whole."),
        ("empty/", b"[]\n", "empty holds no .html or .txt pages."),
        ("examples.json", Path("examples.json").read_bytes(), "examples.json is not a debye wrapper"),
        ("hlrt.json", Path("hlrt.json").read_bytes(), "That wrapper is of the method hlrt"),
    ]:
        answer = server.post("api/drop", params={"name": name}, content=content)
        assert answer.status_code == 400 and message in answer.text
    assert Path(".debye-studio/1/work.json").read_bytes() == kept
    assert list(Path(".debye-studio/1").glob("*/**/*.*")) == []


def test_a_page_given_alone_and_in_its_folder_counts_once(shop):
    with running("pages", "./pages/2.html") as address, client(address) as own:
        desk = own.get("api/start").json()["desk"]
        desk["sheets"][0] |= {
            "columns": [{"id": "c1", "name": "title"}],
            "rows": [{"c1": {"values": ["Glass Meadow"]}}],
        }
        batches = own.post("api/learn", json={"desk": desk}).json()["batches"]
    assert [record["title"] for batch in batches for record in batch["records"]] == [book["title"] for book in BOOKS]


def test_an_address_is_fetched_once_and_its_login_is_not_kept(site):
    for _ in range(2):
        with running(site.url.replace("//", "//me:secret@") + "/books") as address:
            assert page_names(address) == [f"{site.url}/books"]
    assert site.counts() == {"/books": 1}
    assert "secret" not in Path(".debye-studio/1/work.json").read_text()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": "debye-studio", "version": 1, "given": [', "work/work.json is damaged"),
        ('{"format": "debye-studio", "version": 1, "desk": {"sheets": []}}', "work/work.json is damaged"),
        ('{"format": "debye-studio", "version": 3}', "has format version 3, and this debye reads up to 2"),
        ('{"name": "mine"}', "work/work.json is not a debye studio's work"),
        (
            json.dumps(
                {"format": "debye-studio", "version": 1, "copies": {"-": {"file": "pages/../../a", "name": "a"}}}
            ),
            "outside its folder",
        ),
    ],
)
def test_work_that_cannot_be_read_is_left_alone(shop, run, content, message):
    Path("work").mkdir()
    Path("work/work.json").write_text(content)
    done = run("studio", "pages", "--no-browser", "--work", "work")
    assert done.returncode == 1 and message in done.stderr
    assert Path("work/work.json").read_text() == content


def test_a_login_is_used_only_for_the_site_that_it_was_allowed_for(server, site):
    desk = DESK | {"way": {"start": f"{site.url}/books"}}
    answer = server.post("api/run_agent", json={"desk": desk, "consent": "https://club.example"})
    assert answer.text == f"You have allowed your login for club.example, not for {site.url.removeprefix('http://')}."
    answer = server.post("api/run_agent", json={"desk": desk, "consent": site.url})
    assert answer.text.startswith("The browser is closed.") and site.seen == []
