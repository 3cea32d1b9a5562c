"""Measure accuracy on labelled sites: induce from every other page, and score the rest.

python -m tests.benchmarks.score [FOLDER]

FOLDER holds a folder for each site, with `pages/` and a `gold.jsonl` of one object a page:
`page` (the file's name) and any of `text`, `fields` (name: value or list) and `posts` (objects with `text`).
With no FOLDER, the bundled sites are scored.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import fmean

from induction.errors import InductionError
from induction.learn.induce import induce
from induction.page.model import Page
from induction.page.tokens import fold, tokens
from induction.wrapper.executor import Extractor
from tests.sites import bookshop, forum, news

MOST_LEARNED = 40
# A smaller site has no pages to spare, and is scored on those that it was induced from.
FEWEST_TO_SPLIT = 8
SAME_POST = 0.7


def overlap(found, wanted):
    """The F1 of two multisets."""
    return 2 * (found & wanted).total() / max(1, found.total() + wanted.total())


def four_grams(text):
    words = tokens(text or "")
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False)) or Counter([tuple(words)])


def cells(values):
    """A column as (page, value) pairs; case, spacing and punctuation at the edges do not count."""
    listed = [value if isinstance(value, list) else [value] for value in values]
    return Counter(
        {(page, fold(str(v)).strip(" :;,.")) for page, many in enumerate(listed) for v in many if v}
    )


def text_score(rows, labels):
    """Labels differ on whether the headline is content, so the better reading counts."""
    return max(
        fmean(
            overlap(four_grams(text), four_grams(label["text"]))
            for text, label in zip(texts, labels, strict=True)
        )
        for texts in ([row.text for row in rows], [f"{row.title or ''} {row.text or ''}" for row in rows])
    )


def field_score(rows, labels):
    """Each labelled field against the column that fits it best."""
    names = {name for row in rows for name in row.fields}
    columns = [cells([row.fields.get(name) for row in rows]) for name in names]
    columns += [cells([row.title for row in rows]), cells([row.text for row in rows])]
    wanted = [cells([label["fields"].get(name) for label in labels]) for name in labels[0]["fields"]]
    return fmean(max(overlap(column, field) for column in columns) for field in wanted if field)


def post_score(rows, labels):
    right = 0
    for row, label in zip(rows, labels, strict=True):
        unclaimed = [four_grams(record.get("text")) for record in row.records]
        for post in (four_grams(post["text"]) for post in label["posts"]):
            if match := next((found for found in unclaimed if overlap(found, post) >= SAME_POST), None):
                unclaimed.remove(match)
                right += 1
    return 2 * right / (sum(len(row.records) for row in rows) + sum(len(label["posts"]) for label in labels))


def score_site(labelled):
    """`labelled` is a list of (Page, label)."""
    learned, unseen = (
        (labelled[::2], labelled[1::2]) if len(labelled) >= FEWEST_TO_SPLIT else (labelled, labelled)
    )
    extract = Extractor(induce("site", [page for page, _ in learned[:MOST_LEARNED]]).wrapper)
    rows, labels = [extract(page) for page, _ in unseen], [label for _, label in unseen]
    scorers = {"text": text_score, "fields": field_score, "posts": post_score}
    return {kind: scorer(rows, labels) for kind, scorer in scorers.items() if labels[0].get(kind)}


def bundled_sites():
    def labelled(site, kind, label):
        pages = [(sample.page, label(sample)) for sample in site.pages() if sample.kind == kind]
        # The generators give optional parts to every other page, which the split would follow.
        return Random(0).sample(pages, len(pages))

    yield "news", labelled(news, "article", lambda sample: {"text": sample.text, "fields": sample.fields})
    yield (
        "bookshop",
        labelled(bookshop, "book", lambda sample: {"text": sample.text, "fields": sample.fields}),
    )
    yield "forum", labelled(forum, "thread", lambda sample: {"posts": sample.records})


def sites_in(folder):
    for gold in sorted(folder.glob("*/gold.jsonl")):
        with gold.open(encoding="utf-8-sig") as lines:
            labels = sorted(
                (json.loads(line) for line in lines if line.strip()), key=lambda label: label["page"]
            )
        paths = [gold.parent / "pages" / label["page"] for label in labels]
        yield (
            gold.parent.name,
            [(Page(p.read_bytes(), p.name), label) for p, label in zip(paths, labels, strict=True)],
        )


def main():
    figures = defaultdict(list)
    for name, labelled in sites_in(Path(sys.argv[1])) if sys.argv[1:] else bundled_sites():
        try:
            scores = score_site(labelled)
        except InductionError as error:
            print(f"{name}: {error}", file=sys.stderr)
            scores = {kind: 0.0 for kind in ("text", "fields", "posts") if labelled[0][1].get(kind)}
        print(f"{name:44}", *(f"{kind} {score:.3f}" for kind, score in scores.items()))
        for kind, score in scores.items():
            figures[kind].append(score)
    if not figures:
        sys.exit(f"No labelled site found.\n\n{__doc__}")
    print(f"{'mean F1':44}", *(f"{kind} {fmean(scores):.3f}" for kind, scores in figures.items()))


if __name__ == "__main__":
    main()
