"""The files inside zip (and so WACZ), tar and MHTML archives.

A zip file ends with its index, which a cut download loses and without which zipfile opens nothing. Each
member also has a header of its own, so such a file is salvaged by walking from one header to the next:

    [header] a.html [header] b.html [header] c.ht      gives a.html and b.html, and c.html as cut short
"""

import email
import io
import re
import struct
import tarfile
import zipfile
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.errors import CloseBoundaryNotFoundDefect
from lzma import LZMAError
from typing import Any, NamedTuple

from induction.page.model import MAX_PAGE_BYTES, Page
from induction.sources.compression import checked, from_pieces, inflated
from induction.sources.http import TOO_LARGE
from induction.sources.kinds import (
    has_hidden_part,
    has_page_suffix,
    is_in_saved_folder,
    is_page_type,
    may_be_in_saved_folder,
)
from induction.sources.streams import (
    DamagedDataError,
    Rewindable,
    Stream,
    failure_of,
    matches,
    read_at,
    read_up_to,
    seekable,
)
from induction.sources.tally import Tally

Member = tuple[str, Rewindable]

_ZIP_ERRORS = (zipfile.BadZipFile, RuntimeError, ValueError, OSError)
_ZIP_HEADER = re.compile(b"PK\x03\x04")
_ZIP_HEADER_FIELDS = struct.Struct("<6xHH4xII4xHH")
_ZIP_PIECE_BYTES = 2**18
_ZIP_DESCRIPTOR = re.compile(b"PK\x07\x08")
_ENCRYPTED, _SIZES_FOLLOW, _UTF8_NAME = 1, 8, 2**11
# Members are read in smaller pieces, and real headers are a few hundred bytes.
_MAX_TAR_READ_BYTES = 2**20
_END_OF_TAR = bytes(tarfile.BLOCKSIZE)
# Pages of a tar file are held back up to this size. Each counts for a little more than its bytes.
MAX_HELD_BYTES = 128 * 2**20
_PAGE_OVERHEAD_BYTES = 1024


class _ZipHeader(NamedTuple):
    """What stands before a member's bytes."""

    name: str
    flags: int
    method: int
    checksum: int
    start: int
    size: int
    """Of the bytes as they are stored."""


def zip_members(stream: Stream, name: str, tally: Tally) -> Iterator[Member]:
    with seekable(stream) as file:
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_ERRORS:
            tally.note_damage(name, "the zip file is cut short, or its index is corrupt")
            yield from _salvaged_members(file)
            return
        paths = {_zip_path(info) for info in archive.infolist()}
        for info in archive.infolist():
            path = _zip_path(info)
            if path.endswith("/") or has_hidden_part(path) or is_in_saved_folder(path, paths):
                continue
            try:
                yield path, _open_member(archive, file, info)
            except _ZIP_ERRORS as error:
                cause = "it is encrypted" if info.flag_bits & _ENCRYPTED else str(error)
                tally.note_damage(f"{name}/{path}", cause)


def _zip_path(info: zipfile.ZipInfo) -> str:
    """Against the format, macOS writes UTF-8 without saying so, and PowerShell writes backslashes."""
    path = info.filename.replace("\\", "/")
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return path.encode("cp437").decode()
    return path


def _open_member(archive: zipfile.ZipFile, file: Stream, info: zipfile.ZipInfo) -> Rewindable:
    content: Any = archive.open(info)
    if info.compress_type == zipfile.ZIP_BZIP2:
        # zipfile expands bzip2 without a bound. Left packed, the member is read like any .bz2 file.
        start = _zip_header(file, info.header_offset).start
        return from_pieces(_stored_pieces(file, start, info.compress_size), lambda: info.compress_size)
    # Except for deflate, the size that `read1` is given bounds its input, not its output.
    is_bounded = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    read = checked(lambda size: content.read1(size if is_bounded else 1024), zipfile.BadZipFile, LZMAError)
    return Rewindable(read, lambda: info.compress_size)


def _salvaged_members(file: Stream) -> Iterator[Member]:
    position = 0
    paths = set()
    while (offset := next(matches(file, _ZIP_HEADER, position), None)) is not None:
        header = _zip_header(file, offset)
        if header.flags & _SIZES_FOLLOW:
            header = _with_descriptor(file, header)
        position = header.start + header.size
        paths.add(header.name)
        if header.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or header.flags & _ENCRYPTED:
            continue
        if header.size and not has_hidden_part(header.name) and not is_in_saved_folder(header.name, paths):
            yield header.name, _open_salvaged(file, header)


def _zip_header(file: Stream, offset: int) -> _ZipHeader:
    fields = read_at(file, offset, _ZIP_HEADER_FIELDS.size).ljust(_ZIP_HEADER_FIELDS.size)
    flags, method, checksum, size, name_size, extra_size = _ZIP_HEADER_FIELDS.unpack(fields)
    name = file.read(name_size).decode(errors="replace")
    return _ZipHeader(name, flags, method, checksum, offset + len(fields) + name_size + extra_size, size)


