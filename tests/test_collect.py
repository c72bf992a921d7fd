import gzip
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

import debye
from tests.shop_server import DATA, DETAILS, STOCK, detail, listing, serving

ROOT = Path(__file__).parent.parent
FOLLOW = {"url": "detail.json"}
THE_COMMAND = ["--next", "Next", "--wrapper", "list.json", "--follow", "url=detail.json", "--delay", "0"]


def files():
    return sorted(path.name for path in Path().iterdir())


def with_e(books=STOCK):
    return [book for book in books if "e" in book["title"]]


def test_the_whole_shop_in_spite_of_passing_troubles(site, run):
    site.troubles = {"/books?page=2": [(500, ""), "cut"], STOCK[1]["url"]: [(429, "", {"Retry-After": "1"})]}
    done = run("collect", f"{site.url}/books", *THE_COMMAND, "-o", "books.csv")
    assert (done.returncode, done.stderr) == (0, "8 records from 11 pages.\n")
    assert debye.read_records("books.csv") == DATA
    refused, again = (seen.time for seen in site.seen if seen.path == STOCK[1]["url"])
    assert again - refused >= 1
    assert {re.sub(r"[\d.]+", "", seen.headers["User-Agent"]) for seen in site.seen} == {"debye/"}
    assert files() == ["books.csv", "detail.json", "list.json"]


def stopped_at(site, path, arguments, how):
    site.troubles = {path: [hang := threading.Event()]}
    with subprocess.Popen([sys.executable, "-m", "debye", "collect", *arguments], stderr=subprocess.PIPE) as process:
        deadline = time.monotonic() + 60
        while not site.counts()[path] and time.monotonic() < deadline and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(how)
        # The fetching process shares this pipe, so it has ended too when the pipe has.
        assert process.stderr.read().partition(b",")[0] == (
            b"Interrupted. The same command resumes the run" * (how == signal.SIGINT)
        )
    hang.set()


@pytest.mark.parametrize(("how", "target"), [(signal.SIGKILL, ["-o", "b.csv"]), (signal.SIGINT, ["--store", "b.db"])])
def test_a_stopped_run_resumes(site, run, how, target):
    arguments = [f"{site.url}/books", *THE_COMMAND, *target]
    stopped_at(site, "/books?page=3", arguments, how)
    done = run("collect", *arguments)
    assert (done.returncode, done.stderr.partition(" in ")[0]) == (0, "Resuming with the 8 pages")
    assert debye.query(target[1]) == DATA
    assert {path for path, count in site.counts().items() if count > 1} == {"/robots.txt", "/books?page=3"}
    assert files() == [target[1], "detail.json", "list.json"]


def test_a_search_that_lives_in_a_session_resumes(site, run):
    arguments = [
        f"{site.url}/search",
        "--form",
        "q=Salt",
        "--form",
        "q=e",
        *THE_COMMAND[:4],
        "--delay",
        "0",
        "-o",
        "b.csv",
    ]
    stopped_at(site, "/results?page=2", arguments, signal.SIGKILL)
    assert run("collect", *arguments).returncode == 0
    assert debye.read_records("b.csv") == STOCK[:1] + with_e()


@pytest.mark.parametrize("example", ["next", "Next »", "/books?page=2", "2"])
def test_the_next_link_by_text_or_address(collect, example):
    assert collect("/books", next=example) == (STOCK, [])


def test_the_next_link_is_not_a_record_and_may_change_its_words(site, collect):
    books = [*STOCK[:6], {**STOCK[6], "title": "Next"}, STOCK[7]]
    second = listing(books, "/books", 2).replace("Next »", "…").replace(">3<", "><")
    site.troubles = {"/books?page=2": [(200, second)], "/books?page=3": [(200, listing(books, "/books", 3))]}
    assert collect("/books", next="Next") == (books, [])


def test_a_bad_value_late_among_the_searches_is_skipped(collect):
    records, messages = collect("/search", form={"q": "Salt", "order": ["a", "Oldest"]})
    assert (records, [message.partition(". ")[0] for message in messages]) == (
        STOCK[:1],
        ["Skipped: The field order has no choice 'Oldest'"],
    )


def test_a_next_link_that_is_not_there(collect):
    assert collect("/books", next="Nxt »") == (
        STOCK[:3],
        ["Skipped: No page has a link 'Nxt »'. The nearest is 'Next »'."],
    )


def test_a_pagination_loop_and_the_page_limit(site, collect):
    site.troubles = {"/books?page=2": [(200, listing(STOCK, "/books", 2).replace("?page=3", ""))]}
    assert collect("/books", next="Next") == (
        STOCK[:6],
        ["The next pages end at /books?page=2, which leads back to /books."],
    )
    site.troubles = {"/books?page=2": [(200, listing(STOCK, "/books", 1) + "Made at 12:01")]}
    assert collect("/books", next="Next")[0] == STOCK[:3]
    assert collect("/books", next="Next", max_pages=2) == (STOCK[:6], ["Stopped at the limit of 2 pages."])


