"""A site's optional `site.yaml`."""

from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from induction import yamlfile
from induction.wrapper.base import Stored
from induction.wrapper.checks import Check
from induction.wrapper.model import Settings

_LISTS = frozenset({"hosts", "sources", "seeds", "without", "allowed"})


class CrawlSection(Stored, frozen=True):
    """How `nightly` refreshes the site's sample."""

    seeds: tuple[str, ...]
    max_pages: Annotated[int, Meta(ge=1)] = 100
    delay: Annotated[float, Meta(ge=0)] = 1.0


class SiteFile(Stored, frozen=True):
    hosts: tuple[str, ...] = ()
    """The site's hosts. Archived pages of other hosts are not learned from."""
    sources: tuple[str, ...] = ()
    """Where the pages are, relative to the site's folder; by default the folder itself."""
    schema: str = ""
    """A built-in schema's name, or a file, relative to the site's folder."""
    settings: Settings = Settings()
    checks: dict[str, Check] = {}
    """By column. They outrank the schema's."""
    crawl: CrawlSection | None = None


def read_site_file(path: Path) -> SiteFile:
    return yamlfile.convert(_as_meant(yamlfile.read_data(path) or {}), SiteFile, path)


def _as_meant(data: Any) -> Any:
    """Keys may be spelt as flags are, an empty one has its default, and one value may stand for a list."""
    if not isinstance(data, dict):
        return data
    spelt = {key.lower().replace("-", "_"): value for key, value in data.items()}
    if len(spelt) < len(data):
        return data
    meant: dict[str, Any] = {}
    for key, value in spelt.items():
        if key == "checks" and isinstance(value, dict):
            # These keys are the user's own names of columns.
            meant[key] = {column: _as_meant(check or {}) for column, check in value.items()}
        elif value is not None:
            meant[key] = [value] if key in _LISTS and isinstance(value, str) else _as_meant(value)
    return meant
