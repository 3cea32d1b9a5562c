"""Nights with no labels: python -m tests.benchmarks.nights FOLDER [FOLDER...] [--theme].

Each site's wrapper is induced from every other page, and a night is run on the rest. An alarm is a verdict
of held, or a repair of a template that was there before; learning a new template is none. The cost is the
CPU time of the night over that of applying the wrapper to the same pages.

With --theme those pages get a whole new theme first. A site is then unattended if the night calls for no
person, and nearly as many of its rows are `ok` as would have been without the theme.
"""

import argparse
import time
from collections import Counter
from functools import partial
from itertools import compress
from pathlib import Path
from statistics import median

from induction.errors import InductionError
from induction.jobs.pool import ordered_map
from induction.learn.induce import induce
from induction.maintain.night import MIN_PAGES, run_night
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Settings
from tests.benchmarks.labelled import read_site, split, value_set
from tests.benchmarks.score import four_grams, overlap
from tests.sites.redesigns import Redesign

SAMPLE_SIZE = 60
OK_SHARE = 0.9


def measure(site, theme):
    """The outcome of the site's night, its cost, its rows' statuses, and lines on what went wrong."""
    learned, unseen = split(read_site(site))
    if len(unseen) < MIN_PAGES:
        return None
    wrapper = induced([item.page for item in learned])
    pages = [item.page.read_as(wrapper.encoding) for item in unseen[:SAMPLE_SIZE]]
    rows, apply = _timed(lambda: list(map(Extractor(wrapper), pages)))
    was_ok = sum(row.status == "ok" for row in rows)
    are_right = [_is_right(row, item) for row, item in zip(rows, unseen, strict=False)]
    if theme:
        redesign = Redesign.of(pages)
        pages = [redesign.apply(page, ["theme"]) for page in pages]
    night, check = _timed(lambda: run_night(wrapper, pages))
    verdict, outcome = night.verdict, night.verdict.verdict
    if theme:
        rows = list(map(Extractor(night.candidate if outcome == "repaired" else wrapper), pages))
        is_ok = sum(row.status == "ok" for row in rows) >= OK_SHARE * was_ok
        outcome = "needs a person" if verdict.needs_person else "unattended" if is_ok else "rows not ok"
    elif outcome == "repaired":
        old = {template.name for template in wrapper.templates}
        added = [template for template in night.candidate.templates if template not in wrapper.templates]
        outcome = "repaired" if any(template.name in old for template in added) else "new template"
    doubted = [row for row in (rows if theme else compress(rows, are_right)) if row.status != "ok"]
    problems = Counter(row.problems[0][:90] for row in doubted)
    lines = [f"{count} of {len(rows)} rows: {problem}" for problem, count in problems.most_common(3)]
    if outcome not in ("healthy", "unattended"):
        lines += [outcome, *verdict.drifts[:3], *verdict.reasons]
    cost = None if verdict.drifts else check / apply
    statuses = Counter(row.status for row in rows)
    statuses.update(f"right and {row.status}" for row in compress(rows, are_right) if not theme)
    return outcome, cost, statuses, [f"{site.name}: {line}" for line in lines]


def _is_right(row, item):
    """Whether the row has the labelled text, or else each labelled field's value in some column."""
    if item.text and item.text.rstrip().endswith(" ..."):
        return False  # The label is itself the stub before a paywall, whose row must not be `ok`.
    if item.text:
        return overlap(four_grams(row.text), four_grams(item.text)) >= OK_SHARE
    values = [row.title, row.text]
    for value in row.fields.values():
        values += value if isinstance(value, list) else [value]
    found = value_set([value for value in values if isinstance(value, str)])
    wanted = [own for values in item.fields.values() if (own := value_set(values))]
    return bool(wanted) and all(own & found for own in wanted)


def induced(pages):
    try:
        return induce("site", pages).wrapper
    except InductionError:
        return induce("site", pages, Settings(encoding="utf-8")).wrapper


def _timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--sites", default="*", help="a glob of the sites to use")
    parser.add_argument("--theme", action="store_true")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    from tests.benchmarks import nights  # Workers cannot import a function of __main__.

    sites = [site for folder in options.folders for site in sorted(folder.glob(options.sites))]
    outcomes, statuses, costs = Counter(), Counter(), []
    results = ordered_map(partial(nights.measure, theme=options.theme), sites, options.jobs)
    for outcome, cost, own, lines in filter(None, results):
        print(*lines, sep="\n", end="\n" * bool(lines), flush=True)
        outcomes[outcome] += 1
        statuses += own
        costs += [cost] if cost else []
    print(f"{outcomes.total()} sites: {dict(outcomes)}; rows: {dict(statuses)}")
    if costs:
        print(f"check / apply on {len(costs)} sites with no drift: median {median(costs):.2f}")


if __name__ == "__main__":
    main()
