"""What teaching costs, and whether values stay in their fields: python -m tests.benchmarks.teaching FOLDER.

For each labelled site, `induction induce` runs with no labels and with three examples, and its CPU time and
peak memory are compared. Then, in unseen pages only, each labelled value's row is removed in turn, and the
rows beside it are reversed. A cell has moved if it then holds a value that it did not hold before.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from lxml import etree

from induction.learn.induce import induce
from induction.learn.teach.examples import dump_teaching
from induction.page.blocks import shown_text
from induction.page.parse import parse
from induction.wrapper.executor import Extractor
from tests.benchmarks.labelled import read_site, split, taught_wrapper, value_set

RUNS = 2
MAX_PAGES = 40
# A row is a caption, a colon and the value.
MAX_CAPTION_CHARS = 30


def cost(learned, teaching):
    """The least CPU seconds of a few runs of the command, and a bound on its peak megabytes.

    Linux starts a child's peak at its parent's, so the figure is never below this process's own.
    """
    usages = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as folder:
            corpus = Path(folder, "corpora", "site")
            corpus.mkdir(parents=True)
            for item in learned:
                (corpus / item.page.source).write_bytes(item.page.body)
            command = [sys.executable, "-m", "induction", "induce", "site"]
            if teaching:
                Path(folder, "examples.yaml").write_text(dump_teaching(teaching), "utf-8")
                command += ["--examples", "examples.yaml"]
            process = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"{' '.join(command)} failed")
            usages.append(usage)
    return min(usage.ru_utime + usage.ru_stime for usage in usages), usages[0].ru_maxrss / 1024


def rows_of(root, values):
    for row in root.iter("li", "tr"):
        caption, colon, rest = shown_text(row).partition(":")
        if colon and len(caption) <= MAX_CAPTION_CHARS and value_set(rest) & value_set(values):
            yield row


def remove(rows):
    for row in rows:
        row.getparent().remove(row)


def reverse(rows):
    for table in dict.fromkeys(row.getparent() for row in rows):
        table[:] = table[::-1]


def changed_pages(item):
    for values in item.fields.values():
        for change in (remove, reverse):
            root = parse(item.page).root
            if rows := list(rows_of(root, values)):
                change(rows)
                body = etree.tostring(root, method="html", encoding="utf-8")
                yield replace(item.page, body=body, content_type="text/html; charset=utf-8")


def moved_cells(wrapper, unseen):
    """How many cells were read from changed pages, and how many of those hold a new value."""
    extract, cells, moved = Extractor(wrapper), 0, 0
    for item in unseen[:MAX_PAGES]:
        before = extract(item.page).fields
        for page in changed_pages(item):
            after = extract(page).fields
            cells += len(after)
            moved += sum(not value_set(value) <= value_set(before.get(name)) for name, value in after.items())
    return cells, moved


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sites", default="*", help="a glob of site names")
    options = parser.parse_args()
    for folder in sorted(options.folder.glob(options.sites)):
        learned, unseen = split(read_site(folder))
        taught = taught_wrapper(learned, lists="swde" not in folder.name)
        found = induce("site", [item.page for item in learned]).wrapper
        (plain, _), (seconds, megabytes) = cost(learned, None), cost(learned, taught.teaching)
        print(
            f"{folder.name:30} no labels {plain:.2f} s  taught {seconds:.2f} s ({seconds / plain:.2f}x)",
            f"{megabytes:.0f} MB  moved: taught {{1}}/{{0}}".format(*moved_cells(taught, unseen)),
            " found {1}/{0}".format(*moved_cells(found, unseen)),
        )


if __name__ == "__main__":
    main()
