"""The bundled sites."""

import filecmp
import shutil
from pathlib import Path

from induction.errors import InductionError

DEMO_SITE = "bookshop"
_SITES = ("bookshop", "bookshop-redesign", "forum", "ironmonger", "news")


def copy_bundled_sites(workspace: Path) -> tuple[str, ...]:
    """Copy into the workspace each bundled site that it lacks, and name them all."""
    package = Path(__file__).parent.parent
    # A wheel carries the sites inside the package; a clone has them beside it.
    bundle = package / "corpora" if (package / "corpora").is_dir() else package.parent / "corpora"
    demo = workspace / "corpora" / DEMO_SITE
    names = [path.name for path in (bundle / DEMO_SITE).iterdir()]
    # Inducing from other pages would replace a wrapper that the user relies on.
    if demo.exists() and len(filecmp.cmpfiles(bundle / DEMO_SITE, demo, names)[0]) < len(names):
        raise InductionError(f"{demo}: holds pages or changes of yours. Run `induction demo NEW-FOLDER`.")
    for site in _SITES:
        if not (target := workspace / "corpora" / site).exists():
            shutil.copytree(bundle / site, target)
    return _SITES
