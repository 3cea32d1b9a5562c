"""The bundled sites."""

import shutil
from pathlib import Path

from induction.errors import InductionError

DEMO_SITE = "bookshop"
_SITES = ("bookshop", "bookshop-redesign", "forum", "news")


def copy_bundled_sites(workspace: Path) -> tuple[str, ...]:
    """Copy into the workspace each bundled site that it lacks, and name them all."""
    package = Path(__file__).parent.parent
    # A wheel carries the sites inside the package; a clone has them beside it.
    bundle = package / "corpora" if (package / "corpora").is_dir() else package.parent / "corpora"
    demo = workspace / "corpora" / DEMO_SITE
    if demo.exists() and not (demo / "examples.yaml").exists():
        raise InductionError(f"{demo}: a site of yours has this name. Run `induction demo NEW-FOLDER`.")
    for site in _SITES:
        if not (target := workspace / "corpora" / site).exists():
            shutil.copytree(bundle / site, target)
    return _SITES
