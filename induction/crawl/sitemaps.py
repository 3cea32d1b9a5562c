"""The addresses in a sitemap or a sitemap index (sitemaps.org), as XML or text, gzipped or not."""

from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import islice

from lxml import etree

from induction.crawl.fetch import Wanted, gunzip
from induction.sources.streams import GZIP_MAGIC

# The protocol's own limits.
SITEMAP = Wanted(50 * 2**20, cut_short=True)
MAX_ADDRESSES = 50_000


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str]
    sitemaps: list[str]


def read_sitemap(body: bytes) -> Sitemap:
    """What can be read of `body`; nothing, if it is no sitemap."""
    if body.startswith(GZIP_MAGIC):
        body = gunzip(body, SITEMAP.max_bytes)
    body = body.removeprefix(BOM_UTF8).lstrip()
    if not body.startswith(b"<"):
        lines = (line.decode(errors="replace").strip() for line in islice(BytesIO(body), MAX_ADDRESSES))
        return Sitemap([line for line in lines if line.startswith("http")], [])
    found = Sitemap([], [])
    entries = etree.iterparse(
        BytesIO(body), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False
    )
    with suppress(etree.XMLSyntaxError):
        for _, entry in islice(entries, MAX_ADDRESSES):
            if address := entry.findtext("{*}loc", "").strip():
                (found.pages if str(entry.tag).endswith("url") else found.sitemaps).append(address)
            entry.clear()
    return found
