"""Applying stored wrappers to pages: one site's, or each page's own by its host."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from induction.errors import InductionError
from induction.jobs.routes import Routes, host_of
from induction.jobs.run import SkippedPageError
from induction.page.markup import ContentFormat
from induction.page.model import Page
from induction.page.row import Extraction, blank_row
from induction.store.workspace import Site, sites_with_wrappers
from induction.wrapper.columns import column_names
from induction.wrapper.executor import Extractor
from induction.wrapper.model import Wrapper

NO_WRAPPER = "no wrapper"


def site_extractor(
    site: Site, wrapper: Wrapper, content: ContentFormat | None = None, only: Sequence[str] = ()
) -> Extractor:
    """With the checks of the site's site.yaml."""
    checks = site.config().checks
    for name in checks:
        if name not in column_names(wrapper):
            raise InductionError(
                f"{site.corpus / 'site.yaml'}: `checks` names '{name}', which is no column of the wrapper. "
                f"`induction columns {site.name}` lists them."
            )
    return Extractor(wrapper, content, checks, only)


def check_columns(names: Sequence[str], wrappers: Sequence[Wrapper]) -> None:
    """Refuse a name that none of the wrappers has a column for."""
    if not names:
        return
    known = dict.fromkeys(name for wrapper in wrappers for name in column_names(wrapper))
    for name in names:
        if name not in known:
            raise InductionError(f"'{name}' is no column. Choose among: {', '.join(known)[:600]}.")


def all_wrappers(pinned: Mapping[str, int], workspace: Path = Path()) -> list[Wrapper]:
    """The `pinned` versions, or if there are none, every site's current one."""
    sites = [Site(name, workspace) for name in pinned] or sites_with_wrappers(workspace)
    if not sites:
        raise InductionError(
            f"{workspace / 'wrappers'}: no site has a wrapper. Run `induction induce --all ARCHIVE` first."
        )
    return [site.store.load(pinned.get(site.name)) for site in sites]


class HostExtractor:
    """Gives each page to the wrapper of its host."""

    def __init__(
        self,
        wrappers: Sequence[Wrapper],
        content: ContentFormat | None = None,
        workspace: Path = Path(),
        only: Sequence[str] = (),
    ) -> None:
        self._routes = Routes(wrappers, workspace)
        self.extractors = {
            w.site: site_extractor(Site(w.site, workspace), w, content, only) for w in wrappers
        }

    def __call__(self, page: Page) -> Extraction:
        host = host_of(page)
        if not host and page.problem:
            return blank_row(page, "failed", page.problem)
        match self._routes.sites(host) if host else []:
            case []:
                raise SkippedPageError(NO_WRAPPER)
            case [site]:
                return self.extractors[site](page)
            case sites:
                advice = f"List {host} under `hosts` in the site.yaml of one"
                return blank_row(page, "failed", f"the sites {' and '.join(sites)} share this host. {advice}")
