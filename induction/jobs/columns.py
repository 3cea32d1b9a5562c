"""Listing a wrapper's columns, and the candidates that it left out."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from induction.sources.tally import Tally
from induction.store.workspace import Site
from induction.wrapper.fields import Field, Rule
from induction.wrapper.model import Template
from induction.wrapper.records import TEXT_KEY
from induction.wrapper.teaching import RECORDS


class ColumnEntry(Struct, frozen=True):
    template: str
    name: str
    """A member of a group or of the main list is `reviews.author` or `records.date`."""
    candidate: bool
    """Whether it is not in the wrapper. A schema takes it with `was`."""
    type: str
    many: bool
    fill: float | None
    """The share of sampled pages, or records, that had a value; None where that was not recorded."""
    samples: tuple[str, ...]
    rules: tuple[Rule, ...]


def wrapper_columns(site: Site) -> list[ColumnEntry]:
    """The current version's columns, in the order of its rows. Of a template's layouts, the newest speaks."""
    newest: dict[str, Template] = {}
    for template in site.store.load().templates:
        newest.setdefault(template.name, template)
    entries: list[ColumnEntry] = []
    for name, template in newest.items():
        entries += _entries(name, template.fields, "")
        for layout in template.records[:1]:
            entries.append(ColumnEntry(name, RECORDS, False, "group", True, None, (), (Rule(layout.each),)))
            text = [Field(TEXT_KEY, (Rule(layout.text.keep),))] if layout.text else []
            entries += _entries(name, [*layout.fields, *text], f"{RECORDS}.")
    return entries


def candidate_columns(site: Site, sources: Sequence[str], tally: Tally) -> list[ColumnEntry]:
    """What induction finds on the site's pages and the wrapper lacks, the best first."""
    from induction.jobs.induce import sampled_layout
    from induction.learn.columns.column import Column
    from induction.learn.tables import Tables

    templates = site.store.load().templates
    layout = sampled_layout(site, sources, (), tally)
    tables = Tables(layout.samples)
    entries: list[ColumnEntry] = []
    for name, sample in layout.samples.items():
        own = [field for template in templates if template.name == name for field in template.fields]
        columns = [Column.read(field, sample.pages) for field in own if not field.members]
        for field in (*tables.found(name), *tables.spare(name)):
            if any(field.rules == other.rules for other in own):
                continue
            if field.members or not any(map(Column.read(field, sample.pages).repeats, columns)):
                entries += _entries(name, [field], "", candidate=True)
    return entries


def _entries(
    template: str, fields: Sequence[Field], prefix: str, *, candidate: bool = False
) -> Iterator[ColumnEntry]:
    for field in fields:
        kind: str = field.format.type if field.format else "text"
        if field.members:
            kind = "group"
        fill, samples = (field.profile.fill, field.profile.samples) if field.profile else (None, ())
        yield ColumnEntry(
            template, prefix + field.name, candidate, kind, field.many, fill, samples, field.rules
        )
        yield from _entries(template, field.members, f"{prefix}{field.name}.", candidate=candidate)
