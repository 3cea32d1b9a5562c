"""A whole run: from sources to standard output, a file, or a folder of shards that can be resumed."""

import dataclasses
import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import replacing
from induction.jobs.run import Execution, Runner, count
from induction.jobs.worker import Done, Extract
from induction.output.formats import Writer
from induction.output.shards import Manifest, ShardFolder, pins
from induction.output.summary import Summary
from induction.page.row import Extraction
from induction.sources.disk import writing
from induction.sources.locate import File, locate
from induction.sources.parts import Part, plan
from induction.sources.tally import Tally
from induction.sources.unpack import Unpacker
from induction.wrapper.model import Wrapper

# Seconds of work to lose in a crash, and files of some tens of megabytes.
SHARD_PAGES = 10_000


@dataclass(slots=True)
class Run:
    extract: Extract
    sources: Sequence[str]
    writer: Writer = field(default_factory=Writer)
    execution: Execution = field(default_factory=Execution)
    on_progress: Callable[[int, int], None] = lambda size, pages: None
    """Called with the bytes of input and the pages of each part that is finished."""
    summary: Summary = field(default_factory=Summary)
    resumed_pages: int = 0
    """How many of the summary's pages an earlier run did."""

    def to_file(self, path: Path | None) -> None:
        """Write to `path`, which is replaced only by a finished run, or to standard output."""
        if path and path.is_file():
            _check_not_a_source(path, self.sources)
        with closing(Runner(self.extract, self.sources, self.execution).run(plan(self.sources))) as results:
            rows = (row for part, done in results for row in self._counted(part, done))
            first = list(islice(rows, 1))
            if not first:
                self.summary.check_found_something(self.sources)
            if not first and self.summary.tally.damage and path and path.is_file():
                raise InductionError(
                    f"{self.summary.tally.damage[0]}. No page was read, so {path} is unchanged."
                )
            with writing(path or "standard output"), _opened(path) as stream:
                self.writer.write(chain(first, rows), stream)
                stream.flush()

    def to_folder(
        self,
        path: Path,
        settings: dict[str, str],
        shard_pages: int = SHARD_PAGES,
        stored: Sequence[Wrapper] = (),
    ) -> None:
        """Write shards into `path`, after any that a run with the same `settings` and input has left.

        `stored` are the run's wrappers before any migration, so that an upgrade does not count as a change.
        """
        found = ShardFolder(path).manifest()
        parts = plan(self.sources, cuts_tables=not (found and found.has_results and found.format == 1))
        _check_outside_sources(path, self.sources)
        folder = ShardFolder(path)
        settings = {**settings, "format": self.writer.format, "rows": self.writer.unit}
        fresh = Manifest(settings=settings, wrappers=pins(stored))
        with writing(path), folder.opened(fresh, self.writer.format) as manifest:
            self.summary = manifest.summary()
            self.writer = dataclasses.replace(self.writer, typed=manifest.is_typed)
            self.resumed_pages = self.summary.pages
            self._pass_finished(parts, manifest, path)
            if manifest.complete:
                return
            runner = Runner(self.extract, self.sources, self.execution)
            with closing(runner.run(parts, manifest.next_record)) as results:
                for first in results:
                    manifest = self._write_shard(chain([first], results), folder, manifest, shard_pages)
                    folder.save(manifest)
            self.summary.check_found_something(self.sources)
            folder.save(replace(manifest, complete=True))

    def _write_shard(
        self, results: Iterator[tuple[Part, Done]], folder: ShardFolder, manifest: Manifest, shard_pages: int
    ) -> Manifest:
        """Take whole parts until they hold `shard_pages`. Gives the manifest that covers them."""
        full = self.summary.pages + shard_pages

        def shard_rows() -> Iterator[Extraction]:
            nonlocal manifest
            for part, done in results:
                digest = _chained(manifest.parts_digest, part)
                stopped = done.reading.stopped
                manifest = replace(
                    manifest, parts=manifest.parts + 1, parts_digest=digest, next_record=stopped
                )
                yield from self._counted(part, done)
                if self.summary.pages >= full:
                    return

        rows = shard_rows()
        if first := list(islice(rows, 1)):
            folder.write_shard(manifest.shards, chain(first, rows), self.writer)
        return replace(manifest, shards=manifest.shards + len(first)).with_summary(self.summary)

    def _pass_finished(self, parts: Iterator[Part], manifest: Manifest, path: Path) -> None:
        digest = ""
        for part in parts if manifest.complete else islice(parts, manifest.parts):
            digest = _chained(digest, part)
            self.on_progress(part.size, 0)
        if digest != manifest.parts_digest:
            raise InductionError(
                f"{path}: holds a run over other input, or the input has changed since. Give a new folder."
            )

    def _counted(self, part: Part, done: Done) -> Iterable[Extraction]:
        count(done, self.summary)
        self.on_progress(part.size, len(done.rows))
        return done.rows


def _check_not_a_source(path: Path, sources: Sequence[str]) -> None:
    """An earlier output may lie among the sources, but it holds no pages."""
    pages = Unpacker(Tally()).file_pages(File(path.name, str(path), path.stat().st_size))
    target = path.resolve()
    if next(pages, None) and any(Path(file.address).resolve() == target for file in locate(sources)):
        raise InductionError(f"{path}: it is also a source, and would be lost. Write to another name.")


def _check_outside_sources(folder: Path, sources: Sequence[str]) -> None:
    """The shards would count as changed input, so the run could never be resumed."""
    for source in map(Path, sources):
        if source.is_dir() and folder.resolve().is_relative_to(source.resolve()):
            raise InductionError(f"{folder}: it lies inside the source '{source}'. Give a folder outside it.")


def _chained(digest: str, part: Part) -> str:
    return hashlib.sha256((digest + part.identity).encode()).hexdigest()


def _opened(path: Path | None) -> AbstractContextManager[BinaryIO]:
    if path is None:
        return nullcontext(sys.stdout.buffer)
    # A device or a pipe must be written to, not replaced.
    return path.open("wb") if path.exists() and not path.is_file() else replacing(path.resolve())
