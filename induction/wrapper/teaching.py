"""What a user taught, as it is stored with the wrapper: the examples file in its long form."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import force_setattr

from induction.page.xpath import check_xpath
from induction.redaction import public_address
from induction.wrapper.base import Stored
from induction.wrapper.checks import Check
from induction.wrapper.fields import Rule
from induction.wrapper.formats import DateOrder, Decimal, Type
from induction.wrapper.values.ranges import End

RECORDS = "records"
"""A repeated group of this name becomes the rows' `records`."""


class Example(Stored, frozen=True):
    """Values that a user read from one page."""

    page: str
    """A path under the source, or a URL in it."""
    fields: dict[str, Any] = {}
    """A text, a list of texts, a group's mapping or a list of those; null says "absent here"."""
    at: dict[str, str] = {}
    """Where a value was picked, as XPath, by the value's place: `title`, `tags.0`, `reviews.1.author`."""
    wrong: dict[str, tuple[str, ...]] = {}
    """Texts that a field, such as `price` or `reviews.author`, must not give on this page."""

    def __post_init__(self) -> None:
        force_setattr(self, "page", public_address(self.page))
        for xpath in self.at.values():
            check_xpath(xpath)


class Spec(Check, frozen=True):
    """What the schema says about one field or group, beside its checks."""

    type: Type = "text"
    many: bool = False
    required: bool = False
    fields: "dict[str, Spec]" = {}
    """The members of a group."""
    rules: tuple[Rule, ...] = ()
    """Rules written by hand, or kept from an earlier version; none is learned in their place."""
    was: str = ""
    """The name under which induction finds this field with no labels: it is kept, and renamed."""
    decimal: Decimal | None = None
    date_order: DateOrder | None = None
    """Needed only where the sample cannot settle it; so is `decimal`."""
    aliases: tuple[str, ...] = ()
    """Other names by which a field with no example is looked for."""
    samples: tuple[str, ...] = ()
    """Values from other sites, which show how it looks."""
    optional: bool = False
    """Whether a site may lack it without calling for a person."""
    end: End | None = None
    """The end of a range that a number or price gives."""
    of: str = ""
    """The field whose text it reads, as a currency reads the price's."""
    currency: str = ""
    """For a currency, the ISO code that a shared sign such as `$` stands for, where no page says it."""
    lost: bool = False
    """Whether it waits for an example. It is null until then, and is not looked for by its name."""


class Teaching(Stored, frozen=True):
    """The examples and the schema."""

    schema: dict[str, Spec] = {}
    examples: tuple[Example, ...] = ()
    discover: bool = False
    """Whether the fields found with no labels follow the taught ones."""
    drop: tuple[str, ...] = ()
    """Found fields that are left out."""
    needs: tuple[str, ...] = ()
    """Fields of which a page must have one, or be left empty: a page with no price is no product."""

    @property
    def named(self) -> dict[str, Spec]:
        """The fields that are found by their names, as no example, rule or `was` says where they are."""
        shown = {name for example in self.examples for name, value in example.fields.items() if value}
        return {name: spec for name, spec in self.schema.items() if name not in shown and _is_open(spec)}

    @property
    def checks(self) -> dict[str, Check]:
        """The schema's checks, by column."""
        return dict(_checks(self.schema, ""))

    @property
    def decides_templates(self) -> bool:
        """Whether it says what all of the site's pages get. Examples speak only for pages like their own."""
        has_values = any(any(example.fields.values()) for example in self.examples)
        return bool(self.needs) or (bool(self.named) and not has_values)


def _checks(schema: Mapping[str, Spec], prefix: str) -> Iterator[tuple[str, Check]]:
    for name, spec in schema.items():
        if spec.bare != Check():
            yield prefix + name, spec.bare
        yield from _checks(spec.fields, f"{prefix}{name}.")


def _is_open(spec: Spec) -> bool:
    return not (spec.rules or spec.was or spec.lost) and all(map(_is_open, spec.fields.values()))