def test_starts_from_a_range_a_file_and_a_sitemap(site, collect):
    assert collect("/books?page={1..3}", next="Next") == (STOCK, [])
    Path("starts.txt").write_text(
        f"address\r\n{site.url}/books?page=3\r\n\r\n{site.url}/books\r\n", encoding="utf-8-sig"
    )
    assert collect(starts="starts.txt") == (STOCK[6:] + STOCK[:3], [])
    found = collect(sitemap=f"{site.url}/sitemap.xml", link=STOCK[0]["url"], wrapper="detail.json")
    assert found == (list(DETAILS.values()), [])


def test_example_links_are_generalised_and_the_agent_runs_again(site, collect, run):
    Path("agents").mkdir()
    found = collect(
        "/books", next="/books?page=2", link="Glass Meadow", wrapper="detail.json", save_agent="agents/a.json"
    )
    assert found == (list(DETAILS.values()), [])
    assert json.loads(Path("agents/a.json").read_text()) == {
        "format": "debye-agent",
        "version": 1,
        "starts": [f"{site.url}/books"],
        "next": {"text": "Next »", "address": "/books?*", "select": "body > p > a"},
        "links": [{"address": "/book/*", "select": "li.book > h3 > a"}],
        "delay": 0,
        "wrapper": "../detail.json",
    }
    assert json.loads(run("collect", "--agent", "agents/a.json", "--format", "json").stdout) == found[0]


def test_agent_version_1_still_runs_and_a_proxy_works(site, collect, monkeypatch):
    """The stored file must never be edited. The shop is its own proxy, so its name is never looked up."""
    Path("agent.json").write_bytes((ROOT / "tests/stored/agent-1.json").read_bytes())
    assert collect(agent="agent.json", wrapper=None, proxy=site.url) == ([DETAILS[b["url"]] for b in with_e()], [])
    assert {seen.headers["Host"] for seen in site.seen} == {"shop.example"}


@pytest.mark.parametrize("method", ["get", "post"])
def test_a_form_by_labels_with_hidden_fields_and_cookies(collect, method):
    Path("values.csv").write_text("Words in the title;Order;Under 10\ne;newest first;no\nThe;a;yes\nZ;a;no\n")
    found = collect(f"/search?by={method}", form="values.csv", next="Next")
    assert found == ([*reversed(with_e()), STOCK[0], STOCK[4]], [])


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"author": "x"}, "Its fields are quick, q, order, cheap, pin"),
        ({"order": "Oldest"}, "It has As stocked, Newest first"),
        ({"pin": "1"}, "is a password"),
    ],
)
def test_bad_forms(collect, form, message):
    with pytest.raises(debye.AgentError, match=message):
        collect("/search", form=form, save_agent="a.json")
    assert files() == ["detail.json", "list.json"]


def test_a_failed_linked_page_keeps_its_record(site, collect):
    with serving() as other:
        targets = ["/private/1", "/loop", f"{other.url}/books", "file:///no/such/page.html", "/gone"]
        site.troubles = {book["url"]: [(302, "", {"Location": to})] for book, to in zip(STOCK, targets, strict=False)}
        site.troubles[STOCK[5]["url"]] = ["cut"] * 4
        records, messages = collect("/books", next="Next", follow=FOLLOW)
        assert other.seen == []
    assert records == STOCK[:6] + DATA[6:]
    assert [message.split(": ", 2)[2].removesuffix(". Its record is kept without it.") for message in messages] == [
        "robots.txt forbids /private/1",
        "it redirects more than 10 times, probably in a loop",
        f"it leads to {other.url}/books, which is not on the starting site; --allow {other.url[7:]} lets it",
        "it leads to file:///no/such/page.html, which is not on the starting site",
        "the answer is HTTP status 404 Not Found",
        "the connection was cut",
    ]
    assert "/private/1" not in site.counts()


def test_a_changed_linked_page_is_noticed(site, collect):
    site.troubles = {url: [(200, detail(url).replace("<dt>Pages", "<!--"))] for url in DETAILS}
    with pytest.raises(debye.DriftError, match="'pages' is empty"):
        collect("/books", next="Next", follow=FOLLOW, strict=True)
    assert files() == ["detail.json", "list.json"]


def test_columns_of_one_name_and_linked_lists(site, collect):
    titled = debye.learn([debye.Page(detail(url)) for url in DETAILS], {"title": "Glass Meadow"})
    assert collect("/books", follow={"url": titled})[0][0] == {**STOCK[0], "detail_title": "The Salt Ledger"}
    site.troubles = {STOCK[0]["url"]: [(302, "", {"Location": "/books?page=3"})]}
    assert collect("/books", follow={"url": "list.json"})[0][0] == {**STOCK[0], "list": STOCK[6:]}


