"""Fields with no labels."""

from induction.learn.fields.study import Study
from induction.learn.sample import TemplateSample
from induction.wrapper.fields import Field


def discover_fields(sample: TemplateSample, study: Study) -> tuple[Field, ...]:
    return ()
