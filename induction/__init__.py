"""Site-level wrapper induction: learn a site's wrapper from its pages, then turn archives into rows.

Each name is imported when it is first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from induction.errors import InductionError
    from induction.jobs.apply import apply, apply_all
    from induction.jobs.clean import clean
    from induction.jobs.induce import Induced, induce
    from induction.jobs.nightly import nightly
    from induction.page.model import Page
    from induction.page.row import Extraction
    from induction.wrapper.executor import Extractor
    from induction.wrapper.file import load_wrapper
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
]

_HOMES = {
    "Extraction": "page.row",
    "Extractor": "wrapper.executor",
    "Induced": "jobs.induce",
    "InductionError": "errors",
    "Page": "page.model",
    "Settings": "wrapper.model",
    "Wrapper": "wrapper.model",
    "apply": "jobs.apply",
    "apply_all": "jobs.apply",
    "clean": "jobs.clean",
    "induce": "jobs.induce",
    "load_wrapper": "wrapper.file",
    "nightly": "jobs.nightly",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'induction' has no attribute '{name}'")
    return getattr(import_module(f"induction.{_HOMES[name]}"), name)
