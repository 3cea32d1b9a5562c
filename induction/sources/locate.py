"""From what the user typed to files: paths, folders, globs, standard input and remote addresses."""

import glob
import os
import stat
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from induction.errors import InductionError
from induction.redaction import without_secrets
from induction.sources.kinds import File, is_hidden, is_in_saved_folder, is_saved_with_page
from induction.sources.streams import Rewindable, Stream

STANDARD_INPUT = "-"
_SITE_FILE = "site.yaml"
_LISTED_SOURCES = 3


def open_file(file: File) -> Stream:
    if file.address == STANDARD_INPUT:
        return Rewindable(sys.stdin.buffer.read)
    if is_remote(file.address):
        # fsspec and httpx are slow to import.
        from induction.sources.remote import download, open_remote

        return download(file) if _is_web(file.address) else open_remote(file)
    stream = open(file.address, "rb")  # noqa: PTH123, SIM115
    return Rewindable(stream.read) if file.size is None else stream


def locate(sources: Sequence[str]) -> Iterator[File]:
    """Each source's files, in order of name. A missing source is refused before any file is given."""
    return chain.from_iterable([_files(source) for source in as_sources(sources)])


def as_sources(given: Sequence[str | os.PathLike[str]] | os.PathLike[str]) -> list[str]:
    """Callers in Python also give paths, and one source with no list around it."""
    sources = [given] if isinstance(given, str | os.PathLike) else given
    if not all(isinstance(source, str | os.PathLike) for source in sources):
        raise InductionError("Give either paths or pages, not both.")
    if any(str(source).lstrip().startswith("<") for source in sources):
        raise InductionError("HTML was given in place of a path. Give a pair of its URL and the HTML.")
    return [os.fspath(source) for source in sources]


def total_size(sources: Sequence[str]) -> int | None:
    """The bytes in all the files, if that can be known."""
    total = 0
    try:
        for file in locate(sources):
            if file.size is None:
                return None
            total += file.size
    except InductionError:
        return None
    return total


def is_remote(source: str) -> bool:
    return "://" in source


def listed(sources: Sequence[str]) -> str:
    """The sources as a message names them. A shell's glob can make them thousands."""
    more = f" and {len(sources) - _LISTED_SOURCES:,} more" if len(sources) > _LISTED_SOURCES else ""
    return ", ".join(map(without_secrets, sources[:_LISTED_SOURCES])) + more


def printable(name: str) -> str:
    """A file name with any bytes that are not UTF-8 spelt out."""
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _is_web(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def _files(source: str) -> Iterator[File]:
    if source == STANDARD_INPUT:
        return iter([File(source, source, None, named=True)])
    if _is_web(source):
        # Not every server answers range requests, so the file is read once, from its start.
        return iter([File(without_secrets(source), source, None, named=True)])
    if is_remote(source):
        from induction.sources.remote import remote_files

        return remote_files(source)
    if source and Path(source).exists():
        return _walk(str(Path(source)), named=True)
    matches = sorted(glob.glob(os.path.expanduser(source), recursive=True))  # noqa: PTH111, PTH207
    if not matches:
        raise InductionError(f"{source}: no such file or folder. Check the path.")
    return chain.from_iterable(map(_walk, _outermost(matches)))


def _outermost(paths: list[str]) -> Iterator[str]:
    """`**` matches a folder and its files as well; each is read once, and a saved page's frames never."""
    folders = {Path(path) for path in paths if Path(path).is_dir()}
    matched = set(paths)
    for path in paths:
        if folders and not folders.isdisjoint(Path(path).parents):
            continue
        if not is_in_saved_folder(f"{path}/" if Path(path) in folders else path, matched):
            yield str(Path(path))


def _walk(top: str, *, named: bool = False) -> Iterator[File]:
    """The file `top`, or the files under that folder. Each level of the stack is a folder being read."""
    # Paths stay strings: a Path for each of a million files costs more than finding them.
    here = os.getcwd()  # noqa: PTH109
    levels: list[tuple[Iterator[str], tuple[int, int] | None]] = [(iter([top]), None)]
    while levels:
        path = next(levels[-1][0], None)
        if path is None:
            levels.pop()
            continue
        name, address = printable(path), os.path.join(here, path)  # noqa: PTH118
        try:
            status = os.stat(path)  # noqa: PTH116
            if stat.S_ISDIR(status.st_mode):
                identity = (status.st_dev, status.st_ino)
                # A link to a folder that is being read would never end.
                if all(identity != above for _, above in levels):
                    levels.append((_children(path), identity))
                continue
        except OSError:
            # Opening it fails too, which is reported in its turn.
            yield File(name, address, 0)
            continue
        if stat.S_ISREG(status.st_mode):
            stamp = str(status.st_mtime_ns)
            yield File(name, address, status.st_size, stamp, named and path == top, status.st_mtime)
        elif path == top:
            yield File(name, address, None, named=True)


def _children(folder: str) -> Iterator[str]:
    names = sorted(os.listdir(folder))  # noqa: PTH208
    prefix = "" if folder == "." else os.path.join(folder, "")  # noqa: PTH118
    return (
        prefix + name
        for name in names
        if not (is_hidden(name) or name == _SITE_FILE or _is_saved_folder(prefix + name))
    )


def _is_saved_folder(path: str) -> bool:
    return is_saved_with_page(path, os.path.exists) and Path(path).is_dir()
