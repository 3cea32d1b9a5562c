"""Learning records from a few pages, and reading them from another."""

from induction.learn.records.discover import discover_records
from induction.learn.sample import TemplateSample
from induction.learn.tree.vocabulary import Vocabulary
from induction.page.origin import Origin
from induction.wrapper.records import read_records


def learn(documents):
    return discover_records(TemplateSample(documents, Vocabulary(documents), [], []))


def read(layouts, document):
    """The records and the problems."""
    problems = []
    return read_records(layouts, document.root, Origin.of(document), problems), problems
