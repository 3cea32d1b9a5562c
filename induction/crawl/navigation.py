"""Each host's navigation, from a wrapper that is induced once the host has yielded enough pages."""

import re
from itertools import islice

from induction.crawl.archive import Archive
from induction.errors import InductionError
from induction.learn.induce import induce
from induction.store.versions import WrapperStore
from induction.store.workspace import Site
from induction.wrapper.model import Wrapper

# A noise set has settled by this many pages, and a default crawl has most of its budget left.
ENOUGH_PAGES = 20


class Navigation:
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
        if (
            host.removeprefix("www.") == self._main_host.removeprefix("www.")
            and not self._site.store.versions()
        ):
            self._site.store.save(wrapper)
        return self._store(host).save(wrapper)

    def _store(self, host: str) -> WrapperStore:
        return WrapperStore(self._site.store.folder / "hosts" / re.sub(r"[^\w.-]|^\.", "_", host))
