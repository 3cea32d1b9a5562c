"""One key for each address, the pattern that it follows, and the signs of a link trap.

as found        HTTP://Shop.example/books/12?sort=a&page=2&utm_source=x#top
`normalise`     http://shop.example/books/12?sort=a&page=2        is what is asked for
`url_key`       http://shop.example/books/12?page=2&sort=a        is what the crawl knows it by
`url_pattern`   shop.example/books/9?page&sort                    is what its kind of page shares
"""

import re
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from urllib.parse import quote, urlsplit

import httpx
from w3lib.url import safe_url_string

# Real pages stay far below these; addresses that grow with each link followed soon pass them.
MAX_URL_LENGTH = 2000
MAX_PATH_DEPTH = 16
MAX_SEGMENT_REPEATS = 3
MAX_PARAMETERS = 12

_TRACKING = re.compile(r"utm_\w+|gclid|fbclid|msclkid|mc_[ce]id", re.IGNORECASE)
# `sid` and `s` also number stories and hold searches, so they go only when the value looks like a token.
_SESSION = re.compile(
    r"(?:phpsessid|jsessionid|aspsessionid\w*|sess_?id|cfid|cftoken|oscsid|zenid)=.*"
    r"|(?:s|sid|session|session_?id)=(?=.*\d)(?=.*[a-z])[\da-z]{16,}",
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";jsessionid=[^/;]*|/\(S\(\w{24}\)\)", re.IGNORECASE)
# Not after a stray `%`, which decoding would turn into a new escape.
_ESCAPE = re.compile("(?<!%)(?<!%[0-9a-f])%[0-9a-f]{2}", re.IGNORECASE)
_UNRESERVED = re.compile("[A-Za-z0-9_~-]")
_CONTROLS_AND_SPACE = "".join(map(chr, range(33)))
_SAFE_IN_QUERY = "!$%&'()*+,/:;=?@[\\]^`{|}"
# Stored crawls hold keys that are spelled this way.
_SAFE_IN_KEY = "!$%&()*+,/:;=?@"
_NOT_A_PAGE = re.compile(
    r"\.(?:7z|apk|avi|avif|bmp|bz2|css|csv|deb|dmg|docx?|epub|exe|flac|gif|gz|ico|iso|jpe?g|m4a|mkv|mov"
    r"|mp[34]|msi|ogg|pdf|png|pptx?|rar|rpm|rss|svg|tar|tgz|tiff?|ttf|wav|web[mp]|whl|woff2?|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
_SECTION_NAME = re.compile(r"[a-z]{1,16}(?:[-_][a-z]{1,16})?", re.IGNORECASE)


@lru_cache(maxsize=16384)
def normalise(url: str) -> str | None:
    """The address to ask for, less its fragment, session id and tracking; None unless plain HTTP or HTTPS.

    The rest of the query stays as it is written, since robots.txt and the server may go by that.
    """
    url = url.partition("#")[0].strip(_CONTROLS_AND_SPACE)
    try:
        parsed = httpx.URL(safe_url_string(url))
        host, port = parsed.host, parsed.port or 0
        query = quote(urlsplit(url).query, safe=_SAFE_IN_QUERY)
    except (httpx.InvalidURL, ValueError):
        return None
    if parsed.scheme not in ("http", "https") or not host or parsed.userinfo or not 0 <= port < 2**16:
        return None
    path = _ESCAPE.sub(_plain_escape, parsed.raw_path.decode().partition("?")[0])
    path = _PATH_SESSION.sub("", path) or "/"
    query = "&".join(pair for pair in query.split("&") if not _is_incidental(pair))
    start = f"{parsed.scheme}://{parsed.netloc.decode()}{path}"
    return f"{start}?{query}" if query else start


@lru_cache(maxsize=16384)
def url_key(address: str) -> str:
    """What the crawl knows a normalised address by: the same for every spelling of its query."""
    start, _, query = address.partition("?")
    query = _ESCAPE.sub(_plain_escape, quote(query, safe=_SAFE_IN_KEY))
    # Sorted by name alone, because the order of one name's values can matter.
    query = "&".join(sorted(filter(None, query.split("&")), key=_parameter_name))
    return f"{start}?{query}" if query else start


def key_of(url: str) -> str | None:
    """The key of any address that can be crawled."""
    address = normalise(url)
    return url_key(address) if address else None


def as_sent(url: str) -> str:
    """The address as the server will see it: a redirect's `/a/../b` is asked for as `/b`."""
    try:
        return str(httpx.URL(url))
    except httpx.InvalidURL:
        return url


def host_of(url: str) -> str:
    """The host of a normalised address, with its port unless that is the scheme's own."""
    return url.split("/", 3)[2]


def could_be_page(url: str) -> bool:
    """False for pictures, archives and other downloads."""
    return "?" in url or not _NOT_A_PAGE.search(urlsplit(url).path)


def looks_endless(url: str) -> bool:
    parts = urlsplit(url)
    segments = [segment for segment in parts.path.split("/") if segment]
    repeats = Counter(segment for segment in segments if not segment.isdigit())
    return (
        len(url) > MAX_URL_LENGTH
        or len(segments) > MAX_PATH_DEPTH
        or max(repeats.values(), default=0) > MAX_SEGMENT_REPEATS
        or parts.query.count("&") >= MAX_PARAMETERS
    )


def url_pattern(url: str) -> str:
    """What the addresses of one kind of page share: `/news/2024/a-story?p=2` gives `/news/9/*?p`."""
    parts = urlsplit(url)
    segments = parts.path.rstrip("/").split("/")[1:] or [""]
    shape = [_wildcard(segment) for segment in segments]
    # The first folder is often the name of a section.
    if len(segments) > 1 and _SECTION_NAME.fullmatch(segments[0]):
        shape[0] = segments[0]
    pattern = f"{parts.netloc}/{'/'.join(shape)}"
    names = sorted({_parameter_name(pair) for pair in parts.query.split("&") if pair})
    return f"{pattern}?{'&'.join(names)}" if names else pattern


class CrawlScope:
    """The hosts that a crawl may visit. `www.` makes no difference, and `*` stands for anything."""

    def __init__(self, hosts: Iterable[str]) -> None:
        self._patterns: set[str] = set()
        for host in hosts:
            self.add(host)

    def add(self, host: str) -> None:
        # The bracket of an IPv6 address would open a character class.
        self._patterns.add(host.lower().removeprefix("www.").replace("[", "[[]"))

    def __contains__(self, host: str) -> bool:
        spellings = (host, host.removeprefix("www."))
        return any(fnmatchcase(name, pattern) for name in spellings for pattern in self._patterns)


def _wildcard(segment: str) -> str:
    return "9" if segment.partition(".")[0].isdigit() else "*"


def _parameter_name(pair: str) -> str:
    return pair.partition("=")[0]


def _is_incidental(pair: str) -> bool:
    pair = _ESCAPE.sub(_plain_escape, pair)
    return bool(_TRACKING.fullmatch(_parameter_name(pair)) or _SESSION.fullmatch(pair))


def _plain_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if _UNRESERVED.fullmatch(character) else escape[0].upper()
