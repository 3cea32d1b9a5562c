"""Learning records from a few pages, and reading them from another."""

from induction.learn.columns.units import PageSet
from induction.learn.records import discover_records
from induction.page.metadata import Origin
from induction.wrapper.records import read_records


def learn(documents):
    return discover_records(PageSet.of(documents))


def read(layouts, document):
    """The records and the problems."""
    problems = []
    return read_records(layouts, document.root, Origin.of(document), problems), problems
