"""Which of the input a folder of shards does not hold yet.

Each shard's receipt names its files with their size and time, and the parts of archives that it holds:

    receipts:  a.warc (parts 1 to 9), b.warc (parts 1 to 4, and then the run stopped)
    sources:   a.warc, b.warc, c.warc     gives the rest of b.warc, and then c.warc
"""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from induction.errors import InductionError
from induction.output.shards import FORMAT, MANIFEST, Manifest, Receipt, ShardFolder, with_counts
from induction.sources.kinds import File
from induction.sources.locate import is_remote, locate
from induction.sources.parts import Files, Part, files_of, parts_of


def unread_parts(folder: ShardFolder, manifest: Manifest, sources: Sequence[str]) -> Iterator[Part]:
    """The rest of the file that a stopped run was reading, then the files that are new.

    Raises InductionError, before it gives any, if one that was read has changed.
    """
    read_parts: set[str] = set()
    # By name and by place, so that neither a moved workspace nor another way to name a file doubles it.
    stamps: dict[str, str] = {}
    for receipt in folder.receipts(manifest):
        read_parts.update(receipt.parts)
        stamps |= receipt.files
        stamps |= {_address(receipt, name): stamp for name, stamp in receipt.files.items()}
    files: Iterable[File] = _once(locate(sources))
    if stamps:
        files = _unread_files(files, stamps, manifest.unfinished, folder)
    parts = parts_of(files, cuts_tables=manifest.begun_in > 1)
    return (part for part in parts if isinstance(part, Files) or _digest(part) not in read_parts)


def _unread_files(
    files: Iterable[File], stamps: dict[str, str], unfinished: str, folder: ShardFolder
) -> list[File]:
    resumed, new = [], []
    for file in files:
        stamp = stamps.get(file.name) or stamps.get(file.address)
        if stamp and stamp != _stamp(file):
            raise InductionError(
                f"{folder.path}: its input has changed since it was read, as {file.name} has. "
                "Give each day's pages files of their own, or give a new folder."
            )
        if file.name == unfinished:
            resumed.append(file)
        elif not stamp or file.size is None:
            new.append(file)
    if unfinished and not resumed:
        raise InductionError(f"{folder.path}: a run stopped inside {unfinished}. Name that too.")
    return resumed + new


def parts_again(receipt: Receipt, manifest: Manifest) -> Iterator[Part]:
    """What a shard was read from. Raises InductionError if that is gone or has changed."""
    files = []
    for name, stamp in receipt.files.items():
        found = list(locate([name if os.path.exists(name) else _address(receipt, name)]))  # noqa: PTH110
        if len(found) != 1 or found[0].size is None or _stamp(found[0]) != stamp:
            raise InductionError(f"{name}: not as it was when it was read, so its shard cannot be redone.")
        files.append(File(name, found[0].address, found[0].size, found[0].stamp, key=found[0].key))
    wanted = set(receipt.parts)
    parts = parts_of(files, cuts_tables=manifest.begun_in > 1)
    return (part for part in parts if isinstance(part, Files) or _digest(part) in wanted)


def with_part(receipt: Receipt, part: Part) -> Receipt:
    files = receipt.files | {file.name: _stamp(file) for file in files_of(part)}
    digests = receipt.parts if isinstance(part, Files) else [*receipt.parts, _digest(part)]
    return replace(receipt, folder=os.getcwd(), files=files, parts=digests)  # noqa: PTH109


def unfinished_file(last: Part) -> str:
    return "" if isinstance(last, Files) else files_of(last)[0].name


def from_format_1(folder: ShardFolder, manifest: Manifest, sources: Sequence[str]) -> Manifest:
    """Format 1 holds only a digest of its input, so the receipt is made from the files that give it again."""
    written = (folder.path / MANIFEST).stat().st_mtime
    for files in (locate(sources), (file for file in locate(sources) if file.modified <= written)):
        receipt, digest, unfinished = Receipt(run=0, wrappers=manifest.wrappers), "", ""
        for part in islice(parts_of(files, cuts_tables=False), manifest.parts):
            digest = hashlib.sha256((digest + part.identity).encode()).hexdigest()
            receipt, unfinished = with_part(receipt, part), unfinished_file(part)
        if digest == manifest.parts_digest:
            folder.save_receipt(0, with_counts(receipt, manifest.summary()))
            unfinished, runs = ("", 1) if manifest.complete else (unfinished, 0)
            return replace(manifest, format=FORMAT, receipts=1, runs=runs, unfinished=unfinished)
    raise InductionError(
        f"{folder.path}: holds a run over other input, or the input has changed since. Give a new folder."
    )


def _once(files: Iterable[File]) -> Iterator[File]:
    seen = set()
    for file in files:
        if file.address not in seen:
            seen.add(file.address)
            yield file


def _stamp(file: File) -> str:
    return f"{file.size} {file.stamp}"


def _digest(part: Part) -> str:
    # The last batch of every file may be empty.
    return hashlib.sha256((files_of(part)[0].name + part.identity).encode()).hexdigest()[:16]


def _address(receipt: Receipt, name: str) -> str:
    return name if is_remote(name) else os.path.join(receipt.folder, name)  # noqa: PTH118