def _with_descriptor(file: Stream, header: _ZipHeader) -> _ZipHeader:
    """A streaming writer puts the checksum and the size after the member, where they may be cut off."""
    for place in matches(file, _ZIP_DESCRIPTOR, header.start):
        checksum, size = struct.unpack("<II", read_at(file, place + 4, 8).ljust(8))
        if size == place - header.start:
            return header._replace(checksum=checksum, size=size)
    return header._replace(checksum=0, size=2**32 - 1)


def _open_salvaged(file: Stream, header: _ZipHeader) -> Rewindable:
    def checked_pieces() -> Iterator[bytes]:
        pieces = _stored_pieces(file, header.start, header.size)
        if header.method == zipfile.ZIP_DEFLATED:
            pieces = inflated(from_pieces(pieces, lambda: header.size), -zlib.MAX_WBITS)
        checksum = 0
        for piece in pieces:
            checksum = zlib.crc32(piece, checksum)
            yield piece
        if checksum != header.checksum:
            raise DamagedDataError("the compressed data is corrupt (its checksum is wrong)")

    return from_pieces(checked_pieces(), lambda: header.size)


def _stored_pieces(file: Stream, start: int, size: int) -> Iterator[bytes]:
    position, end = start, start + size
    while position < end:
        piece = read_at(file, position, min(_ZIP_PIECE_BYTES, end - position))
        if not piece:
            raise EOFError
        position += len(piece)
        yield piece


def tar_members(stream: Stream, name: str, tally: Tally) -> Iterator[Member]:
    """tarfile takes a corrupt header or a cut file for the end, so each header's place is checked here."""
    stream.seek(0)
    expected = 0
    try:
        archive = tarfile.TarFile(fileobj=_TarInput(stream), ignore_zeros=True)
        at_end = False
        while info := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            if info.offset != expected and not at_end:
                tally.note_damage(f"{name}: bytes {expected} to {info.offset}", "a tar header is corrupt")
            if info.islnk() or info.issym():
                tally.skip("link")
            elif info.isfile() and not has_hidden_part(info.name) and (file := archive.extractfile(info)):
                yield info.name.removeprefix("./"), Rewindable(checked(file.read, tarfile.TarError))
            expected = archive.offset
            at_end = read_at(stream, expected, len(_END_OF_TAR)) == _END_OF_TAR
    except (tarfile.TarError, ValueError):
        at_end = False
    if not at_end and not failure_of(stream):
        tally.note_damage(f"{name}: bytes {expected} to the end", "the tar file is cut short or corrupt")


class _TarInput(io.BufferedIOBase):
    """tarfile reads an extended header in one go, however long it claims to be."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def seek(self, position: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(position, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _MAX_TAR_READ_BYTES:
            raise tarfile.ReadError("a header is too long")
        return self._stream.read(size)


def without_frames(pages: Iterable[tuple[str, Page]]) -> Iterator[Page]:
    """A tar file's pages, each given with its path, less the frames that a browser saved for another.

    A tar file has no index, and `News_files/ad.html` may come before `News.html`. So such a page is held
    back, with those after it to keep their order, until the file ends or too much is held.
    """
    paths: set[str] = set()
    held: deque[tuple[str, Page]] = deque()
    held_bytes = 0
    for path, page in pages:
        if has_page_suffix(path):
            paths.add(path)
        held.append((path, page))
        held_bytes += len(page.body) + _PAGE_OVERHEAD_BYTES
        while held:
            path, page = held[0]
            may_be_frame = page.offset is None and may_be_in_saved_folder(path)
            is_frame = may_be_frame and is_in_saved_folder(path, paths)
            if may_be_frame and not is_frame and held_bytes <= MAX_HELD_BYTES:
                break
            held.popleft()
            held_bytes -= len(page.body) + _PAGE_OVERHEAD_BYTES
            if not is_frame:
                yield page
    for path, page in held:
        if not is_in_saved_folder(path, paths):
            yield page


def mhtml_page(stream: Stream, name: str) -> Page:
    """The first HTML part of what a browser saves as "Web page, single file". Later ones are its frames."""
    # The page comes first, so its images need not all be read.
    start = read_up_to(stream, MAX_PAGE_BYTES)
    try:
        message = email.message_from_bytes(start)
        parts = list(message.walk())
    except RecursionError:
        parts = []
    part = next((part for part in parts if is_page_type(part.get_content_type())), None)
    if part is None or not isinstance(body := part.get_payload(decode=True), bytes):
        return Page(b"", name, problem="the MHTML file holds no HTML")
    if part is parts[-1] and any(isinstance(d, CloseBoundaryNotFoundDefect) for d in message.defects):
        return Page(b"", name, problem=TOO_LARGE if stream.read(1) else "the MHTML file is cut short")
    url = "".join(str(part.get("content-location", "")).split())
    return Page(body, name, url if url.startswith("http") else None, str(part["content-type"]))
