"""What is done with each response: the page is kept, and its links are offered to the frontier."""

from collections import Counter

from induction.crawl.archive import Archive
from induction.crawl.evidence import Evidence
from induction.crawl.fetch import FetchError, Response
from induction.crawl.frontier import Entry
from induction.crawl.graph import ON_TOPIC, Graph, Judge
from induction.crawl.links import Links
from induction.crawl.navigation import Navigation
from induction.crawl.reading import Reading, forbids_following
from induction.crawl.sitemaps import read_sitemap
from induction.crawl.strategies import Strategy
from induction.crawl.urls import host_of, normalise
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse

COPY = "copy of another page"
_GONE = (404, 410)


class Visits:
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
        self.current: set[str] = set()
        """The addresses whose capture this run made or confirmed."""
        self._links = links
        self._archive = archive
        self._strategy = strategy
        self._navigation = navigation
        # Every strategy is measured by the topic as it was given, so that their curves compare.
        self._yardstick = Judge(topic.given()) if topic else None

    def take(self, entry: Entry, response: Response) -> None:
        """Raises FetchError if the response gives nothing to keep."""
        has_moved = response.redirect and normalise(response.redirect) != entry.url
        if (has_moved or response.status in _GONE) and entry.url in self._archive:
            self._archive.remove(entry.url)
            self.outcomes["gone"] += 1
        if response.redirect:
            self._links.follow_redirect(entry, response)
            return
        if entry.is_sitemap:
            self._take_sitemap(response)
        elif self._archive.is_current(entry.url, response):
            self.outcomes["unchanged"] += 1
            self.current.add(entry.url)
        elif response.status == 200:
            self._take_page(entry, response)
        else:
            raise FetchError(f"HTTP {response.status}")
        self._links.frontier.close(entry)

    def _take_sitemap(self, response: Response) -> None:
        sitemap = read_sitemap(response.body)
        for address in sitemap.sitemaps:
            self._links.offer_sitemap(address, response.is_private)
        for url in filter(None, map(normalise, sitemap.pages)):
            self._links.offer(url, Evidence(depth=1), response)

    def _take_page(self, entry: Entry, response: Response) -> None:
        host = host_of(entry.url)
        try:
            document = parse(
                Page(response.body, entry.url, response.url, response.headers.get("content-type"))
            )
        except UnreadablePageError as error:
            raise FetchError("unreadable page", str(error)) from error
        may_follow = not any(map(forbids_following, response.headers.get_list("x-robots-tag")))
        noise = self._navigation.noise(host) if self._navigation else ()
        page = Reading(entry.url, document, noise, may_follow=may_follow)
        is_new = entry.url not in self._archive
        if is_new and self._archive.has_copy(entry.url, page.digests):
            raise FetchError(COPY, outcome="skipped")
        barren = entry.barren + 1 if self._archive.has_wording(entry.url, page.digests) else 0
        on_topic = self._yardstick is not None and self._yardstick.page(page.words) >= ON_TOPIC
        self._archive.add(entry.url, response, page.digests, on_topic)
        self.outcomes["new" if is_new else "changed"] += 1
        self.current.add(entry.url)
        self.on_topic += on_topic
        for link, evidence in zip(page.links, self._strategy.learn(entry, page), strict=True):
            self._links.offer(link.url, evidence, response, barren)
        self._links.reweigh(host)
