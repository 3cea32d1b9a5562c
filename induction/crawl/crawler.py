"""The loop: one request in flight for each host that is ready, and one transaction for each answer."""

import asyncio
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from induction.crawl.archive import Archive
from induction.crawl.fetch import PAGE, Fetcher, FetchError, Response, user_agent
from induction.crawl.hosts import Host, HostClosedError
from induction.crawl.plan import Plan
from induction.crawl.sitemaps import SITEMAP
from induction.crawl.state import Database, Entry
from induction.crawl.strategies import Strategy
from induction.crawl.urls import host_of
from induction.crawl.visits import COPY, RECHECK, Links, Navigation, Visits
from induction.redaction import without_secrets
from induction.store.workspace import Site

# Each response in flight can hold a whole page of the largest size.
MAX_HOSTS_AT_ONCE = 8
# With a topic, a host waits while its best link is worth less than this share of another host's.
_WORTH_A_TURN = 0.25
# This many requests in a row without a page mean that the site has turned the crawler away.
MAX_FRUITLESS = 500


class Stop(Enum):
    FULL = "it has as many pages as were asked for (--max-pages)"
    NO_LINKS = "no link is left to follow"
    OFF_TOPIC = "the links that are left lie too far from the topic"
    HOSTS_CLOSED = "the links that are left are on hosts that take no requests now"
    TIME = "its time is up (--max-minutes)"
    FRUITLESS = f"{MAX_FRUITLESS} requests in a row gave no page"
    INTERRUPTED = "it was interrupted"


@dataclass(frozen=True, slots=True)
class Progress:
    pages: int
    new_pages: int
    on_topic: int
    """Of the new pages."""
    errors: int


