"""The wrapper: what induction learns about a site, and all that `apply` needs."""

from typing import Annotated, Literal

from msgspec import Meta

from induction.page.decoding import check_encoding
from induction.wrapper.base import Stored
from induction.wrapper.baseline import Baseline
from induction.wrapper.fields import Field, Rule
from induction.wrapper.records import Records
from induction.wrapper.teaching import Teaching
from induction.wrapper.xpath import check_xpath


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


class Template(Stored, frozen=True):
    """One page layout of a site."""

    name: str
    marks: tuple[str, ...]
    """XPath of parts that its pages have. A page fits if it has most of them, and the content."""
    unless: tuple[str, ...] = ()
    """XPath of signs of an earlier layout; a page that has any of them does not fit."""
    title: tuple[Rule, ...] = ()
    content: ContentRule | None = None
    fields: tuple[Field, ...] = ()
    records: tuple[Records, ...] = ()
    baseline: Baseline | None = None

    def __post_init__(self) -> None:
        for xpath in (*self.marks, *self.unless):
            check_xpath(xpath)


class Provenance(Stored, frozen=True):
    """How a version came to be. It has no effect on rows."""

    origin: Literal["induced", "taught", "repaired"]
    created: str = ""
    parent: int | None = None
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
    teaching: Teaching | None = None
    provenance: Provenance

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        for xpath in self.noise:
            check_xpath(xpath)
