"""Authors and dates with `--schema article`, beside trafilatura's: python -m tests.benchmarks.bylines SITE...

Each SITE has pages/ and a gold.jsonl that labels `author`, or `date` or `published`. The wrapper is induced
from every other page, and both read the rest. A date is right if it is the labelled day.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import dateparser
import trafilatura

from induction.learn.induce import induce
from induction.learn.schema.files import read_schema
from induction.page.model import Page
from induction.wrapper.executor import Extractor

MAX_PAGES = 80


def labels(line):
    own = line.get("fields", line)
    author, date = own.get("author"), own.get("date") or own.get("published")
    author, date = (value[0] if isinstance(value, list) and value else value for value in (author, date))
    day = date and dateparser.parse(date)
    return {"author": author, "date": day and day.date().isoformat()}


def plain(text):
    return (text or "").casefold().removeprefix("by ")


def compare(site):
    lines = map(json.loads, (site / "gold.jsonl").read_text("utf-8").splitlines())
    lines = sorted(lines, key=lambda line: line["page"])[:MAX_PAGES]
    pages = [Page((site / "pages" / line["page"]).read_bytes(), line["page"]) for line in lines]
    extract = Extractor(induce("site", pages[::2], teaching=read_schema("article")).wrapper)
    counts = Counter()
    for page, line in zip(pages[1::2], lines[1::2], strict=True):
        ours, theirs = extract(page).fields, trafilatura.extract_metadata(page.body)
        answers = {
            "induction": {"author": ours.get("author"), "date": ours.get("published")},
            "trafilatura": {"author": theirs.author, "date": theirs.date},
        }
        for key, right in labels(line).items():
            for name, answer in answers.items() if right else ():
                counts[key, name, "of"] += 1
                counts[key, name, "right"] += plain(answer[key]) == plain(right)
    return counts


def show(name, counts):
    pairs = dict.fromkeys(key[:2] for key in sorted(counts))
    print(
        name,
        *(f"{key} {who} {counts[key, who, 'right']}/{counts[key, who, 'of']}" for key, who in pairs),
        sep="  ",
    )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sites", nargs="+", type=Path)
    total = Counter()
    for site in parser.parse_args().sites:
        counts = compare(site)
        show(site.name, counts)
        total.update(counts)
    show("all", total)


if __name__ == "__main__":
    main()