class Crawler:
    def __init__(
        self,
        site: Site,
        plan: Plan,
        database: Database,
        archive: Archive,
        strategy: Strategy,
        fetcher: Fetcher | None = None,
    ) -> None:
        self.links = Links(database, plan, strategy)
        self.links.start(plan.seed_urls, archive.forget_deleted())
        is_guided = plan.strategy_name == "concept"
        navigation = Navigation(site, archive, host_of(plan.seed_urls[0])) if is_guided else None
        self.visits = Visits(self.links, archive, strategy, plan.topic, navigation)
        self._closed_hosts: dict[str, str] = {}
        self._failed_seeds: dict[str, str] = {}
        self._plan = plan
        self._db = database
        self._archive = archive
        self._fetcher = fetcher or Fetcher(user_agent(plan.contact), plan.timeout)
        self._hosts: dict[str, Host] = {}
        self._in_flight: dict[asyncio.Task[Response], Entry] = {}
        self._errors = self._fruitless = 0
        database.commit()

    async def run(self, max_pages: int, on_answer: Callable[[Progress], None] = lambda _: None) -> Stop:
        """Fetch until the archive holds `max_pages` and no recheck is waiting."""
        deadline = time.monotonic() + 60 * (self._plan.max_minutes or math.inf)
        try:
            while self._fruitless < MAX_FRUITLESS:
                if (time_left := deadline - time.monotonic()) <= 0:
                    return Stop.TIME
                wait = self._start_requests(max_pages)
                if wait is None and not self._in_flight:
                    return self._why_idle(max_pages)
                for task in await self._answers(min(time_left, wait or math.inf)):
                    self._handle_answer(self._in_flight.pop(task), task)
                    on_answer(self._progress())
            return Stop.FRUITLESS
        finally:
            for task, entry in self._in_flight.items():
                task.cancel()
                self._save_wait(host_of(entry.url))
            await asyncio.gather(*self._in_flight, return_exceptions=True)

    def warnings(self) -> list[str]:
        """What this run met that needs a person."""
        found = [f"The seed {url} gave no page: {cause}." for url, cause in self._failed_seeds.items()]
        found += (f"{host} was left for a later run: {cause}." for host, cause in self._closed_hosts.items())
        if self._fruitless >= MAX_FRUITLESS:
            found.append(f"{Stop.FRUITLESS.value}. See whether the site has turned the crawler away.")
        return list(map(without_secrets, found))

    def _start_requests(self, max_pages: int) -> float | None:
        """Gives the seconds until a resting host is ready, if one has a link that is wanted."""
        busy = {host_of(entry.url) for entry in self._in_flight.values()}
        waits = []
        for name, priority in self._wanted_hosts():
            is_full = self._archive.count + len(self._in_flight) >= max_pages and priority < RECHECK
            if is_full or len(self._in_flight) >= MAX_HOSTS_AT_ONCE:
                break
            if name in busy:
                continue
            if wait := self._host(name).wait:
                waits.append(wait)
            else:
                (entry,) = self.links.frontier.best(name)
                self._in_flight[asyncio.create_task(self._request(entry))] = entry
        return min(waits, default=None)

    def _wanted_hosts(self) -> list[tuple[str, float]]:
        """The hosts to ask, each with the priority of its best link, best first."""
        wanted = []
        for name, best in self.links.frontier.heads().items():
            if name not in self._closed_hosts and name in self.links.scope:
                wanted.append((name, best))
        wanted.sort(key=lambda head: -head[1])
        if self._plan.strategy_name in ("best", "concept"):
            for name, best in wanted:
                # Neither a seed or a sitemap, nor a host that is backing off, holds up another host.
                if best <= 1 and self._host(name).wait <= self._plan.delay:
                    return [head for head in wanted if head[1] >= _WORTH_A_TURN * best]
        return wanted

    async def _request(self, entry: Entry) -> Response:
        wanted = SITEMAP if entry.is_sitemap else PAGE
        conditions = self._archive.conditions(entry.url)
        host = self._host(host_of(entry.url))
        return await host.get(entry.address, wanted, private_ok=entry.private_ok, headers=conditions)

    async def _answers(self, timeout: float) -> set[asyncio.Task[Response]]:
        """The requests that end first; none, if the time runs out."""
        if not self._in_flight:
            await asyncio.sleep(timeout)
            return set()
        done, _ = await asyncio.wait(self._in_flight, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        return done

    def _handle_answer(self, entry: Entry, answer: asyncio.Task[Response]) -> None:
        name = host_of(entry.url)
        pages_before = self.visits.outcomes.total()
        with self._db:
            try:
                self.visits.take(entry, answer.result())
            except HostClosedError as error:
                self._closed_hosts[name] = str(error)
            except FetchError as error:
                self._fail(entry, error)
            for sitemap in self._host(name).take_sitemaps():
                self.links.offer_sitemap(*sitemap)
            self._save_wait(name)
        self._fruitless = 0 if self.visits.outcomes.total() > pages_before else self._fruitless + 1
        if self._archive.is_due:
            self._archive.seal()

    def _fail(self, entry: Entry, error: FetchError) -> None:
        is_error = error.outcome != "skipped"
        # A sitemap that may not be read is often only the crawler's own guess at one.
        problem = error.kind if is_error or not entry.is_sitemap else None
        self.links.frontier.close(entry, error.outcome, problem)
        self._errors += is_error
        if entry.is_seed and error.kind != COPY:
            self._failed_seeds[entry.url] = str(error)

    def _why_idle(self, max_pages: int) -> Stop:
        if self._archive.count >= max_pages:
            return Stop.FULL
        if self._closed_hosts:
            return Stop.HOSTS_CLOSED
        return Stop.OFF_TOPIC if self.links.frontier.has_parked() else Stop.NO_LINKS

    def _host(self, name: str) -> Host:
        if name not in self._hosts:
            not_before = self._db.note(f"rest {name}", float) or 0
            self._hosts[name] = Host(self._fetcher, self._plan.delay, not_before)
        return self._hosts[name]

    def _save_wait(self, name: str) -> None:
        """The wait that a host is owed binds the next run too."""
        self._db.keep_note(f"rest {name}", self._host(name).not_before)

    def _progress(self) -> Progress:
        return Progress(self._archive.count, self.visits.outcomes["new"], self.visits.on_topic, self._errors)
