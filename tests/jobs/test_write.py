import json
import shutil

import pytest

from induction.errors import InductionError
from induction.jobs.run import Execution
from induction.jobs.write import Run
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
    return {path.name: path.read_bytes() for path in sorted(folder.iterdir()) if path.name != ".lock"}


def test_shards_hold_what_one_file_would(source, tmp_path):
    new_run(source).to_file(tmp_path / "rows.jsonl")
    new_run(source).to_folder(tmp_path / "out", {}, shard_pages=5)
    shards = contents(tmp_path / "out")
    manifest = json.loads(shards.pop(MANIFEST))
    assert b"".join(shards.values()) == (tmp_path / "rows.jsonl").read_bytes()
    assert (manifest["complete"], manifest["shards"], manifest["statuses"]) == (True, len(shards), {"ok": 30})
    assert len(shards) > 3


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
        (lambda source, out: put(source / "z.warc", page_records(1)[0]), "input has changed"),
        (lambda source, out: put(source / "c/1.html", html(100)), "input has changed"),
        (lambda source, out: shutil.rmtree(source / "c"), "input has changed"),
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
