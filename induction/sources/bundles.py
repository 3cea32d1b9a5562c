"""The files inside zip (and so WACZ) and tar archives."""

import io
import re
import shutil
import struct
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from lzma import LZMAError
from typing import Any

from induction.sources.disk import writing_scratch
from induction.sources.kinds import is_hidden, is_in_saved_folder
from induction.sources.streams import Rewindable, Stream, checked, failure_of, matches, read_at
from induction.sources.tally import Tally

Member = tuple[str, Rewindable]

_ZIP_ERRORS = (zipfile.BadZipFile, RuntimeError, ValueError, OSError)
_ZIP_HEADER = re.compile(b"PK\x03\x04")
_ZIP_HEADER_FIELDS = struct.Struct("<6xHH4xII4xHH")
_ZIP_DESCRIPTOR = re.compile(b"PK\x07\x08")
_ENCRYPTED, _SIZES_FOLLOW, _UTF8_NAME = 1, 8, 2**11
# Members are read in smaller pieces, and real headers are a few hundred bytes.
_MAX_TAR_READ_BYTES = 2**20
_END_OF_TAR = bytes(tarfile.BLOCKSIZE)


def zip_members(stream: Stream, name: str, tally: Tally) -> Iterator[Member]:
    with seekable(stream) as file:
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_ERRORS:
            tally.note_damage(name, "the zip file is cut short, or its index is corrupt")
            yield from _salvaged_members(file)
            return
        for info in archive.infolist():
            info.filename = _zip_path(info)
        names = {info.filename for info in archive.infolist()}
        for info in archive.infolist():
            if info.filename.endswith("/") or _is_passed_over(info.filename, names):
                continue
            try:
                yield _zip_member(info, archive.open(_with_bzip2_kept(info)))
            except _ZIP_ERRORS as error:
                cause = "it is encrypted" if info.flag_bits & _ENCRYPTED else str(error)
                tally.note_damage(f"{name}/{info.filename}", cause)


def _zip_path(info: zipfile.ZipInfo) -> str:
    """Against the format, macOS writes UTF-8 without saying so, and PowerShell writes backslashes."""
    path = info.filename.replace("\\", "/")
    with suppress(UnicodeError):
        return path if info.flag_bits & _UTF8_NAME else path.encode("cp437").decode()
    return path


def _with_bzip2_kept(info: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """zipfile expands bzip2 without a bound. Left packed, the member is read like any .bz2 file."""
    if info.compress_type == zipfile.ZIP_BZIP2:
        info.compress_type, info.file_size = zipfile.ZIP_STORED, info.compress_size
        del info.CRC
    return info


def _zip_member(info: zipfile.ZipInfo, content: Any) -> Member:
    # Except for deflate, the size that `read1` is given bounds its input, not its output.
    is_bounded = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    read = checked(lambda size: content.read1(size if is_bounded else 1024), zipfile.BadZipFile, LZMAError)
    return info.filename, Rewindable(read, lambda: info.compress_size)


def _salvaged_members(file: Stream) -> Iterator[Member]:
    """With the index at its end lost, a zip file can still be walked by the header before each member."""
    position, names = 0, set()
    while (header := next(matches(file, _ZIP_HEADER, position), None)) is not None:
        info = zipfile.ZipInfo()
        fixed = read_at(file, header, _ZIP_HEADER_FIELDS.size).ljust(_ZIP_HEADER_FIELDS.size)
        flags, info.compress_type, info.CRC, size, name_size, extra_size = _ZIP_HEADER_FIELDS.unpack(fixed)
        info.filename = file.read(name_size).decode(errors="replace")
        names.add(info.filename)
        start = header + len(fixed) + name_size + extra_size
        if flags & _SIZES_FOLLOW:
            info.CRC, size = _descriptor(file, start)
        info.compress_size, info.file_size = size, sys.maxsize
        is_readable = (
            info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) and not flags & _ENCRYPTED
        )
        if is_readable and size and not _is_passed_over(info.filename, names):
            file.seek(start)
            yield _zip_member(info, zipfile.ZipExtFile(file, "r", info))
        position = start + size


def _descriptor(file: Stream, start: int) -> tuple[int, int]:
    """The checksum and size that a streaming writer puts after a member; if they are cut off, the most."""
    for place in matches(file, _ZIP_DESCRIPTOR, start):
        checksum, size = struct.unpack("<II", read_at(file, place + 4, 8).ljust(8))
        if size == place - start:
            return checksum, size
    return 0, 2**32 - 1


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
            elif (
                info.isfile()
                and not _is_passed_over(info.name, set())
                and (file := archive.extractfile(info))
            ):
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


@contextmanager
def seekable(stream: Stream) -> Iterator[Stream]:
    """Zip and Parquet keep their index at the end, so a pipe is first copied to a temporary file."""
    if not isinstance(stream, Rewindable):
        yield stream
        return
    with writing_scratch(), tempfile.TemporaryFile() as copy:
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        copy.flush()
        yield copy


def _is_passed_over(path: str, names: set[str]) -> bool:
    return any(map(is_hidden, path.split("/"))) or is_in_saved_folder(path, names)
