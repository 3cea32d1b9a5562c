"""Which site of a workspace a page belongs to, by its host."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from induction.page.links import host_in
from induction.page.model import Page, UnreadablePageError
from induction.page.parse import parse
from induction.sources.read import read_pages
from induction.sources.tally import Tally
from induction.store.workspace import Site
from induction.wrapper.model import Wrapper


class Routes:
    """A site's `hosts` setting outranks its name, which outranks the hosts that it was induced from."""

    def __init__(self, wrappers: Iterable[Wrapper], workspace: Path) -> None:
        listed: dict[str | None, list[str]] = {}
        named: dict[str | None, list[str]] = {}
        sampled: dict[str | None, list[str]] = {}
        for wrapper in wrappers:
            hosts = Site(wrapper.site, workspace).config().hosts
            for claims, claimed in ((listed, hosts), (named, [wrapper.site]), (sampled, wrapper.hosts)):
                for host in set(map(host_named, claimed)):
                    claims.setdefault(host, []).append(wrapper.site)
        self._sites = sampled | named | listed

    def sites(self, host: str) -> list[str]:
        """The sites with the best claim; if there are none, those of the host with or without `www.`."""
        twin = host.removeprefix("www.") if host.startswith("www.") else f"www.{host}"
        return self._sites.get(host) or self._sites.get(twin, [])


def site_pages(site: Site, sources: Sequence[str], tally: Tally) -> Iterator[Page]:
    """The site's pages in `sources`, which are by default its own."""
    pages = read_pages(sources or site.sources(), tally)
    if sources or not site.reads_crawl:
        return of_listed_hosts(site, tally, pages)
    return _routed_to(site, tally, pages)


def of_listed_hosts(site: Site, tally: Tally, pages: Iterable[Page]) -> Iterator[Page]:
    """The pages, less those of hosts that the site's site.yaml does not list, if it lists any."""
    hosts = set(map(host_named, site.config().hosts))
    for page in pages:
        host = host_of(page) if hosts else None
        if host and host not in hosts:
            tally.skip("from another host")
        else:
            yield page


def _routed_to(site: Site, tally: Tally, pages: Iterable[Page]) -> Iterator[Page]:
    routes = Routes([site.store.load()], site.workspace)
    for page in pages:
        if routes.sites(host_of(page) or ""):
            yield page
        else:
            tally.skip("from another host")


def host_of(page: Page) -> str | None:
    """By the address that the archive recorded, else by the one that the page declares."""
    try:
        return host_in(page.url or parse(page, only_links=True).url or "")
    except UnreadablePageError:
        return None


def host_named(name: str) -> str | None:
    """The host that a user typed, alone or as a URL."""
    return host_in(name if "//" in name else f"//{name}")
