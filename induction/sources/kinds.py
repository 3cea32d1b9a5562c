"""A source's files, and telling pages from the other things that a mirror or a crawl holds."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias

Wanted: TypeAlias = Callable[[str, str | None, bytes], bool]
"""Whether to read a file or record, given its name, its declared type and its first bytes."""

HEAD_BYTES = 8192

_PAGE_TYPES = frozenset({"text/html", "application/xhtml+xml"})
# What a store calls a file whose type nobody gave it.
_UNKNOWN_TYPES = frozenset({"application/octet-stream", "binary/octet-stream", "application/unknown"})
# Code hosts serve a saved page as one of these, so that no browser runs it.
_SOURCE_TYPES = frozenset({"text/plain", "text/xml", "application/xml"})
_PAGE_SUFFIXES = frozenset({"html", "htm", "xhtml", "shtml"})
_COMPRESSION_SUFFIX = re.compile(r"(?:\.(?:gz|bz2|xz|zst))+$")
# These may quote HTML near their start without being pages.
_OTHER_SUFFIXES = frozenset(
    "css js mjs map json jsonl ndjson csv tsv md rst py yaml yml toml log cdx cdxj svg rss atom "
    "sqlite sqlite-wal db db-wal eml pdf".split()
)
# What browsers add to a page's name for the folder of its frames and images, in several languages.
_SAVED_FOLDER = re.compile(
    r"(.+)[_.-](?:files?|filer|Dateien|fichiers|archivos|arquivos|ficheiros|bestanden|pliki|soubory)"
)
# Nobody saves a page deeper than this, and a name in an archive can have thousands of levels.
_FOLDER_LEVELS = 64
_WGET_BACKUP = "orig"
_DOCUMENT_START = re.compile(rb"<(?:!doctype\s+html|html)[\s>]")
_FIRST_TAG = re.compile(rb"\s*(?:(?:<!--.*?-->|<\?.*?>)\s*)*+<([\w:]+)", re.DOTALL)
_OPENING_TAGS = frozenset(
    b"head body title meta link base script style div p h1 h2 h3 table center font a b br span img form "
    b"ul pre main article section header nav frameset".split()
)


@dataclass(frozen=True, slots=True)
class File:
    name: str
    """What rows call it."""
    address: str
    """An absolute path, or the URL that the user gave, so that any worker can open it."""
    size: int | None
    """None for what can only be read once, from start to end."""
    stamp: str = ""
    """Changes when the file does."""
    named: bool = False
    """Whether the user named this very file, and so expects pages in it."""
    modified: float = 0.0
    """When it last changed, in seconds since 1970; 0 if that is not known."""
    key: str = ""
    """Its path in the remote file system that `address` leads to. No URL can spell every such path."""


@lru_cache(maxsize=1)
def suffix_of(name: str) -> str:
    """The suffix of a file name as wget saves it, without its query and compression."""
    last = _COMPRESSION_SUFFIX.sub("", name.rpartition("/")[2].lower())
    if (suffix := last.rpartition(".")[2]) in _PAGE_SUFFIXES:
        return suffix
    _, dot, suffix = last.partition("?")[0].rpartition(".")
    return suffix if dot else ""


def has_page_suffix(name: str) -> bool:
    return suffix_of(name) in _PAGE_SUFFIXES


def media_type(content_type: str) -> str:
    return re.split("[;,]", content_type, maxsplit=1)[0].strip().lower()


def is_page_type(content_type: str) -> bool:
    return media_type(content_type) in _PAGE_TYPES


def is_page(name: str, content_type: str | None, head: bytes) -> bool:
    """A declared type decides; else a telling suffix; else the first bytes."""
    if content_type:
        return is_page_type(content_type)
    suffix = suffix_of(name)
    if suffix in _OTHER_SUFFIXES:
        # A mirror saves the page /wiki/Node.js under that name.
        return bool(_DOCUMENT_START.match(head.lstrip().lower()))
    return suffix in _PAGE_SUFFIXES or (suffix != _WGET_BACKUP and looks_like_html(head))


def deciding_type(name: str, content_type: str | None) -> str | None:
    """A web server's Content-Type, unless it leaves open whether the file is a page."""
    declared = media_type(content_type or "")
    if declared in _UNKNOWN_TYPES or (declared in _SOURCE_TYPES and has_page_suffix(name)):
        return None
    return content_type


def starts_with_tag(head: bytes) -> bool:
    """No container does, though one may hold a page near its start."""
    return _as_ascii(head).lstrip().startswith(b"<")


def _as_ascii(head: bytes) -> bytes:
    """Without its byte order mark and zeros, UTF-16 markup reads as ASCII."""
    return head[:HEAD_BYTES].lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")


def looks_like_html(head: bytes) -> bool:
    start = _as_ascii(head).lower()
    if first := _FIRST_TAG.match(start):
        return first[1] in _OPENING_TAGS or first[1] == b"html"
    return bool(_DOCUMENT_START.search(start))


def is_hidden(name: str) -> bool:
    return name.startswith(".") and name not in (".", "..")


def has_hidden_part(path: str) -> bool:
    return any(map(is_hidden, path.split("/")))


def is_saved_with_page(folder: str, exists: Callable[[str], bool]) -> bool:
    """Whether a browser saved `folder` for the frames and images of a page that `exists` beside it."""
    saved = _SAVED_FOLDER.fullmatch(folder)
    return saved is not None and any(exists(f"{saved[1]}.{suffix}") for suffix in _PAGE_SUFFIXES)


def is_in_saved_folder(path: str, names: Container[str]) -> bool:
    """Whether `path` is a frame or an image of one of the pages in `names`."""
    return any(is_saved_with_page(folder, names.__contains__) for folder in _folders_of(path))


def may_be_in_saved_folder(path: str) -> bool:
    """Whether one of its folders has a name such as `News_files`."""
    return any(map(_SAVED_FOLDER.fullmatch, _folders_of(path)))


def _folders_of(path: str) -> Iterator[str]:
    """`a/b/c.html` gives `a` and `a/b`."""
    return accumulate(path.split("/", _FOLDER_LEVELS)[:-1], "{}/{}".format)
