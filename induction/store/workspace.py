"""The folders that hold every site's pages, wrappers and reports."""

import re
from dataclasses import dataclass
from pathlib import Path

from induction.errors import InductionError
from induction.store.site_file import SiteFile, read_site_file
from induction.store.versions import WrapperStore

# Combining accents too, which is how macOS spells file names.
_SITE_NAME = re.compile(r"\w[\w\u0300-\u036f.-]{0,199}")


@dataclass(frozen=True, slots=True)
class Site:
    """One site's places in a workspace."""

    name: str
    workspace: Path = Path()

    def __post_init__(self) -> None:
        if not _SITE_NAME.fullmatch(self.name):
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

    def sources(self) -> list[str]:
        """Where the site's pages are when a command names no source."""
        if listed := self.config().sources:
            return [s if "://" in s else str(self.corpus / Path(s).expanduser()) for s in listed]
        if not self.corpus.is_dir():
            raise InductionError(
                f"{self.corpus}: no such folder. Check the site's name, put its pages there, "
                "or name a source after the site."
            )
        return [str(self.corpus)]


def sites_with_wrappers(workspace: Path = Path()) -> list[Site]:
    pointers = sorted((workspace / "wrappers").glob("*/current"))
    return [Site(p.parent.name, workspace) for p in pointers if _SITE_NAME.fullmatch(p.parent.name)]
