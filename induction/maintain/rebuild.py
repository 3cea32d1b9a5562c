"""Building a candidate wrapper from the pages that have changed.

Pages that keep their template's marks get that template with new rules. The others are induced afresh,
and each template that comes out takes the name and columns of the one it succeeds. Old templates stay
behind the new ones, so that older captures are still read.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from msgspec.structs import replace

from induction.errors import InductionError
from induction.learn.analysis import analyse
from induction.learn.baseline import with_baseline
from induction.learn.check import title_and_content
from induction.learn.fields.names import unique
from induction.learn.induce import Induction, induce_layout
from induction.learn.pages import SampledPage, distinct
from induction.learn.sample import TemplateSample
from induction.learn.sampling import digest
from induction.learn.tables import add_tables
from induction.learn.vocabulary import Vocabulary
from induction.maintain.health import Drift, match_rate
from induction.maintain.lineage import Layout, descent_of
from induction.maintain.reading import TEXT, TITLE, Reading
from induction.maintain.repair import Doubts, Repair
from induction.maintain.signs import old_signs
from induction.page.model import Document
from induction.wrapper.model import Provenance, Settings, Template, Wrapper
from induction.wrapper.routing import fit

# Pages that have nearly all of a template's marks are still of its layout.
_SAME_LAYOUT_SHARE = 0.9
# A rule that fails on this share of the newest pages cannot be left in place.
_BROKEN_SHARE = 0.8
_NOT_REAL = "look like error, consent or login pages: they say almost nothing of their own"


@dataclass(frozen=True, slots=True, eq=False)
class Succession:
    """A new template, and the one that it follows; none if it is really new."""

    old: Template | None
    new: Template
    repair: Repair = field(default_factory=Repair)


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    wrapper: Wrapper
    successions: list[Succession]
    refusals: list[str]
    """Why some of the changed pages got no template."""


@dataclass(frozen=True, eq=False)
class Rebuilder:
    current: Wrapper
    drifts: Sequence[Drift]
    vanished: Collection[str]
    """The names of the templates whose pages no longer come."""

    def build(self, changed: Sequence[Reading]) -> Candidate:
        successions: list[Succession] = []
        refusals: list[str] = []
        strangers = [reading.document for reading in changed if reading.template is None]
        for template in self.current.templates:
            documents = [reading.document for reading in changed if reading.template is template]
            if documents and not _keeps_layout(template, documents):
                strangers += documents
            elif documents:
                successions += self._amended(template, documents, refusals)
        induction = self._induced(strangers, refusals)
        if induction:
            successions += self.successors(induction, refusals)
        provenance = Provenance(
            "repaired",
            settings=self.current.provenance.settings,
            sample=tuple(sorted(digest(reading.document.page) for reading in changed)),
        )
        layout = induction.wrapper if induction else self.current
        wrapper = replace(
            self.current,
            hosts=tuple(sorted({*self.current.hosts, *layout.hosts})),
            templates=succeeded(self.current.templates, successions),
            noise=tuple(dict.fromkeys((*layout.noise, *self.current.noise))),
            provenance=provenance,
        )
        return Candidate(wrapper, successions, refusals)

    def successors(self, induction: Induction, refusals: list[str]) -> Iterator[Succession]:
        """The largest group has first claim on a name that is free; later ones must prove their descent."""
        layouts = [Layout(t, induction.samples[t.name]) for t in induction.wrapper.templates]
        names, free = {template.name for template in self.current.templates}, set(self.vanished)
        found: dict[Layout, Succession] = {}
        for layout in sorted(layouts, key=lambda layout: -len(layout.sample.documents)):
            if descent := descent_of(layout, self.current.templates, free):
                free.discard(descent.old.name)
                found[layout] = self._succession(descent.old, layout, descent.repair)
            elif layout.is_substantial:
                names.add(name := unique(layout.template.name, names))
                [new] = add_tables(
                    [replace(layout.template, name=name)], {name: layout.sample}, None, self.current
                )
                found[layout] = Succession(None, with_baseline(new, layout.sample, match_rate(self.current)))
            else:
                refusals.append(f"{len(layout.sample.documents)} pages {_NOT_REAL}")
        return (found[layout] for layout in layouts if layout in found)

    def _amended(self, old: Template, documents: list[Document], refusals: list[str]) -> Iterator[Succession]:
        assert old.baseline
        drifts = [drift for drift in self.drifts if drift.template is old]
        doubts = Doubts(
            {drift.signal.subject for drift in drifts},
            {
                d.signal.subject
                for d in drifts
                if d.now.share >= _BROKEN_SHARE and d.signal.symptom != "caption"
            },
        )
        pages = distinct([SampledPage.of(document) for document in documents])
        new = old
        if len(pages) > 1 and (TEXT in doubts.suspect or TITLE in doubts.suspect):
            fresh = analyse(pages, (), self._settings).template
            new = replace(old, title=fresh.title, content=fresh.content)
        layout = Layout(new, _sample(new, [page.document for page in pages]))
        if len(pages) > 1 and layout.measures_up_to(old.baseline):
            yield self._succession(old, layout, layout.repairer.repair(old, doubts))
        elif len(documents) > 1:
            refusals.append(f"{len(documents)} pages of the template {old.name} {_NOT_REAL}")

    def _succession(self, old: Template, layout: Layout, repair: Repair) -> Succession:
        new = replace(
            layout.template,
            name=old.name,
            fields=repair.fields,
            records=repair.records,
            baseline=old.baseline,
        )
        documents = layout.sample.documents
        # Where the new marks are not on old pages, signs are spare; but which marks those had is not known.
        new = replace(new, unless=tuple(dict.fromkeys((*old_signs(old, new, documents), *new.unless))))
        return Succession(old, with_baseline(new, layout.sample, match_rate(self.current)), repair)

    def _induced(self, documents: Sequence[Document], refusals: list[str]) -> Induction | None:
        if len(documents) < 2:
            return None
        try:
            return induce_layout(self.current.site, [document.page for document in documents], self._settings)
        except InductionError:
            is_one_page = len(distinct([SampledPage.of(document) for document in documents])) < len(documents)
            refusals.append(f"{len(documents)} pages {_NOT_REAL if is_one_page else 'share no template'}")
            return None

    @property
    def _settings(self) -> Settings:
        return replace(self.current.provenance.settings or Settings(), encoding=self.current.encoding)


def succeeded(templates: Sequence[Template], successions: Sequence[Succession]) -> tuple[Template, ...]:
    """The new templates, then the old ones that a page can still reach."""
    shadowed = [
        s.old for s in successions if s.old and (s.old.marks, s.old.unless) == (s.new.marks, s.new.unless)
    ]
    fresh = [s.new for s in successions if not s.old or s.old.marks != s.new.marks]
    # An amended template takes its old one's rank, since the first of equal fits wins.
    for template in templates:
        fresh += (s.new for s in successions if s.old is template and s.old.marks == s.new.marks)
        if not any(template is old for old in shadowed):
            fresh.append(template)
    return tuple(fresh)


def _keeps_layout(template: Template, documents: Sequence[Document]) -> bool:
    fits = [fit(template, document.root) for document in documents]
    return fmean(found.share if found else 0.0 for found in fits) >= _SAME_LAYOUT_SHARE


def _sample(template: Template, documents: list[Document]) -> TemplateSample:
    found = [title_and_content(template, document) for document in documents]
    return TemplateSample(documents, Vocabulary(documents), [c for _, c in found], [t for t, _ in found])
