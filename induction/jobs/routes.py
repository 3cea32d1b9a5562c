"""Which site of a workspace a host belongs to."""

from collections.abc import Iterable
from pathlib import Path

from induction.sources.hosts import host_named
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
