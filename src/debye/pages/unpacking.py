"""The pages in a stream of bytes: itself, or whatever is compressed or archived in it. Its first bytes decide."""

import bz2
import gzip
import io
import lzma
import pickle
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import IO, Any, Self

from debye.model.errors import PageError
from debye.pages import limits
from debye.pages.browser_files import pages_in_har
from debye.pages.listing import Listing
from debye.pages.names import HTML_ENDINGS, is_archive_name, is_part_of_a_page, owners, plain_name
from debye.pages.page import Page
from debye.pages.sieve import Sieve
from debye.pages.sniffing import SIGNATURES, Found, page_from
from debye.pages.syntax import declared_syntax
from debye.pages.warc import pages_in_warc

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {"gzip": gzip.open, "bz2": bz2.open, "xz": lzma.open}
# RuntimeError is what zipfile raises for a password or an unknown method.
_DAMAGE = (OSError, EOFError, RuntimeError, UnicodeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_OPENING = 512


def unpack(
    stream: IO[bytes], name: str, url: str | None = None, content_type: str = "", sieve: Sieve | None = None
) -> Found:
    try:
        yield from _Unpacker(url, content_type, sieve or Sieve()).pages(stream, name, 0)
    except limits.SwollenError as error:
        yield PageError(f"{name} {error}")


class _Counted(io.RawIOBase):
    """A stream with its opening put back, which tells how many bytes pass."""

    def __init__(self, opening: bytes, rest: IO[bytes], count: Callable[[int], None]) -> None:
        self._opening, self._rest, self._count = io.BytesIO(opening), rest, count
        self._position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        # One read at a time, so that what came before a damaged stretch is not lost with it.
        chunk = self._opening.read(len(buffer)) or getattr(self._rest, "read1", self._rest.read)(len(buffer))
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        self._count(len(chunk))
        return len(chunk)


class _StrictMember(tarfile.TarInfo):
    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        """Left alone, tarfile takes a cut or damaged header for the archive's end."""
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from error


@dataclass
class _Unpacker:
    url: str | None
    content_type: str
    sieve: Sieve
    packed: int = 0
    unpacked: int = 0

    def _count_packed(self, size: int) -> None:
        self.packed += size

    def _count_unpacked(self, size: int) -> None:
        self.unpacked += size
        limits.check_unpacked_size(self.unpacked, self.packed)

    def pages(self, stream: IO[bytes], name: str, depth: int) -> Found:
        try:
            yield from self._pages(stream, name, depth)
        except PageError as error:
            yield error
        except (*_DAMAGE, tarfile.TarError) as error:
            yield _damaged(name, error)

    def _pages(self, source: IO[bytes], name: str, depth: int) -> Found:
        opening = source.read(_OPENING)
        count = self._count_unpacked if depth else self._count_packed
        signature = SIGNATURES.match(opening)
        if signature is None:
            if is_archive_name(name):
                raise PageError(f"{name} is not the archive that its name says. Download or pack it again.")
            content = opening + b"".join(_chunks(source, name))
            count(len(content))
            yield page_from(content, name, self.url, self.content_type)
            return
        if depth >= limits.ARCHIVE_DEPTH:
            raise PageError(f"{name} is packed more than {limits.ARCHIVE_DEPTH} layers deep. Unpack the outer ones.")
        stream: Any = _Counted(opening, source, count)
        if decompress := _DECOMPRESSORS.get(signature.lastgroup or ""):
            yield from self._pages(decompress(stream), name, depth + 1)
            return
        # The address of an archive is not that of its pages.
        self.url, self.content_type = None, ""
        if signature.lastgroup == "warc":
            for found in pages_in_warc(stream, name, self.sieve):
                self._count_unpacked(len(found.content) if isinstance(found, Page) and not depth else 0)
                yield found
        elif signature.lastgroup == "har":
            if len(content := io.BufferedReader(stream).read(limits.HAR_BYTES + 1)) > limits.HAR_BYTES:
                raise PageError(f"{name} is larger than {limits.HAR_BYTES // 10**9} GB, the limit. Export less of it.")
            yield from pages_in_har(content, name, self.sieve)
        elif signature.lastgroup == "tar":
            yield from self._tar(stream, name, depth + 1)
        elif not depth and source.seekable():
            self.packed = source.seek(0, io.SEEK_END)
            yield from self._zip(source, name, depth + 1)
        else:
            with TemporaryFile() as copy:
                shutil.copyfileobj(stream, copy)
                yield from self._zip(copy, name, depth + 1)

    def _member(self, stream: IO[bytes], name: str, depth: int) -> Found:
        return (
            one for one in self.pages(stream, name, depth) if not isinstance(one, Page) or self.sieve.takes_page(one)
        )

    def _zip(self, file: IO[bytes], name: str, depth: int) -> Found:
        with zipfile.ZipFile(file) as archive:
            members = [one for one in archive.infolist() if not one.is_dir() and self.sieve.takes_name(one.filename)]
            limits.check_unpacked_size(self.unpacked + sum(member.file_size for member in members), self.packed)
            for path in self.sieve.sifted(member.filename for member in members):
                try:
                    if not is_archive_name(path):
                        limits.check_page_size(archive.getinfo(path).file_size, f"{name}/{path}")
                    with archive.open(path) as stream:
                        yield from self._member(stream, f"{name}/{path}", depth)
                except PageError as error:
                    yield error
                except _DAMAGE as error:
                    yield _damaged(f"{name}/{path}", error)

    def _tar(self, stream: IO[bytes], name: str, depth: int) -> Found:
        """A tar is read once, in its own order. What may turn out to be no page waits until the end."""
        with ExitStack() as stack:
            archive = stack.enter_context(tarfile.open(fileobj=stream, mode="r|", tarinfo=_StrictMember))
            seen, waiting = stack.enter_context(closing(Listing())), stack.enter_context(TemporaryFile())
            has_html = False
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would remember every one
                path = member.name.removeprefix("./")
                if member.isfile() and self.sieve.takes_name(path) and (file := archive.extractfile(member)):
                    seen.add([path])
                    has_html = has_html or plain_name(path).endswith(HTML_ENDINGS)
                    for found in self._member(file, f"{name}/{path}", depth):
                        if owners(path) or self._is_unsure(path):
                            pickle.dump((path, found), waiting)
                        else:
                            yield found
            end = waiting.tell()
            waiting.seek(0)
            while waiting.tell() < end:
                path, found = pickle.load(waiting)
                if not is_part_of_a_page(path, seen) and not (has_html and self._is_unsure(path)):
                    yield found

    def _is_unsure(self, path: str) -> bool:
        return self.sieve.syntax is None and bool(declared_syntax(path))


def _chunks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    size = 0
    while chunk := stream.read(1 << 18):
        size += len(chunk)
        limits.check_page_size(size, name)
        yield chunk


def _damaged(name: str, error: Exception) -> PageError:
    cause = str(getattr(error, "strerror", None) or error).rstrip(".")
    return PageError(f"Cannot read {name} to its end: {cause}. Download or pack it again.")
