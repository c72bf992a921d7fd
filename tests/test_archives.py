import bz2
import gzip
import json
import lzma
import quopri
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import debye
from debye.pages import limits
from tests.packing import HTML, PAGES, tarred, warc, zipped
from tests.sites import BOOKS, book_list, markup

ADVERT = markup(book_list([{"title": "Buy now", "author": "Us", "price": "1.00"}])).encode()
CLUTTER = {"2_files/frame.html": ADVERT, "style.css": ADVERT, ".hidden.html": ADVERT, "__MACOSX/._2.html": b"\0" * 9}
RUSSIAN = [{"title": "Чай", "author": "Ян", "price": "1.00"}]
PACKINGS = {
    "a.zip": zipped(CLUTTER | dict(reversed(PAGES.items()))),
    "a.tar": tarred(CLUTTER | PAGES),
    "a.tar.gz": tarred({f"./site/{name}": page for name, page in (PAGES | CLUTTER).items()}, "gz"),
    "a.tar.bz2": tarred(PAGES, "bz2"),
    "a.txz": tarred(PAGES, "xz"),
    "a.warc": warc(PAGES.items()),
    "A.WARC.GZ": warc(PAGES.items(), gzip=True),
    "whole.warc.gz": gzip.compress(warc(PAGES.items())),
    "nested.zip": zipped({"in.tar.gz": tarred({f"{n}.gz": gzip.compress(p) for n, p in PAGES.items()}, "gz")}),
    "zip.tar": tarred({"in.zip": zipped(PAGES)}),
    "html_files.tar": tarred({f"html_files/{name}": page for name, page in PAGES.items()}),
    "unnamed": zipped(PAGES),
}


@pytest.mark.parametrize("name", PACKINGS)
@pytest.mark.parametrize("jobs", [1, 2])
def test_every_packing_gives_the_records_of_the_folder(name, jobs, job, tmp_path):
    (tmp_path / name).write_bytes(PACKINGS[name])
    assert job(tmp_path / name, jobs=jobs) == (BOOKS, [])


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz", "A.WARC.GZ"])
def test_archive_on_standard_input(name, books, tmp_path):
    books.save(tmp_path / "w.json")
    command = [sys.executable, "-m", "debye", "extract", tmp_path / "w.json", "-", "--format", "json"]
    assert json.loads(subprocess.run(command, input=PACKINGS[name], capture_output=True, check=True).stdout) == BOOKS


def test_learn_reads_standard_input_once(shop, run):
    done = run("learn", "-", "--examples", "examples.json", input=markup(book_list()))
    assert done.stderr.startswith("8 records from 1 page.")


@pytest.mark.parametrize(("ending", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress), ("xz", lzma.compress)])
def test_folder_of_compressed_pages(ending, compress, books, tmp_path):
    for name, page in PAGES.items():
        (tmp_path / f"{name}.{ending}").write_bytes(compress(page))
    assert books.extract(tmp_path) == BOOKS


def test_what_a_browser_saves_beside_a_page_is_passed_over(shop, books):
    for name, content in (CLUTTER | {"10-Dateien/ad.html": ADVERT, "logo.png": b"\0" * 99}).items():
        (shop / "pages" / name).parent.mkdir(exist_ok=True)
        (shop / "pages" / name).write_bytes(content)
    assert books.extract("pages") == books.extract("pages/*") == books.extract("**/*.html") == BOOKS
    assert (
        books.extract([f"pages/{name}" for name in ("2.html", "2_files", "logo.png", "style.css", "10.html")]) == BOOKS
    )
    assert [record["title"] for record in books.extract("pages/2_files")] == ["Buy now"]


def test_fsspec_paths(shop, books):
    (shop / "a.zip").write_bytes(zipped(PAGES))
    for path in ("pages", "pages/*.html", "a.zip"):
        assert books.extract(f"file://{shop}/{path}") == BOOKS
    with pytest.raises(debye.PageError, match="Protocol not known: nowhere"):
        books.extract("nowhere://bucket/pages")


def test_warc_gives_each_page_its_address_and_charset(job, tmp_path):
    page = markup(book_list(RUSSIAN), '<meta charset="utf-8">').encode("koi8-r")
    (tmp_path / "a.warc").write_bytes(warc([("ru", page, [("content-type", 'text/html; Charset="KOI8-R"')])]))
    url = "https://shop.example/list/ru"
    assert job(tmp_path / "a.warc", page_columns=True)[0] == [
        RUSSIAN[0] | {"_page": f"{tmp_path}/a.warc/{url}", "_url": url}
    ]


