"""Taking in what a crawl fetches: keeping each page, learning from it, and offering its links."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from induction.crawl.archive import Archive
from induction.crawl.fetch import FetchError, Response
from induction.crawl.links import Links
from induction.crawl.reading import VisitedPage, forbids_following
from induction.crawl.sitemaps import read_sitemap
from induction.crawl.state import Entry, LinkEvidence
from induction.crawl.strategies import Strategy
from induction.crawl.topic import ON_TOPIC, Graph, Scorer
from induction.crawl.urls import host_of, key_of, normalise
from induction.errors import InductionError
from induction.learn.induce import induce
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.store.versions import WrapperStore
from induction.store.workspace import Site
from induction.wrapper.model import Wrapper

# A noise set has settled by this many pages, and a default crawl has most of its budget left.
ENOUGH_PAGES = 20

COPY = "copy of another page"
_GONE = (404, 410)
_MOVED = (301, 308)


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
