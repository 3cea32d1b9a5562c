"""Finding a template's main list."""

from induction.learn.sample import TemplateSample
from induction.wrapper.records import Records


def discover_records(sample: TemplateSample) -> tuple[Records, ...]:
    return ()
