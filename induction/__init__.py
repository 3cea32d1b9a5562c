"""Site-level wrapper induction: learn a site's wrapper from its pages, then turn archives into rows.

Each name is imported when it is first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from induction.errors import InductionError
    from induction.jobs.api import apply, apply_all, clean, induce, load_wrapper, nightly, to_arrow, to_pandas
    from induction.jobs.induce import Induced
    from induction.page.model import Page
    from induction.page.row import Extraction
    from induction.wrapper.executor import Extractor
    from induction.wrapper.model import Settings, Wrapper

__all__ = [
    "Extraction",
    "Extractor",
    "Induced",
    "InductionError",
    "Page",
    "Settings",
    "Wrapper",
    "apply",
    "apply_all",
    "clean",
    "induce",
    "load_wrapper",
    "nightly",
    "to_arrow",
    "to_pandas",
]

_HOMES = {
    "Extraction": "page.row",
    "Extractor": "wrapper.executor",
    "Induced": "jobs.induce",
    "InductionError": "errors",
    "Page": "page.model",
    "Settings": "wrapper.model",
    "Wrapper": "wrapper.model",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'induction' has no attribute '{name}'")
    return getattr(import_module(f"induction.{_HOMES.get(name, 'jobs.api')}"), name)
