"""The folders that hold every site's pages, wrappers and reports, and the files that say where pages are.

corpora/SITE/site.yaml       a person's settings for the site, if any
wrappers/SITE/origin.yaml    the sources that were named for that site, and whether it is in the crawl
wrappers/crawl.yaml          the sources that sites share by host, and how `induce --all` was run on them
"""

import glob
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from msgspec import Meta
from msgspec.structs import replace

from induction import yamlfile
from induction.errors import InductionError
from induction.files import write_atomically
from induction.redaction import without_secrets
from induction.store.versions import WrapperStore
from induction.wrapper.base import Stored
from induction.wrapper.checks import Check
from induction.wrapper.model import Settings
from induction.wrapper.teaching import Teaching

_LISTS = frozenset({"hosts", "sources", "seeds", "without", "allowed"})

FORMAT = 1

_ORIGIN = "origin.yaml"
# Combining accents too, which is how macOS spells file names.
_SITE_NAME = re.compile(r"\w[\w\u0300-\u036f.-]{0,199}")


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


class _Origin(Stored, frozen=True, omit_defaults=False):
    format: int = FORMAT
    sources: tuple[str, ...] = ()
    """Relative to the workspace, if they are in it."""


class SiteOrigin(_Origin, frozen=True):
    in_crawl: bool = False


class NewHosts(Stored, frozen=True):
    """How a host gets its wrapper."""

    min_pages: int
    schema: Teaching | None = None
    settings: Settings | None = None


class Crawl(_Origin, frozen=True):
    new_hosts: NewHosts | None = None


_AnyOrigin = TypeVar("_AnyOrigin", bound=_Origin)


def _read_origin(path: Path, kind: type[_AnyOrigin]) -> _AnyOrigin:
    if not path.exists():
        return kind()
    found = yamlfile.read_model(path, kind)
    if found.format != FORMAT:
        raise InductionError(f"{path}: written in format {found.format}. Upgrade induction.")
    return found


def _write_origin(path: Path, origin: _Origin) -> None:
    if not path.exists() or _read_origin(path, type(origin)) != origin:
        write_atomically(path, yamlfile.dump(origin))


def read_crawl(workspace: Path) -> Crawl:
    return _read_origin(_crawl_path(workspace), Crawl)


def remember_crawl(workspace: Path, sources: Sequence[str], new_hosts: NewHosts | None = None) -> None:
    """Add the sources to the crawl that sites share. `new_hosts` replaces what was stored of it."""
    crawl = _with_sources(read_crawl(workspace), sources, workspace)
    _write_origin(_crawl_path(workspace), replace(crawl, new_hosts=new_hosts or crawl.new_hosts))


def _crawl_path(workspace: Path) -> Path:
    return workspace / "wrappers" / "crawl.yaml"


def _with_sources(origin: _AnyOrigin, sources: Sequence[str], workspace: Path) -> _AnyOrigin:
    """With these too, and without those that are gone. A pipe or an address with a secret is never stored."""
    kept = []
    matched_files = set()
    for source in origin.sources:
        resolved = _resolved(source, workspace)
        if _is_there(resolved):
            kept.append(source)
            if "://" not in source:
                matched_files.update(glob.glob(resolved))  # noqa: PTH207
    for source in _as_pattern(list(filter(_can_be_stored, sources))):
        if source not in matched_files:
            kept.append(_stored(source, workspace))
    return replace(origin, sources=tuple(dict.fromkeys(kept)))


def _can_be_stored(source: str) -> bool:
    return source != "-" and without_secrets(source) == source and not Path(source).is_fifo()


def present_sources(origin: _Origin, workspace: Path) -> list[str]:
    """As a command would name them. Old archives are often deleted, which is no error."""
    return list(filter(_is_there, (_resolved(source, workspace) for source in origin.sources)))


def _as_pattern(sources: list[str]) -> list[str]:
    """The pattern that a shell made these files from, so that tomorrow's files match too."""
    paths = list(map(Path, sources))
    if len(paths) < 2:
        return sources
    folder, suffixes = paths[0].parent, paths[0].suffixes
    for first in range(len(suffixes)):
        pattern = "*" + glob.escape("".join(suffixes[first:]))
        if set(folder.glob(pattern)) == set(paths):
            return [str(Path(glob.escape(str(folder)), pattern))]
    return sources


def _stored(source: str, workspace: Path) -> str:
    if "://" in source:
        return source
    path, home = (Path(os.path.abspath(Path(own).expanduser())) for own in (source, workspace))  # noqa: PTH100
    return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()


def _resolved(source: str, folder: Path) -> str:
    return source if "://" in source else str(folder / source)


def _is_there(source: str) -> bool:
    return "://" in source or Path(source).exists() or any(glob.iglob(source, recursive=True))  # noqa: PTH207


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
        return _read_origin(self.store.folder / _ORIGIN, SiteOrigin)

    def remember(self, sources: Sequence[str] = (), *, in_crawl: bool = False) -> None:
        """Note that its pages are in these sources too, or that they are in the workspace's crawl."""
        origin = _with_sources(self.origin(), sources, self.workspace)
        if in_crawl or sources:
            origin = replace(origin, in_crawl=in_crawl)
        _write_origin(self.store.folder / _ORIGIN, origin)

    @property
    def reads_crawl(self) -> bool:
        """Whether its pages are those of its hosts in the crawl, as it has no pages or `sources`."""
        return self.origin().in_crawl and not self.config().sources and not self._has_pages()

    def sources(self) -> list[str]:
        """Where the site's pages are when a command names no source."""
        listed = self.config().sources
        if listed:
            return [_resolved(os.path.expanduser(source), self.corpus) for source in listed]  # noqa: PTH111
        if self.reads_crawl:
            return crawl_sources(self.workspace)
        if not self._has_pages():
            remembered = present_sources(self.origin(), self.workspace)
            if remembered:
                return remembered
        if not self.corpus.is_dir():
            raise InductionError(
                f"{self.corpus}: no such folder. Check the site's name, put its pages there, "
                "or name a source after the site."
            )
        return [str(self.corpus)]

    def _has_pages(self) -> bool:
        if not self.corpus.is_dir():
            return False
        names = (path.name for path in self.corpus.iterdir())
        return any(not name.startswith(".") and not name.endswith((".yaml", ".yml")) for name in names)


def crawl_sources(workspace: Path) -> list[str]:
    """Those that `induce --all` and `nightly` were given."""
    sources = present_sources(read_crawl(workspace), workspace)
    if sources:
        return sources
    raise InductionError(
        f"{_crawl_path(workspace)}: missing, or none of its sources is there. Name the archives to read."
    )


def sites_with_wrappers(workspace: Path = Path()) -> list[Site]:
    pointers = sorted((workspace / "wrappers").glob("*/current"))
    return [Site(p.parent.name, workspace) for p in pointers if _SITE_NAME.fullmatch(p.parent.name)]
