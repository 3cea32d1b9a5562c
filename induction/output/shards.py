"""A folder of numbered output files that a later run can go on with, or add to.

Beside the manifest, `_inputs/` holds a receipt for each shard: what it was read from, by which wrappers, and
how that went. A shard and its receipt are put in place whole before the manifest counts them. A run that dies
before that writes the same shard again.

    rows/_manifest.json  rows/part-000000.jsonl  rows/_inputs/000000.receipt  rows/part-000001.jsonl  …
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import write_atomically
from induction.output.summary import Summary
from induction.sources.tally import Tally
from induction.wrapper.model import Wrapper

FORMAT = 2
# Arrow and Spark pass over names that start with an underscore when they read a folder.
MANIFEST, RECEIPTS = "_manifest.json", "_inputs"


class Pin(msgspec.Struct, frozen=True):
    """One version of a wrapper. The digest tells whether it was edited since."""

    version: int
    digest: str


class Counts(msgspec.Struct, frozen=True, kw_only=True):
    statuses: dict[str, int] = {}
    skipped: dict[str, int] = {}
    damage: list[str] = []
    damaged: int = 0

    def summary(self) -> Summary:
        return Summary(Counter(self.statuses), Tally(Counter(self.skipped), list(self.damage), self.damaged))


class Receipt(Counts, frozen=True, kw_only=True):
    run: int
    """How many runs had finished before the one that wrote it."""
    shard: int | None = None
    """None if its input gave no row, or if it stands for all that was written in format 1."""
    wrappers: dict[str, Pin] = {}
    folder: str = ""
    """What the names of the files are relative to."""
    files: dict[str, str] = {}
    """The size and time of each file that it holds all or a part of."""
    parts: list[str] = []
    """The digests of those parts."""
    first_record: int = 0
    """Where it began, if that was inside an archive."""
    fills: dict[str, dict[str, dict[str, int]]] = {}
    mislabelled: int = 0
    doubted: list[str] = []
    """The sites that have a row that is `partial` or `unmatched`."""
    gone: list[tuple[str, str]] = []
    """The addresses that answered 404 or 410, and when."""

    def summary(self) -> Summary:
        summary = super().summary()
        summary.mislabelled = self.mislabelled
        summary.fills = {site: {name: Counter(own[name]) for name in own} for site, own in self.fills.items()}
        return summary


class Manifest(Counts, frozen=True, kw_only=True):
    format: int = FORMAT
    complete: bool = False
    settings: dict[str, str]
    """Whatever shapes the rows, besides the wrappers and the input."""
    wrappers: dict[str, Pin]
    """Those of the latest run."""
    shards: int = 0
    receipts: int = 0
    runs: int = 0
    """How many have finished."""
    unfinished: str = ""
    """The file of which the last shard may hold only a part."""
    next_record: int = 0
    """Where to go on, if that is an archive."""
    begun_in: int = FORMAT
    """Format 1 cut tables otherwise, and had other columns. A folder keeps those that it began with."""
    parts: int = 0
    parts_digest: str = ""
    """All that format 1 says of its input."""

    @property
    def has_results(self) -> bool:
        """A run that failed before its first shard binds the next one to nothing."""
        return self.complete or self.shards > 0


_Counted = TypeVar("_Counted", bound=Counts)


def with_counts(record: _Counted, summary: Summary) -> _Counted:
    """The manifest or receipt with the summary's counts."""
    tally = summary.tally
    return replace(
        record,
        statuses=dict(summary.statuses),
        skipped=dict(tally.skipped),
        damage=list(tally.damage),
        damaged=tally.damaged,
    )


def pins(wrappers: Sequence[Wrapper]) -> dict[str, Pin]:
    return {w.site: Pin(w.version, hashlib.sha256(msgspec.json.encode(w)).hexdigest()[:16]) for w in wrappers}


def pinned_versions(folder: Path) -> dict[str, int]:
    """The version of each site's wrapper that the run in `folder` began with, if one was stopped there."""
    manifest = ShardFolder(folder).manifest()
    if not manifest or not manifest.has_results or manifest.complete:
        return {}
    return {site: pin.version for site, pin in manifest.wrappers.items()}


class ShardFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def manifest(self) -> Manifest | None:
        path = self.path / MANIFEST
        if not path.exists():
            return None
        manifest = _read(path, Manifest)
        if manifest.format not in (1, FORMAT):
            raise InductionError(f"{path}: written in format {manifest.format}. Upgrade induction.")
        return replace(manifest, begun_in=1) if manifest.format == 1 else manifest

    def receipts(self, manifest: Manifest) -> Iterator[Receipt]:
        return (_read(self._receipt(number), Receipt) for number in range(manifest.receipts))

    @contextmanager
    def opened(self, fresh: Manifest, suffix: str) -> Iterator[Manifest]:
        """Hold the folder for one run. Gives the manifest to go on from, which is `fresh` in a new folder."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout as error:
            raise InductionError(f"{self.path}: another run is writing here. Wait for it to end.") from error
        with lock:
            found = self.manifest()
            if not found and any(not entry.name.startswith(".") for entry in self.path.iterdir()):
                raise InductionError(f"{self.path}: holds other files. Give a new or empty folder.")
            if found and found.has_results:
                self._check_same_job(found, fresh, suffix)
            else:
                self.save(fresh)
                found = fresh
            uncounted = self.shard(found.shards, "*").name
            for leftover in (*self.path.rglob(".*.part"), *self.path.glob(uncounted)):
                leftover.unlink()
            yield found

    def save_receipt(self, number: int, receipt: Receipt) -> None:
        write_atomically(self._receipt(number), msgspec.json.encode(receipt) + b"\n")

    def save(self, manifest: Manifest) -> None:
        write_atomically(self.path / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")

    def shard(self, number: int, suffix: str) -> Path:
        return self.path / f"part-{number:06}.{suffix}"

    def _receipt(self, number: int) -> Path:
        # Not `.json`, which a pattern for the shards might take in.
        return self.path / RECEIPTS / f"{number:06}.receipt"

    def _check_same_job(self, found: Manifest, fresh: Manifest, suffix: str) -> None:
        """A stopped run goes on with the same wrappers. A finished one may be added to by later versions."""
        before: dict[str, object] = {**found.settings}
        now: dict[str, object] = {**fresh.settings}
        if not found.complete:
            before, now = {**before, **found.wrappers}, {**now, **fresh.wrappers}
        elif "all_sites" not in before:
            before["site"], now["site"] = list(found.wrappers), list(fresh.wrappers)
        changed = sorted(key for key in before | now if before.get(key) != now.get(key))
        if changed:
            raise InductionError(
                f"{self.path}: holds a run with another setting or wrapper for: {', '.join(changed)}. "
                "Repeat that run's command, or give a new folder."
            )
        for number in range(found.shards):
            shard = self.shard(number, suffix)
            if not shard.exists():
                raise InductionError(f"{shard}: missing. Put it back, or start again in a new folder.")


def _read(path: Path, kind: type[_Counted]) -> _Counted:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (ValueError, FileNotFoundError) as error:
        raise InductionError(f"{path}: damaged: {error}. Start again in a new folder.") from error
