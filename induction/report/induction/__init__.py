"""The report of one induction: what the wrapper gives, and the evidence behind it."""

from pathlib import Path

from induction.learn.induce import Induction
from induction.report.html import save_report
from induction.report.induction.summary import summarise
from induction.store.workspace import Site


def write_report(site: Site, induction: Induction) -> Path:
    """The page is named after the wrapper's version, so `induction` should hold the wrapper as saved."""
    path = site.reports / f"induction-v{induction.wrapper.version:04}.html"
    return save_report(path, "induction.html", summarise(induction))
