"""How `apply` scales with workers and with pages: `python -m tests.benchmarks.scale FOLDER`.

The folder's pages are repeated to make the inputs. Each figure is for a whole process, on an idle machine.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from tests.archives import http, read, record

# Runs the command, then reports what the first process and the largest worker used.
MEASURED = """
import atexit, json, resource
def report():
    own, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    used = [sum(own[:2]), sum(workers[:2]), own.ru_maxrss, workers.ru_maxrss]
    open("usage.json", "w").write(json.dumps(used))
atexit.register(report)
from induction.cli.main import main
main()
"""
FILES_PER_FOLDER = 1000
RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Usage:
    seconds: float
    own_cpu: float
    worker_cpu: float
    own_rss: int
    worker_rss: int

    @property
    def cpu(self):
        return self.own_cpu + self.worker_cpu

    @property
    def memory(self):
        return (
            f"{self.own_rss // RSS_UNITS_PER_MB} MB, largest worker {self.worker_rss // RSS_UNITS_PER_MB} MB"
        )


def seconds_of(command, workspace):
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=workspace, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started


def induction(workspace, *arguments):
    seconds = seconds_of([sys.executable, "-c", MEASURED, *map(str, arguments)], workspace)
    return Usage(seconds, *json.loads((workspace / "usage.json").read_text()))


def as_folder(workspace, bodies, count):
    originals = [workspace / f"{number}.page" for number in range(len(bodies))]
    for path, body in zip(originals, bodies, strict=True):
        path.write_bytes(body)
    folder = workspace / f"folder-{count}"
    for number, original in enumerate(islice(cycle(originals), count)):
        path = folder / f"{number // FILES_PER_FOLDER:04}" / f"{number}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.hardlink_to(original)
    return folder


def as_warc(workspace, bodies, count):
    path = workspace / f"{count}.warc.gz"
    members = [
        gzip.compress(record(http(body), f"https://a.example/{n}"), 6) for n, body in enumerate(bodies)
    ]
    with path.open("wb") as stream:
        stream.writelines(islice(cycle(members), count))
    return path


def compare_workers(workspace, name, source, count):
    one, two = (induction(workspace, "apply", "site", source, "--jobs", jobs) for jobs in (1, 2))
    print(
        f"{name}, {count:,} pages: {count / one.seconds:,.0f} pages/s with one worker, "
        f"{count / two.seconds:,.0f} with two: {one.seconds / two.seconds:.2f} times, "
        f"for {two.cpu / one.cpu:.2f} times the processor time"
    )


def compare_sizes(workspace, bodies, count):
    small, large = (
        induction(
            workspace, "apply", "site", as_warc(workspace, bodies, pages), "--jobs", 2, "-o", "rows.jsonl"
        )
        for pages in (count, 10 * count)
    )
    print(f"{count:,} pages: {small.seconds:.1f} s, {small.memory}")
    print(f"{10 * count:,} pages: {large.seconds:.1f} s, {large.memory}")
    print(
        f"ten times the pages: {large.seconds / small.seconds:.1f} times as long, "
        f"for {large.cpu / small.cpu:.1f} times the processor time"
    )
    page_ms, row_bytes = 1000 / (10 * count), (workspace / "rows.jsonl").stat().st_size / (10 * count)
    print(
        f"a page: {large.worker_cpu * page_ms:.2f} ms in workers, {large.own_cpu * page_ms:.3f} ms in the "
        f"first process, {row_bytes:,.0f} bytes of JSON"
    )


def compare_start(workspace):
    bare, ours = (
        min(seconds_of([sys.executable, *arguments], workspace) for _ in range(10))
        for arguments in (["-c", "pass"], [Path(sys.executable).with_name("induction"), "--help"])
    )
    print(f"--help: {ours * 1000:.0f} ms, {ours / bare:.1f} times a bare Python start")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=10_000, help="the runs take 1, 2 and 10 times as many")
    options = parser.parse_args()
    bodies = [page.body for page in read(options.folder)[0] if not page.problem]
    with tempfile.TemporaryDirectory() as name:
        workspace, count = Path(name), 2 * options.pages
        induction(workspace, "induce", "site", options.folder.absolute())
        compare_workers(workspace, "folder", as_folder(workspace, bodies, count), count)
        compare_workers(workspace, "one .warc.gz", as_warc(workspace, bodies, count), count)
        compare_sizes(workspace, bodies, options.pages)
        compare_start(workspace)


if __name__ == "__main__":
    main()
