"""Pages packed as users have them."""

import io
import tarfile
import zipfile

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.sites import BOOKS, book_list, markup

PAGES = {"2.html": markup(book_list(BOOKS[:5])).encode(), "10.html": markup(book_list(BOOKS[5:])).encode()}
HTML = [("Content-Type", "text/html")]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, compression=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def warc(responses, gzip=False):
    """Each response is a name, a body, and maybe headers and a status."""
    buffer = io.BytesIO()
    writer = WARCWriter(buffer, gzip=gzip)
    writer.write_record(writer.create_warcinfo_record("crawl.warc", {"software": "tests"}))
    for name, body, *more in responses:
        headers, status = [*more, *(HTML, "200 OK")[len(more) :]]
        http = StatusAndHeaders(status, headers, protocol="HTTP/1.1")
        url = f"https://shop.example/list/{name}"
        writer.write_record(writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=http))
    return buffer.getvalue()
