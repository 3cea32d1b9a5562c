"""Politeness towards one host: robots.txt as RFC 9309 has it, delays, Retry-After and backoff."""

import asyncio
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from induction.crawl.fetch import BodyLimits, Fetcher, FetchError, Response
from induction.crawl.robots import Robots
from induction.crawl.urls import normalise
from induction.page.links import absolute_url

# The least that RFC 9309 has a crawler read, follow and remember for.
_ROBOTS = BodyLimits(512 * 2**10, cut_short=True)
_ROBOTS_REDIRECTS = 5
_ROBOTS_LIFETIME = 24 * 3600

# A passing failure is tried again after 1 s and after 2 s more; the next run tries it too.
ATTEMPTS = 3
FIRST_BACKOFF = 1.0
# This many addresses in a row that fail every attempt mean that the host is down.
MAX_FAILURES_IN_A_ROW = 4
# A host that asks for a longer wait, in seconds, is left for a later run.
MAX_WAIT = 600
# A wait is stored, so a mistyped Retry-After would otherwise shut a host out for good.
_LONGEST_REST = 7 * 24 * 3600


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
        return await self._persist(url, wanted, private_ok, headers)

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
            self._rest(self._delay)
            named = rules.sitemaps or ["/sitemap.xml"]
            self._sitemaps += ((absolute_url(origin, sitemap), response.is_private) for sitemap in named)
        return self._robots[origin][0]

    async def _get_robots(self, url: str, private_ok: bool) -> Response:
        """A missing file (4xx, endless redirects) allows everything; an unreachable one (5xx), nothing."""
        for hop in range(_ROBOTS_REDIRECTS + 1):
            try:
                response = await self._persist(url, _ROBOTS, private_ok, {})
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

    async def _persist(
        self, url: str, wanted: BodyLimits, private_ok: bool, headers: Mapping[str, str]
    ) -> Response:
        attempt = 0
        while True:
            await self._take_turn()
            try:
                response = await self._fetcher.get(url, wanted, private_ok=private_ok, headers=headers)
            except FetchError as error:
                may_pass = error.outcome == "postponed"
                self._rest(max(self._delay, error.wait, FIRST_BACKOFF * 2**attempt if may_pass else 0))
                attempt += 1
                if not may_pass or attempt == ATTEMPTS:
                    self._failures += may_pass
                    raise
            else:
                self._rest(self._delay)
                self._failures = 0
                return response

    async def _take_turn(self) -> None:
        wait = self.not_before - time.time()
        if wait > self._max_wait:
            raise HostClosedError(f"it asks for a wait of {wait:.0f} s, over the limit of {MAX_WAIT} s")
        await asyncio.sleep(max(0, wait))

    def _rest(self, seconds: float) -> None:
        self.not_before = max(self.not_before, time.time() + min(seconds, _LONGEST_REST))
