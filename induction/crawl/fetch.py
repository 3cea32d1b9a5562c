"""One HTTP request, with limits on its time, its size and the addresses that it may reach.

The host is resolved here and the connection goes to the very address that was checked, so a name that
changes its answer gains nothing. Redirects are the caller's to follow, and no cookie is kept.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from io import BytesIO
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Literal, TypeAlias

import httpx

from induction.page.links import absolute_url
from induction.page.model import MAX_PAGE_BYTES
from induction.sources.compression import decoded
from induction.sources.kinds import is_page_type, media_type
from induction.sources.tally import NOT_HTML

ROBOT_NAME = "induction"
_REDIRECTS = (301, 302, 303, 307, 308)
_TRANSIENT_STATUSES = (408, 429, 500, 502, 503, 504)
# Gateways turn the last 32 bits of these addresses into an IPv4 address.
_NAT64 = ip_network("64:ff9b::/96")

Resolver: TypeAlias = Callable[[str], Awaitable[Sequence[str]]]
Outcome: TypeAlias = Literal["failed", "postponed", "skipped", "barred"]
"""Postponed: the same request may work later. Skipped: by a rule, with nothing amiss. Barred: the address
is private, and only a private host's link may lead there."""


class FetchError(Exception):
    """An address that gave nothing to keep."""

    def __init__(self, kind: str, detail: str = "", *, outcome: Outcome = "failed", wait: float = 0) -> None:
        super().__init__(f"{kind} ({detail})" if detail else kind)
        self.kind = kind
        self.outcome = outcome
        self.wait = wait
        """The seconds that the server asked for in Retry-After."""


@dataclass(frozen=True, slots=True)
class BodyLimits:
    """The kind of body that a request is for."""

    max_bytes: int
    pages_only: bool = False
    cut_short: bool = False
    """Keep the start of a body that is too long, instead of refusing it."""


PAGE = BodyLimits(MAX_PAGE_BYTES, pages_only=True)


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    status: int
    headers: httpx.Headers
    body: bytes
    """Decompressed. Empty unless the status is 200."""
    address: str

    @property
    def is_private(self) -> bool:
        return not is_public(self.address)

    @property
    def redirect(self) -> str | None:
        location = self.headers.get("location") if self.status in _REDIRECTS else None
        return absolute_url(self.url, location) if location else None


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if ip in _NAT64:
        ip = IPv4Address(ip.packed[-4:])
    elif isinstance(ip, IPv6Address):
        ip = ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def user_agent(contact: str | None) -> str:
    about = f"web crawler; +{contact}" if contact else "web crawler"
    return f"{ROBOT_NAME}/{version('induction')} ({about})"


class Fetcher:
    def __init__(
        self,
        agent: str,
        timeout: float,
        resolver: Resolver = resolve,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        self._headers = {"user-agent": agent, "accept": "text/html,*/*;q=0.5", "accept-encoding": "gzip"}
        self._timeout = timeout
        self._resolver = resolver
        # The pool knows a connection by its address alone, and would reuse one host's TLS for another.
        self._transport = transport or httpx.AsyncHTTPTransport(
            limits=httpx.Limits(max_keepalive_connections=0)
        )

    async def get(
        self, url: str, wanted: BodyLimits, *, private_ok: bool, headers: Mapping[str, str] | None = None
    ) -> Response:
        """Raises FetchError for every failure but a lasting HTTP status, such as 404."""
        try:
            async with asyncio.timeout(self._timeout):
                answer, address = await self._send(httpx.URL(url), private_ok, headers or {})
                async with aclosing(answer):
                    if answer.status_code in _TRANSIENT_STATUSES:
                        wait = retry_after(answer.headers.get("retry-after", ""))
                        raise FetchError(f"HTTP {answer.status_code}", outcome="postponed", wait=wait)
                    body = await _read(answer, wanted) if answer.status_code == 200 else b""
        except TimeoutError as error:
            raise FetchError("timed out", f"after {self._timeout:g} s", outcome="postponed") from error
        except (socket.gaierror, UnicodeError) as error:
            raise FetchError("host not found", outcome="postponed") from error
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise FetchError("connection failed", str(error), outcome="postponed") from error
        return Response(url, answer.status_code, answer.headers, body, address)

    async def _send(
        self, url: httpx.URL, private_ok: bool, headers: Mapping[str, str]
    ) -> tuple[httpx.Response, str]:
        host = url.raw_host.decode()
        addresses = list(await self._resolver(host))
        if not private_ok and not all(map(is_public, addresses)):
            raise FetchError("link to a private address", outcome="barred")
        while True:
            address = addresses.pop(0)
            request = httpx.Request(
                "GET",
                url.copy_with(host=address),
                headers={"host": url.netloc.decode(), **self._headers, **headers},
                extensions={"sni_hostname": host},
            )
            try:
                return await self._transport.handle_async_request(request), address
            except httpx.ConnectError:
                if not addresses:
                    raise


def retry_after(value: str) -> float:
    """The seconds to wait, from a number or an HTTP date."""
    if value.strip().isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())


async def _read(answer: httpx.Response, wanted: BodyLimits) -> bytes:
    declared = media_type(answer.headers.get("content-type", ""))
    if wanted.pages_only and declared and not is_page_type(declared):
        raise FetchError(NOT_HTML, declared, outcome="skipped")
    encoding = answer.headers.get("content-encoding", "").strip().lower()
    if encoding in ("br", "zstd", "deflate", "compress"):
        raise FetchError("unrequested encoding", encoding)
    raw = bytearray()
    # Raw, because httpx decompresses with no bound.
    async for chunk in answer.aiter_raw():
        raw += chunk
        if len(raw) > wanted.max_bytes:
            break
    body = gunzip(bytes(raw), wanted.max_bytes + 1) if "gzip" in encoding else bytes(raw)
    if len(body) > wanted.max_bytes and not wanted.cut_short:
        raise FetchError("too large", f"over {wanted.max_bytes >> 20} MB")
    return body[: wanted.max_bytes]


def gunzip(data: bytes, limit: int) -> bytes:
    """At most `limit` bytes of what `data` holds."""
    stream = decoded(BytesIO(data), "gzip")
    plain = stream.read(limit)
    if data and stream.failure:
        raise FetchError("damaged gzip")
    return plain
