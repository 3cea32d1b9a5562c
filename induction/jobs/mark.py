"""Opening a site's marking page."""

import os
import shlex
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from filelock import FileLock, Timeout

from induction.errors import InductionError
from induction.jobs.api import induce
from induction.jobs.induce import learn_wrapper, sampled_layout
from induction.jobs.routes import site_pages
from induction.learn.schema.files import read_schema
from induction.marking.draft import InitialMarks
from induction.marking.editor import Editor
from induction.marking.saving import Saver
from induction.marking.server import serving
from induction.marking.view import first_page, page_to_fix
from induction.sources.assets import Assets
from induction.sources.locate import STANDARD_INPUT
from induction.sources.tally import Tally
from induction.store.workspace import Site
from induction.wrapper.model import Wrapper
from induction.wrapper.teaching import Teaching


@contextmanager
def marking_page(
    site: Site,
    sources: Sequence[str] = (),
    *,
    examples: Path | None = None,
    schema: Teaching | None = None,
    field: str | None = None,
    page: str | None = None,
    port: int = 0,
    tally: Tally | None = None,
) -> Iterator[str]:
    """Serve the page while the block runs, and give its address. It opens at `field` and `page`."""
    assets = Assets(sources or site.sources())
    with _alone(site):
        editor = open_editor(site, sources, examples=examples, schema=schema, page=page, tally=tally)
        place = _opening_place(editor, field, page)
        with serving(editor, assets, port) as address:
            yield address + place


def open_editor(
    site: Site,
    sources: Sequence[str] = (),
    *,
    examples: Path | None = None,
    schema: Teaching | None = None,
    page: str | None = None,
    tally: Tally | None = None,
) -> Editor:
    """Sample the site as `induce` does, with the marked pages and `page` added."""
    if STANDARD_INPUT in sources:
        raise InductionError(
            "The pages are read again to save, so they cannot come from a pipe. Name a file."
        )
    path = examples or site.corpus / "examples.yaml"
    if schema is None and site.config().schema:
        schema = read_schema(site.config().schema, site.corpus)
    start = InitialMarks.read(path, _draft_path(site, path), site.store.current(), schema)
    layout = sampled_layout(site, sources, [*start.page_names, *filter(None, [page])], tally or Tally())
    saver = Saver(
        site,
        path,
        shlex.join(["induction", "induce", site.name, *sources, "--examples", str(path)]),
        dry_run=partial(_dry_run, site, sources),
        induce=partial(_induce, site, sources, path),
    )
    return Editor(layout, sources or site.sources(), saver, start)


def _draft_path(site: Site, examples: Path) -> Path:
    """Each examples file has its own unsaved marks."""
    name = os.path.relpath(examples.resolve(), site.corpus.resolve())
    suffix = "" if name == "examples.yaml" else f"-{zlib.crc32(os.fsencode(name)):08x}"
    return site.store.folder / f".marks{suffix}.json"


def _dry_run(site: Site, sources: Sequence[str], teaching: Teaching) -> tuple[Wrapper, list[str]]:
    learned = learn_wrapper(site, site_pages(site, sources, Tally()), teaching)
    return learned.induction.wrapper, list(learned.problems)


def _induce(site: Site, sources: Sequence[str], examples: Path) -> list[str]:
    induced = induce(site.name, sources, examples=examples, workspace=site.workspace)
    notes = [induced.pin_note] if induced.pin_note else []
    return [*notes, *induced.problems]


def _opening_place(editor: Editor, field: str | None, name: str | None) -> str:
    """The address's fragment."""
    page = page_to_fix(editor, field) if field else first_page(editor)
    if name:
        page = editor.page_called(name)
        if page is None:
            raise InductionError(
                f"{name}: not among the site's readable pages. Give a URL in the source or a path "
                f"under it, such as {editor.pages[0].name}."
            )
    if page is None:
        return ""
    place = {"page": page.name}
    if field:
        place["field"] = field
    return f"#{urlencode(place)}"


@contextmanager
def _alone(site: Site) -> Iterator[None]:
    """Two servers for one site would overwrite each other's unsaved marks."""
    try:
        lock = FileLock(site.store.folder / ".marks.lock").acquire(timeout=0)
    except Timeout as error:
        raise InductionError(
            f"{site.name}: its marking page is open already. Use the address that it printed, or stop it."
        ) from error
    with lock:
        yield
