"""What a template's data looked like when its version was made. It gives no value, but may doubt one.

`apply` and nightly checks compare fresh pages with it, and repair searches them for what it describes, so
none needs an old page. Sets of words are stored as one line each, to keep wrapper files short.
"""

from pathlib import PurePath
from typing import Literal, TypeAlias
from zlib import crc32

from induction.page.model import Page
from induction.wrapper.base import Stored, canonical_json
from induction.wrapper.fields import Rule

Symptom: TypeAlias = Literal[
    "missing", "shape", "length", "words", "count", "repeats", "caption", "label", "markup"
]

MAX_STOCK = 60
"""The most stock lines, and captions, that are kept."""
SEPARATOR = " | "
"""Stands between the texts of a set, where these may hold spaces."""


class Look(Stored, frozen=True):
    """What a column's values look like."""

    pages: int
    """How many pages, or containers, were read."""
    filled: int = 0
    distinct: int = 0
    """How many different answers the filled pages gave."""
    length: int = 0
    """The median value's length, in characters."""
    count: int = 1
    """The median number of values on a filled page."""
    shapes: dict[str, int] = {}
    """The commonest shapes, and on how many pages each was the commonest."""
    digits: float = 0.0
    """The median value's share of digits among its letters and digits."""
    dates: float = 0.0
    """The share of values that are dates."""
    words: str = ""
    """Words that the values of several pages share."""
    amount: int = 0
    """For prices, the median one in hundredths."""


class Setting(Stored, frozen=True):
    """What surrounds a column's values on most pages."""

    caption: str = ""
    """The words just before the value."""
    suffix: str = ""
    """The word just after it."""
    tags: str = ""
    """The tags around it, innermost first, after its attribute's name if it is in one."""
    names: str = ""
    """Words in the ids, classes and other names of its element and the nearest around it."""
    region: str = ""
    """The same for elements further out."""
    offset: int | None = None
    """How many text nodes after the headline, or the container's start, it comes; none if it is unseen."""
    echo: float = 0.0
    """The share of pages whose window title repeats it."""
    label: str = ""
    """Its caption, where the page shows it to be one."""
    markup: str | None = None
    """The names of its own element, or its keys in JSON. Format 1 has none."""
    struck: bool = False
    inner: str | None = None
    """Words in the names of its own element and of those inside it; none if they are too many to tell."""


class Witnesses(Stored, frozen=True):
    """What else on a page speaks of a field's value."""

    caption: str = ""
    """A text that no sampled page had without the value."""
    declared: tuple[Rule, ...] = ()
    """Where the page's structured data has the same value."""
    together: bool = False
    """Whether no sampled page declared the value without showing it."""
    bare: bool = False
    """For a price, a date or an author: that no sampled page had words beside it that make it another."""
    named: bool = False
    """The same for a class of its element, such as `shipping` or `updated`."""
    lead: str = ""
    """The words that stood right before each sampled value, if the rule does not ask for them."""
    apart: bool = False
    """Whether those were a caption in the cell or the block before it."""
    unit: str = ""
    """For a figure: the words that stood right after each."""
    plain: bool = False
    """For a short text: that no sampled one was struck out, in whole or in part."""
    lowest: bool = False
    """For a price: that no sampled one was a former price, or had a sale price beside it."""
    spares: bool = False
    """For a price: that no spare rule read an amount with any other words beside it."""
    side_boxes: int | None = None
    """In how many side boxes, lists and inner articles a sampled value stood at most."""
    rule: str = ""
    """The `checksum` of the rule that this holds for, so that it ends if a person edits that."""

    @property
    def reach(self) -> int:
        """How many levels above the value's element these look for what stands beside it."""
        if self.apart or self.lowest or self.bare:
            return 2
        return int(bool(self.lead or self.unit))


class TextLimits(Stored, frozen=True):
    """How short a main text may be, in letters, before it seems a notice."""

    least: int
    short: int
    """A shorter text is doubted if the page has a sign of a notice too."""
    usual: int = 0
    """In characters. A shorter text is doubted if the page has a paywall, unlike the sample's full pages."""
    signs: dict[str, int] = {}
    """How many of those signs the sample's full pages had."""
    notices: int = 0
    """How many of the sampled pages fell short of these limits themselves."""
    rule: str = ""
    """The `checksum` of the content rule that this holds for."""


class Trace(Stored, frozen=True):
    """All that is remembered of one field."""

    look: Look
    setting: Setting = Setting()
    symptoms: dict[Symptom, int] = {}
    """On how many filled pages each symptom was seen while all was well."""
    known: dict[str, str] = {}
    """Its values on a few pages, by `page_key`."""
    digests: str = ""
    """Its values on more pages, each as the digests of the key and of the value."""
    witnesses: Witnesses | None = None


class Baseline(Stored, frozen=True):
    pages: int
    """How many sampled pages had this template."""
    matched: tuple[int, int]
    """How many of the site's sampled pages had any template, and how many were sampled."""
    own_text: int
    """The median page's amount of text that no other page had, in letters."""
    titles: int
    """How many different headlines the pages had."""
    text_length: tuple[int, int, int] = (0, 0, 0)
    """The shortest, the median and the longest main text, in characters."""
    text_limits: TextLimits | None = None
    headline: Witnesses | None = None
    """Where every sampled page declared its title too."""
    followed: int | None = None
    """On how many pages more prose follows the main text. Older baselines do not say."""
    troubled: int | None = None
    """How many of the pages' rows were not `ok`. Older baselines do not say."""
    ended: int | None = None
    """For adverts: how often a live one's page has the words that mark an ended one."""
    stock: str = ""
    """Checksums of the lines that the main texts of several pages shared."""
    captions: str = ""
    """The captions on its pages, whether or not a field has them."""
    address: str = ""
    """The words that its pages' addresses share."""
    known: dict[str, str] = {}
    """The headlines of the pages whose values are kept, by `page_key`."""
    fields: dict[str, Trace] = {}
    """By name; a member of a group or of the main list as `reviews.author` or `records.date`."""

    @property
    def caption_set(self) -> frozenset[str]:
        return frozenset(self.captions.split(SEPARATOR)) - {""}


def checksum(rules: object) -> str:
    return f"{crc32(canonical_json(rules)) >> 8:06x}"


def page_key(page: Page) -> str:
    """What a page is known by from one capture to the next."""
    return page.url or PurePath(page.source).name


def line_checksums(text: str) -> dict[str, str]:
    """Each distinct line of a text, by its checksum."""
    return {f"{crc32(line.encode()) >> 8:06x}": line for line in text.splitlines()}
