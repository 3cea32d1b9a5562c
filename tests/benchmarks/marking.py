"""How long the marking page's table takes to refresh after a mark, beside trafilatura on the same pages.

    python -m tests.benchmarks.marking [SOURCE...] [--marks N]

Each source is one site, by default the bundled shop. In a sample of 20 of its pages, values spread over the
first page are marked one after another. A refresh is the whole request: learning the field, running it on
every page, flagging cells and writing the answer. Times are processor time. The exit status is 1 if any
refresh takes as long as trafilatura does for the 20 pages twice over.
"""

import argparse
import sys
import time
from contextlib import chdir
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import trafilatura

from tests.marking.client import Client
from tests.sites.bundled import CORPORA

PAGES = 20


def seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def twice_over(pages):
    for page in [*pages, *pages]:
        trafilatura.extract(page.document.page.body, include_comments=False)


def mark(client, name, node, text):
    edits = [
        {"edit": "add", "path": [name]},
        {"edit": "map", "path": [name], "text": text, "node": client.page.number_of(node)},
    ]
    client.post(client.here("edit"), {"edits": edits})


def measure(source, marks):
    Path("corpora/site").mkdir(parents=True)
    Path("corpora/site/site.yaml").write_text(f"settings: {{sample_size: {PAGES}}}")
    client = Client("site", str(source))
    client.get(f"api/{client.here('view')}")
    page, pages = client.page, client.editor.pages
    own = [pair for pair in page.peers.units[page.index].leaves if not page.peers.is_template_text(pair[1])]
    chosen = own[:: max(1, len(own) // marks)][:marks]
    refreshes = [seconds(mark, client, f"value_{number}", *pair) for number, pair in enumerate(chosen)]
    twice_over(pages[:1])
    limit = seconds(twice_over, pages)
    print(
        f"{source}: {len(pages)} pages, {len(client.view['columns'])} columns; refresh "
        f"{1000 * median(refreshes):.0f} ms (median of {len(refreshes)}), "
        f"{1000 * max(refreshes):.0f} ms (slowest); trafilatura twice over {1000 * limit:.0f} ms"
    )
    return max(refreshes) < limit


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sources", nargs="*", type=Path, default=[CORPORA / "bookshop"])
    parser.add_argument("--marks", type=int, default=10)
    arguments = parser.parse_args()
    met = []
    for source in [source.resolve() for source in arguments.sources]:
        with TemporaryDirectory() as workspace, chdir(workspace):
            met.append(measure(source, arguments.marks))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
