"""Giving each template its fields and records."""

from collections.abc import Mapping, Sequence

from induction.learn.sample import TemplateSample
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.teaching import Teaching


def add_tables(
    templates: Sequence[Template],
    samples: Mapping[str, TemplateSample],
    teaching: Teaching | None,
    previous: Wrapper | None,
) -> tuple[Template, ...]:
    return tuple(templates)
