"""A whole run: from sources to standard output, a file, or a folder of shards that later runs add to."""

import dataclasses
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from induction.errors import InductionError
from induction.files import replacing, writing
from induction.jobs.apply import NO_WRAPPER
from induction.jobs.backlog import from_format_1, parts_again, unfinished_file, unread_parts, with_part
from induction.jobs.run import Execution, Extract, PartResult, Runner
from induction.maintain.fills import fill_problems
from induction.output.formats import Writer, gone_path
from induction.output.shards import Manifest, Receipt, ShardFolder, pins, with_counts
from induction.output.summary import Summary
from induction.page.row import Extraction
from induction.sources.kinds import File
from induction.sources.locate import locate
from induction.sources.parts import Part, plan
from induction.sources.read import Unpacker
from induction.sources.tally import Tally
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Wrapper

# Seconds of work to lose in a crash, and files of some tens of megabytes.
SHARD_PAGES = 10_000


@dataclass(slots=True)
class Run:
    """Call `to_file` or `to_folder`, and then read `summary` and `notes`."""

    extract: Extract
    sources: Sequence[str]
    writer: Writer = field(default_factory=Writer)
    execution: Execution = field(default_factory=Execution)
    on_progress: Callable[[int, int], None] = lambda size, pages: None
    """Called with the bytes of input and the pages of each part that is finished."""
    summary: Summary = field(default_factory=Summary)
    """For a folder: of its latest run, with the shards that were redone."""
    resumed_pages: int = 0
    """How many of the summary's pages an earlier command did."""
    notes: list[str] = field(default_factory=list)
    """What else to say of a folder."""

    def to_file(self, path: Path | None) -> None:
        """Write to `path`, which is replaced only by a finished run, or to standard output."""
        if path and path.is_file():
            _check_not_a_source(path, self.sources)
        with closing(self._runner().run(plan(self.sources))) as results:
            rows = (row for part, done in results for row in self._counted(part, done, self.summary))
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
        if path and path.is_file():
            _write_gone(gone_path(path), self.summary.tally.gone)

    def to_folder(
        self,
        path: Path,
        settings: dict[str, str],
        shard_pages: int = SHARD_PAGES,
        stored: Sequence[Wrapper] = (),
        *,
        redo: bool = False,
    ) -> None:
        """Write shards into `path` for the input that runs with the same `settings` have not read.

        `stored` are the run's wrappers before any migration, so that an upgrade does not count as a change.
        With `redo`, the shards that other versions read badly are written again.
        """
        locate(self.sources)
        _check_outside_sources(path, self.sources)
        folder = ShardFolder(path)
        settings = {**settings, "format": self.writer.format, "rows": self.writer.unit}
        fresh = Manifest(settings=settings, wrappers=pins(stored))
        with writing(path), folder.opened(fresh, self.writer.format) as found:
            manifest = from_format_1(folder, found, self.sources) if found.format == 1 else found
            earlier_receipts = manifest.receipts
            self.writer = dataclasses.replace(self.writer, is_format_1=manifest.begun_in == 1)
            self._note_versions(manifest, fresh)
            manifest = self._add_shards(folder, replace(manifest, wrappers=fresh.wrappers), shard_pages)
            redone = self._redo(folder, manifest, redo)
            total = Summary()
            for number, receipt in enumerate(folder.receipts(manifest)):
                counts = receipt.summary()
                total.add(counts)
                if number in redone:
                    self.summary.add(counts)
                elif receipt.run == manifest.runs - 1:
                    self.summary.add(counts)
                    if number < earlier_receipts:
                        self.resumed_pages += counts.pages
            if manifest != found or redone:
                folder.save(with_counts(manifest, total))
            if total.pages > self.summary.pages:
                self.notes.append(f"{path} holds {total.pages:,} pages in all.")

    def _add_shards(self, folder: ShardFolder, manifest: Manifest, shard_pages: int) -> Manifest:
        """Gives the manifest of the finished run, as yet unsaved."""
        parts = unread_parts(folder, manifest, self.sources)
        total = manifest.summary()
        with closing(self._runner().run(parts, manifest.next_record)) as results:
            # Each turn of this loop takes a whole shard's parts from `results`.
            for part, done in results:
                blank = Receipt(
                    run=manifest.runs, wrappers=manifest.wrappers, first_record=done.reading.began
                )
                receipt, (last_part, last_done) = self._write_shard(
                    chain([(part, done)], results), folder, blank, manifest.shards, shard_pages
                )
                folder.save_receipt(manifest.receipts, receipt)
                total.add(receipt.summary())
                manifest = replace(
                    with_counts(manifest, total),
                    complete=False,
                    shards=manifest.shards if receipt.shard is None else receipt.shard + 1,
                    receipts=manifest.receipts + 1,
                    unfinished=unfinished_file(last_part),
                    next_record=last_done.reading.stopped,
                )
                folder.save(manifest)
        total.check_found_something(self.sources)
        runs = manifest.runs if manifest.complete else manifest.runs + 1
        return replace(manifest, complete=True, runs=runs, unfinished="", next_record=0)

    def _write_shard(
        self,
        results: Iterator[tuple[Part, PartResult]],
        folder: ShardFolder,
        receipt: Receipt,
        number: int,
        size: float,
    ) -> tuple[Receipt, tuple[Part, PartResult]]:
        """Take whole parts until they hold `size` pages. Gives their receipt, and the last of them."""
        summary, doubted = Summary(), set[str]()
        last = next(results)

        def shard_rows() -> Iterator[Extraction]:
            nonlocal receipt, last
            for part, done in chain([last], results):
                receipt, last = with_part(receipt, part), (part, done)
                doubted.update(row.site or "" for row in done.rows if row.status in ("partial", "unmatched"))
                yield from self._counted(part, done, summary)
                if summary.pages >= size:
                    return

        rows = shard_rows()
        first = list(islice(rows, 1))
        if first or receipt.shard is not None:
            with replacing(folder.shard(number, self.writer.format)) as stream:
                self.writer.write(chain(first, rows), stream)
            receipt = replace(receipt, shard=number)
        fills = {site: {name: dict(own[name]) for name in own} for site, own in summary.fills.items()}
        receipt = replace(
            receipt,
            fills=fills,
            doubted=sorted(doubted),
            gone=summary.tally.gone,
            mislabelled=summary.mislabelled,
        )
        return with_counts(receipt, summary), last

    def _redo(self, folder: ShardFolder, manifest: Manifest, is_wanted: bool) -> set[int]:
        """Gives the numbers of the receipts whose shards were written again."""
        stale = {}
        for number, receipt in enumerate(folder.receipts(manifest)):
            if self._was_read_badly(receipt, manifest):
                stale[number] = receipt
        if stale and not is_wanted:
            self.notes.append(
                f"Shards that earlier wrappers read badly: {len(stale):,}. --redo reads them again."
            )
            return set()
        for number, old in stale.items():
            blank = replace(old, wrappers=manifest.wrappers, files={}, parts=[])
            with closing(self._runner().run(parts_again(old, manifest), old.first_record)) as results:
                receipt, _ = self._write_shard(results, folder, blank, old.shard or 0, float("inf"))
            folder.save_receipt(number, receipt)
        return set(stale)

    def _was_read_badly(self, receipt: Receipt, manifest: Manifest) -> bool:
        """Whether a site whose wrapper has changed had doubtful rows, an empty column, or no rows."""
        changed = {site for site, pin in manifest.wrappers.items() if receipt.wrappers.get(site) != pin}
        if receipt.shard is None or not changed:
            return False
        if NO_WRAPPER in receipt.skipped and not changed <= receipt.wrappers.keys():
            return True
        if not changed.isdisjoint(receipt.doubted):
            return True
        fills = receipt.summary().fills
        return any(fill_problems(Extractor(w), fills) for w in self.writer.wrappers if w.site in changed)

    def _note_versions(self, before: Manifest, now: Manifest) -> None:
        if not before.has_results:
            return
        for site, pin in now.wrappers.items():
            old = before.wrappers.get(site, pin)
            if old != pin:
                was = (
                    "that version before an edit" if old.version == pin.version else f"version {old.version}"
                )
                self.notes.append(
                    f"{site}: version {pin.version} reads the new input; the earlier was read by {was}."
                )

    def _runner(self) -> Runner:
        return Runner(self.extract, self.sources, self.execution)

    def _counted(self, part: Part, done: PartResult, summary: Summary) -> Iterable[Extraction]:
        done.count_in(summary)
        self.on_progress(part.size, len(done.rows))
        return done.rows


