"""What a file's name says: whether it is a page, holds pages, or is passed over."""

import re
from collections.abc import Container

HTML_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
TEXT_ENDINGS = (".txt", ".text", ".log")
MHTML_ENDINGS = (".mhtml", ".mht")
JSON_ENDINGS = (".json", ".jsonl", ".ndjson", ".geojson", ".jsonld")
XML_ENDINGS = (".xml", ".rss", ".atom", ".xmltv", ".rdf")
_SERVED_ENDINGS = (".php", ".asp", ".aspx", ".jsp", ".cfm", ".cgi")
_PAGE_ENDINGS = (*HTML_ENDINGS, *TEXT_ENDINGS, *MHTML_ENDINGS, *_SERVED_ENDINGS, ".webarchive")
_KNOWN_ENDINGS = (*_PAGE_ENDINGS, *JSON_ENDINGS, *XML_ENDINGS)
_ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tbz2", ".txz", ".warc", ".wacz", ".har")
_COMPRESSED_ENDINGS = (".gz", ".bz2", ".xz")
_ASSET_ENDINGS = tuple(
    f".{ending}"
    for ending in """png jpg jpeg gif svg webp avif ico bmp tif tiff mp3 wav ogg m4a mp4 webm mov avi mpg mpeg
    woff woff2 ttf otf eot css js mjs""".split()  # noqa: SIM905
)
# Browsers name the folder of a saved page's parts in the user's language.
_PARTS_FOLDER = re.compile(
    r"[_.-](?:files|file|filer|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|pliki|soubory|tiedostot)(?=[/\\])"
)
_HIDDEN = re.compile(r"(?:^|[/\\])\.(?!\.?[/\\])")


def plain_name(name: str) -> str:
    """In lower case, without the query or number that a downloader left in it, or the ending of a compression."""
    name = name.lower()
    if name.endswith(HTML_ENDINGS):
        return name
    name = name.rpartition(".")[0] if name.endswith(_COMPRESSED_ENDINGS) else name
    name = name.rpartition("?")[0] if "?" in name and not name.endswith(_KNOWN_ENDINGS) else name
    stem, _, number = name.rpartition(".")
    return stem if number.isdecimal() and stem.endswith(_KNOWN_ENDINGS) else name


def is_compressed(name: str) -> bool:
    return name.lower().endswith(_COMPRESSED_ENDINGS)


def is_asset_name(name: str) -> bool:
    """A picture, style sheet or the like."""
    return plain_name(name).endswith(_ASSET_ENDINGS)


def is_hidden(path: str) -> bool:
    return _HIDDEN.search(path) is not None


def is_page_name(name: str) -> bool:
    return plain_name(name).endswith(_KNOWN_ENDINGS)


def is_archive_name(name: str) -> bool:
    return plain_name(name).endswith(_ARCHIVE_ENDINGS)


def is_wanted(path: str) -> bool:
    """Whether this member of a folder or archive is HTML, text or an archive. `path` counts from there."""
    name = re.split(r"[/\\]", plain_name(path))[-1]
    return (name.endswith((*_PAGE_ENDINGS, *_ARCHIVE_ENDINGS)) or "." not in name) and not is_hidden(path)


def owners(path: str) -> list[str]:
    """The pages of which this would be a part, such as "shop.html" for "shop_files/ad.html"."""
    return [path[: found.start()] + ending for found in _PARTS_FOLDER.finditer(path) for ending in HTML_ENDINGS]


def is_part_of_a_page(path: str, others: Container[str]) -> bool:
    return any(owner in others for owner in owners(path))
