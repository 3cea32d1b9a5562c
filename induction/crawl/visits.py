"""Taking in what a crawl fetches: keeping each page, learning from it, and queueing its links."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from msgspec.structs import replace

from induction.crawl.archive import Archive
from induction.crawl.fetch import FetchError, Response
from induction.crawl.plan import Plan
from induction.crawl.reading import VisitedPage, forbids_following
from induction.crawl.sitemaps import read_sitemap
from induction.crawl.state import Database, Entry, Frontier, LinkEvidence, combined, entry_for
from induction.crawl.strategies import Strategy
from induction.crawl.topic import ON_TOPIC, Graph, Scorer
from induction.crawl.urls import (
    CrawlScope,
    could_be_page,
    host_of,
    key_of,
    looks_endless,
    normalise,
    url_pattern,
)
from induction.errors import InductionError
from induction.learn.induce import induce
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.store.versions import WrapperStore
from induction.store.workspace import Site
from induction.wrapper.model import Wrapper

# Strategies give priorities from 0 to 1. These go before them all.
RECHECK, _SEED, _REDIRECT, _SITEMAP = 5, 4, 3, 2
# Later sitemaps wait until the links have run out: a large site has thousands, each of 50,000 addresses.
_EARLY_SITEMAPS = 5
# Browsers follow 20; real chains have two or three.
MAX_REDIRECTS = 10
# Barren pages differ from earlier ones only in a few numbers, as the months of an empty calendar do. This
# many of their links are followed, at a falling priority, for each URL pattern.
MAX_BARREN_LINKS = 100
# After each page, the best links and the next few of the rest are weighed again by what it taught.
_REWEIGH_BEST, _REWEIGH_IN_TURN = 30, 60

# A noise set has settled by this many pages, and a default crawl has most of its budget left.
ENOUGH_PAGES = 20

COPY = "copy of another page"
_GONE = (404, 410)
_MOVED = (301, 308)


class Links:
    """Which links join the frontier, and in what order they wait there."""

    def __init__(self, database: Database, plan: Plan, strategy: Strategy) -> None:
        self.frontier = Frontier(database)
        self.scope = CrawlScope(plan.host_patterns)
        self.found = 0
        """How many new addresses of pages this run has queued."""
        self._db = database
        self._strategy = strategy
        self._sitemaps = 0

    def start(self, seeds: Iterable[str], lost: Iterable[str]) -> None:
        """Queue the seeds that have yet to give a page, and the pages whose captures were deleted."""
        for seed in map(entry_for, seeds):
            known = self.frontier.find(seed.url)
            if not known or known[0] != "done":
                self.queue(replace(seed, is_seed=True, private_ok=True))
        for _, entry in filter(None, map(self.frontier.find, lost)):
            self.queue(replace(entry, redirects=()))

    def recheck(self, seeds: Iterable[str], captured: Iterable[str]) -> None:
        """Ask again for pages that were fetched before."""
        for _, entry in filter(None, map(self.frontier.find, captured)):
            self.queue(replace(entry, is_recheck=True, redirects=()))
        for seed in map(entry_for, seeds):
            self.queue(replace(seed, is_seed=True, is_recheck=True, private_ok=True))

    def queue(self, entry: Entry) -> None:
        self.frontier.queue(entry, self._priority(entry))

    def offer(self, address: str, evidence: LinkEvidence, source: Response, barren: int = 0) -> None:
        """Take in one sighting of a link to a page."""
        entry = replace(entry_for(address), private_ok=source.is_private, barren=barren, evidence=evidence)
        if host_of(entry.url) not in self.scope or not could_be_page(entry.url):
            return
        state, known = self.frontier.find(entry.url) or (None, entry)
        if state == "queued":
            updated = replace(
                known,
                private_ok=known.private_ok or entry.private_ok,
                barren=min(known.barren, barren),
                evidence=combined(known.evidence, evidence),
            )
            self.queue(updated)
        elif state is None or (state == "barred" and entry.private_ok):
            self._admit(entry)

    def offer_sitemap(self, address: str, private_ok: bool) -> None:
        url = normalise(address)
        if not url or host_of(url) not in self.scope:
            return
        entry = entry_for(url)
        if not self.frontier.find(entry.url):
            evidence = LinkEvidence(rank=self._sitemaps)
            self.queue(replace(entry, is_sitemap=True, private_ok=private_ok, evidence=evidence))
            self._sitemaps += 1

    def follow_redirect(self, entry: Entry, response: Response) -> None:
        """The target takes the entry's place, and waits its turn under its own host's rules."""
        location = (response.redirect or "").partition("#")[0]
        address = normalise(location)
        if not address:
            raise FetchError("redirect to no web address")
        moved = entry_for(address)
        target = moved.url
        chain = entry.redirects or (entry.address,)
        if location in chain or len(chain) > MAX_REDIRECTS:
            raise FetchError("redirect loop")
        if entry.is_seed:
            self.scope.add(host_of(target))
        elif host_of(target) not in self.scope:
            raise FetchError("redirect to another host", outcome="skipped")
        known = self.frontier.find(target)
        is_in_chain = target in map(key_of, chain)
        # A seed stays open to the next run, which finds out again where its site is.
        self.frontier.close(entry, "skipped" if entry.is_seed else "done")
        if is_in_chain or not known or known[0] != "done" or entry.is_seed:
            entry = replace(entry, url=target, written=moved.written)
            self.queue(replace(entry, redirects=(*chain, location), private_ok=response.is_private))

    def reweigh(self, host: str) -> None:
        entries = self.frontier.best(host, _REWEIGH_BEST) + self.frontier.in_turn(_REWEIGH_IN_TURN)
        self.frontier.reorder(entries, self._priority)

    def reweigh_all(self) -> None:
        for _ in range(self.frontier.queued_count() // _REWEIGH_IN_TURN + 1):
            self.frontier.reorder(self.frontier.in_turn(_REWEIGH_IN_TURN), self._priority)

    def _admit(self, entry: Entry) -> None:
        if looks_endless(entry.url) or (entry.barren and self._count_barren(entry.url) > MAX_BARREN_LINKS):
            self.frontier.close(entry, "skipped", "link trap")
        else:
            self.found += 1
            self.queue(replace(entry, evidence=replace(entry.evidence, rank=self._strategy.rank(entry.url))))

    def _count_barren(self, url: str) -> int:
        name = f"barren {url_pattern(url)}"
        count = (self._db.note(name, int) or 0) + 1
        self._db.keep_note(name, count)
        return count

    def _priority(self, entry: Entry) -> float:
        if entry.is_recheck:
            return RECHECK
        if entry.is_seed:
            return _SEED
        if entry.redirects:
            return _REDIRECT
        if entry.is_sitemap:
            return _SITEMAP if entry.evidence.rank < _EARLY_SITEMAPS else 0
        return self._strategy.priority(entry) / (1 + entry.barren)


class Navigation:
    """Each host's navigation, from a wrapper that is induced once the host has given enough pages."""

    def __init__(self, site: Site, archive: Archive, main_host: str) -> None:
        self._site = site
        self._archive = archive
        self._main_host = main_host
        self._noise: dict[str, tuple[str, ...]] = {}

    def noise(self, host: str) -> tuple[str, ...]:
        """XPath of what repeats on the host's pages; nothing until that is known."""
        if host not in self._noise and (wrapper := self._store(host).current() or self._induce(host)):
            self._noise[host] = wrapper.noise
        return self._noise.get(host, ())

    def _induce(self, host: str) -> Wrapper | None:
        if self._archive.count_of(host) < ENOUGH_PAGES:
            return None
        pages = list(islice(self._archive.pages_of(host), ENOUGH_PAGES))
        try:
            wrapper = induce(self._site.name, pages, self._site.config().settings).wrapper
        except InductionError:
            self._noise[host] = ()  # No two pages share a template, so there is no navigation to ignore.
            return None
        is_main = host.removeprefix("www.") == self._main_host.removeprefix("www.")
        if is_main and not self._site.store.versions():
            self._site.store.save(wrapper)
        return self._store(host).save(wrapper)

    def _store(self, host: str) -> WrapperStore:
        return WrapperStore(self._site.store.folder / "hosts" / re.sub(r"[^\w.-]|^\.", "_", host))


