"""A real scheduler and real workers, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from distributed import Client

from induction.errors import InductionError
from induction.jobs import cluster as cluster_module
from induction.jobs.run import Execution
from induction.jobs.write import Run
from tests.archives import by_record, page_records, put, sample_records
from tests.jobs.faults import obey
from tests.sites import news

pytestmark = pytest.mark.usefixtures("small_parts")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, folder):
        self.processes = []
        self._folder = folder
        self._file = folder / "scheduler.json"

    def start(self, *arguments):
        command = [sys.executable, "-m", "tests.jobs.loopback_dask", *arguments, *LOOPBACK]
        settings = {
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
            "DASK_TEMPORARY_DIRECTORY": str(self._folder),
        }
        self.processes.append(
            subprocess.Popen(
                [*command, "--scheduler-file", self._file],
                cwd=self._folder,
                env=os.environ | settings,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        )

    def address(self, workers):
        for _ in range(1200):
            with suppress(FileNotFoundError, ValueError):
                address = json.loads(self._file.read_text())["address"]
                break
            time.sleep(0.1)
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=120)
        return address


@pytest.fixture
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("dask"))
    started.start("scheduler", "--port", "0")
    yield started
    for process in started.processes:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_rows_equal_a_local_runs_though_a_worker_is_killed_midway(cluster, run, workspace, monkeypatch):
    for _ in range(2):
        cluster.start("worker", "--nthreads", "1", "--no-nanny")
    run("induce", "news")
    put(workspace / "crawl.warc.gz", by_record(sample_records(news.pages(30)) * 2))
    local = run("apply", "news", "crawl.warc.gz", "corpora/news", "--jobs", 1).stdout
    counted, victim = Run._counted, cluster.processes[1]

    def count_then_kill(self, *finished):
        if self.summary.pages >= 10:
            victim.kill()
        return counted(self, *finished)

    monkeypatch.setattr(Run, "_counted", count_then_kill)
    assert (
        run("apply", "news", "crawl.warc.gz", "corpora/news", "--scheduler", cluster.address(2)).stdout
        == local
    )
    assert victim.wait(10) == -signal.SIGKILL


def test_a_deadly_page_costs_itself_and_a_lost_scheduler_ends_the_run(cluster, tmp_path):
    cluster.start("worker", "--nthreads", "1")
    execution = Execution(scheduler=cluster.address(1))
    for name, order in {"1.html": b"x", "2.html": b"die", "3.html": b"x"}.items():
        put(tmp_path / "in" / name, order)
    Run(obey, [str(tmp_path / "in")], execution=execution).to_file(tmp_path / "rows.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    assert [row["status"] for row in rows] == ["ok", "failed", "ok"]
    assert rows[0]["title"] != str(os.getpid())

    doomed = Run(obey, [put(tmp_path / "a.warc", b"".join(page_records(400)))], execution=execution)
    doomed.on_progress = lambda *_: cluster.processes[0].kill()
    with pytest.MonkeyPatch.context() as patch, pytest.raises(InductionError, match="scheduler was lost"):
        patch.setattr(cluster_module, "CONNECT_SECONDS", 2)
        doomed.to_file(tmp_path / "more.jsonl")
    assert not (tmp_path / "more.jsonl").exists()


def test_no_scheduler(run, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    run("induce", "news")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert "no Dask scheduler answers" in run("apply", "news", "--scheduler", address, status=1).stderr
