import hashlib
import json
import os
import random
import shutil
import time
from contextlib import suppress

import pytest

from induction.errors import InductionError
from induction.jobs.run import Execution
from induction.jobs.write import Run
from induction.output import shards
from induction.output.shards import MANIFEST, ShardFolder
from tests.archives import by_record, html, http, page_records, put, record, tarred
from tests.jobs.faults import echo, obey

pytestmark = pytest.mark.usefixtures("small_parts")


@pytest.fixture
def source(tmp_path):
    records = page_records(12)
    put(tmp_path / "in/a.warc.gz", by_record(records[:6]) + b"noise" + by_record(records[6:]))
    put(tmp_path / "in/b.tar", tarred({"a.png": b"", **{f"{n}.html": html(n) for n in range(9)}}))
    for number in range(9):
        put(tmp_path / f"in/c/{number}.html", html(number))
    return tmp_path / "in"


def new_run(source, extract=echo):
    return Run(extract, [str(source)], execution=Execution(jobs=1))


def contents(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and path.name != ".lock")
    return {path.name: path.read_bytes() for path in files}


def shard_lines(folder):
    return [line for shard in sorted(folder.glob("part-*")) for line in shard.read_bytes().splitlines()]


def test_shards_hold_what_one_file_would(source, tmp_path):
    new_run(source).to_file(tmp_path / "rows.jsonl")
    new_run(source).to_folder(tmp_path / "out", {}, shard_pages=5)
    count = len(list((tmp_path / "out").glob("part-*")))
    manifest = json.loads((tmp_path / "out" / MANIFEST).read_bytes())
    assert shard_lines(tmp_path / "out") == (tmp_path / "rows.jsonl").read_bytes().splitlines()
    assert (manifest["complete"], manifest["shards"], manifest["statuses"]) == (True, count, {"ok": 30})
    assert count > 3


@pytest.mark.parametrize("saves", range(1, 7))
def test_a_run_stopped_between_any_shard_and_its_manifest_ends_the_same(source, tmp_path, monkeypatch, saves):
    new_run(source).to_folder(tmp_path / "whole", {}, shard_pages=5)
    allowed, save = iter(range(saves)), ShardFolder.save

    def save_or_stop(folder, manifest):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        save(folder, manifest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ShardFolder, "save", save_or_stop)
        new_run(source).to_folder(tmp_path / "out", {}, shard_pages=5)
    assert not ShardFolder(tmp_path / "out").manifest().complete
    resumed = new_run(source)
    resumed.to_folder(tmp_path / "out", {}, shard_pages=5)
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")
    assert resumed.resumed_pages >= 5 * (saves - 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda source, out: put(source / "c/1.html", html(100)), "input has changed"),
        (lambda source, out: (out / "part-000001.jsonl").unlink(), "part-000001.jsonl: missing"),
        (lambda source, out: put(out / MANIFEST, b"{"), "damaged"),
        (lambda source, out: (out / MANIFEST).unlink(), "holds other files"),
    ],
)
def test_a_folder_that_no_longer_fits_is_refused_and_left_alone(source, tmp_path, change, message):
    out = tmp_path / "out"
    new_run(source).to_folder(out, {}, shard_pages=5)
    change(source, out)
    before = contents(out)
    with pytest.raises(InductionError, match=message):
        new_run(source).to_folder(out, {}, shard_pages=5)
    assert contents(out) == before


def test_a_later_run_reads_only_the_new_files_wherever_they_sort(source, tmp_path):
    out = tmp_path / "out"
    new_run(source).to_folder(out, {}, shard_pages=5)
    before = shard_lines(out)
    shutil.rmtree(source / "c")
    put(source / "0.html", html(100))
    put(source / "z.warc", b"".join(page_records(2)))
    read = []
    later = new_run(source, lambda page: read.append(page.source) or echo(page))
    later.to_folder(out, {}, shard_pages=5)
    assert shard_lines(out)[:30] == before
    assert [json.loads(line)["source"] for line in shard_lines(out)[30:]] == read
    assert (len(read), later.summary.pages, later.notes) == (3, 3, [f"{out} holds 33 pages in all."])