class Visits:
    """What is done with each response: the page is kept, and its links are offered to the frontier."""

    def __init__(
        self,
        links: Links,
        archive: Archive,
        strategy: Strategy,
        topic: Graph | None,
        navigation: Navigation | None,
    ) -> None:
        self.outcomes: Counter[str] = Counter()
        """This run's pages: new, changed, unchanged or gone."""
        self.on_topic = 0
        self._links = links
        self._archive = archive
        self._strategy = strategy
        self._navigation = navigation
        # Every strategy is measured by the topic as it was given, so that their curves compare.
        self._given_topic = Scorer(topic.given()) if topic else None

    def take(self, entry: Entry, response: Response) -> None:
        """Raises FetchError if the response gives nothing to keep."""
        if entry.url in self._archive and self._has_gone(entry, response):
            self._archive.remove(entry.url)
            self.outcomes["gone"] += 1
        if response.redirect:
            self._links.follow_redirect(entry, response)
            return
        if entry.is_sitemap:
            self._take_sitemap(response)
        elif self._archive.is_current(entry.url, response):
            self.outcomes["unchanged"] += 1
            self._archive.confirm(entry.url, response)
        elif response.status == 200:
            self._take_page(entry, response)
        else:
            raise FetchError(f"HTTP {response.status}")
        self._links.frontier.close(entry)

    def _has_gone(self, entry: Entry, response: Response) -> bool:
        """A 404 is believed only once another page has answered: a broken site gives it for every page."""
        if response.status in _MOVED:
            return key_of(response.redirect or entry.url) != entry.url
        return response.status in _GONE and self.outcomes.total() > self.outcomes["gone"]

    def _take_sitemap(self, response: Response) -> None:
        sitemap = read_sitemap(response.body, response.url)
        for address in sitemap.sitemaps:
            self._links.offer_sitemap(address, response.is_private)
        for url in filter(None, map(normalise, sitemap.pages)):
            self._links.offer(url, LinkEvidence(depth=1), response)

    def _take_page(self, entry: Entry, response: Response) -> None:
        url, is_new = entry.url, entry.url not in self._archive
        noise = self._navigation.noise(host_of(url)) if self._navigation else ()
        with _reading_faults():
            page = _read(url, response, noise)
            digests = page.digests
        if is_new and self._archive.has_copy(url, digests):
            raise FetchError(COPY, outcome="skipped")
        with _reading_faults():
            on_topic = self._given_topic is not None and self._given_topic.page(page.words) >= ON_TOPIC
            sightings = self._strategy.learn(entry, page)
        barren = entry.barren + 1 if self._archive.has_wording(url, digests) else 0
        self._archive.add(url, response, digests, on_topic)
        self.outcomes["new" if is_new else "changed"] += 1
        self.on_topic += on_topic
        for link, evidence in zip(page.links, sightings, strict=True):
            self._links.offer(link.address, evidence, response, barren)
        self._links.reweigh(host_of(url))


def _read(url: str, response: Response, noise: Sequence[str]) -> VisitedPage:
    page = Page(response.body, url, response.url, response.headers.get("content-type"))
    document = parse(page, only_links=True)
    may_follow = not any(map(forbids_following, response.headers.get_list("x-robots-tag")))
    return VisitedPage(url, document, noise, may_follow=may_follow)


@contextmanager
def _reading_faults() -> Iterator[None]:
    """Whatever goes wrong in one page is that page's failure, or it would end every resumed run too."""
    try:
        yield
    except UnreadablePageError as error:
        raise FetchError("unreadable page", str(error)) from error
    except Exception as error:
        raise FetchError(f"{type(error).__name__} while reading the page", str(error)) from error
