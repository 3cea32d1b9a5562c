"""Where a site's pages came from, so that later commands need not be told.

wrappers/SITE/origin.yaml    the sources that were named for that site, and whether it is in the crawl
wrappers/crawl.yaml          the sources that sites share by host, and how `induce --all` was run on them
"""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from induction import yamlfile
from induction.errors import InductionError
from induction.files import write_atomically
from induction.redaction import without_secrets
from induction.wrapper.base import Stored
from induction.wrapper.model import Settings
from induction.wrapper.teaching import Teaching

FORMAT = 1


class _File(Stored, frozen=True, omit_defaults=False):
    format: int = FORMAT
    sources: tuple[str, ...] = ()
    """Relative to the workspace, if they are in it."""


class SiteOrigin(_File, frozen=True):
    in_crawl: bool = False


class NewHosts(Stored, frozen=True):
    """How a host gets its wrapper."""

    min_pages: int
    schema: Teaching | None = None
    settings: Settings | None = None


class Crawl(_File, frozen=True):
    new_hosts: NewHosts | None = None


_Kind = TypeVar("_Kind", bound=_File)


def read_origin(path: Path, kind: type[_Kind]) -> _Kind:
    if not path.exists():
        return kind()
    found = yamlfile.read_model(path, kind)
    if found.format != FORMAT:
        raise InductionError(f"{path}: written in format {found.format}. Upgrade induction.")
    return found


def write_origin(path: Path, origin: _File) -> None:
    if not path.exists() or read_origin(path, type(origin)) != origin:
        write_atomically(path, yamlfile.dump(origin))


def read_crawl(workspace: Path) -> Crawl:
    return read_origin(crawl_path(workspace), Crawl)


def crawl_path(workspace: Path) -> Path:
    return workspace / "wrappers" / "crawl.yaml"


def with_sources(origin: _Kind, sources: Sequence[str], workspace: Path) -> _Kind:
    """With these too, and without those that are gone. A pipe or an address with a secret is never stored."""
    earlier = [own for own in origin.sources if _is_there(_resolved(own, workspace))]
    known = {file for own in earlier if "://" not in own for file in glob.glob(_resolved(own, workspace))}  # noqa: PTH207
    lasting = [
        own for own in sources if own != "-" and without_secrets(own) == own and not Path(own).is_fifo()
    ]
    added = [_stored(own, workspace) for own in _as_pattern(lasting) if own not in known]
    return replace(origin, sources=tuple(dict.fromkeys((*earlier, *added))))


def present_sources(origin: _File, workspace: Path) -> list[str]:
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


def _resolved(source: str, workspace: Path) -> str:
    return source if "://" in source else str(workspace / source)


def _is_there(source: str) -> bool:
    return "://" in source or Path(source).exists() or any(glob.iglob(source, recursive=True))  # noqa: PTH207
