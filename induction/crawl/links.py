"""Which links join the frontier, and in what order they wait there."""

from collections.abc import Iterable

from msgspec.structs import replace

from induction.crawl.fetch import FetchError, Response
from induction.crawl.plan import Plan
from induction.crawl.state import Database, Entry, Frontier, LinkEvidence, combined, entry_for
from induction.crawl.strategies import Strategy
from induction.crawl.urls import (
    CrawlScope,
    could_be_page,
    host_of,
    key_of,
    looks_endless,
    normalise,
    url_pattern,
)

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


class Links:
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
