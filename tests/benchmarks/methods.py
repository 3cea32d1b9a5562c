"""Speed of the single-page methods, how their time grows, and how often the page kind is right.

    python -m tests.benchmarks.methods speed [SOURCE...] [--vips]
    python -m tests.benchmarks.methods growth [--vips]
    python -m tests.benchmarks.methods kinds --content SOURCE... --index SOURCE...

Times run from bytes to text on one core. They are processor time, except for vips, whose work is in
the browser's processes. The exit status is 1 if a target is missed.
"""

import argparse
import sys
import time
from itertools import islice

from induction.content import methods, separators
from induction.page.model import Page
from induction.page.parse import parse
from induction.sources.read import read_pages
from tests.sites.bundled import CORPORA

SPEED_OVER_TRAFILATURA = 3
KINDS_RIGHT = 0.9
# Ten times the page may take this many times as long.
GROWTH = 15
LARGE_PAGE_BYTES = 500_000

SENTENCE = "The harbour board met on Tuesday, and agreed to mend the sea wall before winter. "
SHAPES = {
    "article": f"<h2>Part</h2><p>{SENTENCE * 3}<a href='/a'>More</a></p>",
    "lines": f"{SENTENCE}<br>",
    "thread": f"<div><p><a href='/u/1'>Ann</a> 3 May</p><div class='body'>{SENTENCE * 2}</div></div>",
    "index": f"<div><h3><a href='/a'>The sea wall is to be mended</a></h3><p>{SENTENCE}</p></div>",
    "deep": f"<div><p>{SENTENCE}</p>" * 200 + "</div>" * 200,
}


def extractor(name):
    return lambda page: methods.extract(parse(page), name).text


def seconds(name, extract, pages):
    clock = time.perf_counter if name == "vips" else time.process_time
    started = clock()
    for page in pages:
        extract(page)
    return clock() - started


def speed(names, sources, every):
    import trafilatura

    pages = list(islice(read_pages(sources), 0, None, every))
    extractors = {name: extractor(name) for name in names}
    extractors["trafilatura"] = lambda page: trafilatura.extract(page.body, include_comments=False)
    taken = {}
    for name, extract in extractors.items():
        extract(pages[0])
        taken[name] = seconds(name, extract, pages)
        print(f"{name:12} {1000 * taken[name] / len(pages):6.1f} ms a page")
    ratio = taken["trafilatura"] / taken["auto"]
    print(f"{len(pages)} pages; auto is {ratio:.1f} times as fast as trafilatura")
    return ratio >= SPEED_OVER_TRAFILATURA


def growth(names):
    worst = 0
    for name in names:
        extract = extractor(name)
        extract(Page(SENTENCE.encode(), "start"))
        ratios = {}
        for shape, unit in SHAPES.items():
            body = unit.encode() * (LARGE_PAGE_BYTES // len(unit))
            large, tenfold = ([Page(b"<h1>Sea wall</h1>" + body * times, shape)] for times in (1, 10))
            ratios[shape] = seconds(name, extract, tenfold) / (seconds(name, extract, large * 3) / 3)
        print(f"{name:12}", *(f"{shape} x{ratio:.1f}" for shape, ratio in ratios.items()), sep="  ")
        worst = max(worst, *ratios.values())
    return worst <= GROWTH


def kinds(sides):
    shares = []
    for kind, sources in sides.items():
        verdicts = [separators.segment(parse(page)).kind for page in read_pages(sources)]
        shares.append(verdicts.count(kind) / len(verdicts))
        print(f"{kind}: {verdicts.count(kind)} of {len(verdicts)} right ({shares[-1]:.1%})")
    return min(shares) >= KINDS_RIGHT


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=["speed", "growth", "kinds"])
    parser.add_argument("sources", nargs="*", default=[str(CORPORA)])
    parser.add_argument("--every", type=int, default=1, help="time only every Nth page")
    parser.add_argument("--vips", action="store_true", help="time vips too")
    parser.add_argument("--content", nargs="+", default=[str(CORPORA / "news" / "0001.html")])
    parser.add_argument("--index", nargs="+", default=[str(CORPORA / "news" / "index.html")])
    given = parser.parse_args()
    names = [name for name in methods.NAMES if name != "vips" or given.vips]
    if given.figure == "speed":
        return speed(names, given.sources, given.every)
    if given.figure == "growth":
        return growth(names)
    return kinds({"content": given.content, "index": given.index})


if __name__ == "__main__":
    sys.exit(not main())
