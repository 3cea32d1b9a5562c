"""The folders that hold every site's pages, wrappers and reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from induction.errors import InductionError
from induction.store.origins import (
    SiteOrigin,
    crawl_path,
    present_sources,
    read_crawl,
    read_origin,
    with_sources,
    write_origin,
)
from induction.store.site_file import SiteFile, read_site_file
from induction.store.versions import WrapperStore

_ORIGIN = "origin.yaml"
# Combining accents too, which is how macOS spells file names.
_SITE_NAME = re.compile(r"\w[\w\u0300-\u036f.-]{0,199}")


@dataclass(frozen=True, slots=True)
class Site:
    """One site's places in a workspace."""

    name: str
    workspace: Path = Path()

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not _SITE_NAME.fullmatch(self.name):
            raise InductionError(
                f"'{self.name}' is not a site name. Use letters, digits, '.', '_' and '-', "
                "and give paths after the name."
            )

    @property
    def corpus(self) -> Path:
        return self.workspace / "corpora" / self.name

    @property
    def reports(self) -> Path:
        return self.workspace / "reports" / self.name

    @property
    def store(self) -> WrapperStore:
        return WrapperStore(self.workspace / "wrappers" / self.name)

    def config(self) -> SiteFile:
        path = self.corpus / "site.yaml"
        return read_site_file(path) if path.exists() else SiteFile()

    def origin(self) -> SiteOrigin:
        return read_origin(self.store.folder / _ORIGIN, SiteOrigin)

    def remember(self, sources: Sequence[str] = (), *, in_crawl: bool = False) -> None:
        """Note that its pages are in these sources too, or that they are in the workspace's crawl."""
        origin = with_sources(self.origin(), sources, self.workspace)
        write_origin(
            self.store.folder / _ORIGIN,
            replace(origin, in_crawl=in_crawl or (origin.in_crawl and not sources)),
        )

    @property
    def reads_crawl(self) -> bool:
        """Whether its pages are those of its hosts in the crawl, as it has no pages or `sources`."""
        return self.origin().in_crawl and not self.config().sources and not self._has_pages()

    def sources(self) -> list[str]:
        """Where the site's pages are when a command names no source."""
        if listed := self.config().sources:
            return [s if "://" in s else str(self.corpus / Path(s).expanduser()) for s in listed]
        if self.reads_crawl:
            return crawl_sources(self.workspace)
        remembered = [] if self._has_pages() else present_sources(self.origin(), self.workspace)
        if not remembered and not self.corpus.is_dir():
            raise InductionError(
                f"{self.corpus}: no such folder. Check the site's name, put its pages there, "
                "or name a source after the site."
            )
        return remembered or [str(self.corpus)]

    def _has_pages(self) -> bool:
        names = (path.name for path in self.corpus.iterdir()) if self.corpus.is_dir() else iter(())
        return any(not name.startswith(".") and not name.endswith((".yaml", ".yml")) for name in names)


def crawl_sources(workspace: Path) -> list[str]:
    """Those that `induce --all` and `nightly` were given."""
    if sources := present_sources(read_crawl(workspace), workspace):
        return sources
    raise InductionError(
        f"{crawl_path(workspace)}: missing, or none of its sources is there. Name the archives to read."
    )


def sites_with_wrappers(workspace: Path = Path()) -> list[Site]:
    pointers = sorted((workspace / "wrappers").glob("*/current"))
    return [Site(p.parent.name, workspace) for p in pointers if _SITE_NAME.fullmatch(p.parent.name)]
