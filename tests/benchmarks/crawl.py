"""Does a page cost more late in a crawl than early, and how much memory does the crawl take?

python -m tests.benchmarks.crawl
"""

import random
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from induction.crawl.plan import Plan
from induction.crawl.topic import read_topic
from induction.jobs.crawl import crawl
from induction.store.workspace import Site
from tests.crawl.library import library
from tests.crawl.web import Web, name_of

EARLY, LATE, WINDOW = 400, 4000, 200
MAX_GROWTH, MAX_MEGABYTES = 1.5, 500

# So large that the frontier and the vocabulary grow for the whole crawl.
article = library(size=200_000)


def wordy_article(request):
    chance = random.Random(request.path)
    filler = " ".join(name_of(int(10 ** chance.uniform(0, 5))) for _ in range(400))
    return (html := article(request)) and html.replace("</p></div>", f"</p><p>{filler}.</p></div>")


def measure(seed, topic):
    """CPU milliseconds a page just before each mark, and peak megabytes. Runs in a process of its own."""
    spent = {}
    plan = Plan(seeds=(seed,), topic=read_topic(topic) if topic else None, max_pages=LATE, delay=0)
    with tempfile.TemporaryDirectory() as folder:
        crawl(Site("bench", Path(folder)), plan, lambda now: spent.setdefault(now.pages, time.process_time()))
    early, late = (1000 * (spent[mark] - spent[mark - WINDOW]) / WINDOW for mark in (EARLY, LATE))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return early, late, peak / (2**20 if sys.platform == "darwin" else 2**10)


def main():
    is_met = True
    for name, topic in (("sample", ""), ("concept", "sail boat")):
        with Web({"*": wordy_article}) as web, ProcessPoolExecutor(1, get_context("spawn")) as pool:
            early, late, megabytes = pool.submit(measure, web.url("/0"), topic).result()
        print(
            f"{name}: {early:.1f} ms a page at {EARLY:,} pages, {late:.1f} ms at {LATE:,} "
            f"({late / early:.2f} times, limit {MAX_GROWTH}); {megabytes:.0f} MB (limit {MAX_MEGABYTES})"
        )
        is_met &= late <= MAX_GROWTH * early and megabytes < MAX_MEGABYTES
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
