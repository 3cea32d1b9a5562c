"""The wrapper: what induction learns about a site, and all that `apply` needs."""

from typing import Annotated, Literal

from msgspec import Meta

from induction.page.decoding import check_encoding
from induction.page.xpath import check_xpath
from induction.wrapper.base import Stored
from induction.wrapper.baseline import Baseline
from induction.wrapper.fields import Field, Rule
from induction.wrapper.records import Records
from induction.wrapper.teaching import Teaching

# What is assumed of a wrapper that was written by hand, with no baseline.
_ASSUMED_MATCH = (10, 10)


class Settings(Stored, frozen=True, omit_defaults=False):
    """What steers an induction."""

    seed: int = 0
    sample_size: Annotated[int, Meta(ge=2, le=2000)] = 60
    """The most pages that are learned from and checked on."""
    without: tuple[Literal["noise", "entropy", "weights"], ...] = ()
    """Steps that are switched off, to measure what each earns."""
    encoding: str | None = None
    """The pages' encoding, for a site whose pages declare a wrong one."""

    def __post_init__(self) -> None:
        check_encoding(self.encoding)


class ContentRule(Stored, frozen=True):
    """Where a template's main text is: the final queue, and the noise inside it."""

    keep: tuple[str, ...]
    """XPath of the elements that hold the text."""
    most: int | None = None
    """A page with more such elements than this lists articles, and is not one."""
    optional: bool = False
    """Whether some of the template's pages have no text."""
    drop: tuple[str, ...] = ()
    """XPath, relative to each kept element, of what is left out."""
    drop_lines: tuple[str, ...] = ()
    """Stock lines that are left out where they open or close the text."""

    def __post_init__(self) -> None:
        for xpath in (*self.keep, *self.drop):
            check_xpath(xpath)


class Edit(Stored, frozen=True):
    """One thing that a person did to a template or a wrapper. What they wrote stands at its place there."""

    action: Literal["added", "removed", "changed", "renamed", "reordered"]
    at: tuple[str, ...] = ()
    """The keys and field names that lead to the place, such as `[fields, price, rules]`."""
    item: str = ""
    """The entry that was added to a list of texts, or removed from it."""
    was: str = ""
    """What the program had written, by which an edit is seen to be taken back."""
    rule: Rule | None = None
    """The program's rule for a field, by which its column is known if it is found again."""
    marks: tuple[str, ...] = ()
    """The marks of a removed template, by which its pages are known."""

    def __post_init__(self) -> None:
        for xpath in self.marks:
            check_xpath(xpath)
        if self.item and self.at[-1:] in (("marks",), ("unless",), ("keep",), ("drop",)):
            check_xpath(self.item)

    def is_within(self, *at: str) -> bool:
        """Whether the edit is at that place, or inside it."""
        return self.at[: len(at)] == at

    def covers(self, at: tuple[str, ...]) -> bool:
        """Whether it makes all that stands at that place the person's own."""
        is_whole = self.action in ("added", "changed") and not self.item
        return is_whole and at[: len(self.at)] == self.at


class Template(Stored, frozen=True):
    """One page layout of a site."""

    name: str
    marks: tuple[str, ...]
    """XPath of parts that its pages have. A page fits if it has most of them, and the content."""
    unless: tuple[str, ...] = ()
    """XPath of signs of another layout, such as an earlier one; a page that has any of them does not fit."""
    title: tuple[Rule, ...] = ()
    content: ContentRule | None = None
    fields: tuple[Field, ...] = ()
    records: tuple[Records, ...] = ()
    regions: str = ""
    """A checksum of these rules, if the sample gave the same rows with only the rules' regions parsed."""
    edits: tuple[Edit, ...] = ()
    """What a person did to it, which later versions keep. It has no effect on rows."""
    baseline: Baseline | None = None

    def __post_init__(self) -> None:
        for xpath in (*self.marks, *self.unless):
            check_xpath(xpath)


class Provenance(Stored, frozen=True):
    """How a version came to be. It has no effect on rows."""

    origin: Literal["induced", "taught", "repaired"]
    created: str = ""
    parent: int | None = None
    parent_edits: str = ""
    """In a held candidate, a checksum of the edited parent, which shows if that is edited again."""
    settings: Settings | None = None
    check: dict[str, float] = {}
    """Figures from the sampled pages that the wrapper was not induced from."""
    sample: tuple[str, ...] = ()
    """Digests of the sampled pages."""


class Wrapper(Stored, frozen=True, kw_only=True):
    site: str
    version: int = 0
    """Given by the store; 0 until the wrapper is saved."""
    hosts: tuple[str, ...] = ()
    """The hosts of the sampled pages, by which `apply --all` routes."""
    encoding: str | None = None
    """If set, pages are read in this encoding, whatever they declare."""
    templates: tuple[Template, ...]
    noise: tuple[str, ...] = ()
    """XPath of the site's noise set: the parts that repeat from page to page."""
    columns: tuple[str, ...] = ()
    """The order of the fields, and of the records' keys, in the first version's tables."""
    added_columns: tuple[str, ...] = ()
    """Those of later versions, which come after all the others."""
    teaching: Teaching | None = None
    edits: tuple[Edit, ...] = ()
    """What a person did outside the templates, and which templates they removed."""
    provenance: Provenance

    def newest_layout(self, name: str) -> Template | None:
        """Of the templates that share this name, the first."""
        return next((template for template in self.templates if template.name == name), None)

    @property
    def known_keys(self) -> set[str]:
        """The keys of the pages whose values the baselines hold."""
        return {key for template in self.templates if template.baseline for key in template.baseline.known}

    @property
    def match_rate(self) -> tuple[int, int]:
        """How many pages of its latest sample had a template, and how many there were."""
        return next((t.baseline.matched for t in self.templates if t.baseline), _ASSUMED_MATCH)

    @property
    def is_edited(self) -> bool:
        return bool(self.edits) or any(template.edits for template in self.templates)

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        for xpath in self.noise:
            check_xpath(xpath)
