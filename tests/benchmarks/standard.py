"""Which words of real pages are lost or glued, against a parser that follows the HTML standard.

python -m tests.benchmarks.standard FOLDER...
"""

import sys
from pathlib import Path

from induction.page.decoding import to_utf8
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from tests.oracle import lost_or_glued, standard_body


def main(folders):
    compared = faulty = 0
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.htm*")):
        page = Page(path.read_bytes(), str(path))
        try:
            ours = parse(page, only_links=True).body
        except UnreadablePageError:
            continue
        standard = standard_body(to_utf8(page)[1].decode())
        if standard is None:
            continue
        compared += 1
        if words := lost_or_glued(ours, standard):
            faulty += 1
            print(f"{path}: {len(words)} words, such as {words[:3]}")
    print(f"{faulty} of {compared} pages lose or glue a word")


if __name__ == "__main__":
    main(sys.argv[1:])
