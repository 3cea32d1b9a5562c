import gzip
import os
import random

import pytest

from induction.errors import InductionError
from induction.jobs import run
from induction.jobs.run import Execution, Runner, extract_rows
from induction.output.summary import Summary
from induction.sources.parts import Stretch, plan
from tests.archives import by_record, html, http, page_records, put, read, record, tarred
from tests.jobs.faults import echo, obey

pytestmark = pytest.mark.usefixtures("small_parts")


def rows_of(folder, orders, jobs, page_seconds=60):
    for number, order in enumerate(orders):
        put(folder / "pages" / f"{number:02}.html", order)
    sources = [str(folder / "pages")]
    runner = Runner(obey, sources, Execution(jobs, page_seconds=page_seconds))
    return [row for _, done in runner.run(plan(sources)) for row in done.rows]


def problems(rows):
    return {number: row.problems for number, row in enumerate(rows) if row.status != "ok"}


def awkward_archive(rng, compressed):
    """Records of any size, some damaged, and some that quote other records."""
    pack = (lambda one: gzip.compress(one, 0, mtime=0)) if compressed else bytes
    pieces = []
    for number, one in enumerate(page_records(40)):
        quoted = b"".join(map(pack, page_records(rng.randrange(12))))
        pieces += [pack(one), pack(record(http(quoted, content_type="application/warc")))]
        if number % 9 == 8:
            pieces.append(pack(one)[: rng.randrange(20, 150)])
    return b"".join(pieces)


def test_any_number_of_jobs_gives_what_reading_in_one_go_does(tmp_path):
    rng = random.Random(3)
    put(tmp_path / "a.warc", awkward_archive(rng, compressed=False))
    put(tmp_path / "b.warc.gz", awkward_archive(rng, compressed=True))
    put(tmp_path / "c.warc.gz", gzip.compress(b"".join(page_records(30))))
    put(tmp_path / "d.tar", tarred({f"{n}.html": html(n) for n in range(10)} | {"a.png": b""}))
    for number in range(10):
        put(tmp_path / f"e/{number}.html", html(number))
    pages, tally = read(tmp_path)
    assert (len(pages), tally.damaged) == (40 + 40 + 30 + 10 + 10, 8)
    for jobs in (1, 2):
        summary = Summary()
        assert list(extract_rows(echo, [str(tmp_path)], jobs=jobs, summary=summary)) == list(map(echo, pages))
        assert summary.tally == tally


def test_one_archive_is_cut_for_workers_to_read(tmp_path):
    parts = list(plan([put(tmp_path / "a.warc.gz", by_record(page_records(40)))]))
    assert len(parts) > 10
    assert {type(part) for part in parts} == {Stretch}


def test_a_small_job_starts_no_worker_unless_asked_to(tmp_path):
    here = str(os.getpid())
    assert {row.title for row in rows_of(tmp_path, [b"x"] * 8, jobs=None)} == {here}
    assert here not in {row.title for row in rows_of(tmp_path, [b"x"] * 8, jobs=2)}


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_or_a_slow_page_costs_that_page(tmp_path, jobs):
    rows = rows_of(tmp_path, [b"x", b"raise", b"x", b"x", b"sleep", b"x"], jobs, page_seconds=2)
    assert len(rows) == 6
    assert problems(rows) == {
        1: ["the extractor failed: ValueError: as told"],
        4: ["the page took longer than the limit of 2 s"],
    }


def test_a_caller_in_python_gets_every_whole_page_and_then_hears_of_damage(tmp_path):
    put(tmp_path / "cut.warc.gz", by_record(page_records(3))[:-50])
    rows = extract_rows(echo, tmp_path)
    assert [next(rows).url, next(rows).url] == ["https://a.example/0", "https://a.example/1"]
    with pytest.raises(InductionError, match=r"cut\.warc\.gz: bytes \d+ to the end"):
        next(rows)


def test_a_caller_in_python_hears_of_a_source_with_no_pages(tmp_path):
    with pytest.raises(InductionError, match="found no HTML pages"):
        list(extract_rows(echo, str(tmp_path)))


def test_a_row_that_cannot_be_written_costs_that_page(tmp_path):
    assert [row.status for row in rows_of(tmp_path, [b"surrogate", b"x"], jobs=1)] == ["failed", "ok"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_for_the_user_stops_the_run(tmp_path, jobs):
    with pytest.raises(InductionError, match="no browser"):
        rows_of(tmp_path, [b"x"] * 5 + [b"refuse"], jobs)


def test_a_worker_that_is_killed_once_costs_nothing(tmp_path):
    orders = [b"x"] * 9 + [f"die-once {tmp_path}/died".encode()] + [b"x"] * 60
    rows = rows_of(tmp_path, orders, jobs=2)
    assert (tmp_path / "died").exists()
    assert [row.text.encode() for row in rows] == orders


def test_a_page_that_kills_every_worker_costs_only_itself(tmp_path):
    rows = rows_of(tmp_path, [b"x"] * 5 + [b"die"] + [b"x"] * 5, jobs=2)
    assert (len(rows), problems(rows)) == (11, {5: ["the page ran past 60 s or killed its worker"]})


def test_a_heavy_page_that_hangs_in_lxml_is_stopped_even_with_one_job(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "_HEAVY_PAGE_BYTES", 10)
    rows = rows_of(tmp_path, [b"x", b"spin for ever", b"heavy but sound"], jobs=1, page_seconds=1)
    assert (len(rows), problems(rows)) == (3, {1: ["the page ran past 1 s or killed its worker"]})
