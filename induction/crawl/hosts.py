"""Politeness towards one host: robots.txt as RFC 9309 has it, delays, Retry-After and backoff."""

import asyncio
import re
import time
from collections.abc import Mapping
from urllib.parse import quote, unquote, urlsplit

from protego import Protego

from induction.crawl.fetch import ROBOT_NAME, BodyLimits, Fetcher, FetchError, Response
from induction.crawl.urls import as_sent, normalise
from induction.page.links import absolute_url

# The least that RFC 9309 has a crawler read, follow and remember for.
_ROBOTS = BodyLimits(512 * 2**10, cut_short=True)
_ROBOTS_REDIRECTS = 5
_ROBOTS_LIFETIME = 24 * 3600

# A transient failure is tried again after 1 s and after 2 s more; the next run tries it too.
ATTEMPTS = 3
FIRST_BACKOFF = 1.0
# This many addresses in a row that fail every attempt mean that the host is down.
MAX_FAILURES_IN_A_ROW = 4
# A host that asks for a longer wait, in seconds, is left for a later run.
MAX_WAIT = 600
# A wait is stored, so a mistyped Retry-After would otherwise shut a host out for good.
_LONGEST_WAIT = 7 * 24 * 3600

_AGENT_LINE = re.compile(r"[ \t]*user-agent[ \t]*:[ \t]*([a-z_-]+)", re.IGNORECASE)
_RULE_LINE = re.compile(r"[ \t]*(?:dis)?allow\b", re.IGNORECASE)
_HIGH_ESCAPES = re.compile("(?:%[89a-f][0-9a-f])+", re.IGNORECASE)
# How Python keeps the bytes that are not UTF-8.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Robots:
    """One robots.txt. Protego matches its rules, once what it reads unlike RFC 9309 is respelled."""

    def __init__(self, body: bytes) -> None:
        lines = []
        for line in re.split("[\r\n]+", body.decode("utf-8-sig", "surrogateescape")):
            lines += _respelled(line)
        self._rules = Protego.parse("\n".join(lines))
        self.delay = self._rules.crawl_delay(ROBOT_NAME) or 0
        self.sitemaps = list(self._rules.sitemaps)

    def allow(self, url: str) -> bool:
        return self._rules.can_fetch(_with_bytes_kept(as_sent(url)), ROBOT_NAME)


class HostClosedError(Exception):
    """The host gets no more requests in this run; the message says why."""


class Host:
    """Takes one request at a time. Times are by the wall clock, because a wait outlives the process."""

    def __init__(self, fetcher: Fetcher, delay: float, not_before: float = 0) -> None:
        self.not_before = not_before
        self._fetcher = fetcher
        self._delay = delay
        self._max_wait = max(MAX_WAIT, delay)
        self._failures = 0
        self._sitemaps: list[tuple[str, bool]] = []
        self._robots: dict[str, tuple[Robots, float]] = {}

    @property
    def wait(self) -> float:
        """Seconds until a visit can start; 0 also when the visit would only close the host."""
        wait = self.not_before - time.time()
        return wait if 0 < wait <= self._max_wait else 0

    async def get(
        self, url: str, wanted: BodyLimits, *, private_ok: bool, headers: Mapping[str, str]
    ) -> Response:
        rules = await self._rules(url, private_ok)
        if not rules.allow(url):
            raise FetchError("forbidden by robots.txt", outcome="skipped")
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            raise HostClosedError(f"{self._failures} addresses in a row failed")
        return await self._get_with_retries(url, wanted, private_ok, headers)

    def take_sitemaps(self) -> list[tuple[str, bool]]:
        """The sitemaps not yet handed over, each with whether a private host named it."""
        found, self._sitemaps = self._sitemaps, []
        return found

    async def _rules(self, url: str, private_ok: bool) -> Robots:
        parts = urlsplit(url)
        origin = f"{parts.scheme}://{parts.netloc}"
        if origin not in self._robots or time.time() > self._robots[origin][1]:
            response = await self._get_robots(f"{origin}/robots.txt", private_ok)
            rules = Robots(response.body)
            self._robots[origin] = (rules, time.time() + _ROBOTS_LIFETIME)
            self._delay = max(self._delay, rules.delay)
            self._wait_for(self._delay)
            for sitemap in rules.sitemaps or ["/sitemap.xml"]:
                self._sitemaps.append((absolute_url(origin, sitemap), response.is_private))
        return self._robots[origin][0]

    async def _get_robots(self, url: str, private_ok: bool) -> Response:
        """A missing file (4xx, endless redirects) allows everything; an unreachable one (5xx), nothing."""
        for hop in range(_ROBOTS_REDIRECTS + 1):
            try:
                response = await self._get_with_retries(url, _ROBOTS, private_ok, {})
            except FetchError as error:
                if error.outcome == "barred" and not hop:
                    raise  # The link is at fault, not the host: another link may be allowed there.
                raise HostClosedError(f"its robots.txt cannot be read: {error}") from error
            if response.status >= 500:
                raise HostClosedError(f"its robots.txt cannot be read: HTTP {response.status}")
            if not (target := normalise(response.redirect or "")):
                break
            url, private_ok = target, response.is_private
        return response

    async def _get_with_retries(
        self, url: str, wanted: BodyLimits, private_ok: bool, headers: Mapping[str, str]
    ) -> Response:
        attempt = 0
        while True:
            await self._take_turn()
            try:
                response = await self._fetcher.get(url, wanted, private_ok=private_ok, headers=headers)
            except FetchError as error:
                is_transient = error.outcome == "postponed"
                self._wait_for(
                    max(self._delay, error.wait, FIRST_BACKOFF * 2**attempt if is_transient else 0)
                )
                attempt += 1
                if not is_transient or attempt == ATTEMPTS:
                    self._failures += is_transient
                    raise
            else:
                self._wait_for(self._delay)
                self._failures = 0
                return response

    async def _take_turn(self) -> None:
        wait = self.not_before - time.time()
        if wait > self._max_wait:
            raise HostClosedError(f"it asks for a wait of {wait:.0f} s, over the limit of {MAX_WAIT} s")
        await asyncio.sleep(max(0, wait))

    def _wait_for(self, seconds: float) -> None:
        self.not_before = max(self.not_before, time.time() + min(seconds, _LONGEST_WAIT))


def _respelled(line: str) -> list[str]:
    if agent := _AGENT_LINE.match(line):
        # A group is ours by its whole product token. Protego takes `in` for us, and `induction/1.0` not.
        return [f"user-agent: {ROBOT_NAME if agent[1].lower() == ROBOT_NAME else 'other'}"]
    line = _STRAY_BYTE.sub(lambda stray: quote(stray[0], errors="surrogateescape"), line)
    if not _RULE_LINE.match(line):
        return [line]
    rule = _with_bytes_kept(line)
    path, mark, query = rule.partition("?")
    # In a query, unlike a path, a slash is the same escaped or not.
    plain = re.sub("%2[Ff]", "/", query)
    if "/" not in plain:
        return [rule]
    return [rule, path + mark + plain, path + mark + plain.replace("/", "%2F")]


def _with_bytes_kept(text: str) -> str:
    """Protego takes all escapes that are not UTF-8 for one and the same, unless they are escaped again."""

    def escaped_again(escapes: re.Match[str]) -> str:
        decoded = unquote(escapes[0], errors="surrogateescape")
        return _STRAY_BYTE.sub(lambda stray: quote(quote(stray[0], errors="surrogateescape")), decoded)

    return _HIGH_ESCAPES.sub(escaped_again, text)
