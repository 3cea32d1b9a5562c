"""The second day's cost: `python -m tests.benchmarks.daily FOLDER`.

The folder's pages are repeated to make the archives, and their rows to make the outputs that are compared.
"""

import argparse
import json
import tempfile
from itertools import cycle, islice
from pathlib import Path

from tests.archives import read
from tests.benchmarks.scale import as_warc, induction


def add_a_hundredth(workspace, bodies, count):
    (workspace / "crawl").mkdir()
    runs = []
    for pages in (count, count // 100):
        as_warc(workspace / "crawl", bodies, pages)
        runs.append(induction(workspace, "apply", "site", "crawl", "-o", "rows/").seconds)
    print(f"{count:,} pages: {runs[0]:.1f} s; 1% more: {runs[1]:.1f} s, or {runs[1] / runs[0]:.1%}")


def compare_outputs(workspace, count):
    with (workspace / "rows/part-000000.jsonl").open() as lines:
        rows = list(map(json.loads, islice(lines, 100)))
    for name in ("old", "new"):
        with (workspace / f"{name}.jsonl").open("w") as stream:
            for number, row in enumerate(islice(cycle(rows), count)):
                own = {"url": f"https://a.example/{number}", "title": name if number % 100 == 0 else "same"}
                print(json.dumps(row | own), file=stream)
    used = induction(workspace, "changes", "old.jsonl", "new.jsonl", "-o", "changes.jsonl")
    size = (workspace / "new.jsonl").stat().st_size / 2**20
    changes = len((workspace / "changes.jsonl").read_bytes().splitlines())
    print(f"{changes:,} changes in {count:,} rows ({size:,.0f} MB each): {used.seconds:.0f} s, {used.memory}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--rows", type=int, default=1_000_000)
    options = parser.parse_args()
    bodies = [page.body for page in read(options.folder)[0] if not page.problem]
    with tempfile.TemporaryDirectory() as name:
        workspace = Path(name)
        induction(workspace, "induce", "site", options.folder.absolute())
        add_a_hundredth(workspace, bodies, options.pages)
        compare_outputs(workspace, options.rows)


if __name__ == "__main__":
    main()
