"""What a user taught, as it is stored with the wrapper: the examples file in its long form."""

from typing import Any

from msgspec.structs import force_setattr

from induction.redaction import public_address
from induction.wrapper.base import Stored
from induction.wrapper.fields import Rule
from induction.wrapper.formats import DateOrder, Decimal, Type
from induction.wrapper.xpath import check_xpath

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


class Spec(Stored, frozen=True):
    """What the schema says about one field or group."""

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


class Teaching(Stored, frozen=True):
    """The examples and the schema."""

    schema: dict[str, Spec] = {}
    examples: tuple[Example, ...] = ()
    discover: bool = False
    """Whether the fields found with no labels follow the taught ones."""
    drop: tuple[str, ...] = ()
    """Found fields that are left out."""
