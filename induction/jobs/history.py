"""Listing the stored versions."""

from dataclasses import dataclass
from pathlib import Path

from induction.errors import InductionError
from induction.store.workspace import Site, sites_with_wrappers


@dataclass(frozen=True, slots=True)
class VersionEntry:
    site: str
    version: int
    is_current: bool
    is_pinned: bool
    created: str
    origin: str
    """How the version was made, or `damaged` if its file cannot be read."""
    templates: tuple[str, ...]


def history(site: str | None = None, workspace: Path = Path()) -> list[VersionEntry]:
    """All of one site's versions, or the current version of every site."""
    if site is None:
        current = [(place, place.store.current_version()) for place in sites_with_wrappers(workspace)]
        return [_entry(place, version) for place, version in current if version]
    place = Site(site, workspace)
    return [_entry(place, version) for version in place.store.versions() or [place.store.load().version]]


def _entry(site: Site, version: int) -> VersionEntry:
    is_current = version == site.store.current_version()
    is_pinned = is_current and site.store.is_pinned()
    try:
        wrapper = site.store.load(version)
    except InductionError:
        return VersionEntry(site.name, version, is_current, is_pinned, "", "damaged", ())
    names = tuple(dict.fromkeys(template.name for template in wrapper.templates))
    origin = wrapper.provenance.origin
    return VersionEntry(site.name, version, is_current, is_pinned, wrapper.provenance.created, origin, names)
