"""The names by which a stylesheet and a page's notes refer to the same template, group or field."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

import msgspec

from induction.wrapper.fields import Field, Rule, as_applied
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.records import Records

NOTES = "urn:induction:page:2"
"""The namespace of what a page's XML holds besides the page. It ends with the format's version."""


def is_noted(rule: Rule) -> bool:
    """Whether the stylesheet takes what the rule finds from the notes, since XSLT cannot work it out."""
    return bool(rule.json) or rule.unstruck


def rule_name(rule: Rule) -> str:
    return sha256(msgspec.json.encode(rule)).hexdigest()[:12]


def numbered_templates(wrapper: Wrapper) -> Iterator[tuple[str, Template]]:
    return ((f"template-{number}", template) for number, template in enumerate(wrapper.templates, 1))


def numbered_layouts(owner: str, template: Template) -> Iterator[tuple[str, Records]]:
    return ((f"{owner}.record-{number}", layout) for number, layout in enumerate(template.records, 1))


def numbered_fields(owner: str, fields: Sequence[Field]) -> Iterator[tuple[str, Field]]:
    return ((f"{owner}.{number}", as_applied(field)) for number, field in enumerate(fields, 1))