def test_robots_and_pace(site, collect):
    site.robots = "User-agent: *\nDisallow: /\n\nUser-agent: debye\nCrawl-delay: 0.3\nDisallow: /books?page=3\n"
    assert collect("/books?page={1..3}") == (STOCK[:6], ["Skipped: Cannot fetch /books?page=3: robots.txt forbids it."])
    # A request may arrive late, so each gap counts from the request whose answer the earlier one waited for.
    robots, _, second = site.seen
    assert (robots.path, second.time - robots.time >= 0.3) == ("/robots.txt", True)
    site.seen.clear()
    assert collect("/books", next="Next", ignore_robots=True, delay=0.3)[0] == STOCK
    first, _, third = site.seen
    assert third.time - first.time >= 0.3
    site.troubles = {"/robots.txt": [(503, "")] * 4}
    with pytest.raises(debye.PageError, match=r"robots\.txt cannot be read"):
        collect("/books")


@pytest.mark.parametrize("way", ["variable", "cookies.txt"])
def test_a_login_goes_to_its_site_alone_and_is_kept_nowhere(site, collect, monkeypatch, way):
    monkeypatch.setenv("DEBYE_LOGIN", "Authorization: Bearer secret-token\nCookie: user=secret-user")
    lines = [
        "# Netscape HTTP Cookie File",
        "127.0.0.1\tFALSE\t/\tFALSE\t0\tuser\tsecret-user",
        ".bank.example\tTRUE\t/\tFALSE\t0\tb\tsecret-bank",
    ]
    Path("cookies.txt").write_text("\n".join(lines))
    with serving() as other:
        site.troubles = {"/books?page=2": [(302, "", {"Location": f"{other.url}/books?page=2"})]}
        options = {
            "allow": other.url,
            "warc": "w.warc",
            "save_agent": "a.json",
            "login": None if way == "variable" else way,
        }
        assert collect("/books", next="Next", **options) == (STOCK, [])
        assert not re.search("secret-(token|user)", "".join(str(seen.headers) for seen in other.seen))
    own = site.seen[-1].headers
    assert sorted(own["Cookie"].split("; ")) == ["user=secret-user", "visit=secret-visit"]
    assert own["Authorization"] == ("Bearer secret-token" if way == "variable" else None)
    assert "secret" not in Path("w.warc").read_text() + Path("a.json").read_text()


def test_the_archive_serves_extraction_and_a_replay(site, collect):
    options = {"form": {"q": ["Salt", "e"]}, "next": "Next", "follow": FOLLOW}
    records, _ = collect("/search", warc="shop.warc.gz", **options)
    assert records == DATA[:1] + with_e(DATA)
    site.seen.clear()
    assert collect("/search", replay="shop.warc.gz", **options) == (records, [])
    assert debye.load("list.json").extract("shop.warc.gz") == STOCK[:1] + with_e()
    assert debye.load("detail.json").extract("shop.url.warc.gz") == [DETAILS[book["url"]] for book in with_e()]
    assert site.seen == []
    with gzip.open("shop.url.warc.gz") as file:
        assert next(iter(ArchiveIterator(file))).content_stream().read().decode() == detail(STOCK[0]["url"])


def test_searches_with_one_address_are_all_current_in_a_store(site):
    for _ in range(2):
        debye.collect(
            f"{site.url}/search", form={"q": ["e", "a"]}, next="Next", wrapper="list.json", store="s.db", delay=0
        )
    assert debye.query("s.db") == with_e() + [book for book in STOCK if "a" in book["title"]]


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux's /proc")
def test_no_port_is_opened(site, collect):
    def listening():
        rows = [
            line.split()
            for name in ("tcp", "tcp6")
            if (path := Path(f"/proc/net/{name}")).exists()
            for line in path.read_text().splitlines()
        ]
        return {f"socket:[{row[9]}]" for row in rows if row[3] == "0A"}

    def look(_):
        children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
        (worker,) = [pid for pid in children if b"collecting.worker" in Path(f"/proc/{pid}/cmdline").read_bytes()]
        ports.append({str(fd.readlink()) for fd in Path(f"/proc/{worker}/fd").iterdir() if fd.exists()} & listening())

    ports = []
    collect("/books", progress=look)
    assert ports == [set()]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "shop.example"}, "is no web address"),
        ({"start": "http://me:secret@127.0.0.1/"}, "holds a login"),
        ({"start": ()}, "nowhere to start"),
        ({"wrapper": None}, "Give --wrapper"),
        ({"follow": {"ulr": "detail.json"}}, "Did you mean 'url'"),
        ({"output": "list.json"}, "would be overwritten"),
        ({"warc": "pages.zip"}, "must end in .warc"),
        ({"agent": "list.json"}, "is not a debye agent"),
        ({"login": "list.json"}, "Line 1 of list.json is no header"),
        ({"delay": -1}, "is not valid"),
    ],
)
def test_refusals(site, options, message):
    with pytest.raises(debye.Error, match=message):
        debye.collect(**{"start": f"{site.url}/books", "wrapper": "list.json", **options})
    assert (site.seen, files()) == ([], ["detail.json", "list.json"])
