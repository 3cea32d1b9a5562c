"""The addresses in a sitemap (sitemaps.org): XML, an index, an RSS or Atom feed or text, gzipped or not."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import islice

from lxml import etree

from induction.crawl.fetch import BodyLimits, gunzip
from induction.page.links import absolute_url
from induction.page.model import Element
from induction.sources.compression import GZIP_MAGIC

# The protocol's own limits.
SITEMAP = BodyLimits(50 * 2**20, cut_short=True)
MAX_ADDRESSES = 50_000

_ENTRY_TAGS = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
_LINE = re.compile(rb"[^\r\n]+")


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str]
    sitemaps: list[str]


def read_sitemap(body: bytes, url: str = "") -> Sitemap:
    """What can be read of `body`, which came from `url`; nothing, if it is no sitemap."""
    if body.startswith(GZIP_MAGIC):
        body = gunzip(body, SITEMAP.max_bytes)
    body = body.removeprefix(BOM_UTF8).lstrip()
    return _read_xml(body, url) if body.startswith(b"<") else _read_text(body)


def _read_text(body: bytes) -> Sitemap:
    pages = []
    for line in islice(_LINE.finditer(body), MAX_ADDRESSES):
        address = line[0].decode(errors="replace").strip()
        if address.lower().startswith("http"):
            pages.append(address)
    return Sitemap(pages, [])


def _read_xml(body: bytes, url: str) -> Sitemap:
    found = Sitemap([], [])
    entries = etree.iterparse(BytesIO(body), tag=_ENTRY_TAGS, recover=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):
        for _, entry in islice(entries, MAX_ADDRESSES):
            kind = str(entry.tag).rpartition("}")[2]
            if kind == "item":
                address = _rss_address(entry)
            elif kind == "entry":
                address = _atom_address(entry)
            else:
                address = entry.findtext("{*}loc", "").strip()
            if address:
                (found.sitemaps if kind == "sitemap" else found.pages).append(absolute_url(url, address))
            entry.clear()
    return found


def _rss_address(item: Element) -> str:
    # An Atom link, which has no text, may stand before RSS's own.
    for link in item.iterfind("{*}link"):
        if address := (link.text or "").strip():
            return address
    guid = item.find("{*}guid")
    if guid is None or guid.get("isPermaLink", "true").lower() != "true":
        return ""
    # Feeds also leave the attribute off an id that is no address.
    address = (guid.text or "").strip()
    return address if address.lower().startswith("http") else ""


def _atom_address(entry: Element) -> str:
    """Other links lead to comments, downloads or the entry as data."""
    for link in entry.iterfind("{*}link"):
        is_page = link.get("rel", "alternate") == "alternate" and "html" in link.get("type", "html")
        if is_page and (address := link.get("href", "").strip()):
            return absolute_url(link.base or "", address)
    return ""
