"""`induction demo`."""

import filecmp
import shutil
from itertools import islice
from pathlib import Path

import click

from induction.cli.messages import say
from induction.errors import InductionError

_DEMO_SITE = "bookshop"
_SITES = ("bookshop", "bookshop-redesign", "forum", "ironmonger", "news")
_SHOWN_ROWS = 3


@click.command("demo")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def command(folder: Path) -> None:
    """Try induction on the bundled sites.

    Copies them to FOLDER/corpora (by default in the current folder), induces the bookshop's wrapper
    and prints its first rows. No file of yours is replaced.
    """
    import msgspec

    from induction.jobs.api import apply, induce

    _copy_bundled_sites(folder / "corpora")
    induced = induce(_DEMO_SITE, workspace=folder)
    for row in islice(apply(_DEMO_SITE, workspace=folder), _SHOWN_ROWS):
        click.echo(msgspec.json.encode(row))
    say(f"\nSites:   {folder / 'corpora'} ({', '.join(_SITES)})")
    say(f"Wrapper: {induced.path}")
    say(f"Report:  {induced.report}")


def _copy_bundled_sites(corpora: Path) -> None:
    """Copy each one that the folder lacks."""
    package = Path(__file__).parent.parent
    # A wheel carries the sites inside the package; a clone has them beside it.
    bundle = package / "corpora" if (package / "corpora").is_dir() else package.parent / "corpora"
    demo = corpora / _DEMO_SITE
    names = [path.name for path in (bundle / _DEMO_SITE).iterdir()]
    # Inducing from other pages would replace a wrapper that the user relies on.
    if demo.exists() and len(filecmp.cmpfiles(bundle / _DEMO_SITE, demo, names)[0]) < len(names):
        raise InductionError(f"{demo}: holds pages or changes of yours. Run `induction demo NEW-FOLDER`.")
    for site in _SITES:
        if not (corpora / site).exists():
            shutil.copytree(bundle / site, corpora / site)
