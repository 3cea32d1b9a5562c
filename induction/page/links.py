"""Links resolved as a browser resolves them, by the URL standard."""

import re
from urllib.parse import quote, urljoin, urlsplit

from ada_url import join_url, normalize_url

_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Backslashes and dot segments, which other clients send as they are.
_NEEDS_BROWSER = re.compile(r"\\|/\.\.?(?:/|$)")
_OTHER_SCHEME = re.compile(r"(?!https?:|ftp:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)


def absolute_url(base: str, link: str, encoding: str = "utf-8") -> str:
    """`link` resolved against `base`, or as it is when either is malformed.

    `encoding` is the page's. Where the link's own spelling leads to the same address, it is kept:
    `/café` is easier to read and to join on than `/caf%C3%A9`.
    """
    link = _with_query_encoded(link.strip(), encoding)
    try:
        address = join_url(base, link) if base else normalize_url(link)
    except ValueError:
        return _as_spelt(base, link)
    if address.endswith(link):
        return address
    spelt = _as_spelt(base, link)
    try:
        return spelt if normalize_url(spelt) == address and not _NEEDS_BROWSER.search(spelt) else address
    except ValueError:
        return address


def host_in(url: str) -> str | None:
    """In lower case and ASCII, without port or final dot."""
    try:
        host = (urlsplit(url).hostname or "").rstrip(".")
        return (host if host.isascii() else host.encode("idna").decode()) or None
    except ValueError:
        return None


def _as_spelt(base: str, link: str) -> str:
    """Unlike the standard, this takes a base that is itself relative, and escapes nothing."""
    try:
        return urljoin(base, link)
    except ValueError:
        return link


def _with_query_encoded(link: str, encoding: str) -> str:
    """A browser sends a path as UTF-8, but a query in the encoding of the page that holds the link."""
    if link.isascii() or encoding.startswith("utf") or _OTHER_SCHEME.match(link):
        return link
    before_fragment, hash_sign, fragment = link.partition("#")
    path, question_mark, query = before_fragment.partition("?")
    query = _NON_ASCII.sub(lambda run: _percent_encoded(run[0], encoding), query)
    return path + question_mark + query + hash_sign + fragment


def _percent_encoded(text: str, encoding: str) -> str:
    """A character that the encoding lacks is sent as an escaped character reference."""
    return quote(text.encode(encoding, errors="xmlcharrefreplace"), safe="")
