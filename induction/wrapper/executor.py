"""Applying a wrapper to one page. Induced, taught and repaired wrappers all run here."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import get_args

import msgspec
from lxml import etree
from msgspec import UNSET
from msgspec.structs import replace

from induction.content import methods
from induction.errors import InductionError
from induction.page.blocks import Content, shown_text
from induction.page.decoding import check_label, garble_problems, to_utf8
from induction.page.links import host_in
from induction.page.markup import ContentFormat, render
from induction.page.metadata import Origin, headline
from induction.page.model import Document, Page, UnreadablePageError
from induction.page.parse import parse_cut, parse_markup
from induction.page.regions import GAP, is_at_gap
from induction.page.row import Extraction, Value, blank_row
from induction.wrapper.baseline import checksum
from induction.wrapper.checks import Check, checked_row
from induction.wrapper.columns import TEXT, TITLE, only_columns
from induction.wrapper.content import read_content, rescue_content
from induction.wrapper.fields import Rule, rule_texts
from induction.wrapper.model import Template, Wrapper
from induction.wrapper.notices import notice_problem
from induction.wrapper.records import read_records
from induction.wrapper.routing import MIN_MARK_SHARE, STRICT_MARK_SHARE, Fit, route
from induction.wrapper.routing import fit as fit_of
from induction.wrapper.scope import Scope
from induction.wrapper.shortcut import Shortcut
from induction.wrapper.teaching import Teaching
from induction.wrapper.witnesses import read_witnessed, why_contradicted

_GAP_IN_JSON = GAP.encode()
UNMATCHED = "no template fits; the text comes from single-page extraction"


class Extractor:
    """Turns pages into rows. It pickles, and a bad page gives a `failed` row, not an error."""

    def __init__(
        self,
        wrapper: Wrapper,
        content: ContentFormat | None = None,
        checks: Mapping[str, Check] | None = None,
        only: Collection[str] = (),
    ) -> None:
        """`content` asks for the content in that form too. `checks` are by column, beside the schema's.

        With `only`, just the rules of those columns are run, and the row's other values are empty.
        """
        if not isinstance(wrapper, Wrapper) or content not in (None, *get_args(ContentFormat)):
            raise InductionError(
                "An Extractor takes a wrapper from `load_wrapper`, and `markdown` or `html`."
            )
        if only:
            wrapper = replace(wrapper, templates=tuple(only_columns(own, only) for own in wrapper.templates))
        self.wrapper, self.content, self.only = wrapper, content, tuple(only)
        self.reads_text = not only or TEXT in only or content is not None
        self.checks = {**(wrapper.teaching or Teaching()).checks, **(checks or {})}

    def __reduce__(self) -> tuple[object, ...]:
        return Extractor, (self.wrapper, self.content, self.checks, self.only)

    def __call__(self, page: Page) -> Extraction:
        if not isinstance(page, Page):
            raise InductionError(f"An Extractor takes a `Page`, not {type(page).__name__}.")
        try:
            page = page.read_as(self.wrapper.encoding)
            encoding, markup = to_utf8(page)
            check_label(page, encoding)
            return self.from_regions(page, encoding, markup) or self.extract(
                parse_markup(page, encoding, markup)
            )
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

    def extract(self, document: Document, scope: Scope | None = None) -> Extraction:
        """The row for a page that is already parsed."""
        scope = scope or Scope(document.root)
        fit = self._route(self.wrapper.templates, document, scope)
        row, content = (
            read_page(document, scope, fit, self.reads_text) if fit else _unmatched(document, self.reads_text)
        )
        return self._finished(row, document, content)

    def from_regions(self, page: Page, encoding: str, markup: bytes) -> Extraction | None:
        """The row from a parse of only what the rules can read; None unless it is beyond doubt."""
        cut = self._shortcut.cut(markup)
        document = parse_cut(page, encoding, markup, cut.markup) if cut else None
        if cut is None or document is None:
            return None
        scope = Scope(document.root)
        fit = self._route(cut.possible, document, scope)
        if fit is None or not any(fit.template is own for own in cut.readable):
            return None
        # A page that has no title by the rules gets one from all of its headings.
        if fit.template.title and not _title_by_rules(fit.template.title, scope):
            return None
        row, content = read_page(document, scope, fit, self.reads_text)
        # Whether a hidden element is read depends on what stands around it.
        if row.status != "ok" or any(map(is_at_gap, scope.veiled)):
            return None
        row = self._finished(row, document, content)
        return None if _GAP_IN_JSON in msgspec.json.encode(row) else row

    @cached_property
    def _shortcut(self) -> Shortcut:
        return Shortcut(self.wrapper.templates)

    def _route(self, templates: Sequence[Template], document: Document, scope: Scope) -> Fit | None:
        host = host_in(document.url or "")
        if host and self.wrapper.hosts and host not in self.wrapper.hosts:
            found = route(templates, scope)
            return found if found and found.share >= STRICT_MARK_SHARE else None
        # With no rival, it does not matter how well the page fits.
        found = fit_of(templates[0], scope, MIN_MARK_SHARE) if len(templates) == 1 else None
        return found or route(templates, scope)

    def _finished(self, row: Extraction, document: Document, content: Content) -> Extraction:
        garbled = garble_problems(content.text, row.title)
        row = replace(
            row,
            status="partial" if garbled and row.template else row.status,
            problems=row.problems + garbled,
            site=self.wrapper.site,
            url=document.url,
            wrapper=self.wrapper.version,
            text=content.text or None,
            content=(render(document, content, self.content) or None) if self.content else UNSET,
        )
        if self.only:
            row = replace(
                row,
                title=row.title if TITLE in self.only else None,
                text=row.text if TEXT in self.only else None,
            )
        return checked_row(row, self.checks) if self.checks else row


def read_title(rules: Sequence[Rule], document: Document, scope: Scope | None = None) -> str | None:
    return _title_by_rules(rules, scope or Scope(document.root)) or headline(document)


def _title_by_rules(rules: Sequence[Rule], scope: Scope) -> str | None:
    for rule in rules:
        if values := rule_texts(rule, scope):
            return values[0]
    return None


def read_page(
    document: Document, scope: Scope, fit: Fit, reads_text: bool = True
) -> tuple[Extraction, Content]:
    """What the template makes of a page that fits it."""
    template, problems = fit.template, list(document.problems)
    title = read_title(template.title, document, scope)
    content = _content(document, fit, title, problems) if reads_text else Content([])
    origin = Origin.of(document)
    remarks: list[str] = []
    traces = template.baseline.fields if template.baseline else {}
    fields = _fields(template, scope, origin, problems, remarks)
    records = read_records(template.records, scope, origin, problems, remarks, traces)
    if notice := notice_problem(template, document, title, content, fields):
        problems.append(notice)
    if title and (doubt := _title_doubt(template, title, scope)):
        problems.append(f"{TITLE}: {doubt}")
        title = None
    row = blank_row(document.page, "partial" if problems else "ok", *problems, *remarks)
    return replace(row, template=template.name, title=title, fields=fields, records=records), content


def _title_doubt(template: Template, title: str, scope: Scope) -> str:
    witnesses = template.baseline.headline if template.baseline else None
    doubt = why_contradicted(title, witnesses, scope) if witnesses else ""
    return doubt if doubt and witnesses and witnesses.rule == checksum(template.title) else ""


def why_not_ok(row: Extraction, content: Content) -> str:
    """The first problem of what `read_page` gave; empty if the row will be `ok`, users' checks aside."""
    problems = garble_problems(content.text, row.title) if row.status == "ok" else row.problems
    return problems[0] if problems else ""


def _fields(
    template: Template, scope: Scope, origin: Origin, problems: list[str], remarks: list[str]
) -> dict[str, Value]:
    """The reasons why minor fields are null go to `remarks`."""
    traces = template.baseline.fields if template.baseline else {}
    values = {}
    for own in template.fields:
        doubts: list[str] = []
        values[own.name] = read_witnessed(traces, "", own, scope, origin, doubts)
        (remarks if own.spares_its_row else problems).extend(doubts)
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


def _unmatched(document: Document, reads_text: bool) -> tuple[Extraction, Content]:
    row = blank_row(document.page, "unmatched", UNMATCHED, *document.problems)
    return replace(row, title=headline(document)), methods.extract(document) if reads_text else Content([])