def test_warc_responses_of_every_kind(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    squeezed = gzip.compress(PAGES["2.html"])
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(squeezed), squeezed)
    responses = [
        ("moved", ADVERT, HTML, "301 Moved"),
        ("gone", ADVERT, HTML, "404 Not Found"),
        ("busy", ADVERT, HTML, "503 Busy"),
        ("style", ADVERT, [("Content-Type", "text/css")]),
        ("mislabelled", ADVERT, [*HTML, ("Content-Encoding", "gzip")]),
        ("2", chunked, [*HTML, ("Content-Encoding", "gzip"), ("Transfer-Encoding", "chunked")]),
        ("10", PAGES["10.html"], [*HTML, ("Transfer-Encoding", "chunked")]),
    ]
    Path("a.warc").write_bytes(warc(responses))
    assert job("a.warc") == (
        BOOKS,
        [
            "Skipped: a.warc/https://shop.example/list/busy answered with HTTP status 503 Service Unavailable, not with a page. Check the address.",
            "Skipped: a.warc/https://shop.example/list/mislabelled is not encoded as its headers say (Content-Encoding: gzip). Fetch it again.",
        ],
    )


def mhtml(page):
    parts = [("text/html; charset=koi8-r", "list", page), ("text/html", "frame", ADVERT)]
    opening = b'From: <Saved by Blink>\nMIME-Version: 1.0\nContent-Type: multipart/related;\n\ttype="text/html";\n\tboundary="B"\n\n'
    header = "--B\nContent-Type: {}\nContent-Transfer-Encoding: quoted-printable\nContent-Location: https://shop.example/{}\n\n"
    body = b"".join(
        header.format(kind, name).encode() + quopri.encodestring(html) + b"\n" for kind, name, html in parts
    )
    return (opening + body + b"--B--\n").replace(b"\n", b"\r\n")


def test_mhtml_gives_its_main_page(books, tmp_path):
    saved = mhtml(markup(book_list(RUSSIAN)).encode("koi8-r"))
    (tmp_path / "a.mhtml").write_bytes(saved)
    assert books.extract(tmp_path, page_columns=True) == [
        RUSSIAN[0] | {"_page": str(tmp_path / "a.mhtml"), "_url": "https://shop.example/list"}
    ]
    (tmp_path / "a.mhtml").write_bytes(saved[:500])
    with pytest.raises(debye.PageError, match="cut short"):
        books.extract(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("body.warc", warc(PAGES.items())[:-60]),
        ("header.warc", warc(PAGES.items()).partition(b"list/10.html")[0]),
        ("a.warc.gz", warc(PAGES.items(), gzip=True)[:-60]),
        ("header.tar", tarred(PAGES).partition(b"10.html")[0] + b"10.h"),
        ("body.tar", tarred(PAGES).partition(b"Harmattan")[0]),
    ],
)
def test_archive_that_ends_early_gives_what_it_has_and_says_so(name, content, job, tmp_path):
    (tmp_path / name).write_bytes(content)
    records, messages = job(tmp_path / name)
    assert records == BOOKS[:5]
    assert messages[-1].startswith(f"Skipped: Cannot read {tmp_path / name} to its end")


def test_damaged_member_is_skipped_alone(job, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, page in PAGES.items():
            archive.writestr(name, page)
    (tmp_path / "a.zip").write_bytes((tmp_path / "a.zip").read_bytes().replace(b"Glass", b"Brass"))
    records, messages = job(tmp_path / "a.zip")
    assert (records, len(messages)) == (BOOKS[5:], 1)
    assert "a.zip/2.html to its end: Bad CRC-32" in messages[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", PAGES["2.html"], "is not the archive that its name says"),
        ("a.zip", zipped(PAGES)[:-30], "Cannot read .*a.zip to its end"),
        ("a.zip", zipped({"a.png": b"x"}), "holds no .html or .txt pages"),
        ("a.gz", gzip.compress(gzip.compress(gzip.compress(tarred(PAGES, "gz")))), "more than 4 layers"),
        ("a.html", b" " * 100_001, "the limit for one page"),
        ("a.html.gz", gzip.compress(b" " * 100_001), "the limit for one page"),
        ("a.zip", zipped({"a.html": b" " * 100_001}), "the limit for one page"),
        ("a.warc", warc([("a", gzip.compress(b" " * 100_001), [*HTML, ("Content-Encoding", "gzip")])]), "one page"),
        ("a.zip", zipped({f"{n}.html": b" " * 99_000 for n in range(50)}), "unpacks to more than"),
        ("a.tar.bz2", tarred({f"{n}.html": b" " * 99_000 for n in range(50)}, "bz2"), "unpacks to more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(name, content, message, books, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 100_000)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "UNPACKED_RATIO", 100)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(debye.PageError, match=message):
        books.extract(tmp_path / name)
