"""Labelled sites: folders with pages/ and gold.jsonl, at any depth under one folder.

A line of gold.jsonl has `page`, and one of `fields`, `records`, `posts` and `text`. A redesigned site has
two such folders, `before` and `after`.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from tests.benchmarks.labelled import value_set

KINDS = ("records", "posts", "fields", "text")


@dataclass(frozen=True)
class Site:
    name: str
    kind: str
    folder: Path | None = None
    made: tuple = ()
    """For a generated site, its pages with their labels."""

    @property
    def family(self):
        """Sites of one family are left out of a fit together."""
        return (
            self.name.removeprefix("modellabelled-")
            .removeprefix("swde-")
            .removeprefix("harvest-")
            .split("-")[0]
        )

    @property
    def has_alternatives(self):
        """Whether a label's several values are spellings of one."""
        return self.name.startswith("swde")

    @property
    def is_heavy(self):
        """Whether its pages are so large that the slower stages pass it over."""
        sizes = [path.stat().st_size for path in (self.folder / "pages").iterdir()] if self.folder else [0]
        return sum(sizes) > 500_000 * len(sizes)

    def read(self, limit=80):
        """Pairs of a parsed page and its label. Pages with no labelled value are of another kind."""
        pairs = []
        for page, label in self.made or self._pages(limit):
            try:
                pairs.append((parse(page), label))
            except UnreadablePageError:
                pairs.append((parse(page.read_as("utf-8")), label))
        return [pair for pair in pairs if self.kind != "fields" or any(pair[1].values())]

    def _pages(self, limit):
        lines = sorted(
            map(json.loads, (self.folder / "gold.jsonl").read_text("utf-8").split("\n")[:-1]),
            key=lambda g: g["page"],
        )
        for line in lines[:: (len(lines) - 1) // limit + 1]:
            label = line[self.kind]
            if self.kind == "posts":
                label = [{key: post.get(key) for key in ("author", "date", "text")} for post in label]
            yield Page((self.folder / "pages" / line["page"]).read_bytes(), line["page"]), label


def labelled_sites(root):
    sites = []
    for folder, inside, files in os.walk(root, followlinks=True):
        inside[:] = sorted(set(inside) - {"pages"})
        if "gold.jsonl" in files:
            path = Path(folder)
            with (path / "gold.jsonl").open(encoding="utf-8") as lines:
                first = json.loads(next(lines))
            name = f"{path.parent.name}-{path.name}" if path.name in ("before", "after") else path.name
            sites.append(Site(name, next(kind for kind in KINDS if kind in first), path))
    return sites


def column_f1(found, wanted, *, alternatives=False):
    """`found` and `wanted` map units to sets of values."""
    if not found or not wanted:
        return 0.0
    precision = sum(len(own & wanted.get(unit, set())) / len(own) for unit, own in found.items()) / len(found)
    shared = [(len(own & found.get(unit, set())), len(own)) for unit, own in wanted.items()]
    recall = sum(bool(right) if alternatives else right / total for right, total in shared) / len(wanted)
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def found_sets(column):
    return {unit: own for unit, cell in column.cells.items() if (own := value_set(list(cell.values)))}


def wanted_sets(labels, name):
    return {unit: own for unit, label in enumerate(labels) if (own := value_set(label.get(name)))}
