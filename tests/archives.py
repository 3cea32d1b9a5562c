"""Small archives, written byte by byte so that tests can also write them wrong."""

import gzip
import io
import tarfile
import zipfile

from induction.sources.read import read_pages
from induction.sources.tally import Tally

DATE = "2024-05-06T07:08:09Z"


def html(number):
    return f"<html><body><p>Page number {number}, café.</p></body></html>".encode()


def record(block, url="https://a.example/", kind="response", *extra, date=DATE):
    lines = ["WARC/1.1", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", f"WARC-Date: {date}", *extra]
    return "\r\n".join([*lines, f"Content-Length: {len(block)}", "", ""]).encode() + block + b"\r\n\r\n"


def http(body, *headers, status=200, content_type="text/html"):
    lines = [f"HTTP/1.1 {status} X", *([f"Content-Type: {content_type}"] if content_type else []), *headers]
    return "\r\n".join([*lines, "", ""]).encode() + body


def page_records(count):
    return [record(http(html(n)), f"https://a.example/{n}") for n in range(count)]


def sample_records(samples):
    return [record(http(sample.html.encode()), sample.url) for sample in samples]


def by_record(records):
    return b"".join(gzip.compress(one, mtime=0) for one in records)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return str(path)


def read(*sources):
    """The pages and the tally."""
    tally = Tally()
    return list(read_pages(list(map(str, sources)), tally)), tally


def bodies(pages):
    return [page.body for page in pages]
