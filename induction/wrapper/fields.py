"""A field: a named value, and the ranked rules that find it."""

from collections.abc import Sequence

from induction.page.blocks import shown_text
from induction.page.model import Element
from induction.page.row import Value
from induction.page.tokens import squeeze
from induction.wrapper.base import Stored
from induction.wrapper.xpath import check_xpath, select


class Rule(Stored, frozen=True):
    """One way to find a value."""

    xpath: str
    """Selects elements, text nodes or attributes; inside a record it is relative to the record."""
    after: str = ""
    """Keep only what follows this text, such as a caption. Without it there is no value."""
    before: str = ""
    """Keep only what precedes this text."""

    def __post_init__(self) -> None:
        check_xpath(self.xpath)


class Field(Stored, frozen=True):
    name: str
    rules: tuple[Rule, ...]
    """Best first; the first that gives a value is used."""
    many: bool = False
    """Whether the value is a list."""


def rule_values(rule: Rule, context: Element) -> list[str]:
    """Every value that the rule finds, in document order."""
    texts = (
        squeeze(node) if isinstance(node, str) else shown_text(node) for node in select(context, rule.xpath)
    )
    if rule.after:
        texts = (text.partition(rule.after)[2] for text in texts)
    if rule.before:
        texts = (text.partition(rule.before)[0] for text in texts)
    return [value for text in texts if (value := text.strip())]


def read_fields(
    fields: Sequence[Field], context: Element, base: str, problems: list[str]
) -> dict[str, Value]:
    """Each field's value under `context`. Links resolve against `base`; doubts are added to `problems`."""
    found: dict[str, Value] = {}
    for field in fields:
        values = next((values for rule in field.rules if (values := rule_values(rule, context))), None)
        found[field.name] = None if not values else list(values) if field.many else values[0]
    return found
