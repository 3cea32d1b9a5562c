"""The files inside zip (and so WACZ) and tar archives."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError

from induction.sources.kinds import is_hidden, saved_page_names
from induction.sources.streams import Rewindable, Stream, checked, failure_of, read_at
from induction.sources.tally import Tally

Member = tuple[str, Rewindable]

_END_OF_TAR = bytes(tarfile.BLOCKSIZE)


def zip_members(stream: Stream, name: str, tally: Tally) -> Iterator[Member]:
    with seekable(stream) as file:
        try:
            archive = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            tally.note_damage(name, f"the zip file is cut short or corrupt ({error}); `zip -FF` may mend it")
            return
        names = set(archive.namelist())
        for info in archive.infolist():
            if info.is_dir() or _is_passed_over(info.filename, names):
                continue
            try:
                member = archive.open(info)
            except (zipfile.BadZipFile, RuntimeError, ValueError, OSError) as error:
                cause = "it is encrypted" if info.flag_bits & 1 else str(error)
                tally.note_damage(f"{name}/{info.filename}", cause)
                continue
            read = checked(member.read, zipfile.BadZipFile, LZMAError)
            yield info.filename, Rewindable(read, info.compress_size.__int__)


def tar_members(stream: Stream, name: str, tally: Tally) -> Iterator[Member]:
    """tarfile takes a corrupt header or a cut file for the end, so each header's place is checked here."""
    stream.seek(0)
    expected = 0
    try:
        archive = tarfile.TarFile(fileobj=stream, ignore_zeros=True)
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


@contextmanager
def seekable(stream: Stream) -> Iterator[Stream]:
    """Zip and Parquet keep their index at the end, so a pipe is first copied to a temporary file."""
    if not isinstance(stream, Rewindable):
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        stream.seek(0)
        shutil.copyfileobj(stream, copy)
        yield copy


def _is_passed_over(path: str, names: set[str]) -> bool:
    folder = path.rpartition("/")[0]
    return any(map(is_hidden, path.split("/"))) or not names.isdisjoint(saved_page_names(folder))
