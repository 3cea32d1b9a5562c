"""Rows from regions against rows from whole pages: python -m tests.benchmarks.regions FOLDER [FOLDER...].

Each site's wrapper is induced from every other page, and all of its pages are read both ways.
"""

import sys
from collections import Counter
from pathlib import Path

from induction.jobs.pool import ordered_map
from induction.page.decoding import to_utf8
from induction.page.model import UnreadablePageError
from induction.page.parse import parse
from induction.wrapper.executor import Extractor
from tests.benchmarks.labelled import read_site, split
from tests.benchmarks.nights import induced


def measure(site):
    pages = read_site(site)
    learned = split(pages)[0] if len(pages) >= 8 else pages
    wrapper, counts = induced([item.page for item in learned]), Counter()
    for name, extract in (
        ("all", Extractor(wrapper, "markdown")),
        ("text", Extractor(wrapper, only=["text"])),
    ):
        for page in (item.page.read_as(wrapper.encoding) for item in pages):
            try:
                whole, short = extract.extract(parse(page)), extract.from_regions(page, *to_utf8(page))
            except UnreadablePageError:
                continue
            counts[f"{name}: {'whole' if short is None else 'same' if short == whole else 'different'}"] += 1
            if short not in (None, whole):
                print(site.name, page.source, name, "differs", flush=True)
    return counts


if __name__ == "__main__":
    from tests.benchmarks import regions  # Workers cannot import a function of __main__.

    sites = [site for folder in sys.argv[1:] for site in sorted(Path(folder).iterdir())]
    print(dict(sorted(sum(ordered_map(regions.measure, sites), Counter()).items())))
