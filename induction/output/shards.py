"""A folder of numbered output files, and the manifest that lets a stopped run go on.

A shard is put in place whole before the manifest counts it. A run that dies between the two writes
the same shard again.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec

from induction.errors import InductionError
from induction.files import replacing, write_atomically
from induction.output.formats import Writer
from induction.output.summary import Summary
from induction.page.row import Extraction
from induction.sources.tally import Tally
from induction.wrapper.model import Wrapper

FORMAT = 2
# Arrow and Spark pass over names that start with an underscore when they read a folder.
MANIFEST = "_manifest.json"


class Pin(msgspec.Struct, frozen=True):
    version: int
    digest: str


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    complete: bool = False
    settings: dict[str, str]
    """Whatever shapes the rows, besides the wrappers and the input."""
    wrappers: dict[str, Pin]
    shards: int = 0
    parts: int = 0
    """How many parts of the input the shards cover."""
    parts_digest: str = ""
    next_record: int = 0
    """Where to go on, if the last of those parts was a stretch of an archive."""
    statuses: dict[str, int] = {}
    skipped: dict[str, int] = {}
    damage: list[str] = []
    damaged: int = 0
    fills: dict[str, dict[str, dict[str, int]]] = {}
    """For each site and template, on how many pages each column had a value."""

    @property
    def is_typed(self) -> bool:
        """In format 1, Parquet shards hold numbers, dates and records as text. A folder has one schema."""
        return self.format > 1

    @property
    def has_results(self) -> bool:
        """A run that failed before its first shard binds the next one to nothing."""
        return self.complete or self.shards > 0

    def summary(self) -> Summary:
        tally = Tally(Counter(self.skipped), list(self.damage), self.damaged)
        fills = {site: {name: Counter(own[name]) for name in own} for site, own in self.fills.items()}
        return Summary(Counter(self.statuses), tally, fills=fills)

    def with_summary(self, summary: Summary) -> "Manifest":
        tally = summary.tally
        return msgspec.structs.replace(
            self,
            statuses=dict(summary.statuses),
            skipped=dict(tally.skipped),
            damage=list(tally.damage),
            damaged=tally.damaged,
            fills={site: {name: dict(own[name]) for name in own} for site, own in summary.fills.items()},
        )


def pins(wrappers: Sequence[Wrapper]) -> dict[str, Pin]:
    return {w.site: Pin(w.version, hashlib.sha256(msgspec.json.encode(w)).hexdigest()[:16]) for w in wrappers}


def pinned_versions(folder: Path) -> dict[str, int]:
    """The version of each site's wrapper that the run in `folder` began with, if there is such a run."""
    manifest = ShardFolder(folder).manifest()
    return (
        {site: pin.version for site, pin in manifest.wrappers.items()}
        if manifest and manifest.has_results
        else {}
    )


class ShardFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def manifest(self) -> Manifest | None:
        path = self.path / MANIFEST
        if not path.exists():
            return None
        try:
            manifest = msgspec.json.decode(path.read_bytes(), type=Manifest)
        except ValueError as error:
            raise InductionError(f"{path}: damaged: {error}. Start again in a new folder.") from error
        if manifest.format not in (1, FORMAT):
            raise InductionError(f"{path}: written in format {manifest.format}. Upgrade induction.")
        return manifest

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
                self.save(found := fresh)
            uncounted = self._shard(found.shards, "*").name
            for leftover in (*self.path.glob(".*.part"), *self.path.glob(uncounted)):
                leftover.unlink()
            yield found

    def write_shard(self, number: int, rows: Iterable[Extraction], writer: Writer) -> None:
        with replacing(self._shard(number, writer.format)) as stream:
            writer.write(rows, stream)

    def save(self, manifest: Manifest) -> None:
        write_atomically(self.path / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")

    def _shard(self, number: int, suffix: str) -> Path:
        return self.path / f"part-{number:06}.{suffix}"

    def _check_same_job(self, found: Manifest, fresh: Manifest, suffix: str) -> None:
        before, now = {**found.settings, **found.wrappers}, {**fresh.settings, **fresh.wrappers}
        if changed := sorted(key for key in before.keys() | now.keys() if before.get(key) != now.get(key)):
            raise InductionError(
                f"{self.path}: holds a run with another setting or wrapper for: {', '.join(changed)}. "
                "Repeat that run's command, or give a new folder."
            )
        for shard in (self._shard(number, suffix) for number in range(found.shards)):
            if not shard.exists():
                raise InductionError(f"{shard}: missing. Put it back, or start again in a new folder.")
