"""Applying a wrapper to one page. Induced, taught and repaired wrappers all run here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lxml import etree
from msgspec import UNSET
from msgspec.structs import replace

from induction.content import methods
from induction.page.blocks import Content, shown_text
from induction.page.garble import garble_problems
from induction.page.links import host_in
from induction.page.markup import ContentFormat, render
from induction.page.metadata import headline
from induction.page.model import Document, Page, UnreadablePageError
from induction.page.origin import Origin
from induction.page.parse import parse
from induction.page.row import Extraction, Value, blank_row
from induction.wrapper.checks import Check, checked_row
from induction.wrapper.content import read_content, rescue_content
from induction.wrapper.fields import Rule, read_field, rule_texts
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.notices import notice_problem
from induction.wrapper.records import read_records
from induction.wrapper.routing import STRICT_MARK_SHARE, Fit, route
from induction.wrapper.scope import Scope
from induction.wrapper.teaching import Teaching
from induction.wrapper.witnesses import witnessed

UNMATCHED = "no template fits; the text comes from single-page extraction"


@dataclass(frozen=True, slots=True)
class Extractor:
    """Turns pages into rows. It pickles, and a bad page gives a `failed` row, not an error."""

    wrapper: Wrapper
    content: ContentFormat | None = None
    """Also give the content in this form."""
    checks: Mapping[str, Check] = field(default_factory=dict)
    """The user's checks by column, besides those of the wrapper's schema."""

    def __post_init__(self) -> None:
        teaching = self.wrapper.teaching or Teaching()
        object.__setattr__(self, "checks", {**teaching.checks, **self.checks})

    def __call__(self, page: Page) -> Extraction:
        try:
            return self.extract(parse(page.read_as(self.wrapper.encoding)))
        except UnreadablePageError as error:
            problem = str(error)
        except etree.XPathError as error:
            problem = f"a rule of the wrapper is not valid XPath 1.0: {error}"
        return replace(
            blank_row(page, "failed", problem),
            site=self.wrapper.site,
            wrapper=self.wrapper.version,
            content=None if self.content else UNSET,
        )

    def extract(self, document: Document) -> Extraction:
        """The row for a page that is already parsed."""
        scope = Scope(document.root)
        fit = route(self.wrapper.templates, scope)
        if fit and fit.share < STRICT_MARK_SHARE and self._is_foreign(document):
            fit = None
        row, content = read_page(document, scope, fit) if fit else _unmatched(document)
        text = content.text
        garbled = garble_problems(text, row.title)
        row = replace(
            row,
            status="partial" if garbled and fit else row.status,
            problems=row.problems + garbled,
            site=self.wrapper.site,
            url=document.url,
            wrapper=self.wrapper.version,
            text=text or None,
            content=(render(document, content, self.content) or None) if self.content else UNSET,
        )
        return checked_row(row, self.checks) if self.checks else row

    def _is_foreign(self, document: Document) -> bool:
        host = host_in(document.url or "")
        return bool(host and self.wrapper.hosts and host not in self.wrapper.hosts)


def read_title(rules: Sequence[Rule], document: Document, scope: Scope | None = None) -> str | None:
    scope = scope or Scope(document.root)
    found = next((values[0] for rule in rules if (values := rule_texts(rule, scope))), None)
    return found or headline(document)


def read_page(document: Document, scope: Scope, fit: Fit) -> tuple[Extraction, Content]:
    """What the template makes of a page that fits it."""
    template, problems = fit.template, list(document.problems)
    title = read_title(template.title, document, scope)
    content = _content(document, fit, title, problems)
    origin = Origin.of(document)
    remarks: list[str] = []
    fields = _fields(template, scope, origin, problems, remarks)
    records = read_records(template.records, scope, origin, problems)
    if notice := notice_problem(template, document.page.body, title, content.text, fields):
        problems.append(notice)
    row = blank_row(document.page, "partial" if problems else "ok", *problems, *remarks)
    return replace(row, template=template.name, title=title, fields=fields, records=records), content


def _fields(
    template: Template, scope: Scope, origin: Origin, problems: list[str], remarks: list[str]
) -> dict[str, Value]:
    """The reasons why minor fields are null go to `remarks`."""
    traces = template.baseline.fields if template.baseline else {}
    values = {}
    for own in template.fields:
        doubts: list[str] = []
        value = read_field(own, scope, origin, doubts)
        trace = traces.get(own.name)
        if trace and trace.witnesses and not doubts and not (own.absent and value is None):
            value = witnessed(own, value, trace.witnesses, scope, doubts)
        (remarks if own.minor and own.rules else problems).extend(doubts)
        values[own.name] = value
    return values


def _content(document: Document, fit: Fit, title: str | None, problems: list[str]) -> Content:
    rule = fit.template.content
    if rule is None:
        return Content([])
    content = read_content(rule, fit.roots, title)
    if content.blocks or rule.optional:
        return content
    if all(shown_text(root) == title for root in fit.roots):
        problems.append("text: the template's content is missing, so it comes from single-page extraction")
        return methods.extract(document)
    content = rescue_content(rule, fit.roots, title)
    found = "is in a part that the template leaves out" if content.blocks else "is empty"
    problems.append(f"text: the content {found}")
    return content


def _unmatched(document: Document) -> tuple[Extraction, Content]:
    row = blank_row(document.page, "unmatched", UNMATCHED, *document.problems)
    return replace(row, title=headline(document)), methods.extract(document)
