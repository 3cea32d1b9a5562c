"""Time `induction apply` and `induce` beside other extractors, each as a whole process on one core.

python -m tests.benchmarks.speed FOLDER [--pages N]

FOLDER holds pages of one site. They are repeated up to N files, and nothing is cached between pages.
Every contender reads each file, decodes it and writes one JSON line.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

INDUCED_PAGES = 40
# Trafilatura is timed on fewer pages, and its start-up is counted once.
SLOW_PEER_PAGES = 200
RUNS = 3

PEER = """
import json, pathlib, sys
{setup}
for path in sorted(pathlib.Path(sys.argv[1]).iterdir())[: int(sys.argv[2])]:
    body = path.read_bytes()
    print(json.dumps({{"source": str(path), "text": {call}}}))
"""
PEERS = {
    "lxml parse only": ("from lxml import etree", "etree.HTML(body).tag"),
    "resiliparse": (
        "from resiliparse.extract.html2text import extract_plain_text\n"
        "from resiliparse.parse.encoding import bytes_to_str, detect_encoding",
        "extract_plain_text(bytes_to_str(body, detect_encoding(body, from_html_meta=True)), "
        "main_content=True)",
    ),
    "turbohtml": (
        "import turbohtml\nfrom w3lib.encoding import html_to_unicode",
        "turbohtml.parse(html_to_unicode(None, body)[1], positions=False).article().text",
    ),
    "trafilatura": ("import trafilatura", "trafilatura.extract(body)"),
}


def cpu_seconds(folder, *arguments, runs=RUNS):
    """The least processor time of a few runs, which other work on the machine disturbs least."""
    times = []
    for _ in range(runs):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def peer_seconds(work, name, pages):
    setup, call = PEERS[name]
    return cpu_seconds(work, "-c", PEER.format(setup=setup, call=call), "pages", str(pages))


def lay_out(bodies, folder, count):
    folder.mkdir(parents=True)
    for number, body in enumerate(islice(cycle(bodies), count)):
        (folder / f"{number:06}.html").write_bytes(body)


def main():
    from induction.sources.read import read_pages

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder")
    parser.add_argument("--pages", type=int, default=4000)
    arguments = parser.parse_args()
    count = max(arguments.pages, SLOW_PEER_PAGES)
    bodies = [page.body for page in islice(read_pages([arguments.folder]), count) if not page.problem]
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        lay_out(bodies, work / "pages", count)
        lay_out(bodies, work / "sample", min(INDUCED_PAGES, len(bodies)))
        induce = min(
            cpu_seconds(work, "-m", "induction", "induce", f"s{n}", "sample", runs=1) for n in range(RUNS)
        )
        apply = cpu_seconds(work, "-m", "induction", "apply", "s0", "pages", "--jobs", "1")
        only = cpu_seconds(
            work, "-m", "induction", "apply", "s0", "pages", "--jobs", "1", "--only", "title,text"
        )
        start, few = (peer_seconds(work, "trafilatura", pages) for pages in (0, SLOW_PEER_PAGES))
        seconds = {name: peer_seconds(work, name, count) for name in PEERS if name != "trafilatura"}
        seconds["trafilatura"] = start + (few - start) * count / SLOW_PEER_PAGES
    print(f"{count:,} pages from {arguments.folder}; processor time of the whole process\n")
    print(f"{'':20}{'seconds':>9}{'pages/s':>9}{'time / apply':>14}")
    for name, spent in {"induction apply": apply, "  --only title,text": only, **seconds}.items():
        print(f"{name:20}{spent:9.2f}{count / spent:9,.0f}{spent / apply:14.2f}")
    print(f"\ninduce from {min(INDUCED_PAGES, len(bodies))} pages: {induce:.2f} s")
    print(f"trafilatura on {SLOW_PEER_PAGES} pages: {few:.2f} s")


if __name__ == "__main__":
    main()
