"""The report of one induction: what the wrapper gives on the sampled pages, and the evidence behind it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from induction.learn.induce import Induction
from induction.page.row import Extraction
from induction.report.columns import (
    ColumnSummary,
    Preview,
    RecordList,
    RuleText,
    field_columns,
    gaps,
    preview,
    record_list,
    rule_text,
)
from induction.report.html import save_report
from induction.report.sample_page import SamplePage, sample_page
from induction.report.site_tree import QueueRow, TreeRow, queue_rows, tree_rows
from induction.store.workspace import Site
from induction.wrapper.executor import Extractor
from induction.wrapper.model import ContentRule, Template

FORMAT = 2


class Doubt(Struct, frozen=True):
    """A sampled page whose row is not `ok` under its template, or lacks a value that it seems to show."""

    source: str
    status: str
    problems: list[str]


class TemplateSummary(Struct, frozen=True):
    name: str
    pages: int
    doubts: list[Doubt]
    table: Preview
    characters: int
    """The median length of its text."""
    marks: tuple[str, ...]
    title: list[RuleText]
    content: ContentRule | None
    fields: list[ColumnSummary]
    records: RecordList | None
    sample: SamplePage
    tree: list[TreeRow]
    tree_size: int
    """How many nodes the whole site tree has."""
    queues: list[QueueRow]
    queue_count: int


class InductionSummary(Struct, frozen=True):
    format: int
    site: str
    version: int
    origin: str
    created: str
    hosts: tuple[str, ...]
    statuses: dict[str, int]
    """Of all the sampled pages."""
    check: dict[str, float]
    """From the pages that the wrapper was not induced from."""
    templates: list[TemplateSummary]
    """The commonest first."""
    strays: list[str]
    """Sampled pages that fit no template."""


def summarise(induction: Induction) -> InductionSummary:
    wrapper, extract = induction.wrapper, Extractor(induction.wrapper).extract
    rows = {name: list(map(extract, sample.documents)) for name, sample in induction.samples.items()}
    strays = list(map(extract, induction.strays))
    templates = [_template(t, induction, rows[t.name]) for t in wrapper.templates if t.name in rows]
    return InductionSummary(
        format=FORMAT,
        site=wrapper.site,
        version=wrapper.version,
        origin=wrapper.provenance.origin,
        created=wrapper.provenance.created,
        hosts=wrapper.hosts,
        statuses=dict(Counter(str(row.status) for group in (*rows.values(), strays) for row in group)),
        check=wrapper.provenance.check,
        templates=sorted(templates, key=lambda template: -template.pages),
        strays=[row.source for row in strays if row.template is None],
    )


def _template(template: Template, induction: Induction, rows: Sequence[Extraction]) -> TemplateSummary:
    analysis = induction.analyses[template.name]
    own = [row for row in rows if row.template == template.name]
    lengths = sorted(len(row.text or "") for row in rows)
    missed = defaultdict(list)
    teaching = induction.wrapper.teaching
    if teaching:
        for place, sentence in gaps(template, teaching, induction.samples[template.name].short_pages):
            missed[place].append(sentence)
    doubts = []
    for place, row in enumerate(rows):
        if row.template not in (template.name, None):
            misread = f"read with the template '{row.template}'"
            doubts.append(Doubt(row.source, row.status, [misread, *row.problems]))
        elif missed[place] or row.status != "ok":
            doubts.append(Doubt(row.source, row.status, [*missed[place], *row.problems]))
    doubted = {problem.partition(":")[0] for doubt in doubts for problem in doubt.problems}
    lines = [{"title": row.title, **row.fields, "text": row.fields.get("text", row.text)} for row in own]
    names = ["title", *(field.name for field in template.fields), *(["text"] if template.content else [])]
    return TemplateSummary(
        name=template.name,
        pages=len(rows),
        doubts=doubts,
        table=preview(list(dict.fromkeys(names)), lines, doubted),
        characters=lengths[len(lengths) // 2],
        marks=template.marks,
        title=list(map(rule_text, template.title)),
        content=template.content,
        fields=field_columns(template.fields, [row.fields for row in own]),
        records=record_list(template.records, own),
        sample=sample_page(template, analysis, own),
        tree=tree_rows(analysis),
        tree_size=len(analysis.tree.nodes),
        queues=queue_rows(analysis),
        queue_count=len(analysis.queues),
    )


def write_report(site: Site, induction: Induction) -> Path:
    """The page is named after the wrapper's version, so `induction` should hold the wrapper as saved."""
    path = site.reports / f"induction-v{induction.wrapper.version:04}.html"
    return save_report(path, "induction.html", summarise(induction))