def _write_gone(path: Path, gone: Sequence[tuple[str, str]]) -> None:
    if not gone:
        path.unlink(missing_ok=True)
        return
    with replacing(path) as stream:
        stream.write(msgspec.json.encode({"format": 1, "gone": gone}))


def _check_not_a_source(path: Path, sources: Sequence[str]) -> None:
    """An earlier output may lie among the sources, but it holds no pages."""
    pages = Unpacker(Tally()).file_pages(File(path.name, str(path), path.stat().st_size))
    target = path.resolve()
    if next(pages, None) and any(Path(file.address).resolve() == target for file in locate(sources)):
        raise InductionError(f"{path}: it is also a source, and would be lost. Write to another name.")


def _check_outside_sources(folder: Path, sources: Sequence[str]) -> None:
    """The shards would count as new input."""
    for source in map(Path, sources):
        if source.is_dir() and folder.resolve().is_relative_to(source.resolve()):
            raise InductionError(f"{folder}: it lies inside the source '{source}'. Give a folder outside it.")


def _opened(path: Path | None) -> AbstractContextManager[BinaryIO]:
    if path is None:
        return nullcontext(sys.stdout.buffer)
    # A device or a pipe must be written to, not replaced.
    return path.open("wb") if path.exists() and not path.is_file() else replacing(path.resolve())
