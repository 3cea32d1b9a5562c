"""Every page of the given sources, in order."""

import gzip
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from induction.errors import InductionError
from induction.page.model import Page
from induction.sources.tally import Tally

_MARKUP = re.compile(rb"<(?:!doctype html|html|head|body|div|p)\b", re.IGNORECASE)


def read_pages(sources: Sequence[str], tally: Tally | None = None) -> Iterator[Page]:
    """What is not a page is counted in `tally`. A page that cannot be read has a `problem`."""
    tally = tally or Tally()
    for source in map(Path, sources):
        if not source.exists():
            raise InductionError(f"{source}: no such file or folder. Check the path.")
        for path in _files(source):
            name = path.name.lower().removesuffix(".gz")
            if name.endswith((".warc", ".arc")):
                yield from _warc_pages(path, tally)
                continue
            body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            other = name.endswith((".yaml", ".json", ".jsonl", ".csv", ".sqlite", ".js", ".css"))
            if name.endswith((".html", ".htm")) or (not other and _MARKUP.search(body[:1024])):
                yield Page(body, str(path))
            else:
                tally.skipped["not HTML"] += 1


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith(".") and not child.name.endswith("_files"):
            yield from _files(child)


def _warc_pages(path: Path, tally: Tally) -> Iterator[Page]:
    from warcio.archiveiterator import ArchiveIterator

    with path.open("rb") as stream:
        records = ArchiveIterator(stream, arc2warc=True)
        for record in records:
            http, header = record.http_headers, record.rec_headers.get_header
            if record.rec_type != "response" or not http:
                continue
            content_type = http.get_header("Content-Type", "")
            if http.get_statuscode() != "200":
                tally.skipped["error status"] += 1
            elif "html" not in content_type:
                tally.skipped["not HTML"] += 1
            else:
                body = record.content_stream().read()
                offset = records.get_record_offset()
                url = header("WARC-Target-URI")
                yield Page(body, str(path), url, content_type, offset, header("WARC-Date"))