def test_a_run_with_nothing_new_changes_nothing(source, tmp_path, monkeypatch):
    new_run(source).to_folder(tmp_path / "out", {}, shard_pages=5)
    before = contents(tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    for spelling in (source, "in", "./in/", "in/**/*.*"):
        new_run(spelling).to_folder(tmp_path / "out", {}, shard_pages=5)
        assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("seed", range(6))
def test_runs_that_are_stopped_anywhere_while_files_arrive_give_each_page_once(tmp_path, monkeypatch, seed):
    chance, source, out = random.Random(seed), tmp_path / "in", tmp_path / "out"
    write = shards.write_atomically

    def write_or_stop(path, data):
        if chance.random() < 0.2:
            raise KeyboardInterrupt
        write(path, data)

    for day in range(8):
        name, count = f"{chance.randrange(100)}-{day}", chance.randrange(1, 12)
        put(source / f"{name}.warc.gz", by_record(page_records(count)))
        put(source / f"{name}.tar", tarred({f"{n}.html": html(n) for n in range(count)}))
        put(source / f"{name}.html", html(day))
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            patch.setattr(shards, "write_atomically", write_or_stop)
            new_run(source).to_folder(out, {}, shard_pages=4)
    new_run(source).to_folder(out, {}, shard_pages=4)
    new_run(source).to_file(tmp_path / "rows.jsonl")
    assert sorted(shard_lines(out)) == sorted((tmp_path / "rows.jsonl").read_bytes().splitlines())


def as_format_1(folder, source, shards):
    """The manifest that 0.1.0 left after writing so many shards of four small files each."""
    files, digest = sorted(source.iterdir()), ""
    for first in range(0, 4 * shards, 4):
        lines = (f"{own} {own.stat().st_size} {own.stat().st_mtime_ns}\n" for own in files[first : first + 4])
        digest = hashlib.sha256((digest + "".join(lines)).encode()).hexdigest()
    manifest = {
        "format": 1,
        "complete": 4 * shards >= len(files),
        "settings": {"format": "jsonl", "rows": "page"},
        "wrappers": {},
        "shards": shards,
        "parts": shards,
        "parts_digest": digest,
        "statuses": {"ok": min(4 * shards, len(files))},
    }
    (folder / MANIFEST).write_text(json.dumps(manifest))
    shutil.rmtree(folder / "_inputs")
    for shard in sorted(folder.glob("part-*"))[shards:]:
        shard.unlink()


@pytest.mark.parametrize("shards", [1, 2, 3])
def test_a_folder_of_format_1_is_finished_and_added_to(source, tmp_path, shards):
    source, out = source / "c", tmp_path / "out"
    new_run(source).to_folder(out, {}, shard_pages=4)
    whole = shard_lines(out)
    as_format_1(out, source, shards)
    os.utime(put(source / "00.html", html(100)), (time.time() + 60,) * 2)
    new_run(source).to_folder(out, {}, shard_pages=4)
    assert [line for line in shard_lines(out) if b"/00.html" not in line] == whole
    assert len(shard_lines(out)) == ShardFolder(out).manifest().statuses["ok"] == 10


def test_a_run_that_wrote_nothing_does_not_bind_the_folder(source, tmp_path):
    with pytest.raises(InductionError, match="found no HTML pages"):
        new_run(put(tmp_path / "a.png", b"")).to_folder(tmp_path / "out", {"content": "html"})
    new_run(source).to_folder(tmp_path / "out", {})
    assert ShardFolder(tmp_path / "out").manifest().statuses == {"ok": 30}


def test_two_runs_cannot_share_a_folder(source, tmp_path):
    first = new_run(source)
    first.on_progress = lambda *_: new_run(source).to_folder(tmp_path / "out", {})
    with pytest.raises(InductionError, match="another run is writing"):
        first.to_folder(tmp_path / "out", {})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({f"{n}.html": b"x" for n in range(9)} | {"z.html": b"refuse"}, "no browser"),
        ({"a.png": b""}, "found no HTML pages"),
        ({"a.warc": b"ruined"}, "No page was read"),
    ],
)
def test_a_failed_run_leaves_the_earlier_output(tmp_path, files, message):
    for name, content in files.items():
        put(tmp_path / "in" / name, content)
    put(tmp_path / "out/rows.jsonl", b"earlier")
    with pytest.raises(InductionError, match=message):
        new_run(tmp_path / "in", obey).to_file(tmp_path / "out/rows.jsonl")
    assert contents(tmp_path / "out") == {"rows.jsonl": b"earlier"}


@pytest.mark.parametrize("source", ["pages.jsonl", ".", "*.jsonl"])
def test_the_output_never_replaces_a_source(tmp_path, source):
    put(tmp_path / "pages.jsonl", b'{"html": "a"}')
    with pytest.raises(InductionError, match="also a source"):
        new_run(tmp_path / source).to_file(tmp_path / "pages.jsonl")
    assert contents(tmp_path) == {"pages.jsonl": b'{"html": "a"}'}


def test_an_output_beside_the_pages_can_be_written_again(tmp_path):
    put(tmp_path / "a.html", html(1))
    for _ in range(2):
        new_run(tmp_path).to_file(tmp_path / "rows.jsonl")
    assert len((tmp_path / "rows.jsonl").read_bytes().splitlines()) == 1


def test_an_archive_with_no_page_is_no_error(tmp_path):
    run = new_run(put(tmp_path / "a.warc", record(http(b"", status=404))))
    run.to_file(tmp_path / "rows.jsonl")
    assert (tmp_path / "rows.jsonl").read_bytes() == b""
    assert (run.summary.tally.skipped, run.summary.needs_person) == ({"error status": 1}, False)
